//! `grader kit`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::cli::completion::Completes;
use crate::cli::console;
use crate::cli::flags::WorkspaceFlag;
use crate::cli::status::CommandStatus;
use crate::report::terminal;
use crate::setter::kit;

/// Write a practice workspace for students, with the statements and samples but no hidden test cases
#[derive(Args)]
#[command(after_help = "Examples:
  # Put the problems area and mean into the new folder hw1-kit.
  grader kit hw1-kit area mean")]
pub struct Arguments {
    /// The folder to write, which must be new or empty
    #[arg(value_name = "OUT")]
    out: PathBuf,

    /// The problems to include, by id or by folder [default: all]
    #[arg(value_name = "ID", add = Completes::ProblemIdOrPath)]
    ids: Vec<PathBuf>,

    #[command(flatten)]
    workspace: WorkspaceFlag,
}

pub fn run(
    Arguments {
        out,
        ids,
        workspace,
    }: &Arguments,
) -> Result<CommandStatus> {
    let workspace = workspace.open()?;
    let catalog = workspace.catalog()?;
    let ids = catalog.select_ids(ids)?;
    let problems = kit::write(
        out,
        &ids,
        &catalog,
        &workspace.languages,
        &workspace.config_file(),
    )?;
    for problem in &problems {
        for notice in &problem.notices {
            console::warning(&format!("{}: {notice}", problem.id));
        }
    }
    console::print(&terminal::scaffold::kit(out, &problems))?;
    Ok(CommandStatus::AsExpected)
}
