//! A system call that waits for the launcher: what its arguments mean, and how it can be answered.

use std::ffi::{OsStr, c_int, c_long};
use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use rustix::io::Errno;

use crate::sandbox::job::Refusal;

pub struct Call {
    /// The kernel's name for this call, which the answer must repeat.
    pub id: u64,
    /// The thread that made the call.
    pub thread: u32,
    pub number: c_long,
    pub args: [u64; 6],
}

pub enum Answer {
    /// The kernel carries out the call as the program made it, and Landlock checks it as usual.
    Proceed,
    /// Like `Proceed`, for a path that Landlock is going to refuse.
    LeaveToLandlock,
    /// The launcher has done the work, and the call returns 0.
    Done,
    /// The call returns a new descriptor for `file`.
    Opened { file: OwnedFd, close_on_exec: bool },
    /// The call fails for a reason that it could also fail for outside the sandbox.
    Fail(io::Error),
    /// The call fails with `ENOSYS`, like every call that the filter refuses.
    Refuse(Refusal),
}

/// The file that a call is about.
pub enum Target {
    /// A link in `/proc` to one of the program's open files.
    OpenFile(PathBuf),
    /// An absolute path, which may still contain `..`.
    Path(PathBuf),
}

impl Call {
    /// The caller's memory, in which an offset is an address.
    pub fn memory(&self) -> io::Result<File> {
        File::open(self.in_proc("mem"))
    }

    /// The path that the caller has at `address`.
    pub fn path_at(&self, address: u64) -> io::Result<PathBuf> {
        let mut buffer = [0; libc::PATH_MAX as usize];
        // The read is short if it reaches memory that is not mapped.
        let count = self.memory()?.read_at(&mut buffer, address)?;
        let length = buffer[..count].find_byte(0).ok_or(Errno::NAMETOOLONG)?;
        Ok(OsStr::from_bytes(&buffer[..length]).into())
    }

    /// The file that a descriptor and the address of a path name together, as they do in `openat`.
    /// With the address 0, the descriptor itself is meant.
    pub fn target(&self, base: c_int, path_address: u64) -> io::Result<Target> {
        let base_link = match base {
            libc::AT_FDCWD => self.in_proc("cwd"),
            descriptor => self.in_proc(&format!("fd/{descriptor}")),
        };
        if path_address == 0 {
            return Ok(Target::OpenFile(base_link));
        }
        let path = self.path_at(path_address)?;
        Ok(match self.open_file_named(&path) {
            Some(link) => Target::OpenFile(link),
            None if path.is_absolute() => Target::Path(path),
            None => Target::Path(fs::read_link(base_link)?.join(path)),
        })
    }

    /// If `path` is a name for one of the caller's descriptors, such as `/dev/stdout`, returns the
    /// link by which the launcher reaches the same file.
    pub fn open_file_named(&self, path: &Path) -> Option<PathBuf> {
        let descriptor: u32 = if path == Path::new("/dev/stdout") {
            1
        } else if path == Path::new("/dev/stderr") {
            2
        } else {
            let number = ["/dev/fd", "/proc/self/fd"]
                .iter()
                .find_map(|folder| path.strip_prefix(folder).ok())?;
            number.to_str()?.parse().ok()?
        };
        Some(self.in_proc(&format!("fd/{descriptor}")))
    }

    fn in_proc(&self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.thread).into()
    }
}
