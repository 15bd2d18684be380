//! `grader grade`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use serde::Serialize;

use super::discover::discover;
use super::runtime::Common;
use super::stress::Search;
use super::workspace::Workspace;
use super::{Outcome, console};
use crate::judge::{self, Counted, Entry, Event, Extent, Halt, Judge, Options};
use crate::model::{Problem, Report, SCHEMA, SubmissionReport};
use crate::problem::{Catalog, add_included};
use crate::report::mapping::Mapping;
use crate::report::{Destination, Progress, terminal};
use crate::stress::{self, Remarks};
use crate::submission::{Discovery, Expectations, Pattern};

/// Grade source files, executables, and folders or zips of them
#[derive(Args)]
#[command(after_help = "Examples:
  grader grade submissions --json report.json
  grader grade moodle-download.zip --dry-run
  grader grade solution.cpp --problem 12100 --reveal")]
pub struct Arguments {
    /// Files, folders or zips to grade [default: the workspace's `submissions`]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Take every submission as one for this problem
    #[arg(long, value_name = "ID")]
    problem: Option<String>,

    /// Where a path holds the author, as in '{problem}_{author}.*'; also takes {id} and *
    #[arg(long, value_name = "PATTERN")]
    pattern: Option<Pattern>,

    /// Which of an author's attempts at a problem counts on the scoreboard
    #[arg(long, value_name = "WHICH", value_enum, default_value_t)]
    attempt: Counted,

    /// List whose each file is taken to be and for which problem, and run nothing
    #[arg(long)]
    dry_run: bool,

    /// Find a small input that shows why each failing submission fails
    #[arg(long)]
    explain: bool,

    /// As --explain, and try accepted submissions too, to find holes in the cases
    #[arg(long)]
    stress: bool,

    #[command(flatten)]
    search: Search,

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
    ensure!(
        arguments.explain || arguments.stress || !arguments.search.is_given(),
        "--seed, --inputs and --seconds steer the search for counterexamples; add --explain or --stress"
    );
    let workspace = Workspace::open(arguments.common.problems.as_deref())?;
    let catalog = workspace.catalog()?;
    let json = arguments
        .json
        .as_deref()
        .map(Destination::new)
        .transpose()?;
    let started = Instant::now();
    let paths = match &arguments.paths[..] {
        [] => vec![workspace.submissions()],
        given => given.to_vec(),
    };
    let found = discover(
        &paths,
        arguments.problem.as_deref(),
        arguments.pattern.as_ref(),
        &workspace,
        &catalog,
    )?;
    if arguments.dry_run {
        let mapping = Mapping::new(&found.submissions, &found.skipped, &found.errors);
        publish(json, &mapping, &mapping.render(), &found.errors)?;
        return Ok(Outcome::of(
            found.errors.is_empty(),
            found.skipped.is_empty(),
        ));
    }

    let (mut report, interrupted) = grade(arguments, (&workspace, &catalog), &paths, found)?;
    report.elapsed_ms = started.elapsed().as_micros() as f64 / 1000.0;
    report.warnings.iter().for_each(|it| console::warning(it));
    publish(json, &report, &terminal::render(&report), &report.errors)?;
    Ok(interrupted.max(Outcome::of(report.is_complete(), report.is_as_expected())))
}

fn publish(
    json: Option<Destination>,
    record: &impl Serialize,
    text: &str,
    errors: &[String],
) -> Result<()> {
    // The file first: it must not depend on a reader of the terminal report.
    let saved = json.as_ref().map_or(Ok(()), |json| json.write_json(record));
    match json {
        Some(Destination::StandardOutput) => console::print_aside(text),
        _ => console::print(text)?,
    }
    errors.iter().for_each(|it| console::error(it));
    saved
}

fn grade(
    arguments: &Arguments,
    (workspace, catalog): (&Workspace, &Catalog),
    paths: &[PathBuf],
    mut found: Discovery,
) -> Result<(Report, Outcome)> {
    let mut expectations = Expectations::load(&workspace.submissions()).unwrap_or_else(|error| {
        found.errors.push(format!("{error:#}"));
        Expectations::default()
    });
    let mut entries: Vec<_> = (found.submissions.into_iter())
        .map(|submission| Entry {
            expected: expectations.of(&submission.source),
            submission,
        })
        .collect();
    let problems = load_problems(&entries, catalog, workspace);
    for Entry { submission, .. } in &mut entries {
        if let Ok(problem) = &problems[&submission.problem] {
            add_included(problem, &mut submission.source, &workspace.languages);
        }
    }

    let options = Options {
        extent: if arguments.all_cases {
            Extent::All
        } else {
            Extent::Needed
        },
        against_reference: arguments.against_reference,
        reveal: arguments.reveal,
        counted: arguments.attempt,
        ..Options::default()
    };
    let loaded = problems.values().flatten();
    let ((graded, protection), interrupted) =
        arguments
            .common
            .with_judge(workspace, loaded, paths, |judge| {
                let progress = (!entries.is_empty()).then(|| start_progress(&entries, &problems));
                let mut graded =
                    judge::grade(judge, &entries, &problems, options, &|event| match (
                        &progress, event,
                    ) {
                        (Some(progress), Event::Advanced(steps)) => progress.advance(steps),
                        (Some(progress), Event::SubmissionDone) => progress.item_done(),
                        (None, _) => {}
                    });
                drop(progress);
                if arguments.explain || arguments.stress {
                    let remarks = explain(
                        judge,
                        arguments,
                        &mut graded.submissions,
                        (&entries, &problems),
                    );
                    graded.warnings.extend(remarks.warnings);
                    found.errors.extend(remarks.errors);
                }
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
        elapsed_ms: 0.0,
    };
    Ok((report, interrupted))
}

fn explain(
    judge: Judge,
    arguments: &Arguments,
    reports: &mut [SubmissionReport],
    work: (&[Entry], &Problems),
) -> Remarks {
    let due: Vec<_> = reports
        .iter_mut()
        .filter(|it| stress::is_due(it, arguments.stress))
        .collect();
    if due.is_empty() {
        return Remarks::default();
    }
    let progress = Progress::start("Stressing", due.len(), "submission", due.len() as u64);
    stress::explain(
        judge,
        due,
        work,
        arguments.search.for_each_of_a_class(),
        &|| progress.step(),
    )
}

type Problems = BTreeMap<String, Result<Problem, Halt>>;

fn load_problems(entries: &[Entry], catalog: &Catalog, workspace: &Workspace) -> Problems {
    let mut problems = Problems::new();
    for id in entries.iter().map(|entry| &entry.submission.problem) {
        let load = || Ok(catalog.load(id, &workspace.languages)?);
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
