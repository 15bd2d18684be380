//! `grader new`.

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::console;
use crate::cli::status::CommandStatus;
use crate::cli::workspace::WorkspaceArgs;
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
    place: WorkspaceArgs,
}

pub fn run(Arguments { id, place }: &Arguments) -> Result<CommandStatus> {
    let workspace = place.open()?;
    // An empty or missing folder has no catalog, and no id is taken there.
    if let Ok(catalog) = workspace.catalog() {
        if catalog.is_single {
            let problems = workspace.problems.display();
            bail!("{problems} is itself a problem; give --problems the folder that holds it");
        }
        let is_alike = |it: &&str| caseless::canonical_caseless_match_str(it, id);
        if let Some(taken) = catalog.ids().into_iter().find(is_alike) {
            let taken = catalog.require(taken)?.display();
            bail!("{taken} is there already; choose another id");
        }
    }
    let folder = scaffold::problem(&workspace.problems, id)?;
    console::print(&report::terminal::scaffold::problem(&folder, id))?;
    Ok(CommandStatus::AsExpected)
}
