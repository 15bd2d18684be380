//! The rules that an assignment sets for the source of a program.

use std::collections::BTreeMap;

use serde::Serialize;

/// What a problem asks of every submission's source.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Assignment {
    pub restrictions: Restrictions,
    /// The flags that are added to the build, by language.
    pub flags: BTreeMap<String, Vec<String>>,
    /// Whether a fault that the sanitizers find in a C or C++ program is RE.
    pub sanitize: bool,
}

/// The rules that a source must follow. A source that breaks one is not built.
#[derive(Debug, Clone, Default, Serialize)]
pub struct Restrictions {
    /// The languages that are accepted. An empty list accepts all.
    pub languages: Vec<String>,
    /// The names that the author's own files must not use.
    pub forbidden_names: Vec<String>,
}
