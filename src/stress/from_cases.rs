//! Makes a counterexample out of the problem's own cases that a submission fails.

use std::collections::HashSet;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::minimize::{CaseFailure, Minimized, SmallestFound, minimize_case};
use super::result::{FailingInput, Found};
use super::trial::Trial;
use crate::judge::{Abort, in_order};
use crate::model::{CaseReport, Verdict};

/// The most cases that are shrunk for one submission.
const MAX_STARTS: usize = 5;
/// A case is tried as a better starting point if it is this many times smaller than the failed
/// case.
const MIN_SIZE_RATIO: usize = 2;
/// Trying those smaller cases may take the time for shrinking divided by this number.
const SMALLER_CASES_TIME_DIVISOR: u32 = 4;

/// One of the problem's cases that a submission fails.
#[derive(Hash, Serialize, Deserialize)]
pub struct FailedCase {
    name: String,
    verdict: Verdict,
    /// What the crash was, if the program crashed and that is known.
    crash: Option<String>,
}

impl FailedCase {
    pub fn of(report: &CaseReport) -> Self {
        Self {
            name: report.name.clone(),
            verdict: report.verdict,
            crash: crash_of(report).map(str::to_owned),
        }
    }

    pub(super) fn is_timeout(&self) -> bool {
        self.verdict == Verdict::TimeLimitExceeded
    }

    fn is_like(&self, report: &CaseReport) -> bool {
        self.verdict == report.verdict && self.crash.as_deref() == crash_of(report)
    }
}

fn crash_of(report: &CaseReport) -> Option<&str> {
    let has_crashed = report.verdict == Verdict::RuntimeError;
    report.cause.as_deref().filter(|_| has_crashed)
}

/// Shrinks one failing case after another. It can stop when its time is up, and go on later.
pub(super) struct CaseSearch<'a> {
    trial: &'a Trial<'a>,
    failed_case: &'a FailedCase,
    /// The names of the cases that were not run yet: `failed_case`, and then the smallest first.
    untried: Vec<&'a str>,
    starts: usize,
    /// A failure that could not be shown yet when the time ran out.
    unfinished: Option<Box<CaseFailure>>,
    pub failed_on_hidden_input: bool,
}

impl<'a> CaseSearch<'a> {
    pub fn new(trial: &'a Trial<'a>, failed_case: &'a FailedCase) -> Self {
        let mut untried = Vec::from_iter(trial.setup.case_sizes.iter().map(|(name, _)| &**name));
        untried.sort_by_key(|name| *name != failed_case.name);
        Self {
            trial,
            failed_case,
            untried,
            starts: 0,
            unfinished: None,
            failed_on_hidden_input: false,
        }
    }

    pub fn run(&mut self, deadline: Instant) -> Result<Option<Found>, Abort> {
        let mut smallest = SmallestFound::default();
        while let Some(start) = self.next_start(deadline)? {
            match minimize_case(self.trial, start, deadline)? {
                Minimized::Shown(found) => smallest.offer(*found),
                Minimized::Withheld(failure) => {
                    self.failed_on_hidden_input = true;
                    self.unfinished = (Instant::now() > deadline).then_some(failure);
                }
            }
            if smallest.is_settled() || Instant::now() > deadline {
                break;
            }
        }
        Ok(smallest.into_found())
    }

    fn next_start(&mut self, deadline: Instant) -> Result<Option<Box<CaseFailure>>, Abort> {
        if self.unfinished.is_some() || self.starts == MAX_STARTS {
            return Ok(self.unfinished.take());
        }
        self.starts += 1;
        if self.starts == 1
            && let Some(smaller) = self.smaller_failure()?
        {
            return Ok(Some(smaller));
        }
        self.first_failure(&self.untried.clone(), deadline, |_| true)
    }

    /// Grading stops at the first case that fails, which may be large. A much smaller case that
    /// fails in the same way saves most of the shrinking, and small cases are quick to run.
    fn smaller_failure(&mut self) -> Result<Option<Box<CaseFailure>>, Abort> {
        let Self {
            trial, failed_case, ..
        } = *self;
        let sizes = &trial.setup.case_sizes;
        let Some((_, failed_size)) = sizes.iter().find(|(name, _)| *name == failed_case.name)
        else {
            return Ok(None);
        };
        let smaller = (sizes.iter()).take_while(|(_, size)| size * MIN_SIZE_RATIO < *failed_size);
        let names = Vec::from_iter(smaller.map(|(name, _)| &**name));
        let deadline = Instant::now() + trial.budget.time / SMALLER_CASES_TIME_DIVISOR;
        self.first_failure(&names, deadline, |failure| {
            failed_case.is_like(&failure.result.report)
        })
    }

    /// Runs the cases called `names` in turn, up to the first with a failure that `is_wanted`.
    fn first_failure(
        &mut self,
        names: &[&str],
        deadline: Instant,
        is_wanted: impl Fn(&FailingInput) -> bool + Sync,
    ) -> Result<Option<Box<CaseFailure>>, Abort> {
        let trial = self.trial;
        // `None` stands for a case that there was no time for.
        let run = |index: usize| {
            (index == 0 || Instant::now() < deadline).then(|| {
                let failure = trial.failure_on_case(names[index])?;
                Ok(failure.map(|failure| Box::new(CaseFailure::new(names[index], failure))))
            })
        };
        let outcomes = in_order(
            names.len(),
            run,
            |outcome: &Option<Result<_, Abort>>| match outcome {
                Some(Ok(Some(start))) => is_wanted(&start.failure),
                Some(Ok(None)) => false,
                Some(Err(_)) | None => true,
            },
        );
        let mut done = HashSet::new();
        let mut wanted = None;
        for (name, outcome) in names.iter().zip(outcomes.into_iter().flatten()) {
            match outcome? {
                // The case stays in `untried`, so that it can be used as a last resort.
                Some(start) if !is_wanted(&start.failure) => continue,
                start => wanted = start,
            }
            done.insert(*name);
        }
        self.untried.retain(|name| !done.contains(name));
        Ok(wanted)
    }
}
