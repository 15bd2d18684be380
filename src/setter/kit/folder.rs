//! A folder of the kit that is being written.

use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub struct KitFolder(PathBuf);

impl KitFolder {
    pub fn new(path: PathBuf) -> Self {
        Self(path)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn subfolder(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.prepare(name.as_ref())?;
        fs::write(&path, content).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Copies the content of `source`, even if that is a link.
    pub fn copy(&self, source: &Path, name: impl AsRef<Path>) -> Result<()> {
        let path = self.prepare(name.as_ref())?;
        // Several samples may share a file, and a read-only one cannot be copied over.
        if !path.exists() {
            fs::copy(source, path).with_context(|| format!("cannot copy {}", source.display()))?;
        }
        Ok(())
    }

    fn prepare(&self, name: &Path) -> Result<PathBuf> {
        ensure!(
            is_inside(name),
            "{} is outside the problem's folder; copy it into that folder",
            name.display()
        );
        let path = self.0.join(name);
        let parent = path.with_file_name("");
        fs::create_dir_all(&parent)
            .with_context(|| format!("cannot create {}", parent.display()))?;
        Ok(path)
    }
}

/// Whether a relative path stays in the folder that it starts from.
pub fn is_inside(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}
