//! Makes what a problem lacks: inputs from its generators, and answers from its reference.
//! All goes to the work folder; the problem's own files are never touched here.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rayon::prelude::*;

use crate::cache::Key;
use crate::check::Mismatch;
use crate::judge::case::checkers::{Checker, Checkers};
use crate::judge::case::data::{CaseFiles, Data, save};
use crate::judge::case::interact::InteractiveRun;
use crate::judge::case::program::ProblemProgram;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::judge::schedule;
use crate::language::RunOptions;
use crate::model::{Case, Generated, Limits, MIB, Problem, ProblemKind, Verdict};
use crate::sandbox::{Input, Output};

/// For generators and validators, and for the reference of a package that is not the user's to mend.
pub const GENEROUS: Limits = Limits {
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

pub struct CaseFileBuilder<'a> {
    judge: JudgeContext<'a>,
    problem: &'a Problem,
    checkers: &'a Checkers<'a>,
    remake: Remake,
    folder: PathBuf,
}

impl<'a> CaseFileBuilder<'a> {
    pub fn new(
        problem: &'a Problem,
        checkers: &'a Checkers<'a>,
        remake: Remake,
    ) -> Result<Self, Abort> {
        let judge = checkers.judge;
        let folder = judge.sandbox.new_folder().map_err(Abort::work_folder)?;
        Ok(Self {
            judge,
            problem,
            checkers,
            remake,
            folder,
        })
    }

    /// The files of each case, in order.
    pub fn all(&self) -> Result<Vec<CaseFiles>, Abort> {
        let problem = self.problem;
        let unanswered = problem.cases.iter().find(|case| self.needs_answer(case));
        if let (Some(case), None) = (unanswered, &problem.reference) {
            return Err(match case.has_answer {
                true => Abort::no_reference(problem),
                false => Abort::no_answer(problem, case),
            });
        }
        let reference = problem.reference.as_ref().filter(|_| unanswered.is_some());
        let reference = reference
            .map(|it| ProblemProgram::new(self.judge, it))
            .transpose()?;
        let generators = Generators::new(self.judge, problem);

        let make = |index: usize| self.case(index, &generators, reference.as_ref());
        // A case of each generator's first, so that they are built side by side.
        let first_of = |at| {
            problem
                .cases
                .iter()
                .position(|it| it.generated.as_ref().is_some_and(|it| it.generator == at))
        };
        let firsts: Vec<_> = (0..problem.generators.len()).filter_map(first_of).collect();
        let early: Vec<_> = firsts
            .par_iter()
            .with_max_len(1)
            .map(|&index| make(index))
            .collect();
        let make = |index| {
            firsts
                .iter()
                .position(|it| *it == index)
                .map_or_else(|| make(index), |at| early[at].clone())
        };
        schedule::in_order(problem.cases.len(), make, Result::is_err)
            .into_iter()
            .collect()
    }

    /// An interactor needs none, unless a checker compares what it notes down.
    fn needs_answer(&self, case: &Case) -> bool {
        let is_used = match &self.problem.kind {
            ProblemKind::Compare | ProblemKind::Checked(_) => true,
            ProblemKind::Interactive { checkers, .. } => {
                !checkers.is_empty() && self.problem.reference.is_some()
            }
        };
        is_used && (self.remake != Remake::Nothing || !case.has_answer)
    }

    fn case(
        &self,
        index: usize,
        generators: &Generators,
        reference: Option<&ProblemProgram>,
    ) -> Result<CaseFiles, Abort> {
        let case = &self.problem.cases[index];
        let mut files = CaseFiles {
            input: case.input.clone(),
            answer: case.answer.clone(),
            is_blank: false,
        };
        if let Some(how) = &case.generated
            && (self.remake == Remake::Everything || !case.input.exists())
        {
            let generator = generators.of(how)?;
            files.input = self.folder.join(format!("{index}.in"));
            let nothing = Input::empty().map_err(Abort::work_folder)?;
            self.capture(
                generator,
                &how.arguments,
                GENEROUS,
                &nothing,
                case,
                &files.input,
            )?;
        }
        let made = self.folder.join(format!("{index}.out"));
        match reference {
            // A reference whose answers are relied on must first agree with the samples.
            Some(reference)
                if self.needs_answer(case) || !case.hidden && self.problem.is_native =>
            {
                self.answer(reference, case, &files.input, &made)?;
                let made = CaseFiles {
                    input: files.input.clone(),
                    answer: made,
                    is_blank: false,
                };
                if case.hidden || !case.has_answer || self.remake == Remake::Answers {
                    return Ok(made);
                }
                if let Some(how) = made.contradiction(self.checkers, case)? {
                    let path = case.answer.display();
                    let or = match self.problem.kind.checkers() {
                        [] => ", or add a checker if both are right",
                        _ => "",
                    };
                    return Err(Abort::Fault(format!(
                        "the reference contradicts {path}{how}; a sample is official, so mend the reference{or}"
                    )));
                }
            }
            None if !case.has_answer => {
                save(io::empty(), &made)?;
                (files.answer, files.is_blank) = (made, true);
            }
            _ => {}
        }
        Ok(files)
    }

