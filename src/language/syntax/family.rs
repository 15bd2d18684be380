//! The families of languages whose sources can be read here.

use serde::Deserialize;

/// How the files of a language name one another. Languages that share it can share a program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Rust,
}
