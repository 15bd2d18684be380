//! Finds the workspace, the folder that holds the problems folder, and reads what it configures.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::language::Languages;
use crate::problem::Catalog;

const CONFIGURATION: &str = "grader.toml";

#[derive(Args)]
pub struct WorkspaceArgs {
    /// Where the problems are [default: the nearest `problems` at or above this folder]
    #[arg(long, value_name = "DIR")]
    problems: Option<PathBuf>,
}

pub struct Workspace {
    /// Relative where it can be, to keep messages short. Empty for the current folder.
    root: PathBuf,
    pub problems: PathBuf,
    /// Otherwise the current folder stands in, for a command that is given its problems by path.
    is_found: bool,
    pub languages: Languages,
}

impl WorkspaceArgs {
    pub fn open(&self) -> Result<Workspace> {
        let found = match &self.problems {
            // It is a workspace.
            Some(given) if given.join("problems").is_dir() => Some(given.join("problems")),
            Some(given) => Some(given.clone()),
            None => nearest_problems()?,
        };
        let is_found = found.is_some();
        let problems = found.unwrap_or("problems".into());
        let root = match (problems.parent(), problems.file_name()) {
            // `--problems problems/12100` is still in the workspace above.
            (Some(parent), Some(_)) if parent.ends_with("problems") => parent.with_file_name(""),
            (Some(parent), Some(_)) => parent.to_owned(),
            _ => problems.join(".."),
        };
        Ok(Workspace {
            languages: Languages::load(&root.join(CONFIGURATION))?,
            root,
            problems,
            is_found,
        })
    }
}

impl Workspace {
    pub fn catalog(&self) -> Result<Catalog> {
        ensure!(
            self.is_found,
            "there is no problems folder here or above; name one with --problems, or start one: `grader init` writes the bundled problems, and `grader new ID` one of your own"
        );
        Catalog::open(&self.problems)
    }

    pub fn configuration(&self) -> PathBuf {
        self.root.join(CONFIGURATION)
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
