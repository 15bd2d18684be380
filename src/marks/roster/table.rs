//! A table of text that can be written back with some cells changed, and every other byte kept.

use std::collections::BTreeMap;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use bstr::ByteSlice;
use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::workbook;
use crate::files::{display_name, text};

const MAX_BYTES: u64 = 16 << 20;
const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";

/// The text of a table's file, before it is split into cells.
pub struct TableText {
    text: String,
    /// The encoding that the file's byte order mark gave, if it had one.
    marked_encoding: Option<&'static Encoding>,
}

pub struct Table {
    pub source: TableText,
    pub delimiter: u8,
    /// The rows that are not blank lines. They may differ in length.
    pub rows: Vec<TableRow>,
}

pub struct TableRow {
    /// The number of the line on which the row starts, counted from 1.
    pub line: usize,
    pub cells: Vec<Cell>,
}

pub struct Cell {
    pub text: String,
    /// Where the cell is in the file's text, with any quotes.
    span: Range<usize>,
}

/// New text for one cell. A column past the row's end is added to the row.
pub struct CellChange {
    pub row: usize,
    pub column: usize,
    pub text: String,
}

impl TableText {
    pub fn read(path: &Path) -> Result<Self> {
        let name = display_name(path);
        let mut bytes = Vec::new();
        text::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| anyhow!(text::unreadable_message(path, &error)))?;
        ensure!(
            bytes.len() as u64 <= MAX_BYTES,
            "{name} is larger than {} MiB, the limit for a roster; give a roster of this class only",
            MAX_BYTES >> 20
        );
        if bytes.starts_with(ZIP_SIGNATURE) {
            let text = workbook::first_sheet_as_csv(&bytes).map_err(|error| {
                anyhow!("cannot read {name} as an .xlsx workbook: {error}; save it as CSV UTF-8")
            })?;
            return Ok(Self {
                text,
                marked_encoding: Some(UTF_8),
            });
        }

        let mut decoded = Vec::new();
        text::decoded(&bytes[..]).read_to_end(&mut decoded)?;
        ensure!(
            !decoded.contains(&0),
            "{name} is not text, as happens with an old Excel workbook, one with a password, or UTF-16 without a byte order mark; save it as CSV UTF-8 or as .xlsx"
        );
        match String::from_utf8(decoded) {
            Ok(text) => Ok(Self {
                text,
                marked_encoding: Encoding::for_bom(&bytes).map(|(encoding, _)| encoding),
            }),
            Err(error) => {
                let line = text::line_number_at(error.as_bytes(), error.utf8_error().valid_up_to());
                bail!(
                    "{name}:{line}: this line is not UTF-8, so its names cannot be read; save the file as CSV UTF-8"
                )
            }
        }
    }

    /// Splits the first `max_rows` rows into cells.
    pub fn rows(&self, delimiter: u8, max_rows: usize) -> Vec<TableRow> {
        let bytes = self.text.as_bytes();
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let mut field = vec![0; bytes.len() + 1];
        let mut rows = Vec::new();
        let mut cells = Vec::<Cell>::new();
        let (mut start, mut position, mut length) = (0, 0, 0);
        let (mut line, mut counted_to) = (1, 0);
        while rows.len() < max_rows {
            let (result, read, written) =
                reader.read_field(&bytes[position..], &mut field[length..]);
            position += read;
            length += written;
            let ends_row = match result {
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::InputEmpty => continue,
                ReadFieldResult::OutputFull | ReadFieldResult::End => break,
            };
            // The reader also took the separator after the cell, unless the text has ended, and
            // any line ends before a row's first cell.
            let end = position - usize::from(read > 0);
            if cells.is_empty() {
                start = end - self.text[start..end].trim_start_matches(['\r', '\n']).len();
                line += bytes[counted_to..start].find_iter("\n").count();
                counted_to = start;
            }
            cells.push(Cell {
                text: field[..length].to_str_lossy().into_owned(),
                span: start..end,
            });
            (start, length) = (position, 0);
            if ends_row {
                rows.push(TableRow {
                    line,
                    cells: std::mem::take(&mut cells),
                });
            }
        }
        rows
    }
}

