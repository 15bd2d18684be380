//! Recognises the folders that hold several people's work, such as `week1` in `week1/mina/…`, and
//! so are not named after an author.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::folders::has_main;
use super::project_folders::is_project_folder;
use super::uploads::holds_download;
use super::{AuthorFinder, ProblemHint};
use crate::submission::listing::{FoundFile, without_archive_extension};
use crate::submission::naming::vocabulary::{FolderName, is_personal};

impl AuthorFinder<'_> {
    /// Returns the names of those `subfolders` of one folder in which the authors lie further down.
    pub(super) fn find_containers(
        &self,
        subfolders: &BTreeMap<String, Vec<FoundFile>>,
        hint: &ProblemHint,
    ) -> HashSet<String> {
        // Beside people's folders, a `hw1` full of files is more likely one more person's.
        let files_name_authors = !matches!(hint, ProblemHint::None)
            && !subfolders.keys().any(|name| self.is_person_name(name));

        let mut containers = HashSet::new();
        let mut with_one_person = Vec::new();
        for (subfolder, files) in subfolders {
            let name = without_archive_extension(subfolder);
            if self.is_problem_name(name) {
                continue;
            }
            let kind = FolderName::of(name);
            if kind == FolderName::Class || holds_download(files) {
                containers.insert(subfolder.clone());
            } else if kind == FolderName::Assignment {
                let people: BTreeSet<_> = files
                    .iter()
                    .filter_map(|file| self.person_below(file, files_name_authors))
                    .collect();
                if people.len() > 1 {
                    containers.insert(subfolder.clone());
                } else if people.len() == 1 && name == subfolder {
                    with_one_person.push(subfolder.clone());
                }
            }
        }
        // If `week1` holds a class, then `week2` does too, even if only one person is in it yet.
        // That does not hold for an archive, because students call theirs `hw1.zip`.
        let has_assignment_container = containers
            .iter()
            .any(|name| FolderName::of(without_archive_extension(name)) == FolderName::Assignment);
        if has_assignment_container {
            containers.extend(with_one_person);
        }
        containers
    }

    /// Returns the name that would be the author of a program's `file`, if its first folder were
    /// a class's. Returns `None` for a file in which no program starts.
    fn person_below<'f>(&self, file: &'f FoundFile, files_name_authors: bool) -> Option<&'f str> {
        let mut is_problem_known = files_name_authors;
        let mut name = None;
        for folder in &file.folder()[1..] {
            let folder = without_archive_extension(folder);
            if self.is_problem_name(folder) {
                is_problem_known = true;
            } else if !FolderName::of(folder).may_hold_class() {
                name = Some(folder);
                break;
            }
        }
        name.or(is_problem_known.then(|| file.stem()))
            .filter(|name| self.is_person_name(name) && has_main(file))
    }

    fn is_person_name(&self, name: &str) -> bool {
        let name = without_archive_extension(name);
        is_personal(name) && !is_project_folder(name) && !self.is_problem_name(name)
    }
}
