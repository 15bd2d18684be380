//! Reads the YAML files of other judges' formats, which are too loose for fixed types.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};
use serde_json::{Map, Value};

use crate::files::text;

#[derive(Clone, Default)]
pub struct Yaml {
    path: PathBuf,
    pub keys: Map<String, Value>,
}

impl Yaml {
    /// A file that is not there, or empty, has no keys.
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::read_settings(path)?;
        let value = serde_saphyr::from_str_with_options(
            &text,
            serde_saphyr::options! { with_snippet: false },
        );
        let keys = match value.map_err(|error| anyhow!("{}: {error}; mend it", path.display()))? {
            Value::Object(keys) => keys,
            Value::Null => Map::new(),
            _ => bail!(
                "{} is not a map of keys and values; mend it",
                path.display()
            ),
        };
        Ok(Self {
            path: path.to_owned(),
            keys,
        })
    }

    /// With `outer`'s value for each key that it lacks.
    pub fn over(mut self, outer: &Self) -> Self {
        for (key, value) in &outer.keys {
            self.keys.entry(key).or_insert_with(|| value.clone());
        }
        self
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.keys.get(key).filter(|value| !value.is_null())
    }

    pub fn map(&self, key: &str) -> Result<Self> {
        match self.get(key).cloned().unwrap_or(Value::Object(Map::new())) {
            Value::Object(keys) => Ok(Self {
                path: self.path.clone(),
                keys,
            }),
            _ => Err(self.wrong(key, "a map")),
        }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).map(scalar)
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let read = |text: String| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
        self.text(key)
            .map(|it| read(it).ok_or_else(|| self.wrong(key, "a number")))
            .transpose()
    }

    /// A number above 0, and no more than `most`.
    pub fn amount(&self, key: &str, most: f64) -> Result<Option<f64>> {
        match self.number(key)? {
            Some(number) if number <= 0.0 || number > most => {
                Err(self.wrong(key, &format!("above 0, and at most {most}")))
            }
            other => Ok(other),
        }
    }

    pub fn words(&self, key: &str) -> Vec<String> {
        self.get(key).map(words).unwrap_or_default()
    }

    pub fn wrong(&self, key: &str, wanted: &str) -> Error {
        anyhow!("{}: `{key}` must be {wanted}; mend it", self.path.display())
    }

    pub fn unsupported(&self, feature: &str) -> Error {
        anyhow!(
            "{}: {feature} is not supported, and judging without it would be wrong",
            self.path.display()
        )
    }

    /// A warning for each key that is not among the `known`, which are split at spaces.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let unknown = self
            .keys
            .keys()
            .filter(|key| !known.split(' ').any(|it| it == *key));
        (unknown.map(|key| {
            format!(
                "{}: the key `{key}` is unknown, and has no effect",
                self.path.display()
            )
        }))
        .collect()
    }
}

pub fn scalar(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

/// The items of a list, or the words of a string.
pub fn words(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().map(scalar).collect(),
        Value::Null => Vec::new(),
        other => scalar(other).split_whitespace().map(String::from).collect(),
    }
}
