//! The edits of an input that has no spec, and so is only lines of words.
//!
//! The edits remove items together with a number that seems to count them, remove plain text, and
//! lower numbers. Many of them break the input's format. The problem's validator says which
//! results are legal.

use std::ops::Range;

use super::counted_cuts::{CountedCut, counted_cuts};
use super::steps::{COARSE_CHUNKS, chunks, halvings};
use super::words::{WordPosition, change_numbers, parse_number, remove_bytes, split_lines};
use super::{SMALL_INPUT_BYTES, Shrinkable};

/// The `max_chunks` for a small input.
const FINE_CHUNKS: usize = 64;

/// The text of an input whose format is unknown.
#[derive(Clone)]
pub struct RawInput(pub String);

#[derive(Clone, Copy)]
pub enum Pass {
    RemoveCountedItems,
    RemoveText,
    LowerNumbers,
}

pub enum Edit {
    RemoveCounted(CountedCut),
    RemoveLines(Range<usize>),
    RemoveWords {
        line: usize,
        words: Range<usize>,
    },
    RemoveBytes {
        position: WordPosition,
        bytes: Range<usize>,
    },
    /// Sets the numbers among `words` that are further from 0 than `new`. The range counts the
    /// words of the whole input.
    SetNumbers {
        words: Range<usize>,
        new: i128,
    },
    /// Replaces a number wherever it appears.
    ReplaceNumber {
        old: i128,
        new: i128,
    },
}

impl Shrinkable for RawInput {
    type Edit = Edit;
    type Pass = Pass;
    const PASSES: &[Pass] = &[
        Pass::RemoveCountedItems,
        Pass::RemoveText,
        Pass::LowerNumbers,
    ];

    fn text(&self) -> &str {
        let Self(text) = self;
        text
    }

    fn edits(&self, pass: Pass) -> Vec<Edit> {
        let lines = split_lines(self.text());
        let bytes = self.text().len();
        let max_chunks = if bytes <= SMALL_INPUT_BYTES {
            FINE_CHUNKS
        } else {
            COARSE_CHUNKS
        };
        match pass {
            Pass::RemoveCountedItems => {
                let cuts = counted_cuts(&lines, bytes, max_chunks);
                cuts.into_iter().map(Edit::RemoveCounted).collect()
            }
            Pass::RemoveText => text_removals(&lines, max_chunks),
            Pass::LowerNumbers => number_lowerings(&lines.concat(), max_chunks),
        }
    }

    /// An input is simpler if it is shorter or, at the same length, comes first in text order.
    fn edited(&self, edit: &Edit) -> Option<Self> {
        let old = self.text();
        let to_owned = |words: Vec<&str>| words.into_iter().map(String::from).collect();
        let mut lines = split_lines(old).into_iter().map(to_owned).collect();
        edit.apply(&mut lines)?;
        let new: String = lines.iter().map(|words| words.join(" ") + "\n").collect();
        let is_simpler = (new.len(), new.as_str()) < (old.len(), old);
        is_simpler.then_some(Self(new))
    }
}

/// Removes lines, words, and parts of words that are not numbers, always leaving at least one.
/// `max_chunks` also limits how many lines, and how many words of each, are edited within.
fn text_removals(lines: &[Vec<&str>], max_chunks: usize) -> Vec<Edit> {
    let partial_chunks =
        |length: usize| chunks(length, length.saturating_sub(1), max_chunks).into_iter();
    let mut edits: Vec<_> = partial_chunks(lines.len()).map(Edit::RemoveLines).collect();
    for (line, words) in lines.iter().enumerate().take(max_chunks) {
        edits.extend(partial_chunks(words.len()).map(|words| Edit::RemoveWords { line, words }));
        for (word, text) in words.iter().enumerate().take(max_chunks) {
            if parse_number(text).is_none() {
                let position = WordPosition { line, word };
                edits.extend(
                    partial_chunks(text.len()).map(|bytes| Edit::RemoveBytes { position, bytes }),
                );
            }
        }
    }
    edits
}

/// Sets whole chunks of numbers to 0 or 1, and then moves the numbers among the first `max_chunks`
/// words toward 0.
fn number_lowerings(words: &[&str], max_chunks: usize) -> Vec<Edit> {
    let mut edits = Vec::new();
    for chunk in chunks(words.len(), words.len(), 8 * max_chunks) {
        edits.extend([0, 1].map(|new| Edit::SetNumbers {
            words: chunk.clone(),
            new,
        }));
    }
    for (index, word) in words.iter().enumerate().take(max_chunks) {
        let Some(old) = parse_number(word) else {
            continue;
        };
        for step in halvings(old.abs()) {
            let new = old - old.signum() * step;
            edits.push(Edit::ReplaceNumber { old, new });
            edits.push(Edit::SetNumbers {
                words: index..index + 1,
                new,
            });
        }
    }
    edits
}

impl Edit {
    /// Returns `None` if the edit cannot be made.
    fn apply(&self, lines: &mut Vec<Vec<String>>) -> Option<()> {
        match self {
            Self::RemoveCounted(cut) => cut.apply(lines)?,
            Self::RemoveLines(range) => drop(lines.drain(range.clone())),
            Self::RemoveWords { line, words } => drop(lines[*line].drain(words.clone())),
            Self::RemoveBytes { position, bytes } => {
                remove_bytes(&mut lines[position.line][position.word], bytes)?;
            }
            Self::SetNumbers { words, new } => change_numbers(lines, |index, old| {
                (words.contains(&index) && new.abs() < old.abs()).then_some(*new)
            }),
            Self::ReplaceNumber { old, new } => {
                change_numbers(lines, |_, number| (number == *old).then_some(*new));
            }
        }
        Some(())
    }
}
