//! Finds the workspace, the folder that holds the problems folder, and reads what it configures.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::language::Languages;
use crate::problem::Catalog;

pub struct Workspace {
    /// Relative where it can be, to keep messages short. Empty for the current folder.
    root: PathBuf,
    pub problems: PathBuf,
    /// Otherwise the current folder stands in, for a command that is given its problems by path.
    is_found: bool,
    pub languages: Languages,
}

impl Workspace {
    pub fn open(problems: Option<&Path>) -> Result<Self> {
        let found = problems.map_or_else(nearest_problems, |given| Ok(Some(given.to_owned())))?;
        let is_found = found.is_some();
        let problems = found.unwrap_or("problems".into());
        let root = match (problems.parent(), problems.file_name()) {
            // `--problems problems/12100` is still in the workspace above.
            (Some(parent), Some(_)) if parent.ends_with("problems") => parent.with_file_name(""),
            (Some(parent), Some(_)) => parent.to_owned(),
            _ => problems.join(".."),
        };
        Ok(Self {
            languages: Languages::load(&root.join("grader.toml"))?,
            root,
            problems,
            is_found,
        })
    }

    pub fn catalog(&self) -> Result<Catalog> {
        ensure!(
            self.is_found,
            "there is no problems folder here or above; name one with --problems"
        );
        Catalog::open(&self.problems)
    }

    pub fn submissions(&self) -> PathBuf {
        self.root.join("submissions")
    }

    pub fn absolute_root(&self) -> Result<PathBuf> {
        (self.root.join(".").canonicalize()).context("cannot find the workspace")
    }
}

fn nearest_problems() -> Result<Option<PathBuf>> {
    let current = env::current_dir().context("cannot find the current folder")?;
    let levels = current
        .ancestors()
        .position(|it| it.join("problems").is_dir());
    Ok(levels.map(|levels| {
        std::iter::repeat_n("..", levels)
            .chain(["problems"])
            .collect()
    }))
}
