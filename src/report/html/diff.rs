//! Lays out a diff side by side: each line of the output beside the expected line.

use serde::{Serialize, Serializer};
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::model::{Diff, Excerpt};
use crate::report::diff_lines::DiffLines;

/// A diff in two columns. `scripts/common/data.js` has the same type.
#[derive(Serialize)]
pub struct SideBySide<'a> {
    rows: Vec<Row<'a>>,
    truncated: bool,
}

/// A pair of lines. A side is `None` if it has no line to match the other's.
struct Row<'a> {
    differs: bool,
    expected: Option<Line<'a>>,
    output: Option<Line<'a>>,
}

struct Line<'a> {
    number: u64,
    /// The text, in pieces. Those at even indexes are on both sides, and those at odd indexes are
    /// not.
    pieces: Vec<&'a str>,
}

impl<'a> SideBySide<'a> {
    pub fn new(diff: &'a Diff) -> Self {
        let DiffLines { expected, output } = DiffLines::new(diff);
        let mut rows = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &expected, &output) {
            let (tag, mut expected_range, mut output_range) = operation.as_tag_tuple();
            for _ in 0..expected_range.len().max(output_range.len()) {
                let expected_index = expected_range.next();
                let output_index = output_range.next();
                let (expected_pieces, output_pieces) = diff_words(
                    expected_index.map_or("", |index| expected[index]),
                    output_index.map_or("", |index| output[index]),
                );
                rows.push(Row {
                    differs: tag != DiffTag::Equal,
                    expected: expected_index
                        .map(|index| Line::new(&diff.expected, index, expected_pieces)),
                    output: output_index.map(|index| Line::new(&diff.output, index, output_pieces)),
                });
            }
        }
        Self {
            rows,
            truncated: diff.expected.truncated || diff.output.truncated,
        }
    }
}

impl<'a> Line<'a> {
    fn new(excerpt: &Excerpt, index: usize, pieces: Vec<&'a str>) -> Self {
        let number = excerpt.first_line.saturating_add(index as u64);
        Self { number, pieces }
    }
}

// Rows and lines are written as arrays, which keeps the page small.
impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.differs, &self.expected, &self.output).serialize(serializer)
    }
}

impl Serialize for Line<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.number, &self.pieces).serialize(serializer)
    }
}

/// Cuts the expected line and the output's line into their [`Line::pieces`]. Whole words are
/// compared, because 16 and 61 have nothing in common that helps a reader.
fn diff_words<'a>(mut expected: &'a str, mut output: &'a str) -> (Vec<&'a str>, Vec<&'a str>) {
    let expected_words = split_words(expected);
    let output_words = split_words(output);
    let mut expected_pieces = Vec::new();
    let mut output_pieces = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &expected_words, &output_words) {
        let (tag, expected_range, output_range) = operation.as_tag_tuple();
        // An empty piece keeps common text at even indexes and differing text at odd ones.
        let next_index_is_even = expected_pieces.len().is_multiple_of(2);
        if (tag == DiffTag::Equal) != next_index_is_even {
            expected_pieces.push("");
            output_pieces.push("");
        }
        expected_pieces.push(take_words(&mut expected, &expected_words[expected_range]));
        output_pieces.push(take_words(&mut output, &output_words[output_range]));
    }
    (expected_pieces, output_pieces)
}

/// Removes `words` from the start of `line`, and returns them as one string.
fn take_words<'a>(line: &mut &'a str, words: &[&str]) -> &'a str {
    let length = words.iter().map(|word| word.len()).sum();
    let (taken, rest) = line.split_at(length);
    *line = rest;
    taken
}

/// Splits a line into words. Each white space character is a word of its own.
fn split_words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for chunk in line.split_inclusive(char::is_whitespace) {
        let (word, space) = chunk.split_at(chunk.trim_end().len());
        words.extend([word, space]);
    }
    words.retain(|word| !word.is_empty());
    words
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::Position;

    #[test]
    fn lines_pair_up_and_only_the_words_that_differ_are_marked() {
        let excerpt = |text: &str| Excerpt {
            first_line: 8,
            text: text.into(),
            truncated: false,
        };
        let diff = Diff {
            expected: excerpt("same \r\n가 16 3\n"),
            output: excerpt("debug\nsame\n가 61 3\n"),
            first_difference: Position { line: 8, column: 1 },
            exact: false,
        };
        let rows = json!([
            [true, null, [8, ["", "debug"]]],
            [false, [8, ["same"]], [9, ["same"]]],
            [true, [9, ["가 ", "16", " 3"]], [10, ["가 ", "61", " 3"]]],
        ]);
        assert_eq!(json!(SideBySide::new(&diff).rows), rows);
    }
}
