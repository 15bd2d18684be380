//! Divides one line of a layout into fields, from the words that all the cases have on that line.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::bounds::Scope;
use crate::stress::infer::column::{Column, is_number_like, span};

/// A longer line of fixed length is an array.
const MAX_SINGLE_VALUES: usize = 10;
// The most single values before and after an array.
const MAX_BEFORE_ARRAY: usize = 4;
const MAX_AFTER_ARRAY: usize = 2;
/// The factors and offsets by which a number may give a length.
const LENGTH_FORMULAS: [(i64, i64); 5] = [(1, 0), (1, -1), (1, 1), (2, 0), (3, 0)];
const MAX_COMMANDS: usize = 12;

/// One field, with the words that it has in each row.
pub struct Field<'a> {
    /// The words of all the rows, one row after another.
    pub words: Vec<&'a str>,
    /// For each row, its part of `words`.
    pub rows: Vec<Range<usize>>,
    pub kind: Kind<'a>,
}

pub enum Kind<'a> {
    /// One value. If it has a position, it is that word of every row.
    Single {
        position: Option<usize>,
    },
    /// The first word, on which the rest of the line depends.
    Command,
    /// One value that follows this command.
    Argument {
        command: &'a str,
    },
    Array(Length),
    /// The whole line.
    Text,
}

pub enum Length {
    Counted {
        count: Count,
        factor: i64,
        offset: i64,
    },
    /// The cases do not say what decides the length, unless it is always the same.
    Free(RangeInclusive<usize>),
}

pub enum Count {
    /// The field at this index of the same line.
    OnThisLine(usize),
    Earlier {
        name: String,
    },
}

impl<'a> Field<'a> {
    fn new<'row>(kind: Kind<'a>, rows: impl Iterator<Item = &'row [&'a str]>) -> Self
    where
        'a: 'row,
    {
        let mut words = Vec::new();
        let add = |row: &[&'a str]| {
            words.extend(row);
            words.len() - row.len()..words.len()
        };
        let rows = rows.map(add).collect();
        Self { words, rows, kind }
    }

    /// Whether some words are numbers and some are not, which a better layout might avoid.
    pub fn is_mixed(&self) -> bool {
        let numbers = self
            .words
            .iter()
            .filter(|word| is_number_like(word))
            .count();
        numbers != 0 && numbers != self.words.len()
    }

    /// About how many bits the field's numbers take, if each may be any of their range.
    fn bits(&self) -> usize {
        let range = Column::numbers(&self.words).and_then(|column| column.number_range());
        let width = range.map_or(u64::MAX, |(range, _)| range.end().abs_diff(*range.start()));
        self.words.len() * (u64::BITS - width.leading_zeros()) as usize
    }
}

/// The fields of a line, which has `lines` in the cases. A line that is always blank has none.
pub fn split<'a>(lines: &[&'a str], scope: &Scope) -> Vec<Field<'a>> {
    let words_of = |line: &&'a str| {
        line.split([' ', '\t', '\r'])
            .filter(|word| !word.is_empty())
            .collect()
    };
    let rows: Vec<Vec<_>> = lines.iter().map(words_of).collect();
    let widths = span(rows.iter().map(Vec::len));
    let (&min_width, &max_width) = (widths.start(), widths.end());
    if max_width == 0 {
        return Vec::new();
    }
    if let Some(fields) =
        with_counted_array(&rows, &widths, scope).or_else(|| as_commands(&rows, &widths))
    {
        return fields;
    }
    if min_width == max_width && max_width <= MAX_SINGLE_VALUES {
        return (0..max_width)
            .map(|position| single(&rows, position))
            .collect();
    }
    let words = rows.concat();
    let is_list = words.iter().all(|word| is_number_like(word))
        || matches!(Column::of(&words), Column::Words(_))
        || lines.iter().any(|line| line.contains(['\t', '\r']));
    if !is_list {
        return vec![Field::new(Kind::Text, lines.chunks(1))];
    }
    // A list may end with a mark, such as the 0 of "numbers until 0".
    let has_end_mark = min_width > 0
        && min_width < max_width
        && rows.iter().all(|row| row.last() == rows[0].last());
    let after = usize::from(has_end_mark);
    around_array(
        &rows,
        0,
        Length::Free(min_width - after..=max_width - after),
        after,
    )
}

fn single<'a>(rows: &[Vec<&'a str>], position: usize) -> Field<'a> {
    let kind = Kind::Single {
        position: Some(position),
    };
    Field::new(kind, rows.iter().map(|row| &row[position..=position]))
}

