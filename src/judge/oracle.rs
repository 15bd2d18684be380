//! Judges inputs that are no cases of the problem: whether they are legal, what the answer is, and
//! what a submission makes of them. Nothing here is cached but builds.

use std::path::Path;

use super::case::data::{Data, bytes_of};
use super::case::program::ProblemProgram;
use super::case::runner::CaseRunner;
use super::error::Abort;
use super::prepare::PreparedProblem;
use super::prepare::case_files::{Generators, answer_in_dialogue, reference_limits};
use super::prepare::validate::validation_error;
use crate::check::excerpt;
use crate::language::{BuildError, Program, SourceInfo};
use crate::model::{
    Case, CaseReport, Excerpt, Generated, Limits, Problem, ProblemKind, Source, Verdict, Visibility,
};
use crate::sandbox::Input;
use crate::sandbox::rerun::NEAR_MISS_FACTOR;

/// So many samples must bear the reference out before it is trusted.
const SAMPLES_CHECKED: usize = 10;
const QUOTED_LINES: usize = 5;

pub struct Oracle<'a> {
    ready: &'a PreparedProblem<'a>,
    reference: ProblemProgram<'a>,
    /// Each with its place among the problem's.
    validators: Vec<(usize, ProblemProgram<'a>)>,
    generators: Generators<'a>,
    /// The last one, whose rules are as a rule the widest, under another name and not hidden.
    case: Case,
    pub warnings: Vec<String>,
}

/// A submission, built.
pub struct BuiltSubmission<'a> {
    oracle: &'a Oracle<'a>,
    source_info: SourceInfo,
    program: Program,
}

pub struct Uncompiled {
    pub reason: String,
    pub message: Option<Excerpt>,
}

/// A package that names no reference has accepted solutions.
fn references(problem: &Problem) -> impl Iterator<Item = &Source> {
    let accepted = problem
        .solutions
        .iter()
        .filter(|it| it.name.starts_with("accepted/"));
    problem
        .reference
        .iter()
        .chain(accepted.flat_map(|it| &it.source))
}

