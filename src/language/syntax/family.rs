//! The families of languages whose sources the grader can tokenise.

use serde::{Deserialize, Serialize};

/// A family of languages whose files refer to one another in the same way. Files of one family,
/// such as C and C++, can be part of the same program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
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
