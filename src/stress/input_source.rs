//! Produces the inputs that a search tries: from the problem's spec, or else from its generators.

use std::ops::Range;

use super::generate::distribution::{OPENING_INPUTS, rng_for};
use super::generate::generate;
use crate::judge::{Abort, Oracle};
use crate::model::{GeneratorCall, Problem};
use crate::problem::leftover_spec_message;
use crate::spec::Spec;

/// The seeds that generators are given. They lie far above those that a setter would type, and
/// still fit a C `int`.
const GENERATOR_SEEDS: Range<u32> = 1_000_000..i32::MAX as u32;

/// Where a problem's random inputs come from.
pub enum InputSource {
    Spec(Spec),
    Generators {
        /// The inputs of the samples, smallest first. They are tried after the first few generated inputs.
        samples: Vec<Vec<u8>>,
    },
}

/// Why an attempt to make an input gave none.
pub enum InputError {
    /// No valid input came of this attempt, for the reason given. The next attempt may do better.
    Invalid(String),
    Abort(Abort),
}

impl From<Abort> for InputError {
    fn from(abort: Abort) -> Self {
        Self::Abort(abort)
    }
}

impl InputSource {
    /// What to add to the problem or to fix in it, if it has no source of inputs that can be trusted.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        if let Some(fault) = problem
            .tool_fault()
            .or_else(|| leftover_spec_message(problem))
        {
            return Some(fault);
        }
        if problem.spec.is_some() || !problem.seeded_calls.is_empty() {
            return None;
        }
        let folder = problem.folder.display();
        let mut message = format!(
            "{folder} has nothing to make inputs with; describe its input in {folder}/input.spec, with lines such as `N: 1..100` and `a[N]: 0..10^9`"
        );
        if problem.is_native {
            message += &format!(
                ", or add a generator, such as {folder}/generator.py, whose first argument is a seed"
            );
        }
        Some(message)
    }

    pub fn new(problem: &Problem, oracle: &Oracle) -> Result<Self, Abort> {
        let Some(spec_path) = &problem.spec else {
            let mut samples = Vec::new();
            for sample in oracle.stored_inputs(|case| !case.hidden) {
                samples.push(sample?.bytes);
            }
            samples.sort_by_key(Vec::len);
            return Ok(Self::Generators { samples });
        };
        let spec = Spec::load(spec_path)?;
        // If the spec had the format wrong, right submissions would fail on its inputs.
        for sample in oracle.stored_inputs(|case| !case.hidden && case.generated.is_none()) {
            let sample = sample?;
            if let Err(error) = spec.read(&String::from_utf8_lossy(&sample.bytes)) {
                return Err(Abort::Fault(format!(
                    "{} rejects {}: {error}; mend one of them",
                    spec_path.display(),
                    sample.case.input.display()
                )));
            }
        }
        Ok(Self::Spec(spec))
    }

    /// The input at `index` in the sequence that `seed` selects.
    pub fn input(
        &self,
        problem: &Problem,
        oracle: &Oracle,
        seed: u32,
        index: u32,
    ) -> Result<Vec<u8>, InputError> {
        match self {
            Self::Spec(spec) => generate(spec, seed, index)
                .map(String::into_bytes)
                .map_err(InputError::Invalid),
            Self::Generators { samples } => {
                if let Some(sample_index) = index.checked_sub(OPENING_INPUTS)
                    && let Some(sample) = samples.get(sample_index as usize)
                {
                    return Ok(sample.clone());
                }
                let call = &problem.seeded_calls[index as usize % problem.seeded_calls.len()];
                let generator_seed = rng_for(seed, index).u32(GENERATOR_SEEDS);
                Ok(oracle.generate(&GeneratorCall {
                    generator: call.generator,
                    arguments: [&[generator_seed.to_string()], &call.arguments[..]].concat(),
                })?)
            }
        }
    }
}
