//! Makes the files that a problem's cases lack: inputs from its generators, and answers from its
//! reference. They go to the work folder, and the problem's own files are never touched here.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::generators::{GENEROUS_LIMITS, Generators};
use super::reference;
use crate::cache::Key;
use crate::judge::case::checkers::Checkers;
use crate::judge::case::data::{CasePaths, DataFile, write_work_file};
use crate::judge::case::program::ProblemProgram;
use crate::judge::error::Abort;
use crate::judge::schedule;
use crate::model::{Case, Limits, Problem, ProblemKind};
use crate::sandbox::Input;

/// Which files are generated even though the problem has them.
#[derive(Clone, Copy, PartialEq)]
pub enum Regenerate {
    Nothing,
    Answers,
    /// Inputs and answers. Every program is really run, and only builds come from the cache.
    Everything,
}

/// Makes the missing files of one problem.
pub struct CaseFileBuilder<'a> {
    problem: &'a Problem,
    checkers: &'a Checkers<'a>,
    regenerate: Regenerate,
    generators: Generators<'a>,
    /// The reference solution. It is `None` if no case needs an answer from it.
    reference: Option<ProblemProgram<'a>>,
    /// The folder that the new files go to.
    folder: PathBuf,
}

impl<'a> CaseFileBuilder<'a> {
    pub fn new(
        problem: &'a Problem,
        checkers: &'a Checkers<'a>,
        regenerate: Regenerate,
    ) -> Result<Self, Abort> {
        let judge = checkers.judge;
        let folder = judge.sandbox.new_folder().map_err(Abort::work_folder)?;
        let unanswered = problem
            .cases
            .iter()
            .find(|case| needs_answer(problem, case, regenerate));
        let reference = match (unanswered, &problem.reference) {
            (None, _) => None,
            (Some(_), Some(source)) => Some(ProblemProgram::new(judge, source)?),
            (Some(case), None) if case.has_answer => return Err(Abort::no_reference(problem)),
            (Some(case), None) => return Err(Abort::no_answer(problem, case)),
        };
        Ok(Self {
            problem,
            checkers,
            regenerate,
            generators: Generators::new(judge, problem),
            reference,
            folder,
        })
    }

    /// Makes what is missing, and returns the paths of each case in order.
    pub fn build_all(&self) -> Result<Vec<CasePaths>, Abort> {
        // One case of each generator goes first, so that the generators are compiled in parallel.
        let first_cases: Vec<_> = (0..self.problem.generators.len())
            .filter_map(|generator| self.first_case_of(generator))
            .collect();
        let built_early: HashMap<_, _> = first_cases
            .par_iter()
            .with_max_len(1)
            .map(|&index| (index, self.build_case(index)))
            .collect();
        let build = |index| match built_early.get(&index) {
            Some(paths) => paths.clone(),
            None => self.build_case(index),
        };
        schedule::in_order(self.problem.cases.len(), build, Result::is_err)
            .into_iter()
            .collect()
    }

    fn first_case_of(&self, generator: usize) -> Option<usize> {
        self.problem.cases.iter().position(|case| {
            case.generated
                .as_ref()
                .is_some_and(|call| call.generator == generator)
        })
    }

    fn build_case(&self, index: usize) -> Result<CasePaths, Abort> {
        let case = &self.problem.cases[index];
        let stored = CasePaths {
            input: self.build_input(index)?,
            answer: case.answer.clone(),
            answer_is_placeholder: false,
        };
        let generated = CasePaths {
            answer: self.folder.join(format!("{index}.out")),
            ..stored.clone()
        };
        let Some(reference) = &self.reference else {
            if case.has_answer {
                return Ok(stored);
            }
            write_work_file(io::empty(), &generated.answer)?;
            return Ok(CasePaths {
                answer_is_placeholder: true,
                ..generated
            });
        };
        // A reference whose answers are relied on must first agree with the samples.
        let tests_the_reference = !case.hidden && self.problem.is_native;
        if !tests_the_reference && !needs_answer(self.problem, case, self.regenerate) {
            return Ok(stored);
        }
        self.build_answer(reference, case, &generated)?;
        if case.hidden || !case.has_answer || self.regenerate == Regenerate::Answers {
            return Ok(generated);
        }
        self.require_agreement_with_sample(case, &generated)?;
        Ok(stored)
    }

