//! Parses a literal. One grammar covers Python's spelling and JavaScript's.

use std::fmt;

use super::{MAX_BYTES, MAX_DEPTH, Number, Value};

/// Why a text is not a value. The message quotes none of the text, which may be hidden data.
#[derive(Debug)]
pub enum ParseError {
    TooLong,
    TooDeep,
    /// The first character that does not fit, counted from 1.
    Unexpected {
        character: usize,
    },
}

impl fmt::Display for ParseError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::TooLong => write!(
                formatter,
                "it is longer than the limit of {} MiB",
                MAX_BYTES >> 20
            ),
            Self::TooDeep => write!(
                formatter,
                "it is nested deeper than the limit of {MAX_DEPTH} levels"
            ),
            Self::Unexpected { character } => {
                write!(
                    formatter,
                    "it is not a plain value: the error is at character {character}"
                )
            }
        }
    }
}

type Parsed<T> = Result<T, ParseError>;

impl Value {
    pub fn parse(text: &str) -> Parsed<Self> {
        if text.trim_end().len() > MAX_BYTES {
            return Err(ParseError::TooLong);
        }
        let mut parser = Parser {
            text,
            rest: text,
            depth: 0,
        };
        let mut value = parser.value()?;
        // Python allows a tuple without parentheses.
        if parser.take(",") {
            let mut items = vec![value];
            while !parser.rest.trim_start().is_empty() {
                items.push(parser.value()?);
                if !parser.take(",") {
                    break;
                }
            }
            value = Self::Tuple(items);
        }
        parser.rest = parser.rest.trim_start();
        if parser.rest.is_empty() {
            Ok(value)
        } else {
            Err(parser.unexpected())
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    /// The end of `text` that has not been read yet.
    rest: &'a str,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn value(&mut self) -> Parsed<Value> {
        if self.take("[") {
            self.nested(|parser| parser.items("]", Self::value).map(Value::List))
        } else if self.take("(") {
            self.nested(Self::tuple)
        } else if self.take("{") {
            self.nested(Self::set_or_dict)
        } else if self.rest.starts_with(['\'', '"']) {
            self.string().map(Value::Text)
        } else if self
            .rest
            .starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first))
        {
            self.number().map(Value::Number)
        } else {
            self.named_value()
        }
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Value>) -> Parsed<Value> {
        if self.depth == MAX_DEPTH {
            return Err(ParseError::TooDeep);
        }
        self.depth += 1;
        let value = parse(self)?;
        self.depth -= 1;
        Ok(value)
    }

    /// Reads items with commas between them, up to and including `close`.
    fn items(&mut self, close: &str, item: fn(&mut Self) -> Parsed<Value>) -> Parsed<Vec<Value>> {
        let mut items = Vec::new();
        while !self.take(close) {
            items.push(item(self)?);
            if !self.take(",") {
                self.expect(close)?;
                break;
            }
        }
        items.shrink_to_fit();
        Ok(items)
    }

    /// Like [`Self::items`], when the first item has already been read.
    fn items_after(
        &mut self,
        first: Value,
        close: &str,
        item: fn(&mut Self) -> Parsed<Value>,
    ) -> Parsed<Vec<Value>> {
        let mut items = vec![first];
        if self.take(",") {
            items.extend(self.items(close, item)?);
        } else {
            self.expect(close)?;
        }
        Ok(items)
    }

    fn tuple(&mut self) -> Parsed<Value> {
        if self.take(")") {
            return Ok(Value::Tuple(Vec::new()));
        }
        let first = self.value()?;
        if self.take(")") {
            return Ok(first);
        }
        self.items_after(first, ")", Self::value).map(Value::Tuple)
    }

    fn set_or_dict(&mut self) -> Parsed<Value> {
        if self.take("}") {
            return Ok(Value::Dict(Vec::new()));
        }
        let first = self.key()?;
        if self.take(":") {
            let entry = Value::List(vec![first, self.value()?]);
            self.items_after(entry, "}", Self::entry).map(Value::Dict)
        } else {
            self.items_after(first, "}", Self::value).map(Value::Set)
        }
    }

    fn entry(&mut self) -> Parsed<Value> {
        let key = self.key()?;
        self.expect(":")?;
        Ok(Value::List(vec![key, self.value()?]))
    }

    /// A value, or a name without quotes before a colon, as JavaScript allows.
    fn key(&mut self) -> Parsed<Value> {
        let start = self.rest;
        let name = self.word();
        let is_name = name.starts_with(|first: char| !first.is_ascii_digit())
            && !["True", "False", "None", "inf", "nan"].contains(&name);
        if is_name && self.rest.trim_start().starts_with(':') {
            return Ok(Value::Text(name.encode_utf16().collect()));
        }
        self.rest = start;
        self.value()
    }

    fn named_value(&mut self) -> Parsed<Value> {
        let start = self.rest;
        Ok(match self.word() {
            "None" | "null" => Value::Null,
            "undefined" => Value::Undefined,
            "True" | "true" => Value::Bool(true),
            "False" | "false" => Value::Bool(false),
            "nan" | "NaN" => Value::Number(Number::float(f64::NAN)),
            "inf" | "Infinity" => Value::Number(Number::float(f64::INFINITY)),
            "b" if self.rest.starts_with(['\'', '"']) => Value::Bytes(self.string()?),
            "float" => Value::Number(self.float_argument()?),
            "set" | "frozenset" => {
                self.nested(|parser| parser.argument_items(Self::value).map(Value::Set))?
            }
            "new" if self.take("Set") => {
                self.nested(|parser| parser.argument_items(Self::value).map(Value::Set))?
            }
            "new" if self.take("Map") => {
                self.nested(|parser| parser.argument_items(Self::pair).map(Value::Map))?
            }
            _ => {
                self.rest = start;
                return Err(self.unexpected());
            }
        })
    }

    /// Reads what follows the name in `float('inf')`.
    fn float_argument(&mut self) -> Parsed<Number> {
        self.expect("(")?;
        self.rest = self.rest.trim_start();
        let float = String::from_utf16_lossy(&self.string()?).parse();
        self.expect(")")?;
        float.map(Number::float).map_err(|_| self.unexpected())
    }

    /// Reads what follows the name in `set()`, `frozenset({1})` or `new Set([1])`.
    fn argument_items(&mut self, item: fn(&mut Self) -> Parsed<Value>) -> Parsed<Vec<Value>> {
        self.expect("(")?;
        let items = if self.take("[") {
            self.items("]", item)?
        } else if self.take("{") {
            self.items("}", item)?
        } else {
            Vec::new()
        };
        self.expect(")")?;
        Ok(items)
    }

    fn pair(&mut self) -> Parsed<Value> {
        self.expect("[")?;
        match self.items("]", Self::value)? {
            pair if pair.len() == 2 => Ok(Value::List(pair)),
            _ => Err(self.unexpected()),
        }
    }

    fn number(&mut self) -> Parsed<Number> {
        let is_part = |next: char| next.is_ascii_alphanumeric() || "+-._".contains(next);
        let length = self
            .rest
            .find(|next| !is_part(next))
            .unwrap_or(self.rest.len());
        let (text, rest) = self.rest.split_at(length);
        let number = parse_number(&text.replace('_', "")).ok_or_else(|| self.unexpected())?;
        self.rest = rest;
        Ok(number)
    }

    fn string(&mut self) -> Parsed<Vec<u16>> {
        let quote = self.character()?;
        let mut units = Vec::new();
        loop {
            let code = match self.character()? {
                next if next == quote => return Ok(units),
                '\\' => self.escape()?,
                next => next.into(),
            };
            match char::from_u32(code) {
                Some(next) => units.extend_from_slice(next.encode_utf16(&mut [0; 2])),
                None => units.push(u16::try_from(code).map_err(|_| self.unexpected())?),
            }
        }
    }

    /// Reads what follows a backslash, and returns the code point that it stands for.
    fn escape(&mut self) -> Parsed<u32> {
        let start = self.rest;
        let length_of = |text: &str, radix, max| {
            text.chars()
                .take(max)
                .take_while(|digit| digit.is_digit(radix))
                .count()
        };
        Ok(match self.character()? {
            'a' => 0x07,
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0a,
            'v' => 0x0b,
            'f' => 0x0c,
            'r' => 0x0d,
            'x' => self.digits(2, 16)?,
            'u' if self.take("{") => {
                let code = self.digits(length_of(self.rest, 16, 6), 16)?;
                self.expect("}")?;
                code
            }
            'u' => self.digits(4, 16)?,
            'U' => self.digits(8, 16)?,
            '0'..='7' => {
                self.rest = start;
                self.digits(length_of(start, 8, 3), 8)?
            }
            same @ ('\\' | '\'' | '"') => same.into(),
            // As in Python, a backslash that starts no escape stands for itself.
            _ => {
                self.rest = start;
                '\\'.into()
            }
        })
    }

    fn digits(&mut self, count: usize, radix: u32) -> Parsed<u32> {
        let (digits, rest) = self
            .rest
            .split_at_checked(count)
            .ok_or_else(|| self.unexpected())?;
        let code = u32::from_str_radix(digits, radix).map_err(|_| self.unexpected())?;
        self.rest = rest;
        Ok(code)
    }

    fn character(&mut self) -> Parsed<char> {
        let next = self.rest.chars().next().ok_or_else(|| self.unexpected())?;
        self.rest = &self.rest[next.len_utf8()..];
        Ok(next)
    }

    fn word(&mut self) -> &'a str {
        let start = self.rest.trim_start();
        self.rest =
            start.trim_start_matches(|next: char| next.is_alphanumeric() || "_$".contains(next));
        &start[..start.len() - self.rest.len()]
    }

    /// Skips white space, and then `token` if it is next.
    fn take(&mut self, token: &str) -> bool {
        self.rest = self.rest.trim_start();
        self.rest
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.take(token) {
            Ok(())
        } else {
            Err(self.unexpected())
        }
    }

    fn unexpected(&self) -> ParseError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        ParseError::Unexpected {
            character: read.chars().count() + 1,
        }
    }
}

fn parse_number(text: &str) -> Option<Number> {
    let sign = if text.starts_with('-') { "-" } else { "" };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let whole = unsigned.strip_suffix('n').unwrap_or(unsigned);
    for (prefix, radix) in [("0x", 16), ("0o", 8), ("0b", 2)] {
        if let Some(digits) = whole.strip_prefix(prefix) {
            return Number::whole(&format!(
                "{sign}{}",
                u128::from_str_radix(digits, radix).ok()?
            ));
        }
    }
    if !whole.bytes().all(|byte| byte.is_ascii_digit()) {
        return text.parse().ok().map(Number::float);
    }
    // A leading zero is an error in Python, and means octal in JavaScript.
    if whole.len() > 1 && whole.starts_with('0') {
        return None;
    }
    Number::whole(&format!("{sign}{whole}"))
}
