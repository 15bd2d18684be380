//! The flags of `grader grade`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::completion::Completes;
use crate::cli::flags::heading::{FINDING, MARKS, RUNNING, SEARCH};
use crate::cli::flags::{CommonFlags, SearchFlags, TimeoutFlags};
use crate::cli::outputs::ReportFlags;
use crate::model::AttemptPolicy;
use crate::shard::ShardSelector;
use crate::submission::{Pattern, ZipEncoding};

/// Grade submissions: source files, executables, or folders and zips of them
#[derive(Args)]
#[command(after_help = "Examples:
  # Grade everything in the workspace's submissions folder, and write a web page.
  grader grade --html report.html
  # Grade one solution again at each save, and look for a small input that it fails on.
  grader grade solution.cpp --problem 12100 --watch --explain
  # Check that each file of a download is matched to the right author and problem.
  grader grade download.zip --dry-run
  # Turn a download into marks and feedback that are ready to upload.
  grader grade download.zip --roster worksheet.csv --sheet marked.csv --feedback feedback.zip")]
pub struct Arguments {
    /// The files, folders or zips to grade [default: the workspace's `submissions` folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Grade every submission against this problem, whatever its file is called
    #[arg(long, value_name = "ID", add = Completes::ProblemId)]
    pub problem: Option<String>,

    /// List the author and the problem of each submission, and run nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Find a small input that shows why each failing submission fails
    #[arg(long)]
    pub explain: bool,

    /// Grade again each time a submission or its problem is saved, until you press Ctrl-C
    #[arg(long, conflicts_with_all = ["dry_run", "shard", "deadline"])]
    pub watch: bool,

    /// Run every test case, even after a submission has failed one
    #[arg(long)]
    pub all_cases: bool,

    /// Show the inputs and outputs of hidden test cases
    #[arg(long)]
    pub reveal: bool,

    /// Take every expected output from the reference solution, and point out .out files that differ
    #[arg(long)]
    pub against_reference: bool,

    #[command(flatten)]
    pub reports: ReportFlags,

    /// Choose which attempt counts if an author handed in a problem more than once
    #[arg(long, value_name = "WHICH", value_enum, default_value_t, help_heading = MARKS)]
    pub attempt: AttemptFlag,

    /// Read the author from each path with a pattern such as '{problem}_{author}.*'. It may also use {id} and *
    #[arg(long, value_name = "PATTERN", help_heading = FINDING)]
    pub pattern: Option<Pattern>,

    /// Use this encoding, such as cp949 or shift_jis, for file names in zips that do not use UTF-8
    #[arg(long, value_name = "NAME", help_heading = FINDING)]
    pub zip_encoding: Option<ZipEncoding>,

    /// Do what --explain does, and also search accepted submissions for bugs that the test cases miss
    #[arg(long, help_heading = SEARCH)]
    pub stress: bool,

    /// With --stress, add a few hidden test cases that catch the bugs found in accepted submissions
    #[arg(long, requires = "stress", conflicts_with_all = ["dry_run", "watch", "shard"], help_heading = SEARCH)]
    pub save: bool,

    #[command(flatten)]
    pub search: SearchFlags,

    #[command(flatten)]
    pub timeouts: TimeoutFlags,

    #[command(flatten)]
    pub common: CommonFlags,

    /// Split the work into N parts and grade only part I, counted from 1. `grader merge` joins the JSON reports
    #[arg(long, value_name = "I/N", conflicts_with = "roster", help_heading = RUNNING)]
    pub shard: Option<ShardSelector>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum AttemptFlag {
    #[default]
    Best,
    Last,
}

impl From<AttemptFlag> for AttemptPolicy {
    fn from(flag: AttemptFlag) -> Self {
        match flag {
            AttemptFlag::Best => Self::Best,
            AttemptFlag::Last => Self::Last,
        }
    }
}
