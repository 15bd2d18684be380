//! `grader man`. The pages are made from the definition of the command line.

use std::path::PathBuf;
use std::{fs, io};

use anyhow::{Context, Result};
use clap::{Args, Command};
use clap_mangen::roff::{Roff, roman};

use crate::cli::console;
use crate::cli::status::CommandStatus;
use crate::files::unknown_name_message;

/// Print a man page, or write all the man pages to a folder
#[derive(Args)]
#[command(after_help = "Examples:
  # Read the page of `grader grade`.
  grader man grade | man -l -
  # Install the pages, so that `man grader` works.
  grader man --out ~/.local/share/man/man1")]
pub struct Arguments {
    /// The command to describe [default: the grader as a whole]
    #[arg(value_name = "COMMAND", conflicts_with = "out")]
    name: Option<String>,

    /// Write grader.1, and a page for each command, to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, definition: Command) -> Result<CommandStatus> {
    let mut definition = definition.disable_help_subcommand(true);
    // Building the definition gives each subcommand its full name, such as `grader-grade`.
    definition.build();
    if let Some(folder) = &arguments.out {
        let write = |command: &Command| {
            let name = command.get_display_name().unwrap_or(command.get_name());
            fs::write(folder.join(format!("{name}.1")), page(command)?)
        };
        let mut commands = definition.get_subcommands().chain([&definition]);
        fs::create_dir_all(folder)
            .and_then(|()| commands.try_for_each(write))
            .with_context(|| format!("cannot write the man pages to {}", folder.display()))?;
        return Ok(CommandStatus::AsExpected);
    }
    let described = match &arguments.name {
        None => &definition,
        Some(name) => definition.find_subcommand(name).with_context(|| {
            let known = definition.get_subcommands().map(Command::get_name);
            unknown_name_message("command", name, &Vec::from_iter(known))
        })?,
    };
    console::print(&String::from_utf8(page(described)?)?)?;
    Ok(CommandStatus::AsExpected)
}

fn page(command: &Command) -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    // Left to clap_mangen, the examples would run together under the heading EXTRA.
    clap_mangen::Man::new(command.clone().after_help(None::<&str>))
        // An empty date is left out, and the version would take its place.
        .date("\"\"")
        .source(concat!("grader ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    if let Some(examples) = command.get_after_help() {
        let mut section = Roff::new();
        section.control("SH", ["EXAMPLES"]).control("nf", []);
        for line in examples.to_string().lines().skip(1) {
            section.text([roman(line.trim_start())]);
        }
        section.control("fi", []).to_writer(&mut page)?;
    }
    Ok(page)
}
