//! Tells C from C++ by a source's tokens, for a file whose name could mean either.

use super::family::Syntax;
use super::lexer::Token::{self, Header, Punct, Word};
use super::lexer::{suffixes, tokens};

/// The language that a source is written in. The later variant is the stronger evidence.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dialect {
    /// Nothing in the source tells.
    Either,
    C,
    Cpp,
}

impl Dialect {
    pub fn of(source: &str) -> Self {
        let tokens = tokens(source, Syntax::C);
        let evidence = suffixes(&tokens).map(Self::shown_by).max();
        evidence.unwrap_or(Self::Either)
    }

    /// What the first few of `tokens` show.
    fn shown_by(tokens: &[Token]) -> Self {
        match tokens {
            [Header(path), ..] if !path.contains('.') || path.contains("++") => Self::Cpp,
            [Word(_), Punct(':'), Punct(':'), Word(_), ..]
            | [Word("using"), Word(_), ..]
            | [Word("class" | "namespace"), Word(_), Punct('{' | ':'), ..]
            | [Word("template"), Punct('<'), Word("class" | "typename"), ..]
            | [Punct('='), Word("new"), Word(_), ..]
            | [Word("int" | "long" | "double" | "char"), Punct('&'), ..] => Self::Cpp,
            // C++ needs a cast for these pointers, and an `int` before `main`.
            [
                Punct('=') | Word("return"),
                Word("malloc" | "calloc" | "realloc"),
                ..,
            ]
            | [
                Word("void") | Header(_) | Punct(';' | '}'),
                Word("main"),
                Punct('('),
                ..,
            ]
            | [Word("restrict" | "_Bool" | "_Generic"), ..]
            | [
                Punct('*') | Word("int"),
                Word("new" | "class" | "delete"),
                ..,
            ] => Self::C,
            _ => Self::Either,
        }
    }
}
