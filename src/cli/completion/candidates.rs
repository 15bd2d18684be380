//! Finds the candidates that depend on the workspace: the ids of problems, and the names of assignments.

use std::env;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::ArgExt;
use clap::{Arg, Command};
use clap_complete::engine::{
    ArgValueCompleter, CompletionCandidate, PathCompleter, ValueCompleter,
};

use crate::marks::Course;
use crate::pipeline::Workspace;

/// What an argument's value is. An argument declares it with `#[arg(add = …)]`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Completes {
    ProblemId,
    ProblemIdOrPath,
    Assignment,
}

impl ArgExt for Completes {}

/// Prepares `definition` for completing the word at index `current` of `words`.
pub fn attach(definition: Command, words: &[String], current: usize) -> Command {
    let problems = problems_flag(words);
    let wants_flag = words.get(current).is_some_and(|word| word.starts_with('-'));
    let prepare = |argument: Arg| {
        // The engine offers a hidden flag only where it has nothing else, such as an id or a file.
        let is_hidden = !wants_flag && !argument.is_positional();
        let argument = argument.hide(is_hidden);
        let Some(&kind) = argument.get::<Completes>() else {
            return argument;
        };
        let problems = problems.clone();
        let complete = move |typed: &OsStr| kind.candidates(typed, problems.as_deref());
        argument.add(ArgValueCompleter::new(complete))
    };
    definition.mut_subcommands(|command| command.disable_help_flag(!wants_flag).mut_args(prepare))
}

impl Completes {
    fn candidates(self, typed: &OsStr, problems: Option<&Path>) -> Vec<CompletionCandidate> {
        let start = typed.to_string_lossy();
        let mut names = self.names(problems).unwrap_or_default();
        // A control character could end a candidate's line early, or be obeyed by the terminal.
        names.retain(|name| name.starts_with(&*start) && !name.contains(char::is_control));
        // Before anything is typed, paths would only bury the ids.
        let offers_paths = self == Self::ProblemIdOrPath && (!typed.is_empty() || names.is_empty());
        let mut candidates = Vec::from_iter(names.into_iter().map(CompletionCandidate::new));
        if offers_paths {
            candidates.extend(PathCompleter::any().complete(typed));
        }
        candidates
    }

    /// Lists folders and reads settings. No problem is loaded, and no program is run.
    fn names(self, problems: Option<&Path>) -> Result<Vec<String>> {
        let workspace = Workspace::open(problems)?;
        let catalog = workspace.catalog()?;
        let ids = catalog.ids();
        Ok(match self {
            Self::ProblemId | Self::ProblemIdOrPath => ids.into_iter().map(String::from).collect(),
            Self::Assignment => {
                let assignments = Course::read(&workspace.root, &ids)?.assignments.into_iter();
                assignments.map(|assignment| assignment.name).collect()
            }
        })
    }
}

/// The value of `--problems` among `words`. The shell has not yet expanded a `~` in it.
fn problems_flag(words: &[String]) -> Option<PathBuf> {
    let value = (words.iter().enumerate()).find_map(|(index, word)| match word.as_str() {
        "--problems" => words.get(index + 1).map(String::as_str),
        _ => word.strip_prefix("--problems="),
    })?;
    Some(match (value.strip_prefix("~/"), env::var_os("HOME")) {
        (Some(in_home), Some(home)) => Path::new(&home).join(in_home),
        _ => value.into(),
    })
}
