//! Divides the files under each path that the user gave among their authors.
//!
//! `root` reads what the given path itself says, and then hands over to one of the schemes:
//! `pattern` for `--pattern`, `uploads` for a course platform's download, and `folders` for plain
//! folders. Each platform's way of naming files is in `platforms`. The schemes find identities,
//! and `people` then decides which of those are one author.

mod containers;
mod folders;
mod pattern;
mod root;
mod uploads;

mod people;
mod platforms;

mod author_files;
mod identity;
mod project_folders;
mod tree;

pub use author_files::{AuthorFiles, Evidence, Layout, ProblemHint};
pub use identity::Id;
pub use pattern::Pattern;
pub use people::{Person, resolve_people};
pub use platforms::{ANONYMOUS_MOODLE_NAME, CANVAS_ANONYMOUS_PREFIX};
pub use project_folders::{is_judge_folder, is_other_judge_folder, is_project_folder};
pub use root::RootKind;

use super::naming::ProblemNames;

/// Collects the groups of files of every author. Call [`Self::add_root`] for each given path.
pub struct AuthorFinder<'a> {
    names: &'a ProblemNames,
    /// The problem that every submission is for, whatever its name.
    forced_problem: Option<&'a str>,
    pattern: Option<&'a Pattern>,
    groups: Vec<AuthorFiles>,
}

impl<'a> AuthorFinder<'a> {
    pub fn new(
        names: &'a ProblemNames,
        forced_problem: Option<&'a str>,
        pattern: Option<&'a Pattern>,
    ) -> Self {
        Self {
            names,
            forced_problem,
            pattern,
            groups: Vec::new(),
        }
    }

    pub fn into_groups(self) -> Vec<AuthorFiles> {
        self.groups
    }

    /// Returns the hint that applies inside the folder `name`, given the one outside it.
    fn hint_inside(&self, name: &str, outer_hint: &ProblemHint) -> ProblemHint {
        match self.names.match_name(name, "").whole_id() {
            Some(id) if !outer_hint.is_forced() => ProblemHint::Fallback(id.into()),
            _ => outer_hint.clone(),
        }
    }

    /// Whether all of `name` refers to a problem, so that it cannot be a person's name.
    fn is_problem_name(&self, name: &str) -> bool {
        self.names.match_name(name, "").is_whole
    }
}
