//! Takes the submissions that were found through the judge, and assembles the report.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::path::PathBuf;

use anyhow::Result;

use super::arguments::Arguments;
use super::texts::Texts;
use crate::cli::outputs::Outputs;
use crate::cli::status::CommandStatus;
use crate::cli::workspace::Workspace;
use crate::judge;
use crate::judge::{Abort, CaseSelection, Event, GradeItem, JudgeContext, Options};
use crate::model::{Problem, Report, SCHEMA, SubmissionReport, Visibility};
use crate::problem::{Catalog, add_included};
use crate::report::Progress;
use crate::shard::split;
use crate::stress;
use crate::stress::{Remarks, SearchBudget};
use crate::submission::{Discovery, Expectations};

pub fn grade(
    arguments: &Arguments,
    workspace: &Workspace,
    catalog: &Catalog,
    paths: &[PathBuf],
    mut found: Discovery,
    outputs: &Outputs,
) -> Result<(Report, CommandStatus)> {
    let mut expectations = Expectations::load(&workspace.submissions()).unwrap_or_else(|error| {
        found.errors.push(format!("{error:#}"));
        Expectations::default()
    });
    let mut items: Vec<_> = (found.submissions.into_iter())
        .map(|submission| GradeItem {
            expected: expectations.of(&submission.source),
            submission,
        })
        .collect();
    let mut problems = load_problems(&items, catalog, workspace);
    let mut shard = arguments.shard.map(|share| {
        let settings = settings(arguments, workspace);
        let shard = share.describe(
            &items,
            &found.skipped,
            &problems,
            settings,
            arguments.attempt,
        );
        share.keep(&shard.places, &mut items, &mut found.skipped);
        let needed: HashSet<_> = items.iter().map(|it| &it.submission.problem).collect();
        problems.retain(|id, _| needed.contains(id));
        shard
    });
    let texts = Texts::read(&items, outputs.needs_texts());
    for GradeItem { submission, .. } in &mut items {
        if let Ok(problem) = &problems[&submission.problem] {
            add_included(problem, &mut submission.source, &workspace.languages);
        }
    }

    let options = Options {
        selection: if arguments.all_cases {
            CaseSelection::All
        } else {
            CaseSelection::Needed
        },
        against_reference: arguments.against_reference,
        visibility: Visibility::from_reveal_flag(arguments.reveal),
        counted: arguments.attempt,
        ..Options::default()
    };
    let loaded = problems.values().flatten();
    let ((graded, protection), interrupted) =
        arguments
            .common
            .runtime
            .with_judge(workspace, loaded, paths, |judge| {
                let progress = (!items.is_empty()).then(|| start_progress(&items, &problems));
                let mut graded = judge::grade(judge, &items, &problems, options, &|event| match (
                    &progress, event,
                ) {
                    (Some(progress), Event::Advanced(steps)) => progress.advance(steps),
                    (Some(progress), Event::SubmissionDone) => progress.item_done(),
                    (None, _) => {}
                });
                drop(progress);
                if arguments.explain || arguments.stress {
                    let remarks =
                        explain(judge, arguments, &mut graded.submissions, &items, &problems);
                    graded.warnings.extend(remarks.warnings);
                    found.errors.extend(remarks.errors);
                }
                (graded, judge.sandbox.protection())
            })?;

    if let Some(shard) = &mut shard {
        split::drop_unfinished(shard, &items, &graded.submissions);
    }
    expectations.warnings.extend(graded.warnings);
    let mut report = Report {
        schema: SCHEMA,
        shard,
        revealed: arguments.reveal,
        problems: graded.problems,
        unfinished: items.len() - graded.submissions.len(),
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
    let SearchBudget { seed, inputs, time } = arguments.search.for_each_of_a_class();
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
    judge: JudgeContext,
    arguments: &Arguments,
    reports: &mut [SubmissionReport],
    items: &[GradeItem],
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
        items,
        problems,
        arguments.search.for_each_of_a_class(),
        &|| progress.step(),
    )
}

type Problems = BTreeMap<String, Result<Problem, Abort>>;

fn load_problems(items: &[GradeItem], catalog: &Catalog, workspace: &Workspace) -> Problems {
    let mut problems = Problems::new();
    for id in items.iter().map(|item| &item.submission.problem) {
        let load = || Ok(catalog.load(id, &workspace.languages)?);
        problems.entry(id.clone()).or_insert_with(load);
    }
    problems
}

fn start_progress(items: &[GradeItem], problems: &Problems) -> Progress {
    let loaded = items
        .iter()
        .flat_map(|item| &problems[&item.submission.problem]);
    let steps = loaded.map(|problem| 1 + problem.cases.len() as u64).sum();
    Progress::start("Grading", items.len(), "submission", steps)
}
