//! Judges generated inputs, which are not among a problem's cases. The oracle says whether an input
//! is valid, what its answer is, and what verdict a submission gets on it.
//!
//! The search for counterexamples is built on this. Only builds are cached here.
//!
//! Where the cases call functions, an "input" is the expression of a call.

use std::borrow::Cow;
use std::path::Path;

use super::case::cache::PreparedCase;
use super::case::data::{CaseData, DataFile, read_all};
use super::case::program::ProblemProgram;
use super::case::result::CaseResult;
use super::case::runner::CaseRunner;
use super::error::Abort;
use super::prepare::generators::Generators;
use super::prepare::validate::{RunnableValidator, SkippedValidator, Validators};
use super::prepare::{PreparedProblem, reference};
use super::schedule::in_order;
use crate::cache::Key;
use crate::check::excerpt;
use crate::language::{BuildError, Program, SourceInfo};
use crate::model::{
    Case, Excerpt, FunctionCall, GeneratorCall, Limits, Problem, ProblemKind, Source, Verdict,
    Visibility,
};
use crate::sandbox::CollectedFile;
use crate::sandbox::rerun::NEAR_MISS_FACTOR;

/// The reference must pass this many samples before it is trusted.
const SAMPLES_CHECKED: usize = 10;
/// The number of an input's lines that an error message quotes.
const QUOTED_LINES: usize = 5;
/// What messages call a generated input, which has no file.
const GENERATED_INPUT: &str = "a generated input";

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

/// What came of building a submission.
pub enum BuildOutcome<'a> {
    Built(Box<BuiltSubmission<'a>>),
    CompileError(CompileError),
}

/// A submission that can be run on generated inputs.
pub struct BuiltSubmission<'a> {
    oracle: &'a Oracle<'a>,
    source_info: SourceInfo,
    program: Program,
}

/// Why a submission does not compile.
pub struct CompileError {
    pub reason: String,
    pub message: Option<Excerpt>,
}

/// One of the problem's cases, with its input as a program would read it.
pub struct StoredInput<'a> {
    pub case: &'a Case,
    pub bytes: Vec<u8>,
}

