//! The kinds of value that several TOML files have: numbers in a range, text, and lists of words.

use std::ops::RangeInclusive;
use std::time::Duration;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::files::schema::literal_schema;
use crate::model::MIB;

/// Declares a type that is written as an integer or a float within a range. The reader and the
/// schema both use that range. `$noun` completes the message "expected …", and `$convert` turns
/// the `f64` into the type's field.
macro_rules! number_type {
    ($visibility:vis $name:ident, $noun:literal, $range:expr) => {
        number_type!($visibility $name(f64), $noun, $range, std::convert::identity);
    };
    ($visibility:vis $name:ident($field:ty), $noun:literal, $range:expr, $convert:expr) => {
        #[derive(Debug, Clone, Copy)]
        $visibility struct $name(pub $field);

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let number = $crate::files::toml::number_in(deserializer, $range, $noun);
                number.map($convert).map(Self)
            }
        }

        $crate::files::schema::literal_schema!($name, {
            "type": "number",
            "minimum": ($range).start(),
            "maximum": ($range).end(),
        });
    };
}
pub(crate) use number_type;

/// Reads the number of a [`number_type`].
pub fn number_in<'de, D: Deserializer<'de>>(
    deserializer: D,
    range: RangeInclusive<f64>,
    noun: &str,
) -> Result<f64, D::Error> {
    let value = Value::deserialize(deserializer)?;
    let integer = value.as_integer().map(|integer| integer as f64);
    match value.as_float().or(integer) {
        Some(number) if range.contains(&number) => Ok(number),
        _ => Err(D::Error::custom(format!(
            "expected {noun} from {} to {}, as a number without quotes, a comma or a unit",
            range.start(),
            range.end()
        ))),
    }
}

number_type!(pub Seconds(Duration), "seconds", 0.001..=600.0, Duration::from_secs_f64);
number_type!(pub Mebibytes(u64), "MiB", 0.001..=65536.0, to_bytes);

fn to_bytes(mebibytes: f64) -> u64 {
    (mebibytes * MIB as f64) as u64
}

/// A string, or a whole number that is taken as text. A float is refused, because its spelling
/// would be lost.
pub struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text)),
            Value::Integer(number) => Ok(Self(number.to_string())),
            _ => Err(D::Error::custom("this must be text in quotes")),
        }
    }
}

literal_schema!(Text, { "type": ["string", "integer"] });

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be text in quotes, or a list of quoted strings"
)]
pub enum TextOrList {
    Text(Text),
    List(Vec<Text>),
}

/// A list of words, or one string with spaces between the words.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(from = "TextOrList")]
pub struct Words(pub Vec<String>);

impl From<TextOrList> for Words {
    fn from(written: TextOrList) -> Self {
        Self(match written {
            TextOrList::Text(Text(text)) => text.split_whitespace().map(String::from).collect(),
            TextOrList::List(items) => items.into_iter().map(|Text(word)| word).collect(),
        })
    }
}
