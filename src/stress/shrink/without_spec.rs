//! The edits of an input that has no spec. They guess which numbers count what, and the problem's
//! validator says which guesses are legal.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{SMALL_BYTES, Shrinkable, halves, stretches};

/// A count stands on a short line. Only the first few that fit something are tried.
const MAX_WORDS_BESIDE_COUNT: usize = 5;
const MAX_COUNTS: usize = 12;
/// The lines that a count counts start at most this far below it, unless they are the last.
const MAX_LINES_BETWEEN: usize = 3;

pub struct RawInput(pub String);

type Lines<'a> = Vec<Vec<&'a str>>;
/// A line, and a word in it.
type Spot = (usize, usize);

#[derive(Clone)]
pub enum Edit {
    AttemptPolicy {
        count: Spot,
        stretch: Range<usize>,
        rows: Option<Range<usize>>,
        /// The lines that have as many words, or characters, as the count says.
        columns: Range<usize>,
        /// Whether larger numbers are taken for positions, and move down.
        renumbers: bool,
    },
    Lines(Range<usize>),
    Words(usize, Range<usize>),
    Characters(Spot, Range<usize>),
    /// The numbers of this stretch of all the words become the given one.
    Set(Range<usize>, i128),
    Replace(i128, i128),
}

impl RawInput {
    fn lines(&self) -> Lines<'_> {
        self.0
            .lines()
            .map(|it| it.trim_end().split(' ').collect())
            .collect()
    }

    fn pieces(&self) -> usize {
        if self.0.len() <= SMALL_BYTES { 64 } else { 4 }
    }

    fn counted_cuts(&self, lines: &Lines) -> Vec<Edit> {
        let short = lines
            .iter()
            .enumerate()
            .filter(|it| it.1.len() <= MAX_WORDS_BESIDE_COUNT);
        let numbers = short.flat_map(|(line, words)| {
            (words.iter().enumerate())
                .flat_map(move |(at, word)| word.parse::<usize>().map(|it| ((line, at), it)))
        });
        let cuts_of = |(count, length): (Spot, usize)| {
            let is_as_wide = |words: &Vec<&str>| {
                words.len() == length || matches!(words[..], [only] if only.len() == length)
            };
            let below = count.0 + 1;
            let start = below
                + lines[below..]
                    .iter()
                    .take(MAX_LINES_BETWEEN)
                    .position(is_as_wide)
                    .unwrap_or(0);
            let wide = start
                ..start
                    + lines[start..]
                        .iter()
                        .take_while(|it| is_as_wide(it))
                        .count();
            // A tree has one line fewer than its count.
            let blocks = [length, length - 1].into_iter().flat_map(|height| {
                let starts =
                    (below..below + MAX_LINES_BETWEEN).chain(lines.len().checked_sub(height));
                starts.map(move |start| (start, start + height))
            });
            let blocks =
                BTreeSet::from_iter(blocks.filter(|it| it.0 >= below && it.1 <= lines.len()));
            let rows = blocks.into_iter().map(|it| Some(it.0..it.1)).chain([None]);
            // The lines after an array may be as wide as it by chance.
            let mut widths = vec![wide.clone(), start..wide.end.min(start + 1), 0..0];
            widths.dedup();
            let shapes: Vec<_> = rows
                .flat_map(|rows| widths.iter().map(move |it| (rows.clone(), it.clone())))
                .collect();
            let mut cuts = Vec::new();
            for stretch in stretches(length, length - 1, self.pieces()) {
                for (rows, columns) in shapes
                    .iter()
                    .filter(|it| it.0.is_some() || !it.1.is_empty())
                {
                    cuts.extend([false, true].map(|renumbers| Edit::AttemptPolicy {
                        count,
                        stretch: stretch.clone(),
                        rows: rows.clone(),
                        columns: columns.clone(),
                        renumbers,
                    }));
                }
            }
            cuts
        };
        let plausible = numbers
            .filter(|it| (2..self.0.len()).contains(&it.1))
            .take(10 * MAX_COUNTS);
        plausible
            .map(cuts_of)
            .filter(|it| !it.is_empty())
            .take(MAX_COUNTS)
            .flatten()
            .collect()
    }

    fn plain_cuts(&self, lines: &Lines) -> Vec<Edit> {
        let all_but_one =
            |length: usize| stretches(length, length.saturating_sub(1), self.pieces());
        let mut cuts: Vec<_> = all_but_one(lines.len())
            .into_iter()
            .map(Edit::Lines)
            .collect();
        for (line, words) in lines.iter().enumerate().take(self.pieces()) {
            cuts.extend(
                all_but_one(words.len())
                    .into_iter()
                    .map(|it| Edit::Words(line, it)),
            );
            for (at, word) in words
                .iter()
                .enumerate()
                .take(self.pieces())
                .filter(|it| number(it.1).is_none())
            {
                cuts.extend(
                    all_but_one(word.len())
                        .into_iter()
                        .map(|it| Edit::Characters((line, at), it)),
                );
            }
        }
        cuts
    }

    fn lowerings(&self, lines: &Lines) -> Vec<Edit> {
        let words = lines.concat();
        let stretches = stretches(words.len(), words.len(), 8 * self.pieces()).into_iter();
        let mut edits: Vec<_> = stretches
            .flat_map(|it| [0, 1].map(|to| Edit::Set(it.clone(), to)))
            .collect();
        let numbers = (words.iter().enumerate().take(self.pieces()))
            .flat_map(|(at, word)| Some((at, number(word)?)));
        for (at, old) in numbers {
            let lower = halves(old.abs()).map(|it| old - old.signum() * it);
            edits.extend(
                lower.flat_map(|new| [Edit::Replace(old, new), Edit::Set(at..at + 1, new)]),
            );
        }
        edits
    }
}

