//! Standard input and output as files in memory.
//!
//! Unlike a case's own file, these can be reopened as `/dev/stdin` under Landlock. Unlike pipes,
//! they need no one to feed or drain them, so a program that reads nothing cannot hang the grader.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{MemfdFlags, OFlags, SealFlags, fcntl_add_seals, fcntl_setfl, memfd_create};

/// What a program reads. Sealed, so that it is the same if the run is repeated.
pub struct Input(File);

impl Input {
    pub fn empty() -> io::Result<Self> {
        Self::written_by(|_| Ok(()))
    }

    pub fn written_by(write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut file = File::from(memfd_create("input", flags)?);
        write(&mut file)?;
        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        fcntl_add_seals(&file, seals)?;
        Ok(Self(file))
    }

    pub fn reader(&self) -> impl Read + '_ {
        FromStart::new(&self.0)
    }

    /// Whether the last program left all of it unread. Reading `/dev/stdin` does not show here.
    pub fn is_unread(&self) -> bool {
        (&self.0).stream_position().is_ok_and(|at| at == 0)
            && self.0.metadata().is_ok_and(|it| it.len() > 0)
    }

    pub(super) fn rewound(&self) -> io::Result<BorrowedFd<'_>> {
        (&self.0).rewind()?;
        Ok(self.0.as_fd())
    }
}

/// What a program wrote.
pub struct Output(File);

impl Output {
    pub(super) fn new() -> io::Result<Self> {
        let file = memfd_create("output", MemfdFlags::CLOEXEC)?;
        // So that what is printed later does not overwrite what went through `/dev/stdout`.
        fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Self(file.into()))
    }

    pub fn reader(&self) -> impl Read + '_ {
        FromStart::new(&self.0)
    }

    pub(super) fn fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

/// Reads with a position of its own, wherever the program left the file's.
struct FromStart<'a> {
    file: &'a File,
    position: u64,
}

impl<'a> FromStart<'a> {
    fn new(file: &'a File) -> Self {
        Self { file, position: 0 }
    }
}

impl Read for FromStart<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}
