//! `grader regen`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::cli::completion::Completes;
use crate::cli::flags::CommonFlags;
use crate::cli::github_actions::Annotation;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, github_actions, signals};
use crate::judge::{Abort, JudgeContext};
use crate::model::{Problem, Visibility};
use crate::problem::leftover_spec_message;
use crate::report;
use crate::setter::regen;
use crate::setter::regen::RegenPlan;

/// Why `regen` skips a problem that is not in the native format.
const NOT_NATIVE: &str =
    "it is in another format or a zip, which is never written; check it with `grader verify`";

/// Generate the inputs again, and rewrite the expected outputs from the reference solution
#[derive(Args)]
#[command(after_help = "Examples:
  # Update the test files of one problem after you change its reference or its cases.
  grader regen 12100
  # In CI, fail if any file is out of date.
  grader regen --check")]
pub struct Arguments {
    /// The problems to regenerate, by id or by folder [default: all]
    #[arg(value_name = "ID", add = Completes::ProblemIdOrPath)]
    ids: Vec<PathBuf>,

    /// Write nothing, and exit with 1 if a file is out of date, missing or left over
    #[arg(long)]
    check: bool,

    /// Show what the validator says about hidden test cases
    #[arg(long)]
    reveal: bool,

    #[command(flatten)]
    pub common: CommonFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.common.workspace.open()?;
    let catalog = workspace.catalog()?;
    for target in &arguments.ids {
        ensure!(
            !target.exists() || catalog.resolve_id(target).is_some(),
            "{} is not one of the problems in {}; give an id, or name the folder of problems with --problems",
            target.display(),
            workspace.problems.display()
        );
    }
    let ids = catalog.select_ids(&arguments.ids)?;
    let problems: Vec<Result<Problem, Abort>> = (ids.iter())
        .map(|id| {
            let problem = catalog.load(id, &workspace.languages)?;
            // A problem that cannot be regenerated is skipped, unless the user named it.
            if !problem.is_native && !arguments.ids.is_empty() {
                return Err(Abort::Fault(NOT_NATIVE.into()));
            }
            if problem.reference.is_none() && !arguments.ids.is_empty() {
                return Err(Abort::no_reference(&problem));
            }
            Ok(problem)
        })
        .collect();

    for problem in problems
        .iter()
        .flatten()
        .filter(|problem| problem.is_native)
    {
        for warning in problem
            .warnings
            .iter()
            .chain(&leftover_spec_message(problem))
        {
            console::warning(warning);
        }
    }

    let write = !arguments.check;
    let verb = if write { "Regenerating" } else { "Checking" };
    let work = |judge: JudgeContext, problem: &Problem| regenerate(judge, problem, arguments);
    let runtime = Runtime::start(
        &arguments.common.running,
        &workspace,
        problems.iter().flatten(),
        &[],
    )?;
    let plans = runtime.run_on_each_problem(&problems, verb, work);
    let mut status = signals::status();

    let mut errors = Vec::new();
    for (id, plan) in ids.iter().zip(plans) {
        match plan {
            Ok(None) => console::print(&format!("{}: {NOT_NATIVE}\n", report::text::sanitize(id)))?,
            Ok(Some(plan)) => {
                let text = report::terminal::regen::render(id, &plan, write);
                console::print(&text)?;
                if arguments.check && !plan.is_up_to_date() {
                    status = status.max(CommandStatus::Findings);
                    errors.push(Annotation {
                        title: format!("{id} is out of date"),
                        text,
                    });
                }
            }
            Err(Abort::Cancelled) => console::warning(&format!(
                "{id} was interrupted, and none of its files were written"
            )),
            Err(Abort::Fault(reason)) => {
                let title = format!("{id} was not regenerated");
                errors.push(Annotation::print_error(title, &reason));
                status = status.max(CommandStatus::Incomplete);
            }
        }
    }
    github_actions::announce_errors(&errors);
    Ok(status)
}

/// Returns `None` for a problem that is not in the native format.
fn regenerate(
    judge: JudgeContext,
    problem: &Problem,
    arguments: &Arguments,
) -> Result<Option<RegenPlan>, Abort> {
    if !problem.is_native {
        return Ok(None);
    }
    let plan = regen::plan(
        judge,
        problem,
        Visibility::from_reveal_flag(arguments.reveal),
    )?;
    if !arguments.check {
        plan.apply()?;
    }
    Ok(Some(plan))
}
