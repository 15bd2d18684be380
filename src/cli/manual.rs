//! `grader completions` and `grader man`, both made from the definition of the command line.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Command};
use clap_complete::Shell;

use super::console;
use super::outcome::Outcome;
use crate::files::unknown_word;

/// Print a script that completes commands and flags in a shell
#[derive(Args)]
#[command(after_help = "Examples:
  grader completions bash > ~/.local/share/bash-completion/completions/grader
  grader completions fish > ~/.config/fish/completions/grader.fish")]
pub struct Completions {
    shell: Shell,
}

/// Print a man page, or write them all to a folder
#[derive(Args)]
#[command(after_help = "Examples:
  grader man grade | man -l -
  grader man --out ~/.local/share/man/man1")]
pub struct Man {
    /// The command to describe [default: the grader as a whole]
    #[arg(value_name = "COMMAND", conflicts_with = "out")]
    name: Option<String>,

    /// Write grader.1, and a page for each command, to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn completions(arguments: &Completions, mut definition: Command) -> Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definition, "grader", &mut script);
    console::print(&String::from_utf8(script)?)?;
    Ok(Outcome::AsExpected)
}

pub fn man(arguments: &Man, definition: Command) -> Result<Outcome> {
    let mut definition = definition.disable_help_subcommand(true);
    if let Some(folder) = &arguments.out {
        (fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(definition, folder)))
            .with_context(|| format!("cannot write the man pages to {}", folder.display()))?;
        return Ok(Outcome::AsExpected);
    }
    // This gives each command its full name.
    definition.build();
    let described = match &arguments.name {
        None => &definition,
        Some(name) => definition.find_subcommand(name).with_context(|| {
            let known = definition.get_subcommands().map(Command::get_name);
            unknown_word("command", name, &Vec::from_iter(known))
        })?,
    };
    let mut page = Vec::new();
    clap_mangen::Man::new(described.clone()).render(&mut page)?;
    console::print(&String::from_utf8(page)?)?;
    Ok(Outcome::AsExpected)
}
