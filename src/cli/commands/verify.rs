//! `grader verify`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::runtime::Common;
use crate::cli::status::CommandStatus;
use crate::cli::{console, github_actions};
use crate::judge::{Abort, JudgeContext};
use crate::model::{Problem, Visibility};
use crate::problem::Catalog;
use crate::report;
use crate::setter::verify::verify;

/// Check problems: inputs are valid, outputs are fresh, and known solutions get their verdicts
#[derive(Args)]
#[command(after_help = "Examples:
  grader verify
  grader verify 12100 contest/gears.zip")]
pub struct Arguments {
    /// Ids, or paths of problems or of folders of them [default: all of the workspace's]
    #[arg(value_name = "ID or PATH")]
    targets: Vec<PathBuf>,

    /// Show what checkers and validators say of hidden cases
    #[arg(long)]
    reveal: bool,

    #[command(flatten)]
    pub common: Common,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.common.place.open()?;
    let own = workspace.catalog();
    let is_elsewhere = |target: &PathBuf| {
        target.exists() && !own.as_ref().is_ok_and(|it| it.id_of(target).is_some())
    };
    let (paths, given): (Vec<_>, Vec<_>) =
        arguments.targets.iter().cloned().partition(is_elsewhere);
    // A catalog keeps what it has unpacked, so all must last until the end.
    let others: Vec<_> = paths
        .iter()
        .map(|it| Catalog::open(it))
        .collect::<Result<_>>()?;

    let mut wanted = Vec::new();
    let own = match paths.is_empty() || !given.is_empty() {
        true => Some(own?),
        false => None,
    };
    if let Some(own) = &own {
        wanted.extend(own.chosen(&given)?.into_iter().map(|id| (id, own)));
    }
    wanted.extend(
        others
            .iter()
            .flat_map(|catalog| catalog.ids().into_iter().map(move |id| (id, catalog))),
    );
    let problems: Vec<Result<Problem, Abort>> = (wanted
        .iter()
        .map(|(id, catalog)| Ok(catalog.load(id, &workspace.languages)?)))
    .collect();

    let work = |judge: JudgeContext, problem: &Problem| {
        verify(
            judge,
            problem,
            Visibility::from_reveal_flag(arguments.reveal),
        )
    };
    let (results, mut status) = (arguments.common.runtime).on_each_problem(
        &workspace,
        &problems,
        &paths,
        "Verifying",
        work,
    )?;

    let mut errors = Vec::new();
    for ((id, _), result) in wanted.iter().zip(results) {
        status = status.max(match result {
            Ok(found) => {
                let text = report::terminal::verify::render(id, &found);
                console::print(&text)?;
                let status = CommandStatus::of(!found.has_judge_error(), found.fault_count() == 0);
                if status != CommandStatus::AsExpected {
                    errors.push((format!("{id} does not verify"), text));
                }
                status
            }
            Err(Abort::Cancelled) => {
                console::warning(&format!("{id}: interrupted, not verified"));
                CommandStatus::Incomplete
            }
            Err(abort) => {
                let title = format!("{id} was not verified");
                console::error(&format!("{title}: {abort}"));
                errors.push((title, report::text::sanitize(&abort.to_string())));
                CommandStatus::Incomplete
            }
        });
    }
    github_actions::announce_errors(errors);
    Ok(status)
}
