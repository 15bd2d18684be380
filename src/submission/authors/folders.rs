//! Finds authors from the layout of plain folders, such as `mina/12100.py` and `12100/mina.py`.

use super::identity::Identity;
use super::project_folders::{is_language_folder, is_project_folder};
use super::tree::{FolderContents, bare_name, strip_folders};
use super::uploads::download_depth;
use super::{AuthorFiles, AuthorFinder, Evidence, Layout, ProblemHint};
use crate::submission::listing::{FileKind, FoundAs, FoundFile};
use crate::submission::naming::vocabulary::FolderName;
use crate::submission::naming::words;

/// An id of at most this length, such as `2`, may be part of a name by chance.
const MAX_SHORT_ID_LENGTH: usize = 2;

/// Where a folder lies. Only a folder directly in a root can be a problem's folder.
#[derive(Clone, Copy, PartialEq)]
pub enum FolderLevel {
    Root,
    Nested,
}

/// The author of the files that lie directly in a folder.
#[derive(Clone, Copy)]
pub struct Owner<'a> {
    name: &'a str,
    evidence: Evidence,
    /// Whether everything under the folder is known to be one student's upload.
    is_one_upload: bool,
}

impl<'a> Owner<'a> {
    /// `is_among_authors` says whether the folder lies where people's folders do.
    pub fn new(name: &'a str, is_among_authors: bool) -> Self {
        let evidence = match FolderName::of(name) {
            FolderName::Class => Evidence::ClassFolder,
            FolderName::Other if is_among_authors => Evidence::AmongAuthors,
            _ => Evidence::OnlyFolder,
        };
        Self {
            name,
            evidence,
            is_one_upload: false,
        }
    }

    pub fn of_one_upload(name: &'a str) -> Self {
        Self {
            name,
            evidence: Evidence::Stated,
            is_one_upload: true,
        }
    }
}