/// Only as a number is written, so that a row of digits such as `0110` is none.
fn number(word: &str) -> Option<i128> {
    word.parse::<i64>()
        .ok()
        .filter(|it| it.to_string() == word)
        .map(i128::from)
}

fn without_characters(word: &mut String, stretch: &Range<usize>) -> Option<()> {
    word.get(stretch.clone())?;
    word.replace_range(stretch.clone(), "");
    Some(())
}

/// `change` gets the position of each number among all the words, and its value.
fn change_numbers(lines: &mut [Vec<String>], change: impl Fn(usize, i128) -> Option<i128>) {
    for (at, word) in lines.iter_mut().flatten().enumerate() {
        if let Some(new) = number(word).and_then(|old| change(at, old)) {
            *word = new.to_string();
        }
    }
}

impl Shrinkable for RawInput {
    type Edit = Edit;
    const PASSES: usize = 3;

    fn text(&self) -> &str {
        &self.0
    }

    fn edits(&self, pass: usize) -> Vec<Edit> {
        match pass {
            0 => self.counted_cuts(&self.lines()),
            1 => self.plain_cuts(&self.lines()),
            _ => self.lowerings(&self.lines()),
        }
    }

    fn edited(&self, edit: &Edit) -> Option<Self> {
        let owned = |words: Vec<&str>| words.into_iter().map(String::from).collect();
        let mut lines: Vec<Vec<String>> = self.lines().into_iter().map(owned).collect();
        match edit {
            Edit::AttemptPolicy {
                count,
                stretch,
                rows,
                columns,
                renumbers,
            } => {
                let (old, removed) = (number(&lines[count.0][count.1])?, stretch.len() as i128);
                for words in &mut lines[columns.clone()] {
                    match &mut words[..] {
                        [only] => without_characters(only, stretch)?,
                        _ => drop(words.drain(stretch.clone())),
                    }
                }
                if let Some(rows) = rows {
                    let end = rows.end.min(rows.start + stretch.end);
                    lines.drain(end - stretch.len()..end);
                }
                let moves =
                    |it: i128| *renumbers && (stretch.start as i128 + 1..=old).contains(&it);
                change_numbers(&mut lines[count.0..], |_, it| {
                    moves(it).then(|| (it - removed).max(stretch.start as i128).max(1))
                });
                lines[count.0][count.1] = (old - removed).to_string();
            }
            Edit::Lines(stretch) => drop(lines.drain(stretch.clone())),
            Edit::Words(line, stretch) => drop(lines[*line].drain(stretch.clone())),
            Edit::Characters((line, at), stretch) => {
                without_characters(&mut lines[*line][*at], stretch)?
            }
            Edit::Set(stretch, new) => change_numbers(&mut lines, |at, old| {
                (stretch.contains(&at) && new.abs() < old.abs()).then_some(*new)
            }),
            Edit::Replace(old, new) => {
                change_numbers(&mut lines, |_, it| (it == *old).then_some(*new))
            }
        }
        let text: String = lines.iter().map(|it| it.join(" ") + "\n").collect();
        ((text.len(), &text) < (self.0.len(), &self.0)).then_some(Self(text))
    }
}
