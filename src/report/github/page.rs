//! Gathers the findings and the standings that both the annotations and the summary show.

use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::gradebook::Gradebook;
use crate::report::plain_text;
use crate::report::skipped;
use crate::report::text::{format_score, pluralize, sanitize, strip_colours};
use crate::report::timeouts;

/// What GitHub is to show. Every line of its text has been through [`sanitize`].
#[derive(Default)]
pub struct Page {
    pub(super) headline: String,
    /// The standings. The first row holds the headings.
    pub(super) table: Vec<Vec<String>>,
    /// The findings, with the most severe first.
    pub(super) findings: Vec<Finding>,
}

/// One thing to report, such as a failed submission or a warning.
pub(super) struct Finding {
    pub level: Level,
    pub file: Option<String>,
    pub title: String,
    pub text: String,
}

/// The severity of a finding. The most severe sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Error,
    Warning,
    /// A note appears in the summary, but gets no annotation.
    Note,
}

impl Page {
    pub fn of(report: &Report, gradebook: &Gradebook) -> Self {
        let mut page = Self {
            headline: plain_text::totals(report),
            table: standings(report, gradebook),
            findings: Vec::new(),
        };
        for error in &report.errors {
            page.add_error("The grading is incomplete", &sanitize(error));
        }
        for doubt in report.doubts() {
            page.add_error("It is not certain whose work this is", &sanitize(doubt));
        }
        for (reason, paths) in report.judge_errors() {
            let title = format!("JE for {}", pluralize(paths.len(), "submission"));
            page.add_error(&title, &sanitize(reason));
        }
        for submission in &report.submissions {
            if submission.verdict != Verdict::JudgeError {
                page.add_submission(submission);
            }
        }
        for line in skipped::summarize(&report.skipped) {
            let text = sanitize(&line.text);
            page.add(Level::Error, line.path, "Skipped", &text);
        }
        for warning in &report.warnings {
            page.add(Level::Warning, None, "Warning", &sanitize(warning));
        }
        if let Some(text) = timeouts::summary(report) {
            page.add(Level::Note, None, "Time-outs", &text);
        }
        page.findings.sort_by_key(|finding| finding.level);
        page
    }

    /// Adds an error that belongs to no file. `text` must be sanitized already, and may be
    /// coloured.
    pub fn add_error(&mut self, title: &str, text: &str) {
        self.add(Level::Error, None, title, &strip_colours(text));
    }

    /// Adds a finding for a submission that has an unexpected verdict or a counterexample.
    fn add_submission(&mut self, submission: &SubmissionReport) {
        let (level, title) = if !submission.is_as_expected() {
            (Level::Error, plain_text::headline(submission))
        } else if submission.is_missed_by_cases() {
            let hole = match submission.fails_only_inferred_input() {
                true => "A possible hole",
                false => "A hole",
            };
            (
                Level::Warning,
                format!("{hole} in the cases of {}", submission.problem),
            )
        } else if submission.counterexample.is_some() {
            (Level::Note, plain_text::headline(submission))
        } else {
            return;
        };
        let text = plain_text::full_result(submission);
        self.add(level, Some(&submission.path), &title, &text);
    }

    fn add(&mut self, level: Level, file: Option<&str>, title: &str, text: &str) {
        self.findings.push(Finding {
            level,
            file: file.map(String::from),
            title: sanitize(title),
            text: text.trim_end().to_owned(),
        });
    }
}

/// The gradebook as rows of text, or no rows at all if it has no author.
fn standings(report: &Report, gradebook: &Gradebook) -> Vec<Vec<String>> {
    if gradebook.rows.is_empty() {
        return Vec::new();
    }
    let is_scored = report.shows_scores();
    let headings = ["Author"]
        .iter()
        .chain(&gradebook.problems)
        .chain(&["Total"]);
    let mut table = vec![headings.map(|heading| sanitize(heading)).collect()];
    for row in &gradebook.rows {
        let mut cells = vec![sanitize(row.name)];
        cells.extend(row.marks.iter().map(|mark| mark.label(is_scored)));
        cells.push(match row.total {
            Ok(total) => format_score(total),
            Err(reason) => reason.label(),
        });
        table.push(cells);
    }
    table
}
