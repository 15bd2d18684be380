//! The report that a person reads: results, explanations, scoreboard and summary.
//! It is always coloured; the stream that it is written to strips colour where it is unwanted.

pub mod diff;
pub mod doctor;
pub mod dry_run;
pub mod explain;
pub mod hints;
pub mod progress;
pub mod regen;
pub mod scaffold;
pub mod scoreboard;
pub mod stress;
pub mod table;
pub mod verify;

use std::collections::BTreeMap;

use self::table::Cell;
use super::gradebook;
use super::text::{
    BOLD, DIM, GREEN, RED, YELLOW, painted, pluralize, sanitize, score_out_of, style_of,
};
use crate::model::{Report, Skipped, SubmissionReport, Verdict};

const SCORE_COLUMN: usize = 3;

pub fn render(report: &Report) -> String {
    let submissions = &report.submissions;
    let mut sections = Vec::new();
    if !submissions.is_empty() {
        sections.push(results(submissions));
    }
    let is_authors_fault = |it: &&SubmissionReport| match it.verdict {
        Verdict::Accepted => it.failed_cases().next().is_some(),
        other => other != Verdict::JudgeError,
    };
    sections.extend(
        submissions
            .iter()
            .filter(is_authors_fault)
            .map(|it| explain::render(it) + &stress::attached(it)),
    );
    sections.extend(submissions.iter().map(stress::hole));
    sections.extend([
        hints::render(submissions),
        judge_errors(report),
        skipped(&report.skipped),
    ]);
    if !submissions.is_empty() {
        sections.push(scoreboard::render(submissions));
    }
    if !submissions.is_empty() || report.unfinished > 0 {
        sections.push(summary(report));
    }
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}

fn results(submissions: &[SubmissionReport]) -> String {
    let attempts = gradebook::attempts(submissions);
    let mut headings = Vec::from(["Author", "Problem", "Verdict", "Case"].map(Cell::heading));
    let is_scored = submissions.iter().any(SubmissionReport::is_scored);
    if is_scored {
        headings.insert(SCORE_COLUMN, Cell::heading("Score").flush_right());
    }
    headings.extend(["Time", "Memory"].map(|it| Cell::heading(it).flush_right()));
    let mut rows = vec![headings];
    for submission in submissions {
        let mut row = result_row(submission);
        if is_scored {
            let score = score_out_of(submission.score, submission.max_score);
            row.insert(SCORE_COLUMN, Cell::new(&score).flush_right());
        }
        let is_repeated = attempts[&(&*submission.author, &*submission.problem)].len() > 1;
        let notes = [
            (submission.late, "late"),
            (is_repeated, &submission.path),
            (is_repeated && submission.counted, "(counts)"),
        ];
        let notes: Vec<_> = notes.iter().filter(|it| it.0).map(|it| it.1).collect();
        row.push(Cell::styled(&notes.join(" "), DIM));
        rows.push(row);
    }
    table::render(&rows)
}

fn result_row(submission: &SubmissionReport) -> Vec<Cell> {
    let (time, memory) = (submission.peak_cpu_ms(), submission.peak_memory_kib());
    let figure = |text: Option<String>| Cell::new(&text.unwrap_or_default()).flush_right();
    let note = match &submission.expected[..] {
        [Verdict::Accepted] => Cell::new(""),
        _ if submission.is_as_expected() => Cell::styled("as expected", DIM),
        expected => Cell::styled(&format!("expected {}", Verdict::join_codes(expected)), RED),
    };
    vec![
        Cell::new(&submission.author),
        Cell::new(&submission.problem),
        Cell::styled(submission.verdict.code(), style_of(submission.verdict)),
        match (submission.case_to_explain(), submission.cases.len()) {
            (Some(case), _) => Cell::new(&case.name),
            (None, 0) => Cell::new(""),
            (None, count) => Cell::styled(&format!("all {count}"), DIM),
        },
        figure(time.map(|it| format!("{:.0} ms", it.ceil()))),
        figure(memory.map(|it| format!("{:.1} MiB", it as f64 / 1024.0))),
        note,
    ]
}

fn judge_errors(report: &Report) -> String {
    let label = painted(style_of(Verdict::JudgeError), Verdict::JudgeError);
    let line = |(reason, paths): (&str, Vec<&str>)| {
        let whom = match paths[..] {
            [only] => sanitize(only),
            _ => pluralize(paths.len(), "submission"),
        };
        format!(
            "{label} for {whom}, through no fault of the author:\n  {}\n",
            sanitize(reason)
        )
    };
    report.judge_errors().into_iter().map(line).collect()
}

pub(in crate::report) fn skipped(skipped: &[Skipped]) -> String {
    let label = painted(YELLOW.bold(), "skipped");
    (skipped.iter())
        .map(|it| format!("{label} {}: {}\n", sanitize(&it.path), sanitize(&it.reason)))
        .collect()
}

pub(in crate::report) fn summary(report: &Report) -> String {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for submission in &report.submissions {
        *counts.entry(submission.verdict).or_default() += 1;
    }
    let counts = counts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"));
    let mut parts = vec![counts.collect::<Vec<_>>().join(", ")];
    let unexpected = report
        .submissions
        .iter()
        .filter(|it| !it.is_as_expected())
        .count();
    for (count, what) in [
        (unexpected, "not as expected"),
        (
            report
                .submissions
                .iter()
                .filter(|it| it.is_missed_by_cases())
                .count(),
            "accepted but wrong",
        ),
        (report.skipped.len(), "skipped"),
        (report.unfinished, "left unfinished by the interrupt"),
    ] {
        parts.extend((count > 0).then(|| painted(RED.bold(), format!("{count} {what}"))));
    }
    if parts.len() == 1 && report.is_complete() {
        parts.push(painted(GREEN.bold(), "all as expected"));
    }
    parts.retain(|part| !part.is_empty());
    let total = painted(BOLD, pluralize(report.submissions.len(), "submission"));
    let cases = || report.submissions.iter().flat_map(|it| &it.cases);
    let cached = match cases().filter(|case| case.cached).count() {
        0 => String::new(),
        count => format!(
            " ({count} of {} cached)",
            pluralize(cases().count(), "case")
        ),
    };
    format!(
        "{total} in {:.1} s{cached}: {}\n",
        report.elapsed_ms / 1000.0,
        parts.join("; ")
    )
}
