//! Keeps a copy of a file of marks that a new run is about to replace.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Copies the file at `path` to a free name, such as `grades.previous.csv`, and returns that name.
/// No copy is made of an empty file, or if `is_nothing_to_lose` is true of its bytes.
pub fn keep_copy(
    path: &Path,
    is_nothing_to_lose: impl Fn(&[u8]) -> bool,
) -> Result<Option<PathBuf>> {
    let failure = || {
        format!(
            "{} is left as it was, because no copy of it could be made",
            path.display()
        )
    };
    let bytes = fs::read(path).with_context(failure)?;
    if bytes.is_empty() || is_nothing_to_lose(&bytes) {
        return Ok(None);
    }
    write_copy(path, &bytes).map(Some).with_context(failure)
}

fn write_copy(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    // The copy is as private as the original.
    let mode = path.metadata()?.permissions().mode();
    let mut number = 1;
    loop {
        let copy = copy_path(path, number);
        match File::options()
            .write(true)
            .create_new(true)
            .mode(mode)
            .open(&copy)
        {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            file => {
                let mut file = file?;
                file.write_all(bytes)?;
                file.sync_data()?;
                return Ok(copy);
            }
        }
    }
}

fn copy_path(path: &Path, number: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(".previous");
    if number > 1 {
        name.push(format!("-{number}"));
    }
    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}
