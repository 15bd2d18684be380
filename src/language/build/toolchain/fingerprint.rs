//! Detects that a toolchain has changed, so that nothing that the old one built is reused.

use std::fs::{self, File, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::cache::Key;
use crate::model::MIB;

/// The content of a file up to this size, such as a wrapper script or a compiler driver, is hashed.
/// Larger files come from packages, and an upgrade gives them a new size or modification time.
const MAX_HASHED_BYTES: u64 = 4 * MIB;

/// The size and the modification time of a file, which stand in for its content.
#[derive(Hash, PartialEq, Eq, PartialOrd, Ord)]
struct SizeAndTime {
    size: u64,
    modified_seconds: i64,
    modified_nanoseconds: i64,
}

impl SizeAndTime {
    fn new(metadata: Metadata) -> Self {
        Self {
            size: metadata.len(),
            modified_seconds: metadata.mtime(),
            modified_nanoseconds: metadata.mtime_nsec(),
        }
    }
}

/// A key that changes when any of the files or folders at `paths` changes.
pub fn of_paths<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Key {
    let fingerprints: Vec<_> = paths.map(|path| (path, of_path(path))).collect();
    Key::of(&fingerprints)
}

/// The folders below `path`, at any depth, except those that change by themselves.
pub fn subfolders(path: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_watched = |entry: &DirEntry| {
        entry.file_type().is_dir()
            && entry.file_name() != "__pycache__"
            && entry.file_name() != ".git"
    };
    let entries = WalkDir::new(path)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    entries
        .filter_entry(is_watched)
        .flatten()
        .map(DirEntry::into_path)
}

/// Returns `None` if `path` cannot be read.
fn of_path(path: &Path) -> Option<Key> {
    let metadata = path.metadata().ok()?;
    if metadata.is_dir() {
        of_folder(path)
    } else if metadata.is_file() && metadata.len() <= MAX_HASHED_BYTES {
        Key::of_stream(File::open(path).ok()?).ok()
    } else {
        Some(Key::of(&SizeAndTime::new(metadata)))
    }
}

/// Only a folder's direct entries are examined, because installing a library changes one of them.
fn of_folder(folder: &Path) -> Option<Key> {
    let mut entries: Vec<_> = fs::read_dir(folder)
        .ok()?
        .flatten()
        .filter(|entry| entry.file_name() != "__pycache__")
        .map(|entry| {
            (
                entry.file_name(),
                entry.metadata().map(SizeAndTime::new).ok(),
            )
        })
        .collect();
    entries.sort();
    Some(Key::of(&entries))
}
