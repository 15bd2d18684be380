//! Numbers an author's attempts at a problem, and chooses which of them counts.

use std::collections::HashMap;

use crate::model::{AttemptPolicy, AttemptRank, Report};

/// One graded submission. `Time` is anything that orders submissions by when they were handed in.
pub struct Attempt<'a, Time> {
    pub author: &'a str,
    pub problem: &'a str,
    pub rank: AttemptRank,
    pub handed_in: Time,
}

/// Where an attempt stands among its author's attempts at the same problem.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    /// The position in the order of handing in, counted from 1.
    pub number: usize,
    pub counts: bool,
}

/// Returns the standing of each attempt. Of equally good attempts, the later one counts.
pub fn standings<Time: Ord>(attempts: &[Attempt<Time>], policy: AttemptPolicy) -> Vec<Standing> {
    let mut groups = HashMap::<_, Vec<_>>::new();
    for (index, attempt) in attempts.iter().enumerate() {
        let key = (attempt.author, attempt.problem);
        groups.entry(key).or_default().push(index);
    }
    let mut standings = vec![Standing::default(); attempts.len()];
    for mut indices in groups.into_values() {
        indices.sort_by_key(|&index| &attempts[index].handed_in);
        let mut chosen = indices[0];
        for (number, &index) in (1..).zip(&indices) {
            standings[index].number = number;
            if policy == AttemptPolicy::Last || attempts[index].rank >= attempts[chosen].rank {
                chosen = index;
            }
        }
        standings[chosen].counts = true;
    }
    standings
}

/// Chooses again among the submissions of a report. `times` orders them by when they were handed in.
pub fn choose_again<Time: Ord>(
    report: &mut Report,
    times: impl Iterator<Item = Time>,
    policy: AttemptPolicy,
) {
    let mut attempts = Vec::new();
    for (submission, handed_in) in report.submissions.iter().zip(times) {
        let lower_is_better = report
            .problems
            .iter()
            .any(|problem| problem.id == submission.problem && problem.lower_is_better);
        attempts.push(Attempt {
            author: &submission.author,
            problem: &submission.problem,
            rank: submission.attempt_rank(lower_is_better),
            handed_in,
        });
    }
    let standings = standings(&attempts, policy);
    for (submission, standing) in report.submissions.iter_mut().zip(standings) {
        submission.counted = standing.counts;
        submission.attempt = Some(standing.number);
    }
    report.attempt_policy = Some(policy);
}
