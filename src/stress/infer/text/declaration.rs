//! Writes one field in a spec's syntax, with the guesses that are worth trying about it.

use std::ops::{Range, RangeInclusive};

use super::bounds::Scope;
use super::draft::{Draft, Guess};
use super::fields::{Field, Kind};
use crate::spec::{QUOTES, number_text, parse_number};
use crate::stress::infer::column::Column;

/// `sorted` and `distinct` are tried only if the cases have this many pairs of neighbours.
const MIN_NEIGHBOURS: usize = 3;
/// Markers, such as a maze's start, are looked for only in an alphabet of up to this size.
const MAX_MAP_ALPHABET: usize = 8;

pub struct Declaration {
    pub name: String,
    pub column: Column,
    /// Set for an array.
    pub length: Option<String>,
    /// What follows `if`.
    pub condition: Option<String>,
    /// Whether the field is a string whose length no number gives.
    pub has_free_length: bool,
    /// Whether the cases have lists that are long enough to show that their items differ.
    pub may_be_distinct: bool,
    pub words_in_first_row: usize,
    values: String,
    /// For a set of numbers, the bounds that earlier numbers give it.
    set_bounds: Option<String>,
    /// The values for each option of a guess that the field is an end of an edge.
    vertex_values: Option<(Guess, Vec<String>)>,
}

impl Declaration {
    /// Returns `None` if a spec cannot quote the field's words or characters.
    pub fn new(name: String, field: &Field, column: Column, scope: &Scope) -> Option<Self> {
        let is_array = matches!(field.kind, Kind::Array(_));
        let mut has_free_length = false;
        let mut bounds = related_bounds(field, &column, scope);
        let values = match &column {
            Column::Words(words) => {
                let members: Option<Vec<_>> = words.iter().map(|word| quoted(word)).collect();
                format!("{{{}}}", members?.join(", "))
            }
            Column::Strings { lengths, alphabet } => {
                let count = counted_length(field, lengths, scope);
                has_free_length = count.is_none();
                let length = count.unwrap_or_else(|| range_text(lengths));
                format!("string {length} of {}", quoted(&alphabet_text(alphabet))?)
            }
            Column::Numbers { range, places } => bounds.take().unwrap_or_else(|| {
                let [low, high] =
                    [range.start(), range.end()].map(|&bound| number_text(bound, *places));
                if low == high {
                    low
                } else {
                    format!("{low}..{high}")
                }
            }),
            Column::NumberSet(_) => format!("{{{}}}", column.kept_tokens().join(", ")),
        };
        let list_count = match scope.depth().checked_sub(1) {
            _ if is_array => field.rows.iter().filter(|row| !row.is_empty()).count(),
            Some(outer_depth) => scope.rounds[outer_depth].chunk_by(usize::eq).count(),
            None => field.words.len(),
        };
        let varies = field.words.iter().any(|word| *word != field.words[0]);
        Some(Self {
            name,
            column,
            length: None,
            condition: None,
            has_free_length,
            may_be_distinct: varies && field.words.len() >= list_count + MIN_NEIGHBOURS,
            words_in_first_row: field.rows.first().map_or(0, Range::len),
            values,
            set_bounds: bounds,
            vertex_values: None,
        })
    }

    fn is_single(&self) -> bool {
        self.length.is_none() && self.condition.is_none()
    }

    pub fn is_single_number(&self) -> bool {
        self.is_single() && self.column.number_range().is_some()
    }

    pub fn is_single_string_of_varying_length(&self) -> bool {
        let varies = matches!(&self.column, Column::Strings { lengths, .. } if lengths.start() < lengths.end());
        varies && self.is_single() && self.has_free_length
    }

    /// The field's value, if that is always the same number.
    pub fn only_number(&self) -> Option<String> {
        let (range, places) = self.column.number_range()?;
        (range.start() == range.end()).then(|| number_text(*range.start(), places))
    }

    pub fn make_vertex(&mut self, guess: Guess, values: Vec<String>) {
        self.vertex_values = Some((guess, values));
    }

    pub fn write(&self, draft: &mut Draft) {
        match &self.length {
            Some(length) => draft.push(format!("{}[{length}]: ", self.name)),
            None => draft.push(format!("{}: ", self.name)),
        }
        if let Some((guess, options)) = &self.vertex_values {
            return draft.push_depending_on(*guess, options.clone(), self.values.clone());
        }
        draft.push(&self.values);
        if self.may_be_distinct {
            draft.guess(vec![" distinct".into()]);
            draft.guess(vec![" sorted".into(), " descending".into()]);
        }
        if let Some(condition) = &self.condition {
            draft.push(format!(" if {condition}"));
        }
    }

