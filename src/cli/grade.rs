//! `grader grade`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use clap::Args;

use super::runtime::Common;
use super::workspace::Workspace;
use super::{Outcome, console};
use crate::judge::{self, Entry, Event, Halt, Options};
use crate::model::{Problem, Report, SCHEMA};
use crate::report::{Destination, Progress, terminal};
use crate::submission::{Discovery, Expectations, Search};

/// Grade source files, executables, or folders of them
#[derive(Args)]
#[command(after_help = "Examples:
  grader grade submissions --json report.json
  grader grade solution.cpp --problem 12100 --reveal")]
pub struct Arguments {
    /// Files or folders to grade [default: the workspace's `submissions`]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Take every submission as one for this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,

    /// Go on after a submission's first failing case
    #[arg(long)]
    all_cases: bool,

    /// Take every answer from the reference, and point out .out files that differ
    #[arg(long)]
    against_reference: bool,

    /// Show the data of hidden cases
    #[arg(long)]
    reveal: bool,

    /// Write a JSON report; `-` is standard output, which then holds nothing else
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    #[command(flatten)]
    pub common: Common,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    let workspace = Workspace::open(arguments.common.problems.as_deref())?;
    let json = arguments
        .json
        .as_deref()
        .map(Destination::new)
        .transpose()?;
    let (report, interrupted) = grade(arguments, &workspace)?;

    // The file first: it must not depend on a reader of the terminal report.
    let saved = json
        .as_ref()
        .map_or(Ok(()), |json| json.write_json(&report));
    report.warnings.iter().for_each(|it| console::warning(it));
    match json {
        Some(Destination::StandardOutput) => console::print_aside(&terminal::render(&report)),
        _ => console::print(&terminal::render(&report))?,
    }
    report.errors.iter().for_each(|it| console::error(it));
    saved?;

    Ok(
        interrupted.max(match (report.is_complete(), report.is_as_expected()) {
            (false, _) => Outcome::Incomplete,
            (true, false) => Outcome::Findings,
            (true, true) => Outcome::AsExpected,
        }),
    )
}

fn grade(arguments: &Arguments, workspace: &Workspace) -> Result<(Report, Outcome)> {
    let started = Instant::now();
    let paths = match &arguments.paths[..] {
        [] => vec![workspace.submissions()],
        given => given.to_vec(),
    };
    let mut found = discover(&paths, arguments.problem.as_deref(), workspace)?;
    let mut expectations = Expectations::load(&workspace.submissions()).unwrap_or_else(|error| {
        found.errors.push(format!("{error:#}"));
        Expectations::default()
    });
    let entries: Vec<_> = (found.submissions.into_iter())
        .map(|submission| Entry {
            expected: expectations.of(&submission.source.path),
            submission,
        })
        .collect();
    let problems = load_problems(&entries, workspace);

    let options = Options {
        all_cases: arguments.all_cases,
        against_reference: arguments.against_reference,
        reveal: arguments.reveal,
    };
    let loaded = problems.values().flatten();
    let ((graded, protection), interrupted) =
        arguments
            .common
            .with_judge(workspace, loaded, &paths, |judge| {
                let progress = (!entries.is_empty()).then(|| start_progress(&entries, &problems));
                let graded = judge::grade(judge, &entries, &problems, options, &|event| match (
                    &progress, event,
                ) {
                    (Some(progress), Event::Advanced(steps)) => progress.advance(steps),
                    (Some(progress), Event::SubmissionDone) => progress.item_done(),
                    (None, _) => {}
                });
                (graded, judge.sandbox.protection())
            })?;

    expectations.warnings.extend(graded.warnings);
    let report = Report {
        schema: SCHEMA,
        unfinished: entries.len() - graded.submissions.len(),
        submissions: graded.submissions,
        skipped: found.skipped,
        warnings: expectations.warnings,
        errors: found.errors,
        protection,
        elapsed_ms: started.elapsed().as_micros() as f64 / 1000.0,
    };
    Ok((report, interrupted))
}

fn discover(paths: &[PathBuf], problem: Option<&str>, workspace: &Workspace) -> Result<Discovery> {
    if let Some(id) = problem {
        workspace.catalog.require(id)?;
    }
    let ids = workspace.catalog.ids();
    let search = Search {
        languages: &workspace.languages,
        ids: &ids,
        problem,
        problems_folder: &workspace.problems,
    };
    let mut found = search.run(paths);
    if found.submissions.is_empty() && found.errors.is_empty() {
        let places: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
        found.errors.push(format!(
            "nothing to grade in {}; name a source after its problem, as in {}.cpp, or give --problem",
            places.join(", "),
            ids[0]
        ));
    }
    Ok(found)
}

type Problems = BTreeMap<String, Result<Problem, Halt>>;

fn load_problems(entries: &[Entry], workspace: &Workspace) -> Problems {
    let mut problems = Problems::new();
    for id in entries.iter().map(|entry| &entry.submission.problem) {
        let load = || Ok(workspace.catalog.load(id, &workspace.languages)?);
        problems.entry(id.clone()).or_insert_with(load);
    }
    problems
}

fn start_progress(entries: &[Entry], problems: &Problems) -> Progress {
    let loaded = entries
        .iter()
        .flat_map(|entry| &problems[&entry.submission.problem]);
    let steps = loaded.map(|problem| 1 + problem.cases.len() as u64).sum();
    Progress::start("Grading", entries.len(), "submission", steps)
}
