//! Makes a failing input simpler, one edit at a time, for as long as it still fails.
//!
//! The search is greedy. An input lists its edits in several *passes*, such as "remove items" and
//! then "lower values". The first edit whose result still fails is kept, and the pass goes on from
//! there. The passes repeat until none of them finds anything. The early passes make only large
//! edits, so that a slow program, which allows few tries, still loses most of its input.
//!
//! `answer_filter` skips the tries that are unlikely to fail. Where the passes end with many values
//! left, `walk` looks for a way out.
//!
//! `with_spec` and `without_spec` supply the edits. Their order decides which counterexample a seed
//! gives, so changing it changes what users see.

mod answer_filter;
mod counted_cuts;
mod fit;
mod neighbours;
mod remove;
pub mod steps;
mod vertices;
mod walk;
pub mod with_spec;
pub mod without_spec;
mod words;

#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::time::Instant;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use self::answer_filter::AnswerFilter;
pub use self::answer_filter::Attempt;
use crate::cache::Key;
use crate::judge::{Abort, in_order};

/// Each candidate costs 1, plus 1 per `BYTES_PER_UNIT` bytes. Counting work instead of time makes
/// shrinking repeatable.
const WORK_BUDGET: usize = 50_000;
const BYTES_PER_UNIT: usize = 2_000;
/// How many edits are tried in parallel between two checks of the budget.
const BATCH_SIZE: usize = 16;
/// A cut is large if it removes more than one part in this many of the input.
const LARGE_CUT_DIVISOR: usize = 8;
/// An input with this many filled values is small enough to read, and needs no special effort.
const FEW_FILLED: usize = 10;
/// Shrinking that ends with more filled values than this counts as stuck.
const MAX_FILLED_WHEN_DONE: usize = 12;

/// An input with more bytes than this is cut only coarsely.
pub const SMALL_INPUT_BYTES: usize = 4_000;
/// Each try of a large input that is too slow takes the whole time limit, and near that limit the
/// verdict is a matter of chance. So only the first few edits of the first pass are tried.
const MAX_EDITS_WHEN_SLOW: usize = 4;

/// An input, with the ways to simplify it.
pub trait Shrinkable: Clone + Send + Sync {
    type Edit: Sync;
    type Pass: Copy + 'static;
    /// The passes in the order in which they run.
    const PASSES: &[Self::Pass];

    fn text(&self) -> &str;
    /// The edits that simplify the most come first.
    fn edits(&self, pass: Self::Pass) -> Vec<Self::Edit>;
    /// Returns `None` unless the result is strictly simpler, which makes sure that shrinking ends.
    fn edited(&self, edit: &Self::Edit) -> Option<Self>;

    /// Whether the edit lowers all values alike. That changes the answer, yet often keeps a failure.
    fn rescales(_edit: &Self::Edit) -> bool {
        false
    }

    /// The number of values that are not the simplest that they could be, such as a board's tiles.
    /// It is 0 for an input that has no neighbours.
    fn filled_values(&self) -> usize {
        0
    }

    /// A random input that differs a little from this one, and need not be simpler.
    fn neighbour(&self, _rng: &mut Rng) -> Option<Self> {
        None
    }
}

/// How far the shrinking went.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum ShrinkOutcome {
    /// No single edit simplifies the input further.
    Complete,
    /// No single edit helps, but so many filled values are left that another start may end with
    /// fewer.
    Stuck { filled: usize },
    /// Shrinking ran out of tries or of time.
    Partial,
    /// The input was left as it is, since nothing says which inputs are legal.
    Skipped,
}

/// Tries an input. If an earlier failure is given, the submission is run only if the input has the
/// same answer as that failure.
type FailureTest<'a, Failure> =
    &'a (dyn Fn(&str, Option<&Failure>) -> Result<Attempt<Failure>, Abort> + Sync);

/// Shrinks inputs for one submission. A `Failure` is the evidence that an input fails.
pub struct Shrinker<'a, Failure> {
    pub find_failure: FailureTest<'a, Failure>,
    /// Whether the failure is an exceeded time limit.
    pub is_timeout: bool,
    pub deadline: Instant,
    /// Called with each simpler input that is found.
    pub on_step: &'a dyn Fn(&str),
}

/// What came of one edit.
enum EditOutcome<Input, Failure> {
    /// The edit gives no simpler input, or one that was tried before.
    Skipped,
    OutOfTime,
    Tried {
        /// The digest of `input`.
        key: Key,
        input: Input,
        attempt: Attempt<Failure>,
    },
}

/// The state that the calls of `descend` for one input share.
struct History {
    tried: HashSet<Key>,
    filter: AnswerFilter,
    work: usize,
}

