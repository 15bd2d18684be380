//! A program's standard input and output, as files in memory (`memfd`).
//!
//! Unlike a test case's file on disk, a memory file can be reopened as `/dev/stdin` under Landlock.
//! Unlike a pipe, it needs no thread to feed or drain it, so a program that reads nothing cannot
//! hang the grader. Systems other than Linux get temporary files that have no name.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};

/// A program's standard input. The file is sealed against changes, so a rerun reads the same data.
pub struct Input {
    file: File,
}

impl Input {
    pub fn empty() -> io::Result<Self> {
        Self::written_by(|_| Ok(()))
    }

    /// An input that holds whatever `write` writes.
    pub fn written_by(write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        Ok(Self {
            file: storage::sealed(write)?,
        })
    }

    /// Reads the whole file from its start.
    pub fn reader(&self) -> impl Read + '_ {
        PositionedReader::new(&self.file)
    }

    /// Whether there was input and the last program read none of it. A program that reopened
    /// `/dev/stdin` has a file position of its own, so its reads are not detected.
    pub fn is_unread(&self) -> bool {
        let mut file = &self.file;
        file.stream_position().is_ok_and(|position| position == 0)
            && file.metadata().is_ok_and(|metadata| metadata.len() > 0)
    }

    /// Rewinds the file, and returns its descriptor for a program to read.
    pub(super) fn rewound_fd(&self) -> io::Result<BorrowedFd<'_>> {
        (&self.file).rewind()?;
        Ok(self.file.as_fd())
    }
}

/// A program's standard output.
pub struct Output {
    file: File,
}

impl Output {
    pub(super) fn new() -> io::Result<Self> {
        let file = storage::writable()?;
        // Append mode keeps later output from overwriting what was written through `/dev/stdout`.
        fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Self { file })
    }

    /// Reads the whole file from its start.
    pub fn reader(&self) -> impl Read + '_ {
        PositionedReader::new(&self.file)
    }

    pub(super) fn fd(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }
}

impl From<File> for Output {
    fn from(file: File) -> Self {
        Self { file }
    }
}

/// A reader that keeps its own position, and so ignores where the program left the file's.
struct PositionedReader<'a> {
    file: &'a File,
    position: u64,
}

impl<'a> PositionedReader<'a> {
    fn new(file: &'a File) -> Self {
        Self { file, position: 0 }
    }
}

impl Read for PositionedReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

#[cfg(target_os = "linux")]
mod storage {
    use std::fs::File;
    use std::io;

    use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

    pub fn writable() -> io::Result<File> {
        Ok(memfd_create("output", MemfdFlags::CLOEXEC)?.into())
    }

    pub fn sealed(write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
        let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
        let mut file = File::from(memfd_create("input", flags)?);
        write(&mut file)?;
        let seals = SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL;
        fcntl_add_seals(&file, seals)?;
        Ok(file)
    }
}

#[cfg(not(target_os = "linux"))]
mod storage {
    use std::fs::File;
    use std::io;

    pub use tempfile::tempfile as writable;

    /// The file is opened again, for reading only, before its name is removed.
    pub fn sealed(write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<File> {
        let mut file = tempfile::NamedTempFile::new()?;
        write(file.as_file_mut())?;
        File::open(file.path())
    }
}
