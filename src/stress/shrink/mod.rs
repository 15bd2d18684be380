//! Makes a failing input simpler, one edit at a time, for as long as it fails.

pub mod remove;
pub mod with_spec;
pub mod without_spec;

use std::collections::HashSet;
use std::ops::Range;
use std::time::Instant;

use crate::cache::Key;
use crate::judge::{Abort, in_order};

/// A candidate costs 1, and 1 more for so many bytes. Being no clock, it ends every run alike.
const BUDGET: usize = 50_000;
const BYTES_PER_UNIT: usize = 2_000;
const BATCH: usize = 32;

/// Above this an input is cut only coarsely.
pub const SMALL_BYTES: usize = 4_000;
/// Each try of a large input that is too slow takes the whole time limit, and near that limit the
/// verdict is a matter of chance. So only the first few edits are tried.
const EDITS_OF_SLOW: usize = 4;

/// An input, with the ways to simplify it.
pub trait Shrinkable: Sized + Send + Sync {
    type Edit: Sync;
    const PASSES: usize;

    fn text(&self) -> &str;
    /// The boldest come first.
    fn edits(&self, pass: usize) -> Vec<Self::Edit>;
    /// None unless the result is simpler than this.
    fn edited(&self, edit: &Self::Edit) -> Option<Self>;
}

/// How far the shrinking went.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shrunk {
    Fully,
    /// It ran out of tries or of time.
    Partly,
    /// Nothing says which inputs are legal.
    Not,
}

pub struct Shrinker<'a, T> {
    /// What shows that the input fails, if it does.
    pub fails: &'a (dyn Fn(&str) -> Result<Option<T>, Abort> + Sync),
    pub is_slow: bool,
    pub deadline: Instant,
    pub on_step: &'a dyn Fn(&str),
}

impl<T: Send> Shrinker<'_, T> {
    /// `proof` ends as that of the simplest input. The result is the same on any number of threads.
    pub fn shrink<S: Shrinkable>(&self, mut best: S, proof: &mut T) -> Result<Shrunk, Abort> {
        let (mut spent, mut tried) = (0, HashSet::new());
        let mut idle_passes = 0;
        for pass in (0..S::PASSES).cycle() {
            idle_passes += 1;
            let (mut edits, mut next) = (self.edits(&best, pass), 0);
            while next < edits.len() {
                if spent > BUDGET || Instant::now() > self.deadline {
                    return Ok(Shrunk::Partly);
                }
                let batch = &edits[next..edits.len().min(next + BATCH)];
                let attempt = |index: usize| {
                    let candidate = best
                        .edited(&batch[index])
                        .map(|it| (Key::of(&it.text()), it));
                    let Some((key, candidate)) = candidate.filter(|it| !tried.contains(&it.0))
                    else {
                        return Ok((None, None));
                    };
                    let failure = (self.fails)(candidate.text())?;
                    Ok::<_, Abort>((Some(key), failure.map(|it| (candidate, it))))
                };
                for result in in_order(batch.len(), attempt, |it| !matches!(it, Ok((_, None)))) {
                    let (key, better) = result?;
                    spent += usize::from(key.is_some_and(|it| tried.insert(it)))
                        + best.text().len() / BYTES_PER_UNIT;
                    match better {
                        // What stands at this place in the new list is yet to be tried.
                        Some(better) => {
                            (best, *proof) = better;
                            (edits, idle_passes) = (self.edits(&best, pass), 0);
                            (self.on_step)(best.text());
                        }
                        None => next += 1,
                    }
                }
            }
            if idle_passes == S::PASSES {
                break;
            }
        }
        Ok(if self.is_too_slow(&best) {
            Shrunk::Partly
        } else {
            Shrunk::Fully
        })
    }

    fn is_too_slow(&self, input: &impl Shrinkable) -> bool {
        self.is_slow && input.text().len() > SMALL_BYTES
    }

    fn edits<S: Shrinkable>(&self, input: &S, pass: usize) -> Vec<S::Edit> {
        let mut edits = input.edits(pass);
        if self.is_too_slow(input) {
            edits.truncate(if pass == 0 { EDITS_OF_SLOW } else { 0 });
        }
        edits
    }
}

/// `most`, half of it, and so on down to 1.
pub fn halves(most: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(most), |it| Some(it / 2)).take_while(|it| *it > 0)
}

/// Stretches of `0..length` to take out, from `longest` down to single items, and last ones first.
/// Where more than `pieces` of one length would fit, only the two at the ends are given.
pub fn stretches(length: usize, longest: usize, pieces: usize) -> Vec<Range<usize>> {
    let mut stretches = Vec::new();
    for size in halves(longest.min(length) as i128).map(|it| it as usize) {
        let step = if length / size > pieces { length } else { size };
        stretches.extend(
            (size..=length)
                .rev()
                .step_by(step)
                .map(|end| end - size..end),
        );
        if stretches.last() != Some(&(0..size)) {
            stretches.push(0..size);
        }
    }
    stretches
}
