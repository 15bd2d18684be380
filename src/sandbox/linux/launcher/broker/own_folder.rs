//! Opens files for a program, only inside its working folder. The launcher is under no Landlock
//! ruleset, so these checks are all that keeps it inside.

use std::ffi::{CString, c_int};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rustix::fs::{Mode, OFlags, open};

use super::call::Target;
use crate::sandbox::linux::launcher::seccomp::LauncherKey;

pub struct OwnFolder<'a> {
    /// The canonical path of the folder.
    path: &'a Path,
    pub key: LauncherKey,
}

impl<'a> OwnFolder<'a> {
    pub fn new(path: &'a Path, key: LauncherKey) -> Self {
        Self { path, key }
    }

    /// Whether `path` starts in the folder. A `..` may still lead it out.
    pub fn is_start_of(&self, path: &Path) -> bool {
        path.starts_with(self.path)
    }

    /// A handle on `target`, or `None` if it is not inside the folder. The folder itself is not
    /// inside, because the next program gets it too.
    ///
    /// The result stays true, because Landlock lets no file move into or out of the folder.
    pub fn find(&self, target: &Target) -> io::Result<Option<OwnedFd>> {
        let file = match target {
            Target::OpenFile(link) => open(link, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?,
            Target::Path(path) => {
                let Ok(relative) = path.strip_prefix(self.path) else {
                    return Ok(None);
                };
                match self.open_beneath(&Path::new(".").join(relative), libc::O_PATH, 0) {
                    Err(error) if error.raw_os_error() == Some(libc::EXDEV) => return Ok(None),
                    opened => opened?,
                }
            }
        };
        let real_path = fs::read_link(link_to(&file))?;
        let is_inside = real_path.starts_with(self.path) && real_path != self.path;
        Ok(is_inside.then_some(file))
    }

    /// Creates a file that has no name, and that counts toward the folder's size while it is open.
    /// `O_TMPFILE` is not used, because some containers' file systems lack it.
    pub fn create_unnamed(&self, flags: c_int) -> io::Result<OwnedFd> {
        let name = format!(".tmp{:x}", fastrand::u64(..));
        let flags = flags | libc::O_CREAT | libc::O_EXCL;
        let file = self.open_beneath(Path::new(&name), flags, 0o600)?;
        fs::remove_file(self.path.join(name))?;
        Ok(file)
    }

    /// Opens `relative` without following links. Fails with `EXDEV` if it leads out of the folder.
    fn open_beneath(&self, relative: &Path, flags: c_int, mode: u64) -> io::Result<OwnedFd> {
        let folder = open(self.path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        let relative = CString::new(relative.as_os_str().as_bytes())?;
        // SAFETY: `open_how` holds only integers, so zero is a valid value.
        let mut how: libc::open_how = unsafe { std::mem::zeroed() };
        how.flags = (flags | libc::O_CLOEXEC).cast_unsigned().into();
        how.mode = mode;
        how.resolve = libc::RESOLVE_BENEATH | libc::RESOLVE_NO_SYMLINKS;
        let args = [
            folder.as_raw_fd() as usize,
            relative.as_ptr().expose_provenance(),
            (&raw const how).expose_provenance(),
            size_of_val(&how),
        ];
        // SAFETY: both pointers are to locals, and the descriptor that `openat2` returns is new.
        unsafe {
            let fd = self.key.call(libc::SYS_openat2, args)?;
            Ok(OwnedFd::from_raw_fd(fd as c_int))
        }
    }
}

/// A path that leads to `file` itself, whatever becomes of its name.
pub fn link_to(file: &OwnedFd) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}
