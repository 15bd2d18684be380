//! `grader doctor`.

use anyhow::Result;
use clap::Args;
use rayon::prelude::*;

use crate::cli::flags::{RunFlags, WorkspaceFlag};
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::judge::{JudgeContext, try_language};
use crate::report;
use crate::report::Progress;
use crate::report::terminal::doctor::Diagnosis;
use crate::sandbox;

/// Check which languages work on this machine, and how it can confine programs
#[derive(Args)]
#[command(after_help = "Examples:
  # See which compilers are missing, and how to install them.
  grader doctor")]
pub struct Arguments {
    #[command(flatten)]
    workspace: WorkspaceFlag,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.workspace.open()?;
    let backends = sandbox::try_backends(&[workspace.problems.clone(), workspace.submissions()])?;
    let languages = workspace.languages.source_languages();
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
    // The test programs come from the recipes, so they are run even where they cannot be confined.
    let flags = RunFlags::for_probes(backends.iter().all(|trial| trial.result.is_err()));
    let probes = Runtime::start(&flags, &workspace, [], &[])?.run(try_all);
    if let interrupted @ CommandStatus::Interrupted { .. } = signals::status() {
        return Ok(interrupted);
    }
    let diagnosis = Diagnosis {
        system: sandbox::system_name(),
        backends,
        probes,
    };
    console::print(&report::terminal::doctor::render(&diagnosis))?;
    Ok(CommandStatus::of(diagnosis.can_grade(), true))
}
