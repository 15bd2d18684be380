//! Picks the one that counts of an author's attempts at a problem.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::model::{Submission, SubmissionReport, Verdict};

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Counted {
    #[default]
    Best,
    Last,
}

/// Of equally good attempts, the later counts.
pub fn mark(
    graded: &mut [(&Submission, SubmissionReport)],
    rule: Counted,
    lower_is_better: impl Fn(&str) -> bool,
) {
    let mut chosen = HashMap::new();
    for (index, (submission, report)) in graded.iter().enumerate() {
        let merit = match (rule, lower_is_better(&submission.problem)) {
            (Counted::Last, _) => (0.0, 0.0),
            (Counted::Best, false) => (report.score, 0.0),
            (Counted::Best, true) => (
                f64::from(u8::from(report.verdict == Verdict::Accepted)),
                -report.score,
            ),
        };
        let verdict = matches!(rule, Counted::Best).then_some(Reverse(report.verdict));
        let rank = (merit, verdict, &submission.handed_in, index);
        let best = chosen
            .entry((&submission.author.name, &submission.problem))
            .or_insert(rank);
        if rank > *best {
            *best = rank;
        }
    }
    for index in chosen.into_values().map(|it| it.3).collect::<Vec<_>>() {
        graded[index].1.counted = true;
    }
}
