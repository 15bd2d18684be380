//! The rule that keeps a counterexample from giving a hidden case away.
//! docs/learners/stress.md states it.

use std::collections::HashSet;

use super::result::GeneratedCase;
use crate::cache::Key;
use crate::judge::{Abort, Oracle};
use crate::model::Visibility;

// Sizes count the bytes of `content`.

/// An input of this size may be shown, however small the case was that it came from.
const SMALL_SIZE: usize = 32;
/// A larger input must be this many times smaller than its case, and at most `MAX_SIZE`.
const MIN_REDUCTION: usize = 4;
pub const MAX_SIZE: usize = 200;
/// This many bytes in a row, within one word, can identify a number or a name.
pub const FRAGMENT_BYTES: usize = 5;
/// An answer of this size, such as `YES` or `-1`, is shared by too many inputs to identify one.
const SHORT_ANSWER_SIZE: usize = 3;

/// What is hidden in a problem's cases, and what anyone can read in its samples.
#[derive(Default)]
pub struct Secrets {
    hidden_inputs: HashSet<Key>,
    shown_inputs: Vec<Vec<u8>>,
    shown_answers: HashSet<Key>,
}

impl Secrets {
    pub fn new(oracle: &Oracle, visibility: Visibility) -> Result<Self, Abort> {
        let mut secrets = Self::default();
        for hidden in oracle.stored_inputs(|case| !visibility.shows(case)) {
            secrets.hidden_inputs.insert(input_key(&hidden?.bytes));
        }
        if secrets.hidden_inputs.is_empty() {
            return Ok(secrets);
        }
        for sample in oracle.stored_inputs(|case| visibility.shows(case)) {
            let input = sample?.bytes;
            // A hidden case that repeats a sample is not secret.
            secrets.hidden_inputs.remove(&input_key(&input));
            secrets.shown_inputs.push(input);
        }
        for answer in oracle.stored_answers(|case| visibility.shows(case)) {
            secrets.shown_answers.insert(input_key(&answer));
        }
        Ok(secrets)
    }

    pub fn is_hidden_input(&self, input: &[u8]) -> bool {
        self.hidden_inputs.contains(&input_key(input))
    }

    /// Whether `shrunk`, which was made from the hidden case `source`, may be shown.
    pub fn may_show(&self, shrunk: &GeneratedCase, source: &GeneratedCase) -> bool {
        let (kept, original) = (content(&shrunk.input), content(&source.input));
        !self.is_hidden_input(&shrunk.input)
            && is_small(kept.len(), original.len())
            && !is_near_copy(&kept, &original)
            && !self.keeps_fragment(&shrunk.input, &source.input)
            && !self.reveals_answer(&shrunk.answer, &source.answer)
    }

    /// Whether `shrunk` has a distinctive part of a word of `source` that no sample has.
    fn keeps_fragment(&self, shrunk: &[u8], source: &[u8]) -> bool {
        // Round numbers such as 100000, and runs of one letter, are where shrinking ends anyway.
        let is_distinctive = |fragment: &&[u8]| HashSet::<&u8>::from_iter(*fragment).len() > 2;
        let mut secret: HashSet<_> = fragments(shrunk).filter(is_distinctive).collect();
        for fragment in self.shown_inputs.iter().flat_map(|input| fragments(input)) {
            secret.remove(fragment);
        }
        fragments(source).any(|fragment| secret.contains(fragment))
    }

    fn reveals_answer(&self, answer: &[u8], hidden_answer: &[u8]) -> bool {
        let key = input_key(answer);
        key == input_key(hidden_answer)
            && answer.trim_ascii().len() > SHORT_ANSWER_SIZE
            && !self.shown_answers.contains(&key)
    }
}

fn is_small(size: usize, source_size: usize) -> bool {
    size <= SMALL_SIZE || size <= MAX_SIZE.min(source_size / MIN_REDUCTION)
}

/// Whether less than a third of `source` was removed or changed.
pub fn is_near_copy(shrunk: &Vec<u8>, source: &Vec<u8>) -> bool {
    // The lengths settle it for a large source, whose edit distance would be slow to find.
    source.len() < 2 * shrunk.len() + 1
        && 3 * strsim::generic_levenshtein(shrunk, source) < source.len()
}

/// The text without its white space, and without the zeros that shrinking puts in place of values.
pub fn content(text: &[u8]) -> Vec<u8> {
    let nonzero_words = words(text).filter(|word| *word != b"0");
    nonzero_words.flatten().copied().collect()
}

fn fragments(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    words(text).flat_map(|word| word.windows(FRAGMENT_BYTES))
}

fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
}

/// A digest that is the same for two texts that differ only in white space.
pub fn input_key(input: &[u8]) -> Key {
    Key::of(&Vec::from_iter(words(input)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each argument is an input and its answer. The sample is `insert 7`, answered by `EMPTY`.
    fn may_show(shrunk: (&str, &str), source: (&str, &str)) -> bool {
        let secrets = Secrets {
            hidden_inputs: [input_key(source.0.as_bytes()), input_key(b"4 4 4")].into(),
            shown_inputs: vec![b"insert 7".into()],
            shown_answers: [input_key(b"EMPTY")].into(),
        };
        let case = |(input, answer): (&str, &str)| GeneratedCase {
            input: input.into(),
            answer: answer.into(),
        };
        secrets.may_show(&case(shrunk), &case(source))
    }

    fn may_show_input(shrunk: &str, source: &str) -> bool {
        may_show((shrunk, "1"), (source, "2"))
    }

    #[test]
    fn no_hidden_input_is_shown_whichever_case_was_shrunk() {
        assert!(!may_show_input("4  4\n4\n", "91 82 73 64"));
        assert!(may_show_input("4 4 3", "91 82 73 64"));
    }

    #[test]
    fn the_result_is_small_or_much_smaller_and_never_large() {
        let sevens = |count| "7 ".repeat(count);
        for (shrunk, source, is_shown) in [
            (32, 60, true),
            (33, 60, false),
            (33, 132, true),
            (33, 131, false),
            (200, 100_000, true),
            (201, 100_000, false),
        ] {
            let outcome = may_show_input(&sevens(shrunk), &sevens(source));
            assert_eq!(outcome, is_shown, "{shrunk} of {source}");
        }
        let one_tile_among_zeros = "0 ".repeat(399) + "2";
        assert!(may_show_input(&one_tile_among_zeros, &sevens(400)));
    }

    #[test]
    fn a_small_case_is_not_shown_with_a_slight_change() {
        assert!(!may_show_input("31 41 59 25", "31 41 59 26"));
        assert!(!may_show_input("31 41 59 0", "31 41 59 26"));
        assert!(!may_show_input("011010011101", "0110100111010"));
        assert!(may_show_input("1 2 3 0", "31 41 59 26"));
    }

    #[test]
    fn no_long_number_or_name_survives_unless_a_sample_has_it() {
        let source = "insert 73519 100000 swordfish 5 6 7 8 9 10 11 12";
        assert!(!may_show_input("73519 0", source));
        assert!(!may_show_input("wordf", source));
        assert!(may_show_input("insert 100000", source));
    }

    #[test]
    fn the_hidden_answer_is_shown_only_if_it_is_short_or_a_samples() {
        let with_answer = |answer| may_show(("1 2", answer), ("91 82 73 64", answer));
        assert!(!with_answer("16384\n"));
        assert!(with_answer("YES\n"));
        assert!(with_answer("EMPTY\n"));
    }
}
