//! Generates a random input that meets a spec.
//!
//! One attempt picks a `Scale` (how large the input is), and `builder` draws the fields in order of
//! declaration, so that each field's bounds and lengths are known when it is drawn. The result is
//! then written as text and validated. If it breaks a rule, the next attempt starts afresh.
//!
//! Users reproduce a counterexample by its seed, so any change to the order or the number of random
//! draws in this folder changes what they see.

mod builder;
pub mod distribution;
mod error;
mod graphs;
mod repair;
mod size_budget;

#[cfg(test)]
mod tests;

use self::builder::{InputBuilder, MAX_DRAWS};
use self::distribution::{MAX_VALUES, Scale, rng_for};
use crate::spec::Spec;

const MAX_ATTEMPTS: u32 = 60;
/// A spec that cannot be met at one scale may be met at another. So after every few attempts, the
/// scale becomes that of an input with a higher index.
const ATTEMPTS_PER_SCALE: u32 = 4;
const INDEX_STEP_PER_SCALE: u32 = 11;
/// The first attempts, up to this number, give up once they are far above their scale's budget.
/// Later attempts go on, because some specs have no small inputs.
const ATTEMPTS_NEAR_BUDGET: u32 = 8;

/// Returns a valid input, which is always the same for the same `seed` and `index`. The error says
/// why the last attempt failed.
pub fn generate(spec: &Spec, seed: u32, index: u32) -> Result<String, String> {
    let mut rng = rng_for(seed, index);
    let mut draws = 0;
    let mut last_error = String::new();
    for attempt in 0..MAX_ATTEMPTS {
        let scale_index = index.saturating_add(attempt / ATTEMPTS_PER_SCALE * INDEX_STEP_PER_SCALE);
        let scale = Scale::for_input(scale_index, &mut rng);
        let max_values = if attempt < ATTEMPTS_NEAR_BUDGET {
            MAX_VALUES.min(8 * scale.budget)
        } else {
            MAX_VALUES
        };
        let builder = InputBuilder::new(spec, &mut rng, scale, max_values, &mut draws);
        last_error = match builder.build() {
            Ok(text) => match spec.read(&text) {
                Ok(_) => return Ok(text),
                Err(violation) => format!("{} was not met", violation.rule),
            },
            Err(message) => message,
        };
        if draws > MAX_DRAWS {
            break;
        }
    }
    Err(last_error)
}
