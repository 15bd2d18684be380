//! Learns the form of strings that are not free text, such as `12:30`, `8 + 1 - 3` or `"a" "b c"`.
//!
//! A string is a row of *pieces*: numbers, words, quotations and signs. The grammar records which
//! piece may follow each pair of pieces, and with what values.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::stress::infer::column::{Column, draw_length, span};

/// A grammar is learned from at most this many bytes.
const MAX_LEARNED_BYTES: usize = 256 << 10;
const MAX_ATTEMPTS: usize = 40;
/// Brackets are counted, which pairs of pieces alone cannot do.
const BRACKETS: [(char, char); 3] = [('(', ')'), ('[', ']'), ('{', '}')];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Number,
    Word,
    /// Text between double quotes, in which a backslash escapes the next character.
    Quotation,
    Sign(char),
    /// The start or the end of the string.
    Edge,
}

/// Two pieces in a row, and the piece that follows them.
type Step = [Kind; 3];

pub struct Grammar {
    steps: BTreeMap<Step, Values>,
    lengths: RangeInclusive<usize>,
    has_quotations: bool,
    has_balanced_brackets: bool,
}

/// What the last piece of a step may be.
enum Values {
    Plain(Column),
    /// Numbers that are filled with zeros to one width, as in `09:05`.
    Padded {
        numbers: Column,
        width: usize,
    },
    /// The characters and escapes between the quotes, and how many there may be.
    Quoted {
        units: Vec<String>,
        lengths: RangeInclusive<usize>,
    },
}

impl Grammar {
    /// Returns `None` for free text, in which most strings have a step that no other has.
    pub fn learn(strings: &[&str]) -> Option<Self> {
        let mut bytes = 0;
        let learned = strings.iter().copied().take_while(|string| {
            bytes += string.len();
            bytes <= MAX_LEARNED_BYTES
        });
        let learned = BTreeSet::from_iter(learned);
        let has_quotations = learned.iter().all(|string| steps(string, true).is_some());
        let has_balanced_brackets = learned.iter().all(|string| is_balanced(string));
        let walks: Vec<_> = learned
            .iter()
            .filter_map(|string| steps(string, has_quotations))
            .collect();

        let mut pieces = BTreeMap::<Step, Vec<&str>>::new();
        let mut string_counts = BTreeMap::<Step, usize>::new();
        for walk in &walks {
            for &(step, piece) in walk {
                pieces.entry(step).or_default().push(piece);
            }
            for step in BTreeSet::from_iter(walk.iter().map(|(step, _)| *step)) {
                *string_counts.entry(step).or_default() += 1;
            }
        }
        let is_ordinary =
            |walk: &&Vec<(Step, _)>| walk.iter().all(|(step, _)| string_counts[step] > 1);
        let is_regular = 2 * walks.iter().filter(is_ordinary).count() > walks.len();
        let has_piece = |is_wanted: fn(Kind) -> bool| pieces.keys().any(|step| is_wanted(step[2]));
        // Numbers between signs, quotations and brackets seldom stand in order by chance.
        let is_formula =
            has_piece(|kind| kind == Kind::Number) && !has_piece(|kind| kind == Kind::Word);
        let is_nested = has_piece(|kind| kind == Kind::Quotation)
            || has_balanced_brackets
                && has_piece(|kind| matches!(kind, Kind::Sign('(' | '[' | '{')));
        let has_parts = is_nested || walks.iter().any(|walk| walk.len() > 2);
        if !has_parts || !(is_regular || is_formula || is_nested) {
            return None;
        }

        let quotations = pieces.iter().filter(|(step, _)| step[2] == Kind::Quotation);
        let quotations: Vec<_> = quotations.flat_map(|(_, pieces)| pieces).copied().collect();
        let values = |(step, pieces): (Step, Vec<_>)| match step[2] {
            Kind::Quotation => (step, Values::quoted(&quotations)),
            kind => (step, Values::of(kind, &pieces)),
        };
        Some(Self {
            steps: pieces.into_iter().map(values).collect(),
            lengths: span(learned.iter().map(|string| string.chars().count())),
            has_quotations,
            has_balanced_brackets,
        })
    }

    pub fn accepts(&self, string: &str) -> bool {
        let is_known = |(step, piece): &(Step, &str)| {
            self.steps
                .get(step)
                .is_some_and(|values| values.accepts(piece))
        };
        steps(string, self.has_quotations).is_some_and(|steps| steps.iter().all(is_known))
            && (!self.has_balanced_brackets || is_balanced(string))
    }

    pub fn draw(&self, is_small: bool, rng: &mut Rng) -> Option<String> {
        (0..MAX_ATTEMPTS).find_map(|_| {
            let wanted_length = draw_length(&self.lengths, is_small, rng);
            self.walk(wanted_length, is_small, rng).filter(|string| {
                self.lengths.contains(&string.chars().count()) && self.accepts(string)
            })
        })
    }

