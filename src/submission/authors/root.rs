//! Reads what a path that the user gave says about the author and the problem. Such a path is the
//! root of the files under it.

use std::path::{Path, PathBuf};

use super::folders::{FolderLevel, Owner, has_main};
use super::platforms::is_upload;
use super::project_folders::is_project_folder;
use super::tree::{FolderEntry, bare_name, entries_at_depth, strip_folders};
use super::{AuthorFinder, ProblemHint};
use crate::submission::discovery::Discovery;
use crate::submission::listing::{FoundAs, FoundFile, normalize_name, without_archive_extension};
use crate::submission::naming::words;
use crate::submission::path_identity::path_identity;

/// How many of the last components of a root's path may name the author or the problem.
const MAX_ROOT_NAMES: usize = 3;
/// The folder in which Gradescope puts one student's upload.
const GRADESCOPE_UPLOAD: &str = "submission";

/// What a root is. The root of a file that the user gave is its folder.
#[derive(Clone, Copy, PartialEq)]
pub enum RootKind {
    Folder,
    Archive,
}

impl AuthorFinder<'_> {
    /// Divides the `files` that were listed under `root` among their authors.
    pub fn add_root(
        &mut self,
        root: &Path,
        kind: RootKind,
        mut files: Vec<FoundFile>,
        discovery: &mut Discovery,
    ) {
        let mut root_names = names_from_root_upward(root, kind);
        let root_name = root_names.first().cloned().unwrap_or_default();
        let has_file_arguments = files.iter().any(|file| file.found_as == FoundAs::Argument);

        // A pattern describes the paths under the root as it was given, so with a pattern the root
        // is never moved.
        if self.pattern.is_none()
            && let Some(first_file) = files.first()
        {
            let root_entry = FolderEntry {
                name: &root_name,
                file: first_file,
            };
            if kind == RootKind::Archive && self.has_wrapper_folder(&files, &root_name) {
                // Move the root down into the wrapper.
                root_names.insert(0, first_file.components[0].clone());
                files = strip_folders(files, 1);
            } else if (is_project_folder(&root_name) && !has_file_arguments)
                || is_upload(root_entry)
            {
                // Move the root up, because it is only a part of the folder above: of a project,
                // or of a platform's download that a shell's `*` took apart.
                root_names.remove(0);
                for file in &mut files {
                    file.components.insert(0, root_name.clone());
                }
            }
        }

        let mut folder_names: Vec<_> = root_names
            .iter()
            .map(|name| bare_name(name, &files))
            .collect();
        // An archive and the folder of the same name that it wraps count as one.
        folder_names.dedup();
        let hint = self.root_hint(&folder_names);
        if let Some(pattern) = self.pattern {
            self.groups
                .extend(pattern.group_files(files, &hint, self.names, discovery));
            return;
        }
        // The folder `mina/12100` is Mina's. But the author of a file that the user gave is its
        // folder, whatever that is called.
        let mut names = folder_names
            .into_iter()
            .skip_while(|name| !has_file_arguments && self.is_problem_name(name));
        let name = names.next().unwrap_or_default();
        let owner = if name == GRADESCOPE_UPLOAD && is_in_autograder(root) {
            Owner::of_one_upload(name)
        } else {
            let is_among_authors = name == GRADESCOPE_UPLOAD || names.next() == Some("submissions");
            Owner::new(name, is_among_authors)
        };
        self.add_folder(files, owner, &hint, FolderLevel::Root);
    }

    /// Returns the hint for all files under a root. `folder_names` go from the root upward.
    fn root_hint(&self, folder_names: &[&str]) -> ProblemHint {
        if let Some(id) = self.forced_problem {
            return ProblemHint::Forced(id.into());
        }
        let nearest = folder_names.iter().find(|name| !is_project_folder(name));
        self.hint_inside(nearest.copied().unwrap_or_default(), &ProblemHint::None)
    }

    /// Whether all of an archive lies in one folder that only wraps it, and is not an author's
    /// folder within a class. People mostly zip a folder rather than its contents.
    fn has_wrapper_folder(&self, files: &[FoundFile], archive_name: &str) -> bool {
        let [only_entry] = entries_at_depth(files, 0)[..] else {
            return false;
        };
        let is_folder = only_entry.file.components.len() > 1;
        let has_wrapper_name = only_entry.name == without_archive_extension(archive_name)
            || only_entry.name.eq_ignore_ascii_case("submissions");
        is_folder && (has_wrapper_name || self.holds_several_authors(files))
    }

    /// Whether the one top folder of `files` seems to hold the programs of two or more people.
    fn holds_several_authors(&self, files: &[FoundFile]) -> bool {
        let mut authors = files
            .iter()
            .filter(|file| has_main(file))
            .filter_map(|file| self.author_below_top_folder(file));
        let Some(first_author) = authors.next() else {
            return false;
        };
        authors.any(|author| author != first_author)
    }

    /// Returns the name that would be the file's author if its top folder were the class's:
    /// `mina` for `top/mina/a.py`, `top/12100/mina/a.py` and `top/12100/mina.py`.
    fn author_below_top_folder<'f>(&self, file: &'f FoundFile) -> Option<&'f str> {
        let mentions_problem = |name: &str| {
            let folder_name = without_archive_extension(name);
            self.names.match_name(folder_name, "").has_ids()
        };
        let components = &file.components;
        let is_in_problem_folder = components.len() > 2 && mentions_problem(&components[1]);
        let index = if is_in_problem_folder { 2 } else { 1 };
        let name = if index + 1 < components.len() {
            &components[index]
        } else if index < components.len()
            && (is_in_problem_folder || self.forced_problem.is_some())
        {
            // A file is named after its author only where its problem is already known.
            file.stem()
        } else {
            return None;
        };
        let is_person =
            !mentions_problem(name) && !is_project_folder(name) && !words::is_generic(name);
        is_person.then_some(name)
    }
}

/// Whether the folder above `root` has the files of Gradescope's autograder.
fn is_in_autograder(root: &Path) -> bool {
    ["submission_metadata.json", "results"]
        .iter()
        .any(|name| root.join("..").join(name).exists())
}

/// Returns the root's own name, followed by the names of the nearest folders above it.
fn names_from_root_upward(root: &Path, kind: RootKind) -> Vec<String> {
    let absolute = match kind {
        RootKind::Archive => path_identity(&root.components().collect::<PathBuf>()),
        RootKind::Folder => {
            // The `.` makes an empty path mean the current folder.
            let folder: PathBuf = root.join(".").components().collect();
            if folder.file_name().is_some() {
                path_identity(&folder)
            } else {
                // Only the file system knows the name of `.` or `..`.
                folder.canonicalize().unwrap_or(folder)
            }
        }
    };
    let upward = absolute.iter().rev();
    upward.take(MAX_ROOT_NAMES).map(normalize_name).collect()
}
