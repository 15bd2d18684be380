//! Writes files that are built into the binary, and never replaces a file that exists.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use rust_embed::Embed;

pub struct EmbeddedFile {
    pub path: PathBuf,
    pub bytes: Cow<'static, [u8]>,
}

/// Something that is written whole or not at all. A problem's files belong together, and mixing
/// them with files of the user's could break both.
pub enum Unit {
    File(Cow<'static, [u8]>),
    Folder(Vec<EmbeddedFile>),
}

pub fn embedded_files<Folder: Embed>() -> Vec<EmbeddedFile> {
    let read = |name: Cow<str>| {
        Some(EmbeddedFile {
            path: PathBuf::from(&*name),
            bytes: Folder::get(&name)?.data,
        })
    };
    Folder::iter().filter_map(read).collect()
}

impl Unit {
    /// Returns false, and writes nothing, if anything has that name, even a dangling link.
    pub fn write_if_absent(&self, path: &Path) -> Result<bool> {
        let parent = path.with_file_name("");
        // The machine's other users must not read hidden cases or students' work.
        let mut folders = fs::DirBuilder::new();
        if matches!(self, Self::Folder(_)) {
            folders.mode(0o770);
        }
        (folders.recursive(true).create(&parent)).map_err(|error| write_error(&parent, &error))?;
        // Creating the file or folder is itself the test for absence, so there is no race.
        let not_created = |error: io::Error| match error.kind() {
            ErrorKind::AlreadyExists => Ok(false),
            _ => Err(write_error(path, &error)),
        };
        let written = match self {
            Self::File(bytes) => match File::create_new(path) {
                Ok(mut file) => file.write_all(bytes),
                Err(error) => return not_created(error),
            },
            Self::Folder(files) => match folders.recursive(false).create(path) {
                Ok(()) => write_files(path, files),
                Err(error) => return not_created(error),
            },
        };
        if let Err(error) = written {
            // If a partial copy stayed, the next run would mistake it for the user's own work.
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
            return Err(write_error(path, &error));
        }
        Ok(true)
    }
}

pub fn write_files(folder: &Path, files: &[EmbeddedFile]) -> io::Result<()> {
    for file in files {
        let path = folder.join(&file.path);
        fs::create_dir_all(path.with_file_name(""))?;
        fs::write(path, &file.bytes)?;
    }
    Ok(())
}

pub fn write_error(path: &Path, error: &io::Error) -> anyhow::Error {
    // This drops a trailing slash.
    let path = path.components().as_path().display();
    match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            anyhow!(
                "cannot create the folder {path}: a file is in the way; move that file, or choose another place"
            )
        }
        _ => anyhow!("cannot write {path}: {error}; choose another place"),
    }
}
