//! An input without a spec, seen as lines of words, and the basic changes to those words.

use std::ops::Range;

/// The position of a word in the input, from 0.
#[derive(Clone, Copy)]
pub struct WordPosition {
    pub line: usize,
    pub word: usize,
}

/// Splits at single spaces, so that joining the words again keeps any runs of spaces.
pub fn split_lines(text: &str) -> Vec<Vec<&str>> {
    text.lines()
        .map(|line| line.trim_end().split(' ').collect())
        .collect()
}

/// Accepts only the usual way to write an integer, so a row of digits such as `0110` is not a
/// number.
pub fn parse_number(word: &str) -> Option<i128> {
    let number: i64 = word.parse().ok()?;
    (number.to_string() == word).then_some(number.into())
}

/// Returns `None` if the range lies outside the word or would split a character.
pub fn remove_bytes(word: &mut String, range: &Range<usize>) -> Option<()> {
    word.get(range.clone())?;
    word.replace_range(range.clone(), "");
    Some(())
}

/// Calls `change` with the index of each number among all the words, and with its value. Where
/// `change` returns a new value, that replaces the number.
pub fn change_numbers(lines: &mut [Vec<String>], change: impl Fn(usize, i128) -> Option<i128>) {
    for (index, word) in lines.iter_mut().flatten().enumerate() {
        if let Some(new) = parse_number(word).and_then(|old| change(index, old)) {
            *word = new.to_string();
        }
    }
}
