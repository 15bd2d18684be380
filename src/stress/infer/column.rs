//! Summarises the tokens that the cases have in one place, such as the second number of each line.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use fastrand::Rng;

use crate::spec::{MAX_PLACES, number_text, parse_number};

/// A column with more different tokens than this is not treated as a set.
const MAX_MEMBERS: usize = 24;
const MAX_WORD_BYTES: usize = 20;
/// Numbers form a set only if there are this many, and each comes this often on average.
const MIN_NUMBERS_FOR_SET: usize = 30;
const MIN_USES_OF_NUMBER: usize = 8;

/// The tokens that may stand in one place.
#[derive(Debug)]
pub enum Column {
    /// Decimals are scaled to integers, as in a spec.
    Numbers {
        range: RangeInclusive<i64>,
        places: u32,
    },
    /// A few whole numbers with gaps between them, in ascending order.
    NumberSet(Vec<i64>),
    /// A few words that come again and again, such as commands. The most frequent is first.
    Words(Vec<String>),
    Strings {
        lengths: RangeInclusive<usize>,
        alphabet: Vec<char>,
    },
}

impl Column {
    pub fn of(tokens: &[&str]) -> Self {
        let uses = few_tokens(tokens);
        if let Some(numbers @ Self::Numbers { .. }) = Self::numbers(tokens) {
            return uses
                .and_then(|uses| numbers.as_set(&uses, tokens.len()))
                .unwrap_or(numbers);
        }
        let is_vocabulary = |uses: &BTreeMap<&str, usize>| {
            // Long numbers, rows of a maze and the like repeat by chance, and are not a vocabulary.
            let is_sign_or_name = |word: &&str| {
                word.len() <= 2 && !is_number_like(word) || word.contains(char::is_alphabetic)
            };
            let used_once = uses.values().filter(|&&count| count == 1).count();
            uses.len() == 1 || 4 * used_once <= tokens.len() && uses.keys().all(is_sign_or_name)
        };
        uses.filter(is_vocabulary)
            .and_then(|_| Self::words(tokens))
            .unwrap_or_else(|| Self::strings(tokens))
    }

    /// Returns `None` unless every token is a number in plain digits.
    pub fn numbers(tokens: &[&str]) -> Option<Self> {
        let places = tokens.iter().map(|token| decimal_places(token)).max()?;
        let places = (places <= MAX_PLACES as usize).then_some(places as u32)?;
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        for token in tokens {
            let value = parse_number(token, places)?;
            (low, high) = (low.min(value), high.max(value));
        }
        Some(Self::Numbers {
            range: low..=high,
            places,
        })
    }

    /// Returns `None` unless the tokens are a few short words.
    pub fn words(tokens: &[&str]) -> Option<Self> {
        let is_word = |word: &str| {
            (1..=MAX_WORD_BYTES).contains(&word.len()) && !word.contains(char::is_whitespace)
        };
        let mut uses = Vec::from_iter(few_tokens(tokens)?);
        uses.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let words = uses
            .iter()
            .map(|&(word, _)| is_word(word).then(|| word.to_owned()));
        words.collect::<Option<_>>().map(Self::Words)
    }

    pub fn strings(tokens: &[&str]) -> Self {
        let mut alphabet = BTreeSet::new();
        for character in tokens.iter().flat_map(|token| token.chars()) {
            alphabet.insert(character);
        }
        // Shrinking aims for the first character.
        let mut alphabet = Vec::from_iter(alphabet);
        alphabet.sort_by_key(|&character| {
            (
                !character.is_ascii_lowercase(),
                !character.is_alphanumeric(),
                character != '.',
            )
        });
        Self::Strings {
            lengths: span(tokens.iter().map(|token| token.chars().count())),
            alphabet,
        }
    }

    fn as_set(&self, uses: &BTreeMap<&str, usize>, count: usize) -> Option<Self> {
        let Self::Numbers { range, places: 0 } = self else {
            return None;
        };
        let has_gaps = range.end().abs_diff(*range.start()) >= uses.len() as u64;
        let is_set = has_gaps && count >= MIN_NUMBERS_FOR_SET.max(MIN_USES_OF_NUMBER * uses.len());
        let values: BTreeSet<_> = uses.keys().filter_map(|token| token.parse().ok()).collect();
        is_set.then(|| Self::NumberSet(values.into_iter().collect()))
    }

