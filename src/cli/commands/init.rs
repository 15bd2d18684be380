//! `grader init`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use crate::cli::flags::RunFlags;
use crate::cli::runtime::Runtime;
use crate::cli::status::CommandStatus;
use crate::cli::{console, signals};
use crate::pipeline::Workspace;
use crate::report::terminal;
use crate::setter::example_class::{self, MissingLanguage};
use crate::setter::scaffold;

/// Create an example workspace with two problems, some submissions and a CI workflow
#[derive(Args)]
#[command(after_help = "Examples:
  # Create a workspace in the folder `course`.
  grader init course
  # Create an example term to try `grader course` on.
  grader init term --course")]
pub struct Arguments {
    /// The folder to write to. Files that already exist are kept
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,

    /// Create a small term instead, with a roster, two assignments, their downloads and course.toml
    #[arg(long)]
    course: bool,

    /// Write only a made-up class's download and worksheet, for following the teacher's guide
    #[arg(long, conflicts_with = "course")]
    practice: bool,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let folder = &arguments.folder;
    if arguments.course || arguments.practice {
        let (parts, next_step) = if arguments.course {
            (scaffold::write_course(folder)?, "grader course")
        } else {
            let next_step = "# write the exercise, as in step 2 of the teacher's guide";
            (scaffold::write_practice_class(folder)?, next_step)
        };
        console::print(&terminal::scaffold::workspace(
            folder,
            &parts,
            &[],
            next_step,
        ))?;
        return Ok(CommandStatus::AsExpected);
    }

    let mut parts = scaffold::write_workspace(folder)?;
    let mut missing = Vec::new();
    if !example_class::is_present(folder) {
        missing = missing_languages(folder).unwrap_or_else(|error| {
            console::warning(&format!(
                "cannot find out which languages work here, so the whole example class is written: {error:#}"
            ));
            Vec::new()
        });
    }
    // After an interrupt, languages that work would count as missing.
    if signals::was_caught() {
        return Ok(signals::status());
    }
    let class = example_class::write(folder, &missing)?;
    let next_step = if class.is_some() {
        "grader grade"
    } else {
        "grader doctor"
    };
    parts.extend(class);
    console::print(&terminal::scaffold::workspace(
        folder, &parts, &missing, next_step,
    ))?;
    Ok(signals::status())
}

fn missing_languages(folder: &Path) -> Result<Vec<MissingLanguage>> {
    let workspace = Workspace::open(Some(folder))?;
    let [confined, unconfined] = [false, true].map(RunFlags::for_probes);
    // As in `doctor`, the test programs are the grader's own, so they are run even where they cannot
    // be confined.
    let runtime = Runtime::start(&confined, &workspace, [], &[])
        .or_else(|_| Runtime::start(&unconfined, &workspace, [], &[]))?;
    Ok(runtime.run(|judge| example_class::missing_languages(judge, &workspace.languages)))
}
