//! The part of an answer and of an output that `ends` or `extract` compares.

use bstr::ByteSlice;

use super::compare::Difference;
use crate::model::Position;

/// A difference between the parts of an answer and an output that were selected.
pub struct SelectedDifference {
    /// Its positions are in the two selected texts.
    pub difference: Difference,
    pub expected: Vec<u8>,
    pub output: Vec<u8>,
    /// Where the difference is in the whole answer.
    pub in_whole_answer: Position,
    /// Where the difference is in the whole output. Its column counts characters.
    pub in_whole_output: Position,
}

/// The position of the byte at `offset`. Its column counts bytes.
pub(super) fn position_at(text: &[u8], offset: usize) -> Position {
    let before = &text[..offset];
    let line_start = before.rfind_byte(b'\n').map_or(0, |index| index + 1);
    Position {
        line: 1 + before.find_iter("\n").count() as u64,
        column: (1 + offset - line_start) as u64,
    }
}

/// Converts a position in a part of a text, which begins at `start`, to one in the whole text.
pub(super) fn in_whole_text(in_part: Position, start: Position) -> Position {
    let columns_before = match in_part.line {
        1 => start.column - 1,
        _ => 0,
    };
    Position {
        line: start.line + in_part.line - 1,
        column: columns_before + in_part.column,
    }
}
