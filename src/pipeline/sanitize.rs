//! The stage that runs each failing C or C++ submission again with the sanitizers, under
//! `--explain`. It changes no verdict.

use rayon::prelude::*;

use super::plan::Graded;
use super::request::{EventSink, GradeEvent, GradeRequest, SearchScope, Stage};
use crate::judge::{Abort, GradeItem, JudgeContext, PreparedProblems};
use crate::model::{CaseReport, Finding, Limits, Verdict};

/// What the stage returns. The findings themselves go into the results.
#[derive(Default)]
pub struct SanitizeStage {
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// A failed case that is to be run again.
struct Failure<'a> {
    item: &'a GradeItem,
    limits: Limits,
    case: &'a mut CaseReport,
}

/// Adds to each failing submission what the sanitizers find on the case that explains it.
pub fn add_findings(
    request: &GradeRequest,
    graded: &mut [Graded],
    problems: &PreparedProblems,
    judge: JudgeContext,
    on_event: EventSink,
) -> SanitizeStage {
    let mut stage = SanitizeStage::default();
    if request.search_scope == SearchScope::Nothing {
        return stage;
    }
    let failures: Vec<_> = (graded.iter_mut())
        .filter_map(|graded| Failure::of(graded, judge))
        .collect();
    if failures.is_empty() {
        return stage;
    }

    on_event(GradeEvent::StageStarted {
        stage: Stage::Sanitizing,
        submissions: failures.len(),
        steps: failures.len() as u64,
    });
    let find = |failure: &Failure| -> Result<Option<Finding>, Abort> {
        let submission = &failure.item.submission;
        let problem = problems[&*submission.problem];
        problem.map_err(Abort::clone)?.sanitizer_finding(
            &submission.source,
            failure.case,
            failure.limits,
            request.visibility,
        )
    };
    let aborts: Vec<_> = (failures.into_par_iter().with_max_len(1))
        .filter_map(|failure| {
            let found = find(&failure);
            on_event(GradeEvent::SubmissionDone);
            on_event(GradeEvent::Advanced { steps: 1 });
            let record = |finding: Option<_>| failure.case.sanitizer = finding.map(Box::new);
            found.map(record).err()
        })
        .collect();
    on_event(GradeEvent::StageEnded);

    if aborts.iter().any(|abort| matches!(abort, Abort::Cancelled)) {
        // Every verdict may be in, so nothing else in a saved report would show the interrupt.
        let error = "the runs with the sanitizers were interrupted; grade again";
        stage.errors.push(error.into());
    } else if let Some(fault) = aborts.first() {
        // If the sanitizers are missing, every submission has the same fault, so only the first is
        // reported.
        let warning = format!(
            "the sanitizers could not run, so failures in C and C++ are not traced to a line: {fault}"
        );
        stage.warnings.push(warning);
    }
    stage
}

impl<'a> Failure<'a> {
    /// The case that gave the verdict or else the first that failed, as in the reports.
    fn of(graded: &'a mut Graded, judge: JudgeContext) -> Option<Self> {
        let source = &graded.item.submission.source;
        // Under `sanitize = true`, every case has been run with the sanitizers already.
        if source.must_pass_sanitizers || !judge.builder.has_sanitizers(&source.language) {
            return None;
        }
        let assessment = &mut graded.result.assessment;
        if assessment.verdict == Verdict::JudgeError {
            return None;
        }
        let is_explained = |case: &&mut CaseReport| match &assessment.case {
            Some(name) => *name == case.name,
            None => case.verdict != Verdict::Accepted,
        };
        let case = assessment.cases.iter_mut().find(is_explained)?;
        if matches!(case.verdict, Verdict::Accepted | Verdict::JudgeError) {
            return None;
        }
        Some(Self {
            item: graded.item,
            limits: graded.result.limits?,
            case,
        })
    }
}
