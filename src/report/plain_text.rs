//! A submission's result in words without colour, for the reports that other programs display.

use super::terminal::{explain, stress};
use super::text::{pluralize, sanitize, score_out_of, uncoloured};
use crate::model::{SubmissionReport, Verdict};

/// One line, such as "WA on sample/01: expected 7, got 6".
pub fn headline(submission: &SubmissionReport) -> String {
    let mut line = submission.verdict.to_string();
    if let Some(case) = &submission.case {
        line += &format!(" on {case}");
    }
    if !submission.reason.is_empty() {
        line += &format!(": {}", submission.reason);
    }
    if !submission.is_as_expected() && submission.expected != [Verdict::Accepted] {
        line += &format!(" (expected {})", Verdict::join_codes(&submission.expected));
    }
    sanitize(&line)
}

/// What the terminal says of it, with its score and any counterexample.
pub fn full(submission: &SubmissionReport) -> String {
    let mut text = match submission.verdict {
        Verdict::Accepted if submission.failed_cases().next().is_none() => {
            let cases = pluralize(submission.cases.len(), "case");
            format!("{}: AC on {cases}\n", sanitize(&submission.path))
        }
        _ => explain::render(submission),
    };
    if submission.is_scored() {
        let score = score_out_of(submission.score, submission.max_score);
        text += &format!("  score: {score}\n");
    }
    text += &match submission.is_missed_by_cases() {
        true => stress::hole(submission),
        false => stress::attached(submission),
    };
    uncoloured(&text)
}