    /// The bounds and the decimal places, if the column holds numbers.
    pub fn number_range(&self) -> Option<(RangeInclusive<i64>, u32)> {
        match self {
            Self::Numbers { range, places } => Some((range.clone(), *places)),
            Self::NumberSet(values) => Some((*values.first()?..=*values.last()?, 0)),
            _ => None,
        }
    }

    pub fn accepts(&self, token: &str) -> bool {
        match self {
            Self::Numbers { range, places } => {
                parse_number(token, *places).is_some_and(|value| range.contains(&value))
            }
            Self::NumberSet(values) => {
                parse_number(token, 0).is_some_and(|value| values.contains(&value))
            }
            Self::Words(words) => words.iter().any(|word| word == token),
            Self::Strings { lengths, alphabet } => {
                lengths.contains(&token.chars().count())
                    && token.chars().all(|character| alphabet.contains(&character))
            }
        }
    }

    /// A random token. If `is_small`, a number is near 0 and a string is short.
    pub fn draw(&self, is_small: bool, rng: &mut Rng) -> String {
        match self {
            Self::Numbers { range, places } => {
                let (low, high) = (i128::from(*range.start()), i128::from(*range.end()));
                let value = match rng.u8(..8) {
                    choice if is_small || choice < 2 => 0.clamp(low, high) + rng.i128(-3..=6),
                    2 => [low, high][rng.usize(..2)],
                    _ => rng.i128(low..=high),
                };
                number_text(value.clamp(low, high) as i64, *places)
            }
            Self::NumberSet(values) => values[rng.usize(..values.len())].to_string(),
            Self::Words(words) => words[rng.usize(..words.len())].clone(),
            Self::Strings { lengths, alphabet } => {
                // A string of few different characters has repeats, and may be a palindrome.
                let few: Vec<_> = (0..2)
                    .filter_map(|_| rng.choice(alphabet))
                    .copied()
                    .collect();
                let characters = if rng.u8(..3) == 0 { &few } else { alphabet };
                let length = draw_length(lengths, is_small, rng);
                (0..length).filter_map(|_| rng.choice(characters)).collect()
            }
        }
    }

    /// The tokens of the cases that the column keeps: its bounds or its members.
    pub fn kept_tokens(&self) -> Vec<String> {
        match self {
            Self::Numbers { range, places } => [range.start(), range.end()]
                .map(|&bound| number_text(bound, *places))
                .into(),
            Self::NumberSet(values) => values.iter().map(i64::to_string).collect(),
            Self::Words(words) => words.clone(),
            Self::Strings { .. } => Vec::new(),
        }
    }
}

/// How often each token comes, unless there are too many different ones.
fn few_tokens<'a>(tokens: &[&'a str]) -> Option<BTreeMap<&'a str, usize>> {
    let mut uses = BTreeMap::new();
    for &token in tokens {
        *uses.entry(token).or_default() += 1;
        if uses.len() > MAX_MEMBERS {
            return None;
        }
    }
    (!uses.is_empty()).then_some(uses)
}

pub fn decimal_places(number: &str) -> usize {
    number
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len())
}

/// Whether the token is a number, though perhaps too long for 64 bits or with leading zeros.
pub fn is_number_like(token: &str) -> bool {
    let unsigned = token.strip_prefix('-').unwrap_or(token);
    unsigned.starts_with(|first: char| first.is_ascii_digit())
        && unsigned
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'.')
}

/// From the least to the greatest of `counts`, or `0..=0` if there are none.
pub fn span(counts: impl Iterator<Item = usize> + Clone) -> RangeInclusive<usize> {
    counts.clone().min().unwrap_or(0)..=counts.max().unwrap_or(0)
}

/// A length that is more often short than long.
pub fn draw_length(lengths: &RangeInclusive<usize>, is_small: bool, rng: &mut Rng) -> usize {
    let max_extra = match rng.u8(..8) {
        _ if is_small => 3,
        0 => return *lengths.end(),
        1 | 2 => usize::MAX,
        _ => 8,
    };
    lengths.start() + rng.usize(..=max_extra.min(lengths.end() - lengths.start()))
}
