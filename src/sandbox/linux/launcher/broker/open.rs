//! Opens two files for writing on a program's behalf, because the kernel would not do what the
//! program expects: `/dev/stdout`, and the unnamed file in `/tmp` that C's `tmpfile()` asks for.

use std::ffi::c_int;
use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

use rustix::fs::{fstat, stat};

use super::call::{Answer, Call};
use super::own_folder::OwnFolder;

pub fn answer(
    call: &Call,
    path_address: u64,
    flags: c_int,
    folder: &OwnFolder,
    stdout: BorrowedFd,
) -> io::Result<Answer> {
    // The kernel reports a bad path better than the launcher could.
    let Ok(path) = call.path_at(path_address) else {
        return Ok(Answer::Proceed);
    };
    let opened = |file| Answer::Opened {
        file,
        close_on_exec: flags & libc::O_CLOEXEC != 0,
    };
    if let Some(link) = call.open_file_named(&path) {
        // Standard output is a file, so the kernel would erase it or write over its start. A copy
        // of the descriptor adds to the end, as with a pipe or a terminal.
        if is_same_file(&link, stdout) {
            return Ok(opened(stdout.try_clone_to_owned()?));
        }
        return Ok(Answer::Proceed);
    }
    if flags & libc::O_TMPFILE == libc::O_TMPFILE && path == Path::new("/tmp") {
        let access = flags & (libc::O_ACCMODE | libc::O_APPEND);
        return Ok(opened(folder.create_unnamed(access)?));
    }
    if path.is_absolute() && !folder.is_start_of(&path) && path != Path::new("/dev/null") {
        return Ok(Answer::LeaveToLandlock);
    }
    Ok(Answer::Proceed)
}

pub fn is_same_file(path: &Path, file: BorrowedFd) -> bool {
    let (Ok(named), Ok(open)) = (stat(path), fstat(file)) else {
        return false;
    };
    named.st_dev == open.st_dev && named.st_ino == open.st_ino
}
