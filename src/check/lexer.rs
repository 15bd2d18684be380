//! Splits an output into tokens, keeping as much of the layout as `lines` compares.

use std::io::{self, BufRead};

use crate::model::Position;

/// A longer token comes in pieces of this size, so that no output costs more memory.
pub const MAX_HELD: usize = 64 << 10;

/// Columns count bytes here.
pub struct Lexer<R> {
    reader: R,
    /// Empty at the end of the text.
    pub token: Vec<u8>,
    /// Whether `token` is a further piece of the one before.
    pub is_continued: bool,
    pub token_start: Position,
    /// Where the previous token ended.
    pub gap_start: Position,
    /// The spaces between the token and the previous one or, if later, the start of its line.
    /// All earlier ones stand at the end of a line, where they do not count.
    pub spaces: Vec<u8>,
    /// A checksum of those past `MAX_HELD`.
    pub more_spaces: u64,
    /// A checksum of all the white space since the previous token.
    pub gap_checksum: u64,
}

const START: Position = Position { line: 1, column: 1 };

pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

fn mixed(checksum: u64, byte: u8) -> u64 {
    (checksum.rotate_left(5) ^ u64::from(byte)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl<R: BufRead> Lexer<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            token: Vec::new(),
            is_continued: false,
            token_start: START,
            gap_start: START,
            spaces: Vec::new(),
            more_spaces: 0,
            gap_checksum: 0,
        }
    }

    pub fn line_breaks(&self) -> u64 {
        self.token_start.line - self.gap_start.line
    }

    pub fn is_piece(&self) -> bool {
        self.is_continued || self.token.len() == MAX_HELD
    }

    pub fn advance(&mut self) -> io::Result<()> {
        self.token_start.column += self.token.len() as u64;
        self.gap_start = self.token_start;
        let was_cut = self.token.len() == MAX_HELD;
        self.token.clear();
        self.spaces.clear();
        (self.more_spaces, self.gap_checksum) = (0, 0);
        loop {
            let chunk = self.reader.fill_buf()?;
            let mut used = 0;
            while self.token.is_empty() && used < chunk.len() && is_space(chunk[used]) {
                self.gap_checksum = mixed(self.gap_checksum, chunk[used]);
                if chunk[used] == b'\n' {
                    self.spaces.clear();
                    self.more_spaces = 0;
                    self.token_start.line += 1;
                    self.token_start.column = 1;
                } else {
                    match self.spaces.len() < MAX_HELD {
                        true => self.spaces.push(chunk[used]),
                        false => self.more_spaces = mixed(self.more_spaces, chunk[used]),
                    }
                    self.token_start.column += 1;
                }
                used += 1;
            }
            let rest = &chunk[used..chunk.len().min(used + MAX_HELD - self.token.len())];
            let end = rest.iter().position(|&byte| is_space(byte));
            let length = end.unwrap_or(rest.len());
            self.token.extend_from_slice(&rest[..length]);
            let done = end.is_some() || chunk.is_empty() || self.token.len() == MAX_HELD;
            self.reader.consume(used + length);
            if done {
                self.is_continued =
                    was_cut && self.token_start == self.gap_start && !self.token.is_empty();
                return Ok(());
            }
        }
    }
}
