//! Builds and runs a problem's own programs. When one of them fails, the problem is at fault, and
//! never the submission.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::call::{self, CallJudge};
use super::folders::{TemporaryFolder, mirror_folder};
use super::options::named_streams;
use super::{options, verdict};
use crate::check::value::Value;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::language::call::Outcome;
use crate::language::{BuildError, Program, RunOptions, SourceInfo, diagnostics};
use crate::model::{Case, FunctionCall, Limits, Source, Visibility};
use crate::sandbox::{Input, Measurement, Output, Run, RunError};

/// A reference, generator, validator, checker or interactor.
///
/// It is built when it first has to run, so a run whose results are all cached builds nothing.
pub struct ProblemProgram<'a> {
    judge: JudgeContext<'a>,
    pub source: &'a Source,
    pub source_info: SourceInfo,
    built: OnceLock<Result<Program, Abort>>,
}

impl<'a> ProblemProgram<'a> {
    pub fn new(judge: JudgeContext<'a>, source: &'a Source) -> Result<Self, Abort> {
        let source_info = judge.builder.inspect(source);
        Ok(Self {
            judge,
            source,
            source_info: source_info.map_err(|error| build_fault(source, None, error))?,
            built: OnceLock::new(),
        })
    }

    /// The built program. The first call builds it.
    pub fn built(&self) -> Result<&Program, Abort> {
        let build = || {
            let built = self.judge.track(self.source, None, || {
                self.judge.builder.build(&self.source_info, &[self.source])
            });
            built.map_err(|error| build_fault(self.source, Some(&self.source_info), error))
        };
        self.built.get_or_init(build).as_ref().map_err(Abort::clone)
    }

    /// The options for a run under `limits`, with the allowance for the program's language added.
    pub fn run_options(&self, arguments: &[String], limits: Limits) -> Result<RunOptions, Abort> {
        Ok(RunOptions {
            arguments: arguments.to_vec(),
            ..RunOptions::with_limits(self.built()?.limits(limits, true))
        })
    }

    /// Runs the program, and leaves it to the caller to judge how it ended.
    pub fn run(&self, options: &RunOptions, stdin: &Input, case_name: &str) -> Result<Run, Abort> {
        let program = self.built()?;
        let run = self.judge.track(self.source, Some(case_name), || {
            program.run(self.judge.sandbox, options, stdin)
        });
        run.map_err(|error| self.sandbox_fault(case_name, error))
    }

    /// Like [`Self::run`], with the program's own files and those of `case` in its working folder.
    pub fn run_with_files(
        &self,
        options: &mut RunOptions,
        stdin: &Input,
        case: &Case,
    ) -> Result<Run, Abort> {
        let files = options::working_files(case, &self.source_info);
        let Some(built) = self.built()?.scripts_folder() else {
            options.files = files;
            return self.run(options, stdin, &case.name);
        };
        // A `run` script may start what `build` made, and nothing in a scratch folder can be started.
        // The files are linked, because starting a copy that was just written may fail with ETXTBSY.
        let folder = TemporaryFolder::new(self.judge.sandbox).map_err(Abort::work_folder)?;
        let link_if_free = |from: &Path, to: &Path| match to.exists() {
            true => Ok(()),
            false => fs::hard_link(from, to),
        };
        (files.provide(&folder.0))
            .and_then(|()| mirror_folder(built, &folder.0, link_if_free))
            .map_err(Abort::work_folder)?;
        options.folder = Some(folder.0.clone());
        options.readable = Some(folder.0.clone());
        self.run(options, stdin, &case.name)
    }

    /// Runs the program and returns what it printed. Any failure of the run is a fault.
    pub fn output(
        &self,
        arguments: &[String],
        limits: Limits,
        stdin: &Input,
        case_name: &str,
    ) -> Result<Output, Abort> {
        let options = self.run_options(arguments, limits)?;
        let run = self.run(&options, stdin, case_name)?;
        match self.failure_reason(&run.measured, &options)? {
            Some(reason) => Err(self.fault(case_name, &reason)),
            None => Ok(run.stdout),
        }
    }

    /// Runs the program on `case` as a submission would be run. A crash or a wrong exit code is a fault.
    pub fn run_case(&self, case: &Case, limits: Limits, stdin: &Input) -> Result<Run, Abort> {
        let run = self.try_case(case, limits, stdin)?;
        run.map_err(|reason| self.fault(&case.name, &reason))
    }

