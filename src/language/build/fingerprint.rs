//! Tells when a toolchain has changed, so that nothing that the old one made is used.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::cache::Key;
use crate::model::MIB;

/// A file up to this size, such as a wrapper script or a compiler's driver, is read whole. Larger
/// ones come from packages, which give them a new size or time.
const READ_WHOLE: u64 = 4 * MIB;

/// A folder stands for the sizes and times of its entries: installing a library changes them.
pub fn of<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Key {
    let marks: Vec<_> = paths.map(|path| (path, mark(path))).collect();
    Key::of(&marks)
}

fn mark(path: &Path) -> Option<Key> {
    let file = path.metadata().ok()?;
    if file.is_file() && file.len() <= READ_WHOLE {
        return Key::of_stream(File::open(path).ok()?).ok();
    }
    let stamp = |file: &fs::Metadata| (file.len(), file.mtime(), file.mtime_nsec());
    if !file.is_dir() {
        return Some(Key::of(&stamp(&file)));
    }
    let entries = fs::read_dir(path).ok()?.flatten();
    let mut stamps: Vec<_> = entries
        .filter(|entry| entry.file_name() != "__pycache__")
        .map(|entry| (entry.file_name(), entry.metadata().as_ref().map(stamp).ok()))
        .collect();
    stamps.sort();
    Some(Key::of(&stamps))
}
