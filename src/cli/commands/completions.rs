//! `grader completions`.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;

use crate::cli::status::CommandStatus;
use crate::cli::{completion, console};

/// Print a script that lets the Tab key complete commands, flags and problem ids
#[derive(Args)]
#[command(after_help = "Examples:
  # Install the completions for bash, and then open a new terminal.
  mkdir -p ~/.local/share/bash-completion/completions
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  # Install them for fish.
  mkdir -p ~/.config/fish/completions
  grader completions fish > ~/.config/fish/completions/grader.fish")]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(arguments: &Arguments, definition: Command) -> Result<CommandStatus> {
    console::print(&completion::script(arguments.shell, definition)?)?;
    Ok(CommandStatus::AsExpected)
}
