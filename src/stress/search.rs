//! Searches for a counterexample: tries generated inputs in order until the submission fails on
//! one, and then shrinks that input.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::generate::distribution::OPENING_INPUTS;
use super::hidden_inputs::HiddenInputs;
use super::input_source::{InputError, InputSource};
use super::result::{FailingInput, Found, GeneratedCase, SearchResult};
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::shrink::{SMALL_INPUT_BYTES, ShrinkOutcome, Shrinker};
use crate::judge::{Abort, BuiltSubmission, Oracle, PreparedProblem, in_order};
use crate::model::{Problem, Verdict, Visibility};

/// Of the first this many generated cases, the small ones are kept for the next submission.
const MAX_KEPT_CASES: usize = 10_000;
/// Inputs are tried in batches of this size, which bounds the number of results in memory.
const BATCH_SIZE: u32 = 500;
/// After shrinking, this many fresh inputs are drawn in search of a still smaller failure.
const RESTART_INPUTS: u32 = 300;

/// Which inputs a search tries, and when it gives up.
#[derive(Clone, Copy)]
pub struct SearchBudget {
    pub seed: u32,
    /// The most inputs to try.
    pub inputs: u32,
    /// The time for the search. Shrinking gets as much again.
    pub time: Duration,
}

/// The progress of one search.
pub enum SearchEvent {
    InputTried,
    /// The failing input now has this size.
    Shrinking {
        bytes: usize,
    },
}

/// What came of trying one input.
enum Attempt {
    Passed,
    Failed(FailingInput),
    FailedOnHiddenInput,
    /// There was no valid input to try, for the reason given.
    Skipped(String),
    OutOfTime,
}

/// Searches for counterexamples to any number of submissions to one problem.
pub struct Searcher<'a> {
    problem: &'a Problem,
    pub oracle: Oracle<'a>,
    input_source: InputSource,
    hidden_inputs: HiddenInputs,
    budget: SearchBudget,
    /// Generated cases by their index, so that the reference answers each only once.
    kept_cases: Vec<OnceLock<Arc<GeneratedCase>>>,
}

