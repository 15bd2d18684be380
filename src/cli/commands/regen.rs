//! `grader regen`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::runtime::Common;
use crate::cli::status::CommandStatus;
use crate::cli::{console, github_actions};
use crate::judge::{Abort, JudgeContext};
use crate::model::{Problem, Visibility};
use crate::report;
use crate::setter::regen;
use crate::setter::regen::Survey;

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

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.common.place.open()?;
    let catalog = workspace.catalog()?;
    for target in &arguments.ids {
        ensure!(
            !target.exists() || catalog.id_of(target).is_some(),
            "{} is not one of the problems in {}; give an id, or name the folder of problems with --problems",
            target.display(),
            workspace.problems.display()
        );
    }
    let ids = catalog.chosen(&arguments.ids)?;
    let problems: Vec<Result<Problem, Abort>> = (ids.iter())
        .map(|id| {
            let problem = catalog.load(id, &workspace.languages)?;
            // One that was asked for by name is not passed over for want of a reference.
            if !problem.is_native && !arguments.ids.is_empty() {
                return Err(Abort::Fault(format!("it is {FOREIGN}")));
            }
            if problem.reference.is_none() && !arguments.ids.is_empty() {
                return Err(Abort::no_reference(&problem));
            }
            Ok(problem)
        })
        .collect();

    let write = !arguments.check;
    let verb = if write { "Regenerating" } else { "Checking" };
    let work = |judge: JudgeContext, problem: &Problem| regenerate(judge, problem, arguments);
    let (surveys, mut status) =
        (arguments.common.runtime).on_each_problem(&workspace, &problems, &[], verb, work)?;

    let mut errors = Vec::new();
    for (id, survey) in ids.iter().zip(surveys) {
        match survey {
            Ok(None) => console::print(&format!("{}: {FOREIGN}\n", report::text::sanitize(id)))?,
            Ok(Some(survey)) => {
                let text = report::terminal::regen::render(id, &survey, write);
                console::print(&text)?;
                if arguments.check && !(survey.changes.is_empty() && survey.orphans.is_empty()) {
                    status = status.max(CommandStatus::Findings);
                    errors.push((format!("{id} is out of date"), text));
                }
            }
            Err(Abort::Cancelled) => {
                console::warning(&format!("{id}: interrupted, nothing written"))
            }
            Err(Abort::Fault(reason)) => {
                let title = format!("{id} was not regenerated");
                console::error(&format!("{title}: {reason}"));
                errors.push((title, report::text::sanitize(&reason)));
                status = status.max(CommandStatus::Incomplete);
            }
        }
    }
    github_actions::announce_errors(errors);
    Ok(status)
}

fn regenerate(
    judge: JudgeContext,
    problem: &Problem,
    arguments: &Arguments,
) -> Result<Option<Survey>, Abort> {
    if !problem.is_native {
        return Ok(None);
    }
    let survey = regen::survey(
        judge,
        problem,
        Visibility::from_reveal_flag(arguments.reveal),
    )?;
    if !arguments.check {
        survey.apply()?;
    }
    Ok(Some(survey))
}
