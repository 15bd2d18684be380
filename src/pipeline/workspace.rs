//! Finds the workspace, which is the folder that holds `problems/`, and reads its `grader.toml`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::language::Languages;
use crate::problem::Catalog;

const PROBLEMS_FOLDER: &str = "problems";
const SUBMISSIONS_FOLDER: &str = "submissions";
const CONFIG_FILE: &str = "grader.toml";

pub struct Workspace {
    /// The path is relative where it can be, to keep messages short. It is empty for the current folder.
    root: PathBuf,
    /// The folder of problems.
    pub problems: PathBuf,
    /// Whether a folder of problems was given or found. If not, the current folder serves as the
    /// workspace, which is enough for a command that is given its problems by path.
    is_found: bool,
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
        })
    }

    pub fn catalog(&self) -> Result<Catalog> {
        ensure!(
            self.is_found,
            "there is no problems folder here or above; name one with --problems, or start one: `grader init` writes the bundled problems, and `grader new ID` one of your own"
        );
        Catalog::open(&self.problems)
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
