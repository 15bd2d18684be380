//! Makes and copies the temporary folders that hold the files of one run.

use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use crate::sandbox::Sandbox;

/// A folder in the work folder, which is removed when this value is dropped.
pub struct TemporaryFolder(pub PathBuf);

impl TemporaryFolder {
    pub fn new(sandbox: &Sandbox) -> io::Result<Self> {
        sandbox.new_folder().map(Self)
    }
}

impl Drop for TemporaryFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Makes each subfolder of `from` in `to`, and has `copy_file` put each regular file there.
pub fn mirror_folder(
    from: &Path,
    to: &Path,
    copy_file: impl Fn(&Path, &Path) -> io::Result<()>,
) -> io::Result<()> {
    for entry in WalkDir::new(from).min_depth(1) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() {
            copy_file(entry.path(), &target)?;
        }
    }
    Ok(())
}
