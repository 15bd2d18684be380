//! A solution that comes with a problem, and what its setter says of it.

use super::{Source, Verdict};

#[derive(Debug, Clone)]
pub struct Solution {
    /// Such as `wrong_answer/greedy.cpp`.
    pub name: String,
    /// Or why it cannot be run.
    pub source: Result<Source, String>,
    /// All must hold.
    pub claims: Vec<Claim>,
    /// Whether an inferred time limit must leave room for it.
    pub sets_time_limit: bool,
}

#[derive(Debug, Clone)]
pub enum Claim {
    /// Its verdict is one of these.
    Verdict(Vec<Verdict>),
    /// Each of the cases gets one of the verdicts.
    Every(Cases, Vec<Verdict>),
    /// At least one does.
    Some(Cases, Vec<Verdict>),
    /// A checker says this on at least one.
    Message(Cases, String),
    /// The score of a group, or of the whole, lies from the first number to the second.
    Score(Option<String>, f64, f64),
    /// Its score is not the best there is.
    Partial,
}

/// Names of cases. `None` is all of them.
pub type Cases = Option<Vec<String>>;

impl Solution {
    pub fn expecting(name: String, source: Result<Source, String>, verdicts: &[Verdict]) -> Self {
        Self {
            name,
            source,
            claims: vec![Claim::Verdict(verdicts.to_vec())],
            sets_time_limit: verdicts == [Verdict::Accepted],
        }
    }
}
