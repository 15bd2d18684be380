//! `grader cache`, and where the cache is for every command.

use std::path::PathBuf;
use std::{env, io};

use anyhow::{Context, Result};
use clap::Args;

use crate::cache;
use crate::cache::{Cache, Usage};
use crate::cli::console;
use crate::cli::status::CommandStatus;
use crate::model::MIB;
use crate::report::text::sanitize;

/// Show where the cache of builds and results is and what it holds, or clear it
#[derive(Args)]
#[command(after_help = "Example:\n  grader cache --clear")]
pub struct Arguments {
    /// Remove every entry
    #[arg(long)]
    clear: bool,

    #[command(flatten)]
    location: Location,
}

#[derive(Args, Default)]
pub struct Location {
    /// Where the cache is [default: $XDG_CACHE_HOME/grader, or ~/.cache/grader]
    #[arg(long, value_name = "DIR")]
    cache_dir: Option<PathBuf>,
}

impl Location {
    pub fn folder(&self) -> Option<PathBuf> {
        // The XDG specification has a relative path ignored.
        let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from);
        let usual = || env::home_dir().map(|home| home.join(".cache"));
        let default = chosen.filter(|it| it.is_absolute()).or_else(usual);
        (self.cache_dir.clone()).or(default.map(|it| it.join("grader")))
    }

    /// One that cannot be used costs only speed.
    pub fn open(&self, size_limit: u64) -> Cache {
        let opened = self.folder().map(|folder| Cache::open(&folder, size_limit));
        (opened.and_then(|it| it.map_err(|error| self.warn(&error)).ok())).unwrap_or_default()
    }

    pub fn warn(&self, error: &io::Error) {
        console::warning(&format!(
            "cannot write to the cache in {}: {error}; results are not affected. Give --cache-dir or --no-cache",
            self.folder().unwrap_or_default().display()
        ));
    }
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let folder =
        (arguments.location.folder()).context("there is no home folder; give --cache-dir")?;
    let shown = sanitize(&folder.to_string_lossy());
    let (verb, done, usage) = match arguments.clear {
        true => ("clear", "removed ", cache::clear(&folder)),
        false => ("read", "", cache::usage(&folder)),
    };
    let Usage { entries, bytes } =
        usage.with_context(|| format!("cannot {verb} the cache in {shown}"))?;
    let noun = if entries == 1 { "entry" } else { "entries" };
    let size = bytes as f64 / MIB as f64;
    console::print(&format!("{shown}: {done}{entries} {noun}, {size:.1} MiB\n"))?;
    Ok(CommandStatus::AsExpected)
}
