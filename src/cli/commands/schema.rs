//! `grader schema`.

use anyhow::Result;
use clap::{Args, ValueEnum};

use crate::cli::console;
use crate::cli::status::CommandStatus;
use crate::marks::Course;
use crate::report::export::json;
use crate::{language, problem};

/// Print the JSON Schema of a settings file or of the report, for an editor or a script
#[derive(Args)]
#[command(after_help = "Examples:
  # Save the schema of problem.toml, so that an editor can check and explain its keys.
  grader schema problem > problem.schema.json
  # Read what each field of a --json report means.
  grader schema report | less")]
pub struct Arguments {
    /// The file to describe: one of the four .toml files, or the report that --json writes
    #[arg(value_name = "NAME")]
    file: DescribedFile,
}

#[derive(Clone, Copy, ValueEnum)]
enum DescribedFile {
    Problem,
    Cases,
    Course,
    Grader,
    Report,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let schema = match arguments.file {
        DescribedFile::Problem => problem::manifest_schema(),
        DescribedFile::Cases => problem::case_table_schema(),
        DescribedFile::Course => Course::schema(),
        DescribedFile::Grader => language::config_schema(),
        DescribedFile::Report => json::report_schema(),
    };
    console::print(&(serde_json::to_string_pretty(&schema)? + "\n"))?;
    Ok(CommandStatus::AsExpected)
}
