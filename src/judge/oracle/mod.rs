//! Judges generated inputs, which are not among a problem's cases. The oracle says whether an input
//! is valid, what its answer is, and what verdict a submission gets on it.
//!
//! The search for counterexamples is built on this. Only builds are cached here.
//!
//! Where the cases call functions, an "input" is the expression of a call.

mod answers;
mod cache_key;
mod generated;
mod submission;

use std::borrow::Cow;

use self::generated::{GENERATED_INPUT, in_memory};
use super::case::data::read_all;
use super::case::prepared::PreparedCase;
use super::case::program::ProblemProgram;
use super::case::result::CaseResult;
use super::case::runner::{CaseRunner, RunSettings};
use super::error::Abort;
use super::prepare::PreparedProblem;
use super::prepare::generators::Generators;
use super::prepare::validate::{RunnableValidator, SkippedValidator, Validators};
use super::schedule::in_order;
use crate::language::{Program, SourceInfo};
use crate::model::{
    Case, FunctionCall, GeneratorCall, Problem, Source, Validator, Verdict, Visibility,
};

pub use submission::{BuildOutcome, BuiltSubmission, CompileError};

/// A problem's reference, validators and generators, ready to be run on any input.
pub struct Oracle<'a> {
    prepared: &'a PreparedProblem<'a>,
    reference: ProblemProgram<'a>,
    validators: Vec<RunnableValidator<'a>>,
    generators: Generators<'a>,
    /// The case that a generated input is judged as. It copies the rules of [`template_case`], and it
    /// is not hidden.
    case: Case,
    pub warnings: Vec<String>,
}

/// One of the problem's cases, with its input as a program would read it.
pub struct StoredInput<'a> {
    pub case: &'a Case,
    pub bytes: Vec<u8>,
}

impl<'a> Oracle<'a> {
    /// Why generated inputs cannot be judged for this kind of problem, if they cannot.
    pub fn unsupported(problem: &Problem) -> Option<String> {
        if problem
            .cases
            .iter()
            .any(|case| case.rules.max_passes.is_some())
        {
            return Some(format!(
                "{} cannot be searched for counterexamples: it is a multi-pass problem, so the reference cannot supply the answer to a new input",
                problem.folder.display()
            ));
        }
        template_case(problem).is_none().then(|| {
            format!(
                "{} cannot be searched for counterexamples: the grader generates only standard input or only a call, and its test cases also need arguments, files, both an input and a call, or an error as the result",
                problem.folder.display()
            )
        })
    }

