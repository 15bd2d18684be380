//! Writes the JSON report to a file or to standard output.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::Serialize;

use crate::files::atomic::Staged;

pub enum Destination {
    StandardOutput,
    /// Such as `/dev/null` or a named pipe, which must be written to and not replaced.
    Device(PathBuf),
    File(PathBuf),
}

impl Destination {
    /// Refuses a path that cannot be written now, not after the grading.
    pub fn new(path: &Path) -> Result<Self> {
        if path == "-" || path == "/dev/stdout" {
            return Ok(Self::StandardOutput);
        }
        let is_stream = path == "/dev/stderr" || path.starts_with("/dev/fd");
        if is_stream || (path.metadata()).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
            return Ok(Self::Device(path.to_owned()));
        }
        Staged::new(path, |_| Ok(())).map_err(|error| cannot_write(path, &error))?;
        Ok(Self::File(path.to_owned()))
    }

    pub fn write_json(&self, report: &impl Serialize) -> Result<()> {
        let (path, written) = match self {
            Self::StandardOutput => (Path::new("-"), write(io::stdout().lock(), report)),
            Self::Device(path) => (
                &**path,
                File::options()
                    .append(true)
                    .open(path)
                    .and_then(|it| write(it, report)),
            ),
            Self::File(path) => {
                let staged = Staged::new(path, |file| write(file, report));
                (&**path, staged.and_then(Staged::commit))
            }
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(cannot_write(path, &error))
            }
            _ => Ok(()),
        }
    }
}

fn write(to: impl Write, report: &impl Serialize) -> io::Result<()> {
    let mut to = BufWriter::new(to);
    serde_json::to_writer_pretty(&mut to, report)?;
    writeln!(to)?;
    to.flush()
}

fn cannot_write(path: &Path, error: &io::Error) -> anyhow::Error {
    anyhow!(
        "cannot write the report to {}: {error}; give --json another path",
        path.display()
    )
}
