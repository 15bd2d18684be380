//! `grader verify`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use super::outcome::Outcome;
use super::runtime::Common;
use super::{actions, console, regen};
use crate::author::verify::verify;
use crate::judge::Halt;
use crate::model::Problem;
use crate::problem::Catalog;
use crate::report::{self, Progress};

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

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = arguments.common.place.open()?;
    let own = workspace.catalog();
    let id_of = |target: &'_ Path| regen::id_of(own.as_ref().ok()?, target).map(String::from);
    // A catalog keeps what it has unpacked, so all must last until the end.
    let paths: Vec<_> = arguments
        .targets
        .iter()
        .filter(|it| id_of(it).is_none() && it.exists())
        .cloned()
        .collect();
    let others: Vec<_> = paths
        .iter()
        .map(|it| Catalog::open(it))
        .collect::<Result<_>>()?;

    let mut wanted = Vec::new();
    let own = match arguments.targets.is_empty() || paths.len() < arguments.targets.len() {
        true => Some(own?),
        false => None,
    };
    if let Some(own) = &own {
        let given = arguments.targets.iter().filter(|it| !paths.contains(it));
        let given: Vec<_> = given
            .map(|it| regen::id_of(own, it).map_or(it.to_string_lossy(), Into::into))
            .collect();
        given.iter().try_for_each(|id| own.require(id).map(drop))?;
        let ids = own
            .ids()
            .into_iter()
            .filter(|id| given.is_empty() || given.iter().any(|it| it == id));
        wanted.extend(ids.map(|id| (id, own)));
    }
    wanted.extend(
        others
            .iter()
            .flat_map(|catalog| catalog.ids().into_iter().map(move |id| (id, catalog))),
    );
    let problems: Vec<Result<Problem, Halt>> = (wanted
        .iter()
        .map(|(id, catalog)| Ok(catalog.load(id, &workspace.languages)?)))
    .collect();

    let (results, mut outcome) = arguments.common.runtime.with_judge(
        &workspace,
        problems.iter().flatten(),
        &paths,
        |judge| {
            let progress = Progress::start(
                "Verifying",
                problems.len(),
                "problem",
                problems.len() as u64,
            );
            let results = problems.par_iter().with_max_len(1).map(|problem| {
                let result = problem
                    .as_ref()
                    .map_err(Halt::clone)
                    .and_then(|it| verify(judge, it, arguments.reveal));
                progress.step();
                result
            });
            results.collect::<Vec<_>>()
        },
    )?;

    let mut errors = Vec::new();
    for ((id, _), result) in wanted.iter().zip(results) {
        outcome = outcome.max(match result {
            Ok(found) => {
                let text = report::verify::render(id, &found);
                console::print(&text)?;
                let outcome = Outcome::of(!found.has_judge_error(), found.fault_count() == 0);
                if outcome != Outcome::AsExpected {
                    errors.push((format!("{id} does not verify"), text));
                }
                outcome
            }
            Err(Halt::Cancelled) => {
                console::warning(&format!("{id}: interrupted, not verified"));
                Outcome::Incomplete
            }
            Err(halt) => {
                let title = format!("{id} was not verified");
                console::error(&format!("{title}: {halt}"));
                errors.push((title, report::text::plain(&halt.to_string())));
                Outcome::Incomplete
            }
        });
    }
    actions::announce_errors(errors);
    Ok(outcome)
}
