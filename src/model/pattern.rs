//! The regular expression of `extract`.

use std::fmt;
use std::sync::Arc;

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde::{Serialize, Serializer};

/// A compiled pattern. It is compared, printed and serialized as its text, so that the cache's key
/// and the shard's digest cover it.
#[derive(Clone)]
pub struct Pattern {
    text: String,
    regex: Arc<Regex>,
}

impl Pattern {
    /// Compiles `text`, in which `^` and `$` match at the ends of every line. The error says what is
    /// wrong with it.
    pub fn new(text: &str, ignores_case: bool) -> Result<Self, String> {
        let syntax = syntax::Config::new()
            .multi_line(true)
            .case_insensitive(ignores_case);
        match Regex::builder().syntax(syntax).build(text) {
            Ok(regex) => Ok(Self {
                text: text.to_owned(),
                regex: Arc::new(regex),
            }),
            Err(error) => Err(match error.syntax_error() {
                Some(regex_syntax::Error::Parse(error)) => error.kind().to_string(),
                Some(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
                _ => "it is too large".into(),
            }),
        }
    }

    pub fn regex(&self) -> &Regex {
        &self.regex
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

impl Serialize for Pattern {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text.serialize(serializer)
    }
}
