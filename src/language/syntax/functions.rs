//! Finds the names of the functions that a Python or JavaScript text defines or calls.

use super::family::Syntax;
use super::lexer::Token::{Punct, Word};
use super::lexer::{suffixes, tokens};

/// The names that `source` declares as a function or a class, or in JavaScript as a variable.
pub fn defined_names(source: &str, syntax: Syntax) -> Vec<&str> {
    suffixes(&tokens(source, syntax))
        .filter_map(|rest| match *rest {
            [
                Word("def" | "class" | "function" | "const" | "let" | "var"),
                Word(name),
                ..,
            ]
            | [Word(name), Punct('='), Word("lambda"), ..]
            | [Word("exports"), Punct('.'), Word(name), ..] => Some(name),
            _ => None,
        })
        .collect()
}

/// The words of `source`'s code, except those that follow a dot.
pub fn plain_names(source: &str, syntax: Syntax) -> Vec<&str> {
    let tokens = tokens(source, syntax);
    let names = tokens
        .iter()
        .enumerate()
        .filter_map(|(index, token)| match *token {
            Word(name) if !tokens[..index].ends_with(&[Punct('.')]) => Some(name),
            _ => None,
        });
    names.collect()
}

/// Whether `source` has Python's `from … import *`, which can bring in any name.
pub fn imports_all_names(source: &str, syntax: Syntax) -> bool {
    syntax == Syntax::Python
        && suffixes(&tokens(source, syntax))
            .any(|rest| matches!(*rest, [Word("import"), Punct('*'), ..]))
}

/// The functions that `expression` calls by a plain name, in order. Methods are left out.
pub fn called_names(expression: &str, syntax: Syntax) -> Vec<&str> {
    let tokens = tokens(expression, syntax);
    suffixes(&tokens)
        .enumerate()
        .filter_map(|(index, rest)| match *rest {
            [Word(name), Punct('('), ..] if !tokens[..index].ends_with(&[Punct('.')]) => Some(name),
            _ => None,
        })
        .collect()
}
