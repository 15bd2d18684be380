//! Builds one student's feedback, as a web page or as plain text.
//!
//! It holds only that student's submissions, redacted for [`Audience::Feedback`].

use std::collections::HashMap;
use std::io::{self, Write};

use crate::model::{Report, SubmissionReport};
use crate::report::gradebook::{Gradebook, Row};
use crate::report::html::common::Common;
use crate::report::html::document::{AUTHOR_PAGE_SCRIPT, Document};
use crate::report::html::index::{Index, Reader};
use crate::report::plain_text;
use crate::report::redact::Audience;
use crate::report::text::sanitize;

pub const TITLE_PREFIX: &str = "Feedback for ";

/// What all the pages of one report are built from.
pub struct Pages<'a> {
    report: &'a Report,
    common: Common<'a>,
    submissions_by_author: HashMap<&'a str, Vec<&'a SubmissionReport>>,
}

impl<'a> Pages<'a> {
    pub fn new(report: &'a Report, gradebook: &Gradebook<'a>) -> Self {
        let mut submissions_by_author = HashMap::<&str, Vec<_>>::new();
        for submission in &report.submissions {
            submissions_by_author
                .entry(&submission.author)
                .or_default()
                .push(submission);
        }
        Self {
            report,
            common: Common::new(report, gradebook),
            submissions_by_author,
        }
    }

    pub fn write_html(&self, row: &Row, writer: &mut dyn Write) -> io::Result<()> {
        let submissions = self.redacted_submissions(row);
        let reader = Reader {
            notices: plain_text::feedback_notices(row, self.report),
        };
        let document = Document {
            title: &format!("{TITLE_PREFIX}{}", row.name),
            script: &AUTHOR_PAGE_SCRIPT,
            plain_text: &self.results_as_text(row, &submissions),
            index: Index::for_author(&self.common, reader, row, &submissions),
        };
        document.write(writer)
    }

    pub fn text(&self, row: &Row) -> String {
        let results = self.results_as_text(row, &self.redacted_submissions(row));
        format!("{TITLE_PREFIX}{}\n\n{results}", sanitize(row.name))
    }

    fn results_as_text(&self, row: &Row, submissions: &[SubmissionReport]) -> String {
        plain_text::feedback(row, submissions, self.report, self.common.max_total)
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

/// The rows that get feedback. A student gets none while it is in doubt which work is theirs.
pub fn rows_with_feedback<'a>(gradebook: &Gradebook<'a>) -> Vec<Row<'a>> {
    let is_certain = |row: &&Row| row.student.is_none_or(|student| student.doubt.is_none());
    gradebook.rows.iter().filter(is_certain).cloned().collect()
}
