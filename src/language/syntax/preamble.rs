//! Reads the includes and imports that decide how a single file must be built.

use super::family::Syntax;
use super::lexer::Token::{Header, Punct, Quoted, Word};
use super::lexer::tokens;

/// The header that a C or C++ source includes before anything else.
pub fn first_header(source: &str) -> Option<&str> {
    let first_tokens: Vec<_> = tokens(source, Syntax::C).take(3).collect();
    match first_tokens[..] {
        [Punct('#'), Word("include"), Quoted(header) | Header(header)] => Some(header),
        _ => None,
    }
}

/// Whether Node must load a JavaScript source as an ES module.
pub fn is_es_module(source: &str) -> bool {
    const KEYWORDS: [&str; 3] = ["import ", "import{", "export "];
    source
        .lines()
        .any(|line| KEYWORDS.iter().any(|keyword| line.starts_with(keyword)))
}
