//! Names the folders of the grader's own layout, and lists what a folder holds.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{display_name, is_junk_file};

/// The folder in which a workspace keeps its problems.
pub const PROBLEMS_FOLDER: &str = "problems";

pub const SAMPLE_FOLDER: &str = "sample";
pub const HIDDEN_FOLDER: &str = "hidden";
pub const CASE_FOLDERS: [&str; 2] = [SAMPLE_FOLDER, HIDDEN_FOLDER];
/// The folder of the files that are added to every submission.
pub const INCLUDE_FOLDER: &str = "include";
/// The folder of the known solutions.
pub const SOLUTIONS_FOLDER: &str = "solutions";

/// The paths in `folder`, sorted by their bytes and without junk files. A missing folder is empty.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let listing =
        fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> =
        listing.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.retain(|path| !is_junk_file(path.file_name().unwrap_or_default()));
    paths.sort();
    Ok(paths)
}

/// The last component of `path`, as text.
pub fn file_name(path: &Path) -> String {
    display_name(path.file_name().unwrap_or_default())
}
