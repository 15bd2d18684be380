//! Decides which cases a submission is run on, and turns their results into a verdict and a score.
//!
//! The two jobs go together because the results decide what else must run: a failed case can end a
//! group, or the whole submission. Cases are run on demand, through a callback.

mod case_results;
mod groups;

pub use self::case_results::RunCase;
use self::case_results::{CaseResults, timed_out};
use self::groups::{GroupScore, Scorer};
use crate::model::{CaseReport, GroupReport, Problem, Verdict};

/// Which cases a submission is run on.
#[derive(Clone, Copy, PartialEq)]
pub enum CaseSelection {
    /// Only those that the verdict and the score depend on.
    Needed,
    /// All cases up to the second one that times out, since time-outs are slow. Needed cases beyond
    /// that still run.
    UntilSecondTimeout,
    All,
}

/// A submission's verdict and score, with the results that they came from.
#[derive(Clone)]
pub struct Assessment {
    pub verdict: Verdict,
    pub reason: String,
    /// The name of the case that gave the verdict.
    pub case: Option<String>,
    pub score: f64,
    pub groups: Vec<GroupReport>,
    pub cases: Vec<CaseReport>,
    /// The names of all the other cases, if the limit on time-outs stopped the submission.
    pub not_run: Vec<String>,
}

impl Assessment {
    /// The assessment of a submission that was not run on any case.
    pub fn not_run(verdict: Verdict, reason: &str) -> Self {
        Self {
            verdict,
            reason: reason.to_owned(),
            case: None,
            score: 0.0,
            groups: Vec::new(),
            cases: Vec::new(),
            not_run: Vec::new(),
        }
    }
}

/// The highest score that the problem gives, or `None` if it sets no bound.
pub fn max_score(problem: &Problem) -> Option<f64> {
    match &problem.scoring {
        Some(scoring) if !scoring.is_pass_fail => scoring.root.max_score.map(groups::round_score),
        _ => Some(problem.points),
    }
}

/// Runs the selected cases through `run_case`, which takes a case's index, and scores them.
/// Returns `None` as soon as `run_case` does so for a case that is needed.
///
/// After `max_timeouts` time-outs no other case is run, and each is scored as a time-out.
pub fn assess(
    problem: &Problem,
    selection: CaseSelection,
    max_timeouts: Option<u32>,
    run_case: RunCase,
) -> Option<Assessment> {
    let all_cases = Vec::from_iter(0..problem.cases.len());
    let mut results = CaseResults::new(problem, run_case, max_timeouts);
    match selection {
        CaseSelection::Needed => {}
        // The other cases then run last, so that their time-outs cannot lower the score.
        CaseSelection::All if max_timeouts.is_some() => {}
        CaseSelection::All => {
            results.run_until(&all_cases, |_| false)?;
        }
        CaseSelection::UntilSecondTimeout => {
            let run_count = results.run_until(&all_cases, timed_out)?;
            results.run_until(&all_cases[run_count..], timed_out)?;
        }
    }

    let mut scorer = Scorer::new(problem, results);
    let GroupScore { failed_case, score } = scorer.score_problem(&all_cases)?;
    if selection == CaseSelection::All && max_timeouts.is_some() {
        scorer.results.run_until(&all_cases, |_| false)?;
    }
    let deciding = failed_case.and_then(|index| scorer.results.get(index));
    let mut assessment = Assessment {
        verdict: deciding.map_or(Verdict::Accepted, |case| case.verdict),
        reason: deciding.map(|case| case.reason.clone()).unwrap_or_default(),
        case: deciding.map(|case| case.name.clone()),
        score: groups::round_score(score),
        cases: scorer.results.used().cloned().collect(),
        not_run: scorer.results.not_run(),
        groups: scorer.group_reports,
    };
    if let Some(fault) = scorer.fault
        && assessment.verdict != Verdict::JudgeError
    {
        assessment.verdict = Verdict::JudgeError;
        assessment.reason = fault;
        assessment.case = None;
    }
    // A score that lacks the result of a case must not be mistaken for a real one.
    if assessment.verdict == Verdict::JudgeError {
        assessment.score = 0.0;
    }
    Some(assessment)
}