    /// What the problem needs before it can have an oracle, if anything.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        let has_reference = reference_candidates(problem).next().is_some();
        (!has_reference).then(|| Abort::no_reference(problem).to_string())
    }

    pub fn new(prepared: &'a PreparedProblem<'a>) -> Result<Self, Abort> {
        let PreparedProblem { judge, problem, .. } = *prepared;
        let reference = reference_candidates(problem)
            .find(|source| judge.builder.require(&source.language).is_ok())
            .or(reference_candidates(problem).next())
            .ok_or_else(|| Abort::no_reference(problem))?;
        let validators = Validators::new(judge, problem)?;
        let skipped_validators = validators.skipped.iter().map(SkippedValidator::warning);
        let mut case = Case {
            name: GENERATED_INPUT.into(),
            hidden: false,
            description: String::new(),
            ..template_case(problem).cloned().unwrap_or_default()
        };
        if problem.is_native {
            // A generated input is in no group until it is saved.
            case.validator_arguments.clear();
        }
        Ok(Self {
            prepared,
            reference: ProblemProgram::new(judge, reference)?,
            validators: validators.runnable,
            generators: Generators::new(judge, problem),
            case,
            warnings: skipped_validators
                .chain(stand_in_warning(problem, reference))
                .collect(),
        })
    }

    pub fn problem(&self) -> &'a Problem {
        self.prepared.problem
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    pub fn calls_functions(&self) -> bool {
        self.case.rules.call.is_some()
    }

    /// The case that `input` is judged as, and its standard input.
    fn case_for<'i>(&self, input: &'i [u8]) -> (Cow<'_, Case>, &'i [u8]) {
        let mut case = Cow::Borrowed(&self.case);
        if !self.calls_functions() {
            return (case, input);
        }
        case.to_mut().rules.call = Some(FunctionCall {
            expression: String::from_utf8_lossy(input).into_owned(),
            raises: None,
        });
        (case, b"")
    }

    /// Reads the inputs of the problem's cases for which `is_wanted` is true, one at a time.
    pub fn stored_inputs(
        &self,
        is_wanted: impl Fn(&Case) -> bool,
    ) -> impl Iterator<Item = Result<StoredInput<'a>, Abort>> {
        let cases = self.prepared.cases.iter();
        cases
            .filter(move |prepared| is_wanted(prepared.case))
            .map(|prepared| {
                let case = prepared.case;
                let bytes = match &case.rules.call {
                    Some(call) => call.expression.clone().into_bytes(),
                    None => prepared.data().input.stdin_bytes(&case.rules)?,
                };
                Ok(StoredInput { case, bytes })
            })
    }

    /// The answer of each of the problem's cases for which `is_wanted` is true and that has one.
    pub fn stored_answers(&self, is_wanted: impl Fn(&Case) -> bool) -> Vec<Vec<u8>> {
        let read = |prepared: &PreparedCase| {
            let answer = prepared.data().answer;
            read_all(answer.open(prepared.case.rules.comparison).ok()?).ok()
        };
        let cases = self.prepared.cases.iter();
        let wanted = cases.filter(|prepared| is_wanted(prepared.case));
        wanted.filter_map(read).collect()
    }

    /// Runs one of the problem's generators, and returns the input as a program would read it.
    pub fn generate(&self, call: &GeneratorCall) -> Result<Vec<u8>, Abort> {
        let name = format!("the arguments {}", call.arguments.join(" "));
        let output = read_all(self.generators.run(call, &name)?.reader())?;
        in_memory(&output).stdin_bytes(&self.case.rules)
    }

    /// Runs the validators on `input`. If one rejects it, returns a phrase that names the validator.
    /// The phrase is worded for the message that no generated input was valid.
    pub fn validation_error(&self, input: &[u8]) -> Result<Option<String>, Abort> {
        let (case, stdin) = self.case_for(input);
        for runnable in &self.validators {
            if let Some(message) = runnable.rejection(&case, in_memory(stdin))? {
                let mut error = format!("{} rejects them all", runnable.validator.name);
                if !message.is_empty() {
                    error += &format!(" ({message})");
                }
                return Ok(Some(error));
            }
        }
        Ok(None)
    }

    /// Whether a native problem's validator accepts `input` as a case of `group`.
    pub fn is_valid_in_group(&self, input: &[u8], group: &str) -> Result<bool, Abort> {
        let (mut case, stdin) = self.case_for(input);
        case.to_mut().validator_arguments = vec![Validator::group_arguments(group)];
        for runnable in &self.validators {
            if runnable.rejection(&case, in_memory(stdin))?.is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A runner that judges `program` as a submission.
    fn runner(&'a self, program: &'a Program, source_info: &'a SourceInfo) -> CaseRunner<'a> {
        let settings = RunSettings::new(Visibility::SamplesOnly);
        self.prepared.runner(program, source_info, settings)
    }
}

/// Runs `cases`, and returns the result of the first whose verdict `is_failure`. A JE is returned as
/// an error.
fn first_failure(
    runner: &CaseRunner,
    cases: &[&PreparedCase],
    is_failure: impl Fn(Verdict) -> bool + Sync,
) -> Result<Option<CaseResult>, Abort> {
    let run = |index: usize| {
        let result = runner.run(cases[index].case, cases[index].data());
        let result = result.ok_or(Abort::Cancelled)?;
        match result.report.verdict {
            Verdict::JudgeError => Err(Abort::Fault(result.report.reason)),
            verdict => Ok(is_failure(verdict).then_some(result)),
        }
    };
    let mut results = in_order(cases.len(), run, |result| !matches!(result, Ok(None)));
    results.pop().unwrap_or(Ok(None))
}

/// The case whose rules a generated input is judged by: the last one that checks only standard
/// output, since the last case's rules are usually the widest.
///
/// There is none if a case of `cases.toml` needs more than its input or its call, since the rest
/// cannot be generated.
fn template_case(problem: &Problem) -> Option<&Case> {
    let cases = || problem.cases.iter();
    if problem.is_native
        && cases().any(Case::goes_beyond_streams)
        && !cases().all(Case::is_plain_call)
    {
        return None;
    }
    cases().rfind(|case| case.expects_only_an_answer())
}

/// A warning, if `chosen` replaces a reference whose language is not installed.
fn stand_in_warning(problem: &Problem, chosen: &Source) -> Option<String> {
    let own = problem.reference.as_ref()?;
    (own.path != chosen.path).then(|| {
        format!(
            "{} is not installed, so the search takes its answers from {} and not from the reference",
            own.language,
            chosen.path.display()
        )
    })
}

/// The programs that can be the reference, best first. An accepted solution is used if the
/// problem names no reference, or if its language is not installed.
fn reference_candidates(problem: &Problem) -> impl Iterator<Item = &Source> {
    let accepted = problem
        .solutions
        .iter()
        .filter(|solution| solution.name.starts_with("accepted/"))
        .flat_map(|solution| &solution.source);
    problem.reference.iter().chain(accepted)
}
