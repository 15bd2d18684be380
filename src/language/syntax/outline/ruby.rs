//! Outlines a Ruby file. As in Python, any file can be run, and only some are meant to be.

use super::scripts::unindented_lines;
use super::{MAX_NAMES, Outline};
use crate::language::syntax::lexer::Token::{self, Punct, Quoted, Word};
use crate::language::syntax::lexer::{LocatedToken, suffixes, words};

/// The words that an unindented line may start with in a file that only declares things.
const DECLARING_WORDS: &str = "def class module end rescue ensure require require_relative load \
    include extend using private public alias";
const INPUT_WORDS: [&str; 5] = ["gets", "readlines", "STDIN", "stdin", "ARGF"];

pub fn outline(source: &str, located: &[LocatedToken], tokens: &[Token]) -> Outline {
    let file_name = |path: &str| format!("{}.rb", path.trim_end_matches(".rb"));
    let paths = suffixes(tokens).filter_map(required_path);
    Outline {
        has_main: unindented_lines(source, located).any(|line| is_action(&line)),
        imports: paths.take(MAX_NAMES).map(file_name).collect(),
        ..Outline::default()
    }
}

/// The path in the `require` that `tokens` start with, unless it names a library.
fn required_path<'a>(tokens: &[Token<'a>]) -> Option<&'a str> {
    match *tokens {
        [Word(method), Quoted(path), ..] | [Word(method), Punct('('), Quoted(path), ..] => {
            let is_local =
                method == "require_relative" || method == "require" && path.starts_with('.');
            is_local.then_some(path)
        }
        _ => None,
    }
}

/// A call needs no parentheses, so any line counts that is neither a declaration nor a plain
/// assignment.
fn is_action(line: &[Token]) -> bool {
    match line {
        [Word(first), ..]
            if DECLARING_WORDS
                .split_whitespace()
                .any(|word| word == *first) =>
        {
            false
        }
        [Word(_), Punct('='), ..] | [Punct('$' | '@'), Word(_), Punct('='), ..] => {
            words(line).any(|word| INPUT_WORDS.contains(&word))
        }
        [Word(_) | Punct('$' | '(' | '['), ..] => true,
        _ => false,
    }
}
