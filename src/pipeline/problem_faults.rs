//! Looks, after the grading, for faults of a problem that give no JE and yet make its scores wrong.
//!
//! No message names a case, so that every shard that meets a fault gives the same message.

use rayon::prelude::*;

use super::plan::Graded;
use super::request::GradeRequest;
use crate::judge::{AnswerCheck, PreparedProblem, PreparedProblems};
use crate::model::Verdict;

pub(super) struct Finding {
    pub message: String,
    /// Whether the scores must not be uploaded as marks.
    pub is_fault: bool,
}

pub(super) fn find(
    request: &GradeRequest,
    graded: &[Graded],
    prepared: &PreparedProblems,
) -> Vec<Finding> {
    let finding = |id: &str, prepared: &PreparedProblem| {
        if let Some(message) = prepared.problem.lost_cases_fault.clone() {
            return Some(Finding {
                message,
                is_fault: true,
            });
        }
        if request.against_reference {
            return None;
        }
        let failed = graded
            .iter()
            .filter(|graded| graded.item.submission.problem == id)
            .flat_map(|graded| &graded.result.assessment.cases)
            .filter(|case| {
                matches!(
                    case.verdict,
                    Verdict::WrongAnswer | Verdict::PresentationError
                )
            })
            .map(|case| case.name.as_str());
        let check = prepared.check_stored_answers(&failed.collect());
        let folder = prepared.problem.folder.display();
        let message = match check {
            AnswerCheck::NoObjection => return None,
            AnswerCheck::UnreliableReference => format!(
                "the reference of {folder} fails or contradicts a sample, so it cannot show whether \
                 the expected outputs are up to date; `grader verify` gives the cause"
            ),
            AnswerCheck::Interrupted => format!(
                "the run was stopped before the expected outputs of {folder} were checked against \
                 its reference; grade again"
            ),
            AnswerCheck::Stale => format!(
                "the reference of {folder} disagrees with the expected output of a hidden case, so \
                 the marks may be wrong; `grader verify` names the case, and `grader regen` \
                 rewrites the .out files from the reference"
            ),
        };
        let is_fault = check != AnswerCheck::UnreliableReference;
        Some(Finding { message, is_fault })
    };
    prepared
        .par_iter()
        .filter_map(|(id, prepared)| finding(id, prepared.ok()?))
        .collect()
}