    fn answer(
        &self,
        reference: &ProblemProgram,
        case: &Case,
        input: &Path,
        to: &Path,
    ) -> Result<(), Abort> {
        let limits = reference_limits(self.problem);
        let arguments = &case.rules.program_arguments;
        let Some(interactor) = self.checkers.kind.interactor() else {
            let input = Data::at(input).as_input(case.rules.comparison)?;
            return self.capture(reference, arguments, limits, &input, case, to);
        };
        let answer = answer_in_dialogue(
            self.checkers,
            interactor,
            reference,
            limits,
            case,
            Data::at(input),
        )?;
        save(&answer[..], to)
    }

    /// Keeps a helper's output in the file `to`.
    fn capture(
        &self,
        helper: &ProblemProgram,
        arguments: &[String],
        limits: Limits,
        input: &Input,
        case: &Case,
        to: &Path,
    ) -> Result<(), Abort> {
        let cache = (self.remake != Remake::Everything).then_some(self.judge.cache);
        let digest = Key::of_stream(input.reader()).map_err(Abort::work_folder)?;
        let key = Key::of(&(helper.source_info.run_key, arguments, limits, digest));
        if let Some(earlier) = cache.and_then(|it| it.load(key)) {
            return save(earlier, to);
        }
        let output = helper.output(arguments, limits, input, &case.name)?;
        if let Some(cache) = cache {
            cache.store(key, |entry| io::copy(&mut output.reader(), entry).map(drop));
        }
        save(output.reader(), to)
    }
}

/// A problem's generators. One that is broken is a fault only when it is needed.
pub struct Generators<'a>(Vec<Result<ProblemProgram<'a>, Abort>>);

impl<'a> Generators<'a> {
    pub fn new(judge: JudgeContext<'a>, problem: &'a Problem) -> Self {
        Self(
            problem
                .generators
                .iter()
                .map(|it| ProblemProgram::new(judge, it))
                .collect(),
        )
    }

    fn of(&self, how: &Generated) -> Result<&ProblemProgram<'a>, Abort> {
        self.0[how.generator].as_ref().map_err(Abort::clone)
    }

    /// It is really run, whatever the cache holds.
    pub fn output(&self, how: &Generated, case: &str) -> Result<Output, Abort> {
        let nothing = Input::empty().map_err(Abort::work_folder)?;
        self.of(how)?
            .output(&how.arguments, GENEROUS, &nothing, case)
    }
}

pub fn reference_limits(problem: &Problem) -> Limits {
    if problem.is_native {
        problem.limits
    } else {
        GENEROUS
    }
}

/// What the interactor notes down of its dialogue with the reference.
pub fn answer_in_dialogue(
    checkers: &Checkers,
    interactor: &Checker,
    reference: &ProblemProgram,
    limits: Limits,
    case: &Case,
    input: Data,
) -> Result<Vec<u8>, Abort> {
    let program = reference.program()?;
    let call = RunOptions {
        arguments: case.rules.program_arguments.clone(),
        ..RunOptions::under(program.limits(limits, true))
    };
    let files = [
        input,
        Data {
            held: Some(b""),
            ..input
        },
    ];
    let partners = InteractiveRun {
        checkers,
        interactor,
        program,
        call: &call,
        case,
        files,
    };
    let interaction = partners
        .interact(false)?
        .map_err(|error| reference.unable(&case.name, error))?;
    match interaction.finding {
        Some(finding) if finding.verdict == Verdict::Accepted => {
            std::fs::read(interaction.checker_dir.output()).map_err(Abort::work_folder)
        }
        Some(finding) if finding.verdict == Verdict::JudgeError => Err(Abort::Fault(finding.fault)),
        Some(_) => Err(reference.fails(&case.name, "the interactor does not accept it")),
        None => Err(reference.fails(
            &case.name,
            &reference
                .failure(&interaction.measured, &call)?
                .unwrap_or_default(),
        )),
    }
}

impl CaseFiles {
    /// How the answer that was made here differs from the one that `case` has on disk, if it does,
    /// in words that follow that file's name.
    pub fn contradiction(&self, checkers: &Checkers, case: &Case) -> Result<Option<String>, Abort> {
        if self.answer == case.answer || !case.has_answer {
            return Ok(None);
        }
        let made = std::fs::read(&self.answer).map_err(Abort::work_folder)?;
        if !checkers.kind.checkers().is_empty() {
            let finding = checkers.check(
                case,
                [Data::at(&self.input), Data::at(&case.answer)],
                &made[..],
            )?;
            return match finding.verdict {
                Verdict::Accepted => Ok(None),
                Verdict::JudgeError => Err(Abort::Fault(finding.fault)),
                _ => Ok(Some(": the checker does not accept its output".into())),
            };
        }
        let difference = Data::at(&case.answer).compare(|| &made[..], case.rules.comparison)?;
        Ok(difference.map(|difference| {
            let how = match difference.mismatch {
                Mismatch::Token { expected, output } => {
                    let [expected, output] =
                        [expected, output].map(|it| it.unwrap_or("nothing".into()));
                    format!("the sample has {expected}, the reference prints {output}")
                }
                Mismatch::Layout | Mismatch::Bytes => "spaces or line breaks differ".into(),
            };
            format!(":{}: {how}", difference.in_expected.line)
        }))
    }
}
