//! Replaces a file in one step, so that even after a crash it holds either the old content or the
//! new.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// New content for a file, kept in a temporary file beside it until [`StagedFile::commit`]. Dropping
/// the value leaves the target unchanged.
pub struct StagedFile {
    temporary: TempPath,
    target: PathBuf,
}

impl StagedFile {
    /// Stages what `write` writes. If `target` is a symlink, the link is kept and the file that it
    /// points to is replaced.
    pub fn new(target: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        let target = target.canonicalize().unwrap_or_else(|_| target.to_owned());
        Self::replacing_symlink(&target, write)
    }

    /// Like [`StagedFile::new`], but a symlink is replaced instead of followed, so nothing outside the
    /// target's folder changes.
    pub fn replacing_symlink(
        target: &Path,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<Self> {
        if target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = target.parent().unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new()
            .prefix(".grader-")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(existing) = fs::metadata(target) {
            let mode = existing.permissions().mode() & 0o777;
            file.as_file()
                .set_permissions(Permissions::from_mode(mode))?;
        }
        write(file.as_file_mut())?;
        file.as_file().sync_data()?;
        Ok(Self {
            temporary: file.into_temp_path(),
            target: target.to_owned(),
        })
    }

    /// Renames the temporary file over the target.
    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.target)?)
    }
}
