//! A problem with all that judging needs: every case's files, its jury, and a time limit.

pub mod audit;
pub mod case_files;
pub mod validate;

use self::case_files::{CaseFileBuilder, Remake};
use super::case::cache::PreparedCase;
use super::case::checkers::Checkers;
use super::case::data::CaseFiles;
use super::context::JudgeContext;
use super::error::Abort;
use super::score;
use crate::model::{Limits, Problem, ProblemReport};

pub struct PreparedProblem<'a> {
    pub problem: &'a Problem,
    /// The problem's, with any time limit that had to be inferred.
    pub limits: Limits,
    pub warnings: Vec<String>,
    pub(in crate::judge) checkers: Checkers<'a>,
    pub(in crate::judge) cases: Vec<PreparedCase<'a>>,
}

impl<'a> PreparedProblem<'a> {
    /// Its time limit is not yet inferred: see [`PreparedProblem::with_time_limit`].
    pub fn new(
        judge: JudgeContext<'a>,
        problem: &'a Problem,
        remake: Remake,
    ) -> Result<Self, Abort> {
        let checkers = Checkers::new(judge, problem)?;
        let orphans = problem.orphans.iter().map(|it| it.display());
        let mut warnings: Vec<_> = orphans
            .map(|it| format!("{it} has no input, so it is not judged; add its .in file"))
            .chain(problem.warnings.iter().cloned())
            .collect();
        let mut cases = Vec::new();
        for (case, made) in problem
            .cases
            .iter()
            .zip(CaseFileBuilder::new(problem, &checkers, remake)?.all()?)
        {
            if remake == Remake::Answers && made.contradiction(&checkers, case)?.is_some() {
                let remedy = match case.hidden {
                    true => "if the reference is right, run `grader regen`",
                    false => "a sample is official, so check the reference",
                };
                let path = case.answer.display();
                warnings.push(format!(
                    "{path} differs from the reference's output; {remedy}"
                ));
            }
            cases.push(PreparedCase::new(case, made));
        }
        Ok(Self {
            problem,
            limits: problem.limits,
            warnings,
            checkers,
            cases,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &CaseFiles> {
        self.cases.iter().map(|it| &it.files)
    }

    pub(in crate::judge) fn report(&self, id: &str) -> ProblemReport {
        ProblemReport {
            id: id.to_owned(),
            title: String::new(),
            statements: Vec::new(),
            time_limit_ms: self.limits.time_ms(),
            memory_limit_kib: self.limits.memory_kib(),
            max_score: score::max_score(self.problem),
            lower_is_better: (self.problem.scoring.as_ref()).is_some_and(|it| it.lower_is_better),
            cases: self.cases.len(),
        }
    }
}
