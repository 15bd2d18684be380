//! Distinguishes the folders that hold several people's work, such as `week1` in `week1/mina/…`,
//! from those that only divide one person's work. A folder is taken for a class's if two different
//! names in it have programs for the same problem.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::folders::has_main;
use super::project_folders::is_project_folder;
use super::uploads::holds_download;
use super::{AuthorFinder, Evidence, ProblemHint};
use crate::submission::listing::{FoundFile, without_archive_extension};
use crate::submission::naming::vocabulary::{FolderName, is_counter, is_personal};
use crate::submission::naming::words;

/// A program, as it would be read if some folder above it were a class's.
#[derive(Clone, Copy)]
struct Entrant<'a> {
    /// The name that would be its author.
    name: &'a str,
    /// The problem that its path names.
    problem: Option<&'a str>,
}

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
        let people_in = |subfolder: &str| {
            let mut people = self.entrants(&subfolders[subfolder], 1, files_name_authors);
            people.retain(|entrant| self.is_person_name(entrant.name));
            people
        };
        let is_assignment =
            |name: &str| FolderName::of(without_archive_extension(name)) == FolderName::Assignment;

        let (containers, others): (Vec<_>, Vec<_>) = subfolders
            .keys()
            .filter(|subfolder| !self.is_problem_name(without_archive_extension(subfolder)))
            .partition(|&subfolder| {
                FolderName::of(without_archive_extension(subfolder)) == FolderName::Class
                    || holds_download(&subfolders[subfolder])
                    || (is_assignment(subfolder) && compete(&people_in(subfolder), hint))
            });
        if !containers.iter().any(|name| is_assignment(name)) {
            return containers.into_iter().cloned().collect();
        }

        // If `week1` holds a class, then so does `week2`, even with only one person in it yet, and
        // so does a folder of any name that holds some of the same people. An archive's name is
        // not enough, because students call theirs `hw1.zip`.
        let known_people: HashSet<_> = containers
            .iter()
            .flat_map(|container| people_in(container))
            .map(|person| person.name)
            .collect();
        let further_containers = others.into_iter().filter(|&subfolder| {
            let name = without_archive_extension(subfolder);
            let is_assignment_folder = name == subfolder && is_assignment(name);
            let people = people_in(subfolder);
            let mut names = people.iter().map(|person| person.name);
            !known_people.contains(name)
                && names.any(|person| is_assignment_folder || known_people.contains(person))
        });
        further_containers.chain(containers).cloned().collect()
    }

    /// Whether the `subfolders` of a given folder only divide its owner's work, as `week1` and
    /// `week2` do. `evidence` is the reason to take that folder for one person's.
    pub(super) fn divide_one_persons_work(
        &self,
        subfolders: &BTreeMap<String, Vec<FoundFile>>,
        evidence: Evidence,
        hint: &ProblemHint,
    ) -> bool {
        let files = subfolders.values().flatten();
        match evidence {
            Evidence::AmongAuthors => {
                let mut people = self.entrants(files, 0, false);
                people.retain(|entrant| {
                    let is_roll_number =
                        matches!(&words::split(entrant.name)[..], [word] if is_counter(word));
                    is_roll_number || self.is_person_name(entrant.name)
                });
                !compete(&people, hint)
            }
            Evidence::OnlyFolder => {
                let programs = files.filter(|file| file.is_runnable() || file.is_unreadable());
                let folders: Vec<_> = programs
                    .map(|file| Entrant {
                        name: &file.components[0],
                        problem: self.problem_in_path(file),
                    })
                    .collect();
                let is_assignment = |folder: &Entrant| {
                    folder.name == without_archive_extension(folder.name)
                        && FolderName::of(folder.name) == FolderName::Assignment
                        && !self.is_problem_name(folder.name)
                };
                !folders.is_empty() && folders.iter().all(is_assignment) && !compete(&folders, hint)
            }
            Evidence::ClassFolder | Evidence::Stated => false,
        }
    }

    /// Reads the programs among `files` as if the folder `depth` levels down were a class's.
    fn entrants<'f>(
        &'f self,
        files: impl IntoIterator<Item = &'f FoundFile>,
        depth: usize,
        files_name_authors: bool,
    ) -> Vec<Entrant<'f>> {
        let entrant_of = |file: &'f FoundFile| {
            let name = self.name_below(file, depth, files_name_authors)?;
            has_main(file).then(|| Entrant {
                name,
                problem: self.problem_in_path(file),
            })
        };
        files.into_iter().filter_map(entrant_of).collect()
    }

    fn name_below<'f>(
        &self,
        file: &'f FoundFile,
        depth: usize,
        files_name_authors: bool,
    ) -> Option<&'f str> {
        let mut is_problem_known = files_name_authors;
        for folder in &file.folder()[depth..] {
            let folder = without_archive_extension(folder);
            if self.is_problem_name(folder) {
                is_problem_known = true;
            } else if !FolderName::of(folder).may_hold_class() {
                return Some(folder);
            }
        }
        is_problem_known.then(|| file.stem())
    }

    fn problem_in_path(&self, file: &FoundFile) -> Option<&str> {
        let folders = file.folder().iter();
        let folders = folders.map(|folder| without_archive_extension(folder));
        let path: Vec<_> = folders.chain([file.stem()]).collect();
        Some(self.names.match_path(&path, "").ok()??.id)
    }

    fn is_person_name(&self, name: &str) -> bool {
        let name = without_archive_extension(name);
        is_personal(name) && !is_project_folder(name) && !self.is_problem_name(name)
    }
}

/// Whether two of the `entrants` have different names and are for the same problem.
fn compete(entrants: &[Entrant], hint: &ProblemHint) -> bool {
    let hinted_problem = match hint {
        ProblemHint::None => None,
        ProblemHint::Fallback(id) | ProblemHint::Folder(id) | ProblemHint::Forced(id) => {
            Some(id.as_str())
        }
    };
    // Programs that name no problem are compared only if no program names one, as when all are
    // called `main.py`.
    let any_has_problem = entrants.iter().any(|entrant| entrant.problem.is_some());
    let mut first_names = HashMap::new();
    entrants.iter().any(|entrant| {
        let problem = entrant.problem.or(hinted_problem);
        (problem.is_some() || !any_has_problem)
            && *first_names.entry(problem).or_insert(entrant.name) != entrant.name
    })
}
