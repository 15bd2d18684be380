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

/// Join the shards of a run, or write other reports from a saved JSON report
#[derive(Args)]
#[command(after_help = "Examples:
  # Join the reports of `grade --shard` into one report.
  grader merge shard-*.json --json report.json
  # Write a gradebook from a saved report, without grading again.
  grader merge report.json --csv grades.csv
  # Fill in the course platform's sheet from a saved report.
  grader merge report.json --roster worksheet.csv --sheet marked.csv")]
pub struct Arguments {
    /// The files that `grade --json` wrote: every shard of one run, or one whole report
    #[arg(value_name = "REPORT.json", required = true)]
    paths: Vec<PathBuf>,

    /// Exit with 0 instead of 1 when a submission failed. Errors still exit with 2
    #[arg(long)]
    pub exit_zero: bool,

    #[command(flatten)]
    reports: ReportFlags,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let outputs = Outputs::open(&arguments.reports, None)?;
    // Only the JSON report may replace an input, because only it keeps everything.
    outputs.refuse_to_overwrite_inputs(&arguments.paths, Some(Format::Json))?;
    let roster = arguments.reports.read_roster()?;
    let class = arguments.reports.class(roster.as_ref())?;
    let read = |path: &PathBuf| {
        Ok(SavedReport {
            file_name: display_name(path),
            report: json::read(path)?,
        })
    };
    // The results are collected in two steps, so that the error is always that of the first bad file.
    let saved: Vec<Result<_>> = arguments.paths.par_iter().map(read).collect();
    let report = merge(saved.into_iter().collect::<Result<_>>()?)?;
    outputs.publish(report, class.as_ref())
}
