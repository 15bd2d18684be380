//! `grader merge`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use crate::cli::outputs::{Format, Outputs, ReportFlags};
use crate::cli::status::CommandStatus;
use crate::files::display_name;
use crate::report::export::json;
use crate::shard::{SavedReport, merge};

/// Join the shards of a run, or render a saved report again
#[derive(Args)]
#[command(after_help = "Examples:
  grader merge shard-*.json --json report.json
  grader merge report.json --csv grades.csv
  grader merge report.json --roster worksheet.csv --sheet marked.csv")]
pub struct Arguments {
    /// What `grade --json` wrote: every shard of one run, or one whole report
    #[arg(value_name = "REPORT.json", required = true)]
    paths: Vec<PathBuf>,

    /// Exit 0 in place of 1
    #[arg(long)]
    pub exit_zero: bool,

    #[command(flatten)]
    reports: ReportFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let outputs = Outputs::open(&arguments.reports, None)?;
    // Only the JSON report may replace an input, because only it keeps everything.
    outputs.refuse_to_overwrite_inputs(&arguments.paths, Some(Format::Json))?;
    let read = |path: &PathBuf| {
        Ok(SavedReport {
            file_name: display_name(path),
            report: json::read(path)?,
        })
    };
    // The results are collected in two steps, so that the error is always that of the first bad file.
    let saved: Vec<Result<_>> = arguments.paths.par_iter().map(read).collect();
    outputs.publish(merge(saved.into_iter().collect::<Result<_>>()?)?)
}
