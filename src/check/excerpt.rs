//! Cuts a screenful out of a text of any size.

use std::io::{self, BufRead, BufReader, Read};

use bstr::ByteSlice;

use crate::model::{Excerpt, Position};

/// Characters kept of a line.
const WIDTH: usize = 100;
const LINES_BEFORE: u64 = 3;
const LINES_AROUND: usize = 7;
/// Bytes kept ahead of a difference that lies far into its line.
const LEAD: u64 = 30;

pub fn start(text: impl Read, lines: usize) -> io::Result<Excerpt> {
    window(text, 1, lines, None)
}

pub fn whole(text: &[u8]) -> Excerpt {
    Excerpt {
        first_line: 1,
        text: String::from_utf8_lossy(text).into(),
        truncated: false,
    }
}

/// `text` may itself be only the end of something longer.
pub fn end(text: &[u8], lines: usize) -> io::Result<Excerpt> {
    let text = text.trim_end();
    let left_out = ByteSlice::lines(text).count().saturating_sub(lines);
    let mut excerpt = window(text, left_out as u64 + 1, lines, None)?;
    excerpt.truncated = left_out > 0;
    Ok(excerpt)
}

/// The column of `focus` counts bytes.
pub fn around(text: impl Read, focus: Position) -> io::Result<Excerpt> {
    let first_line = focus.line.saturating_sub(LINES_BEFORE).max(1);
    window(text, first_line, LINES_AROUND, Some(focus))
}

/// The same place, with its column in characters and not bytes.
pub fn in_characters(text: impl Read, place: Position) -> io::Result<Position> {
    let mut column = 1;
    for byte in at_line(text, place.line)?.take(place.column - 1).bytes() {
        column += u64::from(!is_continuation(byte?));
    }
    Ok(Position { column, ..place })
}

/// The first index from `index` on that is not in the middle of a character.
pub(super) fn character_start(text: &[u8], index: usize) -> usize {
    let inside = text[index..].iter().take(3);
    index + inside.take_while(|&&byte| is_continuation(byte)).count()
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

fn at_line<R: Read>(text: R, line: u64) -> io::Result<BufReader<R>> {
    let mut reader = BufReader::new(text);
    for _ in 1..line {
        reader.skip_until(b'\n')?;
    }
    Ok(reader)
}

fn window(
    text: impl Read,
    first_line: u64,
    lines: usize,
    focus: Option<Position>,
) -> io::Result<Excerpt> {
    let mut reader = at_line(text, first_line)?;
    let mut text = String::new();
    for line in (first_line..).take(lines) {
        let far_focus = focus.filter(|it| it.line == line && it.column > 2 * LEAD);
        let skipped = far_focus.map_or(0, |it| it.column - LEAD);
        append_line(&mut reader, skipped, &mut text)?;
    }
    Ok(Excerpt {
        first_line,
        text,
        truncated: !reader.fill_buf()?.is_empty(),
    })
}

fn append_line(reader: &mut impl BufRead, skipped: u64, text: &mut String) -> io::Result<()> {
    let mut bytes = Vec::new();
    io::copy(&mut reader.take(skipped), &mut io::sink())?;
    let enough = 4 * (WIDTH as u64 + 2);
    let read = reader.take(enough).read_until(b'\n', &mut bytes)?;
    let ended = bytes.pop_if(|last| *last == b'\n').is_some();
    if !ended && read as u64 == enough {
        reader.skip_until(b'\n')?;
    }
    if skipped > 0 {
        text.push('…');
        bytes.drain(..character_start(&bytes, 0));
    }
    let mut characters = bytes.chars();
    text.extend(characters.by_ref().take(WIDTH));
    if characters.next().is_some() {
        text.push_str("…\n");
    } else if ended {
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
        let (line, column) = (100, 2701);
        let focus = Position { line, column };
        let excerpt = around(text.as_bytes(), focus).unwrap();
        let wanted = format!("a\na\na\n…{}X{}…\nlast", "가".repeat(9), "b".repeat(90));
        assert_eq!((excerpt.first_line, excerpt.text), (97, wanted));
        assert_eq!(in_characters(text.as_bytes(), focus).unwrap().column, 901);
    }

    #[test]
    fn both_ends_say_when_lines_are_left_out() {
        let text = b"1\n2\n3\n";
        let parts = |excerpt: Excerpt| (excerpt.text, excerpt.truncated);
        assert_eq!(parts(start(&text[..], 2).unwrap()), ("1\n2\n".into(), true));
        assert_eq!(
            parts(start(&text[..], 3).unwrap()),
            ("1\n2\n3\n".into(), false)
        );
        assert_eq!(parts(end(text, 2).unwrap()), ("2\n3".into(), true));
    }
}
