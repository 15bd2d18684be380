//! The parts of the report that cover the whole run: judge errors, skipped files and the totals.

use std::collections::BTreeMap;

use crate::model::{Report, Skipped, Verdict};
use crate::report::skipped::{self, SkippedLine};
use crate::report::text::{
    BOLD, DIM, GREEN, RED, YELLOW, painted, pluralize, sanitize, verdict_style,
};
use crate::report::timeouts;

/// Lists each cause of a judge error once, however many submissions it affected.
pub fn judge_errors(report: &Report) -> String {
    let label = painted(verdict_style(Verdict::JudgeError), Verdict::JudgeError);
    let mut text = String::new();
    for (reason, paths) in report.judge_errors() {
        let affected = match paths[..] {
            [path] => sanitize(path),
            _ => pluralize(paths.len(), "submission"),
        };
        let reason = sanitize(reason);
        text += &format!("{label} for {affected}, through no fault of the author:\n  {reason}\n");
    }
    text
}

/// Says what `--max-timeouts` left out, or suggests that flag.
pub fn timeouts(report: &Report) -> String {
    timeouts::summary(report).map_or(String::new(), |text| painted(YELLOW, text) + "\n")
}

/// Sums up the skipped files, and says where to find them all if some are left out.
pub fn skipped_files(files: &[Skipped]) -> String {
    let lines = skipped::summarize(files);
    let mut text = skipped_lines(&lines);
    if lines.len() < files.len() {
        text += &(painted(
            DIM,
            "--dry-run lists every skipped file, and so does --json.",
        ) + "\n");
    }
    text
}

pub fn skipped_lines(lines: &[SkippedLine]) -> String {
    let label = painted(YELLOW.bold(), "skipped");
    lines
        .iter()
        .map(|line| format!("{label} {}\n", sanitize(&line.text)))
        .collect()
}

/// The report's last line, such as "3 submissions in 0.4 s: 2 AC, 1 WA; 1 not accepted".
pub fn totals(report: &Report) -> String {
    let mut parts = Vec::new();
    if !report.submissions.is_empty() {
        parts.push(verdict_counts(report));
    }
    let alerts = alerts(report);
    if alerts.is_empty() && report.is_complete() {
        parts.push(painted(GREEN.bold(), format!("all {}", goal(report))));
    }
    parts.extend(alerts);
    format!(
        "{} in {:.1} s{}: {}\n",
        painted(BOLD, pluralize(report.submissions.len(), "submission")),
        report.elapsed_ms / 1000.0,
        cache_note(report),
        parts.join("; ")
    )
}

/// What the submissions are meant to be. Unless `expected.toml` says otherwise, that is accepted.
fn goal(report: &Report) -> &'static str {
    let mut submissions = report.submissions.iter();
    if submissions.all(|submission| submission.expected == [Verdict::Accepted]) {
        "accepted"
    } else {
        "as expected"
    }
}

fn verdict_counts(report: &Report) -> String {
    let mut counts = BTreeMap::<Verdict, usize>::new();
    for submission in &report.submissions {
        *counts.entry(submission.verdict).or_default() += 1;
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|(verdict, count)| format!("{count} {verdict}"))
        .collect();
    counts.join(", ")
}

/// Counts each kind of result that needs the reader's attention, leaving out counts of zero.
fn alerts(report: &Report) -> Vec<String> {
    let submissions = || report.submissions.iter();
    let unexpected = submissions().filter(|submission| !submission.is_as_expected());
    let (maybe_wrong, wrong): (Vec<_>, Vec<_>) = submissions()
        .filter_map(|submission| submission.missed_by_cases())
        .partition(|example| example.inferred);
    let skipped = report.skipped.len() - report.unfinished_problems().count();
    let unfinished_label = format!("left unfinished by {}", report.cause_of_stop());
    let mut alerts = Vec::new();
    for (count, label) in [
        (unexpected.count(), &*format!("not {}", goal(report))),
        (wrong.len(), "accepted but wrong"),
        (maybe_wrong.len(), "accepted but may be wrong"),
        (skipped, "skipped"),
        (report.unfinished, &*unfinished_label),
    ] {
        if count > 0 {
            alerts.push(painted(RED.bold(), format!("{count} {label}")));
        }
    }
    alerts
}

fn cache_note(report: &Report) -> String {
    let cases = || {
        report
            .submissions
            .iter()
            .flat_map(|submission| &submission.cases)
    };
    let cached = cases().filter(|case| case.cached).count();
    if cached == 0 {
        return String::new();
    }
    format!(
        " ({cached} of {} cached)",
        pluralize(cases().count(), "case")
    )
}
