//! Lists the problems in a folder by id, and loads each one only when it is needed.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use tempfile::TempDir;
use zip::read::root_dir_common_filter;

use super::format::Format;
use super::listing::{HIDDEN_FOLDER, PROBLEMS_FOLDER, SAMPLE_FOLDER};
use super::nesting;
use crate::files::{
    display_name, extension, is_junk_file, lfs, natural_order, unknown_name_message,
};
use crate::language::Languages;
use crate::model::{MIB, Problem};

const MAX_UNPACKED_BYTES: u64 = 8192 * MIB;

/// The problems that a run can use.
pub struct Catalog {
    /// The folder or zip of each problem, by id.
    paths: BTreeMap<String, PathBuf>,
    /// Whether the path given to [`Catalog::open`] is itself a problem, not a folder of problems.
    pub is_single: bool,
    /// The folders that zips were unpacked to. Dropping the catalog deletes them.
    unpacked: Mutex<Vec<TempDir>>,
}

impl Catalog {
    /// Opens a workspace, a folder of problems, or the folder or zip of a single problem.
    pub fn open(path: &Path) -> Result<Self> {
        // A checkout of testcase.ac keeps Baekjoon's problems in a subfolder.
        let subfolder = ["testcase/boj", "boj"]
            .into_iter()
            .map(|name| path.join(name))
            .find(|folder| folder.join("type_metadata.yaml").is_file())
            .or_else(|| nesting::is_workspace(path).then(|| path.join(PROBLEMS_FOLDER)));
        let path = subfolder.as_deref().unwrap_or(path);

        let is_single = is_zip(path) || nesting::is_one_problem(path);
        let paths = if is_single {
            let id = match path.file_name() {
                Some(_) => id_from_file_name(path),
                // A path such as `.` has a name only once it is resolved.
                None => id_from_file_name(&path.canonicalize()?),
            };
            BTreeMap::from([(id, path.to_owned())])
        } else {
            list_problems(path)?
        };
        Ok(Self {
            paths,
            is_single,
            unpacked: Mutex::default(),
        })
    }

    /// Every id, in natural order.
    pub fn ids(&self) -> Vec<&str> {
        let mut ids: Vec<_> = self.paths.keys().map(String::as_str).collect();
        ids.sort_by(|left, right| natural_order(left, right));
        ids
    }

    /// The folder or zip of a problem. The error for an unknown id suggests the closest one.
    pub fn path_of(&self, id: &str) -> Result<&Path> {
        let path = self.paths.get(id).map(PathBuf::as_path);
        path.ok_or_else(|| self.unknown_id_error(id))
    }

    /// The id of the problem that `target` names. A target is an id, or the problem's path as a
    /// shell completes it.
    pub fn resolve_id(&self, target: &Path) -> Option<&str> {
        let ids = self.ids();
        if let Some(id) = ids.iter().find(|id| target.as_os_str() == **id) {
            return Some(id);
        }
        match target.canonicalize() {
            Ok(real_target) => ids.into_iter().find(|id| {
                let real_path = self.paths[*id].canonicalize();
                real_path.is_ok_and(|path| path == real_target)
            }),
            // Comparing as paths ignores trailing slashes.
            Err(_) => ids.into_iter().find(|id| target == Path::new(id)),
        }
    }

    /// The ids that `targets` name, in natural order and without repeats. If `targets` is empty,
    /// every id is returned.
    pub fn select_ids(&self, targets: &[PathBuf]) -> Result<Vec<&str>> {
        let mut named_ids = Vec::new();
        for target in targets {
            let id = self.resolve_id(target);
            named_ids.push(id.ok_or_else(|| self.unknown_id_error(&target.to_string_lossy()))?);
        }
        let mut ids = self.ids();
        ids.retain(|id| targets.is_empty() || named_ids.contains(id));
        Ok(ids)
    }

    fn unknown_id_error(&self, id: &str) -> anyhow::Error {
        anyhow!(unknown_name_message("problem", id, &self.ids()))
    }

    /// A problem's titles and aliases. A zip has none, and is known by its id alone.
    pub fn titles(&self, id: &str) -> Result<Vec<String>> {
        let path = self.path_of(id)?;
        match Format::from_marker(path) {
            Some(format) => format.titles(path),
            None => Ok(Vec::new()),
        }
    }

