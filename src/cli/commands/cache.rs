//! `grader cache`.

use anyhow::{Context, Result};
use clap::Args;

use crate::cache;
use crate::cache::Usage;
use crate::cli::console;
use crate::cli::flags::CacheFlag;
use crate::cli::status::CommandStatus;
use crate::model::MIB;
use crate::report::text::sanitize;

/// Show the place and size of the cache of compiled programs and results, or clear it
#[derive(Args)]
#[command(after_help = "Examples:
  # See where the cache is and how large it is.
  grader cache
  # Free the space that it uses.
  grader cache --clear")]
pub struct Arguments {
    /// Remove everything from the cache
    #[arg(long)]
    clear: bool,

    #[command(flatten)]
    cache: CacheFlag,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let folder = arguments
        .cache
        .folder()
        .context("there is no home folder; give --cache-dir")?;
    let shown = sanitize(&folder.to_string_lossy());
    let (verb, prefix, usage) = if arguments.clear {
        ("clear", "removed ", cache::clear(&folder))
    } else {
        ("read", "", cache::usage(&folder))
    };
    let Usage { entries, bytes } =
        usage.with_context(|| format!("cannot {verb} the cache in {shown}"))?;
    let noun = if entries == 1 { "entry" } else { "entries" };
    let size = bytes as f64 / MIB as f64;
    console::print(&format!(
        "{shown}: {prefix}{entries} {noun}, {size:.1} MiB\n"
    ))?;
    Ok(CommandStatus::AsExpected)
}