impl AuthorFinder<'_> {
    /// Divides one folder's `files` among their authors.
    pub(super) fn add_folder(
        &mut self,
        files: Vec<FoundFile>,
        owner: Owner,
        hint: &ProblemHint,
        level: FolderLevel,
    ) {
        let files = self.take_uploads(files, hint);
        let has_file_arguments = files.iter().any(|file| file.found_as == FoundAs::Argument);
        let FolderContents {
            direct_files: mut owner_files,
            subfolders,
        } = FolderContents::new(files);
        let is_cargo_project = owner_files
            .iter()
            .any(|file| file.kind == FileKind::CargoManifest);
        let has_main_file = owner_files.iter().any(is_named_main);
        let containers = self.find_containers(&subfolders, hint);
        let is_one_persons = level == FolderLevel::Root
            && containers.is_empty()
            && self.divide_one_persons_work(&subfolders, owner.evidence, hint);
        let folders_with_programs = subfolders
            .values()
            .filter(|files| files.iter().any(FoundFile::is_runnable));
        let holds_authors =
            owner.evidence == Evidence::ClassFolder || folders_with_programs.count() > 1;

        for (subfolder, files) in subfolders {
            let name = bare_name(&subfolder, &files);
            if let Some(depth) = download_depth(&files) {
                let hint = self.hint_inside(name, hint);
                self.add_folder(
                    strip_folders(files, depth),
                    Owner::new(name, false),
                    &hint,
                    FolderLevel::Nested,
                );
                continue;
            }
            if containers.contains(&subfolder) && !owner.is_one_upload {
                self.add_folder(
                    strip_folders(files, 1),
                    Owner::new(name, false),
                    hint,
                    level,
                );
                continue;
            }
            // Beside a `main` file, a folder without a program holds that file's modules.
            let is_part_of_owners_project = is_one_persons
                || is_cargo_project
                || is_project_folder(name)
                || is_language_folder(name, &files)
                || (has_main_file && !files.iter().any(has_main));
            if is_part_of_owners_project {
                owner_files.extend(files);
            } else if level == FolderLevel::Root
                && let Some(id) = self.names.match_name(name, "").whole_id()
                && self.is_problem_folder(id, &files)
            {
                let hint = if hint.is_forced() {
                    hint.clone()
                } else {
                    ProblemHint::Folder(id.into())
                };
                self.add_folder(strip_folders(files, 1), owner, &hint, FolderLevel::Nested);
            } else {
                let files = strip_folders(files, 1);
                let author = Owner::new(name, holds_authors && !words::is_generic(name));
                let is_repository = author.evidence == Evidence::AmongAuthors && has_git(&files);
                let evidence = if owner.is_one_upload || is_repository {
                    Evidence::Stated
                } else {
                    author.evidence
                };
                self.add_author_subfolder(name, evidence, files, hint);
            }
        }

        // Where the problem is already known, a file's name is free to name its author.
        let is_problem_known = !matches!(hint, ProblemHint::None);
        let layout = if is_problem_known && !has_file_arguments && !is_cargo_project {
            Layout::SharedFolder
        } else {
            Layout::OwnFolder
        };
        self.groups.push(AuthorFiles {
            identity: Identity::named(owner.name),
            evidence: owner.evidence,
            files: owner_files,
            layout,
            problem_hint: hint.clone(),
            ..AuthorFiles::default()
        });
    }

    /// Adds the `files` of a subfolder that is named after its author.
    fn add_author_subfolder(
        &mut self,
        name: &str,
        evidence: Evidence,
        files: Vec<FoundFile>,
        hint: &ProblemHint,
    ) {
        // The name may have the problem too, as `12100-mina` does. A short number means nothing.
        let problem_hint = if matches!(hint, ProblemHint::None)
            && let Some(id) = self.names.match_name(name, "").unique_id()
            && id.len() > MAX_SHORT_ID_LENGTH
        {
            ProblemHint::Fallback(id.into())
        } else {
            hint.clone()
        };
        self.groups.push(AuthorFiles {
            identity: Identity::named(name),
            evidence,
            files,
            layout: Layout::OwnFolder,
            is_author_subfolder: true,
            problem_hint,
            ..AuthorFiles::default()
        });
    }

    /// Whether a folder that is named like the problem `id` is that problem's, rather than the
    /// folder of a student whose folder is named with a number. A student's files are named after
    /// problems.
    fn is_problem_folder(&self, id: &str, files: &[FoundFile]) -> bool {
        let named_problems: Vec<Option<&str>> = files
            .iter()
            .filter(|file| file.is_runnable())
            .map(|file| self.names.match_name(file.stem(), "").whole_id())
            .collect();
        let other_problem_count = named_problems
            .iter()
            .flatten()
            .filter(|&&other| other != id)
            .count();
        let few_name_other_problems = other_problem_count * 2 < named_problems.len().max(1);
        let any_names_no_problem = named_problems.contains(&None);
        // A folder with no programs is the problem's, unless its name may be a student's number.
        let holds_documents =
            named_problems.is_empty() && !id.bytes().all(|byte| byte.is_ascii_digit());
        few_name_other_problems
            && (id.len() > MAX_SHORT_ID_LENGTH || any_names_no_problem || holds_documents)
    }
}

/// Whether a program can start in `file`. A runnable file that cannot be scanned is assumed to
/// have a `main`.
pub fn has_main(file: &FoundFile) -> bool {
    file.is_runnable() && file.read_outline().is_none_or(|outline| outline.has_main)
}

/// Whether `file` is runnable and has a name like `Main.java` or `__main__.py`.
fn is_named_main(file: &FoundFile) -> bool {
    file.is_runnable() && file.stem().trim_matches('_').eq_ignore_ascii_case("main")
}

/// Whether the folder in which the components of `files` start is the top of a Git repository.
fn has_git(files: &[FoundFile]) -> bool {
    files
        .first()
        .is_some_and(|file| file.ancestor(file.components.len()).join(".git").exists())
}