    /// Loads a problem. The files of a zipped problem exist only as long as the catalog does.
    pub fn load(&self, id: &str, languages: &Languages) -> Result<Problem> {
        let path = self.path_of(id)?;
        if !is_zip(path) {
            return load_folder(path, languages);
        }
        let folder = self
            .unpack(path, id)
            .with_context(|| format!("cannot unpack {}", path.display()))?;
        match load_folder(&folder, languages) {
            Ok(problem) => Ok(Problem {
                is_native: false,
                ..problem
            }),
            Err(error) => {
                // The user knows the zip, not the temporary folder.
                let message = format!("{error:#}");
                Err(anyhow!(
                    message.replace(&display_name(&folder), &display_name(path))
                ))
            }
        }
    }

    /// Unpacks a zip into a private temporary folder. Symlinks are kept, but only those that point
    /// inside that folder.
    fn unpack(&self, zip: &Path, id: &str) -> Result<PathBuf> {
        let temporary = TempDir::with_prefix("grader-package-")?;
        fs::set_permissions(&temporary, Permissions::from_mode(0o700))?;
        let folder = temporary.path().join(id);

        lfs::refuse_pointer(File::open(zip)?)?;
        let mut archive = zip::ZipArchive::new(File::open(zip)?)?;
        let unpacked_bytes = (0..archive.len())
            .flat_map(|index| archive.by_index_data(index).map(|entry| entry.size()))
            .fold(0, u64::saturating_add);
        ensure!(
            unpacked_bytes <= MAX_UNPACKED_BYTES,
            "the zip holds more than {} MiB, which is the limit; unpack it yourself",
            MAX_UNPACKED_BYTES / MIB
        );

        // A single top folder only wraps the problem, unless it is one of the folders of cases.
        let top_folder = archive.root_dir(root_dir_common_filter)?;
        let top_holds_cases = top_folder.is_some_and(|top| {
            [SAMPLE_FOLDER, HIDDEN_FOLDER, "data"]
                .iter()
                .any(|name| top.ends_with(name))
        });
        if top_holds_cases {
            archive.extract(&folder)?;
        } else {
            archive.extract_unwrapped_root_dir(&folder, root_dir_common_filter)?;
        }

        let mut unpacked = self.unpacked.lock().unwrap_or_else(PoisonError::into_inner);
        unpacked.push(temporary);
        Ok(folder)
    }
}

fn load_folder(folder: &Path, languages: &Languages) -> Result<Problem> {
    if Format::from_marker(folder).is_none() {
        nesting::refuse_nested_problems(folder)?;
    }
    Format::detect(folder).load(folder, languages)
}

/// The subfolders and zips in `folder`, by id.
fn list_problems(folder: &Path) -> Result<BTreeMap<String, PathBuf>> {
    let shown = folder.display();
    let read_error = |error| {
        anyhow!(
            "cannot read the problems in {shown}: {error}; give the folder of problems with --problems DIR, or a problem's id with --problem ID"
        )
    };
    let mut paths = BTreeMap::new();
    for entry in fs::read_dir(folder).map_err(read_error)? {
        let entry = entry.map_err(read_error)?;
        let file_type = entry.file_type().map_err(read_error)?;
        if is_junk_file(&entry.file_name()) {
            continue;
        }
        // A zip is often left beside the folder that it was unpacked to, and the folder wins.
        let path = entry.path();
        if file_type.is_dir() || (file_type.is_symlink() && path.is_dir()) {
            paths.insert(id_from_file_name(&path), path);
        } else if is_zip(&path) {
            paths.entry(id_from_file_name(&path)).or_insert(path);
        }
    }
    ensure!(
        !paths.is_empty(),
        "{shown} holds no problems; add one as {shown}/ID/sample/01.in and 01.out"
    );
    Ok(paths)
}

fn is_zip(path: &Path) -> bool {
    ["zip", "kpp"].contains(&extension(path).as_str()) && path.is_file()
}

/// The id of the problem in a folder or zip. Polygon adds a revision and a platform to a package's
/// name, so the id of `sum-7$linux.zip` is `sum`.
fn id_from_file_name(path: &Path) -> String {
    let name = if is_zip(path) {
        path.file_stem()
    } else {
        path.file_name()
    };
    let name = display_name(name.unwrap_or_default());
    if let Some(package) = name
        .strip_suffix("$linux")
        .or(name.strip_suffix("$windows"))
        && let Some((id, _revision)) = package.rsplit_once('-')
    {
        return id.to_owned();
    }
    name
}
