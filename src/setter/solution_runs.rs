//! Runs a problem's known solutions for `verify`.
//!
//! Each solution is first graded exactly as `grade` would grade it, which settles its verdict and
//! its score. Further runs then try the cases that grading left out, and measure by how much a slow
//! solution exceeds the limit.

use std::cmp::Reverse;
use std::collections::HashMap;

use rayon::prelude::*;

use super::claims::{self, CaseScope};
use super::verification::{SlowestCase, Verification};
use crate::judge::{Abort, BatchOptions, CaseSelection, ExtraRuns, PreparedProblem, SolutionRun};
use crate::model::{CaseReport, Claim, Problem, Solution, SubmissionReport, Verdict, Visibility};
use crate::sandbox::rerun::NEAR_MISS_FACTOR;

/// A too-slow solution is measured for up to this multiple of the time limit.
pub const MEASURING_FACTOR: f64 = 3.0;
/// In each group, at most this many time-outs are measured.
const MAX_MEASURED_CASES: usize = 3;
/// After its second time-out, a solution gets this share of the limit on each other case. That is
/// enough for most crashes and wrong answers, and keeps an endless loop from taking minutes.
const BRIEF_RUN_SHARE: f64 = 0.1;
const MIN_BRIEF_RUN_MS: f64 = 100.0;

/// What is run, and what may be shown.
#[derive(Clone, Copy)]
pub struct VerifyOptions {
    pub visibility: Visibility,
    /// Whether every case gets the whole time limit, however often a solution has timed out.
    pub all_cases: bool,
}

/// All the runs of one solution.
pub struct SolutionRuns<'a> {
    pub solution: &'a Solution,
    /// The result of grading. Its cases include those that were run to their end afterwards.
    pub report: SubmissionReport,
    /// The CPU time of each time-out that was run again for longer, by the name of the case.
    measured: HashMap<String, CpuTime>,
}

#[derive(Clone, Copy)]
pub struct CpuTime {
    pub ms: f64,
    pub was_stopped: bool,
}

/// Each solution that is not misplaced, with its runs or the reason why it has none.
pub type AllRuns<'a> = Vec<(&'a Solution, Result<SolutionRuns<'a>, String>)>;

/// Runs the solutions. `record` must have the problem's cases and groups. After an interrupt, the
/// solutions that were finished keep their runs.
pub fn run_all<'a>(
    prepared: &PreparedProblem<'a>,
    record: &Verification,
    options: VerifyOptions,
) -> Result<AllRuns<'a>, Abort> {
    let problem = prepared.problem;
    let solutions: Vec<_> = (problem.solutions.iter())
        .filter(|solution| claims::misplacement(solution, problem).is_none())
        .collect();
    let needs_messages = (solutions.iter().flat_map(|solution| &solution.claims))
        .any(|claim| matches!(claim, Claim::Message(..)));
    let recorded = match needs_messages {
        true => Visibility::All,
        false => options.visibility,
    };
    let selection = match options.all_cases {
        true => CaseSelection::All,
        false => CaseSelection::UntilSecondTimeout,
    };
    let graded = prepared.grade_solutions(&solutions, BatchOptions::new(selection, recorded));
    let complete = |(solution, graded): (&'a Solution, SolutionRun)| {
        let report = match graded {
            SolutionRun::Graded(report) => *report,
            SolutionRun::Skipped(reason) => return Ok((solution, Err(reason))),
            SolutionRun::Interrupted => return Ok((solution, Err("interrupted".into()))),
        };
        let mut runs = SolutionRuns {
            solution,
            report,
            measured: HashMap::new(),
        };
        match runs.run_further(prepared, record, recorded) {
            Err(Abort::Cancelled) => return Ok((solution, Err("interrupted".into()))),
            result => result?,
        }
        if recorded != options.visibility {
            runs.remove_hidden_reasons();
        }
        Ok((solution, Ok(runs)))
    };
    let results: Vec<_> = (solutions.into_par_iter().zip(graded))
        .with_max_len(1)
        .map(complete)
        .collect();
    results.into_iter().collect()
}