impl TableRow {
    /// The text of a cell, without the spaces around it. A missing cell is empty.
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| cell.text.trim())
    }
}

impl Table {
    pub fn new(source: TableText, delimiter: u8) -> Self {
        Self {
            rows: source.rows(delimiter, usize::MAX),
            source,
            delimiter,
        }
    }

    /// Whether a cell's quotes do not pair up. Such a cell may have swallowed the rows below it.
    pub fn has_unclosed_quote(&self, row: &TableRow) -> bool {
        row.cells.iter().any(|cell| {
            let written = self.source.text[cell.span.clone()].trim_end_matches(' ');
            let is_closed =
                written.ends_with('"') && written.matches('"').count().is_multiple_of(2);
            cell.text.contains(['\r', '\n']) && !is_closed
        })
    }

    /// The file's bytes, in its own encoding, with `changes` made.
    pub fn with_changes(&self, changes: Vec<CellChange>) -> Vec<u8> {
        let original = &self.source.text;
        let changes: BTreeMap<_, _> = changes
            .into_iter()
            .map(|change| ((change.row, change.column), change.text))
            .collect();
        let mut text = String::new();
        let mut copied_to = 0;
        let mut previous = None;
        for ((row, column), new_text) in changes {
            let cells = &self.rows[row].cells;
            let last_column = cells.len() - 1;
            let span = &cells[column.min(last_column)].span;
            if column <= last_column {
                text += &original[copied_to..span.start];
            } else {
                text += &original[copied_to..span.end];
                let written_column = match previous {
                    Some((previous_row, previous_column)) if previous_row == row => {
                        last_column.max(previous_column)
                    }
                    _ => last_column,
                };
                text.extend((written_column..column).map(|_| char::from(self.delimiter)));
            }
            let needs_quotes = new_text.contains(['"', '\r', '\n', char::from(self.delimiter)]);
            if needs_quotes || original[span.clone()].starts_with('"') {
                text += &format!("\"{}\"", new_text.replace('"', "\"\""));
            } else {
                text += &new_text;
            }
            copied_to = span.end;
            previous = Some((row, column));
        }
        text += &original[copied_to..];
        self.encode(text)
    }

    fn encode(&self, text: String) -> Vec<u8> {
        let Some(encoding) = self.source.marked_encoding else {
            return text.into_bytes();
        };
        let text = format!("\u{feff}{text}");
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.into_bytes()
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn table(text: &str) -> Table {
        let source = TableText {
            text: text.into(),
            marked_encoding: None,
        };
        Table::new(source, b',')
    }

    fn texts(table: &Table) -> Vec<Vec<String>> {
        let row_texts = |row: &TableRow| row.cells.iter().map(|cell| cell.text.clone()).collect();
        table.rows.iter().map(row_texts).collect()
    }

    #[test]
    fn only_the_changed_cells_are_rewritten() {
        let table = table("\r\n\"a\" ,\"\",c\r\n\r\nd\r\n\"e\nf\",");
        assert_eq!(
            Vec::from_iter(table.rows.iter().map(|row| row.line)),
            [2, 4, 5]
        );
        let changes = [(0, 1, "1"), (1, 2, "2,5"), (1, 3, "x"), (2, 1, "\"")];
        let changes = changes.map(|(row, column, text)| CellChange {
            row,
            column,
            text: text.into(),
        });
        assert_eq!(
            table.with_changes(changes.into()),
            b"\r\n\"a\" ,\"1\",c\r\n\r\nd,,\"2,5\",x\r\n\"e\nf\",\"\"\"\""
        );
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn a_change_reads_back_and_leaves_the_other_cells(
            text in "(é|a|,|\n|\r\n|\r|,\"b,\n\"\"\",){1,12}",
            row in 0..4usize,
            column in 0..4usize,
            new_text in "[x,\"\n]{1,3}",
        ) {
            let before = table(&text);
            let mut expected = texts(&before);
            if let Some(cells) = expected.get_mut(row) {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column].clone_from(&new_text);
                let bytes = before.with_changes(vec![CellChange { row, column, text: new_text }]);
                prop_assert_eq!(texts(&table(bytes.to_str().unwrap())), expected);
            }
        }
    }
}
