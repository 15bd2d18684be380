//! Distinguishes a teacher's documents from a student's. A file that lies directly in a given path
//! is the teacher's if other people's work lies under that path too.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::files::{display_name, list_names};
use crate::model::Author;
use crate::submission::discovery::Discovery;
use crate::submission::listing::FoundFile;

/// Documents and data that are reported only if their folder turns out to be one person's.
#[derive(Default)]
pub struct LooseFiles {
    files: Vec<LooseFile>,
}

struct LooseFile {
    path: PathBuf,
    /// The folder or archive that its author's files lie in.
    folder: PathBuf,
    author: Author,
    reason: &'static str,
    /// Whether it is plain text that is named after a problem, such as `q2.txt`.
    may_be_program: bool,
}

impl LooseFiles {
    pub fn add(
        &mut self,
        file: &FoundFile,
        author: Author,
        reason: &'static str,
        may_be_program: bool,
    ) {
        self.files.push(LooseFile {
            path: file.path.clone(),
            folder: file.ancestor(file.components.len()).into(),
            author,
            reason,
            may_be_program,
        });
    }

    /// Records as skipped the files that do not lie above or beside someone else's submission.
    /// The others are taken for the teacher's, with a warning about any that may be a program.
    pub fn report(self, discovery: &mut Discovery) {
        let mut authors_by_folder: HashMap<&Path, HashSet<String>> = self
            .files
            .iter()
            .map(|file| (file.folder.as_path(), HashSet::new()))
            .collect();
        for submission in &discovery.submissions {
            for folder in submission.source.path.ancestors() {
                if let Some(authors) = authors_by_folder.get_mut(folder) {
                    authors.insert(submission.author.name.clone());
                }
            }
        }
        let mut doubtful = Vec::new();
        for file in &self.files {
            let authors = &authors_by_folder[file.folder.as_path()];
            if authors.iter().all(|name| *name == file.author.name) {
                discovery.skip_work_of(file.author.clone(), &file.path, file.reason);
            } else if file.may_be_program {
                doubtful.push(display_name(&file.path));
            }
        }
        if !doubtful.is_empty() {
            discovery.warnings.push(format!(
                "these files are named after a problem, but were taken for the teacher's notes and not graded: {}. If one is a student's program, give it its language's extension and move it into the student's folder",
                list_names(doubtful.iter())
            ));
        }
    }
}
