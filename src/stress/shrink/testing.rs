//! A shrinker for tests, in which a closure takes the place of the submission.

use std::time::{Duration, Instant};

use super::{Attempt, ShrinkOutcome, Shrinker};
use crate::judge::Abort;

/// Returns the simplest input that is reached from `text` and for which `fails` is true. `shrink`
/// runs the shrinker, on whichever kind of input the test is about.
pub fn shrink_while(
    text: &str,
    fails: impl Fn(&str) -> bool + Sync,
    shrink: impl FnOnce(&Shrinker<String>, &mut String) -> Result<ShrinkOutcome, Abort>,
) -> String {
    let shrinker = Shrinker {
        find_failure: &|text, _| {
            Ok(if fails(text) {
                Attempt::Failed(text.to_owned())
            } else {
                Attempt::Passed
            })
        },
        is_timeout: false,
        deadline: Instant::now() + Duration::from_secs(3600),
        on_step: &|_| {},
    };
    let mut simplest = text.to_owned();
    shrink(&shrinker, &mut simplest).unwrap();
    simplest
}