impl SolutionRuns<'_> {
    pub fn limit_ms(&self) -> f64 {
        self.report.time_limit_ms.unwrap_or(f64::INFINITY)
    }

    pub fn cpu_time(&self, case: &CaseReport) -> CpuTime {
        (self.measured.get(&case.name).copied()).unwrap_or(CpuTime {
            ms: case.cpu_ms,
            was_stopped: case.cpu_ms >= self.limit_ms() * NEAR_MISS_FACTOR,
        })
    }

    /// The slowest of the cases that `includes` accepts.
    pub fn slowest(&self, includes: impl Fn(&CaseReport) -> bool) -> Option<SlowestCase> {
        let timed = (self.report.measured_cases())
            // A run that slept until the wall-clock limit has no CPU time worth showing.
            .filter(|case| !timed_out(case) || case.cpu_ms > self.limit_ms())
            .filter(|case| includes(case))
            .map(|case| (case, self.cpu_time(case)));
        let timed = Vec::from_iter(timed);
        let (case, time) = (timed.iter()).max_by(|left, right| left.1.ms.total_cmp(&right.1.ms))?;
        Some(SlowestCase {
            case: case.name.clone(),
            cpu_ms: time.ms,
            at_least: timed.iter().any(|(_, time)| time.was_stopped),
        })
    }

    fn run_further(
        &mut self,
        prepared: &PreparedProblem,
        record: &Verification,
        visibility: Visibility,
    ) -> Result<(), Abort> {
        let Ok(source) = &self.solution.source else {
            return Ok(());
        };
        if !self.report.cases.iter().any(timed_out) {
            return Ok(());
        }
        let problem = prepared.problem;
        let extra = ExtraRuns::new(prepared, source, visibility)?;
        self.run_cases_that_claims_need(&extra, problem)?;
        self.run_other_cases_briefly(&extra, problem)?;
        let positions: HashMap<_, _> = (problem.cases.iter().enumerate())
            .map(|(index, case)| (&case.name, index))
            .collect();
        (self.report.cases).sort_by_key(|case| positions.get(&case.name).copied());
        self.measure_timeouts(&extra, record)
    }

    /// Runs the cases that are still needed to prove or disprove a claim. They get the whole time
    /// limit.
    fn run_cases_that_claims_need(
        &mut self,
        extra: &ExtraRuns,
        problem: &Problem,
    ) -> Result<(), Abort> {
        for claim in &self.solution.claims {
            let holds = claims::violation(claim, &self.report, problem, &[]).is_none();
            let (names, settling) = match claim {
                Claim::Every(names, allowed)
                    if holds && !allowed.contains(&Verdict::TimeLimitExceeded) =>
                {
                    let mut others = Vec::from(Verdict::EARNABLE);
                    others.retain(|verdict| !allowed.contains(verdict));
                    (names, others)
                }
                Claim::Some(names, required) if !holds => (names, required.clone()),
                Claim::Message(names, _) if !holds => (names, Vec::new()),
                _ => continue,
            };
            let indices = self.cases_not_run(problem, &CaseScope::new(names));
            let settles = |case: &CaseReport| settling.contains(&case.verdict);
            let results = extra.run_until(&indices, NEAR_MISS_FACTOR, settles)?;
            self.report.cases.extend(results);
        }
        Ok(())
    }

    fn run_other_cases_briefly(
        &mut self,
        extra: &ExtraRuns,
        problem: &Problem,
    ) -> Result<(), Abort> {
        let indices = self.cases_not_run(problem, &CaseScope::new(&None));
        let share = BRIEF_RUN_SHARE.max(MIN_BRIEF_RUN_MS / self.limit_ms());
        let mut results = extra.run_until(&indices, share.min(1.0), |_| false)?;
        results.retain(|case| !timed_out(case));
        self.report.cases.extend(results);
        Ok(())
    }

    /// Runs the stopped cases of each group again, the largest first, until one is stopped again.
    fn measure_timeouts(&mut self, extra: &ExtraRuns, record: &Verification) -> Result<(), Abort> {
        let stopped: HashMap<_, _> = (self.report.cases.iter())
            .filter(|case| timed_out(case) && self.cpu_time(case).was_stopped)
            .map(|case| (case.name.as_str(), case.cpu_ms))
            .collect();
        let longest_ms = self.limit_ms() * MEASURING_FACTOR;
        // A run that ends in another way, as by running out of memory, was cut short too.
        let is_stopped = |case: &CaseReport| case.cpu_ms >= longest_ms || !timed_out(case);
        for group in &record.groups {
            let mut indices = group.cases.clone();
            indices.retain(|&index| stopped.contains_key(record.cases[index].name.as_str()));
            indices.sort_by_key(|&index| Reverse(record.cases[index].input_bytes));
            // The first run is usually enough, so the cases are run one at a time.
            for &index in indices.iter().take(MAX_MEASURED_CASES) {
                let Some(case) = extra.run_until(&[index], MEASURING_FACTOR, |_| true)?.pop()
                else {
                    break;
                };
                let time = CpuTime {
                    ms: case.cpu_ms.max(stopped[case.name.as_str()]),
                    was_stopped: is_stopped(&case),
                };
                self.measured.insert(case.name, time);
                if time.was_stopped {
                    break;
                }
            }
        }
        Ok(())
    }

    fn cases_not_run(&self, problem: &Problem, scope: &CaseScope) -> Vec<usize> {
        let results = self.results_by_name();
        let is_wanted = |name: &str| scope.contains(name) && !results.contains_key(name);
        (0..problem.cases.len())
            .filter(|&index| is_wanted(&problem.cases[index].name))
            .collect()
    }

    pub fn results_by_name(&self) -> HashMap<&str, &CaseReport> {
        let cases = self.report.cases.iter();
        cases.map(|case| (case.name.as_str(), case)).collect()
    }

    /// Removes the reasons that were recorded only to check a claim about a checker's message.
    fn remove_hidden_reasons(&mut self) {
        let report = &mut self.report;
        if report.deciding_case().is_some_and(|case| case.hidden) {
            report.reason.clear();
        }
        for case in &mut report.cases {
            if case.hidden && !case.reason.is_empty() {
                case.reason = format!("{} on {}; --reveal says why", case.verdict, case.name);
            }
        }
    }
}

fn timed_out(case: &CaseReport) -> bool {
    case.verdict == Verdict::TimeLimitExceeded
}
