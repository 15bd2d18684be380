//! Makes the files that a problem's cases lack: inputs from its generators, and answers from its
//! reference. They go to the work folder, and the problem's own files are never touched here.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;

use super::generators::Generators;
use super::reference;
use crate::cache::Key;
use crate::files::text;
use crate::judge::case::checkers::Checkers;
use crate::judge::case::data::{CasePaths, DataFile, write_work_file};
use crate::judge::case::program::ProblemProgram;
use crate::judge::error::Abort;
use crate::judge::schedule;
use crate::model::{Case, GeneratorCall, Problem};
use crate::sandbox::{Input, Output};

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
            (Some(case), None) if case.has_answer || case.rules.ignores_stdout => {
                return Err(Abort::no_reference(problem));
            }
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

    pub(super) fn build_case(&self, index: usize) -> Result<CasePaths, Abort> {
        let case = &self.problem.cases[index];
        let stored = self.stored_paths(index)?;
        let Some(reference) = &self.reference else {
            if case.has_answer {
                return Ok(stored);
            }
            let answer = self.folder.join(format!("{index}.out"));
            write_work_file(io::empty(), &answer)?;
            return Ok(CasePaths {
                answer,
                answer_is_placeholder: true,
                ..stored
            });
        };
        // A reference whose answers are relied on must first agree with the samples.
        let tests_the_reference = !case.hidden && self.problem.is_native;
        if !tests_the_reference && !needs_answer(self.problem, case, self.regenerate) {
            return Ok(stored);
        }

        let mut generated = CasePaths {
            answer: self.folder.join(format!("{index}.out")),
            ..stored.clone()
        };
        for (number, file) in generated.expected_files.iter_mut().enumerate() {
            file.path = self.folder.join(format!("{index}.{number}.file"));
        }
        self.build_answer(reference, case, &generated)?;
        if reference::can_reveal_prompts(case) {
            let output = fs::read(&generated.answer).map_err(Abort::work_folder)?;
            reference::require_no_prompts(case, DataFile::on_disk(&stored.answer), &output)?;
        }
        let replaces_stored = match self.regenerate {
            Regenerate::Nothing => false,
            Regenerate::Answers => true,
            // A sample is official, so it is never rewritten.
            Regenerate::Everything => case.hidden,
        };
        if replaces_stored {
            return Ok(generated);
        }
        if !case.hidden {
            self.require_agreement_with_sample(case, &generated)?;
        }
        Ok(fill_gaps(case, stored, generated))
    }

    /// The paths of what the problem has for a case. Its input is generated if that is needed, and
    /// texts from `cases.toml` are written to files.
    fn stored_paths(&self, index: usize) -> Result<CasePaths, Abort> {
        let case = &self.problem.cases[index];
        let mut paths = CasePaths {
            input: case.input.clone(),
            answer: case.answer.clone(),
            answer_is_placeholder: false,
            expected_files: case.expected_files.clone(),
        };
        if let Some(call) = &case.generated
            && (self.regenerate == Regenerate::Everything || !case.input.exists())
        {
            paths.input = self.folder.join(format!("{index}.in"));
            self.generate_input(call, case, &paths.input)?;
        }
        if let Some(text) = &case.inline_input {
            paths.input = self.folder.join(format!("{index}.in"));
            write_work_file(text.as_bytes(), &paths.input)?;
        }
        if let Some(text) = &case.inline_answer {
            paths.answer = self.folder.join(format!("{index}.inline"));
            write_work_file(text.as_bytes(), &paths.answer)?;
        }
        Ok(paths)
    }

    fn generate_input(
        &self,
        call: &GeneratorCall,
        case: &Case,
        destination: &Path,
    ) -> Result<(), Abort> {
        let generator = self.generators.program(call)?;
        let key = Key::of(&("input", generator.source_info.run_key, &call.arguments));
        self.produce(key, &[destination], || {
            Ok(vec![self.generators.run(call, &case.name)?])
        })
    }

    /// Runs the reference on `paths.input`, and writes its answer and its files to the other paths.
    fn build_answer(
        &self,
        reference: &ProblemProgram,
        case: &Case,
        paths: &CasePaths,
    ) -> Result<(), Abort> {
        let limits = reference::limits(self.problem);
        let input = DataFile::on_disk(&paths.input);
        if let Some(interactor) = self.checkers.kind.interactor() {
            let answer = reference::interactive_answer(
                self.checkers,
                interactor,
                reference,
                limits,
                case,
                input,
            )?;
            return write_work_file(&answer[..], &paths.answer);
        }
        let stdin = input.to_stdin(&case.rules)?;
        let key = Key::of(&(
            "answer",
            reference.source_info.run_key,
            limits,
            run_key(case, &stdin)?,
        ));
        let mut destinations = vec![&*paths.answer];
        destinations.extend(paths.expected_files.iter().map(|file| &*file.path));
        self.produce(key, &destinations, || {
            reference::outputs(reference, case, limits, &stdin)
        })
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
            "the reference contradicts {disagreement}; a sample is official, so fix the reference"
        );
        if self.problem.kind.checkers().is_empty() {
            message += ", or add a checker if both are right";
        }
        Err(Abort::Fault(message))
    }

    /// Writes one of `run`'s outputs to each destination. They come from the cache if that is allowed.
    fn produce(
        &self,
        key: Key,
        destinations: &[&Path],
        run: impl FnOnce() -> Result<Vec<Output>, Abort>,
    ) -> Result<(), Abort> {
        let cache =
            (self.regenerate != Regenerate::Everything).then_some(self.checkers.judge.cache);
        let key_of = |index: usize| Key::of(&(key, index));
        let cached: Option<Vec<_>> = (0..destinations.len())
            .map(|index| cache?.load_blob(key_of(index)))
            .collect();
        if let Some(cached) = cached {
            return cached
                .into_iter()
                .zip(destinations)
                .try_for_each(|(content, path)| write_work_file(content, path));
        }
        for (index, (output, path)) in run()?.iter().zip(destinations).enumerate() {
            if let Some(cache) = cache {
                cache.store_blob(key_of(index), |entry| {
                    io::copy(&mut output.reader(), entry).map(drop)
                });
            }
            write_work_file(output.reader(), path)?;
        }
        Ok(())
    }
}

