//! Takes the paths that the user gave through every step, to one sorted list of submissions.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::authors::{AuthorFiles, AuthorFinder, Layout, Pattern, RootKind, resolve_people};
use super::discovery::Discovery;
use super::doubts::{Origins, report_doubts};
use super::listing::{FileKind, FoundAs, FoundFile, Lister, ZipEncoding, is_archive};
use super::naming::ProblemNames;
use super::path_identity::path_identity;
use super::selection::Selection;
use crate::files::natural_order;
use crate::language::Languages;
use crate::model::Content;

/// The settings of a search for submissions.
pub struct Search<'a> {
    pub languages: &'a Languages,
    /// The ids and titles of the known problems.
    pub names: &'a ProblemNames,
    /// Given a problem's id and a file's name, says whether that file can be a submission without
    /// having a `main`.
    pub takes_functions: &'a dyn Fn(&str, &str) -> bool,
    /// The problem that every submission is for, whatever its name.
    pub problem: Option<&'a str>,
    /// The `--pattern`, which replaces the built-in ways of finding authors.
    pub pattern: Option<&'a Pattern>,
    /// The encoding of those names in zips that are not UTF-8.
    pub zip_encoding: Option<ZipEncoding>,
    /// The workspace's problems. The search does not enter this folder unless it is given.
    pub problems_folder: &'a Path,
}

impl Search<'_> {
    /// Finds the submissions in `paths`, each of which is a file, a folder or a zip.
    pub fn run(&self, paths: &[PathBuf]) -> Discovery {
        let mut discovery = Discovery::default();
        let problems_folder = self.problems_folder.canonicalize().ok();
        let problems_folder = problems_folder.as_deref();
        // Where two paths overlap, the outer one decides the author, whichever was given first.
        let mut paths = paths.to_vec();
        paths.sort_by_cached_key(|path| path.canonicalize().unwrap_or_else(|_| path.clone()));

        let mut groups = self.files_by_author(&paths, problems_folder, &mut discovery);
        let people = resolve_people(&mut groups);
        let mut origins = Origins::default();
        let mut selection = Selection::default();
        for mut group in groups {
            let earlier_skipped = discovery.skipped.len();
            drop_unsafe_files(&mut group, problems_folder, &mut discovery);
            group
                .files
                .sort_by(|left, right| natural_order(&left.path, &right.path));
            let earlier_count = discovery.submissions.len();
            selection.add(
                &group,
                self.names,
                self.languages,
                self.takes_functions,
                &mut discovery,
            );
            for file in &mut discovery.skipped[earlier_skipped..] {
                file.upload.clone_from(&group.upload);
            }
            origins.add(&group, &discovery.submissions[earlier_count..]);
        }
        selection.finish(&mut discovery);
        deduplicate_and_sort(&mut discovery);
        report_doubts(&people, &origins, &paths, self.names, &mut discovery);
        discovery
    }

    /// Lists the files under `paths` and divides them among their authors.
    fn files_by_author(
        &self,
        paths: &[PathBuf],
        problems_folder: Option<&Path>,
        discovery: &mut Discovery,
    ) -> Vec<AuthorFiles> {
        let mut lister = Lister::new(self.languages, problems_folder, self.zip_encoding);
        let mut authors = AuthorFinder::new(self.names, self.problem, self.pattern);
        // Files from one folder are listed together, because they may form one program.
        let mut file_arguments = BTreeMap::<&Path, Vec<&Path>>::new();
        for path in paths {
            let metadata = match path.metadata() {
                Ok(metadata) => metadata,
                Err(error) => {
                    discovery.add_read_error(path, &error);
                    continue;
                }
            };
            if metadata.is_dir() {
                let files = lister.list_folder(path, discovery);
                authors.add_root(path, RootKind::Folder, files, discovery);
            } else if is_archive(path) {
                let files = lister.list_archive_argument(path, &metadata, discovery);
                authors.add_root(path, RootKind::Archive, files, discovery);
            } else {
                let folder = path.parent().unwrap_or(path);
                file_arguments.entry(folder).or_default().push(path);
            }
        }
        for (folder, paths) in file_arguments {
            let files = lister.list_file_arguments(folder, &paths, discovery);
            authors.add_root(folder, RootKind::Folder, files, discovery);
        }
        authors.into_groups()
    }
}

/// Drops the files on disk that must not be read: a link that leaves its author's own folder, and
/// anything but a regular file, since reading a named pipe would never end.
fn drop_unsafe_files(
    group: &mut AuthorFiles,
    problems_folder: Option<&Path>,
    discovery: &mut Discovery,
) {
    let has_own_folder = group.layout == Layout::OwnFolder;
    group.files.retain(|file| {
        let Some(Content::File(path)) = &file.content else {
            return true;
        };
        if file.is_link && !(has_own_folder && link_stays_in_folder(file, problems_folder)) {
            let reason = "is a link that leads out of its author's folder, or to a missing file";
            discovery.skip_work_of(group.author.clone(), path, reason);
            return false;
        }
        let is_regular = path.is_file();
        let may_be_work = file.is_runnable() || file.found_as == FoundAs::Argument;
        if !is_regular && !path.is_dir() && may_be_work {
            discovery.skip(path, "is not a regular file");
        }
        // An archive that is still here is a link, and its target is listed under its own name.
        is_regular && !matches!(file.kind, FileKind::Archive(_))
    });
}

/// Whether the link's target exists and lies in the author's folder. If the problems lie in that
/// folder too, the target must not be among them, because their data is secret.
fn link_stays_in_folder(link: &FoundFile, problems_folder: Option<&Path>) -> bool {
    // The `.` makes an empty path mean the current folder.
    let author_folder = link.ancestor(link.components.len()).join(".");
    let Ok(author_folder) = author_folder.canonicalize() else {
        return false;
    };
    let Ok(target) = link.path.canonicalize() else {
        return false;
    };
    let is_secret = problems_folder.is_some_and(|problems| {
        target.starts_with(problems) && !author_folder.starts_with(problems)
    });
    target.starts_with(author_folder) && !is_secret
}

/// The given paths may overlap, but each file is graded or reported only once.
fn deduplicate_and_sort(discovery: &mut Discovery) {
    let Discovery {
        submissions,
        skipped,
        ..
    } = discovery;
    let mut seen = HashSet::new();
    submissions.retain(|submission| seen.insert(path_identity(&submission.source.files[0].path)));
    submissions.sort_by(|left, right| natural_order(&left.source.path, &right.source.path));
    skipped.retain(|file| seen.insert(path_identity(file.path.as_ref())));
    skipped.sort_by(|left, right| natural_order(&left.path, &right.path));
}