impl<'a> Oracle<'a> {
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        references(problem)
            .next()
            .is_none()
            .then(|| Abort::no_reference(problem).to_string())
    }

    pub fn new(ready: &'a PreparedProblem<'a>) -> Result<Self, Abort> {
        let (judge, problem) = (ready.checkers.judge, ready.problem);
        let installed = references(problem).find(|it| judge.builder.require(&it.language).is_ok());
        let reference = installed
            .or(references(problem).next())
            .ok_or_else(|| Abort::no_reference(problem))?;
        let (mut validators, mut warnings) = (Vec::new(), Vec::new());
        for (at, validator) in problem.validators.iter().enumerate() {
            match judge.runnable(&validator.source) {
                Ok(source) => validators.push((at, ProblemProgram::new(judge, source)?)),
                Err(reason) => warnings.push(format!(
                    "the validator {} was not run: {reason}",
                    validator.name
                )),
            }
        }
        Ok(Self {
            ready,
            reference: ProblemProgram::new(judge, reference)?,
            validators,
            generators: Generators::new(judge, problem),
            case: Case {
                name: "a generated input".into(),
                hidden: false,
                ..problem.cases.last().cloned().unwrap_or_default()
            },
            warnings,
        })
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    /// As a program would be fed them.
    pub fn stored_inputs(
        &self,
        is_wanted: impl Fn(&Case) -> bool,
    ) -> impl Iterator<Item = Result<(&Case, Vec<u8>), Abort>> {
        let wanted = self.ready.cases.iter().filter(move |it| is_wanted(it.case));
        wanted.map(|it| {
            Ok((
                it.case,
                bytes_of(it.data()[0].as_input(it.case.rules.comparison)?.reader())?,
            ))
        })
    }

    pub fn generate(&self, how: &Generated) -> Result<Vec<u8>, Abort> {
        let name = format!("the arguments {}", how.arguments.join(" "));
        let output = self.generators.output(how, &name)?;
        bytes_of(self.as_input(&bytes_of(output.reader())?)?.reader())
    }

    /// What a validator program has against the input, if any has.
    pub fn validation_error(&self, input: &[u8]) -> Result<Option<String>, Abort> {
        for (at, helper) in &self.validators {
            let validator = &self.ready.problem.validators[*at];
            if let Some(message) =
                validation_error(helper, validator, *at, &self.case, held(input))?
            {
                let said = if message.is_empty() {
                    message
                } else {
                    format!(" ({message})")
                };
                return Ok(Some(format!("{} rejects them all{said}", validator.name)));
            }
        }
        Ok(None)
    }

    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>, Abort> {
        let (checkers, case) = (&self.ready.checkers, &self.case);
        let limits = reference_limits(self.ready.problem);
        let answer = match &checkers.kind {
            ProblemKind::Interactive { checkers, .. } if checkers.is_empty() => Ok(Vec::new()),
            ProblemKind::Interactive { interactor, .. } => answer_in_dialogue(
                checkers,
                interactor,
                &self.reference,
                limits,
                case,
                held(input),
            ),
            ProblemKind::Compare | ProblemKind::Checked(_) => (self.reference.output(
                &case.rules.program_arguments,
                limits,
                &self.as_input(input)?,
                &case.name,
            ))
            .and_then(|it| bytes_of(it.reader())),
        };
        answer.map_err(|abort| quoting(abort, input))
    }

    fn as_input(&self, input: &[u8]) -> Result<Input, Abort> {
        Ok(held(input).as_input(self.case.rules.comparison)?)
    }

    /// Builds the problem's own programs beside it.
    pub fn contender(
        &'a self,
        source: &Source,
    ) -> Result<Result<BuiltSubmission<'a>, Uncompiled>, Abort> {
        let builder = self.ready.checkers.judge.builder;
        let build = || {
            let source_info = builder.inspect(source).map_err(|error| (error, None))?;
            match builder.build(&source_info, &[source]) {
                Ok(program) => Ok(BuiltSubmission {
                    oracle: self,
                    source_info,
                    program,
                }),
                Err(error) => Err((error, Some(Box::new(source_info)))),
            }
        };
        let (built, checked) = rayon::join(build, || self.check_reference());
        checked?;
        match built {
            Ok(contender) => Ok(Ok(contender)),
            Err((BuildError::Cancelled, _)) => Err(Abort::Cancelled),
            Err((BuildError::Fault(reason), _)) => Err(Abort::Fault(reason)),
            Err((BuildError::Rejected { reason, message }, source_info)) => Ok(Err(Uncompiled {
                reason,
                message: source_info.and_then(|it| it.compiler_message(&message)),
            })),
        }
    }

    fn check_reference(&self) -> Result<(), Abort> {
        self.ready.checkers.build()?;
        // Built here, and not by whichever thread first needs one while the others wait.
        self.validators
            .iter()
            .try_for_each(|it| it.1.program().map(drop))?;
        self.reference.program()?;
        let samples = self
            .ready
            .cases
            .iter()
            .filter(|it| !it.case.hidden && it.case.has_answer);
        for sample in samples.take(SAMPLES_CHECKED) {
            self.check_reference_on(sample.case, sample.data())?;
        }
        Ok(())
    }

    /// A checker or an interactor that rejects the reference too shows nothing of a submission.
    pub fn check_jury(&self, input: &[u8], answer: &[u8]) -> Result<(), Abort> {
        if self.ready.problem.kind.uses_builtin_comparison() {
            return Ok(());
        }
        (self.check_reference_on(&self.case, [held(input), held(answer)]))
            .map_err(|abort| quoting(abort, input))
    }

    fn check_reference_on(&self, case: &Case, data: [Data; 2]) -> Result<(), Abort> {
        let limits = reference_limits(self.ready.problem);
        let trial = self.trial(
            self.reference.program()?,
            &self.reference.source_info,
            limits,
            true,
        );
        let (report, _) = trial.run(case, data).ok_or(Abort::Cancelled)?;
        match report.verdict {
            Verdict::Accepted => Ok(()),
            _ => Err(self.reference.fails(&case.name, &report.reason)),
        }
    }

    fn trial(
        &'a self,
        program: &'a Program,
        source_info: &'a SourceInfo,
        limits: Limits,
        has_allowance: bool,
    ) -> CaseRunner<'a> {
        CaseRunner {
            checkers: &self.ready.checkers,
            program,
            source_info,
            limits: program.limits(limits, has_allowance),
            kill_factor: NEAR_MISS_FACTOR,
            visibility: Visibility::SamplesOnly,
        }
    }
}

impl BuiltSubmission<'_> {
    pub fn run(&self, input: &[u8], answer: &[u8]) -> Result<CaseReport, Abort> {
        let Oracle { ready, case, .. } = self.oracle;
        let trial = self.oracle.trial(
            &self.program,
            &self.source_info,
            ready.limits,
            ready.problem.has_allowances,
        );
        match trial
            .run(case, [held(input), held(answer)])
            .ok_or(Abort::Cancelled)?
            .0
        {
            report if report.verdict == Verdict::JudgeError => {
                Err(quoting(Abort::Fault(report.reason), input))
            }
            report => Ok(report),
        }
    }
}

fn held(bytes: &[u8]) -> Data<'_> {
    Data {
        path: Path::new("a generated input"),
        held: Some(bytes),
    }
}

/// The input is in no file, so the message has to show it.
fn quoting(abort: Abort, input: &[u8]) -> Abort {
    match (abort, excerpt::start(input, QUOTED_LINES)) {
        (Abort::Fault(reason), Ok(start)) => Abort::Fault(format!(
            "{reason}. If that input is not legal, rule it out in input.spec or a validator. It {}: {}",
            if start.truncated { "starts" } else { "is" },
            start.text.trim_end().replace('\n', " / ")
        )),
        (abort, _) => abort,
    }
}
