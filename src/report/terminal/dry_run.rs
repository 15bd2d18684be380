//! What `--dry-run` shows: how the files were understood.

use serde::Serialize;

use super::summary::skipped_lines;
use super::table::{self, Cell};
use crate::files::display_name;
use crate::model::{SCHEMA, Skipped, Submission};
use crate::report::skipped;
use crate::report::text::{DIM, pluralize};

/// The submissions that would be graded. As JSON, its fields have the same names as in the JSON
/// report.
#[derive(Serialize)]
pub struct DryRun<'a> {
    schema: u32,
    dry_run: bool,
    submissions: Vec<Row<'a>>,
    skipped: &'a [Skipped],
    warnings: &'a [String],
    errors: &'a [String],
}

/// One submission that would be graded.
#[derive(Serialize)]
struct Row<'a> {
    path: String,
    author: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    author_id: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    author_assumed: bool,
    late: bool,
    problem: &'a str,
    language: &'a str,
    files: Vec<&'a str>,
}

impl<'a> DryRun<'a> {
    pub fn new(
        submissions: &'a [Submission],
        skipped: &'a [Skipped],
        warnings: &'a [String],
        errors: &'a [String],
    ) -> Self {
        let row = |submission: &'a Submission| Row {
            path: display_name(&submission.source.path),
            author: &submission.author.name,
            author_id: submission.author.id.as_deref(),
            author_assumed: submission.author_assumed,
            late: submission.late,
            problem: &submission.problem,
            language: &submission.source.language,
            files: submission
                .source
                .files
                .iter()
                .map(|file| &*file.name)
                .collect(),
        };
        Self {
            schema: SCHEMA,
            dry_run: true,
            submissions: submissions.iter().map(row).collect(),
            skipped,
            warnings,
            errors,
        }
    }

    pub fn render(&self) -> String {
        let headings = ["Author", "Problem", "Language", "Path"];
        let mut rows = vec![Vec::from(headings.map(Cell::heading))];
        rows.extend(self.submissions.iter().map(Row::cells));
        let summary = format!(
            "{} to grade, {} skipped; nothing was run\n",
            pluralize(self.submissions.len(), "submission"),
            self.skipped.len()
        );
        let skipped: Vec<_> = self.skipped.iter().map(skipped::line_for).collect();
        let mut sections = vec![table::render(&rows), skipped_lines(&skipped), summary];
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }
}

impl Row<'_> {
    fn cells(&self) -> Vec<Cell> {
        let mut notes = Vec::new();
        if let Some(id) = self.author_id {
            notes.push(format!("id {id}"));
        }
        if self.author_assumed {
            notes.push("author assumed".to_owned());
        }
        if self.late {
            notes.push("late".to_owned());
        }
        if self.files.len() > 1 {
            notes.push(pluralize(self.files.len(), "file"));
        }
        vec![
            Cell::new(self.author),
            Cell::new(self.problem),
            Cell::new(self.language),
            Cell::new(&self.path),
            Cell::styled(&notes.join(", "), DIM),
        ]
    }
}
