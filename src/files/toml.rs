//! Reads a TOML file into a type. An error gives the file, the line, the cause and a remedy.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::text::{self, line_number_at};
use super::wording::{truncate, unknown_name_message};

/// The text of a TOML file, kept so that an error can quote the line that caused it.
pub struct TomlFile {
    path: PathBuf,
    text: String,
}

impl TomlFile {
    /// Reads the file at `path`. A missing file reads as empty.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::from_text(path, text::read_settings(path)?))
    }

    /// Wraps text that is already in memory. `path` is used only in error messages.
    pub fn from_text(path: &Path, text: String) -> Self {
        let path = path.to_owned();
        Self { path, text }
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error_at(offset, &reword_serde_error(error.message()))
        })
    }

    /// An error that names and quotes the line that holds the byte at `offset`.
    pub fn error_at(&self, offset: usize, cause: &str) -> Error {
        let line = line_number_at(self.text.as_bytes(), offset);
        let line_text = self.text.lines().nth(line - 1).unwrap_or_default().trim();
        let excerpt = truncate(line_text, 60);
        anyhow!("{}:{line}: {cause} (in: {excerpt})", self.path.display())
    }
}

/// Puts a parser error on one line. For an unknown key or value, suggests the closest known one.
fn reword_serde_error(message: &str) -> String {
    let kind = match message.split_once(" `") {
        Some(("unknown field", _)) => "key",
        Some(("unknown variant", _)) => "value",
        _ => return message.trim().replace('\n', "; "),
    };
    // serde quotes the unknown word first, and then the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = quoted.next().unwrap_or_default();
    unknown_name_message(kind, unknown, &quoted.collect::<Vec<_>>())
}

/// Reads an integer or a float within `range`. `description` completes the message "expected …".
pub fn number_in<'de, D: Deserializer<'de>>(
    deserializer: D,
    range: std::ops::RangeInclusive<f64>,
    description: &str,
) -> Result<f64, D::Error> {
    let value = toml::Value::deserialize(deserializer)?;
    let integer = value.as_integer().map(|integer| integer as f64);
    match value.as_float().or(integer) {
        Some(number) if range.contains(&number) => Ok(number),
        _ => Err(serde::de::Error::custom(format!(
            "expected {description} from {} to {}, as a number without quotes or a unit",
            range.start(),
            range.end()
        ))),
    }
}

/// A time limit, written in seconds.
#[derive(Debug, Clone, Copy)]
pub struct Seconds(pub std::time::Duration);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let seconds = number_in(deserializer, 0.001..=600.0, "seconds")?;
        Ok(Self(std::time::Duration::from_secs_f64(seconds)))
    }
}

/// A size in bytes, written in MiB.
#[derive(Debug, Clone, Copy)]
pub struct Mebibytes(pub u64);

impl<'de> Deserialize<'de> for Mebibytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mebibytes = number_in(deserializer, 0.001..=65536.0, "MiB")?;
        Ok(Self((mebibytes * crate::model::MIB as f64) as u64))
    }
}

/// A list of strings, or one string that is split at whitespace.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Words(pub Vec<String>);

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let as_string = |value: toml::Value| match value {
            toml::Value::String(text) => Some(text),
            toml::Value::Integer(number) => Some(number.to_string()),
            _ => None,
        };
        let words = match toml::Value::deserialize(deserializer)? {
            toml::Value::Array(items) => items.into_iter().map(as_string).collect(),
            single => {
                as_string(single).map(|text| text.split_whitespace().map(String::from).collect())
            }
        };
        words
            .map(Self)
            .ok_or_else(|| serde::de::Error::custom("expected a string, or a list of strings"))
    }
}
