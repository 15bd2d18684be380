//! The gradebook as a spreadsheet.

use std::io::{self, Write};

use ::csv::{Terminator, WriterBuilder};
use unicode_normalization::UnicodeNormalization;

use crate::model::{Report, Verdict};
use crate::report::gradebook::{Gradebook, Mark};
use crate::report::text::{sanitize, score};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn write(report: &Report, to: &mut dyn Write) -> io::Result<()> {
    let book = Gradebook::of(report);
    let has_skipped = book.rows.iter().any(|it| !it.skipped.is_empty());
    let mut sheet =
        (WriterBuilder::new().terminator(Terminator::CRLF)).from_writer(Vec::from(BYTE_ORDER_MARK));
    let headings = ["Author", "ID"]
        .iter()
        .chain(&book.problems)
        .chain(&["Total"])
        .chain(has_skipped.then_some(&"Skipped"));
    sheet.write_record(headings.map(|it| cell(it)))?;
    for row in book.rows {
        let mut cells = vec![cell(row.author), cell(&Vec::from_iter(row.ids).join(" "))];
        cells.extend(row.marks.iter().map(|mark| match mark {
            Mark::Absent => String::new(),
            Mark::Unjudged => Verdict::JudgeError.to_string(),
            Mark::Earned(it) => score(it.score),
        }));
        cells.push(row.total.map(score).unwrap_or_default());
        let skipped = Vec::from_iter(row.skipped.iter().map(|it| it.file_name()));
        cells.extend(has_skipped.then(|| cell(&skipped.join(", "))));
        sheet.write_record(cells)?;
    }
    // In one piece, since the writer's own errors would hide that a pipe was closed.
    to.write_all(&sheet.into_inner().map_err(|it| it.into_error())?)
}

/// Text that no spreadsheet runs. Where the decimal mark is a comma, Excel ends a cell at `;`.
fn cell(text: &str) -> String {
    let defused = |part: &str| {
        // Japanese Excel takes the full-width signs too.
        let first = part.nfkc().find(|&it| !it.is_whitespace() && it != '"');
        let is_formula = matches!(first, Some('=' | '+' | '-' | '@'));
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    sanitize(text).split_inclusive(';').map(defused).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_starts_a_formula() {
        for (text, wanted) in [
            ("=1+1", "'=1+1"),
            ("\t@A1", "'    @A1"),
            ("＋1", "'＋1"),
            ("a;-1;\"=2", "a;'-1;'\"=2"),
            ("\r=1", "␍=1"),
            ("김-하늘", "김-하늘"),
        ] {
            assert_eq!(cell(text), wanted);
        }
    }
}
