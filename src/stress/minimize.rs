//! Turns a failure into the smallest counterexample that can be found for it.

use std::sync::Arc;
use std::time::Instant;

use rayon::prelude::*;

use super::generate::distribution::OPENING_INPUTS;
use super::input_source::InputSource;
use super::result::{FailingInput, FailureSignature, Found, Origin};
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::shrink::{ShrinkOutcome, Shrinker};
use super::trial::{SearchEvent, Trial};
use crate::judge::{Abort, in_order};
use crate::model::Verdict;

/// After shrinking, this many fresh inputs are drawn in search of a still smaller failure.
const RESTART_INPUTS: u32 = 300;

pub fn minimize_generated(trial: &Trial, mut failure: FailingInput) -> Result<Found, Abort> {
    let bytes = failure.case.input.len();
    let minimizer = Minimizer::new(trial, &failure, Instant::now() + trial.budget.time);
    let mut shrunk = minimizer.shrink(&mut failure)?;
    if let Some(smaller) = minimizer.smaller_fresh_failure(&failure)? {
        failure = smaller;
        shrunk = minimizer.shrink(&mut failure)?;
    }
    trial.found(failure, Origin::Generated { bytes }, shrunk)
}

/// Shrinks a failure on the problem's case called `name`. Returns `None` if the case is hidden and
/// the result would give it away.
pub fn minimize_case(
    trial: &Trial,
    name: &str,
    mut failure: FailingInput,
    deadline: Instant,
) -> Result<Option<Found>, Abort> {
    let secrets = &trial.setup.secrets;
    let source = Arc::clone(&failure.case);
    let is_hidden = secrets.is_hidden_input(&source.input);
    let may_show = |failure: &FailingInput| !is_hidden || secrets.may_show(&failure.case, &source);

    let minimizer = Minimizer::new(trial, &failure, deadline);
    let mut shrunk = minimizer.shrink(&mut failure)?;
    if !may_show(&failure) {
        return Ok(None);
    }
    if let Some(mut smaller) = minimizer.smaller_fresh_failure(&failure)? {
        shrunk = minimizer.shrink(&mut smaller)?;
        failure = smaller;
    }
    let origin = if is_hidden {
        Origin::HiddenCase
    } else {
        Origin::ShownCase {
            name: name.to_owned(),
            bytes: source.input.len(),
        }
    };
    trial.found(failure, origin, shrunk).map(Some)
}

/// Looks for smaller inputs on which a submission fails in one and the same way.
struct Minimizer<'a> {
    trial: &'a Trial<'a>,
    signature: FailureSignature,
    /// Whether the first failure was beyond doubt. It is then never traded for one that load could
    /// explain, such as a run that is barely too slow.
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

    /// Returns `None` unless the submission fails on `input` as it did at first. The input of a
    /// hidden case is not tried.
    fn same_failure(&self, input: &[u8]) -> Result<Option<FailingInput>, Abort> {
        if self.trial.setup.secrets.is_hidden_input(input) {
            return Ok(None);
        }
        Ok(self.trial.failure_on_input(input)?.filter(|failure| {
            failure.signature() == self.signature && (failure.result.cacheable || !self.is_certain)
        }))
    }

    /// Shrinks `failure` in place. That needs a spec or a validator, to say which inputs are valid.
    fn shrink(&self, failure: &mut FailingInput) -> Result<ShrinkOutcome, Abort> {
        let Ok(text) = String::from_utf8(failure.case.input.clone()) else {
            return Ok(ShrinkOutcome::Skipped);
        };
        let trial = self.trial;
        let shrinker = Shrinker {
            find_failure: &|text| self.same_failure(text.as_bytes()),
            is_timeout: self.is_timeout(),
            deadline: self.deadline,
            on_step: &|text| (trial.on_event)(SearchEvent::Shrinking { bytes: text.len() }),
        };
        match &trial.setup.input_source {
            InputSource::Spec(spec) => match SpecInput::new(spec, text) {
                Some(input) => shrinker.shrink(input, failure),
                None => Ok(ShrinkOutcome::Skipped),
            },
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
        let mut inputs: Vec<_> = (0..RESTART_INPUTS)
            .into_par_iter()
            .filter(|_| Instant::now() < self.deadline)
            .filter_map(|index| self.small_input(index))
            .filter(|input| input.len() < best.case.input.len())
            .collect();
        inputs.sort_by_key(Vec::len);
        let try_in_time = |index: usize| {
            if Instant::now() < self.deadline {
                self.same_failure(&inputs[index])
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
        let trial = self.trial;
        let source = &trial.setup.input_source;
        let seed = trial.budget.seed;
        let (seed, index) = match source {
            InputSource::Spec(_) => (
                seed.wrapping_add(1 + index / OPENING_INPUTS),
                index % OPENING_INPUTS,
            ),
            InputSource::Generators { .. } => (seed, index),
        };
        source.input(trial.problem, trial.oracle, seed, index).ok()
    }
}
