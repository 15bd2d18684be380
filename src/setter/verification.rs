//! The record of what `verify` found in one problem. The terminal, the JSON file and the web page all
//! show this record, and its fields are the JSON's (see docs/running/json.md).

use serde::Serialize;

use crate::model::Verdict;

#[derive(Default, Serialize)]
pub struct Verification {
    /// It is `None` if an interrupt came before the limit was inferred.
    pub time_limit_ms: Option<f64>,
    pub time_limit_inferred: bool,
    /// The number of validators that the inputs were run through. Each `input.spec` counts as one.
    pub validators: usize,
    pub groups: Vec<CaseGroup>,
    pub cases: Vec<CaseSizes>,
    pub solutions: Vec<CheckedSolution>,
    pub suggested_time_limit: Option<TimeLimitSuggestion>,
    pub unreached_bounds: Vec<UnreachedBound>,
    /// The faults of the problem as a whole, and then those of its solutions.
    pub faults: Vec<String>,
    /// Things that are worth a look, but are no reason to fail.
    pub notes: Vec<String>,
    /// What could not be checked, each as a clause that follows "but".
    pub unchecked: Vec<&'static str>,
    /// What was running when the command was interrupted, if it was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub interrupted: Option<Vec<String>>,
}

/// How the work on one problem ended.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Verified,
    Faulty,
    /// A solution got JE.
    Incomplete,
    Interrupted,
}

impl Verification {
    pub fn status(&self) -> Status {
        if self.interrupted.is_some() {
            Status::Interrupted
        } else if self.results().any(|result| result.has_judge_error) {
            Status::Incomplete
        } else if self.faults.is_empty() {
            Status::Verified
        } else {
            Status::Faulty
        }
    }

    pub fn results(&self) -> impl Iterator<Item = &SolutionResult> {
        self.solutions.iter().flat_map(|solution| &solution.result)
    }
}

/// A problem that `verify` was asked about, with its record or the reason why it has none.
pub struct ProblemOutcome {
    pub id: String,
    pub result: Result<Verification, String>,
}

/// A subtask, or else the cases of one folder.
#[derive(Serialize)]
pub struct CaseGroup {
    pub name: String,
    pub max_score: Option<f64>,
    /// Indices into [`Verification::cases`].
    pub cases: Vec<usize>,
}

#[derive(Serialize)]
pub struct CaseSizes {
    pub name: String,
    pub hidden: bool,
    pub input_bytes: u64,
    /// It is `None` where an interactor needs no answer.
    pub answer_bytes: Option<u64>,
}

/// A bound of an `input.spec` that none of its cases reaches.
#[derive(Serialize)]
pub struct UnreachedBound {
    /// The spec's path in the problem's folder.
    pub spec: String,
    pub line: usize,
    pub rule: String,
    /// Such as "the upper bound of N".
    pub bound: String,
    /// The value that comes nearest. It may be from a hidden case, so it needs `--reveal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nearest: Option<String>,
}

#[derive(Serialize)]
pub struct CheckedSolution {
    pub name: String,
    /// The reason why the solution has no result.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_run: Option<String>,
    #[serde(flatten)]
    pub result: Option<SolutionResult>,
}

#[derive(Serialize)]
pub struct SolutionResult {
    pub language: String,
    /// The verdict that `grade` gives.
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    pub score: f64,
    /// Whether the score says more than the verdict does.
    #[serde(skip)]
    pub is_scored: bool,
    #[serde(skip)]
    pub has_judge_error: bool,
    pub as_declared: bool,
    /// The limit that applied, with the language's allowance and `--time-factor`.
    pub time_limit_ms: f64,
    pub slowest: Option<SlowestCase>,
    /// One for each of [`Verification::groups`].
    pub groups: Vec<GroupResult>,
    /// One for each of [`Verification::cases`], or `None` if the case was not run to its end.
    pub cases: Vec<Option<CaseRun>>,
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct GroupResult {
    pub name: String,
    /// Each kind of failure, in the order of the cases. It is AC alone if every case was passed, and
    /// empty if none failed and some were not run.
    pub verdicts: Vec<Verdict>,
    pub score: Option<f64>,
    pub as_declared: bool,
    pub slowest: Option<SlowestCase>,
}

#[derive(Clone, Serialize)]
pub struct SlowestCase {
    pub case: String,
    pub cpu_ms: f64,
    /// Whether a run was stopped, so that the true time is greater.
    pub at_least: bool,
}

#[derive(Serialize)]
pub struct CaseRun {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    /// Whether the run was stopped, so that the true time is greater.
    pub at_least: bool,
    pub memory_kib: u64,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub reason: String,
}

#[derive(Serialize)]
pub struct TimeLimitSuggestion {
    pub time_limit_ms: f64,
    /// The run that comes nearest to the suggested limit, among those that must stay within it.
    pub right: Margin,
    /// The run that comes nearest, among those that must exceed it.
    pub too_slow: Option<Margin>,
    /// Whether the too-slow run is known to exceed the limit by enough.
    pub is_safe: bool,
}

#[derive(Serialize)]
pub struct Margin {
    pub solution: String,
    #[serde(flatten)]
    pub run: SlowestCase,
    /// The time as a multiple of the limit that the solution's language would get.
    pub of_limit: f64,
}
