//! Lists the files on disk, and passes the archives among them to the unpacker.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use super::MAX_DEPTH;
use super::archive::{ArchiveScope, Unpacker};
use super::found_file::{
    FileKind, FoundAs, FoundFile, MAGIC_BYTES, is_executable, is_junk_name, normalize_name,
};
use super::tool_folders::is_tool_folder;
use super::zip_encoding::ZipEncoding;
use crate::files::content;
use crate::language::Languages;
use crate::model::Content;
use crate::submission::discovery::Discovery;

/// Lists each kind of path that the user can give: a folder, an archive or single files.
pub struct Lister<'a> {
    languages: &'a Languages,
    /// The canonical path of the problems, which are left out of any folder that holds them.
    problems_folder: Option<&'a Path>,
    unpacker: Unpacker<'a>,
}

impl<'a> Lister<'a> {
    pub fn new(
        languages: &'a Languages,
        problems_folder: Option<&'a Path>,
        zip_encoding: Option<ZipEncoding>,
    ) -> Self {
        Self {
            languages,
            problems_folder,
            unpacker: Unpacker::new(languages, zip_encoding),
        }
    }

    /// Lists every file under `root`, with each archive replaced by its contents. Symbolic links
    /// are listed but never followed, so the walk cannot loop.
    pub fn list_folder(&mut self, root: &Path, discovery: &mut Discovery) -> Vec<FoundFile> {
        let entries: Vec<_> = WalkDir::new(root)
            .min_depth(1)
            .max_depth(MAX_DEPTH)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(|entry| !self.is_ignored(entry))
            .collect();
        let mut files = Vec::new();
        for entry in entries {
            match entry {
                Ok(entry) => self.add_entry(&entry, &mut files, discovery),
                Err(error) => {
                    let path = error.path().unwrap_or(root);
                    match error.io_error() {
                        Some(cause) => discovery.add_read_error(path, cause),
                        None => discovery.add_read_error(path, &error),
                    }
                }
            }
        }
        files
    }

    /// Lists the contents of an archive whose own path the user gave.
    pub fn list_archive_argument(
        &mut self,
        path: &Path,
        metadata: &Metadata,
        discovery: &mut Discovery,
    ) -> Vec<FoundFile> {
        // What is listed for the archive, even if it is unreadable, lies inside the given path.
        let archive = self.describe(path, 0, metadata, FoundAs::Descendant);
        self.unpacker
            .unpack(archive, ArchiveScope::Class, discovery)
    }

    /// Lists `paths`, which all lie in `folder`, and the sources beside them that they might use.
    pub fn list_file_arguments(
        &self,
        folder: &Path,
        paths: &[&Path],
        discovery: &mut Discovery,
    ) -> Vec<FoundFile> {
        let mut files = Vec::new();
        for path in paths {
            match path.symlink_metadata() {
                Ok(metadata) => files.push(self.describe(path, 1, &metadata, FoundAs::Argument)),
                Err(error) => discovery.add_read_error(path, &error),
            }
        }
        let syntaxes: HashSet<_> = files.iter().filter_map(FoundFile::syntax).collect();
        if !syntaxes.is_empty() {
            let mut siblings = self.sibling_sources(folder, paths);
            siblings.retain(|file| {
                file.syntax()
                    .is_some_and(|syntax| syntaxes.contains(&syntax))
            });
            files.extend(siblings);
        }
        files
    }

    /// Returns the sources and headers directly in `folder`, other than `arguments`.
    fn sibling_sources(&self, folder: &Path, arguments: &[&Path]) -> Vec<FoundFile> {
        // The `.` makes an empty path mean the current folder.
        let Ok(entries) = fs::read_dir(folder.join(".")) else {
            return Vec::new();
        };
        let argument_names: HashSet<_> = arguments
            .iter()
            .filter_map(|path| path.file_name())
            .collect();
        let mut siblings = Vec::new();
        for entry in entries.flatten() {
            let name = entry.file_name();
            let kind = FileKind::from_name(&normalize_name(&name), self.languages);
            if matches!(kind, FileKind::Source { .. } | FileKind::Header)
                && !argument_names.contains(name.as_os_str())
                && !is_junk_name(&name)
                && let Ok(metadata) = entry.metadata()
                && metadata.is_file()
            {
                siblings.push(self.describe(&folder.join(name), 1, &metadata, FoundAs::Sibling));
            }
        }
        siblings
    }

    /// Whether the walk leaves out this entry and everything under it.
    fn is_ignored(&self, entry: &DirEntry) -> bool {
        if is_junk_name(entry.file_name()) {
            return true;
        }
        if !entry.file_type().is_dir() {
            return false;
        }
        let folder = entry.path();
        let name = normalize_name(entry.file_name());
        is_tool_folder(&name, |relative| folder.join(relative).exists())
            || self.problems_folder.is_some_and(|problems| {
                folder
                    .canonicalize()
                    .is_ok_and(|canonical| canonical == problems)
            })
    }

    /// Adds one entry of the walk to `files`: a file or an archive's contents, but no folder.
    fn add_entry(
        &mut self,
        entry: &DirEntry,
        files: &mut Vec<FoundFile>,
        discovery: &mut Discovery,
    ) {
        let path = entry.path();
        let metadata = match path.symlink_metadata() {
            Ok(metadata) => metadata,
            Err(error) => {
                discovery.add_read_error(path, &error);
                return;
            }
        };
        if metadata.is_dir() {
            if entry.depth() == MAX_DEPTH {
                discovery.skip(
                    path,
                    format!("is {MAX_DEPTH} folders deep, which is the limit; move it to a higher folder"),
                );
            }
            return;
        }
        let file = self.describe(path, entry.depth(), &metadata, FoundAs::Descendant);
        if matches!(file.kind, FileKind::Archive(_)) && metadata.is_file() {
            files.extend(
                self.unpacker
                    .unpack(file, ArchiveScope::OneAuthor, discovery),
            );
        } else {
            files.push(file);
        }
    }

    /// Describes a file on disk that lies `depth` components below the root of the search.
    fn describe(
        &self,
        path: &Path,
        depth: usize,
        metadata: &Metadata,
        found_as: FoundAs,
    ) -> FoundFile {
        let mut components: Vec<_> = path.iter().rev().take(depth).map(normalize_name).collect();
        components.reverse();
        let name = normalize_name(path.file_name().unwrap_or_default());
        let content = Content::File(path.to_owned());
        let mut kind = FileKind::from_name(&name, self.languages);
        if kind == FileKind::Other
            && content::read(&content, MAGIC_BYTES).is_ok_and(|magic| is_executable(&magic))
        {
            kind = FileKind::Executable;
        }
        FoundFile {
            path: path.to_owned(),
            components,
            kind,
            content: Some(content),
            timestamps: vec![metadata.mtime()],
            is_link: metadata.is_symlink(),
            found_as,
        }
    }
}
