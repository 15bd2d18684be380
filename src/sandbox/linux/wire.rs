//! The messages between the grader and a launcher: a length, a body, and file descriptors.

use std::ffi::CString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sandbox::job::{Bounds, Children, Measurement};

/// The first argument that makes this binary a launcher.
pub const LAUNCHER_ARGUMENT: &str = "__launcher";

/// Sent once. Answered with `Result<(), String>`.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// The Landlock version to use, or `None` for limits alone.
    pub landlock: Option<u32>,
    pub children: Children,
    /// What every program may read.
    pub system: Vec<CString>,
}

/// Sent with standard input and output. Answered with a [`Reply`].
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub program: CString,
    pub args: Vec<CString>,
    pub env: Vec<CString>,
    pub readable: Vec<CString>,
    pub folder: CString,
    pub bounds: Bounds,
}

pub type Reply = Result<Measurement, LaunchError>;

#[derive(Debug, Serialize, Deserialize)]
pub enum LaunchError {
    Exec { errno: i32 },
    Host(String),
}

impl From<anyhow::Error> for LaunchError {
    fn from(error: anyhow::Error) -> Self {
        Self::Host(format!("{error:#}"))
    }
}

const HEADER: usize = size_of::<usize>();
const FD_SPACE: usize = rustix::cmsg_space!(ScmRights(2));

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; HEADER]).map_err(io::Error::other)?;
    let length = frame.len() - HEADER;
    frame[..HEADER].copy_from_slice(&length.to_ne_bytes());

    let mut sent = 0;
    // A launcher's filter refuses `sendmsg`, and it has no descriptors to send.
    if !fds.is_empty() {
        let mut space = [MaybeUninit::uninit(); FD_SPACE];
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(fds));
        let parts = [IoSlice::new(&frame)];
        sent = retry_on_intr(|| sendmsg(socket, &parts, &mut control, SendFlags::NOSIGNAL))?;
    }
    socket.write_all(&frame[sent..])
}

pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut header = [0; HEADER];
    let mut space = [MaybeUninit::uninit(); FD_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let parts = &mut [IoSliceMut::new(&mut header)];
        recvmsg(socket, parts, &mut control, RecvFlags::CMSG_CLOEXEC)
    })?;
    let mut fds = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            fds.extend(rights);
        }
    }
    socket.read_exact(&mut header[received.bytes..])?;

    let mut body = vec![0; usize::from_ne_bytes(header)];
    socket.read_exact(&mut body)?;
    let message = postcard::from_bytes(&body).map_err(io::Error::other)?;
    Ok((message, fds))
}
