//! What the commands print for a person to read. This file puts together the report of a grading:
//! results, explanations, scoreboard and summary.
//!
//! The text is always coloured. The stream that it is written to strips colour where it is
//! unwanted.

pub(super) mod counterexample;
mod diff;
pub mod doctor;
pub mod dry_run;
pub(super) mod explain;
mod hints;
pub mod marks;
pub mod progress;
pub mod regen;
pub mod scaffold;
pub(super) mod scoreboard;
pub mod stress;
pub(super) mod summary;
mod table;
pub mod verify;

use self::table::Cell;
use super::gradebook::{AuthorProblem, Gradebook, group_attempts};
use super::text::{DIM, RED, format_score_out_of, pluralize, verdict_style};
use crate::model::{PeakMemory, Report, SubmissionReport, Verdict};

/// Where the score goes in the table of results, if any submission is scored.
const SCORE_COLUMN: usize = 3;
const SAMPLES_ONLY_NOTICE: &str =
    "Only samples were run, so there is no score. The hidden cases may still find a bug.\n";

pub fn render(report: &Report, gradebook: &Gradebook) -> String {
    let submissions = &report.submissions;
    let mut sections = Vec::new();
    if !submissions.is_empty() {
        sections.push(results_table(report));
    }
    sections.extend(explain::class::sections(submissions, |submission| {
        explain::render(submission) + &counterexample::search_result(submission)
    }));
    for submission in submissions {
        sections.push(counterexample::accepted_but_wrong(
            submission,
            &report.saved,
        ));
    }
    sections.extend(report.saved.iter().map(stress::saved_cases));
    sections.push(hints::render(report));
    sections.push(summary::timeouts(report));
    sections.push(summary::judge_errors(report));
    sections.push(summary::skipped_files(&report.skipped));
    if report.samples_only {
        sections.push(SAMPLES_ONLY_NOTICE.into());
    } else if !submissions.is_empty() {
        sections.push(scoreboard::render(report, gradebook));
    }
    if !submissions.is_empty() || report.unfinished > 0 {
        sections.push(summary::totals(report));
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

/// The table with a row for each submission.
fn results_table(report: &Report) -> String {
    let submissions = &report.submissions;
    let attempts = group_attempts(submissions);
    let is_scored = !report.samples_only && submissions.iter().any(SubmissionReport::is_scored);
    let mut headings = Vec::from(["Author", "Problem", "Verdict", "Case"].map(Cell::heading));
    if is_scored {
        headings.insert(SCORE_COLUMN, Cell::heading("Score").align_right());
    }
    headings.push(Cell::heading("Time").align_right());
    headings.push(Cell::heading("Memory").align_right());

    let mut rows = vec![headings];
    for submission in submissions {
        let mut row = result_row(submission);
        if is_scored {
            let score = format_score_out_of(submission.score, submission.max_score);
            row.insert(SCORE_COLUMN, Cell::new(&score).align_right());
        }
        let attempt_count = attempts[&AuthorProblem::of(submission)].len();
        row.push(attempt_notes(submission, attempt_count));
        rows.push(row);
    }
    table::render(&rows)
}

fn result_row(submission: &SubmissionReport) -> Vec<Cell> {
    let case = match submission.case_to_explain() {
        Some(case) => Cell::new(&case.name),
        None if submission.cases.is_empty() => Cell::empty(),
        None => Cell::styled(&format!("all {}", submission.cases.len()), DIM),
    };
    let time = submission
        .peak_cpu_ms()
        .map(|ms| format!("{:.0} ms", ms.ceil()));
    let memory = submission.peak_memory().map(|peak| match peak {
        PeakMemory::Measured(kib) => format!("{:.1} MiB", kib as f64 / 1024.0),
        PeakMemory::TooSmall { below } => format!("<{} MiB", below.div_ceil(1024)),
    });
    let expectation = match &submission.expected[..] {
        [Verdict::Accepted] => Cell::empty(),
        _ if submission.is_as_expected() => Cell::styled("as expected", DIM),
        expected => Cell::styled(&format!("expected {}", Verdict::join_codes(expected)), RED),
    };
    vec![
        Cell::new(&submission.author),
        Cell::new(&submission.problem),
        Cell::styled(submission.verdict.code(), verdict_style(submission.verdict)),
        case,
        Cell::new(&time.unwrap_or_default()).align_right(),
        Cell::new(&memory.unwrap_or_default()).align_right(),
        expectation,
    ]
}

/// Marks a submission that is late or was stopped early, and tells apart an author's several
/// attempts at one problem.
fn attempt_notes(submission: &SubmissionReport, attempt_count: usize) -> Cell {
    let not_run = format!("{} not run", pluralize(submission.not_run.len(), "case"));
    let mut notes = Vec::new();
    if !submission.not_run.is_empty() {
        notes.push(&*not_run);
    }
    if submission.late {
        notes.push("late");
    }
    if attempt_count > 1 {
        notes.push(&submission.path);
        if submission.counted {
            notes.push("(counts)");
        }
    }
    Cell::styled(&notes.join(" "), DIM)
}
