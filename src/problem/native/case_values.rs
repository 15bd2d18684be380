//! Reads the values of `cases.toml` that can be written in more than one form.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::files::toml::number_in;
use crate::model::ExpectedExit;

/// A case's name, which may be written as a number.
pub struct CaseName(pub String);

impl<'de> Deserialize<'de> for CaseName {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = as_text(Value::deserialize(deserializer)?);
        name.map(Self)
            .ok_or_else(|| D::Error::custom("this must be text in quotes"))
    }
}

/// A list of arguments, or one string that is split as a shell would split it.
#[derive(Default)]
pub struct Arguments(pub Vec<String>);

impl<'de> Deserialize<'de> for Arguments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let arguments: Option<Vec<_>> = match Value::deserialize(deserializer)? {
            Value::Array(items) => items.into_iter().map(as_text).collect(),
            single => as_text(single).and_then(|line| shlex::split(&line)),
        };
        match arguments {
            Some(arguments) if !arguments.concat().contains('\0') => Ok(Self(arguments)),
            _ => Err(D::Error::custom(
                "this must be a list of texts in quotes, such as [\"-n\", \"1.5\"]",
            )),
        }
    }
}

/// The value of `files`: a list of paths, or a table from names in the working folder to paths.
#[derive(Default)]
pub struct ProvidedFiles(pub Vec<ProvidedFile>);

pub struct ProvidedFile {
    pub name: String,
    pub path: String,
}

impl<'de> Deserialize<'de> for ProvidedFiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let under_own_name = |path: Value| {
            let path = as_text(path)?;
            let name = path.rsplit('/').next()?.to_owned();
            Some(ProvidedFile { name, path })
        };
        let under_given_name = |(name, path)| {
            Some(ProvidedFile {
                name,
                path: as_text(path)?,
            })
        };
        let files: Option<Vec<_>> = match Value::deserialize(deserializer)? {
            Value::Array(paths) => paths.into_iter().map(under_own_name).collect(),
            Value::Table(paths_by_name) => {
                paths_by_name.into_iter().map(under_given_name).collect()
            }
            path => under_own_name(path).map(|file| vec![file]),
        };
        files.map(Self).ok_or_else(|| D::Error::custom("this must be a list such as [\"data/a.txt\"], or a table such as { \"a.txt\" = \"data/1.txt\" }"))
    }
}

/// The value of `exit`, here and in `problem.toml`.
#[derive(Clone, Copy)]
pub struct ExitKey(pub ExpectedExit);

impl<'de> Deserialize<'de> for ExitKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Integer(code @ 0..=255) => Ok(Self(ExpectedExit::Code(code as i32))),
            Value::String(word) if word.eq_ignore_ascii_case("any") => Ok(Self(ExpectedExit::Any)),
            _ => Err(D::Error::custom(
                "this must be \"any\", or an exit code from 0 to 255 without quotes",
            )),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Weight(pub f64);

impl<'de> Deserialize<'de> for Weight {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0..=1e6, "a weight").map(Self)
    }
}

/// A string or a whole number as text. A float is refused, because its spelling would be lost.
fn as_text(value: Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text),
        Value::Integer(number) => Some(number.to_string()),
        _ => None,
    }
}
