//! Steps through an input line by line and word by word, and tracks the position for messages.

use std::ops::Range;
use std::str::Split;

const BLANKS: [char; 3] = [' ', '\t', '\r'];

/// A position in an input. Extra spaces, and blank lines at the end, are skipped.
pub struct Scanner<'a> {
    lines: Split<'a, char>,
    line_count: usize,
    /// The number of the current line, from 1. It is 0 before the first line.
    line_number: usize,
    line: &'a str,
    /// The bytes of the last word read in `line`. Messages point at its start, and reading goes on
    /// from its end.
    word: Range<usize>,
    /// Whether the whole input reads as one line.
    ignores_line_breaks: bool,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, ignores_line_breaks: bool) -> Self {
        let text =
            text.trim_end_matches(|character| character == '\n' || BLANKS.contains(&character));
        Self {
            lines: text.split('\n'),
            line_count: text.lines().count(),
            line_number: 0,
            line: "",
            word: 0..0,
            ignores_line_breaks,
        }
    }

    /// Beyond the end of the input there are empty lines, since an empty array may come last.
    pub fn next_line(&mut self) {
        self.line = self
            .lines
            .next()
            .unwrap_or_default()
            .trim_end_matches(BLANKS);
        self.line_number += 1;
        self.word = 0..0;
    }

    /// Moves to the line of the next word, if there is one.
    pub fn skip_finished_lines(&mut self) {
        while self.word.end == self.line.len() && self.lines_left() > 0 {
            self.next_line();
        }
    }

    /// Returns an empty word at the end of the line.
    pub fn next_word(&mut self) -> &'a str {
        if self.ignores_line_breaks {
            self.skip_finished_lines();
        }
        let rest = self.unread();
        self.advance(rest, rest.find(BLANKS).unwrap_or(rest.len()))
    }

    /// Reads the rest of the line as one word, spaces included.
    pub fn rest_of_line(&mut self) -> &'a str {
        let rest = self.unread();
        self.advance(rest, rest.len())
    }

    fn unread(&self) -> &'a str {
        self.line[self.word.end..].trim_start_matches(BLANKS)
    }

    /// Takes the first `length` bytes of `rest`, which is the unread part of the line.
    fn advance(&mut self, rest: &'a str, length: usize) -> &'a str {
        let start = self.line.len() - rest.len();
        self.word = start..start + length;
        &rest[..length]
    }

    pub fn is_at_line_end(&self) -> bool {
        self.word.end == self.line.len() && !(self.ignores_line_breaks && self.lines_left() > 0)
    }

    /// The number of unread words on the current line.
    pub fn words_left(&self) -> usize {
        self.unread()
            .split(BLANKS)
            .filter(|word| !word.is_empty())
            .count()
    }

    pub fn lines_left(&self) -> usize {
        self.line_count.saturating_sub(self.line_number)
    }

    pub fn line_number(&self) -> usize {
        self.line_number
    }

    /// The column of the last word read, in characters from 1.
    pub fn column(&self) -> usize {
        self.line[..self.word.start].chars().count() + 1
    }

    /// The column of the byte at `offset` in the last word read.
    pub fn column_in_word(&self, offset: usize) -> usize {
        self.line[..self.word.start + offset].chars().count() + 1
    }

    /// The column just after the last word read.
    pub fn column_after_word(&self) -> usize {
        self.column_in_word(self.word.len())
    }

    /// The start of a message about a missing value.
    pub fn describe_end(&self) -> &'static str {
        if self.line_number > self.line_count {
            "the input ends"
        } else {
            "the line ends"
        }
    }
}
