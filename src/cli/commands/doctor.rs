//! `grader doctor`.

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use crate::cli::console;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::workspace::WorkspaceArgs;
use crate::judge::{JudgeContext, try_language};
use crate::report;
use crate::report::Progress;
use crate::report::terminal::doctor::Checkup;
use crate::sandbox::Kernel;

/// Show how this machine can confine programs, and which languages work on it
#[derive(Args)]
#[command(after_help = "Example:\n  grader doctor")]
pub struct Arguments {
    #[command(flatten)]
    place: WorkspaceArgs,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.place.open()?;
    let kernel = Kernel::examine();
    let languages = workspace.languages.with_sources();
    let try_all = |judge: JudgeContext| {
        let count = languages.len();
        let progress = Progress::start("Trying", count, "language", count as u64);
        let probes = languages.par_iter().with_max_len(1).map(|&language| {
            let probe = try_language(judge, language);
            progress.step();
            (language.to_owned(), probe)
        });
        probes.collect()
    };
    // The programs are the recipes' own, so they are tried even where they cannot be confined.
    let runtime = Runtime::without_cache(kernel.can_confine());
    let (probes, interrupted) = runtime.with_judge(&workspace, [].into_iter(), &[], try_all)?;
    if interrupted != CommandStatus::AsExpected {
        return Ok(interrupted);
    }
    let checkup = Checkup { kernel, probes };
    console::print(&report::terminal::doctor::render(&checkup))?;
    Ok(CommandStatus::of(checkup.is_fit(), true))
}
