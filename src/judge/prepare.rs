//! Makes what a problem lacks: inputs from its generator, and answers from its reference.
//! All goes to the work folder; the problem's own files are never touched here.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::data::{self, CaseFiles, Data};
use super::helper::{Call, Helper};
use super::{Judge, schedule};
use crate::check::{Difference, Mismatch};
use crate::model::{Case, Limits, MIB, Problem};
use crate::sandbox::Input;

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
    /// With every program really run, and nothing taken from the cache but builds.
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

    pub(super) fn work_folder(error: io::Error) -> Self {
        Self::Fault(crate::sandbox::work_folder_fault(&error))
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

impl Judge<'_> {
    /// The files of each case, in order.
    pub fn prepare(&self, problem: &Problem, remake: Remake) -> Result<Vec<CaseFiles>, Halt> {
        let needs_input = |case: &Case| {
            case.generated.is_some() && (remake == Remake::Everything || !case.input.exists())
        };
        let needs_answer = |case: &Case| remake != Remake::Nothing || !case.has_answer;
        let unanswered = problem.cases.iter().find(|case| needs_answer(case));
        if let (Some(case), None) = (unanswered, &problem.reference) {
            return Err(match case.has_answer {
                true => Halt::no_reference(problem),
                false => Halt::no_answer(problem, case),
            });
        }
        let generates = problem.cases.iter().any(needs_input);
        let [generator, reference] = [
            (&problem.generator, generates),
            (&problem.reference, unanswered.is_some()),
        ]
        .map(|(source, is_needed)| source.as_ref().filter(|_| is_needed))
        .map(|source| source.map(|it| Helper::new(*self, it, remake != Remake::Everything)));
        let (generator, reference) = (generator.transpose()?, reference.transpose()?);
        let folder = self.sandbox.new_folder().map_err(Halt::work_folder)?;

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
                let call = Call {
                    case: &case.name,
                    arguments: &how.arguments,
                    limits: GENERATOR_LIMITS,
                    input: Input::empty().map_err(Halt::work_folder)?,
                };
                generator.capture(&call, &files.input)?;
            }
            // A reference whose answers are relied on must first agree with the samples.
            if let Some(reference) = reference
                .as_ref()
                .filter(|_| !case.hidden || needs_answer(case))
            {
                files.answer = folder.join(format!("{index}.out"));
                let call = Call {
                    case: &case.name,
                    arguments: &[],
                    limits: problem.limits,
                    input: Data::at(&files.input).as_input(problem.comparison)?,
                };
                reference.capture(&call, &files.answer)?;
                if !case.hidden && remake != Remake::Answers && case.has_answer {
                    files.check_sample(problem, case)?;
                    files.answer = case.answer.clone();
                }
            }
            Ok(files)
        };
        let prepared = schedule::in_order(problem.cases.len(), prepare_case, Result::is_err);
        prepared.into_iter().collect()
    }
}

impl CaseFiles {
    fn check_sample(&self, problem: &Problem, case: &Case) -> Result<(), Halt> {
        let Some(difference) = self.contradiction(problem, case)? else {
            return Ok(());
        };
        let how = match difference.mismatch {
            Mismatch::Token { expected, output } => {
                let [expected, output] =
                    [expected, output].map(|it| it.unwrap_or("nothing".into()));
                format!("the sample has {expected}, the reference prints {output}")
            }
            Mismatch::Layout | Mismatch::Bytes => "spaces or line breaks differ".into(),
        };
        Err(Halt::Fault(format!(
            "the reference contradicts {}:{}: {how}; a sample is official, so mend the reference",
            case.answer.display(),
            difference.in_expected.line
        )))
    }

    /// Where the answer that was made here differs from the one that `case` has on disk, if any.
    pub fn contradiction(
        &self,
        problem: &Problem,
        case: &Case,
    ) -> Result<Option<Difference>, Halt> {
        if self.answer == case.answer || !case.has_answer {
            return Ok(None);
        }
        let made = read_whole(&self.answer)?;
        Ok(Data::at(&case.answer).compare(|| &made[..], problem.comparison)?)
    }
}

fn read_whole(path: &Path) -> anyhow::Result<Vec<u8>> {
    std::fs::read(path).map_err(|error| data::unreadable(path, &error))
}
