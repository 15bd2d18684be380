//! Reads the YAML files of other judges' formats, whose values vary too much for fixed types.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};
use serde_saphyr::NonFiniteFloatPolicy;

use crate::files::text;

/// A map in a YAML file. Every scalar is kept as the text that was written, so `010` and `1.50` stay as
/// they are. The accessors treat a null value as a missing key.
#[derive(Clone, Default)]
pub struct YamlMap {
    /// The file that error messages name.
    path: PathBuf,
    pub entries: Map<String, Value>,
}

impl YamlMap {
    /// Reads the top-level map of a file. A missing or empty file gives an empty map.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&text::read_settings(path)?, path)
    }

    /// Like [`Self::read`], for the `text` that came from `path`.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let value = parse_as_written(text);
        let entries =
            match value.map_err(|error| anyhow!("{}: {error}; fix the YAML", path.display()))? {
                Value::Object(entries) => entries,
                Value::Null => Map::new(),
                _ => bail!(
                    "{} is not a map of keys and values; write each setting as `key: value`",
                    path.display()
                ),
            };
        Ok(Self {
            path: path.to_owned(),
            entries,
        })
    }

    /// Fills in each missing key from `defaults`.
    pub fn with_defaults(mut self, defaults: &Self) -> Self {
        for (key, value) in &defaults.entries {
            self.entries.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key).filter(|value| !value.is_null())
    }

    /// The map under `key`, which is empty if the key is missing.
    pub fn submap(&self, key: &str) -> Result<Self> {
        let entries = match self.get(key) {
            None => Map::new(),
            Some(Value::Object(entries)) => entries.clone(),
            Some(_) => return Err(self.invalid_value(key, "a map")),
        };
        Ok(Self {
            path: self.path.clone(),
            entries,
        })
    }

    /// The value of `key` as text, whatever its type.
    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(to_text)
    }

    /// The value of `key`, if it is one of YAML's words for true and false.
    pub fn flag(&self, key: &str) -> Option<bool> {
        match self.text(key)?.to_lowercase().as_str() {
            "true" | "yes" | "y" | "on" => Some(true),
            "false" | "no" | "n" | "off" => Some(false),
            _ => None,
        }
    }

    /// The value of `key` as a finite number, which may be quoted.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(text) = self.text(key) else {
            return Ok(None);
        };
        match text.trim().replace('_', "").parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Some(number)),
            _ => Err(self.invalid_value(key, "a number")),
        }
    }

    /// The value of `key` as a number above 0 and at most `max`.
    pub fn positive_number(&self, key: &str, max: f64) -> Result<Option<f64>> {
        let number = self.number(key)?;
        if number.is_some_and(|number| number <= 0.0 || number > max) {
            return Err(self.invalid_value(key, &format!("above 0, and at most {max}")));
        }
        Ok(number)
    }

    /// The value of `key` as [`to_words`] splits it. A missing key has no words.
    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(key).map(to_words).unwrap_or_default()
    }

    /// The error for a bad value. `expected` completes the message "`key` must be …".
    pub fn invalid_value(&self, key: &str, expected: &str) -> Error {
        anyhow!(
            "{}: `{key}` must be {expected}; fix it",
            self.path.display()
        )
    }

    /// The error for a feature of the format that the grader lacks.
    pub fn unsupported(&self, feature: &str) -> Error {
        anyhow!(
            "{}: {feature} is not supported, and ignoring it would give wrong results",
            self.path.display()
        )
    }

    /// A warning for each key that is not in `known_keys`, a list separated by spaces.
    pub fn unknown_key_warnings(&self, known_keys: &str) -> Vec<String> {
        let path = self.path.display();
        self.entries
            .keys()
            .filter(|key| !known_keys.split(' ').any(|known| known == *key))
            .map(|key| format!("{path}: the key `{key}` is unknown, and has no effect"))
            .collect()
    }
}

/// Parses a document twice: once to learn where its lists and maps are, and once to read all else as
/// text. The parser gives a scalar's own text only to a reader that asks for a string.
fn parse_as_written(text: &str) -> Result<Value, serde_saphyr::Error> {
    let options = || {
        serde_saphyr::options! {
            with_snippet: false,
            null_as_string: true,
            non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        }
    };
    let shape: Value = serde_saphyr::from_str_with_options(text, options())?;
    if !shape.is_object() {
        return Ok(shape);
    }
    serde_saphyr::with_deserializer_from_str_with_options(text, options(), |deserializer| {
        AsWritten(&shape).deserialize(deserializer)
    })
}

/// Reads a value that has the same lists and maps as the wrapped value, with each scalar as a
/// string.
struct AsWritten<'a>(&'a Value);

impl<'de> DeserializeSeed<'de> for AsWritten<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        match self.0 {
            Value::Object(_) => deserializer.deserialize_map(self),
            Value::Array(_) => deserializer.deserialize_seq(self),
            Value::Null => Value::deserialize(deserializer),
            _ => String::deserialize(deserializer).map(Value::String),
        }
    }
}

impl<'de> Visitor<'de> for AsWritten<'_> {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list or a map")
    }

    fn visit_seq<Items: SeqAccess<'de>>(self, mut items: Items) -> Result<Value, Items::Error> {
        // In a list, `null` and `~` are words like any other.
        let word = Value::String(String::new());
        let mut values = Vec::new();
        loop {
            let shape = self.0.get(values.len()).filter(|shape| !shape.is_null());
            match items.next_element_seed(AsWritten(shape.unwrap_or(&word)))? {
                Some(value) => values.push(value),
                None => return Ok(Value::Array(values)),
            }
        }
    }

    fn visit_map<Entries: MapAccess<'de>>(self, mut map: Entries) -> Result<Value, Entries::Error> {
        let mut entries = Map::new();
        while let Some(key) = map.next_key::<String>()? {
            let value = map.next_value_seed(AsWritten(&self.0[&key]))?;
            entries.insert(key, value);
        }
        Ok(Value::Object(entries))
    }
}

/// A string without its quotes, or any other value as JSON.
pub fn to_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The items of a list, or the words of a string.
pub fn to_words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(to_text).collect(),
        Value::Null => Vec::new(),
        other => to_text(other)
            .split_whitespace()
            .map(String::from)
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_keep_their_text() {
        let text = "base: &base {args: [010, 1.50, y, 0x1F, 1e3, .inf, null, '', a b]}
merged: {<<: *base, 007: No}
empty:
size: 1_024
block: |
  two
  lines
";
        let map = YamlMap::parse(text, Path::new("test.yaml")).unwrap();
        let merged = map.submap("merged").unwrap();
        let words = ["010", "1.50", "y", "0x1F", "1e3", ".inf", "null", "", "a b"];
        assert_eq!(merged.words("args"), words);
        assert_eq!(merged.text("007").as_deref(), Some("No"));
        assert_eq!(merged.flag("007"), Some(false));
        assert_eq!(map.get("empty"), None);
        assert_eq!(map.number("size").unwrap(), Some(1024.0));
        assert_eq!(map.text("block").as_deref(), Some("two\nlines\n"));
    }
}
