//! The error for an input that breaks its spec.

use std::fmt;

/// Where and how an input breaks its spec.
#[derive(Debug)]
pub struct Violation {
    pub(super) line: usize,
    /// Counts characters, from 1.
    pub(super) column: usize,
    /// The cause may quote the input.
    pub(super) cause: String,
    /// The broken rule, as `Spec::cite` gives it.
    pub rule: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            line,
            column,
            cause,
            rule,
        } = self;
        write!(
            formatter,
            "line {line}, column {column}: {cause}, which breaks {rule}"
        )
    }
}
