//! Guesses, without a spec, which numbers are counts of items. It then removes some items and
//! lowers their count.
//!
//! A number may count *rows* (a block of that many lines below it), *columns* (the words or the
//! characters of lines that are that wide), or both. Every plausible guess becomes an edit, and the
//! problem's validator rejects the wrong ones.
//!
//! ```text
//! 2 3        the 2 may count the two lines below it, and the 3 their words
//! 1 0 1
//! 0 0 1
//! ```

use std::collections::BTreeSet;
use std::ops::Range;

use super::steps::chunks;
use super::words::{WordPosition, change_numbers, parse_number, remove_bytes};

/// A count is looked for only on lines with at most this many words.
const MAX_WORDS_ON_COUNT_LINE: usize = 5;
/// Only the first few numbers that seem to count something are tried.
const MAX_COUNTS: usize = 12;
const MAX_NUMBERS_EXAMINED: usize = 10 * MAX_COUNTS;
/// The counted items start within this many lines below their count, unless they end the input.
const MAX_LINES_BELOW: usize = 3;

/// Lowers a count, and removes a chunk of what it is guessed to count.
pub struct CountedCut {
    count_position: WordPosition,
    chunk: Range<usize>,
    layout: Layout,
    /// Whether the numbers up to the count are taken as positions, and move down with the items.
    renumbers: bool,
}

/// A guess at which lines a count describes.
#[derive(Clone)]
struct Layout {
    /// The lines that are the counted items.
    rows: Option<Range<usize>>,
    /// The lines that have as many words, or characters, as the count says.
    wide_lines: Range<usize>,
}

/// A number that may be a count.
struct Count {
    position: WordPosition,
    value: usize,
}

/// Lists the cuts to try in an input of `input_bytes` bytes. `max_chunks` is passed to `chunks`.
pub fn counted_cuts(lines: &[Vec<&str>], input_bytes: usize, max_chunks: usize) -> Vec<CountedCut> {
    numbers_on_short_lines(lines)
        .filter(|count| (2..input_bytes).contains(&count.value))
        .take(MAX_NUMBERS_EXAMINED)
        .map(|count| count.cuts(lines, max_chunks))
        .filter(|cuts| !cuts.is_empty())
        .take(MAX_COUNTS)
        .flatten()
        .collect()
}

fn numbers_on_short_lines(lines: &[Vec<&str>]) -> impl Iterator<Item = Count> {
    let short_lines = lines
        .iter()
        .enumerate()
        .filter(|(_, words)| words.len() <= MAX_WORDS_ON_COUNT_LINE);
    short_lines.flat_map(|(line, words)| {
        words.iter().enumerate().filter_map(move |(word, text)| {
            Some(Count {
                position: WordPosition { line, word },
                value: text.parse().ok()?,
            })
        })
    })
}

impl Count {
    fn cuts(&self, lines: &[Vec<&str>], max_chunks: usize) -> Vec<CountedCut> {
        let layouts = self.layouts(lines);
        let mut cuts = Vec::new();
        for chunk in chunks(self.value, self.value - 1, max_chunks) {
            for layout in &layouts {
                cuts.extend([false, true].map(|renumbers| CountedCut {
                    count_position: self.position,
                    chunk: chunk.clone(),
                    layout: layout.clone(),
                    renumbers,
                }));
            }
        }
        cuts
    }

    /// Every combination of a guess at the rows with a guess at the wide lines.
    fn layouts(&self, lines: &[Vec<&str>]) -> Vec<Layout> {
        let wide_line_guesses = self.wide_line_guesses(lines);
        let mut layouts = Vec::new();
        for rows in self.row_guesses(lines.len()).map(Some).chain([None]) {
            for wide_lines in &wide_line_guesses {
                if rows.is_some() || !wide_lines.is_empty() {
                    layouts.push(Layout {
                        rows: rows.clone(),
                        wide_lines: wide_lines.clone(),
                    });
                }
            }
        }
        layouts
    }

    /// The blocks of the right height that start just below the count, or that end the input.
    fn row_guesses(&self, line_count: usize) -> impl Iterator<Item = Range<usize>> {
        let below = self.position.line + 1;
        let mut blocks = BTreeSet::new();
        // A tree has one line fewer than its count.
        for height in [self.value, self.value - 1] {
            for start in (below..below + MAX_LINES_BELOW).chain(line_count.checked_sub(height)) {
                if start >= below && start + height <= line_count {
                    blocks.insert((start, height));
                }
            }
        }
        blocks
            .into_iter()
            .map(|(start, height)| start..start + height)
    }

    /// The first run of lines of the right width, its first line alone, and no lines. The second
    /// guess is needed because the lines after an array may have its width by chance.
    fn wide_line_guesses(&self, lines: &[Vec<&str>]) -> Vec<Range<usize>> {
        let has_width = |words: &Vec<&str>| {
            words.len() == self.value || matches!(words[..], [only] if only.len() == self.value)
        };
        let below = self.position.line + 1;
        let skipped = lines[below..]
            .iter()
            .take(MAX_LINES_BELOW)
            .position(has_width);
        let start = below + skipped.unwrap_or(0);
        let end = start
            + lines[start..]
                .iter()
                .take_while(|words| has_width(words))
                .count();
        let mut guesses = vec![start..end, start..end.min(start + 1), 0..0];
        guesses.dedup();
        guesses
    }
}

impl CountedCut {
    /// Returns `None` if the cut cannot be made.
    pub fn apply(&self, lines: &mut Vec<Vec<String>>) -> Option<()> {
        let WordPosition { line, word } = self.count_position;
        let old_count = parse_number(&lines[line][word])?;
        let removed = self.chunk.len() as i128;
        for words in &mut lines[self.layout.wide_lines.clone()] {
            match &mut words[..] {
                [only] => remove_bytes(only, &self.chunk)?,
                _ => drop(words.drain(self.chunk.clone())),
            }
        }
        if let Some(rows) = &self.layout.rows {
            // A tree's block is one line short, so a chunk at its end moves up by one.
            let end = rows.end.min(rows.start + self.chunk.end);
            lines.drain(end - self.chunk.len()..end);
        }
        if self.renumbers {
            // Positions count from 1, so this is the position of the item before the chunk.
            let last_unmoved = self.chunk.start as i128;
            change_numbers(&mut lines[line..], |_, position| {
                let moves = last_unmoved < position && position <= old_count;
                moves.then(|| (position - removed).max(last_unmoved).max(1))
            });
        }
        lines[line][word] = (old_count - removed).to_string();
        Some(())
    }
}
