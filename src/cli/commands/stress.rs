//! `grader stress`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::console;
use crate::cli::discover::discover;
use crate::cli::runtime::Common;
use crate::cli::search_flags::SearchFlags;
use crate::cli::status::CommandStatus;
use crate::files::display_name;
use crate::judge::{Abort, BuildOutcome, JudgeContext, PreparedProblem, Regenerate};
use crate::model::{Problem, Source, Visibility};
use crate::problem::add_included;
use crate::report;
use crate::report::Progress;
use crate::stress::{CounterexampleWriter, SearchEvent, Searcher};

/// Find a small input that a submission fails on
#[derive(Args)]
#[command(after_help = "Examples:
  grader stress 12100.cpp
  grader stress solution.py --problem 14891 --seed 7 --out found")]
pub struct Arguments {
    /// The submission: a source file, an executable, or the folder of one program
    #[arg(value_name = "FILE")]
    path: PathBuf,

    /// The problem, if the name does not say
    #[arg(long, value_name = "ID")]
    problem: Option<String>,

    #[command(flatten)]
    search: SearchFlags,

    /// Write counterexample.in and counterexample.out to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Add the counterexample to the problem's hidden cases
    #[arg(long)]
    save: bool,

    /// Let the counterexample be the input of a hidden case, as --save does
    #[arg(long)]
    reveal: bool,

    #[command(flatten)]
    pub common: Common,
}

pub fn run(arguments: &Arguments) -> Result<CommandStatus> {
    let workspace = arguments.common.place.open()?;
    let catalog = workspace.catalog()?;
    let paths = [arguments.path.clone()];
    let mut found = discover(
        &paths,
        arguments.problem.as_deref(),
        None,
        &workspace,
        &catalog,
    )?;
    if let Some(error) = found
        .errors
        .first()
        .filter(|_| !found.submissions.is_empty())
    {
        bail!("{error}");
    }
    let shown = arguments.path.display();
    let mut submission = match (found.submissions.pop(), found.skipped.first()) {
        (Some(only), _) if found.submissions.is_empty() => only,
        (Some(_), _) => {
            bail!("{shown} holds several submissions; name one, or use `grader grade --explain`")
        }
        (None, Some(skipped)) => bail!(
            "{}: {}; give --problem, or name another file",
            skipped.path,
            skipped.reason
        ),
        (None, None) => bail!("{}", found.errors.join("; ")),
    };
    let problem = catalog.load(&submission.problem, &workspace.languages)?;
    add_included(&problem, &mut submission.source, &workspace.languages);
    if let Some(missing_requirement) = Searcher::missing_requirement(&problem) {
        bail!(missing_requirement);
    }
    let out = arguments
        .out
        .as_deref()
        .map(CounterexampleWriter::in_folder);
    let keepers = out.into_iter().chain(
        arguments
            .save
            .then(|| CounterexampleWriter::among_cases(&problem)),
    );
    let keepers = keepers.collect::<Result<Vec<_>>>()?;

    let work =
        |judge: JudgeContext| search(judge, &problem, &submission.source, arguments, &keepers);
    let (result, interrupted) =
        (arguments.common.runtime).with_judge(&workspace, [&problem].into_iter(), &paths, work)?;
    match result {
        Ok(status) => Ok(status.max(interrupted)),
        Err(Abort::Cancelled) => Ok(interrupted.max(CommandStatus::Incomplete)),
        Err(Abort::Fault(reason)) => bail!(reason),
    }
}

fn search(
    judge: JudgeContext,
    problem: &Problem,
    source: &Source,
    arguments: &Arguments,
    keepers: &[CounterexampleWriter],
) -> Result<CommandStatus, Abort> {
    let effort = arguments.search.for_one_file();
    let (path, inputs) = (display_name(&source.path), effort.inputs);
    let progress = Progress::start("Trying", inputs as usize, "input", inputs.into());
    let ready =
        PreparedProblem::new(judge, problem, Regenerate::Nothing)?.with_inferred_time_limit()?;
    let stress = Searcher::new(
        &ready,
        effort,
        Visibility::from_reveal_flag(arguments.reveal || arguments.save),
    )?;
    let hunt = match stress.oracle.build_submission(source)? {
        BuildOutcome::Uncompiled(uncompiled) => Err(uncompiled),
        BuildOutcome::Built(contender) => Ok(stress.search(&contender, &|event| match event {
            SearchEvent::InputTried => progress.step(),
            SearchEvent::Shrinking { bytes } => {
                progress.turn_to("Shrinking", &format!("{bytes} bytes"))
            }
        })),
    };
    drop(progress);
    stress
        .oracle
        .warnings
        .iter()
        .for_each(|it| console::warning(it));
    let hunt = match hunt {
        Ok(hunt) => hunt?,
        Err(uncompiled) => {
            console::print(&report::terminal::stress::uncompiled(&path, &uncompiled))?;
            return Ok(CommandStatus::Incomplete);
        }
    };
    // The files first: they must not depend on a reader of the terminal.
    let kept = hunt
        .found
        .iter()
        .flat_map(|found| keepers.iter().map(|it| it.save(found, &stress.oracle)));
    let kept: Vec<_> = kept.collect();
    console::print(&report::terminal::stress::render(&path, &hunt, effort))?;
    for kept in kept {
        console::print(&report::terminal::stress::kept(&kept?))?;
    }
    Ok(CommandStatus::of(
        true,
        hunt.found.is_none() && !hunt.failed_in_secret,
    ))
}
