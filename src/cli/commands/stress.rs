//! `grader stress`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use crate::cli::console;
use crate::cli::discover::discover;
use crate::cli::runtime::Common;
use crate::cli::search_flags::SearchFlags;
use crate::cli::status::Outcome;
use crate::files::spelled;
use crate::judge::{Halt, Judge, Ready, Remake};
use crate::model::{Problem, Source};
use crate::problem::add_included;
use crate::report;
use crate::report::Progress;
use crate::stress::{Event, Keeper, Stress};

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

pub fn run(arguments: &Arguments) -> Result<Outcome> {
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
    if let Some(lack) = Stress::lack(&problem) {
        bail!(lack);
    }
    let out = arguments.out.as_deref().map(Keeper::in_folder);
    let keepers = out
        .into_iter()
        .chain(arguments.save.then(|| Keeper::among_cases(&problem)));
    let keepers = keepers.collect::<Result<Vec<_>>>()?;

    let work = |judge: Judge| search(judge, &problem, &submission.source, arguments, &keepers);
    let (result, interrupted) =
        (arguments.common.runtime).with_judge(&workspace, [&problem].into_iter(), &paths, work)?;
    match result {
        Ok(outcome) => Ok(outcome.max(interrupted)),
        Err(Halt::Cancelled) => Ok(interrupted.max(Outcome::Incomplete)),
        Err(Halt::Fault(reason)) => bail!(reason),
    }
}

fn search(
    judge: Judge,
    problem: &Problem,
    source: &Source,
    arguments: &Arguments,
    keepers: &[Keeper],
) -> Result<Outcome, Halt> {
    let effort = arguments.search.for_one_file();
    let (path, inputs) = (spelled(&source.path), effort.inputs);
    let progress = Progress::start("Trying", inputs as usize, "input", inputs.into());
    let ready = Ready::new(judge, problem, Remake::Nothing)?.with_time_limit()?;
    let stress = Stress::new(&ready, effort, arguments.reveal || arguments.save)?;
    let hunt = stress.oracle.contender(source)?.map(|contender| {
        stress.hunt(&contender, &|event| match event {
            Event::Tried => progress.step(),
            Event::Shrinking { bytes } => progress.turn_to("Shrinking", &format!("{bytes} bytes")),
        })
    });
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
            return Ok(Outcome::Incomplete);
        }
    };
    // The files first: they must not depend on a reader of the terminal.
    let kept = hunt
        .found
        .iter()
        .flat_map(|found| keepers.iter().map(|it| it.keep(found, &stress.oracle)));
    let kept: Vec<_> = kept.collect();
    console::print(&report::terminal::stress::render(&path, &hunt, effort))?;
    for kept in kept {
        console::print(&report::terminal::stress::kept(&kept?))?;
    }
    Ok(Outcome::of(
        true,
        hunt.found.is_none() && !hunt.failed_in_secret,
    ))
}
