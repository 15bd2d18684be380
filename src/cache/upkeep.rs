//! Measures, trims and clears the cache's folder.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// How the name of an entry starts while it is being written.
pub const PARTIAL: &str = "partial-";

pub struct Usage {
    pub entries: usize,
    pub bytes: u64,
}

struct CacheFile {
    path: PathBuf,
    bytes: u64,
    last_used: (i64, i64),
}

pub fn usage(parent: &Path) -> io::Result<Usage> {
    Ok(total(&entries(&entries_folder(parent))?))
}

/// Returns what was removed.
pub fn clear(parent: &Path) -> io::Result<Usage> {
    let entries = entries(&entries_folder(parent))?;
    for entry in &entries {
        match fs::remove_file(&entry.path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
    }
    Ok(total(&entries))
}

/// Removes what has gone unused longest. A grader that is reading an entry keeps its open file.
pub(super) fn trim(folder: &Path, size_limit: u64) {
    let mut entries = entries(folder).unwrap_or_default();
    // One that could never fit goes first, and does not push all the others out.
    entries.sort_by_key(|entry| (entry.bytes <= size_limit, entry.last_used));
    let mut bytes = total(&entries).bytes;
    for entry in entries {
        if bytes <= size_limit {
            break;
        }
        bytes -= entry.bytes;
        let _ = fs::remove_file(entry.path);
    }
}

fn total(entries: &[CacheFile]) -> Usage {
    Usage {
        entries: entries.len(),
        bytes: entries.iter().map(|entry| entry.bytes).sum(),
    }
}

fn entries(folder: &Path) -> io::Result<Vec<CacheFile>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other?,
    };
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_digest = name.len() == 64 && name.bytes().all(|it| it.is_ascii_hexdigit());
        let file = entry.metadata().ok()?;
        (file.is_file() && (is_digest || name.starts_with(PARTIAL))).then(|| CacheFile {
            path: entry.path(),
            bytes: file.len().next_multiple_of(4096),
            last_used: (file.mtime(), file.mtime_nsec()),
        })
    };
    Ok(listing.flatten().filter_map(describe).collect())
}

/// A folder of its own, so that clearing never touches what else is in `--cache-dir`.
pub fn entries_folder(parent: &Path) -> PathBuf {
    parent.join("grader-entries")
}
