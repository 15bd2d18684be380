//! Decides which problem a file is for, from its own path and the hint of its group.

use super::Selector;
use crate::submission::authors::{ProblemHint, is_other_judge_folder};
use crate::submission::listing::{FoundFile, without_archive_extension};

/// Why a file has no problem.
pub enum NoProblem {
    /// Nothing in its path names one.
    Unnamed,
    /// Its path is ambiguous, or names an unknown problem. The text is the reason.
    Unclear(String),
}

impl NoProblem {
    /// Completes a sentence about the file.
    pub fn reason(&self) -> &str {
        match self {
            Self::Unnamed => "names no known problem",
            Self::Unclear(reason) => reason,
        }
    }
}

impl From<String> for NoProblem {
    fn from(reason: String) -> Self {
        Self::Unclear(reason)
    }
}

/// The problem that a file is for.
pub struct FileProblem<'a> {
    pub id: &'a str,
    /// The index of the file's component that names a problem, if one does.
    pub naming_component: Option<usize>,
    /// Another problem that the file is named after, if the user gave one problem for all files.
    pub overruled_id: Option<&'a str>,
}

impl<'a> Selector<'a> {
    /// Returns the problem that `file` is for.
    pub(super) fn problem_of(&self, file: &FoundFile) -> Result<FileProblem<'a>, NoProblem> {
        let author = &self.group.author.name;
        let hint = &self.group.problem_hint;
        let path = self.names_along_path(file);

        if let ProblemHint::Forced(name) = hint {
            let own_match = self.names.match_path(&path, author).ok().flatten();
            let id = self.require_problem(&[name], "")?;
            let named_id = own_match.as_ref().map(|matched| matched.id);
            return Ok(FileProblem {
                id,
                naming_component: own_match.map(|matched| matched.component),
                overruled_id: named_id.filter(|&named_id| named_id != id),
            });
        }
        if self
            .names
            .match_name(file.stem(), author)
            .stated_unknown_id
            .is_some()
        {
            return Err(NoProblem::Unclear(
                "has the number of an unknown problem".into(),
            ));
        }
        let Some(own_match) = self.names.match_path(&path, author)? else {
            return match hint {
                ProblemHint::Folder(id) | ProblemHint::Fallback(id) => Ok(FileProblem {
                    id: self.require_problem(&[id], "")?,
                    naming_component: None,
                    overruled_id: None,
                }),
                _ => Err(NoProblem::Unnamed),
            };
        };
        if let ProblemHint::Folder(folder_id) = hint
            && own_match.id != folder_id
        {
            // The file and its folder disagree. Reading both as one path lets a whole match win
            // over a partial one, or else reports the ambiguity.
            let path_with_folder = [&[folder_id.as_str()], &path[..]].concat();
            return Ok(FileProblem {
                id: self.require_problem(&path_with_folder, author)?,
                naming_component: None,
                overruled_id: None,
            });
        }
        self.check_judge(&path, own_match.id)?;
        Ok(FileProblem {
            id: own_match.id,
            naming_component: Some(own_match.component),
            overruled_id: None,
        })
    }

    /// Returns the file's components without their extensions.
    fn names_along_path<'f>(&self, file: &'f FoundFile) -> Vec<&'f str> {
        let mut names: Vec<_> = file
            .folder()
            .iter()
            .map(|folder| without_archive_extension(folder))
            .collect();
        // In a problem's folder, a file is named after a student, whose number must not be mistaken
        // for a problem's id. A file whose whole stem names a problem is the exception.
        let is_students_name = matches!(self.group.problem_hint, ProblemHint::Folder(_))
            && self.is_named_after_author(file);
        names.push(if is_students_name { "" } else { file.stem() });
        names
    }

    /// Returns the id that `path` names. Naming none is an error.
    fn require_problem(&self, path: &[&str], author: &str) -> Result<&'a str, NoProblem> {
        let matched = self.names.match_path(path, author)?;
        Ok(matched.ok_or(NoProblem::Unnamed)?.id)
    }

    /// Other judges' problem numbers overlap with Baekjoon's. So in the folder of another judge,
    /// the path must have the problem's title too.
    fn check_judge(&self, path: &[&str], id: &str) -> Result<(), String> {
        let is_for_other_judge = path.iter().any(|name| is_other_judge_folder(name));
        if is_for_other_judge && !path.iter().any(|name| self.names.contains_title(name, id)) {
            return Err(format!(
                "has the number of {id}, but is for another site's problem"
            ));
        }
        Ok(())
    }
}
