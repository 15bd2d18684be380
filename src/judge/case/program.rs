//! A problem's own program, such as its reference or its checker. It is built only once something
//! is needed of it that the cache does not have.

use std::sync::OnceLock;

use super::verdict;
use crate::judge::context::Judge;
use crate::judge::error::Halt;
use crate::language::{BuildError, Call, Draft, Program};
use crate::model::{Limits, Source};
use crate::sandbox::{Input, Measurement, Output, Run, RunError};

pub struct Helper<'a> {
    judge: Judge<'a>,
    source: &'a Source,
    pub draft: Draft,
    program: OnceLock<Result<Program, Halt>>,
}

impl<'a> Helper<'a> {
    pub fn new(judge: Judge<'a>, source: &'a Source) -> Result<Self, Halt> {
        Ok(Self {
            judge,
            source,
            draft: (judge.builder.draft(source)).map_err(|error| unbuilt(source, None, error))?,
            program: OnceLock::new(),
        })
    }

    pub fn program(&self) -> Result<&Program, Halt> {
        let build = || {
            let built = self.judge.builder.build(&self.draft, &[self.source]);
            built.map_err(|error| unbuilt(self.source, Some(&self.draft), error))
        };
        self.program
            .get_or_init(build)
            .as_ref()
            .map_err(Halt::clone)
    }

    pub fn run(&self, call: &Call, input: &Input, case: &str) -> Result<Run, Halt> {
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
    ) -> Result<Output, Halt> {
        let call = Call {
            arguments: arguments.to_vec(),
            ..Call::under(self.program()?.limits(limits, true))
        };
        let run = self.run(&call, input, case)?;
        match self.failure(&run.measured, &call)? {
            Some(reason) => Err(self.fails(case, &reason)),
            None => Ok(run.stdout),
        }
    }

    /// Why a run of it counts as failed, if it does.
    pub fn failure(&self, measured: &Measurement, call: &Call) -> Result<Option<String>, Halt> {
        let ruling = verdict::failure(self.program()?, &self.draft, measured, call.limits, false);
        Ok(ruling.map(|(_, reason)| reason))
    }

    pub fn unable(&self, case: &str, error: RunError) -> Halt {
        match error {
            RunError::Cancelled => Halt::Cancelled,
            other => self.fails(case, &other.to_string()),
        }
    }

    pub fn fails(&self, case: &str, reason: &str) -> Halt {
        let path = self.source.path.display();
        Halt::Fault(format!(
            "{path} fails on {case}: {reason}; mend it, or that case"
        ))
    }
}

fn unbuilt(source: &Source, draft: Option<&Draft>, error: BuildError) -> Halt {
    match error {
        BuildError::Cancelled => Halt::Cancelled,
        BuildError::Fault(message) => Halt::Fault(message),
        BuildError::Rejected { reason, message } => {
            // One line names the fault. Indented ones quote a source that students must not see.
            let text = draft
                .and_then(|it| it.compiler_message(&message))
                .map(|it| it.text);
            let names_fault = |line: &&str| {
                !line.starts_with(' ')
                    && ["error:", "error[", "Error:"]
                        .iter()
                        .any(|it| line.contains(it))
            };
            let first = text
                .as_deref()
                .and_then(|text| text.lines().find(names_fault));
            let remedy = match first.is_some_and(|it| it.contains("testlib.h: No such file")) {
                true => {
                    "put testlib.h beside it, or name its folder as `include` under [build] in grader.toml"
                }
                false => "mend it",
            };
            let first = first.map_or(String::new(), |line| format!(" ({line})"));
            Halt::Fault(format!(
                "{}: {reason}{first}; {remedy}",
                source.path.display()
            ))
        }
    }
}
