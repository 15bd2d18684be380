//! Runs a submission's cases on demand, each at most once.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::judge::schedule;
use crate::model::{CaseReport, Problem};

/// Gives the result of the case at an index, or `None` if there is none to be had.
pub type RunCase<'a> = &'a (dyn Fn(usize) -> Option<CaseReport> + Sync);

/// One submission's results so far, by the index of the case.
pub struct CaseResults<'a> {
    problem: &'a Problem,
    run_case: RunCase<'a>,
    results: Vec<OnceLock<Option<CaseReport>>>,
    /// The cases that were asked for. Idle threads may have run others ahead of time. Those are
    /// not reported, so that a report does not depend on the number of jobs.
    used: BTreeSet<usize>,
}

impl<'a> CaseResults<'a> {
    pub fn new(problem: &'a Problem, run_case: RunCase<'a>) -> Self {
        Self {
            problem,
            run_case,
            results: problem.cases.iter().map(|_| OnceLock::new()).collect(),
            used: BTreeSet::new(),
        }
    }

    /// The result of a case, which is run if it has not been yet.
    pub fn get(&self, index: usize) -> Option<&CaseReport> {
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
        let results = schedule::in_order(
            cases.len(),
            |position| self.get(cases[position]),
            |result| result.is_none_or(&stops),
        );
        let count = results
            .iter()
            .all(Option::is_some)
            .then_some(results.len())?;
        self.used.extend(&cases[..count]);
        Some(count)
    }

    /// The results to report, in the order of the problem's cases.
    pub fn used(&self) -> impl Iterator<Item = &CaseReport> {
        self.used.iter().filter_map(|&index| self.get(index))
    }
}
