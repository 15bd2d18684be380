//! Tries one submission on single inputs: validates each, has the reference answer it, and judges.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::input_source::{InputError, InputSource};
use super::result::{FailingInput, Found, GeneratedCase, Origin};
use super::secrecy::Secrets;
use super::shrink::{SMALL_INPUT_BYTES, ShrinkOutcome};
use crate::judge::{Abort, BuiltSubmission, CaseResult, Oracle};
use crate::model::{Problem, Verdict, Visibility};

/// The small generated cases whose index is below this number are kept for the next submission.
const MAX_KEPT_CASES: usize = 10_000;

/// Which inputs a search tries, and when it gives up.
#[derive(Clone, Copy, Hash)]
pub struct SearchBudget {
    pub seed: u32,
    /// The most inputs to try.
    pub inputs: u32,
    /// The time for trying generated inputs. Shrinking gets as much again, and so does the first
    /// try at the cases that the submission fails. The last try at those gets twice as much.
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

/// What the searches of one problem share. It is made once, and only if a search is not cached.
pub struct Setup {
    pub input_source: InputSource,
    pub secrets: Secrets,
    /// The name of each of the problem's cases with the size of its input, smallest first.
    pub case_sizes: Vec<(String, usize)>,
    /// Generated cases by their index, so that the reference answers each only once.
    kept_cases: Vec<OnceLock<Arc<GeneratedCase>>>,
}

impl Setup {
    pub fn new(problem: &Problem, oracle: &Oracle, visibility: Visibility) -> Result<Self, Abort> {
        let input_source = InputSource::new(problem, oracle, visibility)?;
        oracle.test_reference()?;
        let mut case_sizes = Vec::new();
        for stored in oracle.stored_inputs(|_| true) {
            let stored = stored?;
            case_sizes.push((stored.case.name.clone(), stored.bytes.len()));
        }
        case_sizes.sort_by_key(|(_, size)| *size);
        Ok(Self {
            input_source,
            case_sizes,
            secrets: Secrets::new(oracle, visibility)?,
            kept_cases: (0..MAX_KEPT_CASES).map(|_| OnceLock::new()).collect(),
        })
    }
}

/// A built submission, with all that is needed to try it on any input.
pub struct Trial<'a> {
    pub problem: &'a Problem,
    pub oracle: &'a Oracle<'a>,
    pub setup: &'a Setup,
    pub budget: SearchBudget,
    pub submission: &'a BuiltSubmission<'a>,
    pub on_event: &'a (dyn Fn(SearchEvent) + Sync),
    /// Cleared once the outcome depends on a run that the host's load, or a fault of the host, may
    /// have changed.
    pub is_cacheable: AtomicBool,
}

impl Trial<'_> {
    /// The case at `index` in the sequence that the seed selects.
    pub fn generated_case(&self, index: u32) -> Result<Arc<GeneratedCase>, InputError> {
        let slot = self.setup.kept_cases.get(index as usize);
        if let Some(case) = slot.and_then(OnceLock::get) {
            return Ok(Arc::clone(case));
        }
        let source = &self.setup.input_source;
        let input = source.input(self.problem, self.oracle, self.budget.seed, index)?;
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
        let answer = match self.setup.input_source {
            // The reference is the only judge of whether an inferred input is legal.
            InputSource::Inferred(_) => (self.oracle.clean_answer(&input)?).ok_or_else(|| {
                InputError::Invalid("the reference fails on every generated input".into())
            })?,
            _ => self.oracle.answer(&input)?,
        };
        Ok(Arc::new(GeneratedCase { input, answer }))
    }

    /// Runs the submission on `case`. Returns `None` if it passes.
    pub fn failure_on(&self, case: Arc<GeneratedCase>) -> Result<Option<FailingInput>, Abort> {
        let run = self.submission.run(&case.input, &case.answer);
        let result = run.inspect_err(|_| self.is_cacheable.store(false, Relaxed))?;
        if result.report.verdict == Verdict::Accepted {
            return Ok(None);
        }
        self.oracle
            .require_checkers_accept_reference(&case.input, &case.answer)?;
        Ok(Some(FailingInput { case, result }))
    }

    /// The case for an input that was not generated. An input that is not valid, or that breaks the
    /// problem's own programs, gives `None`. So no message ever quotes it, which matters if it came
    /// from a hidden case.
    pub fn case_of_input(&self, input: &[u8]) -> Result<Option<Arc<GeneratedCase>>, Abort> {
        match self.validate_and_answer(input.to_vec()) {
            Ok(case) => Ok(Some(case)),
            Err(InputError::Invalid(_) | InputError::Abort(Abort::Fault(_))) => Ok(None),
            Err(InputError::Abort(abort)) => Err(abort),
        }
    }

    /// Like [`Self::failure_on`], but a fault gives `None`, since its message would quote the input.
    pub fn failure_unless_faulty(
        &self,
        case: Arc<GeneratedCase>,
    ) -> Result<Option<FailingInput>, Abort> {
        match self.failure_on(case) {
            Err(Abort::Fault(_)) => Ok(None),
            other => other,
        }
    }

    /// Runs the submission on the input of the problem's case of this name.
    pub fn failure_on_case(&self, name: &str) -> Result<Option<FailingInput>, Abort> {
        let Some(stored) = self.oracle.stored_inputs(|case| case.name == name).next() else {
            return Ok(None);
        };
        match self.case_of_input(&stored?.bytes)? {
            Some(case) => self.failure_unless_faulty(case),
            None => Ok(None),
        }
    }

    /// Records that the outcome depends on `result`, and so may be cached only if `result` may be
    /// cached.
    pub fn rely_on(&self, result: &CaseResult) {
        self.is_cacheable.fetch_and(result.cacheable, Relaxed);
    }

    /// Makes `failure` the counterexample.
    pub fn found(
        &self,
        failure: FailingInput,
        origin: Origin,
        shrunk: ShrinkOutcome,
    ) -> Result<Found, Abort> {
        self.rely_on(&failure.result);
        let is_inferred = self.setup.input_source.is_inferred(&failure.case.input);
        Ok(Found {
            input: failure.case.input.clone(),
            answer: failure.case.answer.clone(),
            origin,
            shrunk,
            symptom: failure.symptom(),
            counterexample: failure
                .into_counterexample(self.budget.seed, is_inferred)
                .map_err(anyhow::Error::from)?,
        })
    }
}
