//! Gets a problem ready for judging, and checks its test data.

mod audit;
pub mod build_ahead;
pub mod case_files;
pub mod generators;
pub mod reference;
pub mod stale_answers;
pub mod validate;
mod validator_tests;

use std::io::Read;

use self::case_files::{CaseFileBuilder, Regenerate};
use super::case::checkers::Checkers;
use super::case::data::{CasePaths, read_all};
use super::case::prepared::PreparedCase;
use super::case::runner::{CaseRunner, RunSettings};
use super::context::JudgeContext;
use super::error::Abort;
use crate::check;
use crate::language::{Program, SourceInfo};
use crate::model::{Layout, Limits, Problem};

/// A problem with all that judging needs: an input and an answer for every case, and its checkers.
pub struct PreparedProblem<'a> {
    pub problem: &'a Problem,
    /// The problem's limits. [`Self::with_inferred_time_limit`] sets the time if the problem does not.
    pub limits: Limits,
    pub warnings: Vec<String>,
    pub judge: JudgeContext<'a>,
    pub(super) checkers: Checkers<'a>,
    pub(super) cases: Vec<PreparedCase<'a>>,
}

impl<'a> PreparedProblem<'a> {
    pub fn new(
        judge: JudgeContext<'a>,
        problem: &'a Problem,
        regenerate: Regenerate,
    ) -> Result<Self, Abort> {
        if regenerate == Regenerate::Everything
            && let Some(fault) = problem.tool_fault()
        {
            return Err(Abort::Fault(fault));
        }
        let checkers = Checkers::new(judge, problem)?;
        let mut warnings = Vec::new();
        for orphan in &problem.orphans {
            let orphan = orphan.display();
            warnings.push(format!(
                "{orphan} has no input, so it is not judged; add its .in file"
            ));
        }
        warnings.extend(problem.warnings.iter().cloned());

        let all_paths = CaseFileBuilder::new(problem, &checkers, regenerate)?.build_all()?;
        let mut cases = Vec::new();
        for (case, paths) in problem.cases.iter().zip(all_paths) {
            if regenerate == Regenerate::Answers
                && reference::disagreement(&checkers, case, &paths)?.is_some()
            {
                warnings.push(stale_answers::warning(case));
            }
            cases.push(PreparedCase::new(case, paths));
        }
        warnings.extend(
            cases
                .first()
                .and_then(|first| prompt_in_answer_warning(problem, first)),
        );
        Ok(Self {
            problem,
            limits: problem.limits,
            warnings,
            judge,
            checkers,
            cases,
        })
    }

    /// A runner that judges `program` as a submission to this problem.
    pub(super) fn runner<'r>(
        &'r self,
        program: &'r Program,
        source_info: &'r SourceInfo,
        settings: RunSettings,
    ) -> CaseRunner<'r> {
        CaseRunner {
            checkers: &self.checkers,
            program,
            source_info,
            limits: program.limits(self.limits, self.problem.has_allowances),
            settings,
        }
    }

    /// Opens the files of every case, for a command that may otherwise never read them.
    pub fn require_readable_cases(&self) -> Result<(), Abort> {
        for prepared in &self.cases {
            let data = prepared.data();
            data.input.require_readable()?;
            data.answer.require_readable()?;
        }
        Ok(())
    }

    /// A fault for each answer in which `extract` matches nothing.
    pub fn extract_faults(&self) -> Result<Vec<String>, Abort> {
        let mut faults = Vec::new();
        for prepared in &self.cases {
            faults.extend(prepared.data().answer.extract_fault(prepared.case)?);
        }
        Ok(faults)
    }

    /// Where the files of each case are, in the order of the problem's cases.
    pub fn case_paths(&self) -> impl Iterator<Item = &CasePaths> {
        self.cases.iter().map(|prepared| &prepared.paths)
    }
}

/// Under `compare = "ends"`, a submission must print the whole answer. If that was written by a
/// reference with prompts, only submissions with the same wording would pass.
fn prompt_in_answer_warning(problem: &Problem, prepared: &PreparedCase) -> Option<String> {
    const BYTES_EXAMINED: u64 = 4 << 10;
    let rules = &prepared.case.rules;
    if rules.comparison.layout != Layout::Ends || rules.call.is_some() {
        return None;
    }
    let answer = prepared.data().answer.open(rules.comparison).ok()?;
    let start = read_all(answer.take(BYTES_EXAMINED)).ok()?;
    check::ends::has_label(&String::from_utf8_lossy(&start)).then(|| format!(
"the answer to {} of {} seems to hold a prompt or a label, which under compare = \"ends\" every submission must print too; have the reference print only the answer, or use `extract`",
prepared.case.name, problem.folder.display()))
}
