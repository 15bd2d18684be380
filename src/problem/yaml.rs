//! Reads the YAML files of other judges' formats, whose values vary too much for fixed types.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};
use serde_json::{Map, Value};

use crate::files::text;

/// A map in a YAML file. Its accessors treat a null value as a missing key.
#[derive(Clone, Default)]
pub struct YamlMap {
    /// The file that error messages name.
    path: PathBuf,
    pub entries: Map<String, Value>,
}

impl YamlMap {
    /// Reads the top-level map of a file. A missing or empty file gives an empty map.
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::read_settings(path)?;
        let value = serde_saphyr::from_str_with_options(
            &text,
            serde_saphyr::options! { with_snippet: false },
        );
        let entries =
            match value.map_err(|error| anyhow!("{}: {error}; mend it", path.display()))? {
                Value::Object(entries) => entries,
                Value::Null => Map::new(),
                _ => bail!(
                    "{} is not a map of keys and values; mend it",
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

    /// The value of `key` as a finite number, which may be quoted.
    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let Some(text) = self.text(key) else {
            return Ok(None);
        };
        match text.trim().parse::<f64>() {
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
            "{}: `{key}` must be {expected}; mend it",
            self.path.display()
        )
    }

    /// The error for a feature of the format that the grader lacks.
    pub fn unsupported(&self, feature: &str) -> Error {
        anyhow!(
            "{}: {feature} is not supported, and judging without it would be wrong",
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
