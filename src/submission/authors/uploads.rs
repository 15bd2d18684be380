//! Finds authors in a download from a course platform, whose file names identify the students.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::platforms::{Upload, recognize_uploads};
use super::tree::{FolderEntry, entries_at_depth};
use super::{AuthorFiles, AuthorFinder, Layout, ProblemHint};
use crate::language::CARGO_MANIFEST;
use crate::submission::listing::{FileKind, FoundFile};
use crate::submission::path_identity::path_identity;

impl AuthorFinder<'_> {
    /// Makes a group for each student's attempt among the `files` that a platform named, and
    /// returns the other files.
    pub(super) fn take_uploads(
        &mut self,
        files: Vec<FoundFile>,
        hint: &ProblemHint,
    ) -> Vec<FoundFile> {
        let min_canvas_authors = 1;
        let entries = entries_at_depth(&files, 0);
        let uploads = recognize_uploads(&entries, min_canvas_authors, |name| {
            self.is_problem_name(name)
        });

        let download = files.first().filter(|_| !uploads.is_empty()).map(|file| {
            let entry = path_identity(file.ancestor(file.components.len() - 1));
            entry.parent().unwrap_or(&entry).into()
        });

        let mut groups = BTreeMap::new();
        let mut other_files = Vec::new();
        for mut file in files {
            let Some(upload) = uploads.get(&file.components[0]) else {
                other_files.push(file);
                continue;
            };
            restore_original_name(&mut file, upload);
            file.timestamps.insert(0, upload.sequence);
            let group = groups
                .entry((&upload.identity, upload.attempt))
                .or_insert_with(|| AuthorFiles {
                    identity: upload.identity.clone(),
                    download: download.clone(),
                    is_user_name_guessed: upload.is_user_name_guessed,
                    layout: Layout::Collected,
                    problem_hint: self.hint_inside(&upload.assignment, hint),
                    ..AuthorFiles::default()
                });
            group.late |= upload.late;
            // A text entry on Canvas has no attachment number, so a file's record is preferred.
            if group.upload.is_none() || upload.record.attachment.is_some() {
                group.upload = Some(upload.record.clone());
            }
            group.files.push(file);
        }
        self.groups.extend(groups.into_values());
        other_files
    }
}

/// Replaces the platform's name, which is the file's first component, with the student's.
fn restore_original_name(file: &mut FoundFile, upload: &Upload) {
    if !upload.original_name.is_empty() {
        file.components[0].clone_from(&upload.original_name);
    } else if file.components.len() > 1 {
        // The platform made this folder, and the files in it have their original names.
        file.components.remove(0);
    } else {
        // This is the platform's own receipt. It is kept to show that something was handed in.
        file.components[0] = "notes.txt".into();
    }
    // A manifest is known by its whole name, which the platform had changed.
    if file.kind == FileKind::Other && file.name() == CARGO_MANIFEST {
        file.kind = FileKind::CargoManifest;
    }
}

/// If the `files` of one subfolder are a platform's download, returns how many folders lie above
/// the uploads. That counts the subfolder, and any folders in it that only wrap another.
pub fn download_depth(files: &[FoundFile]) -> Option<usize> {
    let min_canvas_authors = 2;
    let mut depth = 1;
    loop {
        let entries = entries_at_depth(files, depth);
        let uploads = recognize_uploads(&entries, min_canvas_authors, |_| false);
        if uploads.len() * 2 > entries.len() {
            return Some(depth);
        }
        let is_single_folder =
            entries.len() == 1 && files.iter().all(|file| file.components.len() > depth + 1);
        if !is_single_folder {
            return None;
        }
        depth += 1;
    }
}

/// Whether some folder under the subfolder that holds `files` is a download of several students'
/// work. One student's folder may well hold their own upload under the platform's name for it.
pub fn holds_download(files: &[FoundFile]) -> bool {
    let mut folders = HashMap::<&[String], BTreeMap<&str, FolderEntry>>::new();
    for file in files {
        for (depth, name) in file.components.iter().enumerate().skip(2) {
            let entries = folders.entry(&file.components[..depth]).or_default();
            entries.insert(name, FolderEntry { name, file });
        }
    }
    let min_authors = 2;
    folders.into_values().any(|entries| {
        let entries: Vec<_> = entries.into_values().collect();
        let uploads = recognize_uploads(&entries, min_authors, |_| false);
        let authors: BTreeSet<_> = uploads.values().map(|upload| &upload.identity).collect();
        authors.len() >= min_authors && uploads.len() * 2 > entries.len()
    })
}
