//! Removes the C and C++ code that `#if 0`, or the `#else` of an `#if 1`, disables.
//!
//! Any other condition may depend on the compiler's flags, so all of its branches are kept.

use super::token::LocatedToken;
use super::token::Token::{self, Punct, Word};

/// An `#if` whose `#endif` has not been reached yet.
#[derive(Default)]
struct Conditional {
    /// Whether the current branch is certainly not compiled.
    is_disabled: bool,
    /// Whether all later branches are certainly not compiled.
    is_settled: bool,
    /// Whether the condition of the `#if` is a constant.
    is_constant: bool,
}

impl Conditional {
    /// Starts a branch whose condition has the given value, if that is known.
    fn enter_branch(&mut self, condition: Option<bool>) {
        self.is_disabled = self.is_settled || condition == Some(false);
        self.is_settled |= condition == Some(true);
    }
}

/// Returns `tokens` without the disabled code and the directives that disable it.
pub fn remove<'a>(tokens: &[LocatedToken<'a>]) -> Vec<LocatedToken<'a>> {
    let mut kept = Vec::new();
    let mut open: Vec<Conditional> = Vec::new();
    for line in tokens.chunk_by(|left, right| left.line == right.line) {
        let line_tokens: Vec<_> = line.iter().map(|located| located.token).collect();
        let is_disabled = open.last().is_some_and(|inner| inner.is_disabled);
        let is_removed = match (&line_tokens[..], open.last_mut()) {
            ([Punct('#'), Word("if" | "ifdef" | "ifndef"), condition @ ..], _) => {
                let value = constant_value(condition);
                let mut conditional = Conditional {
                    is_settled: is_disabled,
                    is_constant: is_disabled || value.is_some(),
                    ..Conditional::default()
                };
                conditional.enter_branch(value);
                let is_constant = conditional.is_constant;
                open.push(conditional);
                is_constant
            }
            (
                [
                    Punct('#'),
                    Word("else" | "elif" | "elifdef" | "elifndef"),
                    condition @ ..,
                ],
                Some(inner),
            ) => {
                inner.enter_branch(constant_value(condition));
                inner.is_constant
            }
            ([Punct('#'), Word("endif"), ..], _) => {
                open.pop().is_some_and(|closed| closed.is_constant)
            }
            _ => is_disabled,
        };
        if !is_removed {
            kept.extend(line);
        }
    }
    kept
}

fn constant_value(condition: &[Token]) -> Option<bool> {
    match condition {
        [Word(value)] | [Punct('('), Word(value), Punct(')')] => match *value {
            "0" | "false" => Some(false),
            "1" => Some(true),
            _ => None,
        },
        _ => None,
    }
}
