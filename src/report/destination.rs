//! Where a report goes: a file that is replaced in one step, a device, or standard output.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rustix::fs::{Access, access};

use crate::files::atomic::StagedFile;

/// A place to write a report to, already checked to be writable.
pub enum Destination {
    StandardOutput,
    /// A path such as `/dev/null` or a named pipe, which must be written to and not replaced.
    Device(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Checks at once that `path` can be written, so that a bad path fails before the grading and
    /// not after it. `flag` is the option that gave the path, for the error message.
    pub fn new(flag: &str, path: &Path) -> Result<Self> {
        if path == Path::new("-") || path == Path::new("/dev/stdout") {
            return Ok(Self::StandardOutput);
        }
        Self::check_writable(path).map_err(|error| cannot_write(flag, path, &error))
    }

    fn check_writable(path: &Path) -> io::Result<Self> {
        let is_stream = path == Path::new("/dev/stderr") || path.starts_with("/dev/fd");
        // A rename would replace even a read-only file, so the permission is checked here.
        if is_stream || path.try_exists()? {
            access(path, Access::WRITE_OK)?;
        }
        let is_special = |metadata: Metadata| !metadata.is_file() && !metadata.is_dir();
        if is_stream || path.metadata().is_ok_and(is_special) {
            return Ok(Self::Device(path.to_owned()));
        }
        // `new/` names a folder, even if that folder does not exist yet.
        if path.as_os_str().as_encoded_bytes().ends_with(b"/") {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Staging an empty file, and dropping it, proves that the folder is writable.
        StagedFile::new(path, |_| Ok(()))?;
        Ok(Self::File(path.to_owned()))
    }

    /// The path as the user gave it, for messages.
    pub fn name(&self) -> String {
        match self {
            Self::StandardOutput => "-".into(),
            Self::Device(path) | Self::File(path) => path.display().to_string(),
        }
    }

    /// The file that writing would replace, if there is one.
    pub fn existing_file(&self) -> Option<&Path> {
        match self {
            Self::File(path) if path.exists() => Some(path),
            _ => None,
        }
    }

    /// Whether writing to both destinations would overwrite or mix the two reports.
    pub fn clashes_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::StandardOutput, Self::StandardOutput) => true,
            (Self::File(left), Self::File(right)) => real_path(left) == real_path(right),
            _ => false,
        }
    }

    /// Writes what `render` produces. A closed pipe is not an error: its reader has seen enough.
    pub fn write(
        &self,
        flag: &str,
        render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let (path, written) = match self {
            Self::StandardOutput => (Path::new("-"), write_buffered(io::stdout().lock(), render)),
            Self::Device(path) => {
                let device = File::options().append(true).open(path);
                (
                    path.as_path(),
                    device.and_then(|device| write_buffered(device, render)),
                )
            }
            Self::File(path) => {
                let staged = StagedFile::new(path, |file| write_buffered(file, render));
                (path.as_path(), staged.and_then(StagedFile::commit))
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

/// Resolves the links in a path whose file need not exist yet.
fn real_path(path: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(path.parent()?).canonicalize().ok()?;
    let path_if_new = folder.join(path.file_name()?);
    Some(path.canonicalize().unwrap_or(path_if_new))
}

fn write_buffered(
    writer: impl Write,
    render: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let mut writer = BufWriter::new(writer);
    render(&mut writer)?;
    writer.flush()
}

fn cannot_write(flag: &str, path: &Path, error: &io::Error) -> anyhow::Error {
    let advice = match error.kind() {
        io::ErrorKind::NotFound => "make its folder, or ",
        _ => "",
    };
    anyhow!(
        "cannot write the report to {}: {error}; {advice}give {flag} another path",
        path.display()
    )
}