impl<'a> Searcher<'a> {
    /// What must be added to the problem before it can be searched, if anything.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        Oracle::unsupported(problem)
            .or_else(|| InputSource::missing_requirement(problem))
            .or_else(|| Oracle::missing_requirement(problem))
    }

    /// `visibility` says whether a counterexample may equal the input of a hidden case.
    pub fn new(
        prepared: &'a PreparedProblem<'a>,
        budget: SearchBudget,
        visibility: Visibility,
    ) -> Result<Self, Abort> {
        let problem = prepared.problem;
        if let Some(missing) = Self::missing_requirement(problem) {
            return Err(Abort::Fault(missing));
        }
        let oracle = Oracle::new(prepared)?;
        Ok(Self {
            problem,
            input_source: InputSource::new(problem, &oracle)?,
            hidden_inputs: HiddenInputs::new(&oracle, visibility)?,
            oracle,
            budget,
            kept_cases: (0..MAX_KEPT_CASES).map(|_| OnceLock::new()).collect(),
        })
    }

    pub fn search(
        &self,
        submission: &BuiltSubmission,
        on_event: &(dyn Fn(SearchEvent) + Sync),
    ) -> Result<SearchResult, Abort> {
        let deadline = Instant::now() + self.budget.time;
        let try_in_time = |index: u32| {
            if index > 0 && Instant::now() > deadline {
                return Ok(Attempt::OutOfTime);
            }
            self.try_input(submission, index)
                .inspect(|_| on_event(SearchEvent::InputTried))
        };
        let ends_search = |attempt: &_| {
            matches!(
                attempt,
                Err(_) | Ok(Attempt::Failed(_) | Attempt::OutOfTime)
            )
        };

        let mut result = SearchResult::default();
        let mut last_skip_reason = String::new();
        for start in (0..self.budget.inputs).step_by(BATCH_SIZE as usize) {
            let count = BATCH_SIZE.min(self.budget.inputs - start) as usize;
            for attempt in in_order(
                count,
                |offset| try_in_time(start + offset as u32),
                ends_search,
            ) {
                match attempt? {
                    Attempt::Passed => result.tried += 1,
                    Attempt::FailedOnHiddenInput => {
                        result.tried += 1;
                        result.failed_on_hidden_input = true;
                    }
                    Attempt::Skipped(reason) => last_skip_reason = reason,
                    Attempt::OutOfTime => result.ran_out_of_time = true,
                    Attempt::Failed(failure) => {
                        result.tried += 1;
                        result.found = Some(self.minimize(submission, failure, on_event)?);
                        return Ok(result);
                    }
                }
            }
            if result.tried == 0 {
                let source = self.problem.spec.as_ref().unwrap_or(&self.problem.folder);
                return Err(Abort::Fault(format!(
                    "{} gave no legal input: {last_skip_reason}; mend that, or narrow the ranges in input.spec",
                    source.display()
                )));
            }
            if result.ran_out_of_time {
                break;
            }
        }
        Ok(result)
    }

    fn try_input(&self, submission: &BuiltSubmission, index: u32) -> Result<Attempt, Abort> {
        let case = match self.generated_case(index) {
            Ok(case) => case,
            Err(InputError::Invalid(reason)) => return Ok(Attempt::Skipped(reason)),
            Err(InputError::Abort(abort)) => return Err(abort),
        };
        Ok(match self.failure_on(submission, case)? {
            None => Attempt::Passed,
            Some(failure) if self.hidden_inputs.contains(&failure.case.input) => {
                Attempt::FailedOnHiddenInput
            }
            Some(failure) => Attempt::Failed(failure),
        })
    }

    fn generated_case(&self, index: u32) -> Result<Arc<GeneratedCase>, InputError> {
        let slot = self.kept_cases.get(index as usize);
        if let Some(case) = slot.and_then(OnceLock::get) {
            return Ok(Arc::clone(case));
        }
        let input = self
            .input_source
            .input(self.problem, &self.oracle, self.budget.seed, index)?;
        let case = self.validate_and_answer(input)?;
        if let Some(slot) = slot
            && case.input.len() + case.answer.len() <= SMALL_INPUT_BYTES
        {
            let _ = slot.set(Arc::clone(&case));
        }
        Ok(case)
    }

    fn validate_and_answer(&self, input: Vec<u8>) -> Result<Arc<GeneratedCase>, InputError> {
        if let Some(error) = self.oracle.validation_error(&input)? {
            return Err(InputError::Invalid(error));
        }
        let answer = self.oracle.answer(&input)?;
        Ok(Arc::new(GeneratedCase { input, answer }))
    }

    /// Runs the submission on `case`. Returns `None` if it passes.
    fn failure_on(
        &self,
        submission: &BuiltSubmission,
        case: Arc<GeneratedCase>,
    ) -> Result<Option<FailingInput>, Abort> {
        let result = submission.run(&case.input, &case.answer)?;
        if result.report.verdict == Verdict::Accepted {
            return Ok(None);
        }
        self.oracle
            .require_checkers_accept_reference(&case.input, &case.answer)?;
        Ok(Some(FailingInput { case, result }))
    }

    /// Runs the submission on an input that shrinking proposed. Returns `None` unless that input is
    /// a counterexample that may be shown.
    fn failure_on_candidate(
        &self,
        submission: &BuiltSubmission,
        input: &[u8],
    ) -> Result<Option<FailingInput>, Abort> {
        if self.hidden_inputs.contains(input) {
            return Ok(None);
        }
        let failure = match self.validate_and_answer(input.to_vec()) {
            Ok(case) => self.failure_on(submission, case),
            Err(InputError::Invalid(_)) => Ok(None),
            Err(InputError::Abort(abort)) => Err(abort),
        };
        match failure {
            // An input that breaks the problem's own programs is no counterexample.
            Err(Abort::Fault(_)) => Ok(None),
            other => other,
        }
    }

    /// Finds the smallest input that it can on which the submission fails in the same way.
    fn minimize(
        &self,
        submission: &BuiltSubmission,
        mut smallest: FailingInput,
        on_event: &(dyn Fn(SearchEvent) + Sync),
    ) -> Result<Found, Abort> {
        let original_size = smallest.case.input.len();
        let signature = smallest.signature();
        on_event(SearchEvent::Shrinking {
            bytes: original_size,
        });
        let same_failure = |input: &[u8]| {
            let failure = self.failure_on_candidate(submission, input)?;
            Ok(failure.filter(|failure| failure.signature() == signature))
        };
        let shrinker = Shrinker {
            find_failure: &|text| same_failure(text.as_bytes()),
            is_timeout: signature.verdict == Verdict::TimeLimitExceeded,
            deadline: Instant::now() + self.budget.time,
            on_step: &|text| on_event(SearchEvent::Shrinking { bytes: text.len() }),
        };
        let mut shrunk = self.shrink(&shrinker, &mut smallest)?;

        // Shrinking can end in a local minimum, from which no edit leads to a smaller failure.
        if !shrinker.is_timeout
            && let Some(smaller) =
                self.fresh_failure(smallest.case.input.len(), shrinker.deadline, same_failure)?
        {
            smallest = smaller;
            shrunk = self.shrink(&shrinker, &mut smallest)?;
        }
        Ok(Found {
            input: smallest.case.input.clone(),
            answer: smallest.case.answer.clone(),
            original_size,
            shrunk,
            counterexample: smallest
                .into_counterexample(self.budget.seed)
                .map_err(anyhow::Error::from)?,
        })
    }

    /// Draws fresh inputs that are shorter than `size_to_beat`, and returns the shortest that fails.
    fn fresh_failure(
        &self,
        size_to_beat: usize,
        deadline: Instant,
        failure_on: impl Fn(&[u8]) -> Result<Option<FailingInput>, Abort> + Sync,
    ) -> Result<Option<FailingInput>, Abort> {
        let mut inputs: Vec<_> = (0..RESTART_INPUTS)
            .into_par_iter()
            .filter(|_| Instant::now() < deadline)
            .filter_map(|index| self.small_input(index))
            .filter(|input| input.len() < size_to_beat)
            .collect();
        inputs.sort_by_key(Vec::len);
        let try_in_time = |index: usize| {
            if Instant::now() < deadline {
                failure_on(&inputs[index])
            } else {
                Ok(None)
            }
        };
        let mut attempts = in_order(inputs.len(), try_in_time, |attempt| {
            !matches!(attempt, Ok(None))
        });
        attempts.pop().unwrap_or(Ok(None))
    }

    /// A spec's first inputs are its smallest, so those of the following seeds are taken in turn.
    fn small_input(&self, index: u32) -> Option<Vec<u8>> {
        let seed = self.budget.seed;
        let (seed, index) = match self.input_source {
            InputSource::Spec(_) => (
                seed.wrapping_add(1 + index / OPENING_INPUTS),
                index % OPENING_INPUTS,
            ),
            InputSource::Generators { .. } => (seed, index),
        };
        self.input_source
            .input(self.problem, &self.oracle, seed, index)
            .ok()
    }

    /// Shrinks `failure` in place. That needs a spec or a validator, to say which inputs are valid.
    fn shrink(
        &self,
        shrinker: &Shrinker<FailingInput>,
        failure: &mut FailingInput,
    ) -> Result<ShrinkOutcome, Abort> {
        let Ok(text) = String::from_utf8(failure.case.input.clone()) else {
            return Ok(ShrinkOutcome::Skipped);
        };
        match &self.input_source {
            InputSource::Spec(spec) => match SpecInput::new(spec, text) {
                Some(input) => shrinker.shrink(input, failure),
                None => Ok(ShrinkOutcome::Skipped),
            },
            InputSource::Generators { .. } if self.oracle.has_validator() => {
                shrinker.shrink(RawInput(text), failure)
            }
            InputSource::Generators { .. } => Ok(ShrinkOutcome::Skipped),
        }
    }
}
