//! The flags of `grader grade`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::flags::{CommonFlags, SearchFlags, TimeoutFlags};
use crate::cli::outputs::ReportFlags;
use crate::model::AttemptPolicy;
use crate::shard::ShardSelector;
use crate::submission::{Pattern, ZipEncoding};

/// Grade source files, executables, and folders or zips of them
#[derive(Args)]
#[command(after_help = "Examples:
  grader grade submissions --json report.json
  grader grade moodle-download.zip --dry-run
  grader grade download.zip --roster worksheet.csv --sheet marked.csv --feedback feedback.zip
  grader grade solution.cpp --problem 12100 --reveal
  grader grade 12100.py --watch --explain")]
pub struct Arguments {
    /// Files, folders or zips to grade [default: the workspace's `submissions`]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,

    /// Take every submission as one for this problem
    #[arg(long, value_name = "ID")]
    pub problem: Option<String>,

    /// Where a path holds the author, as in '{problem}_{author}.*'; also takes {id} and *
    #[arg(long, value_name = "PATTERN")]
    pub pattern: Option<Pattern>,

    /// The encoding of file names in zips that do not use UTF-8, such as cp949 or shift_jis
    #[arg(long, value_name = "NAME")]
    pub zip_encoding: Option<ZipEncoding>,

    /// Which of an author's attempts at a problem counts on the scoreboard
    #[arg(long, value_name = "WHICH", value_enum, default_value_t)]
    pub attempt: AttemptFlag,

    /// List whose each file is taken to be and for which problem, and run nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Grade again each time a submission or its problem is saved, until Ctrl-C
    #[arg(long, conflicts_with_all = ["dry_run", "shard", "deadline"])]
    pub watch: bool,

    /// Find a small input that shows why each failing submission fails
    #[arg(long)]
    pub explain: bool,

    /// As --explain, and try accepted submissions too, to find holes in the cases
    #[arg(long)]
    pub stress: bool,

    /// Add a few hidden cases that catch every accepted submission that --stress exposes
    #[arg(long, requires = "stress", conflicts_with_all = ["dry_run", "watch", "shard"])]
    pub save: bool,

    #[command(flatten)]
    pub search: SearchFlags,

    /// Go on after a submission's first failing case
    #[arg(long)]
    pub all_cases: bool,

    /// Take every answer from the reference, and point out .out files that differ
    #[arg(long)]
    pub against_reference: bool,

    /// Show the data of hidden cases
    #[arg(long)]
    pub reveal: bool,

    /// Grade share I (from 1) of N; `grader merge` joins their JSON reports
    #[arg(long, value_name = "I/N", conflicts_with = "roster")]
    pub shard: Option<ShardSelector>,

    #[command(flatten)]
    pub common: CommonFlags,

    #[command(flatten)]
    pub timeouts: TimeoutFlags,

    #[command(flatten)]
    pub reports: ReportFlags,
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
