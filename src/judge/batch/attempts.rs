//! Picks the one that counts of an author's attempts at a problem.

use std::collections::HashMap;

use crate::model::{AttemptPolicy, SubmissionReport};

/// Of equally good attempts, the later counts. `handed_in` takes a place in `graded`.
pub fn mark<Time: PartialOrd + Copy>(
    graded: &mut [SubmissionReport],
    rule: AttemptPolicy,
    handed_in: impl Fn(usize) -> Time,
    lower_is_better: impl Fn(&str) -> bool,
) {
    graded.iter_mut().for_each(|it| it.counted = false);
    let mut chosen = HashMap::new();
    for (index, report) in graded.iter().enumerate() {
        let attempt_rank = (rule == AttemptPolicy::Best)
            .then(|| report.attempt_rank(lower_is_better(&report.problem)));
        let rank = (attempt_rank, handed_in(index), index);
        let best = chosen
            .entry((&report.author, &report.problem))
            .or_insert(rank);
        if rank > *best {
            *best = rank;
        }
    }
    for index in chosen.into_values().map(|it| it.2).collect::<Vec<_>>() {
        graded[index].counted = true;
    }
}
