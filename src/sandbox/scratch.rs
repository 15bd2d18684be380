//! Measures and empties the folder that a program writes to.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use bstr::ByteSlice;
use walkdir::WalkDir;

/// What each file or folder is charged at least, which bounds their number too.
const ENTRY_BYTES: u64 = 16 << 10;
/// Past either of these, a path could be too long to measure what it names.
const MAX_DEPTH: usize = 32;
const MAX_PATH: usize = 3000;

pub fn holds_more_than(folder: &Path, bytes: u64) -> bool {
    if is_empty(folder) {
        return false;
    }
    let mut total = 0_u64;
    // Files come and go while the program runs, so errors are passed over.
    WalkDir::new(folder)
        .min_depth(1)
        .into_iter()
        .flatten()
        .any(|entry| {
            let size = entry.metadata().map_or(0, |file| file.len());
            total = total.saturating_add(size.max(ENTRY_BYTES));
            total > bytes || entry.depth() > MAX_DEPTH || entry.path().as_os_str().len() > MAX_PATH
        })
}

/// Whether a program may have failed because the disk had less room than the `promised` bytes.
///
/// One that cleans up after itself leaves some room, and says what happened. Anyone can say that,
/// so it counts only where the disk bears it out.
pub fn ran_out_of_disk(folder: &Path, promised: u64, stderr: &[u8]) -> bool {
    let complained = stderr.contains_str("No space left on device");
    let needed = if complained {
        promised
    } else {
        4 * ENTRY_BYTES
    };
    rustix::fs::statvfs(folder).is_ok_and(|disk| {
        let out_of_inodes = disk.f_files > 0 && disk.f_favail < 16;
        out_of_inodes || disk.f_bavail.saturating_mul(disk.f_frsize) < needed
    })
}

/// Removes all that `folder` holds. Subfolders are moved to the top before they are entered, so no
/// nesting is too deep for a path, the stack or the descriptor limit.
pub fn empty(folder: &Path) -> io::Result<()> {
    while !is_empty(folder) {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                dissolve(&entry.path(), folder)?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
    }
    Ok(())
}

fn dissolve(subfolder: &Path, top: &Path) -> io::Result<()> {
    // An unconfined program can take its own rights away.
    let unlock = |path: &Path| fs::set_permissions(path, Permissions::from_mode(0o700));
    unlock(subfolder)?;
    for entry in fs::read_dir(subfolder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            unlock(&entry.path())?;
            fs::rename(entry.path(), tempfile::tempdir_in(top)?.keep())?;
        } else {
            fs::remove_file(entry.path())?;
        }
    }
    fs::remove_dir(subfolder)
}

pub fn is_empty(folder: &Path) -> bool {
    fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none())
}
