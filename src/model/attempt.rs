//! How an author's attempts at one problem are compared.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Verdict;

/// Which of an author's attempts at a problem counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum AttemptPolicy {
    #[default]
    Best,
    Last,
}

/// How good an attempt is. A better attempt has a greater rank. The fields are compared in their
/// order.
#[derive(PartialEq, PartialOrd)]
pub struct AttemptRank {
    /// Where a lower score is better, a failed attempt's score of 0 must not win.
    score_counts: bool,
    /// The score, negated if lower is better.
    score: f64,
    verdict: Reverse<Verdict>,
}

impl AttemptRank {
    pub fn new(verdict: Verdict, score: f64, lower_is_better: bool) -> Self {
        Self {
            score_counts: !lower_is_better || verdict == Verdict::Accepted,
            score: if lower_is_better { -score } else { score },
            verdict: Reverse(verdict),
        }
    }
}
