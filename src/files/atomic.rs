//! Replaces a file in one step, so that a reader or a crash sees the old text or the new.

use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// New content that waits beside its file. Dropping it leaves the file as it was.
pub struct Staged {
    temporary: TempPath,
    target: PathBuf,
}

impl Staged {
    pub fn new(target: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        // A link stays a link.
        let target = target.canonicalize().unwrap_or_else(|_| target.to_owned());
        Self::in_place_of(&target, write)
    }

    /// A link is replaced, not followed, so nothing outside the target's folder changes.
    pub fn in_place_of(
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
        if let Ok(old) = fs::metadata(target) {
            let mode = old.permissions().mode() & 0o777;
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

    pub fn commit(self) -> io::Result<()> {
        Ok(self.temporary.persist(self.target)?)
    }
}
