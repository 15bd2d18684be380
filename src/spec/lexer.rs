//! Splits one line of a spec into tokens, and steps through them.

use super::syntax::Rule;
use crate::files::shortened;

const MAX_TOKENS: usize = 1000;
pub const MAX_PLACES: u32 = 12;
const QUOTED_CHARACTERS: usize = 80;

/// Longer ones first. The signs of a printed statement are taken too.
const SYMBOLS: [(&str, &str); 32] = [
    ("...", ".."),
    ("..", ".."),
    ("…", ".."),
    ("<=", "<="),
    ("≤", "<="),
    (">=", ">="),
    ("≥", ">="),
    ("==", "=="),
    ("=", "=="),
    ("!=", "!="),
    ("≠", "!="),
    ("<", "<"),
    (">", ">"),
    ("**", "^"),
    ("^", "^"),
    ("*", "*"),
    ("×", "*"),
    ("/", "/"),
    ("%", "%"),
    ("+", "+"),
    ("-", "-"),
    ("−", "-"),
    ("–", "-"),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    ("{", "{"),
    ("}", "}"),
    (",", ","),
    (":", ":"),
    ("：", ":"),
];
const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Name(&'a str),
    /// Its digits, and how many of them follow the point.
    Number(i128, u32),
    Text(&'a str),
    Symbol(&'static str),
    End,
}

/// Lines and columns count from 1.
#[derive(Debug)]
pub struct Mistake {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

pub struct Cursor<'a> {
    line: usize,
    text: &'a str,
    /// Each with its first byte and the one after its last.
    tokens: Vec<(Token<'a>, usize, usize)>,
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(line: usize, text: &'a str) -> Result<Self, Mistake> {
        let mut cursor = Self {
            line,
            text,
            tokens: Vec::new(),
            at: 0,
        };
        let mut rest = text.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            let start = text.len() - rest.len();
            let (token, length) = match cursor.tokens.len() < MAX_TOKENS {
                true => token(rest),
                false => Err(format!(
                    "a line may have {MAX_TOKENS} words and signs; use a range or an array"
                )),
            }
            .map_err(|cause| cursor.mistake_at_byte(start, cause))?;
            cursor.tokens.push((token, start, start + length));
            rest = rest[length..].trim_start();
        }
        Ok(cursor)
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn ahead(&self, steps: usize) -> Token<'a> {
        self.tokens
            .get(self.at + steps)
            .map_or(Token::End, |it| it.0)
    }

    /// Steps over the sign or the word, if it is next.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let is_next = matches!(self.peek(), Token::Name(it) | Token::Symbol(it) if it == wanted);
        self.at += usize::from(is_next);
        is_next
    }

    pub fn expect(&mut self, wanted: &str, example: &str) -> Result<(), Mistake> {
        match self.eat(wanted) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{wanted}`"), example)),
        }
    }

    pub fn expected(&self, what: &str, example: &str) -> Mistake {
        let found = match self.tokens.get(self.at) {
            Some(&(_, start, end)) => format!("`{}`", quotation(&self.text[start..end])),
            None => "the end of the line".into(),
        };
        self.mistake(
            self.at,
            format!("expected {what}, not {found}; write it as in `{example}`"),
        )
    }

    pub fn mistake(&self, token: usize, cause: impl Into<String>) -> Mistake {
        let end = self.tokens.last().map_or(0, |it| it.2);
        self.mistake_at_byte(self.tokens.get(token).map_or(end, |it| it.1), cause.into())
    }

    fn mistake_at_byte(&self, byte: usize, cause: String) -> Mistake {
        let column = self.text[..byte].chars().count() + 1;
        Mistake {
            line: self.line,
            column,
            cause,
        }
    }

    /// What was read since the token `from`.
    pub fn rule(&self, from: usize) -> Rule {
        let read = self.tokens.get(from..self.at).unwrap_or_default();
        let ends = read.first().zip(read.last());
        let text = ends.map_or("", |(first, last)| &self.text[first.1..last.2]);
        Rule {
            line: self.line,
            text: quotation(text),
        }
    }
}

/// As much of it as a message shows.
pub fn quotation(text: &str) -> String {
    shortened(text, QUOTED_CHARACTERS)
}

/// The one that `text` starts with, and its length.
fn token(text: &str) -> Result<(Token<'_>, usize), String> {
    let first = text.chars().next().unwrap_or_default();
    if first.is_ascii_digit() {
        return number(text);
    }
    if first.is_alphabetic() || first == '_' {
        let is_part = |it: char| it.is_alphabetic() || it.is_ascii_digit() || it == '_';
        let length = text.len() - text.trim_start_matches(is_part).len();
        return Ok((Token::Name(&text[..length]), length));
    }
    if let Some((open, close)) = QUOTES.iter().find(|it| it.0 == first) {
        let (inside, _) = (text[open.len_utf8()..].split_once(*close))
            .ok_or(format!("this quote is never closed; add a {close}"))?;
        return Ok((
            Token::Text(inside),
            open.len_utf8() + inside.len() + close.len_utf8(),
        ));
    }
    match SYMBOLS.iter().find(|it| text.starts_with(it.0)) {
        Some((written, meant)) => Ok((Token::Symbol(meant), written.len())),
        None => Err(match first {
            '&' | '|' | '!' => "write `and`, `or` and `not` as words".into(),
            '~' => "write a range with two dots, as in `1..20`".into(),
            _ if first.is_numeric() => {
                "write a number in plain digits, and a power as in `10^9`".into()
            }
            _ => format!("{first:?} means nothing here; remove it, or start a comment with #"),
        }),
    }
}

/// Such as `100_000`, `0.25` or `2e5`.
fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let digits_after = |start: usize, sign: &str| {
        let rest = text[start..].strip_prefix(sign)?;
        let length = rest.len()
            - rest
                .trim_start_matches(|it: char| it.is_ascii_digit() || it == '_')
                .len();
        rest.starts_with(|it: char| it.is_ascii_digit())
            .then(|| (rest[..length].replace('_', ""), start + sign.len() + length))
    };
    let (whole, end) = digits_after(0, "").unwrap_or_default();
    if whole.len() > 1 && whole.starts_with('0') {
        return Err("a number cannot start with 0 or hold a comma; write 100000 or 100_000".into());
    }
    let (fraction, end) = digits_after(end, ".").unwrap_or((String::new(), end));
    let (exponent, end) = digits_after(end, "e").unwrap_or(("0".into(), end));
    let value = || {
        let (exponent, places) = (exponent.parse::<u32>().ok()?, fraction.len() as u32);
        let digits = format!("{whole}{fraction}").parse::<i128>().ok()?;
        let scale = 10_i128.checked_pow(exponent.saturating_sub(places))?;
        Some((digits.checked_mul(scale)?, places.saturating_sub(exponent)))
    };
    match value() {
        Some((digits, places @ ..=MAX_PLACES)) => Ok((Token::Number(digits, places), end)),
        Some(_) => Err(format!(
            "a number may have {MAX_PLACES} decimal places; write fewer"
        )),
        None => {
            Err("this number is too large; describe so long a one as a string of digits".into())
        }
    }
}
