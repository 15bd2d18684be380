//! Splits a source into words, quoted literals and punctuation, and leaves out comments.
//!
//! The lexer knows just enough of each language to find where comments and literals end. It
//! accepts any input.

use super::family::Syntax;

/// C++ allows this many characters between `R"` and `(`.
const MAX_RAW_DELIMITER: usize = 16;
/// The search for the end of the `#`s that open a Rust raw string gives up after this many bytes.
const MAX_RAW_HASHES: usize = 255;

/// The smallest unit of a source that the rest of this module looks at.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// An identifier, a keyword or a number.
    Word(&'a str),
    /// The inside of a string or character literal, with its escapes as written.
    Quoted(&'a str),
    /// The path between the `<` and `>` of an `#include`.
    Header(&'a str),
    /// Any other character that is not whitespace.
    Punct(char),
}

pub fn tokens(source: &str, syntax: Syntax) -> impl Iterator<Item = Token<'_>> {
    tokens_with_lines(source, syntax).map(|(token, _line)| token)
}

/// Each token with the line on which it starts, counted from 1.
pub fn tokens_with_lines(source: &str, syntax: Syntax) -> impl Iterator<Item = (Token<'_>, u64)> {
    let mut rest = source;
    let mut line = 1;
    let mut previous = None;
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let Lexeme { token, length } = next_lexeme(rest, syntax, previous);
            let start_line = line;
            line += rest[..length].matches('\n').count() as u64;
            rest = &rest[length..];
            if let Some(token) = token {
                previous = Some(token);
                return Some((token, start_line));
            }
        }
        None
    })
}

/// Every suffix of `tokens`, longest first, so that a slice pattern can be tried at each position.
pub fn suffixes<'a, 'b>(tokens: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    (0..tokens.len()).map(|start| &tokens[start..])
}

/// The text of each [`Token::Word`] among `tokens`.
pub fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| match token {
        Token::Word(word) => Some(*word),
        _ => None,
    })
}

/// A stretch of source that the lexer consumes in one step.
struct Lexeme<'a> {
    /// Whitespace and comments yield no token.
    token: Option<Token<'a>>,
    /// The length in bytes.
    length: usize,
}

impl<'a> Lexeme<'a> {
    fn token(token: Token<'a>, length: usize) -> Self {
        let token = Some(token);
        Self { token, length }
    }

    fn skipped(length: usize) -> Self {
        Self {
            token: None,
            length,
        }
    }
}

/// Text between two delimiters.
struct Literal<'a> {
    inside: &'a str,
    /// The length in bytes, including the delimiters.
    length: usize,
}

/// Where a literal ends.
#[derive(Clone, Copy, PartialEq)]
enum LiteralKind {
    /// The literal ends at the first closing delimiter.
    Raw,
    /// The literal ends at the first closing delimiter that no backslash escapes.
    MultiLine,
    /// Like `MultiLine`, but the end of the line ends the literal too, so that an unmatched quote
    /// does not swallow the rest of the file.
    SingleLine,
}

/// Reads the lexeme at the start of `rest`.
fn next_lexeme<'a>(rest: &'a str, syntax: Syntax, previous: Option<Token>) -> Lexeme<'a> {
    let first = rest.chars().next().unwrap_or_default();
    if first.is_whitespace() {
        return Lexeme::skipped(first.len_utf8());
    }
    if let Some(length) = comment_length(rest, syntax) {
        return Lexeme::skipped(length);
    }
    if first == '<' && previous == Some(Token::Word("include")) {
        let header = read_literal(rest, "<".len(), ">", LiteralKind::SingleLine);
        return Lexeme::token(Token::Header(header.inside), header.length);
    }
    if let Some(literal) = raw_literal(rest, syntax).or_else(|| escaped_literal(rest, syntax)) {
        return Lexeme::token(Token::Quoted(literal.inside), literal.length);
    }
    let is_in_word = |character: char| {
        // C++ may write a number as 1'000.
        let is_digit_separator = character == '\'' && first.is_ascii_digit();
        character.is_alphanumeric() || "_$".contains(character) || is_digit_separator
    };
    let word_end = rest.find(|character| !is_in_word(character));
    match word_end.unwrap_or(rest.len()) {
        0 => Lexeme::token(Token::Punct(first), first.len_utf8()),
        length => Lexeme::token(Token::Word(&rest[..length]), length),
    }
}

