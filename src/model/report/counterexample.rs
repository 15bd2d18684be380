//! What a report records of a counterexample.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::detail::{Detail, Excerpt};
use crate::model::Verdict;

/// An input that a submission fails on. It reveals no hidden case, so it may always be shown.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Counterexample {
    /// The seed of the search that found the input.
    pub seed: u32,
    /// Whether the input was inferred from the cases, and so may break a rule of the statement.
    #[serde(default)]
    pub inferred: bool,
    /// The submission's verdict on this input.
    pub verdict: Verdict,
    /// The explanation of that verdict.
    pub reason: String,
    /// Part of the reference's output: the lines that the diff shows, or else the start.
    pub expected: Excerpt,
    /// The input, and the same part of the submission's output.
    #[serde(flatten)]
    pub detail: Detail,
}
