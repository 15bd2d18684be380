//! Grades a list of submissions in parallel. The results do not depend on the number of jobs.

mod cached_runs;
mod driver_check;
pub mod extra_runs;
mod plan;
pub mod result;
mod run;
pub mod solutions;
mod warnings;

use std::collections::BTreeMap;

pub use self::run::grade;
use super::error::Abort;
use super::prepare::PreparedProblem;
use super::score::CaseSelection;
use crate::model::{Problem, Visibility};

/// The problems of a batch by their ids. A broken one has its error, which becomes the JE of every
/// submission to it.
pub type PreparedProblems<'a> = BTreeMap<&'a str, Result<&'a PreparedProblem<'a>, &'a Abort>>;

/// How all the submissions of a batch are run.
#[derive(Clone, Copy)]
pub struct BatchOptions {
    pub selection: CaseSelection,
    /// After this many time-outs, a submission's other cases are not run.
    pub max_timeouts: Option<u32>,
    pub visibility: Visibility,
}

impl BatchOptions {
    pub fn new(selection: CaseSelection, visibility: Visibility) -> Self {
        Self {
            selection,
            max_timeouts: None,
            visibility,
        }
    }
}

/// The progress of a batch.
pub enum BatchEvent {
    /// This many more steps were done, or turned out not to be needed. See [`step_count`].
    Advanced {
        steps: u64,
    },
    SubmissionGraded,
}

/// The number of progress steps in one submission to `problem`: one for its build, and one a case.
pub fn step_count(problem: &Problem) -> u64 {
    1 + problem.cases.len() as u64
}
