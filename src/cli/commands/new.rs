//! `grader new`.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use crate::cli::console;
use crate::cli::flags::WorkspaceFlag;
use crate::cli::status::CommandStatus;
use crate::report;
use crate::setter::scaffold::{self, Template};

/// Write a tiny working problem, to make your own from
#[derive(Args)]
#[command(after_help = "Examples:\n  grader new two-sum\n  grader new mean --kind function")]
pub struct Arguments {
    /// The name of its folder, by which submissions name it
    #[arg(value_name = "ID")]
    id: String,

    /// What the submissions will be
    #[arg(long, value_enum, default_value_t)]
    kind: Kind,

    #[command(flatten)]
    workspace: WorkspaceFlag,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Kind {
    /// Programs that read their input and print only the answer
    #[default]
    Io,
    /// Programs that print prompts and labels around the answer
    Prompts,
    /// Functions, which the cases call
    Function,
    /// Programs that take arguments, use files and set an exit code
    Tool,
}

pub fn run(
    Arguments {
        id,
        kind,
        workspace,
    }: &Arguments,
) -> Result<CommandStatus> {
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
    let template = match kind {
        Kind::Io => Template::Io,
        Kind::Prompts => Template::Prompts,
        Kind::Function => Template::Function,
        Kind::Tool => Template::Tool,
    };
    let folder = scaffold::write_problem(&workspace.problems, id, template)?;
    console::print(&report::terminal::scaffold::problem(&folder, id, template))?;
    Ok(CommandStatus::AsExpected)
}
