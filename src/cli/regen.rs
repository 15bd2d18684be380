//! `grader regen`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::outcome::Outcome;
use super::runtime::Common;
use super::{actions, console};
use crate::author::regen::{self, Survey};
use crate::judge::{Halt, Judge};
use crate::model::Problem;
use crate::problem::Catalog;
use crate::report::{self, Progress};

const FOREIGN: &str =
    "in another format or a zip, which is never written; `grader verify` checks it";

/// Remake generated inputs, and rewrite expected outputs from the reference
#[derive(Args)]
#[command(after_help = "Examples:
  grader regen 12100
  grader regen --check")]
pub struct Arguments {
    /// Problems to regenerate, by id or by folder [default: all]
    #[arg(value_name = "ID")]
    ids: Vec<PathBuf>,

    /// Write nothing, and exit 1 if a file is stale, missing or orphaned
    #[arg(long)]
    check: bool,

    /// Show what the validator says of a hidden case
    #[arg(long)]
    reveal: bool,

    #[command(flatten)]
    pub common: Common,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = arguments.common.place.open()?;
    let catalog = workspace.catalog()?;
    let mut ids = catalog.ids();
    let mut given = Vec::new();
    for target in &arguments.ids {
        let id = id_of(&catalog, target);
        ensure!(
            id.is_some() || !target.exists(),
            "{} is not one of the problems in {}; give an id, or name the folder of problems with --problems",
            target.display(),
            workspace.problems.display()
        );
        let id = id.map_or(target.to_string_lossy(), Into::into);
        catalog.require(&id)?;
        given.push(id);
    }
    ids.retain(|id| given.is_empty() || given.iter().any(|it| it == id));
    let problems: Vec<Result<Problem, Halt>> = (ids.iter())
        .map(|id| {
            let problem = catalog.load(id, &workspace.languages)?;
            // One that was asked for by name is not passed over for want of a reference.
            if !problem.is_native && !arguments.ids.is_empty() {
                return Err(Halt::Fault(format!("it is {FOREIGN}")));
            }
            if problem.reference.is_none() && !arguments.ids.is_empty() {
                return Err(Halt::no_reference(&problem));
            }
            Ok(problem)
        })
        .collect();

    let write = !arguments.check;
    let loaded = problems.iter().flatten();
    let (surveys, mut outcome) =
        arguments
            .common
            .runtime
            .with_judge(&workspace, loaded, &[], |judge| {
                let verb = if write { "Regenerating" } else { "Checking" };
                let progress = Progress::start(verb, ids.len(), "problem", ids.len() as u64);
                let surveys = problems.par_iter().with_max_len(1).map(|problem| {
                    let survey = regenerate(judge, problem, arguments);
                    progress.step();
                    survey
                });
                surveys.collect::<Vec<_>>()
            })?;

    let mut errors = Vec::new();
    for (id, survey) in ids.iter().zip(surveys) {
        match survey {
            Ok(None) => console::print(&format!("{}: {FOREIGN}\n", report::text::plain(id)))?,
            Ok(Some(survey)) => {
                let text = report::regen::render(id, &survey, write);
                console::print(&text)?;
                if arguments.check && !(survey.changes.is_empty() && survey.orphans.is_empty()) {
                    outcome = outcome.max(Outcome::Findings);
                    errors.push((format!("{id} is out of date"), text));
                }
            }
            Err(Halt::Cancelled) => {
                console::warning(&format!("{id}: interrupted, nothing written"))
            }
            Err(Halt::Fault(reason)) => {
                let title = format!("{id} was not regenerated");
                console::error(&format!("{title}: {reason}"));
                errors.push((title, report::text::plain(&reason)));
                outcome = outcome.max(Outcome::Incomplete);
            }
        }
    }
    actions::announce_errors(errors);
    Ok(outcome)
}

/// The problem that `target` names: by its id, or by its folder as a shell completes it.
pub(super) fn id_of<'a>(catalog: &'a Catalog, target: &Path) -> Option<&'a str> {
    let (ids, real) = (catalog.ids(), target.canonicalize().ok());
    let is_meant = |id: &&str| match &real {
        Some(real) => {
            (catalog.require(id)).is_ok_and(|it| it.canonicalize().is_ok_and(|it| it == *real))
        }
        // Paths are equal whatever slashes they end in.
        None => target == Path::new(id),
    };
    let exact = ids.iter().copied().find(|id| target.as_os_str() == *id);
    exact.or_else(|| ids.into_iter().find(is_meant))
}

fn regenerate(
    judge: Judge,
    problem: &Result<Problem, Halt>,
    arguments: &Arguments,
) -> Result<Option<Survey>, Halt> {
    let problem = problem.as_ref().map_err(Halt::clone)?;
    if !problem.is_native {
        return Ok(None);
    }
    let survey = regen::survey(judge, problem, arguments.reveal)?;
    if !arguments.check {
        survey.apply()?;
    }
    Ok(Some(survey))
}
