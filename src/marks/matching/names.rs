//! Compares people's names as rosters and platforms write them: in either order, with or without
//! accents, and squeezed into one word.

use std::ops::RangeInclusive;

use caseless::default_case_fold_str;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// The accents of Latin, Greek and Cyrillic letters. Other scripts' marks are part of the letter.
const ACCENTS: RangeInclusive<char> = '\u{300}'..='\u{36f}';
/// Only this many words of a name are tried as its first.
const MAX_ROTATIONS: usize = 8;

/// A name's words, in lower case and without accents or punctuation.
pub struct Name {
    words: Vec<String>,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let is_dropped =
            |character: &char| ACCENTS.contains(character) || "'’".contains(*character);
        let decomposed: String = default_case_fold_str(text)
            .nfkd()
            .filter(|character| !is_dropped(character))
            .collect();
        let plain: String = decomposed.nfc().collect();
        let words = plain
            .split(|character: char| !character.is_alphanumeric() && !is_combining_mark(character));
        Self {
            words: words
                .filter(|word| !word.is_empty())
                .map(String::from)
                .collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn squeezed(&self) -> String {
        self.words.concat()
    }

    /// Two names are the same if they share a key. `Lee, Mary Ann`, `Mary Ann Lee` and `leemaryann` do.
    pub fn keys(&self) -> Vec<String> {
        let starts = 0..self.words.len().min(MAX_ROTATIONS);
        let mut keys: Vec<_> = starts
            .map(|start| self.words[start..].concat() + &self.words[..start].concat())
            .collect();
        keys.sort();
        keys.dedup();
        keys
    }

    /// Whether all of `other` is one of this name's words, as an id is in `hw1_4021`.
    pub fn contains_word(&self, other: &Self) -> bool {
        self.words.contains(&other.squeezed())
    }

    /// Whether the names may be one person's: they share a word, or differ by a typo.
    pub fn resembles(&self, other: &Self) -> bool {
        self.has_word_in(other) || other.has_word_in(self) || self.is_typo_of(other)
    }

    /// Whether the names differ only by a typo, or by words that one of them adds, such as a middle name.
    pub fn is_form_of(&self, other: &Self) -> bool {
        self.has_every_word_in(other) || other.has_every_word_in(self) || self.is_typo_of(other)
    }

    fn has_every_word_in(&self, other: &Self) -> bool {
        self.words.iter().all(|word| match &other.words[..] {
            [only] if self.words.len() > 1 => only.contains(word),
            several => several.contains(word),
        })
    }

    fn is_typo_of(&self, other: &Self) -> bool {
        let own_letters = self.squeezed();
        let max_edits = match own_letters.chars().count() {
            ..4 => 0,
            4..9 => 1,
            _ => 2,
        };
        other
            .keys()
            .iter()
            .any(|key| strsim::osa_distance(&own_letters, key) <= max_edits)
    }

    /// Whether one of this name's words is a word of `other`, or starts or ends its only one.
    /// Initials and numbers say too little.
    fn has_word_in(&self, other: &Self) -> bool {
        let words = self.words.iter();
        let mut words =
            words.filter(|word| word.chars().count() > 1 && word.contains(char::is_alphabetic));
        words.any(|word| match &other.words[..] {
            [only] => only.starts_with(word) || only.ends_with(word),
            several => several.contains(word),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_same(left: &str, right: &str) -> bool {
        let keys = Name::new(right).keys();
        Name::new(left).keys().iter().any(|key| keys.contains(key))
    }

    #[test]
    fn order_accents_and_punctuation_do_not_matter() {
        for (left, right) in [
            ("Lee, Mary Ann", "Mary Ann Lee"),
            ("leemaryann", "Mary-Ann Lee"),
            ("Jose\u{301} O’Neil", "O'NEIL, JOSÉ"),
            ("jose_oneil", "José O'Neil"),
            ("김 하늘", "\u{1100}\u{1175}\u{11b7}하늘"),
            ("Strauß", "STRAUSS"),
        ] {
            assert!(is_same(left, right), "{left} {right}");
        }
        for (left, right) in [
            ("Ann Lee", "Anna Lee"),
            ("Ann Lee", "Ann"),
            ("राम", "रम"),
            ("", ""),
        ] {
            assert!(!is_same(left, right), "{left} {right}");
        }
    }

    #[test]
    fn a_shared_word_or_a_typo_is_a_resemblance() {
        let resembles = |left, right| Name::new(left).resembles(&Name::new(right));
        assert!(resembles("smithrobert", "Bob Smith"));
        assert!(resembles("ann", "Ann Lee"));
        assert!(resembles("Mnia Parkk", "Park, Mina"));
        assert!(!resembles("Ann B. Lee", "Cy B. Diaz"));
        assert!(!resembles("999", "199"));
    }
}
