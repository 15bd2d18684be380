//! Cuts a few lines out of a text of any size, to show in a report.

use std::io::{self, BufRead, BufReader, Read};

use bstr::ByteSlice;

use crate::model::{Excerpt, Position};

/// How many characters of each line are kept.
const LINE_WIDTH: usize = 100;
/// Enough bytes for `LINE_WIDTH` characters of UTF-8, a split one before them, and one after them
/// that shows whether the line goes on.
const MAX_LINE_BYTES: u64 = 4 * (LINE_WIDTH as u64 + 2);
/// How many lines [`around`] shows, and how many of them come before the focus.
const LINES_AROUND_FOCUS: usize = 7;
const LINES_BEFORE_FOCUS: u64 = 3;
/// How many bytes are kept before a focus that lies far into its line.
const BYTES_BEFORE_FOCUS: u64 = 30;

/// The first lines of `text`.
pub fn first_lines(text: impl Read, max_lines: usize) -> io::Result<Excerpt> {
    read_lines(text, 1, max_lines, None)
}

/// All of `text`, however long its lines are.
pub fn whole(text: &[u8]) -> Excerpt {
    Excerpt {
        first_line: 1,
        text: String::from_utf8_lossy(text).into(),
        truncated: false,
    }
}

/// The last lines of `text`, which may itself be only the end of something longer.
pub fn last_lines(text: &[u8], max_lines: usize) -> io::Result<Excerpt> {
    let text = text.trim_end();
    let skipped_lines = ByteSlice::lines(text).count().saturating_sub(max_lines);
    let mut excerpt = read_lines(text, skipped_lines as u64 + 1, max_lines, None)?;
    excerpt.truncated = skipped_lines > 0;
    Ok(excerpt)
}

/// The lines around `focus`, whose column counts bytes.
pub fn around(text: impl Read, focus: Position) -> io::Result<Excerpt> {
    let first_line = focus.line.saturating_sub(LINES_BEFORE_FOCUS).max(1);
    read_lines(text, first_line, LINES_AROUND_FOCUS, Some(focus))
}

/// Converts the column of `position` from bytes to characters.
pub fn position_in_characters(text: impl Read, position: Position) -> io::Result<Position> {
    let line = skip_to_line(text, position.line)?;
    let mut column = 1;
    for byte in line.take(position.column - 1).bytes() {
        column += u64::from(!is_utf8_continuation(byte?));
    }
    Ok(Position { column, ..position })
}

/// The first index from `index` on that is not in the middle of a character.
pub(super) fn next_character_start(text: &[u8], index: usize) -> usize {
    let continuation_bytes = text[index..]
        .iter()
        .take(3)
        .take_while(|&&byte| is_utf8_continuation(byte));
    index + continuation_bytes.count()
}

fn is_utf8_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

fn skip_to_line<R: Read>(text: R, line: u64) -> io::Result<BufReader<R>> {
    let mut reader = BufReader::new(text);
    for _ in 1..line {
        reader.skip_until(b'\n')?;
    }
    Ok(reader)
}

/// Reads lines from `first_line` on. If `focus` lies far into its line, the start of that line is
/// left out so that the focus stays in view.
fn read_lines(
    text: impl Read,
    first_line: u64,
    max_lines: usize,
    focus: Option<Position>,
) -> io::Result<Excerpt> {
    let mut reader = skip_to_line(text, first_line)?;
    let mut text = String::new();
    for line in (first_line..).take(max_lines) {
        let skipped_bytes = match focus {
            Some(focus) if focus.line == line && focus.column > 2 * BYTES_BEFORE_FOCUS => {
                focus.column - BYTES_BEFORE_FOCUS
            }
            _ => 0,
        };
        append_line(&mut reader, skipped_bytes, &mut text)?;
    }
    Ok(Excerpt {
        first_line,
        text,
        truncated: !reader.fill_buf()?.is_empty(),
    })
}

/// Consumes one line of `reader` and appends it to `text`, with `…` for each end that is cut off.
fn append_line(reader: &mut impl BufRead, skipped_bytes: u64, text: &mut String) -> io::Result<()> {
    io::copy(&mut reader.take(skipped_bytes), &mut io::sink())?;
    let mut bytes = Vec::new();
    let bytes_read = reader.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)?;
    let has_newline = bytes.pop_if(|last| *last == b'\n').is_some();
    if !has_newline && bytes_read as u64 == MAX_LINE_BYTES {
        reader.skip_until(b'\n')?;
    }
    if skipped_bytes > 0 {
        text.push('…');
        bytes.drain(..next_character_start(&bytes, 0));
    }
    let mut characters = bytes.chars();
    text.extend(characters.by_ref().take(LINE_WIDTH));
    if characters.next().is_some() {
        text.push_str("…\n");
    } else if has_newline {
        text.push('\n');
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_difference_stays_in_view() {
        let text = format!(
            "{}{}X{}\nlast",
            "a\n".repeat(99),
            "가".repeat(900),
            "b".repeat(900)
        );
        let focus = Position {
            line: 100,
            column: 2701,
        };
        let excerpt = around(text.as_bytes(), focus).unwrap();
        let wanted = format!("a\na\na\n…{}X{}…\nlast", "가".repeat(9), "b".repeat(90));
        assert_eq!((excerpt.first_line, excerpt.text), (97, wanted));
        assert_eq!(
            position_in_characters(text.as_bytes(), focus)
                .unwrap()
                .column,
            901
        );
    }

    #[test]
    fn both_ends_say_when_lines_are_left_out() {
        let text = b"1\n2\n3\n";
        let parts = |excerpt: Excerpt| (excerpt.text, excerpt.truncated);
        assert_eq!(
            parts(first_lines(&text[..], 2).unwrap()),
            ("1\n2\n".into(), true)
        );
        assert_eq!(
            parts(first_lines(&text[..], 3).unwrap()),
            ("1\n2\n3\n".into(), false)
        );
        assert_eq!(parts(last_lines(text, 2).unwrap()), ("2\n3".into(), true));
    }
}
