//! Decides what each reader may see of a submission. No other file in `report/` redacts one.
//!
//! | | Teacher | Feedback | Gradescope |
//! |---|---|---|---|
//! | Hidden data recorded by `--reveal` | shown | shown | removed |
//! | A counterexample to a submission that passed every case | shown | removed | removed |
//! | A counterexample to one that groups accept despite a failed case | shown | removed | shown |
//! | How many inputs a search tried | shown | removed if accepted | removed |
//! | The cause of a judge error | shown | removed | removed, with the other results |
//! | The expected verdicts | shown | removed | not printed |
//! | Which of its wrong outputs other authors gave too | shown | removed | not printed |
//! | The setting that would accept its prompts | shown | not printed | not printed |

use std::borrow::Cow;

use crate::model::{Report, SubmissionReport, Verdict};

const FEEDBACK_JUDGE_ERROR: &str = "the grader or the problem failed, through no fault of yours";
const GRADESCOPE_JUDGE_ERROR: &str =
    "This could not be judged, through no fault of yours. Please tell your teacher.\n";
const GRADESCOPE_HIDDEN_CASE: &str = "the details are hidden";

/// Who reads a report.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// Whoever ran the grader. The teacher sees all that was recorded.
    Teacher,
    /// An author who reads their own page from `--feedback`.
    Feedback,
    /// A student who reads their results on Gradescope.
    Gradescope,
}

impl Audience {
    /// Returns `submission`, which is one of `report`'s, without what this reader may not see.
    pub fn redact<'a>(
        self,
        submission: &'a SubmissionReport,
        report: &Report,
    ) -> Cow<'a, SubmissionReport> {
        match self {
            Self::Teacher => Cow::Borrowed(submission),
            Self::Feedback => Cow::Owned(redact_for_feedback(submission)),
            Self::Gradescope => Cow::Owned(redact_for_gradescope(submission, report)),
        }
    }

    /// The notice to show instead of the submission's results, if this reader may see none of them.
    pub fn withholding_notice(self, submission: &SubmissionReport) -> Option<&'static str> {
        let is_withheld = self == Self::Gradescope && submission.first_judge_error().is_some();
        is_withheld.then_some(GRADESCOPE_JUDGE_ERROR)
    }

    /// Whether this reader may see how work was matched with the rest of the class.
    pub fn sees_whole_class(self) -> bool {
        self == Self::Teacher
    }
}

fn redact_for_feedback(submission: &SubmissionReport) -> SubmissionReport {
    let mut redacted = submission.clone();
    redacted.expected = vec![Verdict::Accepted];
    // A counterexample to an accepted submission shows that the cases miss a bug, which only the
    // problem's setter should learn about.
    if redacted.verdict == Verdict::Accepted {
        redacted.counterexample = None;
        redacted.inputs_tried = None;
    }
    // The real reason for a judge error can quote the reference or a checker, or name the host's
    // folders.
    for case in &mut redacted.cases {
        case.output_id = None;
        if case.verdict == Verdict::JudgeError {
            case.reason = FEEDBACK_JUDGE_ERROR.into();
            case.detail = None;
        }
    }
    if redacted.verdict == Verdict::JudgeError {
        redacted.reason = FEEDBACK_JUDGE_ERROR.into();
        redacted.compiler_message = None;
    }
    redacted
}

/// Removes hidden data, and counterexamples to accepted submissions. They cannot go into one of
/// Gradescope's hidden tests instead, because a hidden test hides the student's total too.
fn redact_for_gradescope(submission: &SubmissionReport, report: &Report) -> SubmissionReport {
    let mut redacted = submission.clone();
    if submission.is_missed_by_cases() {
        redacted.counterexample = None;
    }
    redacted.inputs_tried = None;
    if report.revealed {
        for case in redacted.cases.iter_mut().filter(|case| case.hidden) {
            // Under `--reveal`, the reason quotes the answer and the output.
            case.reason = GRADESCOPE_HIDDEN_CASE.into();
            if let Some(finding) = &mut case.sanitizer {
                finding.message = None;
            }
            case.detail = None;
        }
    }
    redacted
}
