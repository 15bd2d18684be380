//! Leaves a local minimum by a random walk among failing inputs.
//!
//! Where values depend on each other, as the tiles of a board do, each single simplification may
//! make the failure go away although far simpler failures exist. They are too rare to be drawn
//! afresh, but a small change to a failing input often fails too. So the walk takes any such change
//! that adds little, and now and then reaches an input that needs one value fewer.

use std::time::Instant;

use fastrand::Rng;

use super::{Attempt, FEW_FILLED, SMALL_INPUT_BYTES, Shrinkable, Shrinker};
use crate::judge::{Abort, in_order};

/// An input with more filled values than this is beyond the reach of a short walk.
const MAX_FILLED: usize = 60;
/// The walk ends after this many steps in a row that set no new low.
const PATIENCE: u64 = 1_500;
/// How far the number of filled values may rise above its lowest so far.
const SLACK: usize = 1;
/// How many neighbours are tried in parallel between two checks of the deadline.
const BATCH_SIZE: usize = 16;

impl<Failure: Send + Sync> Shrinker<'_, Failure> {
    /// Replaces `best` and its failure with each failing input of fewer filled values that the walk
    /// comes to.
    pub(super) fn walk<Input: Shrinkable>(
        &self,
        best: &mut Input,
        best_failure: &mut Failure,
    ) -> Result<(), Abort> {
        if self.is_timeout || best.text().len() > SMALL_INPUT_BYTES {
            return Ok(());
        }
        let find_failure = self.find_failure;
        let mut lowest = best.filled_values();
        let mut current = best.clone();
        let mut step = 0;
        let mut last_step = PATIENCE;
        while (FEW_FILLED + 1..=MAX_FILLED).contains(&lowest)
            && step < last_step
            && Instant::now() < self.deadline
        {
            // Each step has its own generator, so the walk is the same on any number of threads.
            let try_step = |offset: usize| -> Result<_, Abort> {
                let neighbour = current.neighbour(&mut Rng::with_seed(step + offset as u64));
                let neighbour = neighbour.filter(|input| input.filled_values() <= lowest + SLACK);
                let Some(input) = neighbour else {
                    return Ok(None);
                };
                Ok(match find_failure(input.text(), None)? {
                    Attempt::Failed(failure) => Some((input, failure)),
                    Attempt::Passed | Attempt::AnswerChanged => None,
                })
            };
            let mut outcomes =
                in_order(BATCH_SIZE, try_step, |outcome| !matches!(outcome, Ok(None)));
            step += outcomes.len() as u64;
            let Some((input, failure)) = outcomes.pop().transpose()?.flatten() else {
                continue;
            };
            current = input;
            if current.filled_values() < lowest {
                lowest = current.filled_values();
                last_step = step + PATIENCE;
                *best = current.clone();
                *best_failure = failure;
                (self.on_step)(best.text());
            }
        }
        Ok(())
    }
}
