//! Splits a name into words, so that the many ways to write one name come out alike.

use unicode_general_category::{GeneralCategory as Category, get_general_category};
use unicode_normalization::UnicodeNormalization;

/// Words that tell nothing of which problem, or whose work, a file is.
#[rustfmt::skip]
const FILLERS: [&str; 35] = [
    "boj", "bj", "baekjoon", "acmicpc", "백준", "문제", "번", "풀이", "problem", "prob", "p", "q",
    "task", "hw", "homework", "assignment", "lab", "week", "main", "index", "app", "program",
    "code", "source", "solution", "solutions", "sol", "solve", "answer", "submission", "final",
    "new", "old", "fixed", "copy",
];

/// The number after one of these counts attempts.
const VERSIONS: [&str; 5] = ["v", "ver", "version", "try", "attempt"];

pub struct Word {
    /// Normalised and case-folded.
    pub text: String,
    /// Whether another word follows with nothing between, as in `2048Easy`.
    pub runs_on: bool,
}

impl Word {
    /// Without leading zeros.
    pub fn number(&self) -> Option<&str> {
        let is_number = self.text.bytes().all(|byte| byte.is_ascii_digit());
        is_number.then(|| self.text.trim_start_matches('0'))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Digit,
    Lower,
    Upper,
    /// Of a script without case, such as Hangul.
    Letter,
    /// Such as `+`, which tells `A+B` from `A-B`.
    Symbol,
    Gap,
}

fn class(character: char) -> Class {
    match character {
        _ if character.is_ascii_digit() => Class::Digit,
        _ if character.is_lowercase() => Class::Lower,
        _ if character.is_uppercase() => Class::Upper,
        _ if character.is_alphanumeric() => Class::Letter,
        _ if get_general_category(character) == Category::MathSymbol => Class::Symbol,
        _ => Class::Gap,
    }
}

/// Version marks, such as `v2`, are left out.
pub fn split(name: &str) -> Vec<Word> {
    // Of a name that is not UTF-8, the digits in `\xNN` are no numbers.
    let mut pieces = name.split("\\x");
    let first = pieces.next().into_iter().flat_map(str::chars);
    let characters = first.chain(pieces.flat_map(|it| "ˀ".chars().chain(it.chars().skip(2))));

    let mut words: Vec<Word> = Vec::new();
    let mut previous = Class::Gap;
    for character in characters.nfkc() {
        let class = class(character);
        let goes_on = class == previous || (previous, class) == (Class::Upper, Class::Lower);
        match words.last_mut() {
            _ if class == Class::Gap => {}
            Some(word) if goes_on => word.text.push(character),
            last => {
                last.into_iter()
                    .for_each(|it| it.runs_on = previous != Class::Gap);
                let (text, runs_on) = (character.into(), false);
                words.push(Word { text, runs_on });
            }
        }
        previous = class;
    }

    let mut kept: Vec<Word> = Vec::new();
    for mut word in words {
        word.text = caseless::default_case_fold_str(&word.text);
        let is_count = word.number().is_some_and(|it| it.len() <= 2);
        if kept
            .pop_if(|last| is_count && VERSIONS.contains(&&*last.text))
            .is_none()
        {
            kept.push(word);
        }
    }
    kept
}

pub fn without_copy_number(name: &str) -> Option<&str> {
    let (original, number) = name.strip_suffix(')')?.rsplit_once('(')?;
    number.parse::<u8>().is_ok().then(|| original.trim_end())
}

pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| &*word.text).collect()
}

pub fn is_filler(word: &Word) -> bool {
    FILLERS.contains(&&*word.text)
}

/// Such as `Main`, `solution2` or `__main__`: a name for a program, and not for a person.
pub fn is_generic(name: &str) -> bool {
    let words = split(name);
    let is_count = |word: &Word| word.number().is_some_and(|it| it.len() <= 2);
    words.first().is_none_or(is_filler) && words.iter().all(|it| is_filler(it) || is_count(it))
}