/// Takes from `generated` only the files that the problem does not store.
fn fill_gaps(case: &Case, mut stored: CasePaths, generated: CasePaths) -> CasePaths {
    if !case.has_answer {
        stored.answer = generated.answer;
    }
    for (stored, generated) in stored
        .expected_files
        .iter_mut()
        .zip(generated.expected_files)
    {
        if !stored.path.exists() {
            *stored = generated;
        }
    }
    stored
}

/// A digest of all that `case` contributes to a run: its input, its files and its rules.
fn run_key(case: &Case, stdin: &Input) -> Result<Key, Abort> {
    let input = Key::of_stream(stdin.reader()).map_err(Abort::work_folder)?;
    let mut provided = Vec::new();
    for file in &case.provided_files {
        let content = text::open(&file.path).and_then(Key::of_stream);
        provided.push((
            &file.name,
            content.map_err(|error| Abort::Fault(text::unreadable_message(&file.path, &error)))?,
        ));
    }
    let collected: Vec<_> = case.expected_files.iter().map(|file| &file.name).collect();
    Ok(Key::of(&(
        input,
        provided,
        collected,
        format!("{:?}", case.rules),
    )))
}

/// Whether the reference has to produce the answer to `case`, or a file that it expects.
fn needs_answer(problem: &Problem, case: &Case, regenerate: Regenerate) -> bool {
    // An interactive problem with no reference is judged with empty answers.
    let has_empty_answers = problem.kind.interactor().is_some() && problem.reference.is_none();
    problem.kind.uses_answers()
        && !has_empty_answers
        && (regenerate != Regenerate::Nothing || case.needs_reference())
}
