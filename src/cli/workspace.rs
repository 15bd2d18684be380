//! Finds the workspace, the folder that holds the problems folder, and reads what it configures.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::language::Languages;
use crate::problem::Catalog;

pub struct Workspace {
    /// Relative where it can be, to keep messages short. Empty for the current folder.
    root: PathBuf,
    pub problems: PathBuf,
    pub catalog: Catalog,
    pub languages: Languages,
}

impl Workspace {
    pub fn open(problems: Option<&Path>) -> Result<Self> {
        let problems = problems.map_or_else(nearest_problems, |given| Ok(given.to_owned()))?;
        let root = match (problems.parent(), problems.file_name()) {
            (Some(parent), Some(_)) => parent.to_owned(),
            _ => problems.join(".."),
        };
        Ok(Self {
            catalog: Catalog::open(&problems)?,
            languages: Languages::load(&root.join("grader.toml"))?,
            root,
            problems,
        })
    }

    pub fn submissions(&self) -> PathBuf {
        self.root.join("submissions")
    }

    pub fn absolute_root(&self) -> Result<PathBuf> {
        (self.root.join(".").canonicalize()).context("cannot find the workspace")
    }
}

fn nearest_problems() -> Result<PathBuf> {
    let current = env::current_dir().context("cannot find the current folder")?;
    let levels = (current
        .ancestors()
        .position(|it| it.join("problems").is_dir()))
    .context("there is no problems folder here or above; name one with --problems")?;
    Ok(std::iter::repeat_n("..", levels)
        .chain(["problems"])
        .collect())
}
