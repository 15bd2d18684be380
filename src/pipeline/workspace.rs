//! Finds the workspace, which is the folder that holds `problems/`, and reads its `grader.toml`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tempfile::TempDir;

use crate::files::{display_name, near_misses};
use crate::language::Languages;
use crate::problem::{Catalog, PROBLEMS_FOLDER};
use crate::setter::scaffold;
use crate::submission::Expectations;

const SUBMISSIONS_FOLDER: &str = "submissions";
const CONFIG_FILE: &str = "grader.toml";

pub(super) const NO_PROBLEMS_FOLDER: &str = "there is no problems folder here or above; give one with --problems, run `grader init` to get the bundled problems, or run `grader new ID` to write your own";

pub struct Workspace {
    /// The path is relative where it can be, to keep messages short. It is empty for the current folder.
    pub root: PathBuf,
    /// The folder of problems.
    pub problems: PathBuf,
    /// Whether a folder of problems was given or found. If not, the current folder is used as the
    /// workspace, which is enough for a command that is given its problems by path.
    is_found: bool,
    /// The temporary folder that the bundled problems are in, if they are used because there is no
    /// workspace.
    bundled: Option<TempDir>,
    pub languages: Languages,
}

impl Workspace {
    /// Opens the workspace of `given`, which is a workspace, a folder of problems or one problem.
    /// Without that, it opens the nearest workspace at or above the current folder.
    pub fn open(given: Option<&Path>) -> Result<Self> {
        let found = match given {
            Some(given) if given.join(PROBLEMS_FOLDER).is_dir() => {
                Some(given.join(PROBLEMS_FOLDER))
            }
            Some(given) => Some(given.to_owned()),
            None => nearest_problems_folder()?,
        };
        let is_found = found.is_some();
        let problems = found.unwrap_or(PROBLEMS_FOLDER.into());
        let root = match (problems.parent(), problems.file_name()) {
            // The single problem `problems/12100` still belongs to the workspace above `problems`.
            (Some(parent), Some(_)) if parent.ends_with(PROBLEMS_FOLDER) => {
                parent.with_file_name("")
            }
            (Some(parent), Some(_)) => parent.to_owned(),
            _ => problems.join(".."),
        };
        Ok(Self {
            languages: Languages::load(&root.join(CONFIG_FILE))?,
            root,
            problems,
            is_found,
            bundled: None,
        })
    }

    /// Opens the workspace in which the submissions at `paths` are to be graded.
    ///
    /// If none is given or found from the current folder, it is the one whose `submissions` holds the
    /// paths. If the paths are in no workspace at all, the bundled problems are used.
    pub fn open_for_submissions(given: Option<&Path>, paths: &[PathBuf]) -> Result<Self> {
        let mut workspace = Self::open(given)?;
        let Some(first_path) = paths.first().filter(|_| !workspace.is_found) else {
            return Ok(workspace);
        };
        if let Some(root) = workspace_of_submission(first_path)
            && paths
                .iter()
                .all(|path| workspace_of_submission(path).as_ref() == Some(&root))
        {
            return Self::open(Some(&root));
        }
        // Such a folder may be a student's own, and a submission must never configure the grader.
        if let Some(root) = paths
            .iter()
            .find_map(|path| enclosing_workspaces(path).pop())
        {
            let root = root.display();
            bail!(
                "there is no problems folder here or above, but {root} has one; to grade on its problems, give --problems {root}"
            );
        }
        let folder = TempDir::with_prefix("grader-problems-")
            .context("cannot unpack the bundled problems; check TMPDIR")?;
        scaffold::write_bundled_problems(folder.path())?;
        workspace.problems = folder.path().to_owned();
        workspace.is_found = true;
        workspace.bundled = Some(folder);
        Ok(workspace)
    }

    /// Whether the problems are the bundled ones, in a temporary folder.
    pub fn has_bundled_problems(&self) -> bool {
        self.bundled.is_some()
    }

    pub fn catalog(&self) -> Result<Catalog> {
        ensure!(self.is_found, NO_PROBLEMS_FOLDER);
        Catalog::open(&self.problems)
    }

    /// A warning for each file that was probably meant to be one of the workspace's settings.
    pub fn misnamed_settings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for (folder, name) in [
            (&self.root, CONFIG_FILE),
            (&self.submissions(), Expectations::FILE_NAME),
        ] {
            for path in near_misses(folder, name) {
                warnings.push(format!(
                    "{} is not read; rename it to {name}",
                    display_name(path)
                ));
            }
        }
        let misplaced = self.problems.join(CONFIG_FILE);
        if misplaced.exists() {
            warnings.push(format!(
                "{} is not read; move it to the folder above",
                display_name(misplaced)
            ));
        }
        warnings
    }

    pub fn config_file(&self) -> PathBuf {
        self.root.join(CONFIG_FILE)
    }

    pub fn submissions(&self) -> PathBuf {
        self.root.join(SUBMISSIONS_FOLDER)
    }

    pub fn absolute_root(&self) -> Result<PathBuf> {
        let root = self.root.join(".");
        root.canonicalize().context("cannot find the workspace")
    }
}

/// The folders at or above `path` that hold `problems`, outermost first. They are spelled as `path` is.
fn enclosing_workspaces(path: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<_> = path
        .ancestors()
        .filter(|folder| folder.join(PROBLEMS_FOLDER).is_dir())
        .map(Path::to_owned)
        .collect();
    folders.reverse();
    folders
}

/// The workspace whose `submissions` folder is or holds `path`. The outermost one is taken, because
/// any inside it was handed in by a student.
fn workspace_of_submission(path: &Path) -> Option<PathBuf> {
    let mut workspaces = enclosing_workspaces(path).into_iter();
    workspaces.find(|root| path.starts_with(root.join(SUBMISSIONS_FOLDER)))
}

/// The nearest `problems` at or above the current folder, as a path such as `../../problems`.
fn nearest_problems_folder() -> Result<Option<PathBuf>> {
    let current = env::current_dir().context("cannot find the current folder")?;
    let levels_up = current
        .ancestors()
        .position(|folder| folder.join(PROBLEMS_FOLDER).is_dir());
    Ok(levels_up.map(|levels| {
        std::iter::repeat_n("..", levels)
            .chain([PROBLEMS_FOLDER])
            .collect()
    }))
}
