//! Runs a submission's cases on demand, each at most once.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::judge::schedule;
use crate::model::{CaseReport, Problem, Verdict};

/// Gives the result of the case at an index, or `None` after an interrupt or a miss in the cache.
pub type RunCase<'a> = &'a (dyn Fn(usize) -> Option<CaseReport> + Sync);

/// One submission's results so far, by the index of the case.
pub struct CaseResults<'a> {
    problem: &'a Problem,
    run_case: RunCase<'a>,
    results: Vec<OnceLock<Option<CaseReport>>>,
    /// The cases that were asked for. Idle threads may have run others ahead of time. Those are
    /// not reported, so that a report does not depend on the number of jobs.
    used: BTreeSet<usize>,
    timeouts: Option<TimeoutLimit>,
}

/// Counts time-outs in the order in which the cases are asked for, whichever case ends first.
struct TimeoutLimit {
    remaining: u32,
    /// The cases that were run within the limit. A linked case is counted as its original.
    counted: BTreeSet<usize>,
    /// The time-out that reached the limit. Each case that is not run gets its result.
    last: Option<usize>,
    /// Whether a case was asked for and not run.
    has_refused: bool,
}

impl<'a> CaseResults<'a> {
    pub fn new(problem: &'a Problem, run_case: RunCase<'a>, max_timeouts: Option<u32>) -> Self {
        Self {
            problem,
            run_case,
            results: problem.cases.iter().map(|_| OnceLock::new()).collect(),
            used: BTreeSet::new(),
            timeouts: max_timeouts.map(|remaining| TimeoutLimit {
                remaining,
                counted: BTreeSet::new(),
                last: None,
                has_refused: false,
            }),
        }
    }

    /// The result of a case, which is run if it has not been yet. A case that is past the limit on
    /// time-outs is not run, and has the result of the last time-out.
    pub fn get(&self, index: usize) -> Option<&CaseReport> {
        let index = self.stand_in(index).unwrap_or(index);
        let case = &self.problem.cases[index];
        let run = || match case.link_to {
            None => (self.run_case)(index),
            Some(original) => Some(CaseReport {
                name: case.name.clone(),
                description: case.description.clone(),
                ..self.get(original)?.clone()
            }),
        };
        self.results[index].get_or_init(run).as_ref()
    }

    /// Runs `cases` in parallel, up to and including the first one that `stops`. Returns how many
    /// that is, or `None` if one of them has no result.
    pub fn run_until(
        &mut self,
        cases: &[usize],
        stops: impl Fn(&CaseReport) -> bool + Sync,
    ) -> Option<usize> {
        let mut count = 0;
        while count < cases.len() {
            // Under a limit, each time-out is counted before the cases after it are asked for.
            let is_counting = (self.timeouts.as_ref()).is_some_and(|limit| limit.last.is_none());
            let rest = &cases[count..];
            let results = schedule::in_order(
                rest.len(),
                |position| self.get(rest[position]),
                |result| result.is_none_or(|case| stops(case) || is_counting && timed_out(case)),
            );
            let results: Vec<_> = results.into_iter().collect::<Option<_>>()?;
            let has_stopped = results.last().is_some_and(|case| stops(case));
            let done = &rest[..results.len()];
            count += done.len();
            done.iter().for_each(|&index| self.record(index));
            if has_stopped {
                break;
            }
        }
        Some(count)
    }

    /// Whether the limit on time-outs keeps a case from being run.
    pub fn is_past_limit(&self, index: usize) -> bool {
        self.stand_in(index).is_some()
    }

    /// The names of all the cases without a result, if the limit on time-outs refused any.
    pub fn not_run(&self) -> Vec<String> {
        let has_refused = (self.timeouts.as_ref()).is_some_and(|limit| limit.has_refused);
        (self.problem.cases.iter().enumerate())
            .filter(|(index, _)| has_refused && !self.used.contains(index))
            .map(|(_, case)| case.name.clone())
            .collect()
    }

    fn stand_in(&self, index: usize) -> Option<usize> {
        let limit = self.timeouts.as_ref()?;
        (limit.last).filter(|_| !limit.counted.contains(&self.original(index)))
    }

    fn original(&self, index: usize) -> usize {
        self.problem.cases[index].link_to.unwrap_or(index)
    }

    /// Notes that a case was asked for, and counts its time-out.
    fn record(&mut self, index: usize) {
        let is_past_limit = self.is_past_limit(index);
        let original = self.original(index);
        let has_timed_out = self.get(index).is_some_and(timed_out);
        if !is_past_limit {
            self.used.insert(index);
        }
        let Some(limit) = &mut self.timeouts else {
            return;
        };
        if is_past_limit {
            limit.has_refused = true;
        } else if limit.counted.insert(original) && has_timed_out {
            limit.remaining = limit.remaining.saturating_sub(1);
            limit.last = (limit.remaining == 0).then_some(index);
        }
    }

    /// The results to report, in the order of the problem's cases.
    pub fn used(&self) -> impl Iterator<Item = &CaseReport> {
        self.used.iter().filter_map(|&index| self.get(index))
    }
}

pub fn timed_out(case: &CaseReport) -> bool {
    case.verdict == Verdict::TimeLimitExceeded
}
