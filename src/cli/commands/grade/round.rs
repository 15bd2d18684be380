//! Takes the submissions that were found through the judge, and assembles the report.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;

use super::arguments::Arguments;
use super::texts::Texts;
use crate::cli::outputs::Outputs;
use crate::cli::status::Outcome;
use crate::cli::workspace::Workspace;
use crate::judge;
use crate::judge::{Entry, Event, Extent, Halt, Judge, Options};
use crate::model::{Problem, Report, SCHEMA, SubmissionReport};
use crate::problem::{Catalog, add_included};
use crate::report::Progress;
use crate::shard::split;
use crate::stress;
use crate::stress::{Effort, Remarks};
use crate::submission::{Discovery, Expectations};

pub fn grade(
    arguments: &Arguments,
    workspace: &Workspace,
    catalog: &Catalog,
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
                        &entries,
                        &problems,
                    );
                    graded.warnings.extend(remarks.warnings);
                    found.errors.extend(remarks.errors);
                }
                (graded, judge.sandbox.protection())
            })?;

    if let Some(shard) = &mut shard {
        split::drop_unfinished(shard, &entries, &graded.submissions);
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
    crate::shard::merge::put_in_order(&mut report);
    Ok((report, interrupted))
}

/// All else that results depend on, and that the shards of one run must agree in.
fn settings(arguments: &Arguments, workspace: &Workspace) -> BTreeMap<String, String> {
    let Effort { seed, inputs, time } = arguments.search.for_each_of_a_class();
    let settings: [(_, &dyn Display); _] = [
        ("version", &env!("CARGO_PKG_VERSION")),
        ("grader.toml", &split::digest(&workspace.languages.rules())),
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
    entries: &[Entry],
    problems: &Problems,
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
        entries,
        problems,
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
