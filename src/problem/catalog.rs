//! The problems of a folder, known by name. Each is read only when it is needed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;
use zip::read::root_dir_common_filter;

use super::format::Format;
use super::native::cases;
use crate::files::{display_name, extension, is_junk_file, natural_order, unknown_name_message};
use crate::language::Languages;
use crate::model::{MIB, Problem};

const MAX_UNPACKED_BYTES: u64 = 8192 * MIB;

pub struct Catalog {
    /// Folders and zips.
    places: BTreeMap<String, PathBuf>,
    /// Whether the path that was given is itself the one problem.
    pub is_single: bool,
    unpacked: Mutex<Vec<TempDir>>,
}

impl Catalog {
    pub fn open(path: &Path) -> Result<Self> {
        // In a checkout of testcase.ac, Baekjoon's problems lie further down.
        let inside = ["testcase/boj", "boj"].map(|it| path.join(it));
        let is_collection = |it: &&PathBuf| it.join("type_metadata.yaml").is_file();
        let folder = inside.iter().find(is_collection).map_or(path, |it| it);
        let mut catalog = Self {
            places: BTreeMap::new(),
            is_single: is_zip(folder)
                || Format::marked(folder).is_some()
                || cases::lie_directly_in(folder),
            unpacked: Mutex::default(),
        };
        if catalog.is_single {
            let named = if folder.file_name().is_some() {
                folder.to_owned()
            } else {
                folder.canonicalize()?
            };
            catalog.places.insert(id_of(&named), folder.to_owned());
            return Ok(catalog);
        }

        let shown = folder.display();
        let unreadable = |error| {
            anyhow!(
                "cannot read the problems in {shown}: {error}; name their folder with --problems, which is not --problem ID"
            )
        };
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (path, kind) = (entry.path(), entry.file_type().map_err(unreadable)?);
            let is_folder = kind.is_dir() || kind.is_symlink() && path.is_dir();
            if is_junk_file(&entry.file_name()) || !is_folder && !is_zip(&path) {
                continue;
            }
            // A zip is often left beside what it was unpacked to.
            let place = catalog
                .places
                .entry(id_of(&path))
                .or_insert_with(|| path.clone());
            if is_folder {
                *place = path;
            }
        }
        ensure!(
            !catalog.places.is_empty(),
            "{shown} holds no problems; add one as {shown}/ID/sample/01.in and 01.out"
        );
        Ok(catalog)
    }

    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<_> = self.places.keys().map(String::as_str).collect();
        ids.sort_by(|left, right| natural_order(left, right));
        ids
    }

    /// An error, with the nearest id, unless the problem is there.
    pub fn require(&self, id: &str) -> Result<&Path> {
        let found = self.places.get(id).map(PathBuf::as_path);
        found.ok_or_else(|| self.unknown(id))
    }

    /// The problem that `target` names: by its id, or by its folder as a shell completes it.
    pub fn id_of(&self, target: &Path) -> Option<&str> {
        let (ids, real) = (self.ids(), target.canonicalize().ok());
        let is_meant = |id: &&str| match &real {
            Some(real) => self.places[*id].canonicalize().is_ok_and(|it| it == *real),
            // Paths are equal whatever slashes they end in.
            None => target == Path::new(id),
        };
        let exact = ids.iter().copied().find(|id| target.as_os_str() == *id);
        exact.or_else(|| ids.into_iter().find(is_meant))
    }

    /// The ids that `targets` name, in order and once each. With no targets, all.
    pub fn chosen(&self, targets: &[PathBuf]) -> Result<Vec<&str>> {
        let id_of = |it: &PathBuf| {
            self.id_of(it)
                .ok_or_else(|| self.unknown(&it.to_string_lossy()))
        };
        let given = targets.iter().map(id_of).collect::<Result<Vec<_>>>()?;
        let mut ids = self.ids();
        ids.retain(|id| given.is_empty() || given.contains(id));
        Ok(ids)
    }

    fn unknown(&self, id: &str) -> anyhow::Error {
        anyhow!(unknown_name_message("problem", id, &self.ids()))
    }

    /// A zip goes by its name alone.
    pub fn titles(&self, id: &str) -> Result<Vec<String>> {
        let folder = self.require(id)?;
        Format::marked(folder).map_or(Ok(Vec::new()), |format| format.titles(folder))
    }

    /// One from a zip is good for as long as the catalog lasts.
    pub fn load(&self, id: &str, languages: &Languages) -> Result<Problem> {
        let place = self.require(id)?;
        if !is_zip(place) {
            return Format::of(place).load(place, languages);
        }
        let folder = self
            .unpack(place, id)
            .with_context(|| format!("cannot unpack {}", place.display()))?;
        let loaded = Format::of(&folder).load(&folder, languages);
        let in_zip = |error| {
            anyhow!(format!("{error:#}").replace(&display_name(&folder), &display_name(place)))
        };
        Ok(Problem {
            is_native: false,
            ..loaded.map_err(in_zip)?
        })
    }

    /// Links stay links, but only those that lead to a place inside it.
    fn unpack(&self, zip: &Path, id: &str) -> Result<PathBuf> {
        let temporary = TempDir::with_prefix("grader-package-")?;
        fs::set_permissions(
            &temporary,
            std::os::unix::fs::PermissionsExt::from_mode(0o700),
        )?;
        let folder = temporary.path().join(id);
        let mut archive = zip::ZipArchive::new(File::open(zip)?)?;
        let sizes = (0..archive.len()).flat_map(|it| archive.by_index_data(it).map(|it| it.size()));
        let fits = sizes.fold(0, u64::saturating_add) <= MAX_UNPACKED_BYTES;
        ensure!(
            fits,
            "it holds more than {} MiB, the limit; unpack it yourself",
            MAX_UNPACKED_BYTES / MIB
        );
        match archive.root_dir(root_dir_common_filter)? {
            Some(only)
                if ["sample", "hidden", "data"]
                    .iter()
                    .any(|it| only.ends_with(it)) =>
            {
                archive.extract(&folder)
            }
            _ => archive.extract_unwrapped_root_dir(&folder, root_dir_common_filter),
        }?;
        (self.unpacked.lock().unwrap_or_else(PoisonError::into_inner)).push(temporary);
        Ok(folder)
    }
}

fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&&*extension(path)) && path.is_file()
}

/// Polygon names a package as `sum-7$linux.zip`, with its revision.
fn id_of(place: &Path) -> String {
    let name = display_name(
        if is_zip(place) {
            place.file_stem()
        } else {
            place.file_name()
        }
        .unwrap_or_default(),
    );
    let package = name
        .strip_suffix("$linux")
        .or(name.strip_suffix("$windows"));
    package
        .and_then(|it| it.rsplit_once('-'))
        .map_or(&*name, |it| it.0)
        .to_owned()
}