/// An array, with so many single values `before` and `after` it.
fn around_array<'a>(
    rows: &[Vec<&'a str>],
    before: usize,
    length: Length,
    after: usize,
) -> Vec<Field<'a>> {
    let mut fields: Vec<_> = (0..before).map(|position| single(rows, position)).collect();
    fields.push(Field::new(
        Kind::Array(length),
        rows.iter().map(|row| &row[before..row.len() - after]),
    ));
    for from_end in (1..=after).rev() {
        let words = rows.iter().map(|row| &row[row.len() - from_end..][..1]);
        fields.push(Field::new(Kind::Single { position: None }, words));
    }
    fields
}

/// The fields of a line with an array whose length is given by a number, on that line or before.
fn with_counted_array<'a>(
    rows: &[Vec<&'a str>],
    widths: &RangeInclusive<usize>,
    scope: &Scope,
) -> Option<Vec<Field<'a>>> {
    // A length that never varies agrees with some number by chance, so only the plainest forms count.
    let varies = widths.start() < widths.end();
    let (formulas, max_singles) = match varies {
        true => (
            &LENGTH_FORMULAS[..],
            (MAX_BEFORE_ARRAY + MAX_AFTER_ARRAY).min(*widths.start()),
        ),
        false => (&LENGTH_FORMULAS[..1], 1.min(widths.start().checked_sub(2)?)),
    };
    for &(factor, offset) in formulas {
        for singles in 0..=max_singles {
            let matches = |row: usize, count: i64| {
                i128::from(count) * i128::from(factor) + i128::from(offset)
                    == (rows[row].len() - singles) as i128
            };
            let fields_with = |before: usize| {
                let is_count = |&position: &usize| {
                    (0..rows.len()).all(|row| {
                        rows[row][position]
                            .parse()
                            .is_ok_and(|count| matches(row, count))
                    })
                };
                let count = match (0..before).find(is_count) {
                    Some(position) => Count::OnThisLine(position),
                    None if !varies && singles > 0 => return None,
                    None if varies && scope.is_counted_by_index(matches) => Count::Earlier {
                        name: "index".into(),
                    },
                    None => Count::Earlier {
                        name: scope.find_count(0..rows.len(), matches)?.name.clone(),
                    },
                };
                let length = Length::Counted {
                    count,
                    factor,
                    offset,
                };
                let fields = around_array(rows, before, length, singles - before);
                (!fields[before].is_mixed()).then_some(fields)
            };
            // `N K a…` and `N a… K` have the same length. The right one has the narrower ranges.
            let splits = singles.saturating_sub(MAX_AFTER_ARRAY)..=singles.min(MAX_BEFORE_ARRAY);
            let mut candidates: Vec<_> = splits.rev().filter_map(fields_with).collect();
            if candidates.len() > 1 {
                candidates
                    .sort_by_cached_key(|fields| fields.iter().map(Field::bits).sum::<usize>());
            }
            if let Some(fields) = candidates.into_iter().next() {
                return Some(fields);
            }
        }
    }
    None
}

/// The fields of a line whose first word says what follows, as in `push 3` and `pop`.
fn as_commands<'a>(
    rows: &[Vec<&'a str>],
    widths: &RangeInclusive<usize>,
) -> Option<Vec<Field<'a>>> {
    let mut width_by_command = BTreeMap::new();
    for row in rows {
        let width = *width_by_command.entry(*row.first()?).or_insert(row.len());
        if width != row.len() || width > MAX_SINGLE_VALUES || width_by_command.len() > MAX_COMMANDS
        {
            return None;
        }
    }
    let commands = Vec::from_iter(width_by_command.keys().copied());
    let are_digits = commands
        .iter()
        .all(|command| matches!(command.as_bytes(), [b'0'..=b'9']));
    let are_names = !commands.iter().any(|command| is_number_like(command))
        && Column::words(&commands).is_some();
    // Where all lines are equally long, only many uses of few first words suggest commands.
    let min_uses = match (widths.start() < widths.end(), are_digits) {
        (true, _) => 2,
        (false, false) => 4,
        (false, true) if commands.len() <= 4 => 20,
        (false, true) => return None,
    };
    if !(are_digits || are_names)
        || commands.len() < 2
        || *widths.end() < 2
        || rows.len() < min_uses * commands.len()
    {
        return None;
    }
    let mut fields = vec![Field::new(Kind::Command, rows.iter().map(|row| &row[..1]))];
    for (command, width) in width_by_command {
        for position in 1..width {
            let words = rows.iter().map(|row| {
                if row[0] == command {
                    &row[position..=position]
                } else {
                    &[]
                }
            });
            fields.push(Field::new(Kind::Argument { command }, words));
        }
    }
    // Pairs of numbers are not commands if the second number has the same range for every first
    // number.
    let range = |field: &Field| Column::numbers(&field.words)?.number_range();
    let are_pairs = are_digits
        && *widths == (2..=2)
        && fields[1..]
            .iter()
            .all(|field| range(field) == range(&fields[1]));
    (!are_pairs).then_some(fields)
}
