//! Writes the gradebook as CSV, for a spreadsheet.

use std::io::{self, Write};

use ::csv::{Reader, Terminator, WriterBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::report::gradebook::{Gradebook, Mark, Row};
use crate::report::text::{format_score, pluralize, sanitize};

/// Without this mark, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

const TOTAL_HEADING: &str = "Total";

pub fn write(gradebook: &Gradebook, writer: &mut dyn Write) -> io::Result<()> {
    let has_skipped_column = gradebook.rows.iter().any(|row| !row.skipped.is_empty());
    let has_not_run_column = gradebook.rows.iter().any(|row| !not_run(row).is_empty());
    let mut headings = vec!["Author", "ID"];
    headings.extend(&gradebook.problems);
    headings.push(TOTAL_HEADING);
    if has_skipped_column {
        headings.push("Skipped");
    }
    if has_not_run_column {
        headings.push("Not run");
    }
    let mut rows = vec![headings.into_iter().map(text_cell).collect()];

    for row in &gradebook.rows {
        let mut cells = vec![text_cell(row.name), text_cell(&row.joined_ids())];
        cells.extend(row.marks.iter().map(|mark| mark_cell(mark, row)));
        cells.push(row.total.map(format_score).unwrap_or_default());
        if has_skipped_column {
            let names: Vec<_> = row.skipped.iter().map(|file| file.file_name()).collect();
            cells.push(text_cell(&names.join(", ")));
        }
        if has_not_run_column {
            cells.push(text_cell(&not_run(row)));
        }
        rows.push(cells);
    }
    write_rows(&rows, writer)
}

/// Writes a table in the form that Excel opens without asking. Untrusted text must have been through
/// [`text_cell`].
pub(super) fn write_rows(rows: &[Vec<String>], writer: &mut dyn Write) -> io::Result<()> {
    let mut csv = WriterBuilder::new()
        .terminator(Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    for cells in rows {
        csv.write_record(cells)?;
    }
    // The CSV is built in memory and written in one piece, because the CSV writer's own error type
    // would hide that a pipe was closed.
    writer.write_all(&csv.into_inner().map_err(|error| error.into_error())?)
}

/// Whether `bytes` are a gradebook from [`write`] in which no total is final. A file that a
/// spreadsheet has saved in another form does not count as one.
pub fn has_no_totals(bytes: &[u8]) -> bool {
    let mut reader = Reader::from_reader(bytes);
    let headings = reader.headers().into_iter().flatten();
    // A problem may be called Total too, and its column comes first.
    let Some(column) = Vec::from_iter(headings)
        .iter()
        .rposition(|&heading| heading == TOTAL_HEADING)
    else {
        return false;
    };
    reader
        .records()
        .all(|row| row.is_ok_and(|row| row.get(column) == Some("")))
}

/// What `--max-timeouts` left out of a row's marks, as in "78 cases of 12100".
fn not_run(row: &Row) -> String {
    let stopped: Vec<_> = (row.marks.iter().filter_map(Mark::submission))
        .filter(|submission| !submission.not_run.is_empty())
        .map(|submission| {
            let cases = pluralize(submission.not_run.len(), "case");
            format!("{cases} of {}", submission.problem)
        })
        .collect();
    stopped.join(", ")
}

/// Missing work is an empty cell, unless a roster says that the student should have done it.
fn mark_cell(mark: &Mark, row: &Row) -> String {
    match row.points_to_show(mark) {
        _ if mark.points().is_none() => mark.label(false),
        Some(points) if row.student.is_some() || !mark.is_blank() => format_score(points),
        _ => String::new(),
    }
}

/// Escapes untrusted text so that no spreadsheet runs it as a formula. Where the decimal mark is a
/// comma, Excel starts a new cell after `;`, so each such part is escaped.
pub(super) fn text_cell(text: &str) -> String {
    sanitize(text)
        .split_inclusive(';')
        .map(escape_formula)
        .collect()
}

fn escape_formula(text: &str) -> String {
    // Japanese Excel accepts the full-width signs too, which NFKC turns into these.
    let first = text
        .nfkc()
        .find(|&character| !character.is_whitespace() && character != '"');
    match first {
        Some('=' | '+' | '-' | '@') => format!("'{text}"),
        _ => text.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        for (text, expected) in [
            ("=1+1", "'=1+1"),
            ("\t@A1", "'    @A1"),
            ("＋1", "'＋1"),
            ("a;-1;\"=2", "a;'-1;'\"=2"),
            ("\r=1", "␍=1"),
            ("김-하늘", "김-하늘"),
        ] {
            assert_eq!(text_cell(text), expected);
        }
    }
}