impl<Failure: Send + Sync> Shrinker<'_, Failure> {
    /// Replaces `best_failure` with the failure of each simpler input in turn. The result is the
    /// same on any number of threads, since the earliest edit that fails always wins.
    pub fn shrink<Input: Shrinkable>(
        &self,
        mut input: Input,
        best_failure: &mut Failure,
    ) -> Result<ShrinkOutcome, Abort> {
        let mut history = History {
            tried: HashSet::new(),
            filter: AnswerFilter::new(),
            work: 0,
        };
        let outcome = self.descend(&mut input, best_failure, &mut history)?;
        if outcome == ShrinkOutcome::Partial {
            return Ok(outcome);
        }
        self.walk(&mut input, best_failure)?;
        // This tries only what is new since the walk, and what the filter held back.
        history.filter = AnswerFilter::Dropped;
        let outcome = self.descend(&mut input, best_failure, &mut history)?;
        let filled = input.filled_values();
        Ok(match outcome {
            ShrinkOutcome::Complete if filled > MAX_FILLED_WHEN_DONE => {
                ShrinkOutcome::Stuck { filled }
            }
            _ => outcome,
        })
    }

    /// Applies the edits that keep the failure, until there is none.
    fn descend<Input: Shrinkable>(
        &self,
        best: &mut Input,
        best_failure: &mut Failure,
        history: &mut History,
    ) -> Result<ShrinkOutcome, Abort> {
        let mut passes_since_progress = 0;
        for pass_index in (0..Input::PASSES.len()).cycle() {
            passes_since_progress += 1;
            let mut edits = self.edits(best, pass_index);
            let mut next_edit = 0;
            while next_edit < edits.len() {
                if history.work > WORK_BUDGET {
                    return Ok(ShrinkOutcome::Partial);
                }
                let batch = &edits[next_edit..edits.len().min(next_edit + BATCH_SIZE)];
                for outcome in self.try_edits(best, best_failure, batch, history) {
                    history.work += best.text().len() / BYTES_PER_UNIT;
                    let (key, input, attempt) = match outcome? {
                        EditOutcome::OutOfTime => return Ok(ShrinkOutcome::Partial),
                        EditOutcome::Skipped => {
                            next_edit += 1;
                            continue;
                        }
                        EditOutcome::Tried {
                            key,
                            input,
                            attempt,
                        } => (key, input, attempt),
                    };
                    history.filter.record(&attempt);
                    if !matches!(attempt, Attempt::AnswerChanged) {
                        history.work += usize::from(history.tried.insert(key));
                    }
                    let Attempt::Failed(failure) = attempt else {
                        next_edit += 1;
                        continue;
                    };
                    // After a large cut, another is the best guess. Otherwise `next_edit` stays, as
                    // the new list has an untried edit at that index.
                    let removed = best.text().len().saturating_sub(input.text().len());
                    if pass_index == 0 && removed * LARGE_CUT_DIVISOR > best.text().len() {
                        next_edit = 0;
                    }
                    *best = input;
                    *best_failure = failure;
                    edits = self.edits(best, pass_index);
                    passes_since_progress = 0;
                    (self.on_step)(best.text());
                }
            }
            if passes_since_progress == Input::PASSES.len() {
                break;
            }
        }
        Ok(if self.is_large_and_slow(best) {
            ShrinkOutcome::Partial
        } else {
            ShrinkOutcome::Complete
        })
    }

    /// Tries `edits` of `best` in parallel, up to the first whose result fails.
    fn try_edits<Input: Shrinkable>(
        &self,
        best: &Input,
        best_failure: &Failure,
        edits: &[Input::Edit],
        history: &History,
    ) -> Vec<Result<EditOutcome<Input, Failure>, Abort>> {
        // The threads cannot share all of `self`, since `on_step` is not `Sync`.
        let (find_failure, deadline) = (self.find_failure, self.deadline);
        let is_filtered = history.filter.is_on()
            && best.text().len() <= SMALL_INPUT_BYTES
            && best.filled_values() > FEW_FILLED;
        let try_edit = |index: usize| {
            if Instant::now() > deadline {
                return Ok(EditOutcome::OutOfTime);
            }
            let edit = &edits[index];
            let Some(input) = best.edited(edit) else {
                return Ok(EditOutcome::Skipped);
            };
            let key = Key::of(&input.text());
            if history.tried.contains(&key) {
                return Ok(EditOutcome::Skipped);
            }
            let same_answer_as = (is_filtered && !Input::rescales(edit)).then_some(best_failure);
            let attempt = find_failure(input.text(), same_answer_as)?;
            Ok(EditOutcome::Tried {
                key,
                input,
                attempt,
            })
        };
        in_order(edits.len(), try_edit, |outcome| match outcome {
            Ok(EditOutcome::Skipped) => false,
            Ok(EditOutcome::Tried { attempt, .. }) => matches!(attempt, Attempt::Failed(_)),
            Ok(EditOutcome::OutOfTime) | Err(_) => true,
        })
    }

    fn edits<Input: Shrinkable>(&self, input: &Input, pass_index: usize) -> Vec<Input::Edit> {
        let mut edits = input.edits(Input::PASSES[pass_index]);
        if self.is_large_and_slow(input) {
            edits.truncate(if pass_index == 0 {
                MAX_EDITS_WHEN_SLOW
            } else {
                0
            });
        }
        edits
    }

    fn is_large_and_slow(&self, input: &impl Shrinkable) -> bool {
        self.is_timeout && input.text().len() > SMALL_INPUT_BYTES
    }
}
