//! What a report records of a counterexample.

use serde::{Deserialize, Serialize};

use super::detail::{Detail, Excerpt};
use crate::model::Verdict;

/// An input that a submission fails on. It gives no hidden case away, so it may always be shown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub seed: u32,
    /// Whether the input was inferred from the cases, and so may break a rule of the statement.
    #[serde(default)]
    pub inferred: bool,
    pub verdict: Verdict,
    pub reason: String,
    /// Part of the reference's output: the lines of the diff, or else its start.
    pub expected: Excerpt,
    /// The input, and the same part of the submission's output.
    #[serde(flatten)]
    pub detail: Detail,
}