    /// Takes random steps, and ends at the first chance after `wanted_length`.
    fn walk(&self, wanted_length: usize, is_small: bool, rng: &mut Rng) -> Option<String> {
        let mut string = String::new();
        let mut length = 0;
        let [mut first, mut second] = [Kind::Edge; 2];
        while length <= *self.lengths.end() {
            let next_steps = self
                .steps
                .range([first, second, Kind::Number]..[first, second, Kind::Edge]);
            let next_steps: Vec<_> = next_steps.collect();
            let may_end = self.steps.contains_key(&[first, second, Kind::Edge]);
            if may_end && (next_steps.is_empty() || length >= wanted_length) {
                return Some(string);
            }
            let (step, values) = rng.choice(next_steps)?;
            let piece = values.draw(is_small, rng);
            length += piece.chars().count();
            string += &piece;
            (first, second) = (second, step[2]);
        }
        None
    }

    pub fn kept_tokens(&self) -> Vec<String> {
        let kept = |values: &Values| match values {
            Values::Plain(column)
            | Values::Padded {
                numbers: column, ..
            } => column.kept_tokens(),
            Values::Quoted { .. } => Vec::new(),
        };
        self.steps.values().flat_map(kept).collect()
    }
}

impl Values {
    fn of(kind: Kind, pieces: &[&str]) -> Self {
        let width = pieces[0].len();
        if kind == Kind::Number && pieces.iter().all(|piece| piece.len() == width) {
            let numbers: Vec<_> = pieces.iter().map(|piece| unpadded(piece)).collect();
            if let Some(numbers) = Column::numbers(&numbers) {
                return Self::Padded { numbers, width };
            }
        }
        Self::Plain(Column::of(pieces))
    }

    fn quoted(quotations: &[&str]) -> Self {
        let contents: Vec<_> = quotations
            .iter()
            .map(|quotation| units(quotation))
            .collect();
        let units = BTreeSet::from_iter(contents.iter().flatten());
        Self::Quoted {
            units: units.into_iter().map(|unit| unit.to_string()).collect(),
            lengths: span(contents.iter().map(Vec::len)),
        }
    }

    fn accepts(&self, piece: &str) -> bool {
        match self {
            Self::Plain(column) => column.accepts(piece),
            Self::Padded { numbers, width } => {
                piece.len() == *width && numbers.accepts(unpadded(piece))
            }
            Self::Quoted {
                units: known,
                lengths,
            } => {
                let units = units(piece);
                lengths.contains(&units.len())
                    && units
                        .iter()
                        .all(|unit| known.iter().any(|known| known == unit))
            }
        }
    }

    fn draw(&self, is_small: bool, rng: &mut Rng) -> String {
        match self {
            Self::Plain(column) => column.draw(is_small, rng),
            Self::Padded { numbers, width } => format!("{:0>width$}", numbers.draw(is_small, rng)),
            Self::Quoted { units, lengths } => {
                let length = draw_length(lengths, is_small, rng);
                let content: String = (0..length)
                    .filter_map(|_| rng.choice(units))
                    .map(String::as_str)
                    .collect();
                format!("\"{content}\"")
            }
        }
    }
}

/// Each piece of `string` with its step, and then the step to the end. Returns `None` if a
/// quotation is not closed.
fn steps(string: &str, has_quotations: bool) -> Option<Vec<(Step, &str)>> {
    let mut steps = Vec::new();
    let mut step = [Kind::Edge; 3];
    let mut rest = string;
    loop {
        let run = |is_part: fn(char) -> bool| rest.len() - rest.trim_start_matches(is_part).len();
        let (kind, length) = match rest.chars().next() {
            None => (Kind::Edge, 0),
            Some('0'..='9') => (Kind::Number, run(|next| next.is_ascii_digit())),
            Some('"') if has_quotations => (Kind::Quotation, quotation_length(rest)?),
            Some(letter) if letter.is_alphabetic() => (Kind::Word, run(char::is_alphabetic)),
            Some(sign) => (Kind::Sign(sign), sign.len_utf8()),
        };
        step = [step[1], step[2], kind];
        steps.push((step, &rest[..length]));
        rest = &rest[length..];
        if kind == Kind::Edge {
            return Some(steps);
        }
    }
}

/// The length in bytes of the quotation that `text` starts with.
fn quotation_length(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().skip(1);
    loop {
        match characters.next()? {
            (offset, '"') => return Some(offset + 1),
            (_, '\\') => _ = characters.next()?,
            _ => {}
        }
    }
}

/// The characters and the escapes between a quotation's quotes.
fn units(quotation: &str) -> Vec<&str> {
    let mut rest = &quotation[1..quotation.len() - 1];
    let mut units = Vec::new();
    while !rest.is_empty() {
        let count = 1 + usize::from(rest.starts_with('\\'));
        let unit;
        (unit, rest) = rest.split_at(rest.chars().take(count).map(char::len_utf8).sum());
        units.push(unit);
    }
    units
}

fn unpadded(digits: &str) -> &str {
    let zeros = digits.len() - digits.trim_start_matches('0').len();
    &digits[zeros.min(digits.len() - 1)..]
}

fn is_balanced(string: &str) -> bool {
    let mut awaited = Vec::new();
    for character in string.chars() {
        for (open, close) in BRACKETS {
            if character == open {
                awaited.push(close);
            } else if character == close && awaited.pop() != Some(close) {
                return false;
            }
        }
    }
    awaited.is_empty()
}
