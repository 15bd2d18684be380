//! Builds one student's feedback, as a web page or as plain text.
//!
//! It holds only that student's submissions, redacted for [`Audience::Feedback`].

use std::collections::HashMap;
use std::io::{self, Write};

use crate::model::{Report, Skipped, SubmissionReport, Verdict};
use crate::report::gradebook::{Row, Withheld};
use crate::report::html::document::{AUTHOR_PAGE_SCRIPT, Document};
use crate::report::html::index::{self, Index, Problem, Reader};
use crate::report::plain_text;
use crate::report::redact::Audience;
use crate::report::skipped::group_by_reason;
use crate::report::text::{first_few, format_score, sanitize};

pub const TITLE_PREFIX: &str = "Feedback for ";

/// What all the pages of one report are built from.
pub struct Pages<'a> {
    report: &'a Report,
    problems: Vec<Problem<'a>>,
    submissions_by_author: HashMap<&'a str, Vec<&'a SubmissionReport>>,
}

impl<'a> Pages<'a> {
    pub fn new(report: &'a Report) -> Self {
        let mut submissions_by_author = HashMap::<&str, Vec<_>>::new();
        for submission in &report.submissions {
            submissions_by_author
                .entry(&submission.author)
                .or_default()
                .push(submission);
        }
        Self {
            report,
            problems: index::problems(report),
            submissions_by_author,
        }
    }

    pub fn write_html(&self, row: &Row, writer: &mut dyn Write) -> io::Result<()> {
        let submissions = self.redacted_submissions(row);
        let reader = Reader {
            skipped: skipped_sentences(&row.skipped),
        };
        let document = Document {
            title: &format!("{TITLE_PREFIX}{}", row.name),
            script: &AUTHOR_PAGE_SCRIPT,
            plain_text: &results_as_text(row, &submissions),
            index: Index::for_author(reader, row, self.report, &self.problems, &submissions),
        };
        document.write(writer)
    }

    pub fn text(&self, row: &Row) -> String {
        let results = results_as_text(row, &self.redacted_submissions(row));
        format!("{TITLE_PREFIX}{}\n\n{results}", sanitize(row.name))
    }

    fn redacted_submissions(&self, row: &Row) -> Vec<SubmissionReport> {
        let own = row
            .author
            .and_then(|author| self.submissions_by_author.get(author));
        let redact = |submission: &&SubmissionReport| {
            Audience::Feedback
                .redact(submission, self.report)
                .into_owned()
        };
        own.into_iter().flatten().map(redact).collect()
    }
}

/// A student gets no feedback while it is in doubt which work is theirs.
pub fn gets_feedback(row: &Row) -> bool {
    row.total != Err(Withheld::DoubtfulMatch)
}

/// The whole feedback, for a reader whose viewer runs no scripts.
fn results_as_text(row: &Row, submissions: &[SubmissionReport]) -> String {
    let mut text = String::new();
    text.extend(
        skipped_sentences(&row.skipped)
            .iter()
            .map(|line| sanitize(line) + "\n"),
    );
    text.extend(submissions.iter().map(plain_result));
    text
}

/// A sentence for each reason why files of the author's were not graded.
fn skipped_sentences(skipped: &[&Skipped]) -> Vec<String> {
    let mut sentences = Vec::new();
    for files in group_by_reason(skipped.iter().copied()) {
        let names: Vec<_> = files.iter().map(|file| file.file_name()).collect();
        let reason = &files[0].reason;
        sentences.push(match names[..] {
            [name] => format!("{name} was not graded: it {reason}."),
            _ => format!("{} were not graded: each {reason}.", first_few(&names)),
        });
    }
    sentences
}

/// A redacted submission's result, for a reader whose viewer runs no scripts.
fn plain_result(submission: &SubmissionReport) -> String {
    let verdict = submission.verdict;
    let score = format_score(submission.score);
    let points = match submission.max_score {
        _ if verdict == Verdict::JudgeError => "no score yet".to_owned(),
        Some(max_score) => format!("{score} of {}", format_score(max_score)),
        None => score,
    };
    let mut text = format!("{}: {verdict}, {points}", sanitize(&submission.problem));
    if !submission.counted {
        text += " (another attempt counts)";
    }
    text += "\n";
    if verdict != Verdict::Accepted {
        text += &plain_text::failure(submission);
    }
    text + "\n"
}
