//! Picks the one that counts of an author's attempts at a problem.

use std::collections::HashMap;

use crate::model::{Submission, SubmissionReport};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Counted {
    #[default]
    Best,
    Last,
}

/// Of equally good attempts, the later counts.
pub fn mark(graded: &mut [(&Submission, SubmissionReport)], rule: Counted) {
    let mut chosen = HashMap::new();
    for (index, (submission, report)) in graded.iter().enumerate() {
        let merit = match rule {
            Counted::Best => Some(std::cmp::Reverse(report.verdict)),
            Counted::Last => None,
        };
        let rank = (merit, &submission.handed_in, index);
        let best = chosen
            .entry((&submission.author.name, &submission.problem))
            .or_insert(rank);
        *best = rank.max(*best);
    }
    for index in chosen.into_values().map(|it| it.2).collect::<Vec<_>>() {
        graded[index].1.counted = true;
    }
}
