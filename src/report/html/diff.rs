//! Lays an output beside the expected one, line against line.

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::model::Diff;
use crate::report::terminal::diff::lines;

#[derive(Serialize)]
pub struct SideBySide<'a> {
    rows: Vec<Row<'a>>,
    truncated: bool,
}

/// Whether the sides differ, the expected line, and the output's.
type Row<'a> = (bool, Option<Line<'a>>, Option<Line<'a>>);

/// Its number, and its text in pieces. Every second piece is one that the other side lacks.
type Line<'a> = (u64, Vec<&'a str>);

impl<'a> SideBySide<'a> {
    pub fn new(diff: &'a Diff) -> Self {
        let expected = lines(&diff.expected, diff.exact);
        let output = lines(&diff.output, diff.exact);
        let mut rows = Vec::new();
        for operation in capture_diff_slices(Algorithm::Myers, &expected, &output) {
            let (tag, mut left, mut right) = operation.as_tag_tuple();
            for _ in 0..left.len().max(right.len()) {
                let (left, right) = (left.next(), right.next());
                let [left_pieces, right_pieces] = pieces([
                    left.map_or("", |at| expected[at]),
                    right.map_or("", |at| output[at]),
                ]);
                let number = |first: u64, at: usize| first.saturating_add(at as u64);
                rows.push((
                    tag != DiffTag::Equal,
                    left.map(|at| (number(diff.expected.first_line, at), left_pieces)),
                    right.map(|at| (number(diff.output.first_line, at), right_pieces)),
                ));
            }
        }
        Self {
            rows,
            truncated: diff.expected.truncated || diff.output.truncated,
        }
    }
}

/// Whole words are compared: 16 and 61 have nothing in common that helps a reader.
fn pieces(lines: [&str; 2]) -> [Vec<&str>; 2] {
    let words = lines.map(words);
    let operations = capture_diff_slices(Algorithm::Myers, &words[0], &words[1]);
    [0, 1].map(|side| {
        let (mut pieces, mut rest) = (Vec::new(), lines[side]);
        for operation in &operations {
            let (tag, left, right) = operation.as_tag_tuple();
            let range = if side == 0 { left } else { right };
            let length = words[side][range].iter().map(|it| it.len()).sum();
            if (tag == DiffTag::Equal) != pieces.len().is_multiple_of(2) {
                pieces.push("");
            }
            let (piece, after) = rest.split_at(length);
            pieces.push(piece);
            rest = after;
        }
        pieces
    })
}

/// Each white space character is a word of its own.
fn words(line: &str) -> Vec<&str> {
    let with_space = line.split_inclusive(char::is_whitespace);
    let apart = with_space.flat_map(|it| <[_; 2]>::from(it.split_at(it.trim_end().len())));
    apart.filter(|it| !it.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::model::{Excerpt, Position};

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
