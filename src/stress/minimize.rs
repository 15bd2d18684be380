//! Turns a failure into the smallest counterexample that can be found for it.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::generate::distribution::OPENING_INPUTS;
use super::input_source::InputSource;
use super::result::{FailingInput, FailureSignature, Found, GeneratedCase, Origin};
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::shrink::{Attempt, ShrinkOutcome, Shrinker};
use super::trial::{SearchEvent, Trial};
use crate::judge::{Abort, in_order};
use crate::model::Verdict;

/// After shrinking, this many fresh inputs are drawn in search of a still smaller failure.
const FRESH_INPUTS: u32 = 300;
/// Where shrinking gets stuck, at most this many more generated failures are shrunk.
const MAX_RESTARTS: usize = 3;
/// Those failures are looked for up to this multiple of the first failure's index, since that index
/// shows how rare failures are.
const RESTART_INDEX_FACTOR: u32 = 8;
/// If a result has more filled values than this, the failure probably needs them, and shrinking is
/// not restarted.
const MAX_FILLED_TO_RESTART: usize = 100;

/// Shrinks the failure on the generated input at `index`. If that gets stuck, the next few inputs
/// that fail in the same way are shrunk too.
pub fn minimize_generated(
    trial: &Trial,
    failure: FailingInput,
    index: u32,
) -> Result<Found, Abort> {
    let origin = Origin::Generated {
        bytes: failure.case.input.len(),
    };
    let minimizer = Minimizer::new(trial, &failure, Instant::now() + trial.budget.time);
    let minimize = |mut failure| {
        let shrunk = minimizer.shrink(&mut failure)?;
        minimizer.finish(failure, shrunk, origin.clone())
    };
    let mut smallest = SmallestFound::default();
    smallest.offer(minimize(failure)?);
    let end = (index.max(OPENING_INPUTS)).saturating_mul(RESTART_INDEX_FACTOR);
    let mut later_indexes = index + 1..end.min(trial.budget.inputs);
    for _ in 0..MAX_RESTARTS {
        if smallest.is_settled() {
            break;
        }
        match minimizer.next_generated_failure(&mut later_indexes)? {
            Some(failure) => smallest.offer(minimize(*failure)?),
            None => break,
        }
    }
    Ok(smallest.into_found().expect("one was offered"))
}

/// A failure on one of the problem's cases, perhaps partly shrunk.
pub struct CaseFailure {
    name: String,
    source: Arc<GeneratedCase>,
    pub failure: FailingInput,
}

impl CaseFailure {
    pub fn new(name: &str, failure: FailingInput) -> Self {
        Self {
            name: name.to_owned(),
            source: Arc::clone(&failure.case),
            failure,
        }
    }
}

/// What came of shrinking a failure on one of the problem's cases.
pub enum Minimized {
    Shown(Box<Found>),
    /// The case is hidden, and what is left of it would give it away.
    Withheld(Box<CaseFailure>),
}

pub fn minimize_case(
    trial: &Trial,
    mut start: Box<CaseFailure>,
    deadline: Instant,
) -> Result<Minimized, Abort> {
    let secrets = &trial.setup.secrets;
    let minimizer = Minimizer::new(trial, &start.failure, deadline);
    let shrunk = minimizer.shrink(&mut start.failure)?;
    let origin = if !secrets.is_hidden_input(&start.source.input) {
        Origin::ShownCase {
            name: start.name,
            bytes: start.source.input.len(),
        }
    } else if secrets.may_show(&start.failure.case, &start.source) {
        Origin::HiddenCase
    } else {
        return Ok(Minimized::Withheld(start));
    };
    let found = minimizer.finish(start.failure, shrunk, origin)?;
    Ok(Minimized::Shown(Box::new(found)))
}

/// Keeps the smallest of the counterexamples that several starts were shrunk to.
#[derive(Default)]
pub struct SmallestFound {
    found: Option<Found>,
    is_settled: bool,
}

impl SmallestFound {
    pub fn offer(&mut self, other: Found) {
        use ShrinkOutcome::{Complete, Stuck};
        let best = self.found.as_ref().map(|found| found.shrunk);
        let is_smaller = match (best, other.shrunk) {
            (None, _) | (_, Complete) => true,
            (Some(Stuck { filled: fewest }), Stuck { filled }) => filled < fewest,
            _ => false,
        };
        // Where two starts end at the same size, the fault probably needs that size.
        self.is_settled = best == Some(other.shrunk)
            || !matches!(other.shrunk, Stuck { filled } if filled <= MAX_FILLED_TO_RESTART);
        if is_smaller {
            self.found = Some(other);
        }
    }

    /// Whether another start is unlikely to be worth its runs.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    pub fn into_found(self) -> Option<Found> {
        self.found
    }
}

/// Looks for smaller inputs on which a submission fails in one and the same way.
struct Minimizer<'a> {
    trial: &'a Trial<'a>,
    signature: FailureSignature,
    /// Whether the first failure was beyond doubt. It is then never replaced by a failure that the
    /// machine's load could explain, such as a run that is barely too slow.
    is_certain: bool,
    deadline: Instant,
}

impl<'a> Minimizer<'a> {
    fn new(trial: &'a Trial<'a>, first: &FailingInput, deadline: Instant) -> Self {
        (trial.on_event)(SearchEvent::Shrinking {
            bytes: first.case.input.len(),
        });
        Self {
            trial,
            signature: first.signature(),
            is_certain: first.result.cacheable,
            deadline,
        }
    }

    fn is_timeout(&self) -> bool {
        self.signature.verdict == Verdict::TimeLimitExceeded
    }