    /// Generates a case's input if that is needed, and returns where the input is.
    fn build_input(&self, index: usize) -> Result<PathBuf, Abort> {
        let case = &self.problem.cases[index];
        match &case.generated {
            Some(call) if self.regenerate == Regenerate::Everything || !case.input.exists() => {
                let generator = self.generators.program(call)?;
                let path = self.folder.join(format!("{index}.in"));
                let stdin = Input::empty().map_err(Abort::work_folder)?;
                self.save_output(
                    generator,
                    &call.arguments,
                    GENEROUS_LIMITS,
                    &stdin,
                    case,
                    &path,
                )?;
                Ok(path)
            }
            _ => Ok(case.input.clone()),
        }
    }

    /// Runs the reference on `paths.input`, and writes the answer to `paths.answer`.
    fn build_answer(
        &self,
        reference: &ProblemProgram,
        case: &Case,
        paths: &CasePaths,
    ) -> Result<(), Abort> {
        let limits = reference::limits(self.problem);
        let input = DataFile::on_disk(&paths.input);
        match &self.checkers.kind {
            ProblemKind::Compare | ProblemKind::Checked(_) => {
                let stdin = input.to_stdin(case.rules.comparison)?;
                let arguments = &case.rules.program_arguments;
                self.save_output(reference, arguments, limits, &stdin, case, &paths.answer)
            }
            ProblemKind::Interactive { interactor, .. } => {
                let answer = reference::interactive_answer(
                    self.checkers,
                    interactor,
                    reference,
                    limits,
                    case,
                    input,
                )?;
                write_work_file(&answer[..], &paths.answer)
            }
        }
    }

    fn require_agreement_with_sample(
        &self,
        case: &Case,
        generated: &CasePaths,
    ) -> Result<(), Abort> {
        let Some(disagreement) = reference::disagreement(self.checkers, case, generated)? else {
            return Ok(());
        };
        let mut message = format!(
            "the reference contradicts {disagreement}; a sample is official, so mend the reference"
        );
        if self.problem.kind.checkers().is_empty() {
            message += ", or add a checker if both are right";
        }
        Err(Abort::Fault(message))
    }

    /// Writes what `program` prints to the file `destination`, from the cache if that is allowed.
    fn save_output(
        &self,
        program: &ProblemProgram,
        arguments: &[String],
        limits: Limits,
        stdin: &Input,
        case: &Case,
        destination: &Path,
    ) -> Result<(), Abort> {
        let cache =
            (self.regenerate != Regenerate::Everything).then_some(self.checkers.judge.cache);
        let input_key = Key::of_stream(stdin.reader()).map_err(Abort::work_folder)?;
        let key = Key::of(&(program.source_info.run_key, arguments, limits, input_key));
        if let Some(cached) = cache.and_then(|cache| cache.load_blob(key)) {
            return write_work_file(cached, destination);
        }
        let output = program.output(arguments, limits, stdin, &case.name)?;
        if let Some(cache) = cache {
            cache.store_blob(key, |entry| io::copy(&mut output.reader(), entry).map(drop));
        }
        write_work_file(output.reader(), destination)
    }
}

/// Whether the reference has to produce the answer to `case`.
fn needs_answer(problem: &Problem, case: &Case, regenerate: Regenerate) -> bool {
    let uses_answers = match &problem.kind {
        ProblemKind::Compare | ProblemKind::Checked(_) => true,
        // An interactor needs no answer, unless a checker compares what the interactor wrote.
        ProblemKind::Interactive { checkers, .. } => {
            !checkers.is_empty() && problem.reference.is_some()
        }
    };
    uses_answers && (regenerate != Regenerate::Nothing || !case.has_answer)
}
