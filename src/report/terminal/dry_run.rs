//! What `--dry-run` shows: how the files were understood.

use serde::Serialize;

use super::table;
use super::table::Cell;
use crate::files::display_name;
use crate::model::{SCHEMA, Skipped, Submission};
use crate::report::terminal;
use crate::report::text::{DIM, pluralize};

/// Its fields are a part of the JSON report's, under the same names.
#[derive(Serialize)]
pub struct DryRun<'a> {
    schema: u32,
    dry_run: bool,
    submissions: Vec<Row<'a>>,
    skipped: &'a [Skipped],
    errors: &'a [String],
}

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    author: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    author_id: Option<&'a str>,
    late: bool,
    problem: &'a str,
    language: &'a str,
    files: Vec<&'a str>,
}

impl<'a> DryRun<'a> {
    pub fn new(
        submissions: &'a [Submission],
        skipped: &'a [Skipped],
        errors: &'a [String],
    ) -> Self {
        let row = |it: &'a Submission| Row {
            path: display_name(&it.source.path),
            author: &it.author.name,
            author_id: it.author.id.as_deref(),
            late: it.late,
            problem: &it.problem,
            language: &it.source.language,
            files: it.source.files.iter().map(|file| &*file.name).collect(),
        };
        Self {
            schema: SCHEMA,
            dry_run: true,
            submissions: submissions.iter().map(row).collect(),
            skipped,
            errors,
        }
    }

    pub fn render(&self) -> String {
        let mut rows = vec![Vec::from(
            ["Author", "Problem", "Language", "Path"].map(Cell::heading),
        )];
        for row in &self.submissions {
            let notes = [
                row.author_id.map(|id| format!("id {id}")),
                row.late.then(|| "late".into()),
                (row.files.len() > 1).then(|| pluralize(row.files.len(), "file")),
            ];
            let notes: Vec<_> = notes.into_iter().flatten().collect();
            let mut cells =
                Vec::from([row.author, row.problem, row.language, &row.path].map(Cell::new));
            cells.push(Cell::styled(&notes.join(", "), DIM));
            rows.push(cells);
        }
        let summary = format!(
            "{} to grade, {} skipped; nothing was run\n",
            pluralize(self.submissions.len(), "submission"),
            self.skipped.len()
        );
        let mut sections = vec![
            table::render(&rows),
            terminal::skipped(self.skipped),
            summary,
        ];
        sections.retain(|section| !section.is_empty());
        sections.join("\n")
    }
}
