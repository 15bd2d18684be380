//! Steps through the tokens of one line of a spec, and makes errors that point at them.

use std::ops::Range;

use super::lexer::{Token, split_token};
use crate::spec::syntax::{Rule, quotation};

const MAX_TOKENS_PER_LINE: usize = 1000;

/// An error in the text of a spec. Lines and columns count from 1.
#[derive(Debug)]
pub struct ParseError {
    pub line: usize,
    pub column: usize,
    pub cause: String,
}

impl ParseError {
    /// An error about a line as a whole.
    pub fn on_line(line: usize, cause: impl Into<String>) -> Self {
        Self {
            line,
            column: 1,
            cause: cause.into(),
        }
    }
}

/// A token with the bytes that it covers in its line.
struct SpannedToken<'a> {
    token: Token<'a>,
    span: Range<usize>,
}

/// The tokens of one line, and a position among them.
pub struct Cursor<'a> {
    line: usize,
    text: &'a str,
    tokens: Vec<SpannedToken<'a>>,
    position: usize,
}

impl<'a> Cursor<'a> {
    /// Splits the line into tokens, up to its comment if it has one.
    pub fn new(line: usize, text: &'a str) -> Result<Self, ParseError> {
        let mut cursor = Self {
            line,
            text,
            tokens: Vec::new(),
            position: 0,
        };
        let mut rest = text.trim_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            let start = text.len() - rest.len();
            if cursor.tokens.len() == MAX_TOKENS_PER_LINE {
                let cause = format!(
                    "a line may have at most {MAX_TOKENS_PER_LINE} words and symbols; use a range or an array"
                );
                return Err(cursor.error_at_byte(start, cause));
            }
            let (token, after) =
                split_token(rest).map_err(|cause| cursor.error_at_byte(start, cause))?;
            let span = start..text.len() - after.len();
            cursor.tokens.push(SpannedToken { token, span });
            rest = after.trim_start();
        }
        Ok(cursor)
    }

    /// The index of the next token, to pass to `error_at` or `rule_since` later.
    pub fn position(&self) -> usize {
        self.position
    }

    pub fn peek(&self) -> Token<'a> {
        self.token_at(self.position)
    }

    pub fn peek_second(&self) -> Token<'a> {
        self.token_at(self.position + 1)
    }

    pub fn token_at(&self, position: usize) -> Token<'a> {
        self.tokens
            .get(position)
            .map_or(Token::End, |spanned| spanned.token)
    }

    pub fn advance(&mut self) {
        self.position += 1;
    }

    /// Steps over the given symbol or word if it is next, and returns whether it was.
    pub fn eat(&mut self, wanted: &str) -> bool {
        let is_next =
            matches!(self.peek(), Token::Name(text) | Token::Symbol(text) if text == wanted);
        if is_next {
            self.advance();
        }
        is_next
    }

    /// Steps over the given symbol or word, or fails with an `example` of the right syntax.
    pub fn expect(&mut self, wanted: &str, example: &str) -> Result<(), ParseError> {
        if self.eat(wanted) {
            Ok(())
        } else {
            Err(self.expected(&format!("`{wanted}`"), example))
        }
    }

    /// The error for a next token that is not what `description` says.
    pub fn expected(&self, description: &str, example: &str) -> ParseError {
        let found = match self.tokens.get(self.position) {
            Some(next) => format!("`{}`", quotation(&self.text[next.span.clone()])),
            None => "the end of the line".into(),
        };
        self.error(format!(
            "expected {description}, not {found}; write it as in `{example}`"
        ))
    }

    /// An error that points at the next token.
    pub fn error(&self, cause: impl Into<String>) -> ParseError {
        self.error_at(self.position, cause)
    }

    /// An error that points at the token at `position`, or else just past the last token.
    pub fn error_at(&self, position: usize, cause: impl Into<String>) -> ParseError {
        let byte = match self.tokens.get(position) {
            Some(spanned) => spanned.span.start,
            None => self.tokens.last().map_or(0, |last| last.span.end),
        };
        self.error_at_byte(byte, cause.into())
    }

    fn error_at_byte(&self, byte: usize, cause: String) -> ParseError {
        ParseError {
            line: self.line,
            column: self.text[..byte].chars().count() + 1,
            cause,
        }
    }

    /// The source text from the token at `start` to the last token read.
    pub fn rule_since(&self, start: usize) -> Rule {
        let read = self.tokens.get(start..self.position).unwrap_or_default();
        let text = match (read.first(), read.last()) {
            (Some(first), Some(last)) => &self.text[first.span.start..last.span.end],
            _ => "",
        };
        Rule {
            line: self.line,
            text: quotation(text),
        }
    }
}
