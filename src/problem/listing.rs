//! Lists a folder of a problem's, and names what is in it.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files::{display_name, is_junk_file};

/// In the order of their bytes. A folder that is not there has none.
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

pub fn name_of(path: &Path) -> String {
    display_name(path.file_name().unwrap_or_default())
}