impl<'a> Oracle<'a> {
    /// Why generated inputs cannot be judged for this problem, whatever is added to it.
    pub fn unsupported(problem: &Problem) -> Option<String> {
        template_case(problem).is_none().then(|| {
let folder = problem.folder.display();
format!("{folder} cannot be searched: only standard input or a call can be generated, and its cases need arguments, files, both of those or a particular ending") })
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
        Ok(Self {
            prepared,
            reference: ProblemProgram::new(judge, reference)?,
            validators: validators.runnable,
            generators: Generators::new(judge, problem),
            case: Case {
                name: GENERATED_INPUT.into(),
                hidden: false,
                description: String::new(),
                ..template_case(problem).cloned().unwrap_or_default()
            },
            warnings: validators
                .skipped
                .iter()
                .map(SkippedValidator::warning)
                .collect(),
        })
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

    /// Runs the validators on `input`. If one rejects it, returns the words for a message that no
    /// valid input was found.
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

    /// The reference's answer to `input`.
    pub fn answer(&self, input: &[u8]) -> Result<Vec<u8>, Abort> {
        let Self {
            prepared,
            reference,
            case,
            ..
        } = self;
        let limits = reference::limits(prepared.problem);
        let answer = match &prepared.checkers.kind {
            ProblemKind::Compare | ProblemKind::Checked(_) => {
                let stdin = in_memory(input).to_stdin(&case.rules)?;
                let run = reference.run_case(case, limits, &stdin);
                run.and_then(|run| read_all(run.stdout.reader()))
            }
            ProblemKind::Interactive { checkers, .. } if checkers.is_empty() => Ok(Vec::new()),
            ProblemKind::Interactive { interactor, .. } => reference::interactive_answer(
                &prepared.checkers,
                interactor,
                reference,
                limits,
                case,
                in_memory(input),
            ),
        };
        answer.map_err(|abort| with_input_quoted(abort, input))
    }

    /// The reference's answer to an input that may not be legal. Returns `None` unless the reference
    /// ends as it should, with an answer that the problem can judge and accepts.
    pub fn clean_answer(&self, input: &[u8]) -> Result<Option<Vec<u8>>, Abort> {
        let problem = self.prepared.problem;
        let (case, stdin) = self.case_for(input);
        let answer = if let ProblemKind::Interactive { .. } = problem.kind {
            match self.answer(input) {
                Err(Abort::Fault(_)) => return Ok(None),
                answer => answer?,
            }
        } else {
            let stdin = in_memory(stdin).to_stdin(&case.rules)?;
            let Ok(run) = self
                .reference
                .try_case(&case, reference::limits(problem), &stdin)?
            else {
                return Ok(None);
            };
            match run.collected.last().filter(|_| self.calls_functions()) {
                Some(CollectedFile::Found(returned)) => read_all(returned.reader())?,
                _ => read_all(run.stdout.reader())?,
            }
        };
        if in_memory(&answer).extract_fault(&case)?.is_some() {
            return Ok(None);
        }
        match self.require_checkers_accept_reference(input, &answer) {
            Err(Abort::Fault(_)) => Ok(None),
            accepted => accepted.map(|()| Some(answer)),
        }
    }

    /// A digest of everything in the problem that can change what the oracle says, or `None` if a
    /// case cannot be read. It stays the same once computed: see [`Self::are_cases_unchanged`].
    pub fn cache_key(&self) -> Option<Key> {
        let PreparedProblem { problem, .. } = self.prepared;
        let cases: Option<Vec<_>> = (self.prepared.cases.iter())
            .map(|prepared| Some((&prepared.case.name, prepared.case.hidden, prepared.key()?)))
            .collect();
        let validators: Vec<_> = (self.validators.iter())
            .map(|runnable| {
                let validator = runnable.validator;
                (runnable.program.source_info.run_key, validator.valid_exits)
            })
            .collect();
        let generator_calls: Vec<_> = (problem.seeded_calls.iter())
            .map(|call| {
                let generator = self.generators.program(call).ok();
                let run_key = generator.map(|program| program.source_info.run_key);
                (run_key, &call.arguments)
            })
            .collect();
        Some(Key::of(&(
            cases?,
            self.reference.source_info.run_key,
            reference::limits(problem),
            validators,
            &self.case.validator_arguments,
            generator_calls,
            self.prepared.checkers.cache_key(),
            self.prepared.limits,
            problem.has_allowances,
        )))
    }

    /// Whether the files of the cases still hold what [`Self::cache_key`] digested.
    pub fn are_cases_unchanged(&self) -> bool {
        self.prepared.cases.iter().all(PreparedCase::is_unchanged)
    }

    /// A digest of all that decides how a submission runs, or `None` if it cannot be built.
    pub fn submission_key(&self, source: &Source) -> Option<Key> {
        let source_info = self.prepared.judge.builder.inspect(source).ok()?;
        Some(source_info.run_key)
    }

    pub fn build_submission(&'a self, source: &Source) -> Result<BuildOutcome<'a>, Abort> {
        let builder = self.prepared.judge.builder;
        let source_info = match builder.inspect(source) {
            Ok(source_info) => source_info,
            Err(error) => return build_failure(error, None),
        };
        match builder.build(&source_info, &[source]) {
            Ok(program) => Ok(BuildOutcome::Built(Box::new(BuiltSubmission {
                oracle: self,
                source_info,
                program,
            }))),
            Err(error) => build_failure(error, Some(&source_info)),
        }
    }

    /// Builds the problem's own programs, and fails unless the reference passes the samples.
    pub fn test_reference(&self) -> Result<(), Abort> {
        // Everything is built here, so that no thread builds it later while the others wait.
        self.prepared.checkers.build()?;
        for validator in &self.validators {
            validator.program.built()?;
        }
        self.reference.built()?;
        let cases = self.prepared.cases.iter();
        let samples = cases.filter(|prepared| !prepared.case.hidden && prepared.case.has_answer);
        for sample in samples.take(SAMPLES_CHECKED) {
            self.require_reference_passes(sample.case, sample.data())?;
            if reference::can_reveal_prompts(sample.case) {
                let data = sample.data();
                let output = self.answer(&data.input.stdin_bytes(&sample.case.rules)?)?;
                reference::require_no_prompts(sample.case, data.answer, &output)?;
            }
        }
        Ok(())
    }

    /// Fails if a checker or an interactor rejects the reference on `input`. Its rejection of a
    /// submission would then prove nothing.
    pub fn require_checkers_accept_reference(
        &self,
        input: &[u8],
        answer: &[u8],
    ) -> Result<(), Abort> {
        if self.prepared.problem.kind.uses_builtin_comparison() {
            return Ok(());
        }
        let (case, stdin) = self.case_for(input);
        self.require_reference_passes(&case, generated_data(stdin, answer))
            .map_err(|abort| with_input_quoted(abort, input))
    }

    fn require_reference_passes(&self, case: &Case, data: CaseData) -> Result<(), Abort> {
        let program = self.reference.built()?;
        let limits = program.limits(reference::limits(self.prepared.problem), true);
        let runner = self.runner(program, &self.reference.source_info, limits);
        let report = runner.run(case, data).ok_or(Abort::Cancelled)?.report;
        match report.verdict {
            Verdict::Accepted => Ok(()),
            _ => Err(self.reference.fault(&case.name, &report.reason)),
        }
    }

    fn runner(
        &'a self,
        program: &'a Program,
        source_info: &'a SourceInfo,
        limits: Limits,
    ) -> CaseRunner<'a> {
        CaseRunner {
            checkers: &self.prepared.checkers,
            program,
            source_info,
            limits,
            kill_factor: NEAR_MISS_FACTOR,
            visibility: Visibility::SamplesOnly,
            replays_samples: false,
        }
    }
}

impl BuiltSubmission<'_> {
    /// The [`Oracle::submission_key`] of the source that was built.
    pub fn key(&self) -> Key {
        self.source_info.run_key
    }

