//! Makes what a problem lacks: inputs from its generator, and answers from its reference.
//! All goes to the work folder; the problem's own files are never touched here.

use std::fs::File;
use std::io;
use std::path::Path;
use std::time::Duration;

use super::data::{self, CaseFiles};
use super::{Judge, case, schedule, verdict};
use crate::check::Difference;
use crate::language::{BuildError, Program};
use crate::model::{Case, Limits, MIB, Problem, Source};
use crate::sandbox::{Input, RunError};

const GENERATOR_LIMITS: Limits = Limits {
    time: Duration::from_secs(30),
    memory: 2048 * MIB,
    output: 1024 * MIB,
};

/// What to make even though the problem has it.
#[derive(Clone, Copy, PartialEq)]
pub enum Remake {
    Nothing,
    Answers,
    Everything,
}

/// Why a problem cannot be used.
#[derive(Debug, Clone)]
pub enum Halt {
    Fault(String),
    Cancelled,
}

impl Halt {
    pub fn no_reference(problem: &Problem) -> Self {
        let folder = problem.folder.display();
        Self::Fault(format!(
            "{folder} has no reference in a known language; add one, such as {folder}/reference.rs"
        ))
    }

    fn no_answer(problem: &Problem, case: &Case) -> Self {
        Self::Fault(format!(
            "{} has no answer; add {}, or a reference such as {}/reference.rs",
            case.input.display(),
            case.answer.display(),
            problem.folder.display()
        ))
    }
}

impl From<anyhow::Error> for Halt {
    fn from(error: anyhow::Error) -> Self {
        Self::Fault(format!("{error:#}"))
    }
}

/// A problem's own program, built.
struct Helper<'a> {
    source: &'a Source,
    program: Program,
}

impl Judge<'_> {
    /// The files of each case, in order.
    pub fn prepare(&self, problem: &Problem, remake: Remake) -> Result<Vec<CaseFiles>, Halt> {
        let needs_input = |case: &Case| {
            case.generated.is_some() && (remake == Remake::Everything || !case.input.exists())
        };
        let needs_answer = |case: &Case| remake != Remake::Nothing || !case.answer.exists();
        let unanswered = problem.cases.iter().find(|case| needs_answer(case));
        if let (Some(case), None) = (unanswered, &problem.reference) {
            return Err(match case.answer.exists() {
                true => Halt::no_reference(problem),
                false => Halt::no_answer(problem, case),
            });
        }
        let generates = problem.cases.iter().any(needs_input);
        let (generator, reference) = rayon::join(
            || self.helper(problem.generator.as_ref().filter(|_| generates)),
            || self.helper(problem.reference.as_ref().filter(|_| unanswered.is_some())),
        );
        let (generator, reference) = (generator?, reference?);
        let folder = self.sandbox.new_folder().map_err(cannot_keep)?;

        let prepare_case = |index: usize| {
            let case = &problem.cases[index];
            let mut files = CaseFiles {
                input: case.input.clone(),
                answer: case.answer.clone(),
            };
            if let (Some(generator), Some(how)) = (&generator, &case.generated)
                && needs_input(case)
            {
                files.input = folder.join(format!("{index}.in"));
                let nothing = Input::empty().map_err(cannot_keep)?;
                let run = (&how.arguments[..], GENERATOR_LIMITS, &nothing);
                self.capture(generator, run, case, &files.input)?;
            }
            if let Some(reference) = reference.as_ref().filter(|_| needs_answer(case)) {
                files.answer = folder.join(format!("{index}.out"));
                let input = data::load_input(&files.input, problem.comparison)?;
                self.capture(
                    reference,
                    (&[], problem.limits, &input),
                    case,
                    &files.answer,
                )?;
            }
            Ok(files)
        };
        let prepared = schedule::in_order(problem.cases.len(), prepare_case, Result::is_err);
        prepared.into_iter().collect()
    }

    fn helper<'a>(&self, source: Option<&'a Source>) -> Result<Option<Helper<'a>>, Halt> {
        let Some(source) = source else {
            return Ok(None);
        };
        match self.builder.build(source) {
            Ok(program) => Ok(Some(Helper { source, program })),
            Err(BuildError::Cancelled) => Err(Halt::Cancelled),
            Err(BuildError::Fault(message)) => Err(Halt::Fault(message)),
            Err(BuildError::Rejected { reason, message }) => {
                let path = source.path.display();
                // Its start names the fault; the rest quotes a source that students must not see.
                let text = message.map(|it| it.text).unwrap_or_default();
                let errors = text
                    .lines()
                    .filter(|line| line.to_lowercase().contains("error"));
                let first: String = errors
                    .take(1)
                    .map(|line| format!(" ({})", line.trim()))
                    .collect();
                Err(Halt::Fault(format!("{path}: {reason}{first}; mend it")))
            }
        }
    }

    /// Runs a helper for `case`, and keeps its output in the file `to`.
    fn capture(
        &self,
        helper: &Helper,
        (arguments, limits, input): (&[String], Limits, &Input),
        case: &Case,
        to: &Path,
    ) -> Result<(), Halt> {
        let fails = |reason: &dyn std::fmt::Display| {
            let (path, name) = (helper.source.path.display(), &case.name);
            Halt::Fault(format!(
                "{path} fails on {name}: {reason}; mend it, or that case"
            ))
        };
        let limits = helper.program.limits(limits);
        let run = match helper.program.run(self.sandbox, arguments, limits, input) {
            Err(RunError::Cancelled) => return Err(Halt::Cancelled),
            other => other.map_err(|error| fails(&error))?,
        };
        let failure = verdict::broken_limit(&run.measured, limits)
            .or_else(|| case::crashed(&helper.program, &run.measured, false));
        if let Some((_, reason)) = failure {
            return Err(fails(&reason));
        }
        let kept =
            File::create(to).and_then(|mut file| io::copy(&mut run.stdout.reader(), &mut file));
        kept.map(drop).map_err(cannot_keep)
    }
}

impl CaseFiles {
    /// Where the answer that was made here differs from the one that `case` has on disk, if any.
    pub fn contradiction(
        &self,
        problem: &Problem,
        case: &Case,
    ) -> Result<Option<Difference>, Halt> {
        if self.answer == case.answer || !case.answer.exists() {
            return Ok(None);
        }
        let made = read_whole(&self.answer)?;
        Ok(data::compare(
            &case.answer,
            || &made[..],
            problem.comparison,
        )?)
    }
}

fn read_whole(path: &Path) -> anyhow::Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| data::unreadable(path, &error))
}

fn cannot_keep(error: io::Error) -> Halt {
    Halt::Fault(crate::sandbox::work_folder_fault(&error))
}
