//! Recognises the tokens of a spec: names, numbers, quoted text and symbols.
//!
//! Bounds are often pasted from a typeset statement, so signs such as `≤`, `×` and curly quotes
//! are read as their ASCII forms.

/// The most decimal places that a number may have.
pub const MAX_PLACES: u32 = 12;

/// Each spelling with the symbol that it stands for. A spelling comes before the shorter spellings
/// that it starts with.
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
/// Each opening quote with its closing quote.
pub const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Token<'a> {
    /// A keyword, or the name of a field or a function.
    Name(&'a str),
    /// `1.25` has the digits 125 and 2 places.
    Number {
        digits: i128,
        places: u32,
    },
    /// The text between quotes.
    Text(&'a str),
    Symbol(&'static str),
    /// The end of the line.
    End,
}

/// Splits the first token off `text`, and returns it with the rest. The error is a message.
pub fn split_token(text: &str) -> Result<(Token<'_>, &str), String> {
    let first = text.chars().next().unwrap_or_default();
    if first.is_ascii_digit() {
        return split_number(text);
    }
    if first.is_alphabetic() || first == '_' {
        let rest = text.trim_start_matches(|next: char| {
            next.is_alphabetic() || next.is_ascii_digit() || next == '_'
        });
        return Ok((Token::Name(&text[..text.len() - rest.len()]), rest));
    }
    for (open, close) in QUOTES {
        if let Some(after_open) = text.strip_prefix(open) {
            return match after_open.split_once(close) {
                Some((inside, rest)) => Ok((Token::Text(inside), rest)),
                None => Err(format!("this quote is never closed; add a {close}")),
            };
        }
    }
    for (spelling, symbol) in SYMBOLS {
        if let Some(rest) = text.strip_prefix(spelling) {
            return Ok((Token::Symbol(symbol), rest));
        }
    }
    Err(match first {
        '&' | '|' | '!' => "write `and`, `or` and `not` as words".into(),
        '~' => "write a range with two dots, as in `1..20`".into(),
        _ if first.is_numeric() => {
            "write a number in plain digits, and a power as in `10^9`".into()
        }
        _ => format!("{first:?} means nothing here; remove it, or start a comment with #"),
    })
}

/// Splits off a number such as `100_000`, `0.25` or `2e5`.
fn split_number(text: &str) -> Result<(Token<'_>, &str), String> {
    let mut rest = text;
    let whole = take_digits(&mut rest, "").unwrap_or_default();
    if whole.len() > 1 && whole.starts_with('0') {
        return Err("a number cannot start with 0 or hold a comma; write 100000 or 100_000".into());
    }
    let fraction = take_digits(&mut rest, ".").unwrap_or_default();
    let exponent = take_digits(&mut rest, "e").unwrap_or("0".into());
    match number_token(&whole, &fraction, &exponent) {
        Some(Token::Number { places, .. }) if places > MAX_PLACES => Err(format!(
            "a number may have at most {MAX_PLACES} decimal places; write fewer"
        )),
        Some(token) => Ok((token, rest)),
        None => Err(
            "this number is too large; describe a very long number as a string of digits".into(),
        ),
    }
}

/// If `text` starts with `prefix` and a digit, steps over the prefix and all the digits, and returns
/// the digits without their underscores.
fn take_digits(text: &mut &str, prefix: &str) -> Option<String> {
    let digits = text.strip_prefix(prefix)?;
    if !digits.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    *text = digits.trim_start_matches(|next: char| next.is_ascii_digit() || next == '_');
    Some(digits[..digits.len() - text.len()].replace('_', ""))
}

/// The exponent uses up decimal places first: `1.25e1` is 12.5. Returns `None` on overflow.
fn number_token(whole: &str, fraction: &str, exponent: &str) -> Option<Token<'static>> {
    let exponent: u32 = exponent.parse().ok()?;
    let places = fraction.len() as u32;
    let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let scale = 10_i128.checked_pow(exponent.saturating_sub(places))?;
    Some(Token::Number {
        digits: digits.checked_mul(scale)?,
        places: places.saturating_sub(exponent),
    })
}
