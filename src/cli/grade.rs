//! `grader grade`.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;

use super::discover::discover;
use super::outputs::Outputs;
use super::runtime::Common;
use super::stress::Search;
use super::texts::Texts;
use super::watch::{self, Watch};
use super::workspace::Workspace;
use super::{Outcome, outputs};
use crate::judge::shard::{self, Share};
use crate::judge::{self, Entry, Event, Extent, Halt, Judge, Options};
use crate::model::{Counted, Problem, Report, SCHEMA, SubmissionReport};
use crate::problem::{Catalog, add_included};
use crate::report::Progress;
use crate::report::mapping::Mapping;
use crate::stress::{self, Effort, Remarks};
use crate::submission::{Discovery, Expectations, Pattern};

/// Grade source files, executables, and folders or zips of them
#[derive(Args)]
#[command(after_help = "Examples:
  grader grade submissions --json report.json
  grader grade moodle-download.zip --dry-run
  grader grade solution.cpp --problem 12100 --reveal
  grader grade 12100.py --watch --explain")]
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

    /// Grade again each time a submission or its problem is saved, until Ctrl-C
    #[arg(long, conflicts_with_all = ["dry_run", "shard"])]
    watch: bool,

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

    /// Grade share I (from 1) of N; `grader merge` joins their JSON reports
    #[arg(long, value_name = "I/N")]
    shard: Option<Share>,

    #[command(flatten)]
    pub common: Common,

    #[command(flatten)]
    reports: outputs::Flags,
}

pub fn run(arguments: &Arguments) -> Result<Outcome> {
    ensure!(
        arguments.explain || arguments.stress || !arguments.search.is_given(),
        "--seed, --inputs and --seconds steer the search for counterexamples; add --explain or --stress"
    );
    match arguments.watch {
        true => watch::repeat(|watch| run_once(arguments, Some(watch))),
        false => run_once(arguments, None),
    }
}

fn run_once(arguments: &Arguments, mut watch: Option<&mut Watch>) -> Result<Outcome> {
    let workspace = arguments.common.place.open()?;
    let catalog = workspace.catalog()?;
    let outputs = arguments.reports.open()?;
    let started = Instant::now();
    let paths = match &arguments.paths[..] {
        [] => vec![workspace.submissions()],
        given => given.to_vec(),
    };
    if let Some(watch) = &mut watch {
        watch.add_paths(&paths, &workspace)?;
    }
    let mut found = discover(
        &paths,
        arguments.problem.as_deref(),
        arguments.pattern.as_ref(),
        &workspace,
        &catalog,
    )?;
    if let Some(watch) = watch {
        watch.add_needs(&found.submissions, &catalog, &workspace)?;
    }
    if arguments.dry_run {
        if let Some(share) = arguments.shard {
            share.keep(
                &share.places(found.submissions.iter()),
                &mut found.submissions,
                &mut found.skipped,
            );
        }
        let mapping = Mapping::new(&found.submissions, &found.skipped, &found.errors);
        outputs.publish_dry_run(&mapping, &found.errors)?;
        return Ok(Outcome::of(
            found.errors.is_empty(),
            found.skipped.is_empty(),
        ));
    }

    let (mut report, interrupted) =
        grade(arguments, (&workspace, &catalog), &paths, found, &outputs)?;
    report.elapsed_ms = started.elapsed().as_micros() as f64 / 1000.0;
    Ok(interrupted.max(outputs.publish(&report)?))
}

fn grade(
    arguments: &Arguments,
    (workspace, catalog): (&Workspace, &Catalog),
    paths: &[PathBuf],
    mut found: Discovery,
    outputs: &Outputs,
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
    let mut problems = load_problems(&entries, catalog, workspace);
    let mut shard = arguments.shard.map(|share| {
        let settings = settings(arguments, workspace);
        let shard = share.describe(
            &entries,
            &found.skipped,
            &problems,
            settings,
            arguments.attempt,
        );
        share.keep(&shard.places, &mut entries, &mut found.skipped);
        let needed: HashSet<_> = entries.iter().map(|it| &it.submission.problem).collect();
        problems.retain(|id, _| needed.contains(id));
        shard
    });
    let texts = Texts::read(&entries, outputs.needs_texts());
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
            .runtime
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

    if let Some(shard) = &mut shard {
        shard::drop_unfinished(shard, &entries, &graded.submissions);
    }
    expectations.warnings.extend(graded.warnings);
    let mut report = Report {
        schema: SCHEMA,
        shard,
        revealed: arguments.reveal,
        problems: graded.problems,
        unfinished: entries.len() - graded.submissions.len(),
        submissions: graded.submissions,
        skipped: found.skipped,
        warnings: expectations.warnings,
        errors: found.errors,
        protection,
        elapsed_ms: 0.0,
    };
    texts.add_to(&mut report, &problems);
    judge::merge::put_in_order(&mut report);
    Ok((report, interrupted))
}

/// All else that results depend on, and that the shards of one run must agree in.
fn settings(arguments: &Arguments, workspace: &Workspace) -> BTreeMap<String, String> {
    let Effort { seed, inputs, time } = arguments.search.for_each_of_a_class();
    let settings: [(_, &dyn Display); _] = [
        ("version", &env!("CARGO_PKG_VERSION")),
        ("grader.toml", &shard::digest(&workspace.languages.rules())),
        ("--all-cases", &arguments.all_cases),
        ("--against-reference", &arguments.against_reference),
        ("--reveal", &arguments.reveal),
        ("--time-factor", &arguments.common.runtime.time_factor),
        ("--explain", &(arguments.explain || arguments.stress)),
        ("--stress", &arguments.stress),
        ("--seed", &seed),
        ("--inputs", &inputs),
        ("--seconds", &time.as_secs()),
    ];
    BTreeMap::from(settings.map(|(name, value)| (name.to_owned(), value.to_string())))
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
