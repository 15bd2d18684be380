//! A folder in, a `Problem` out. Loaders only describe: they build and run nothing.

mod cases;
mod manifest;
mod native;
mod strays;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use crate::files::{is_litter, natural_order, toml::unknown_word};
use crate::language::Languages;
use crate::model::Problem;

/// The problems of a folder, known by name. Each is loaded only when it is needed.
pub struct Catalog {
    folders: BTreeMap<String, PathBuf>,
}

impl Catalog {
    pub fn open(folder: &Path) -> Result<Self> {
        let shown = folder.display();
        let unreadable = |error| {
            anyhow!(
                "cannot read the problems in {shown}: {error}; name their folder with --problems"
            )
        };
        let mut folders = BTreeMap::new();
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if !is_litter(&entry.file_name()) && entry.path().is_dir() {
                folders.insert(
                    entry.file_name().to_string_lossy().into_owned(),
                    entry.path(),
                );
            }
        }
        ensure!(
            !folder.join(native::MANIFEST).is_file(),
            "{shown} is one problem; give --problems the folder that holds it"
        );
        ensure!(
            !folders.is_empty(),
            "{shown} holds no problems; add one as {shown}/ID/sample/01.in and 01.out"
        );
        Ok(Self { folders })
    }

    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<_> = self.folders.keys().map(String::as_str).collect();
        ids.sort_by(|left, right| natural_order(Path::new(left), Path::new(right)));
        ids
    }

    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.folders.values()
    }

    /// An error, with the nearest id, unless the problem is there.
    pub fn require(&self, id: &str) -> Result<&Path> {
        let found = self.folders.get(id).map(PathBuf::as_path);
        found.ok_or_else(|| anyhow!(unknown_word("problem", id, &self.ids())))
    }

    pub fn titles(&self, id: &str) -> Result<Vec<String>> {
        manifest::titles(&self.require(id)?.join(native::MANIFEST))
    }

    pub fn load(&self, id: &str, languages: &Languages) -> Result<Problem> {
        native::load(self.require(id)?, languages)
    }
}