/// The length in bytes of the comment that `rest` starts with, if it starts with one.
fn comment_length(rest: &str, syntax: Syntax) -> Option<usize> {
    let line_comment = if syntax == Syntax::Python { "#" } else { "//" };
    if rest.starts_with(line_comment) {
        return Some(rest.find(['\n', '\r']).unwrap_or(rest.len()));
    }
    if syntax == Syntax::Python || !rest.starts_with("/*") {
        return None;
    }
    let comments_nest = matches!(syntax, Syntax::Rust | Syntax::Kotlin);
    let mut depth = 1;
    let mut length = "/*".len();
    while depth > 0 && length < rest.len() {
        match rest.as_bytes()[length..] {
            [b'*', b'/', ..] => {
                depth -= 1;
                length += 2;
            }
            [b'/', b'*', ..] if comments_nest => {
                depth += 1;
                length += 2;
            }
            _ => length += 1,
        }
    }
    Some(length)
}

/// The literal without escapes that `rest` starts with, such as `R"tag(…)tag"` or `r#"…"#`.
fn raw_literal(rest: &str, syntax: Syntax) -> Option<Literal<'_>> {
    let (opener_length, closer) = match syntax {
        Syntax::C => {
            let after_quote = rest.strip_prefix("R\"")?;
            let mut searched = after_quote.bytes().take(MAX_RAW_DELIMITER + 1);
            let tag = &after_quote[..searched.position(|byte| byte == b'(')?];
            ("R\"(".len() + tag.len(), format!("){tag}\""))
        }
        Syntax::Rust => {
            let after_r = rest.strip_prefix('r')?;
            let mut searched = after_r.bytes().take(MAX_RAW_HASHES);
            let (hashes, after_hashes) = after_r.split_at(searched.position(|byte| byte != b'#')?);
            if !after_hashes.starts_with('"') {
                return None;
            }
            ("r\"".len() + hashes.len(), format!("\"{hashes}"))
        }
        Syntax::Go if rest.starts_with('`') => (1, "`".into()),
        Syntax::Kotlin if rest.starts_with("\"\"\"") => (3, "\"\"\"".into()),
        _ => return None,
    };
    Some(read_literal(rest, opener_length, &closer, LiteralKind::Raw))
}

/// The literal with backslash escapes that `rest` starts with.
fn escaped_literal(rest: &str, syntax: Syntax) -> Option<Literal<'_>> {
    let is_lifetime = || !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'');
    let (quote_length, kind) = match (rest.as_bytes(), syntax) {
        ([b'"', b'"', b'"', ..], Syntax::Java | Syntax::Python)
        | ([b'\'', b'\'', b'\'', ..], Syntax::Python) => (3, LiteralKind::MultiLine),
        ([b'"', ..], Syntax::Rust) | ([b'`', ..], Syntax::JavaScript) => {
            (1, LiteralKind::MultiLine)
        }
        ([b'\'', ..], Syntax::Rust) if is_lifetime() => return None,
        ([b'"' | b'\'', ..], _) => (1, LiteralKind::SingleLine),
        _ => return None,
    };
    Some(read_literal(
        rest,
        quote_length,
        &rest[..quote_length],
        kind,
    ))
}

/// Reads the literal that `rest` starts with. One that is never closed runs to the end of the file.
fn read_literal<'a>(
    rest: &'a str,
    opener_length: usize,
    closer: &str,
    kind: LiteralKind,
) -> Literal<'a> {
    let body = &rest[opener_length..];
    let ending_at = |end: usize, closer_length: usize| Literal {
        inside: &body[..end],
        length: opener_length + end + closer_length,
    };
    let mut characters = body.char_indices();
    while let Some((offset, character)) = characters.next() {
        if body[offset..].starts_with(closer) {
            return ending_at(offset, closer.len());
        }
        if character == '\n' && kind == LiteralKind::SingleLine {
            return ending_at(offset, 0);
        }
        if character == '\\' && kind != LiteralKind::Raw {
            characters.next();
        }
    }
    ending_at(body.len(), 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_gives_words() {
        for (syntax, source) in [
            (Syntax::C, r#"a /* x /* */ "x\"x" '"' R"t(x)" x)t" b // x"#),
            (Syntax::Java, "a \"\"\"\nx \" x\n\"\"\" '\\'' b"),
            (Syntax::Python, "a '''x\n'x''' # x\n\"x\" // b"),
            (
                Syntax::Rust,
                "&'a /* /* x */ x */ r#\"x\"x\"# 'x' \"x\nx\" b",
            ),
            (Syntax::Go, "a `x\\` b"),
            (Syntax::JavaScript, "a `x\nx` /'x/\nb"),
        ] {
            let tokens: Vec<_> = tokens(source, syntax).collect();
            assert_eq!(words(&tokens).collect::<Vec<_>>(), ["a", "b"], "{source}");
        }
    }
}
