//! Where a report goes: a file that is replaced in one step, a device, or standard output.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rustix::fs::{Access, access};

use crate::files::atomic::Staged;

pub enum Destination {
    StandardOutput,
    /// Such as `/dev/null` or a named pipe, which must be written to and not replaced.
    Device(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Refuses a path that cannot be written now, not after the grading.
    pub fn new(flag: &str, path: &Path) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::StandardOutput);
        }
        Self::tried(path).map_err(|error| cannot_write(flag, path, &error))
    }

    fn tried(path: &Path) -> io::Result<Self> {
        let is_stream = path == Path::new("/dev/stderr") || path.starts_with("/dev/fd");
        // Replacing a file would get past its being read-only.
        if is_stream || path.try_exists()? {
            access(path, Access::WRITE_OK)?;
        }
        if is_stream || (path.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            return Ok(Self::Device(path.to_owned()));
        }
        // `new/` names a folder, though none is there yet.
        if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Staged::new(path, |_| Ok(()))?;
        Ok(Self::File(path.to_owned()))
    }

    /// Whether a report for one would spoil a report for the other.
    pub fn clashes_with(&self, other: &Self) -> bool {
        let real = |path: &Path| {
            let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
            Some((path.canonicalize().ok()).unwrap_or(folder.join(path.file_name()?)))
        };
        match (self, other) {
            (Self::StandardOutput, Self::StandardOutput) => true,
            (Self::File(left), Self::File(right)) => real(left) == real(right),
            _ => false,
        }
    }

    pub fn write(
        &self,
        flag: &str,
        render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let (path, written) = match self {
            Self::StandardOutput => (Path::new("-"), write(io::stdout().lock(), render)),
            Self::Device(path) => (
                &**path,
                File::options()
                    .append(true)
                    .open(path)
                    .and_then(|it| write(it, render)),
            ),
            Self::File(path) => {
                let staged = Staged::new(path, |file| write(file, render));
                (&**path, staged.and_then(Staged::commit))
            }
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(cannot_write(flag, path, &error))
            }
            _ => Ok(()),
        }
    }
}

fn write(to: impl Write, render: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut to = BufWriter::new(to);
    render(&mut to)?;
    to.flush()
}

fn cannot_write(flag: &str, path: &Path, error: &io::Error) -> anyhow::Error {
    let make = match error.kind() {
        io::ErrorKind::NotFound => "make its folder, or ",
        _ => "",
    };
    anyhow!(
        "cannot write the report to {}: {error}; {make}give {flag} another path",
        path.display()
    )
}
