//! `grader init`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::console;
use crate::cli::status::CommandStatus;
use crate::report;
use crate::setter::scaffold;

/// Write a workspace with two problems, an example class and a CI workflow
#[derive(Args)]
#[command(after_help = "Examples:\n  grader init course\n  grader init term --course")]
pub struct Arguments {
    /// Where to write it. What is there already is kept
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,

    /// Write a small term instead: a roster, two assignments, their downloads and course.toml
    #[arg(long)]
    course: bool,
}

pub fn run(Arguments { folder, course }: &Arguments) -> Result<CommandStatus> {
    let (parts, next_command) = if *course {
        (scaffold::write_course(folder)?, "course")
    } else {
        (scaffold::write_workspace(folder)?, "grade")
    };
    console::print(&report::terminal::scaffold::workspace(
        folder,
        &parts,
        next_command,
    ))?;
    Ok(CommandStatus::AsExpected)
}
