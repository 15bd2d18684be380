//! Measures, trims and clears the folder that holds the cache's entries.

use std::fs::{self, DirEntry};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::key::KEY_BYTES;

/// The start of an entry's file name while the entry is being written.
pub(super) const PARTIAL_PREFIX: &str = "partial-";

/// File sizes are rounded up to whole blocks, to count the disk space that they really take.
const BLOCK_BYTES: u64 = 4096;

/// A number of cache entries, and the disk space that they take.
pub struct Usage {
    pub entries: usize,
    pub bytes: u64,
}

/// The subfolder of `parent` (the `--cache-dir`) that holds the entries. They have a folder of
/// their own so that clearing the cache never touches anything else in `parent`.
pub fn entries_folder(parent: &Path) -> PathBuf {
    parent.join("grader-entries")
}

/// Measures the cache in `parent`.
pub fn usage(parent: &Path) -> io::Result<Usage> {
    let files = list_files(&entries_folder(parent))?;
    Ok(total_usage(&files))
}

/// Removes every entry of the cache in `parent`, and returns how much was removed.
pub fn clear(parent: &Path) -> io::Result<Usage> {
    let files = list_files(&entries_folder(parent))?;
    for file in &files {
        if let Err(error) = fs::remove_file(&file.path)
            && error.kind() != io::ErrorKind::NotFound
        {
            return Err(error);
        }
    }
    Ok(total_usage(&files))
}

/// Removes the least recently used entries until the rest fit in `size_limit` bytes. Another
/// grader that is reading a removed entry is not disturbed, because it keeps its open file.
pub(super) fn trim(folder: &Path, size_limit: u64) {
    let mut files = list_files(folder).unwrap_or_default();
    // A file that could never fit is removed first, so that it does not evict all the others.
    files.sort_by_key(|file| (file.bytes <= size_limit, file.last_used));
    let mut total_bytes = total_usage(&files).bytes;
    for file in files {
        if total_bytes <= size_limit {
            break;
        }
        total_bytes -= file.bytes;
        let _ = fs::remove_file(file.path);
    }
}

/// The file of one entry, complete or partial.
struct CacheFile {
    path: PathBuf,
    bytes: u64,
    last_used: Timestamp,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Timestamp {
    seconds: i64,
    nanoseconds: i64,
}

impl CacheFile {
    /// Returns `None` for anything that the cache did not write as an entry.
    fn from_dir_entry(entry: DirEntry) -> Option<Self> {
        let name = entry.file_name().into_string().ok()?;
        let metadata = entry.metadata().ok()?;
        if !metadata.is_file() || !is_entry_name(&name) {
            return None;
        }
        Some(Self {
            path: entry.path(),
            bytes: metadata.len().next_multiple_of(BLOCK_BYTES),
            last_used: Timestamp {
                seconds: metadata.mtime(),
                nanoseconds: metadata.mtime_nsec(),
            },
        })
    }
}

fn is_entry_name(name: &str) -> bool {
    let is_key = name.len() == 2 * KEY_BYTES && name.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_key || name.starts_with(PARTIAL_PREFIX)
}

/// The entries in `folder`. A folder that does not exist has none.
fn list_files(folder: &Path) -> io::Result<Vec<CacheFile>> {
    let listing = match fs::read_dir(folder) {
        Ok(listing) => listing,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        Err(error) => return Err(error),
    };
    let files = listing.flatten().filter_map(CacheFile::from_dir_entry);
    Ok(files.collect())
}

fn total_usage(files: &[CacheFile]) -> Usage {
    Usage {
        entries: files.len(),
        bytes: files.iter().map(|file| file.bytes).sum(),
    }
}
