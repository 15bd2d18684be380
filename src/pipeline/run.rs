//! Carries out a plan, one stage after another, and builds the report from what the stages return.

use std::mem;

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::plan::{GradePlan, Graded, LoadedProblems};
use super::request::{EventSink, GradeEvent, GradeRequest, Stage};
use super::{explain, problem_faults, sanitize};
use crate::judge::attempts::{self, Attempt, Standing};
use crate::judge::{
    self, Abort, BatchEvent, BatchOptions, GradeResult, JudgeContext, PreparedProblem,
    PreparedProblems, Regenerate, ReportAdditions,
};
use crate::model::{AttemptRank, Problem, ProblemReport, Report, SCHEMA, Visibility};
use crate::problem;

/// Grades what `plan` lists. After an interrupt or the deadline, the report has the submissions that
/// were finished, and lists the others as skipped.
pub fn run(plan: GradePlan, judge: JudgeContext, on_event: EventSink) -> Result<Report> {
    let Some(deadline) = plan.request.deadline else {
        return Ok(run_stages(plan, judge, on_event));
    };
    let (mut report, was_cancelled) = deadline
        .enforce(judge.sandbox, || run_stages(plan, judge, on_event))
        .context("cannot start a thread for --deadline; use fewer --jobs")?;
    // The deadline may have come when nothing was left to do. If it stopped the search for
    // counterexamples, that stage has recorded an error.
    if was_cancelled && (report.unfinished > 0 || !report.errors.is_empty()) {
        report.stopped_at_deadline = true;
        let error = deadline.error_message(judge.cache.is_enabled());
        report.errors.push(error);
    }
    Ok(report)
}

fn run_stages(mut plan: GradePlan, judge: JudgeContext, on_event: EventSink) -> Report {
    let sources = mem::take(&mut plan.sources);
    let request = &plan.request;
    announce_grading(&plan, on_event);
    let prepared = prepare(&plan.problems, request, judge);
    let prepared: PreparedProblems = prepared
        .iter()
        .map(|(id, prepared)| (*id, prepared.as_ref()))
        .collect();
    let GradingStage {
        results,
        problems,
        warnings,
    } = grade(&plan, &prepared, judge, on_event);

    if let Some(shard) = &mut plan.shard {
        // A shard lists the positions of the submissions that its report holds.
        let mut results = results.iter();
        shard
            .places
            .retain(|_| results.next().is_some_and(Option::is_some));
    }
    let mut graded = Vec::new();
    let mut unfinished = Vec::new();

    for ((item, result), sources) in plan.items.iter().zip(results).zip(sources) {
        if let Some(result) = result {
            graded.push(Graded {
                item,
                sources,
                result,
            });
        } else {
            unfinished.push(item.unfinished());
        }
    }
    let findings = problem_faults::find(request, &graded, &prepared);
    let standings = choose_attempts(&plan, &graded);
    let search = explain::search(&plan, &graded, &prepared, on_event);
    // This comes after the search, which tells failures apart by what the ordinary build did.
    let sanitizing = sanitize::add_findings(request, &mut graded, &prepared, judge, on_event);

    let mut submissions = Vec::new();
    for ((graded, standing), summary) in graded.into_iter().zip(standings).zip(search.summaries) {
        let additions = ReportAdditions {
            standing,
            sources: graded.sources,
            counterexample: summary.counterexample,
            inputs_tried: summary.inputs_tried,
        };
        submissions.push(graded.item.report(graded.result, additions));
    }
    let samples_only = plan.problems().any(|problem| problem.samples_only);
    let mut report = Report {
        schema: SCHEMA,
        shard: plan.shard,
        revealed: request.visibility == Visibility::All,
        problems,
        samples_only,
        attempt_policy: Some(request.attempt_policy),
        max_timeouts: request.max_timeouts,
        assignment: None,
        students: Vec::new(),
        unfinished: unfinished.len(),
        stopped_at_deadline: false,
        submissions,
        skipped: [plan.skipped, unfinished].concat(),
        saved: search.saved,
        warnings: [
            plan.warnings,
            warnings,
            Vec::from_iter(findings.iter().map(|finding| finding.message.clone())),
            search.warnings,
            sanitizing.warnings,
        ]
        .concat(),
        problem_faults: (findings.into_iter())
            .filter_map(|finding| finding.is_fault.then_some(finding.message))
            .collect(),
        errors: [plan.errors, search.errors, sanitizing.errors].concat(),
        protection: judge.sandbox.protection(),
        elapsed_ms: request.started.elapsed().as_micros() as f64 / 1000.0,
    };
    crate::shard::label_outputs(&mut report, |id| plan.problems[id].as_ref().ok());
    crate::shard::put_in_order(&mut report);
    report
}

