//! Reduces a file to its top-level declarations by dropping everything inside brackets.

use crate::language::syntax::lexer::Token::{self, Punct, Quoted, Word};

/// The tokens outside all brackets. Each bracketed group is reduced to its opening bracket, so
/// `int f(int x) { … }` becomes `int f ( {`.
///
/// The contents of a C++ namespace or of `extern "C"` count as top-level, and the opening brace of
/// such a block becomes a `;`.
pub fn top_level_tokens<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut top_level = Vec::new();
    let mut depth = 0_usize;
    for (index, &token) in tokens.iter().enumerate() {
        let follows_namespace_or_extern = matches!(
            tokens[..index],
            [.., Word("namespace"), Word(_)] | [.., Word("extern"), Quoted(_)]
        );
        match token {
            Punct('{') if depth == 0 && follows_namespace_or_extern => top_level.push(Punct(';')),
            Punct('(' | '{' | '[') => {
                if depth == 0 {
                    top_level.push(token);
                }
                depth += 1;
            }
            Punct(')' | '}' | ']') => depth = depth.saturating_sub(1),
            _ if depth == 0 => top_level.push(token),
            _ => {}
        }
    }
    top_level
}
