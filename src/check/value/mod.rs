//! The values that functions return. They are parsed from literals in Python's or JavaScript's
//! spelling, and compared here, outside the program.

mod compare;
mod parse;

use std::cmp::Ordering;

pub use compare::matches;

/// The limit on the length of a value's literal.
pub const MAX_BYTES: usize = 4 << 20;
/// The limit on how many containers may lie inside one another.
pub const MAX_DEPTH: usize = 100;

/// The order of values has no meaning, except that it lines up the items of two equal sets.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    /// Python's `None`, or JavaScript's `null`.
    Null,
    Undefined,
    Bool(bool),
    Number(Number),
    /// UTF-16 code units, since a string of either language may hold half of a surrogate pair.
    Text(Vec<u16>),
    Bytes(Vec<u16>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    /// A Python dict or a JavaScript object. Each item is a list of a key and its value.
    Dict(Vec<Value>),
    /// A JavaScript `Map`, with items like those of [`Value::Dict`].
    Map(Vec<Value>),
}

/// A whole number or a float. Equal numbers have equal fields, and NaN equals itself.
#[derive(Debug)]
pub struct Number {
    nearest: f64,
    /// The digits of a whole number that no float equals.
    digits: Option<Box<str>>,
}

impl Value {
    /// Turns what JavaScript cannot return into what it would return instead: a tuple into an
    /// array, and a number that is an object's key into a string.
    pub fn adapt_to_javascript(&mut self) {
        if let Self::Tuple(items) = self {
            *self = Self::List(std::mem::take(items));
        }
        if let Self::Dict(entries) = self {
            for key in entries
                .iter_mut()
                .filter_map(|entry| entry.items_mut().first_mut())
            {
                if let Self::Number(number) = key {
                    *key = Self::Text(number.text().encode_utf16().collect());
                }
            }
        }
        self.items_mut()
            .iter_mut()
            .for_each(Self::adapt_to_javascript);
    }

    /// Turns `undefined` into `None`, and a `Map` into a dict.
    pub fn adapt_to_python(&mut self) {
        match self {
            Self::Undefined => *self = Self::Null,
            Self::Map(entries) => *self = Self::Dict(std::mem::take(entries)),
            _ => {}
        }
        self.items_mut().iter_mut().for_each(Self::adapt_to_python);
    }

    /// Turns `undefined` into `null`.
    pub fn replace_undefined(&mut self) {
        if matches!(self, Self::Undefined) {
            *self = Self::Null;
        }
        self.items_mut()
            .iter_mut()
            .for_each(Self::replace_undefined);
    }

    fn items_mut(&mut self) -> &mut [Self] {
        match self {
            Self::List(items)
            | Self::Tuple(items)
            | Self::Set(items)
            | Self::Dict(items)
            | Self::Map(items) => items,
            _ => &mut [],
        }
    }
}

impl Number {
    fn float(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        let nearest = if value.is_nan() {
            f64::NAN
        } else {
            value + 0.0
        };
        Self {
            nearest,
            digits: None,
        }
    }

    /// `digits` has no leading zeros, and may start with a minus sign.
    fn whole(digits: &str) -> Option<Self> {
        let nearest: f64 = digits.parse().ok()?;
        let is_exact = digits.len() <= f64::DIGITS as usize || format!("{nearest:.0}") == digits;
        Some(Self {
            digits: (!is_exact).then(|| digits.into()),
            ..Self::float(nearest)
        })
    }

    fn text(&self) -> String {
        self.digits
            .as_deref()
            .map_or_else(|| self.nearest.to_string(), String::from)
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        self.nearest
            .total_cmp(&other.nearest)
            .then_with(|| self.digits.cmp(&other.digits))
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}
