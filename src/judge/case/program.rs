//! A problem's own program, such as its reference or its checker. It is built only once something
//! is needed of it that the cache does not have.

use std::sync::OnceLock;

use super::verdict;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::language::{BuildError, Program, RunOptions, SourceInfo, diagnostics};
use crate::model::{Limits, Source};
use crate::sandbox::{Input, Measurement, Output, Run, RunError};

pub struct ProblemProgram<'a> {
    judge: JudgeContext<'a>,
    source: &'a Source,
    pub source_info: SourceInfo,
    program: OnceLock<Result<Program, Abort>>,
}

impl<'a> ProblemProgram<'a> {
    pub fn new(judge: JudgeContext<'a>, source: &'a Source) -> Result<Self, Abort> {
        Ok(Self {
            judge,
            source,
            source_info: (judge.builder.inspect(source))
                .map_err(|error| unbuilt(source, None, error))?,
            program: OnceLock::new(),
        })
    }

    pub fn program(&self) -> Result<&Program, Abort> {
        let build = || {
            let built = self.judge.builder.build(&self.source_info, &[self.source]);
            built.map_err(|error| unbuilt(self.source, Some(&self.source_info), error))
        };
        self.program
            .get_or_init(build)
            .as_ref()
            .map_err(Abort::clone)
    }

    pub fn run(&self, call: &RunOptions, input: &Input, case: &str) -> Result<Run, Abort> {
        let run = self.program()?.run(self.judge.sandbox, call, input);
        run.map_err(|error| self.unable(case, error))
    }

    /// What it prints, if it succeeds within the limits and its language's allowance.
    pub fn output(
        &self,
        arguments: &[String],
        limits: Limits,
        input: &Input,
        case: &str,
    ) -> Result<Output, Abort> {
        let call = RunOptions {
            arguments: arguments.to_vec(),
            ..RunOptions::under(self.program()?.limits(limits, true))
        };
        let run = self.run(&call, input, case)?;
        match self.failure(&run.measured, &call)? {
            Some(reason) => Err(self.fails(case, &reason)),
            None => Ok(run.stdout),
        }
    }

    /// Why a run of it counts as failed, if it does.
    pub fn failure(
        &self,
        measured: &Measurement,
        call: &RunOptions,
    ) -> Result<Option<String>, Abort> {
        let ruling = verdict::failure(
            self.program()?,
            &self.source_info,
            measured,
            call.limits,
            false,
        );
        Ok(ruling.map(|(_, reason)| reason))
    }

    pub fn unable(&self, case: &str, error: RunError) -> Abort {
        match error {
            RunError::Cancelled => Abort::Cancelled,
            other => self.fails(case, &other.to_string()),
        }
    }

    pub fn fails(&self, case: &str, reason: &str) -> Abort {
        let path = self.source.path.display();
        Abort::Fault(format!(
            "{path} fails on {case}: {reason}; mend it, or that case"
        ))
    }
}

fn unbuilt(source: &Source, source_info: Option<&SourceInfo>, error: BuildError) -> Abort {
    match error {
        BuildError::Cancelled => Abort::Cancelled,
        BuildError::Fault(message) => Abort::Fault(message),
        BuildError::Rejected { reason, message } => {
            let text = source_info
                .and_then(|it| it.compiler_message(&message))
                .map(|it| it.text);
            let first = text.as_deref().and_then(diagnostics::first_error);
            let remedy = match first
                .is_some_and(|error| diagnostics::is_missing_header(error, "testlib.h"))
            {
                true => {
                    "put testlib.h beside it, or name its folder as `include` under [build] in grader.toml"
                }
                false => "mend it",
            };
            let first = first.map_or(String::new(), |line| format!(" ({line})"));
            Abort::Fault(format!(
                "{}: {reason}{first}; {remedy}",
                source.path.display()
            ))
        }
    }
}
