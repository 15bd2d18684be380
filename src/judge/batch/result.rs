//! What goes into a batch and what comes out, and the report that is built from the two.

use crate::files::display_name;
use crate::judge::attempts::Standing;
use crate::judge::score::Assessment;
use crate::model::{
    CompilerWarning, Counterexample, Excerpt, Limits, Skipped, SourceText, Submission,
    SubmissionReport, Verdict,
};

/// A submission to be graded.
pub struct GradeItem {
    pub submission: Submission,
    /// The verdicts that the submission is meant to get.
    pub expected: Vec<Verdict>,
}

/// All that the judge found out about one submission.
pub struct GradeResult {
    pub assessment: Assessment,
    pub compiler_message: Option<Excerpt>,
    /// The useful warnings of the compiler, if a case failed.
    pub compiler_warnings: Vec<CompilerWarning>,
    /// The highest possible score, or `None` if the problem sets no bound.
    pub max_score: Option<f64>,
    /// The limits that the submission was held to, or `None` if its problem is broken.
    pub limits: Option<Limits>,
}

/// What the stages after judging add to a submission's report.
#[derive(Default)]
pub struct ReportAdditions {
    pub standing: Standing,
    pub sources: Vec<SourceText>,
    pub counterexample: Option<Box<Counterexample>>,
    pub inputs_tried: Option<u32>,
}

impl GradeItem {
    /// What a report records for a submission that an interrupt left without a result.
    pub fn unfinished(&self) -> Skipped {
        let submission = &self.submission;
        Skipped {
            path: display_name(&submission.source.path),
            reason: "was left unfinished when the grading was stopped".into(),
            author: Some(submission.author.name.clone()),
            author_id: submission.author.id.clone(),
            upload: submission.upload.clone(),
            unfinished_problem: Some(submission.problem.clone()),
        }
    }

    /// Builds the submission's report. This is the only place where one is built.
    pub fn report(&self, result: GradeResult, additions: ReportAdditions) -> SubmissionReport {
        let submission = &self.submission;
        let assessment = result.assessment;
        SubmissionReport {
            path: display_name(&submission.source.path),
            author: submission.author.name.clone(),
            author_id: submission.author.id.clone(),
            author_assumed: submission.author_assumed,
            upload: submission.upload.clone(),
            late: submission.late,
            penalty: None,
            problem: submission.problem.clone(),
            language: submission.source.language.clone(),
            expected: self.expected.clone(),
            verdict: assessment.verdict,
            reason: assessment.reason,
            case: assessment.case,
            score: assessment.score,
            groups: assessment.groups,
            cases: assessment.cases,
            not_run: assessment.not_run,
            max_score: result.max_score,
            time_limit_ms: result.limits.map(|limits| limits.time_ms()),
            memory_limit_kib: result.limits.map(|limits| limits.memory_kib()),
            compiler_message: result.compiler_message,
            compiler_warnings: result.compiler_warnings,
            counted: additions.standing.counts,
            attempt: Some(additions.standing.number),
            sources: additions.sources,
            counterexample: additions.counterexample,
            inputs_tried: additions.inputs_tried,
        }
    }
}