    /// The first of the problem's cases that the submission fails. A JE is returned as an error.
    pub fn first_failed_case(&self) -> Result<Option<CaseResult>, Abort> {
        let cases = &self.oracle.prepared.cases;
        let runner = self.runner();
        let run = |index: usize| {
            let result = runner.run(cases[index].case, cases[index].data());
            let result = result.ok_or(Abort::Cancelled)?;
            match result.report.verdict {
                Verdict::Accepted => Ok(None),
                Verdict::JudgeError => Err(Abort::Fault(result.report.reason)),
                _ => Ok(Some(result)),
            }
        };
        let mut results = in_order(cases.len(), run, |result| !matches!(result, Ok(None)));
        results.pop().unwrap_or(Ok(None))
    }

    /// Judges the submission on a generated input. A JE is returned as an error.
    pub fn run(&self, input: &[u8], answer: &[u8]) -> Result<CaseResult, Abort> {
        let (case, stdin) = self.oracle.case_for(input);
        let result = self
            .runner()
            .run(&case, generated_data(stdin, answer))
            .ok_or(Abort::Cancelled)?;
        if result.report.verdict == Verdict::JudgeError {
            return Err(with_input_quoted(Abort::Fault(result.report.reason), input));
        }
        Ok(result)
    }

    fn runner(&self) -> CaseRunner<'_> {
        let prepared = self.oracle.prepared;
        let limits = self
            .program
            .limits(prepared.limits, prepared.problem.has_allowances);
        self.oracle.runner(&self.program, &self.source_info, limits)
    }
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

/// The programs that can serve as the reference, best first. A package that names no reference
/// still has its accepted solutions.
fn reference_candidates(problem: &Problem) -> impl Iterator<Item = &Source> {
    let accepted = problem
        .solutions
        .iter()
        .filter(|solution| solution.name.starts_with("accepted/"))
        .flat_map(|solution| &solution.source);
    problem.reference.iter().chain(accepted)
}

fn build_failure<'a>(
    error: BuildError,
    source_info: Option<&SourceInfo>,
) -> Result<BuildOutcome<'a>, Abort> {
    match error {
        BuildError::Cancelled => Err(Abort::Cancelled),
        BuildError::Fault(reason) => Err(Abort::Fault(reason)),
        BuildError::Rejected { reason, message } => Ok(BuildOutcome::CompileError(CompileError {
            reason,
            message: source_info.and_then(|info| info.compiler_message(&message)),
        })),
    }
}

fn in_memory(bytes: &[u8]) -> DataFile<'_> {
    DataFile {
        path: Path::new(GENERATED_INPUT),
        bytes: Some(bytes),
    }
}

fn generated_data<'a>(input: &'a [u8], answer: &'a [u8]) -> CaseData<'a> {
    CaseData::of_streams(in_memory(input), in_memory(answer))
}

/// Adds the start of `input` to a fault's message, because the input is in no file that the user
/// could open.
fn with_input_quoted(abort: Abort, input: &[u8]) -> Abort {
    match (abort, excerpt::first_lines(input, QUOTED_LINES)) {
        (Abort::Fault(reason), Ok(start)) => Abort::Fault(format!(
            "{reason}. If that input is not legal, rule it out in input.spec or a validator. It {}: {}",
            if start.truncated { "starts" } else { "is" },
            start.text.trim_end().replace('\n', " / ")
        )),
        (abort, _) => abort,
    }
}
