//! Keeps inferred inputs from revealing the hidden cases that their shape was learned from.
//!
//! A shape's bounds and words are tokens of the cases, and generating and shrinking both seek out
//! the bounds. With few cases, the smallest input of a shape is therefore often a hidden case, or
//! nearly so. The thresholds are those of `secrecy`.

use std::collections::{HashMap, HashSet};

use super::Example;
use crate::stress::secrecy::{FRAGMENT_BYTES, MAX_SIZE, content, is_near_copy};

/// Only a text of up to this size is compared with the cases.
const MAX_COMPARED_BYTES: usize = 10 * MAX_SIZE;
/// Shorter contents are alike by chance, so only an exact copy of them counts.
const MIN_NEAR_COPY_SIZE: usize = 4;

/// Gives the part of an input that is data, such as a call's numbers and strings.
type DataOf = fn(&str) -> String;

pub struct HiddenCases {
    /// The marks of the long numbers and names that the shape keeps, and that may not be shown.
    secret_marks: HashSet<Mark>,
    data_of: DataOf,
    small_hidden: Vec<Data>,
    small_samples: Vec<Data>,
}

/// The length and the start of a long value. A value that is close to a bound has the same mark as
/// the bound.
type Mark = (usize, [u8; FRAGMENT_BYTES]);

/// The data of an input, in a spelling that is the same for `1.50` and `1.5`.
struct Data {
    words: String,
    content: Vec<u8>,
}

impl HiddenCases {
    /// `kept_tokens` are the tokens of the cases that the shape keeps.
    pub(super) fn new(examples: &[Example], kept_tokens: &[String], data_of: DataOf) -> Self {
        let small = |is_hidden: bool| {
            let examples = examples.iter().filter(|case| case.is_hidden == is_hidden);
            Vec::from_iter(examples.filter_map(|case| Data::of(&case.text, data_of)))
        };
        Self {
            secret_marks: secret_marks(examples, kept_tokens),
            data_of,
            small_hidden: small(true),
            small_samples: small(false),
        }
    }

    /// Whether `text` would give a hidden case away. It may keep the long values of `earlier_text`,
    /// which it was shrunk from: whether those may be shown is decided when shrinking has ended.
    pub fn are_revealed_by(&self, text: &str, earlier_text: &str) -> bool {
        let secrets_in = |text| -> HashSet<_> {
            marks(text)
                .filter(|mark| self.secret_marks.contains(mark))
                .collect()
        };
        !self.secret_marks.is_empty() && !secrets_in(text).is_subset(&secrets_in(earlier_text))
            || Data::of(text, self.data_of).is_some_and(|data| self.is_copy(&data))
    }

    /// Whether `data` is nearly that of a hidden case, and nearer to it than to any sample's.
    fn is_copy(&self, data: &Data) -> bool {
        let is_same = |case: &Data| case.words == data.words;
        if self.small_samples.iter().any(is_same) {
            return false;
        }
        let distance = |case: &Data| strsim::generic_levenshtein(&data.content, &case.content);
        self.small_hidden.iter().any(|hidden| {
            is_same(hidden)
                || hidden.content.len() >= MIN_NEAR_COPY_SIZE
                    && is_near_copy(&data.content, &hidden.content)
                    && (self.small_samples.iter()).all(|sample| distance(sample) > distance(hidden))
        })
    }
}

impl Data {
    /// Returns `None` for a large input, which no shape copies.
    fn of(text: &str, data_of: DataOf) -> Option<Self> {
        let data = (text.len() <= MAX_COMPARED_BYTES).then(|| data_of(text))?;
        let words = Vec::from_iter(data.split_whitespace().map(without_final_zeros)).join(" ");
        let content = content(words.as_bytes());
        (content.len() <= MAX_SIZE).then_some(Self { words, content })
    }
}

/// A kept value is secret unless a sample has it, or it is a name that several cases have, as a
/// command is.
fn secret_marks(examples: &[Example], kept_tokens: &[String]) -> HashSet<Mark> {
    // Round numbers, such as 100000, are a statement's bounds, and are not secret.
    let is_distinctive = |value: &&str| HashSet::<char>::from_iter(value.chars()).len() > 2;
    let kept = kept_tokens.iter().flat_map(|token| values(token));
    let mut case_counts: HashMap<_, _> = (kept.filter(is_distinctive).filter_map(mark))
        .map(|mark| (mark, 0))
        .collect();
    for example in examples {
        let known = marks(&example.text).filter(|mark| case_counts.contains_key(mark));
        for mark in HashSet::<Mark>::from_iter(known) {
            if example.is_hidden {
                *case_counts.entry(mark).or_default() += 1;
            } else {
                case_counts.remove(&mark);
            }
        }
    }
    case_counts.retain(|(_, start), count| *count == 1 || start[0].is_ascii_digit());
    case_counts.into_keys().collect()
}

fn mark(value: &str) -> Option<Mark> {
    Some((value.len(), *value.as_bytes().first_chunk()?))
}

fn marks(text: &str) -> impl Iterator<Item = Mark> {
    values(text).filter_map(mark)
}

/// The numbers and names in `text`.
fn values(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '.')
        .map(without_final_zeros)
}

fn without_final_zeros(word: &str) -> &str {
    if word.contains('.') && word.ends_with('0') {
        return word.trim_end_matches('0').trim_end_matches('.');
    }
    word
}
