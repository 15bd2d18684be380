//! `grader new`.

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::console;
use crate::cli::flags::WorkspaceFlag;
use crate::cli::status::CommandStatus;
use crate::report;
use crate::setter::scaffold;

/// Write a tiny working problem, to make your own from
#[derive(Args)]
#[command(after_help = "Example:\n  grader new two-sum")]
pub struct Arguments {
    /// The name of its folder, by which submissions name it
    #[arg(value_name = "ID")]
    id: String,

    #[command(flatten)]
    workspace: WorkspaceFlag,
}

pub fn run(Arguments { id, workspace }: &Arguments) -> Result<CommandStatus> {
    let workspace = workspace.open()?;
    // An empty or missing folder has no catalog, and so every id is free.
    if let Ok(catalog) = workspace.catalog() {
        if catalog.is_single {
            let problems = workspace.problems.display();
            bail!("{problems} is itself a problem; give --problems the folder that holds it");
        }
        let matches_id = |existing: &&str| caseless::canonical_caseless_match_str(existing, id);
        if let Some(taken) = catalog.ids().into_iter().find(matches_id) {
            let taken = catalog.path_of(taken)?.display();
            bail!("{taken} is there already; choose another id");
        }
    }
    let folder = scaffold::write_problem(&workspace.problems, id)?;
    console::print(&report::terminal::scaffold::problem(&folder, id))?;
    Ok(CommandStatus::AsExpected)
}
