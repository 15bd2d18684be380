//! A problem's own program, such as its reference. It is built only once an output is needed that
//! the cache does not have.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use super::prepare::Halt;
use super::{Judge, case, verdict};
use crate::cache::Key;
use crate::language::{BuildError, Draft, Program};
use crate::model::{Limits, Source};
use crate::sandbox::{Input, RunError};

pub struct Helper<'a> {
    judge: Judge<'a>,
    source: &'a Source,
    draft: Draft,
    program: OnceLock<Result<Program, Halt>>,
    /// Whether an earlier run's output will do.
    may_reuse: bool,
}

pub struct Call<'a> {
    pub case: &'a str,
    pub arguments: &'a [String],
    pub limits: Limits,
    pub input: Input,
}

impl<'a> Helper<'a> {
    pub fn new(judge: Judge<'a>, source: &'a Source, may_reuse: bool) -> Result<Self, Halt> {
        Ok(Self {
            judge,
            source,
            draft: (judge.builder.draft(source)).map_err(|error| unbuilt(source, None, error))?,
            program: OnceLock::new(),
            may_reuse,
        })
    }

    /// Keeps its output in the file `to`.
    pub fn capture(&self, call: &Call, to: &Path) -> Result<(), Halt> {
        let cache = self.judge.cache;
        let input = Key::of_stream(call.input.reader()).map_err(Halt::work_folder)?;
        let key = Key::of(&(self.draft.run_key, call.arguments, call.limits, input));
        if let Some(earlier) = self.may_reuse.then(|| cache.load(key)).flatten() {
            return save(earlier, to);
        }

        let build = || {
            let built = self.judge.builder.build(&self.draft, &[self.source]);
            built.map_err(|error| unbuilt(self.source, Some(&self.draft), error))
        };
        let program = self
            .program
            .get_or_init(build)
            .as_ref()
            .map_err(Halt::clone)?;
        let fails = |reason: &dyn std::fmt::Display| {
            let (path, name) = (self.source.path.display(), call.case);
            Halt::Fault(format!(
                "{path} fails on {name}: {reason}; mend it, or that case"
            ))
        };
        let limits = program.limits(call.limits);
        let run = match program.run(self.judge.sandbox, call.arguments, limits, &call.input) {
            Err(RunError::Cancelled) => return Err(Halt::Cancelled),
            other => other.map_err(|error| fails(&error))?,
        };
        let failure = verdict::broken_limit(&run.measured, limits)
            .or_else(|| case::crashed(program, &self.draft, &run.measured, None));
        if let Some((_, reason)) = failure {
            return Err(fails(&reason));
        }
        if self.may_reuse {
            cache.store(key, |entry| {
                io::copy(&mut run.stdout.reader(), entry).map(drop)
            });
        }
        save(run.stdout.reader(), to)
    }
}

fn save(mut output: impl Read, to: &Path) -> Result<(), Halt> {
    let saved = File::create(to).and_then(|mut file| io::copy(&mut output, &mut file));
    saved.map(drop).map_err(Halt::work_folder)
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
            let first = first.map_or(String::new(), |line| format!(" ({line})"));
            Halt::Fault(format!(
                "{}: {reason}{first}; mend it",
                source.path.display()
            ))
        }
    }
}
