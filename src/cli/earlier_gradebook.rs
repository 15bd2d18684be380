//! Keeps a finished gradebook from being lost to a run that is not complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::model::Report;
use crate::report::export::csv;

/// Copies the gradebook at `path` to a free name, such as `grades.previous.csv`, and returns that
/// name. No copy is made if there is nothing to lose: the file is missing, has no totals, or is just
/// what `report` will write.
pub fn keep_copy(path: &Path, report: &Report) -> io::Result<Option<PathBuf>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read?,
    };
    let mut replacement = Vec::new();
    csv::write(report, &mut replacement)?;
    if bytes.is_empty() || bytes == replacement || csv::has_no_totals(&bytes) {
        return Ok(None);
    }
    // The copy is as private as the gradebook.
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
                file.write_all(&bytes)?;
                file.sync_data()?;
                return Ok(Some(copy));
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