/// What the grading stage returns.
struct GradingStage {
    /// A result for each item of the plan, or `None` if an interrupt left it unfinished.
    results: Vec<Option<GradeResult>>,
    /// The problems that could be prepared.
    problems: Vec<ProblemReport>,
    warnings: Vec<String>,
}

fn announce_grading(plan: &GradePlan, on_event: EventSink) {
    if !plan.items.is_empty() {
        let problems = plan
            .items
            .iter()
            .flat_map(|item| &plan.problems[&item.submission.problem]);
        on_event(GradeEvent::StageStarted {
            stage: Stage::Grading,
            submissions: plan.items.len(),
            steps: problems.map(judge::step_count).sum(),
        });
    }
}

/// Prepares each problem once, for the grading and for the search.
fn prepare<'a>(
    problems: &'a LoadedProblems,
    request: &GradeRequest,
    judge: JudgeContext<'a>,
) -> Vec<(&'a str, Result<PreparedProblem<'a>, Abort>)> {
    let regenerate = if request.against_reference {
        Regenerate::Answers
    } else {
        Regenerate::Nothing
    };
    let prepare =
        |loaded| PreparedProblem::new(judge, loaded, regenerate)?.with_inferred_time_limit();
    problems
        .par_iter()
        .map(|(id, loaded)| {
            (
                &**id,
                loaded.as_ref().map_err(Abort::clone).and_then(prepare),
            )
        })
        .collect()
}

/// Judges the submissions.
fn grade(
    plan: &GradePlan,
    prepared: &PreparedProblems,
    judge: JudgeContext,
    on_event: EventSink,
) -> GradingStage {
    let request = &plan.request;
    let options = BatchOptions {
        max_timeouts: request.max_timeouts,
        ..BatchOptions::new(request.selection, request.visibility)
    };
    let results = judge::grade(judge, &plan.items, prepared, options, &|event| {
        on_event(match event {
            BatchEvent::Advanced { steps } => GradeEvent::Advanced { steps },
            BatchEvent::SubmissionGraded => GradeEvent::SubmissionDone,
        })
    });
    on_event(GradeEvent::StageEnded);

    let mut problems = Vec::new();
    let mut warnings = Vec::new();
    for (id, prepared) in prepared {
        if let Ok(prepared) = prepared {
            problems.push(problem_report(id, prepared, plan));
            warnings.extend_from_slice(&prepared.warnings);
        }
    }
    GradingStage {
        results,
        problems,
        warnings,
    }
}

fn problem_report(id: &str, prepared: &PreparedProblem, plan: &GradePlan) -> ProblemReport {
    let loaded = prepared.problem;
    ProblemReport {
        id: id.to_owned(),
        title: problem::title(loaded),
        statements: if plan.request.includes_texts {
            problem::statements(loaded)
        } else {
            Vec::new()
        },
        time_limit_ms: prepared.limits.time_ms(),
        memory_limit_kib: prepared.limits.memory_kib(),
        max_score: judge::max_score(loaded),
        lower_is_better: loaded.lower_is_better(),
        cases: loaded.cases.len(),
        unscored_samples: loaded.has_unscored_samples(),
    }
}

/// Says where each submission stands among its author's attempts.
fn choose_attempts(plan: &GradePlan, graded: &[Graded]) -> Vec<Standing> {
    let mut attempts = Vec::new();
    for Graded { item, result, .. } in graded {
        let submission = &item.submission;
        let lower_is_better = plan.problems[&submission.problem]
            .as_ref()
            .is_ok_and(Problem::lower_is_better);
        attempts.push(Attempt {
            author: &submission.author.name,
            problem: &submission.problem,
            rank: AttemptRank::new(
                result.assessment.verdict,
                result.assessment.score,
                lower_is_better,
            ),
            handed_in: &submission.handed_in,
        });
    }
    attempts::standings(&attempts, plan.request.attempt_policy)
}
