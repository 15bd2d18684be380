//! Chooses which of an author's attempts at a problem counts.

use std::collections::HashMap;

use crate::model::{AttemptPolicy, AttemptRank};

/// One graded submission. `Time` is anything that orders submissions by when they were handed in.
pub struct Attempt<'a, Time> {
    pub author: &'a str,
    pub problem: &'a str,
    pub rank: AttemptRank,
    pub handed_in: Time,
}

/// Says for each attempt whether it counts. Of equally good attempts, the later one counts.
pub fn counted<Time: PartialOrd>(attempts: &[Attempt<Time>], policy: AttemptPolicy) -> Vec<bool> {
    let merit = |index: usize| {
        let attempt = &attempts[index];
        let rank = (policy == AttemptPolicy::Best).then_some(&attempt.rank);
        (rank, &attempt.handed_in, index)
    };
    let mut chosen = HashMap::new();
    for (index, attempt) in attempts.iter().enumerate() {
        let best = chosen
            .entry((attempt.author, attempt.problem))
            .or_insert(index);
        if merit(index) > merit(*best) {
            *best = index;
        }
    }
    let mut counts = vec![false; attempts.len()];
    for index in chosen.into_values() {
        counts[index] = true;
    }
    counts
}
