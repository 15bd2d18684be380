//! Answers the system calls that the seccomp filter passes to the launcher.
//!
//! A filter sees only a call's numbers, and not which file they name. So it passes a few calls on,
//! and the program waits while the launcher decides. A program that makes none of them pays nothing.
//!
//! A program can change its memory and its descriptors while it waits. The launcher therefore
//! checks a file only after it has opened that file itself, and it lets the kernel go on with a
//! call only if that call is safe with any path.

mod attributes;
mod call;
mod listener;
mod open;
mod own_folder;

use std::io;
use std::os::fd::BorrowedFd;
use std::path::Path;

use libc::{AT_FDCWD, ENOSYS, EOPNOTSUPP, O_CREAT, O_TRUNC, O_WRONLY, c_int};

use self::attributes::Change;
use self::call::{Answer, Call};
pub use self::listener::Listener;
use self::own_folder::OwnFolder;
use super::seccomp::UNSUPPORTED_BY_FILES;
use crate::sandbox::job::Refusal;

/// Answers the calls of one running program.
pub struct Broker<'a> {
    listener: &'a Listener,
    folder: OwnFolder<'a>,
    stdout: BorrowedFd<'a>,
}

impl<'a> Broker<'a> {
    pub fn new(listener: &'a Listener, folder: &'a Path, stdout: BorrowedFd<'a>) -> Self {
        Self {
            listener,
            folder: OwnFolder::new(folder, listener.key),
            stdout,
        }
    }

    /// Becomes readable when a call is waiting.
    pub fn waiting_calls(&self) -> BorrowedFd<'a> {
        self.listener.fd()
    }

    /// Answers one waiting call, and returns what was refused, if anything was.
    pub fn answer_next(&self) -> io::Result<Option<Refusal>> {
        let Some(call) = self.listener.receive()? else {
            return Ok(None);
        };
        let answer = self.decide(&call).unwrap_or_else(Answer::Fail);
        let refusal = match answer {
            Answer::Refuse(refusal) => Some(refusal),
            Answer::LeaveToLandlock => Some(Refusal::WriteOutside),
            _ => None,
        };
        self.listener.send(&call, answer);
        Ok(refusal)
    }

    /// The error is the one that the program's call fails with.
    fn decide(&self, call: &Call) -> io::Result<Answer> {
        let [first, second, third, ..] = call.args;
        let open =
            |path, flags: u64| open::answer(call, path, flags as c_int, &self.folder, self.stdout);
        let change = |base: u64, path, change| {
            let target = call.target(base as c_int, path)?;
            attributes::answer(&target, &change, &self.folder, self.stdout)
        };
        match call.number {
            libc::SYS_openat => open(second, third),
            libc::SYS_fchmod => change(first, 0, Change::mode(second)),
            libc::SYS_fchmodat => change(first, second, Change::mode(third)),
            libc::SYS_utimensat => change(first, second, Change::times(call, third)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_open => open(first, second),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_creat => open(first, (O_WRONLY | O_CREAT | O_TRUNC) as u64),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_chmod => change(AT_FDCWD as u64, first, Change::mode(second)),

            libc::SYS_clone => Ok(Answer::Refuse(Refusal::Process)),
            libc::SYS_socket => Ok(Answer::Refuse(Refusal::Network)),
            libc::SYS_mmap | libc::SYS_shmget => Ok(Answer::Refuse(Refusal::SharedMemory)),
            libc::SYS_symlinkat | libc::SYS_mknodat => Ok(Answer::Refuse(Refusal::SpecialFile)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => Ok(Answer::Refuse(Refusal::Process)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_symlink | libc::SYS_mknod => Ok(Answer::Refuse(Refusal::SpecialFile)),

            number if UNSUPPORTED_BY_FILES.contains(&number) => {
                Err(io::Error::from_raw_os_error(EOPNOTSUPP))
            }
            _ => Err(io::Error::from_raw_os_error(ENOSYS)),
        }
    }
}
