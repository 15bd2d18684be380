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
#[command(after_help = "Example:\n  grader init course")]
pub struct Arguments {
    /// Where to write it. What is there already is kept
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
}

pub fn run(Arguments { folder }: &Arguments) -> Result<CommandStatus> {
    let parts = scaffold::write_workspace(folder)?;
    console::print(&report::terminal::scaffold::workspace(folder, &parts))?;
    Ok(CommandStatus::AsExpected)
}
