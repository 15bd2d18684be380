//! `grader merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use crate::cli::outputs;
use crate::cli::status::CommandStatus;
use crate::files::display_name;
use crate::report::export::json;
use crate::shard::merge::{Saved, merge};

/// Join the shards of a run, or render a saved report again
#[derive(Args)]
#[command(after_help = "Examples:
  grader merge shard-*.json --json report.json
  grader merge report.json --csv grades.csv")]
pub struct Arguments {
    /// What `grade --json` wrote: every shard of one run, or one whole report
    #[arg(value_name = "REPORT.json", required = true)]
    paths: Vec<PathBuf>,

    /// Exit 0 in place of 1
    #[arg(long)]
    pub exit_zero: bool,

    #[command(flatten)]
    reports: outputs::Flags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let outputs = arguments.reports.open()?;
    let read_from: Vec<_> = arguments
        .paths
        .iter()
        .flat_map(|it| it.canonicalize())
        .collect();
    outputs.spare(|flag, path| {
        flag != outputs::JSON && path.canonicalize().is_ok_and(|it| read_from.contains(&it))
    })?;
    let read = |path: &PathBuf| {
        Ok(Saved {
            name: display_name(path),
            report: json::read(path)?,
        })
    };
    // Collected in two steps, so that the error is always that of the first bad file.
    let saved: Vec<Result<_>> = arguments.paths.par_iter().map(read).collect();
    outputs.publish(&merge(saved.into_iter().collect::<Result<_>>()?)?)
}
