//! Splits a source into words, quoted texts and marks, leaving out comments.
//! It knows just enough of each language not to be fooled by either, and accepts any input.

use super::family::Syntax;

/// Of the names or imports of one file. No real one comes near, and each costs memory.
pub const MAX_NAMES: usize = 5000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// What stands between quotes.
    Text(&'a str),
    /// What stands between the `<` and `>` of an `#include`.
    Header(&'a str),
    Mark(char),
}

/// Each token with its line, from 1.
pub fn tokens(source: &str, syntax: Syntax) -> impl Iterator<Item = (Token<'_>, u64)> {
    let (mut rest, mut line, mut previous) = (source, 1, None);
    std::iter::from_fn(move || {
        while !rest.is_empty() {
            let (token, length) = next(rest, syntax, previous);
            let starts_on = line;
            line += rest[..length].matches('\n').count() as u64;
            rest = &rest[length..];
            if let Some(token) = token {
                previous = Some(token);
                return Some((token, starts_on));
            }
        }
        None
    })
}

/// The rest of `tokens` from each one on, to match patterns against.
pub fn tails<'a, 'b>(tokens: &'a [Token<'b>]) -> impl Iterator<Item = &'a [Token<'b>]> {
    (0..tokens.len()).map(|at| &tokens[at..])
}

pub fn words<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    tokens.iter().filter_map(|token| match token {
        Token::Word(word) => Some(*word),
        _ => None,
    })
}

/// The token at the start of `rest`, if it is one, and the bytes that it takes.
fn next<'a>(rest: &'a str, syntax: Syntax, previous: Option<Token>) -> (Option<Token<'a>>, usize) {
    let first = rest.chars().next().unwrap_or_default();
    if first.is_whitespace() {
        return (None, first.len_utf8());
    }
    if let Some(length) = comment(rest, syntax) {
        return (None, length);
    }
    let is_header = first == '<' && previous == Some(Token::Word("include"));
    let quoted = match is_header {
        true => Some(until(rest, 1, ">", Ends::WithLine)),
        false => raw_text(rest, syntax).or_else(|| text(rest, syntax)),
    };
    if let Some((inside, length)) = quoted {
        let token = if is_header {
            Token::Header(inside)
        } else {
            Token::Text(inside)
        };
        return (Some(token), length);
    }
    // C++ may write a number as 1'000.
    let in_word = |it: char| {
        it.is_alphanumeric() || "_$".contains(it) || it == '\'' && first.is_ascii_digit()
    };
    match rest.find(|it| !in_word(it)).unwrap_or(rest.len()) {
        0 => (Some(Token::Mark(first)), first.len_utf8()),
        length => (Some(Token::Word(&rest[..length])), length),
    }
}

fn comment(rest: &str, syntax: Syntax) -> Option<usize> {
    let opener = if syntax == Syntax::Python { "#" } else { "//" };
    if rest.starts_with(opener) {
        return Some(rest.find(['\n', '\r']).unwrap_or(rest.len()));
    }
    if syntax == Syntax::Python || !rest.starts_with("/*") {
        return None;
    }
    let nests = matches!(syntax, Syntax::Rust | Syntax::Kotlin);
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < rest.len() {
        (depth, at) = match rest.as_bytes()[at..] {
            [b'*', b'/', ..] => (depth - 1, at + 2),
            [b'/', b'*', ..] if nests => (depth + 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

fn raw_text(rest: &str, syntax: Syntax) -> Option<(&str, usize)> {
    let (opener, closer) = match syntax {
        Syntax::C => {
            let after = rest.strip_prefix("R\"")?;
            let tag = &after[..after.bytes().take(17).position(|it| it == b'(')?];
            (tag.len() + 3, format!("){tag}\""))
        }
        Syntax::Rust => {
            let after = rest.strip_prefix('r')?;
            let hashes = after.bytes().take(255).position(|it| it != b'#')?;
            after[hashes..].strip_prefix('"')?;
            (hashes + 2, format!("\"{}", &after[..hashes]))
        }
        Syntax::Go if rest.starts_with('`') => (1, "`".into()),
        Syntax::Kotlin if rest.starts_with("\"\"\"") => (3, "\"\"\"".into()),
        _ => return None,
    };
    Some(until(rest, opener, &closer, Ends::Raw))
}

fn text(rest: &str, syntax: Syntax) -> Option<(&str, usize)> {
    let is_lifetime = || !rest.starts_with("'\\") && rest.chars().nth(2) != Some('\'');
    let (length, ends) = match (rest.as_bytes(), syntax) {
        ([b'"', b'"', b'"', ..], Syntax::Java | Syntax::Python)
        | ([b'\'', b'\'', b'\'', ..], Syntax::Python) => (3, Ends::Escaped),
        ([b'"', ..], Syntax::Rust) | ([b'`', ..], Syntax::JavaScript) => (1, Ends::Escaped),
        ([b'\'', ..], Syntax::Rust) if is_lifetime() => return None,
        ([b'"' | b'\'', ..], _) => (1, Ends::WithLine),
        _ => return None,
    };
    Some(until(rest, length, &rest[..length], ends))
}

#[derive(Clone, Copy, PartialEq)]
enum Ends {
    /// At the first closer.
    Raw,
    /// At the first closer that no backslash escapes.
    Escaped,
    /// The same, or at the end of the line: a stray quote must not swallow the file.
    WithLine,
}

fn until<'a>(rest: &'a str, start: usize, closer: &str, ends: Ends) -> (&'a str, usize) {
    let mut characters = rest[start..].char_indices();
    while let Some((offset, character)) = characters.next() {
        let at = start + offset;
        match character {
            _ if rest[at..].starts_with(closer) => return (&rest[start..at], at + closer.len()),
            '\n' if ends == Ends::WithLine => return (&rest[start..at], at),
            '\\' if ends != Ends::Raw => drop(characters.next()),
            _ => {}
        }
    }
    (&rest[start..], rest.len())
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
            let words = tokens(source, syntax).filter_map(|(token, _)| match token {
                Token::Word(word) => Some(word),
                _ => None,
            });
            assert_eq!(words.collect::<Vec<_>>(), ["a", "b"], "{source}");
        }
    }
}
