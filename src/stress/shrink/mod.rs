//! Makes a failing input simpler, one edit at a time, for as long as it still fails.
//!
//! The search is greedy. An input lists its edits in several *passes*, such as "remove items" and
//! then "lower values". The first edit whose result still fails is kept, and the pass goes on from
//! there. The passes repeat until none of them finds anything. The early passes make only large
//! edits, so that a slow program, which allows few tries, still loses most of its input.
//!
//! Where that ends with many values left, `walk` looks for a way out.
//!
//! `with_spec` and `without_spec` supply the edits. Their order decides which counterexample a seed
//! gives, so changing it changes what users see.

mod counted_cuts;
mod fit;
mod neighbours;
mod remove;
mod steps;
mod vertices;
mod walk;
pub mod with_spec;
pub mod without_spec;
mod words;

use std::collections::HashSet;
use std::time::Instant;

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::judge::{Abort, in_order};

/// Each candidate costs 1, plus 1 per `BYTES_PER_UNIT` bytes. Counting work instead of time makes
/// shrinking repeatable.
const WORK_BUDGET: usize = 50_000;
const BYTES_PER_UNIT: usize = 2_000;
/// How many edits are tried in parallel between two checks of the budget and the deadline.
const BATCH_SIZE: usize = 32;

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
    /// Shrinking ran out of tries or of time.
    Partial,
    /// The input was left as it is, since nothing says which inputs are legal.
    Skipped,
}

/// Runs an input, and returns the failure if there is one.
type FailureTest<'a, Failure> = &'a (dyn Fn(&str) -> Result<Option<Failure>, Abort> + Sync);

/// Shrinks inputs for one submission. A `Failure` is the evidence that an input fails.
pub struct Shrinker<'a, Failure> {
    pub find_failure: FailureTest<'a, Failure>,
    /// Whether the failure is an exceeded time limit.
    pub is_timeout: bool,
    pub deadline: Instant,
    /// Called with each simpler input that is found.
    pub on_step: &'a dyn Fn(&str),
}

/// What came of one edit. `key` is the digest of the edited input.
enum EditOutcome<Input, Failure> {
    /// The edit gives no simpler input, or one that was tried before.
    Skipped,
    Passed {
        key: Key,
    },
    Failed {
        key: Key,
        input: Input,
        failure: Failure,
    },
}

impl<Failure: Send> Shrinker<'_, Failure> {
    /// Replaces `best_failure` with the failure of each simpler input in turn. The result is the
    /// same on any number of threads, since the earliest edit that fails always wins.
    pub fn shrink<Input: Shrinkable>(
        &self,
        input: Input,
        best_failure: &mut Failure,
    ) -> Result<ShrinkOutcome, Abort> {
        let (stuck, outcome) = self.descend(input, best_failure)?;
        if outcome == ShrinkOutcome::Complete
            && let Some(emptier) = self.walk(stuck, best_failure)?
        {
            return Ok(self.descend(emptier, best_failure)?.1);
        }
        Ok(outcome)
    }

    /// Applies the edits that keep the failure, until there is none.
    fn descend<Input: Shrinkable>(
        &self,
        mut best: Input,
        best_failure: &mut Failure,
    ) -> Result<(Input, ShrinkOutcome), Abort> {
        // The threads cannot share all of `self`, since `on_step` is not `Sync`.
        let find_failure = self.find_failure;
        let mut work = 0;
        let mut tried = HashSet::new();
        let mut passes_since_progress = 0;
        for pass_index in (0..Input::PASSES.len()).cycle() {
            passes_since_progress += 1;
            let mut edits = self.edits(&best, pass_index);
            let mut next_edit = 0;
            while next_edit < edits.len() {
                if work > WORK_BUDGET || Instant::now() > self.deadline {
                    return Ok((best, ShrinkOutcome::Partial));
                }
                let batch = &edits[next_edit..edits.len().min(next_edit + BATCH_SIZE)];
                let outcomes = in_order(
                    batch.len(),
                    |index| try_edit(&best, &batch[index], &tried, find_failure),
                    |outcome| matches!(outcome, Ok(EditOutcome::Failed { .. }) | Err(_)),
                );
                for outcome in outcomes {
                    work += best.text().len() / BYTES_PER_UNIT;
                    match outcome? {
                        EditOutcome::Skipped => next_edit += 1,
                        EditOutcome::Passed { key } => {
                            work += usize::from(tried.insert(key));
                            next_edit += 1;
                        }
                        EditOutcome::Failed {
                            key,
                            input,
                            failure,
                        } => {
                            work += usize::from(tried.insert(key));
                            best = input;
                            *best_failure = failure;
                            // `next_edit` stays, as the new list has an untried edit at that index.
                            edits = self.edits(&best, pass_index);
                            passes_since_progress = 0;
                            (self.on_step)(best.text());
                        }
                    }
                }
            }
            if passes_since_progress == Input::PASSES.len() {
                break;
            }
        }
        let outcome = if self.is_large_and_slow(&best) {
            ShrinkOutcome::Partial
        } else {
            ShrinkOutcome::Complete
        };
        Ok((best, outcome))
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

fn try_edit<Input: Shrinkable, Failure>(
    original: &Input,
    edit: &Input::Edit,
    tried: &HashSet<Key>,
    find_failure: FailureTest<Failure>,
) -> Result<EditOutcome<Input, Failure>, Abort> {
    let Some(input) = original.edited(edit) else {
        return Ok(EditOutcome::Skipped);
    };
    let key = Key::of(&input.text());
    if tried.contains(&key) {
        return Ok(EditOutcome::Skipped);
    }
    Ok(match find_failure(input.text())? {
        Some(failure) => EditOutcome::Failed {
            key,
            input,
            failure,
        },
        None => EditOutcome::Passed { key },
    })
}
