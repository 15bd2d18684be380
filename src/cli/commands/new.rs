//! `grader new`.

use anyhow::{Result, bail};
use clap::{Args, ValueEnum};

use crate::cli::console;
use crate::cli::flags::WorkspaceFlag;
use crate::cli::status::CommandStatus;
use crate::report;
use crate::setter::scaffold::{self, Template};

/// Create a small working problem that you can edit into your own
#[derive(Args)]
#[command(after_help = "Examples:
  # Create problems/two-sum, whose programs read input and print the answer.
  grader new two-sum
  # Create a problem for which students write a function.
  grader new mean --kind function")]
pub struct Arguments {
    /// The problem's id, which is the name of its folder and of the files that students hand in
    #[arg(value_name = "ID")]
    id: String,

    /// The kind of program that students will write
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
    /// Functions that the test cases call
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
            bail!("{taken} already exists; choose another id");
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
