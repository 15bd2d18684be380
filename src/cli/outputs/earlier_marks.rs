//! Keeps a finished file of marks from being lost to a run that is not complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::console;

/// Copies the file at `path` to a free name, such as `grades.previous.csv`, and says so. No copy is
/// made of an empty file, or if `is_nothing_to_lose` is true of its bytes.
pub fn keep_copy(path: &Path, is_nothing_to_lose: impl Fn(&[u8]) -> bool) -> Result<()> {
    let shown = path.display();
    let failure = || {
        format!(
            "this run is not complete, and {shown} is left as it was, because it could not be copied"
        )
    };
    let bytes = fs::read(path).with_context(failure)?;
    if !bytes.is_empty() && !is_nothing_to_lose(&bytes) {
        let copy = write_copy(path, &bytes).with_context(failure)?;
        console::warning(&format!(
            "this run is not complete, so the earlier {shown} is kept as {}",
            copy.display()
        ));
    }
    Ok(())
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
