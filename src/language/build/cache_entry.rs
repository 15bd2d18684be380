//! A build as the cache keeps it: a line of JSON, then the bytes of the files that it lists.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::bundle::Bundle;
use crate::cache::{Cache, Key};
use crate::files::is_junk_file;

#[derive(Serialize, Deserialize)]
pub enum Stored {
    /// What the compiler added to the build folder, by name and size.
    Built(Vec<(PathBuf, u64)>),
    Rejected {
        message: Vec<u8>,
    },
}

/// Copies a stored build into `folder`, so that no program ever needs to see the cache.
pub fn restore(cache: &Cache, key: Key, folder: &Path) -> io::Result<Option<Stored>> {
    let Some(entry) = cache.load(key) else {
        return Ok(None);
    };
    let (mut entry, mut line) = (BufReader::new(entry), String::new());
    entry.read_line(&mut line)?;
    let stored = serde_json::from_str(&line)?;
    if let Stored::Built(files) = &stored {
        for (name, size) in files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            io::copy(&mut entry.by_ref().take(*size), &mut File::create(path)?)?;
        }
    }
    Ok(Some(stored))
}

pub fn keep_built(cache: &Cache, key: Key, folder: &Path, bundle: &Bundle) {
    cache.store(key, |entry| {
        let mut files = Vec::new();
        // The folder is the compiler's home too, where it may keep a cache of its own.
        let walk = WalkDir::new(folder).min_depth(1).into_iter();
        for file in
            walk.filter_entry(|it| !(it.file_type().is_dir() && is_junk_file(it.file_name())))
        {
            let file = file?;
            let name = file.path().strip_prefix(folder).map_err(io::Error::other)?;
            if file.file_type().is_file()
                && !bundle.files.iter().any(|it| name == Path::new(&it.name))
            {
                files.push((name.to_owned(), file.metadata()?.len()));
            }
        }
        write_line(entry, &Stored::Built(files.clone()))?;
        for (name, _) in files {
            io::copy(&mut File::open(folder.join(name))?, entry)?;
        }
        Ok(())
    });
}

pub fn keep_rejected(cache: &Cache, key: Key, message: &[u8]) {
    let message = message.to_vec();
    cache.store(key, |entry| {
        write_line(entry, &Stored::Rejected { message })
    });
}

fn write_line(entry: &mut File, stored: &Stored) -> io::Result<()> {
    entry.write_all((serde_json::to_string(stored)? + "\n").as_bytes())
}
