//! What a report records of the cases that `grade --stress --save` added.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The cases that were added to one problem. The report's verdicts are from before that.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedCases {
    /// The id of the problem.
    pub problem: String,
    /// The new cases. There are none if no accepted submission had a counterexample.
    pub cases: Vec<SavedCase>,
    /// The accepted submissions that fail one of the new cases.
    pub now_failing: Vec<NowFailing>,
    /// The submissions that have points although they fail a case, and that fail a new case too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub may_lose_points: Vec<NowFailing>,
    /// The paths of submissions that had a counterexample, and passed it when they were run again.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_repeated: Vec<String>,
}

/// A hidden case that `--save` added.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SavedCase {
    /// The file that holds the input.
    pub path: String,
    /// Whether the input's shape was inferred from the cases, so that it may break the statement's rules.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

/// A submission that fails a case that `--save` added.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct NowFailing {
    /// The path of the submission.
    pub path: String,
    /// The name of the submission's author.
    pub author: String,
    /// The index in `cases` of the first new case that the submission fails.
    pub case: usize,
}
