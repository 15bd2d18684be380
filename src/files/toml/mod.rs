//! Reads a TOML file into a type. An error gives the file, the line, the cause and a remedy.

mod repair;
mod values;
mod wrappers;

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow};
use serde::de::DeserializeOwned;

use self::repair::rewritten_lines;
pub(crate) use self::values::number_type;
pub use self::values::{Mebibytes, Seconds, Text, TextOrList, Words, number_in};
pub use self::wrappers::{Deferred, Spanned};
use super::text::{self, line_number_at};
use super::wording::{truncate, unknown_key_message, unknown_name_message};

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

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            self.error_at(offset, &self.explain::<T>(&error, offset))
        })
    }

    /// Describes `error`. If a rewritten form of the line at `offset` parses, the text suggests
    /// that form.
    fn explain<T: DeserializeOwned>(&self, error: &toml::de::Error, offset: usize) -> String {
        let mut cause = reword_serde_error(error.message());
        let index = line_number_at(self.text.as_bytes(), offset) - 1;
        let before: String = self.text.split_inclusive('\n').take(index).collect();
        let line = self.text.lines().nth(index).unwrap_or_default();
        let is_toml = |line: &str| format!("{before}{line}").parse::<toml::Table>().is_ok();
        // The parser's advice on a faulty value is to quote it, even where a number is wanted.
        let mut has_useful_cause = is_toml(line);
        for rewritten in rewritten_lines(line) {
            if !is_toml(&rewritten) {
                continue;
            }
            let error_in_line = toml::from_str::<T>(&format!("{before}{rewritten}"))
                .err()
                .filter(|error| error.span().is_some_and(|span| span.start >= before.len()));
            match error_in_line {
                None => {
                    if !is_toml(line) {
                        cause = "this line is not valid TOML".into();
                    }
                    return format!("{cause}; write `{}`", truncate(&rewritten, 200));
                }
                Some(error) if !has_useful_cause => {
                    cause = reword_serde_error(error.message());
                    has_useful_cause = true;
                }
                Some(_) => {}
            }
        }
        cause
    }

    /// An error that names and quotes the line that holds the byte at `offset`.
    pub fn error_at(&self, offset: usize, cause: &str) -> Error {
        let line = line_number_at(self.text.as_bytes(), offset);
        let line_text = self.text.lines().nth(line - 1).unwrap_or_default().trim();
        let excerpt = truncate(line_text, 60);
        anyhow!("{}:{line}: {cause} (in: {excerpt})", self.path.display())
    }
}

/// Puts a parser's error on one line, and replaces serde's terms with those of TOML's users.
fn reword_serde_error(message: &str) -> String {
    // serde quotes the word at fault first, and then the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let word = quoted.next().unwrap_or_default();
    let known: Vec<_> = quoted.collect();
    match message.split(' ').take(2).collect::<Vec<_>>()[..] {
        ["unknown", "field"] => unknown_key_message(word, &known),
        ["unknown", "variant"] => unknown_name_message("value", word, &known),
        ["missing", "field"] => format!("this table lacks the key `{word}`; add it"),
        ["invalid", "type:" | "value:" | "length"] => {
            let (_, wanted) = message.rsplit_once("expected ").unwrap_or_default();
            format!("this must be {}", describe_serde_type(wanted))
        }
        // These are the toml crate's errors for a choice among words.
        ["wanted", _] => "this must be one word in quotes".into(),
        _ => message.trim().replace('\n', "; "),
    }
}

fn describe_serde_type(name: &str) -> &'static str {
    match name.trim() {
        "a sequence" => "a list in square brackets",
        "a boolean" => "true or false",
        name if name.ends_with("string") => "text in quotes",
        name if name == "a map" || name.starts_with("struct ") => {
            "a table: a [heading] on a line of its own, with its keys below it"
        }
        _ => "another kind of value",
    }
}
