//! Saves builds in the cache and restores them. An entry is one line of JSON, followed by the bytes
//! of the files that the line lists.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use super::bundle::Bundle;
use crate::cache::{Cache, Key};
use crate::files::is_junk_file;

/// The first line of an entry.
#[derive(Serialize, Deserialize)]
pub enum CachedBuild {
    Built {
        /// The name and size of each file that the compiler added to the build folder.
        files: Vec<(PathBuf, u64)>,
        warnings: String,
    },
    /// The source does not compile, and this is the compiler's output.
    Rejected { message: Vec<u8> },
}

/// Looks up a build and copies its files into `folder`, so that no program ever needs to see the
/// cache. Returns `None` if the build is not cached.
pub fn restore(cache: &Cache, key: Key, folder: &Path) -> io::Result<Option<CachedBuild>> {
    let Some(entry) = cache.load_blob(key) else {
        return Ok(None);
    };
    let mut entry = BufReader::new(entry);
    let mut first_line = String::new();
    entry.read_line(&mut first_line)?;
    let build = serde_json::from_str(&first_line)?;
    if let CachedBuild::Built { files, .. } = &build {
        for (name, size) in files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))?;
            io::copy(&mut entry.by_ref().take(*size), &mut File::create(path)?)?;
        }
    }
    Ok(Some(build))
}

/// Saves the files in `folder` that the compiler made from `bundle`, and its `warnings`.
pub fn save_built(cache: &Cache, key: Key, folder: &Path, bundle: &Bundle, warnings: &str) {
    cache.store_blob(key, |entry| {
        let files = compiler_outputs(folder, bundle)?;
        let build = CachedBuild::Built {
            files: files.clone(),
            warnings: warnings.to_owned(),
        };
        write_first_line(entry, &build)?;
        for (name, _size) in files {
            io::copy(&mut File::open(folder.join(name))?, entry)?;
        }
        Ok(())
    });
}

/// Saves the compiler's `message` about a source that does not compile.
pub fn save_rejected(cache: &Cache, key: Key, message: &[u8]) {
    let message = message.to_vec();
    cache.store_blob(key, |entry| {
        write_first_line(entry, &CachedBuild::Rejected { message })
    });
}

/// The name and size of each file in `folder` that is not one of the bundle's sources.
fn compiler_outputs(folder: &Path, bundle: &Bundle) -> io::Result<Vec<(PathBuf, u64)>> {
    // The build folder is also the compiler's home, where it may keep a cache of its own.
    let is_junk_folder =
        |entry: &DirEntry| entry.file_type().is_dir() && is_junk_file(entry.file_name());
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    let mut outputs = Vec::new();
    for entry in walk.filter_entry(|entry| !is_junk_folder(entry)) {
        let entry = entry?;
        let name = entry
            .path()
            .strip_prefix(folder)
            .map_err(io::Error::other)?;
        let is_source = bundle
            .files
            .iter()
            .any(|file| name == Path::new(&file.name));
        if entry.file_type().is_file() && !is_source {
            outputs.push((name.to_owned(), entry.metadata()?.len()));
        }
    }
    Ok(outputs)
}

fn write_first_line(entry: &mut File, build: &CachedBuild) -> io::Result<()> {
    entry.write_all((serde_json::to_string(build)? + "\n").as_bytes())
}