    /// The condition that keeps an end mark out of the field, if its range has that number.
    pub fn condition_against(&self, mark: &str) -> Option<String> {
        let name = &self.name;
        let is_in_range = self.column.number_range().is_some() && self.column.accepts(mark);
        is_in_range.then(|| match self.length {
            Some(_) => format!("all({name} != {mark})"),
            None => format!("{name} != {mark}"),
        })
    }

    /// The condition for two positions, such as a start and a goal, that are never the same.
    pub fn condition_that_differs_from(&self, other: &Self) -> Option<String> {
        // A bound that names an earlier number is the sign of a position.
        let is_position = |field: &Self| {
            field.is_single_number()
                && field.vertex_values.is_none()
                && field.values.contains(char::is_alphabetic)
        };
        let is_ordered = other.values.contains(&self.name);
        (is_position(self) && is_position(other) && !is_ordered)
            .then(|| format!("{} != {}", self.name, other.name))
    }

    /// The condition that keeps a set of numbers within its bounds, which a set cannot state.
    pub fn condition_for_set_bounds(&self) -> Option<String> {
        let (low, high) = self.set_bounds.as_ref()?.split_once("..")?;
        let test = format!("{low} <= {} <= {high}", self.name);
        Some(if self.length.is_some() {
            format!("all({test})")
        } else {
            test
        })
    }

    /// The condition for a number that is too long for 64 bits.
    pub fn condition_against_leading_zero(&self) -> Option<String> {
        let Column::Strings { alphabet, .. } = &self.column else {
            return None;
        };
        let is_number =
            alphabet.len() > 2 && alphabet[0] == '0' && alphabet.iter().all(char::is_ascii_digit);
        is_number.then(|| format!("all(index > 1 or {} != \"0\")", self.name))
    }

    /// For the rows of a map: the conditions that a character comes exactly once.
    pub fn marker_conditions(&self) -> Vec<String> {
        match &self.column {
            Column::Strings { alphabet, .. } if alphabet.len() <= MAX_MAP_ALPHABET => {
                let markers = alphabet
                    .iter()
                    .filter_map(|marker| quoted(&marker.to_string()));
                markers
                    .map(|marker| format!("count({} == {marker}) == 1", self.name))
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

/// The bounds of a field of numbers, such as `1..N`, if earlier numbers give one of them.
fn related_bounds(field: &Field, column: &Column, scope: &Scope) -> Option<String> {
    if matches!(field.kind, Kind::Command) {
        return None;
    }
    let (range, places) = column.number_range()?;
    let extent = |row: &Range<usize>| {
        let values = field.words[row.clone()]
            .iter()
            .filter_map(|word| parse_number(word, places));
        Some((values.clone().min()?, values.max()?))
    };
    let extents: Vec<_> = field.rows.iter().map(extent).collect();
    scope.related_bounds(
        &extents,
        &range,
        places,
        matches!(field.kind, Kind::Array(_)),
    )
}

/// The name of the number that gives the length of each of the field's strings.
fn counted_length(field: &Field, lengths: &RangeInclusive<usize>, scope: &Scope) -> Option<String> {
    let matches = |row: usize, count: i64| {
        let words = &field.words[field.rows[row].clone()];
        words
            .iter()
            .all(|word| word.chars().count() as i64 == count)
    };
    let count = scope.find_count(0..field.rows.len(), matches)?;
    (*lengths.end() > 1).then(|| count.name.clone())
}

pub fn range_text(range: &RangeInclusive<usize>) -> String {
    match (range.start(), range.end()) {
        (low, high) if low == high => low.to_string(),
        (low, high) => format!("{low}..{high}"),
    }
}

/// A spec has no escapes, so this takes a kind of quote that `text` does not hold.
pub fn quoted(text: &str) -> Option<String> {
    let (open, close) = QUOTES
        .into_iter()
        .find(|(_, close)| !text.contains(*close))?;
    Some(format!("{open}{text}{close}"))
}

/// Writes runs of letters and digits as `a-z`, and a `-` itself last.
fn alphabet_text(alphabet: &[char]) -> String {
    let follows = |left: &char, right: &char| {
        left.is_alphanumeric() && right.is_alphanumeric() && *left as u32 + 1 == *right as u32
    };
    let mut text = String::new();
    for run in alphabet.chunk_by(follows) {
        match run {
            [first, _, .., last] => text.extend([*first, '-', *last]),
            ['-'] => {}
            _ => text.extend(run),
        }
    }
    text.extend(alphabet.contains(&'-').then_some('-'));
    text
}