    /// Like [`Self::run_case`], but a failure of the program itself is the inner error.
    pub fn try_case(
        &self,
        case: &Case,
        limits: Limits,
        stdin: &Input,
    ) -> Result<Result<Run, String>, Abort> {
        let program = self.built()?;
        let options = options::for_case(case, &self.source_info, program.limits(limits, true));
        let run = || named_streams::run(self.judge.sandbox, program, case, &options, stdin);
        let run = (self.judge.track(self.source, Some(&case.name), run))
            .map_err(|error| self.sandbox_fault(&case.name, error))?;
        if let Some(call) = &case.rules.call {
            let failure = self.call_failure(case, call, &run, options.limits)?;
            return Ok(failure.map_or(Ok(run), Err));
        }
        let expected = case.rules.exit;
        if !verdict::is_deliberate_exit(&run.measured, options.limits, expected)
            && let Some(reason) = self.failure_reason(&run.measured, &options)?
        {
            return Ok(Err(reason));
        }
        // Students may read this fault, so it says nothing of a hidden case.
        match verdict::wrong_exit(
            run.measured.exit,
            expected,
            Visibility::SamplesOnly.shows(case),
        ) {
            Some(wrong_exit) => Ok(Err(wrong_exit.reason)),
            None => match named_streams::missing_output(case, &run) {
                Some(failure) => Ok(Err(failure.reason)),
                None => Ok(Ok(run)),
            },
        }
    }

    /// The reason why this program's call gives no answer to `case`, if it gives none.
    fn call_failure(
        &self,
        case: &Case,
        call: &FunctionCall,
        run: &Run,
        limits: Limits,
    ) -> Result<Option<String>, Abort> {
        if let Some(exceeded) = verdict::exceeded_limit(&run.measured, limits) {
            return Ok(Some(exceeded.reason));
        }
        let program = self.built()?;
        let judge = CallJudge {
            case,
            call,
            program,
            is_shown: Visibility::SamplesOnly.shows(case),
        };
        let outcome = call::outcome(run)?;
        if let Some(fault) = judge.fault(&outcome) {
            return Err(Abort::Fault(fault));
        }
        let crash = verdict::run_failure(program, &self.source_info, &run.measured, limits, false);
        Ok(match (judge.wrong_ending(&outcome, crash), &outcome) {
            (Some(failure), _) => Some(failure.reason),
            (None, Outcome::Returned(text)) => Value::parse(text)
                .err()
                .map(|error| format!("what it returns cannot be compared: {error}")),
            (None, _) => None,
        })
    }

    /// The reason why a run of this program counts as failed, if it does.
    pub fn failure_reason(
        &self,
        measured: &Measurement,
        options: &RunOptions,
    ) -> Result<Option<String>, Abort> {
        let failure = verdict::run_failure(
            self.built()?,
            &self.source_info,
            measured,
            options.limits,
            false,
        );
        Ok(failure.map(|judgement| judgement.reason))
    }

    /// The error to report when the sandbox could not run this program.
    pub fn sandbox_fault(&self, case_name: &str, error: RunError) -> Abort {
        match error {
            RunError::Cancelled => Abort::Cancelled,
            other => self.fault(case_name, &other.to_string()),
        }
    }

    /// The error to report when this program failed on a case.
    pub fn fault(&self, case_name: &str, reason: &str) -> Abort {
        let path = self.source.path.display();
        Abort::Fault(format!(
            "{path} fails on {case_name}: {reason}; fix that program or that test case"
        ))
    }
}

/// The error to report when a problem's program does not compile. Students may read it, so it quotes
/// only the compiler's first error and none of the source.
fn build_fault(source: &Source, source_info: Option<&SourceInfo>, error: BuildError) -> Abort {
    let (reason, message) = match error {
        BuildError::Cancelled => return Abort::Cancelled,
        BuildError::Fault(message) => return Abort::Fault(message),
        BuildError::Rejected { reason, message } => (reason, message),
    };
    let message = source_info.and_then(|info| info.compiler_message(&message));
    let first_error = message
        .as_ref()
        .and_then(|message| diagnostics::first_error(&message.text));
    let remedy =
        if first_error.is_some_and(|error| diagnostics::is_missing_header(error, "testlib.h")) {
            "put testlib.h beside it, or name its folder as `include` under [build] in grader.toml"
        } else {
            "fix that program"
        };
    let quote = first_error.map_or(String::new(), |error| format!(" ({error})"));
    Abort::Fault(format!(
        "{}: {reason}{quote}; {remedy}",
        source.path.display()
    ))
}
