//! Builds a submission, and judges it on generated inputs.

use super::generated::{generated_data, with_input_quoted};
use super::{Oracle, first_failure};
use crate::cache::Key;
use crate::judge::case::result::CaseResult;
use crate::judge::case::runner::CaseRunner;
use crate::judge::error::Abort;
use crate::language::{BuildError, Program, SourceInfo};
use crate::model::{Excerpt, Source, Verdict};

/// What came of building a submission.
pub enum BuildOutcome<'a> {
    Built(Box<BuiltSubmission<'a>>),
    CompileError(CompileError),
}

/// A submission that can be run on generated inputs.
pub struct BuiltSubmission<'a> {
    oracle: &'a Oracle<'a>,
    source_info: SourceInfo,
    program: Program,
}

/// Why a submission does not compile.
pub struct CompileError {
    pub reason: String,
    pub message: Option<Excerpt>,
}

impl<'a> Oracle<'a> {
    pub fn build_submission(&'a self, source: &Source) -> Result<BuildOutcome<'a>, Abort> {
        let builder = self.prepared.judge.builder;
        let source_info = match builder.inspect(source) {
            Ok(source_info) => source_info,
            Err(error) => return build_failure(error, None),
        };
        match builder.build(&source_info, &[source]) {
            Ok(program) => Ok(BuildOutcome::Built(Box::new(BuiltSubmission {
                oracle: self,
                source_info,
                program,
            }))),
            Err(error) => build_failure(error, Some(&source_info)),
        }
    }
}

impl BuiltSubmission<'_> {
    /// The [`Oracle::submission_key`] of the source that was built.
    pub fn key(&self) -> Key {
        self.source_info.run_key
    }

    /// The first of the problem's cases that the submission fails. A JE is returned as an error.
    pub fn first_failed_case(&self) -> Result<Option<CaseResult>, Abort> {
        let cases = Vec::from_iter(&self.oracle.prepared.cases);
        first_failure(&self.runner(), &cases, |verdict| {
            verdict != Verdict::Accepted
        })
    }

    /// Judges the submission on a generated input. A JE is returned as an error.
    pub fn run(&self, input: &[u8], answer: &[u8]) -> Result<CaseResult, Abort> {
        let (case, stdin) = self.oracle.case_for(input);
        let result = self
            .runner()
            .run(&case, generated_data(stdin, answer))
            .ok_or(Abort::Cancelled)?;
        if result.report.verdict == Verdict::JudgeError {
            return Err(with_input_quoted(Abort::Fault(result.report.reason), input));
        }
        Ok(result)
    }

    fn runner(&self) -> CaseRunner<'_> {
        self.oracle.runner(&self.program, &self.source_info)
    }
}

fn build_failure<'a>(
    error: BuildError,
    source_info: Option<&SourceInfo>,
) -> Result<BuildOutcome<'a>, Abort> {
    match error {
        BuildError::Cancelled => Err(Abort::Cancelled),
        BuildError::Fault(reason) => Err(Abort::Fault(reason)),
        BuildError::Rejected { reason, message } => Ok(BuildOutcome::CompileError(CompileError {
            reason,
            message: source_info.and_then(|info| info.compiler_message(&message)),
        })),
    }
}
