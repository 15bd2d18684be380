//! Finds a C `main` that may end without giving an exit code, which is then whatever a register
//! happened to hold.

use super::lexer::Token::{self, Punct, Word};
use super::lexer::{LocatedToken, suffixes, without_locations};

/// A `main` whose exit code may be undefined.
#[derive(Debug, Clone)]
pub struct UndefinedExitCode {
    pub cause: UndefinedBy,
    /// The line on which `main` is defined.
    pub line: u64,
    /// The codes that the source gives on purpose, as in `exit(2)`.
    pub deliberate_codes: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum UndefinedBy {
    VoidMain,
    /// An `int main` has a `return` without a value.
    EmptyReturn,
    /// An `int main` does not end in a `return`. Since C99, that gives the exit code 0.
    MissingReturn,
}

impl UndefinedExitCode {
    pub(super) fn find(located: &[LocatedToken]) -> Option<Self> {
        let tokens = without_locations(located);
        let start = suffixes(&tokens).position(starts_main_definition)?;
        let body = first_block(&tokens[start..]);
        let mut statements = body.rsplit(|token| matches!(token, Punct(';' | '{' | '}')));
        let ends_in_return = body.ends_with(&[Punct(';')])
            && matches!(statements.nth(1), Some([Word("return" | "exit"), ..]));
        let cause = if tokens[..start].ends_with(&[Word("void")]) {
            UndefinedBy::VoidMain
        } else if suffixes(body).any(|rest| matches!(rest, [Word("return"), Punct(';'), ..])) {
            UndefinedBy::EmptyReturn
        } else if ends_in_return {
            return None;
        } else {
            UndefinedBy::MissingReturn
        };

        let returned = suffixes(body).filter_map(|rest| rest.strip_prefix(&[Word("return")]));
        let exited = suffixes(&tokens).filter_map(|rest| match rest {
            [Word("exit" | "_exit" | "_Exit"), argument @ ..] => Some(argument),
            _ => None,
        });
        let mut deliberate_codes: Vec<_> =
            returned.chain(exited).filter_map(constant_code).collect();
        deliberate_codes.sort_unstable();
        deliberate_codes.dedup();
        Some(Self {
            cause,
            line: located[start].line,
            deliberate_codes,
        })
    }
}

/// Whether `tokens` start with `main(…)` and a body, as opposed to a prototype or a call.
fn starts_main_definition(tokens: &[Token]) -> bool {
    const MAX_PARAMETER_TOKENS: usize = 24;
    let [Word("main"), Punct('('), rest @ ..] = tokens else {
        return false;
    };
    let parameters = rest.iter().take(MAX_PARAMETER_TOKENS);
    let mut after_parameters = parameters.skip_while(|&&token| token != Punct(')'));
    matches!(after_parameters.nth(1), Some(Punct('{') | Word(_)))
}

/// The tokens between the first `{` and the `}` that closes it.
fn first_block<'a, 'b>(tokens: &'a [Token<'b>]) -> &'a [Token<'b>] {
    let inside = tokens.splitn(2, |&token| token == Punct('{')).nth(1);
    let inside = inside.unwrap_or_default();
    let mut depth = 0_usize;
    for (index, token) in inside.iter().enumerate() {
        match token {
            Punct('{') => depth += 1,
            Punct('}') if depth == 0 => return &inside[..index],
            Punct('}') => depth -= 1,
            _ => {}
        }
    }
    inside
}

/// The exit code for the constant that `tokens` start with, such as 255 for `(-1)`.
fn constant_code(tokens: &[Token]) -> Option<u8> {
    match tokens.strip_prefix(&[Punct('(')]).unwrap_or(tokens) {
        [Word("EXIT_FAILURE"), ..] => Some(1),
        [Word(number), ..] => number.parse().ok(),
        [Punct('-'), Word(number), ..] => number.parse().ok().map(u8::wrapping_neg),
        _ => None,
    }
}
