//! Changes the mode or the times of a program's own file, as copying a file does.
//!
//! Landlock does not check these calls, so a program never makes them itself.

use std::ffi::CString;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::{io, ptr};

use rustix::fs::{FileType, Mode, fstat};

use super::call::{Answer, Call, Target};
use super::open::is_same_file;
use super::own_folder::{OwnFolder, link_to};
use crate::sandbox::job::Refusal;
use crate::sandbox::linux::launcher::seccomp::LauncherKey;

/// The times of last access and of last change, as `utimensat` takes them.
type Times = [u8; 2 * size_of::<libc::timespec>()];

pub enum Change {
    Mode(Mode),
    /// `None` stands for the present time.
    Times(Option<Times>),
}

impl Change {
    /// Only the bits for reading, writing and executing are kept, so no file becomes set-user-ID.
    pub fn mode(bits: u64) -> Self {
        Self::Mode(Mode::from_raw_mode(bits as u32 & 0o777))
    }

    pub fn times(call: &Call, address: u64) -> io::Result<Self> {
        if address == 0 {
            return Ok(Self::Times(None));
        }
        let mut times = Times::default();
        call.memory()?.read_exact_at(&mut times, address)?;
        Ok(Self::Times(Some(times)))
    }

    fn apply(&self, file: &OwnedFd, key: LauncherKey) -> io::Result<()> {
        // `fchmod` and `futimens` do not take a descriptor that was opened with `O_PATH`.
        let link = CString::new(link_to(file).as_os_str().as_bytes())?;
        let (number, value) = match self {
            Self::Mode(mode) => (libc::SYS_fchmodat, mode.bits() as usize),
            Self::Times(times) => {
                let pointer = times.as_ref().map_or(ptr::null(), ptr::from_ref);
                (libc::SYS_utimensat, pointer.expose_provenance())
            }
        };
        let path = link.as_ptr().expose_provenance();
        // SAFETY: the kernel only reads `link` and the times, which both outlive the call.
        unsafe { key.call(number, [libc::AT_FDCWD as usize, path, value, 0]) }?;
        Ok(())
    }
}

pub fn answer(
    target: &Target,
    change: &Change,
    folder: &OwnFolder,
    stdout: BorrowedFd,
) -> io::Result<Answer> {
    // A library that copies a file to `/dev/stdout` sets its mode too, which nobody needs.
    if matches!(target, Target::OpenFile(link) if is_same_file(link, stdout)) {
        return Ok(Answer::Done);
    }
    let Some(file) = folder.find(target)? else {
        return Ok(Answer::Refuse(Refusal::ChangeOutside));
    };
    // The owner must keep full access to folders, or they could not be measured.
    let is_folder = FileType::from_raw_mode(fstat(&file)?.st_mode) == FileType::Directory;
    if is_folder && matches!(change, Change::Mode(mode) if !mode.contains(Mode::RWXU)) {
        return Ok(Answer::Refuse(Refusal::LockFolder));
    }
    change.apply(&file, folder.key)?;
    Ok(Answer::Done)
}
