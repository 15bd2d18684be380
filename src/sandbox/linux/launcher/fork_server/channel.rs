//! The launcher's end of the socket to a fork server.

use std::ffi::c_long;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use anyhow::{Result, ensure};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::retry_on_intr;

use crate::sandbox::linux::launcher::broker::Listener;

/// A server is abandoned if it takes longer than this to answer.
const MAX_WAIT: Duration = Duration::from_secs(30);

#[derive(Clone, Copy)]
pub struct Channel<'a> {
    socket: &'a UnixStream,
    listener: &'a Listener,
}

/// The ancillary data that passes four descriptors. See unix(7).
#[repr(C)]
struct Rights {
    header: libc::cmsghdr,
    descriptors: [libc::c_int; 4],
}

impl<'a> Channel<'a> {
    pub fn new(socket: &'a UnixStream, listener: &'a Listener) -> Self {
        Self { socket, listener }
    }

    pub fn fd(&self) -> BorrowedFd<'a> {
        self.socket.as_fd()
    }

    /// Waits for `COUNT` numbers. Meanwhile the system call `permitted` is let through once, and any
    /// other that the filter passes to the launcher fails.
    pub fn receive<const COUNT: usize>(
        &self,
        mut permitted: Option<c_long>,
    ) -> Result<[u64; COUNT]> {
        let timeout = Timespec::try_from(MAX_WAIT)?;
        loop {
            // A call that comes after the message may be the program's own, and must be left waiting.
            // `poll` looks at the socket last, so it never reports such a call without the message.
            let mut fds = [self.listener.fd(), self.fd()]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            ensure!(
                retry_on_intr(|| poll(&mut fds, Some(&timeout)))? > 0,
                "the fork server does not answer"
            );
            if !fds[1].revents().is_empty() {
                return Ok(self.read()?);
            }
            self.listener.answer_setup_call(&mut permitted)?;
        }
    }

    /// Waits for `COUNT` numbers, and answers no system calls.
    pub fn read<const COUNT: usize>(&self) -> io::Result<[u64; COUNT]> {
        let mut numbers = [[0; size_of::<u64>()]; COUNT];
        let mut socket = self.socket;
        socket.read_exact(numbers.as_flattened_mut())?;
        Ok(numbers.map(u64::from_ne_bytes))
    }

    /// Sends the length of `body` with the descriptors, and then `body`.
    pub fn send_request(&self, body: &[u8], fds: [BorrowedFd; 4]) -> io::Result<()> {
        let mut frame = [&(body.len() as u64).to_ne_bytes(), body].concat();
        let mut buffer = libc::iovec {
            iov_base: frame.as_mut_ptr().cast(),
            iov_len: frame.len(),
        };
        // SAFETY: both structures hold only integers and pointers, so zero is a valid value.
        let (mut rights, mut message): (Rights, libc::msghdr) = unsafe { std::mem::zeroed() };
        rights.header.cmsg_len = size_of::<Rights>() as _;
        rights.header.cmsg_level = libc::SOL_SOCKET;
        rights.header.cmsg_type = libc::SCM_RIGHTS;
        rights.descriptors = fds.map(|fd| fd.as_raw_fd());
        message.msg_iov = &raw mut buffer;
        message.msg_iovlen = 1;
        message.msg_control = (&raw mut rights).cast();
        message.msg_controllen = size_of::<Rights>() as _;
        let args = [
            self.socket.as_raw_fd() as usize,
            (&raw const message).expose_provenance(),
            libc::MSG_NOSIGNAL as usize,
            0,
        ];
        // The call is made by hand, because the filter allows it only with the launcher's key.
        // SAFETY: `message` and all that it points to are locals, which the kernel only reads.
        let sent = unsafe { self.listener.key.call(libc::SYS_sendmsg, args) }?;
        let mut socket = self.socket;
        socket.write_all(&frame[sent as usize..])
    }
}
