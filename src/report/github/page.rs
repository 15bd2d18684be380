//! Gathers the findings and the standings that both the annotations and the summary show.

use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::gradebook::{Gradebook, Mark};
use crate::report::text::{pluralize, sanitize, score, uncoloured};
use crate::report::{plain_text, terminal};

/// All of its text is [`sanitize`], line by line.
#[derive(Default)]
pub struct Page {
    pub(super) headline: String,
    /// The first row has the headings.
    pub(super) table: Vec<Vec<String>>,
    /// The most urgent first.
    pub(super) findings: Vec<Finding>,
}

pub(super) struct Finding {
    pub level: Level,
    pub file: Option<String>,
    pub title: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Error,
    Warning,
    /// Only for the summary.
    Note,
}

impl Page {
    pub fn of(report: &Report) -> Self {
        let mut page = Self {
            headline: uncoloured(terminal::summary(report).trim_end()),
            table: standings(report),
            findings: Vec::new(),
        };
        for error in &report.errors {
            page.add_error("Not all could be graded", &sanitize(error));
        }
        for (reason, paths) in report.judge_errors() {
            page.add_error(
                &format!("JE for {}", pluralize(paths.len(), "submission")),
                &sanitize(reason),
            );
        }
        for it in report
            .submissions
            .iter()
            .filter(|it| it.verdict != Verdict::JudgeError)
        {
            let (level, title) = match (it.is_as_expected(), it.missed_by_cases()) {
                (false, _) => (Level::Error, plain_text::headline(it)),
                (true, Some(_)) => (
                    Level::Warning,
                    format!("A hole in the cases of {}", it.problem),
                ),
                (true, None) if it.counterexample.is_some() => {
                    (Level::Note, plain_text::headline(it))
                }
                (true, None) => continue,
            };
            page.add(level, Some(&it.path), &title, &plain_text::full(it));
        }
        for it in &report.skipped {
            let text = sanitize(&format!("{}: {}", it.path, it.reason));
            page.add(Level::Error, Some(&it.path), "Skipped", &text);
        }
        for warning in &report.warnings {
            page.add(Level::Warning, None, "Warning", &sanitize(warning));
        }
        page.findings.sort_by_key(|it| it.level);
        page
    }

    /// `text` is as the terminal shows it.
    pub fn add_error(&mut self, title: &str, text: &str) {
        self.add(Level::Error, None, title, &uncoloured(text));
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

fn standings(report: &Report) -> Vec<Vec<String>> {
    let book = Gradebook::of(report);
    if book.rows.is_empty() {
        return Vec::new();
    }
    let is_scored = report.submissions.iter().any(SubmissionReport::is_scored);
    let headings = ["Author"].iter().chain(&book.problems).chain(&["Total"]);
    let mut table = vec![Vec::from_iter(headings.map(|it| sanitize(it)))];
    for row in book.rows {
        let mut cells = vec![sanitize(row.author)];
        cells.extend(row.marks.iter().map(|mark| match mark {
            Mark::Absent => String::new(),
            Mark::Unjudged => Verdict::JudgeError.to_string(),
            Mark::Earned(it) if is_scored => format!("{} {}", it.verdict, score(it.score)),
            Mark::Earned(it) => it.verdict.to_string(),
        }));
        cells.push(row.total.map(score).unwrap_or_default());
        table.push(cells);
    }
    table
}