    /// Says whether the submission fails on `input` as it did at first. If `same_answer_as` is
    /// given, the submission is run only if `input` has the same answer as that failure. The input
    /// of a hidden case is not tried.
    fn attempt(
        &self,
        input: &[u8],
        same_answer_as: Option<&FailingInput>,
    ) -> Result<Attempt<FailingInput>, Abort> {
        if self.trial.setup.secrets.is_hidden_input(input) {
            return Ok(Attempt::Passed);
        }
        let Some(case) = self.trial.case_of_input(input)? else {
            return Ok(Attempt::Passed);
        };
        if same_answer_as.is_some_and(|earlier| earlier.case.answer != case.answer) {
            return Ok(Attempt::AnswerChanged);
        }
        let failure = self.trial.failure_unless_faulty(case)?.filter(|failure| {
            failure.signature() == self.signature && (failure.result.cacheable || !self.is_certain)
        });
        Ok(failure.map_or(Attempt::Passed, Attempt::Failed))
    }

    /// The first of `count` inputs on which the submission fails as it did at first, with its index.
    fn first_same_failure(
        &self,
        count: usize,
        input_at: impl Fn(usize) -> Option<Vec<u8>> + Sync,
    ) -> Result<Option<(usize, Box<FailingInput>)>, Abort> {
        let try_in_time = |index: usize| {
            let is_in_time = Instant::now() < self.deadline;
            let Some(input) = is_in_time.then(|| input_at(index)).flatten() else {
                return Ok(None);
            };
            Ok(match self.attempt(&input, None)? {
                Attempt::Failed(failure) => Some((index, Box::new(failure))),
                Attempt::Passed | Attempt::AnswerChanged => None,
            })
        };
        let mut attempts = in_order(count, try_in_time, |attempt| !matches!(attempt, Ok(None)));
        attempts.pop().unwrap_or(Ok(None))
    }

    /// The next generated input that fails in the same way. Removes the tried ones from `indexes`.
    fn next_generated_failure(
        &self,
        indexes: &mut Range<u32>,
    ) -> Result<Option<Box<FailingInput>>, Abort> {
        let Trial {
            problem,
            oracle,
            setup,
            budget,
            ..
        } = *self.trial;
        let found = self.first_same_failure(indexes.len(), |offset| {
            let index = indexes.start + offset as u32;
            (setup
                .input_source
                .input(problem, oracle, budget.seed, index))
            .ok()
        })?;
        Ok(found.map(|(offset, failure)| {
            indexes.start += offset as u32 + 1;
            failure
        }))
    }

    /// Makes `failure` the counterexample, unless a fresh input gives a smaller one.
    fn finish(
        &self,
        mut failure: FailingInput,
        mut shrunk: ShrinkOutcome,
        origin: Origin,
    ) -> Result<Found, Abort> {
        if let Some(smaller) = self.smaller_fresh_failure(&failure)? {
            failure = smaller;
            shrunk = self.shrink(&mut failure)?;
        }
        self.trial.found(failure, origin, shrunk)
    }

    /// Shrinks `failure` in place. That needs a spec or a validator, to say which inputs are valid.
    fn shrink(&self, failure: &mut FailingInput) -> Result<ShrinkOutcome, Abort> {
        let Ok(text) = String::from_utf8(failure.case.input.clone()) else {
            return Ok(ShrinkOutcome::Skipped);
        };
        let trial = self.trial;
        let shrinker = Shrinker {
            find_failure: &|text, same_answer_as| self.attempt(text.as_bytes(), same_answer_as),
            is_timeout: self.is_timeout(),
            deadline: self.deadline,
            on_step: &|text| (trial.on_event)(SearchEvent::Shrinking { bytes: text.len() }),
        };
        match &trial.setup.input_source {
            InputSource::Spec(spec) => match SpecInput::new(spec, text) {
                Some(input) => shrinker.shrink(input, failure),
                None => Ok(ShrinkOutcome::Skipped),
            },
            InputSource::Inferred(inputs) => inputs.shrink(&shrinker, text, failure),
            InputSource::Generators { .. } if trial.oracle.has_validator() => {
                shrinker.shrink(RawInput(text), failure)
            }
            InputSource::Generators { .. } => Ok(ShrinkOutcome::Skipped),
        }
    }

    /// Shrinking can end in a local minimum, from which no edit leads to a smaller failure. So this
    /// draws fresh inputs that are shorter than that of `best`, and returns the shortest that fails.
    fn smaller_fresh_failure(&self, best: &FailingInput) -> Result<Option<FailingInput>, Abort> {
        if self.is_timeout() {
            return Ok(None);
        }
        let mut inputs: Vec<_> = (0..FRESH_INPUTS)
            .into_par_iter()
            .filter(|_| Instant::now() < self.deadline)
            .filter_map(|index| self.small_input(index))
            .filter(|input| input.len() < best.case.input.len())
            .collect();
        inputs.sort_by_key(Vec::len);
        let found = self.first_same_failure(inputs.len(), |index| Some(inputs[index].clone()))?;
        Ok(found.map(|(_, failure)| *failure))
    }

    /// The first inputs of each seed are the smallest, so this takes the first inputs of one seed
    /// after another.
    fn small_input(&self, index: u32) -> Option<Vec<u8>> {
        let trial = self.trial;
        let source = &trial.setup.input_source;
        let seed = trial.budget.seed;
        let (seed, index) = match source {
            InputSource::Spec(_) | InputSource::Inferred(_) => (
                seed.wrapping_add(1 + index / OPENING_INPUTS),
                index % OPENING_INPUTS,
            ),
            InputSource::Generators { .. } => (seed, index),
        };
        source.input(trial.problem, trial.oracle, seed, index).ok()
    }
}
