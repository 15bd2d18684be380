//! The terminal's wording without its colours.

use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::gradebook::{Gradebook, describe_penalty};
use crate::report::skipped;
use crate::report::terminal::{counterexample, explain, scoreboard, summary};
use crate::report::text::{format_score_out_of, pluralize, sanitize, strip_colours};

/// A submission's result in one line, such as "WA on sample/01: expected 7, got 6".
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

/// A submission's whole result: the explanation of any failure, the score and any counterexample.
pub fn full_result(submission: &SubmissionReport) -> String {
    let passed_every_case =
        submission.verdict == Verdict::Accepted && submission.failed_cases().next().is_none();
    let mut text = if passed_every_case {
        let cases = pluralize(submission.cases.len(), "case");
        format!("{}: AC on {cases}\n", sanitize(&submission.path))
    } else {
        explain::render(submission)
    };
    if submission.is_scored() {
        let score = format_score_out_of(submission.score, submission.max_score);
        text += &format!("  score: {score}\n");
    }
    if let Some(penalty) = submission.penalty {
        text += &format!(
            "  the mark is less than the score: {}\n",
            describe_penalty(penalty)
        );
    }
    if submission.is_missed_by_cases() {
        text += &counterexample::accepted_but_wrong(submission, &[]);
    } else {
        text += &counterexample::search_result(submission);
    }
    strip_colours(&text)
}

/// The explanation of a submission's failure, with any counterexample but without the score.
pub fn failure(submission: &SubmissionReport) -> String {
    strip_colours(&(explain::render(submission) + &counterexample::search_result(submission)))
}

/// The table of authors by problems.
pub fn scoreboard(report: &Report, gradebook: &Gradebook) -> String {
    strip_colours(&scoreboard::render(report, gradebook))
}

/// The files that were skipped, summed up if there are many.
pub fn skipped_files(report: &Report) -> String {
    strip_colours(&summary::skipped_lines(&skipped::summarize(
        &report.skipped,
    )))
}

/// The line that counts the verdicts, without a line end.
pub fn totals(report: &Report) -> String {
    strip_colours(summary::totals(report).trim_end())
}
