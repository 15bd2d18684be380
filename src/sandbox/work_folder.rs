//! Creates the work folder: the private temporary folder for everything that one command builds.

use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, io};

use anyhow::{Result, anyhow, ensure};
use rustix::fs::{StatVfsMountFlags, statvfs};
use tempfile::TempDir;

/// Creates the work folder and checks that programs can run from it. Dropping it removes it.
pub fn create() -> Result<TempDir> {
    let parent = env::temp_dir();
    let folder = create_in(&parent).map_err(|error| anyhow!(work_folder_error_message(&error)))?;
    let mount_flags = statvfs(folder.path())?.f_flag;
    ensure!(
        !mount_flags.contains(StatVfsMountFlags::NOEXEC),
        "{} is mounted noexec, so programs built there cannot run; set TMPDIR to another folder",
        parent.display()
    );
    Ok(folder)
}

fn create_in(parent: &Path) -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix("grader-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(parent.canonicalize()?)
}

/// The message for a failed write to the work folder.
pub fn work_folder_error_message(error: &io::Error) -> String {
    format!(
        "cannot write to the work folder in {}: {error}; make room, or set TMPDIR to another folder",
        env::temp_dir().display()
    )
}
