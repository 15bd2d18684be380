//! Parses the ways to write allowed values: bounds (`1..N`), sets (`{0, 2}`) and alphabets (`"a-z"`).

use super::cursor::{Cursor, ParseError};
use super::formula::parse_number;
use super::lexer::{MAX_PLACES, Token};
use super::typing::add_places;
use crate::spec::syntax::{AllowedValues, AxisId, Expr, Spec, ValueType};

const MAX_ALPHABET: usize = 1 << 16;

/// `low` or `low..high`. Both are scaled to the decimal places of the one that has more.
pub struct Bounds {
    pub low: Expr,
    pub high: Option<Expr>,
    pub places: u32,
}

/// The values that a declaration allows, with their type.
pub struct TypedValues {
    pub allowed: AllowedValues,
    pub value_type: ValueType,
}

pub fn parse_bounds(
    spec: &mut Spec,
    cursor: &mut Cursor,
    axes: &[AxisId],
) -> Result<Bounds, ParseError> {
    let start = cursor.position();
    let low = parse_number(spec, cursor, axes)?;
    let high = if cursor.eat("..") {
        Some(parse_number(spec, cursor, axes)?)
    } else {
        None
    };
    let places = low.places.max(high.as_ref().map_or(0, |high| high.places));
    let low = add_places(low.expr, places - low.places);
    let high = high.map(|high| add_places(high.expr, places - high.places));

    let is_huge =
        |bound: &Expr| matches!(bound, Expr::Constant(value) if i64::try_from(*value).is_err());
    let starts_with_digit = matches!(cursor.token_at(start), Token::Number { .. });
    let cause = match (&low, &high) {
        _ if places > MAX_PLACES => "this bound has too many decimal places; write fewer",
        _ if is_huge(&low) || high.as_ref().is_some_and(is_huge) => {
            "a value must fit in a signed 64-bit integer, including its decimal places; describe a longer number as a string of digits"
        }
        (Expr::Constant(low), Some(Expr::Constant(high))) if low > high => {
            "this range is empty; put the smaller bound first"
        }
        // `1-20` parses as -19, but was surely meant as a range.
        (Expr::Constant(..0), None) if starts_with_digit => {
            "write a range with two dots, as in `1..20`"
        }
        _ => return Ok(Bounds { low, high, places }),
    };
    Err(cursor.error_at(start, cause))
}

/// Parses `low..high`, or a single formula that the value must equal.
pub fn parse_range(
    spec: &mut Spec,
    cursor: &mut Cursor,
    axes: &[AxisId],
) -> Result<TypedValues, ParseError> {
    let Bounds { low, high, places } = parse_bounds(spec, cursor, axes)?;
    let high = high.unwrap_or_else(|| low.clone());
    Ok(TypedValues {
        allowed: AllowedValues::Range { low, high },
        value_type: ValueType::Number(places),
    })
}

/// Parses a set of integers or of quoted words, after its `{`.
pub fn parse_set(spec: &mut Spec, cursor: &mut Cursor) -> Result<TypedValues, ParseError> {
    let value_type = match cursor.peek() {
        Token::Text(_) => ValueType::Text,
        _ => ValueType::INTEGER,
    };
    let mut values = vec![parse_member(spec, cursor, value_type)?];
    while cursor.eat(",") && cursor.peek() != Token::Symbol("}") {
        values.push(parse_member(spec, cursor, value_type)?);
    }
    cursor.expect("}", "{0, 2, 4}")?;
    if value_type == ValueType::INTEGER {
        // The simplest number is the one nearest to 0, and the positive one in a tie.
        values.sort_by_key(|&value| (value.unsigned_abs(), value < 0));
    }
    Ok(TypedValues {
        allowed: set_with_simplest_first(values),
        value_type,
    })
}

/// Parses one member of a set, which must have the given type. A new word is given a code.
fn parse_member(
    spec: &mut Spec,
    cursor: &mut Cursor,
    value_type: ValueType,
) -> Result<i64, ParseError> {
    let start = cursor.position();
    let is_text = value_type == ValueType::Text;
    let value = match cursor.peek() {
        Token::Text(word) if is_text && !word.is_empty() && !word.contains(char::is_whitespace) => {
            cursor.advance();
            if spec.code_of(word).is_none() {
                spec.words.push(word.to_owned());
            }
            spec.code_of(word)
        }
        Token::Symbol("..") => {
            return Err(cursor.error("list every value of a set, or use a range without braces"));
        }
        Token::Name(_) | Token::Text(_) => None,
        _ => {
            let number = parse_number(spec, cursor, &[])?;
            match number.expr {
                Expr::Constant(value) if number.places == 0 && !is_text => {
                    i64::try_from(value).ok()
                }
                _ => None,
            }
        }
    };
    let cause = "a set holds whole numbers, or else quoted words without spaces; write {1, -1} or {\"push\", \"pop\"}";
    value.ok_or_else(|| cursor.error_at(start, cause))
}

/// Parses the characters of a string, such as `"a-z0-9"`. A `-` at either end stands for itself.
pub fn parse_alphabet(cursor: &mut Cursor) -> Result<TypedValues, ParseError> {
    let Token::Text(text) = cursor.peek() else {
        return Err(cursor.expected("its characters in quotes", "string N of \"a-z\""));
    };
    let written: Vec<char> = text.chars().collect();
    let mut alphabet = Vec::new();
    let mut rest = &written[..];
    while let [first, after_first @ ..] = rest {
        let (last, after_last) = match after_first {
            ['-', last, after_last @ ..] => (last, after_last),
            _ => (first, after_first),
        };
        alphabet.extend(*first..=*last);
        if first > last || alphabet.len() > MAX_ALPHABET {
            let cause = format!(
                "the range {first}-{last} is backwards or too wide; to allow a `-` itself, put it last"
            );
            return Err(cursor.error(cause));
        }
        rest = after_last;
    }
    // A space must not be the simplest character, since a string loses the spaces at its ends.
    alphabet.sort_by_key(|&character| character == ' ');
    let has_visible = alphabet.iter().any(|&character| character != ' ');
    let is_forbidden =
        |&character: &char| character.is_control() || character.is_whitespace() && character != ' ';
    if !has_visible || alphabet.iter().any(is_forbidden) {
        return Err(
            cursor.error("a string must allow at least one visible character, and its only white space may be a plain space; fix the characters in quotes")
        );
    }
    cursor.advance();
    let codes = alphabet.into_iter().map(|character| character as i64);
    Ok(TypedValues {
        allowed: set_with_simplest_first(codes.collect()),
        value_type: ValueType::Text,
    })
}

/// Makes a set whose simplest value is `values[0]`.
fn set_with_simplest_first(mut values: Vec<i64>) -> AllowedValues {
    let first = values.first().copied().unwrap_or_default();
    values.sort_unstable();
    values.dedup();
    let simplest = values.partition_point(|&value| value < first);
    AllowedValues::Set { values, simplest }
}
