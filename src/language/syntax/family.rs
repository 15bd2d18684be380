//! The families of languages whose sources the grader can tokenise.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A family of languages whose files refer to one another in the same way. Files of one family,
/// such as C and C++, can be part of the same program.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    CSharp,
    Go,
    Java,
    JavaScript,
    Kotlin,
    Python,
    Ruby,
    Rust,
}

impl Syntax {
    /// Whether any file can be run as it is, without a `main` function or a compiler.
    pub fn is_script(self) -> bool {
        matches!(self, Self::JavaScript | Self::Python | Self::Ruby)
    }
}
