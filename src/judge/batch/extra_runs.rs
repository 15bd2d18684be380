//! Runs a known solution on chosen cases after it has been graded. These runs tell a setter more
//! about the solution, and never change its verdict or its score.

use super::cached_runs::CachedRuns;
use crate::judge::case::program::ProblemProgram;
use crate::judge::case::runner::RunSettings;
use crate::judge::error::Abort;
use crate::judge::prepare::PreparedProblem;
use crate::judge::schedule;
use crate::model::{CaseReport, Source, Visibility};

/// A solution that is built if one of its extra runs is not in the cache.
pub struct ExtraRuns<'a> {
    prepared: &'a PreparedProblem<'a>,
    program: ProblemProgram<'a>,
    visibility: Visibility,
}

impl<'a> ExtraRuns<'a> {
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        source: &'a Source,
        visibility: Visibility,
    ) -> Result<Self, Abort> {
        Ok(Self {
            prepared,
            program: ProblemProgram::new(prepared.judge, source)?,
            visibility,
        })
    }

    /// Runs the cases at `indices`, up to and including the first that `stops`. The solution is
    /// killed at `kill_factor` times its time limit, which gives TLE even if the factor is below 1.
    pub fn run_until(
        &self,
        indices: &[usize],
        kill_factor: f64,
        stops: impl Fn(&CaseReport) -> bool + Sync,
    ) -> Result<Vec<CaseReport>, Abort> {
        if indices.is_empty() {
            return Ok(Vec::new());
        }
        let settings = RunSettings {
            kill_factor,
            ..RunSettings::new(self.visibility)
        };
        let program = &self.program;
        let runs = CachedRuns::open(
            self.prepared,
            program.source,
            &program.source_info,
            settings,
        );
        let find_or_run = |index: usize| match runs.find(index) {
            Some(report) => Ok(report),
            None => runs.run(index, program.built()?).ok_or(Abort::Cancelled),
        };
        let results = schedule::in_order(
            indices.len(),
            |position| find_or_run(indices[position]),
            |result| result.as_ref().map_or(true, &stops),
        );
        results.into_iter().collect()
    }
}
