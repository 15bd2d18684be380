//! Splits a name into words, so that the many ways to write one name compare equal.

use unicode_general_category::{GeneralCategory, get_general_category};
use unicode_normalization::UnicodeNormalization;

/// Words that say nothing about which problem a file is for, or whose work it is.
#[rustfmt::skip]
const FILLER_WORDS: [&str; 35] = [
    "boj", "bj", "baekjoon", "acmicpc", "백준", "문제", "번", "풀이", "problem", "prob", "p", "q",
    "task", "hw", "homework", "assignment", "lab", "week", "main", "index", "app", "program",
    "code", "source", "solution", "solutions", "sol", "solve", "answer", "submission", "final",
    "new", "old", "fixed", "copy",
];

/// A short number after one of these words counts attempts, as in `v2`.
const VERSION_WORDS: [&str; 5] = ["v", "ver", "version", "try", "attempt"];

/// The letter that replaces a byte that is not UTF-8.
const INVALID_BYTE_LETTER: char = 'ˀ';

/// A run of letters, of digits or of mathematical symbols.
pub struct Word {
    /// The text after Unicode normalisation and case folding.
    pub text: String,
    /// Whether the next word follows without a separator, as after the `2048` of `2048Easy`.
    pub touches_next: bool,
}

impl Word {
    /// Returns the digits without leading zeros, if the word is a number.
    pub fn number(&self) -> Option<&str> {
        let is_number = self.text.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| self.text.trim_start_matches('0'))
    }

    /// Whether the word is a number below 100, which is more often a counter than a problem's id.
    pub fn is_short_number(&self) -> bool {
        self.number().is_some_and(|digits| digits.len() <= 2)
    }

    pub fn is_filler(&self) -> bool {
        FILLER_WORDS.contains(&self.text.as_str())
    }
}

/// A word ends where the class of its characters changes, except from upper case to lower case.
#[derive(Clone, Copy, PartialEq)]
enum CharClass {
    Digit,
    Lower,
    Upper,
    /// A letter of a script without case, such as Hangul.
    Caseless,
    /// A mathematical symbol. Keeping `+` distinguishes `A+B` from `A-B`.
    Symbol,
    Separator,
}

impl CharClass {
    fn of(character: char) -> Self {
        if character.is_ascii_digit() {
            Self::Digit
        } else if character.is_lowercase() {
            Self::Lower
        } else if character.is_uppercase() {
            Self::Upper
        } else if character.is_alphanumeric() {
            Self::Caseless
        } else if get_general_category(character) == GeneralCategory::MathSymbol {
            Self::Symbol
        } else {
            Self::Separator
        }
    }
}

/// Splits `name` into case-folded words. Version marks, such as `v2`, are left out.
pub fn split(name: &str) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    for mut word in split_at_class_changes(mask_invalid_bytes(name).nfkc()) {
        word.text = caseless::default_case_fold_str(&word.text);
        let follows_version_word = words
            .last()
            .is_some_and(|previous| VERSION_WORDS.contains(&previous.text.as_str()));
        if follows_version_word && word.is_short_number() {
            words.pop();
        } else {
            words.push(word);
        }
    }
    words
}

/// Replaces each `\xNN`, which shows a byte that is not UTF-8, with a letter. Otherwise its digits
/// would be read as a number.
fn mask_invalid_bytes(name: &str) -> impl Iterator<Item = char> {
    let mut pieces = name.split("\\x");
    let before_first_escape = pieces.next().unwrap_or_default();
    let masked_rest =
        pieces.flat_map(|piece| std::iter::once(INVALID_BYTE_LETTER).chain(piece.chars().skip(2)));
    before_first_escape.chars().chain(masked_rest)
}

fn split_at_class_changes(characters: impl Iterator<Item = char>) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut previous_class = CharClass::Separator;
    for character in characters {
        let class = CharClass::of(character);
        let continues_word = class == previous_class
            || (previous_class == CharClass::Upper && class == CharClass::Lower);
        if class != CharClass::Separator {
            match words.last_mut() {
                Some(word) if continues_word => word.text.push(character),
                previous_word => {
                    if let Some(word) = previous_word {
                        word.touches_next = previous_class != CharClass::Separator;
                    }
                    words.push(Word {
                        text: character.into(),
                        touches_next: false,
                    });
                }
            }
        }
        previous_class = class;
    }
    words
}

/// Joins words with nothing between them.
pub fn concat(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect()
}

/// Returns the form in which names are compared: `2048 (Easy)` becomes `2048easy`.
pub fn comparison_key(name: &str) -> String {
    concat(&split(name))
}

/// Returns `sum` for `sum (1)`, and `None` for a name without such a copy number.
pub fn strip_copy_number(name: &str) -> Option<&str> {
    let (original, number) = name.strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u8>().is_ok().then(|| original.trim_end())
}

/// Whether the first word of `name` is one of `words`.
pub fn starts_with_one_of(name: &str, words: &[&str]) -> bool {
    split(name)
        .first()
        .is_some_and(|first| words.contains(&first.text.as_str()))
}

/// Whether `name` could be any program's, such as `Main`, `solution2` or `__main__`, and so is not
/// a person's name.
pub fn is_generic(name: &str) -> bool {
    let words = split(name);
    words.first().is_none_or(Word::is_filler)
        && words
            .iter()
            .all(|word| word.is_filler() || word.is_short_number())
}
