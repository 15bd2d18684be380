//! Produces the inputs that a search tries: from the problem's spec, or else from its generators,
//! or else from the shape of its cases.

use std::ops::Range;

use super::generate::distribution::{OPENING_INPUTS, rng_for};
use super::generate::generate;
use super::infer::{DraftSpec, InferredInputs};
use crate::judge::{Abort, Oracle};
use crate::model::{Problem, Visibility};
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
    Inferred(InferredInputs),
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
    /// What to fix in the problem, if its source of inputs cannot be trusted.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        (problem.tool_fault()).or_else(|| leftover_spec_message(problem))
    }

    /// No inferred input will give away a case that `visibility` hides.
    pub fn new(problem: &Problem, oracle: &Oracle, visibility: Visibility) -> Result<Self, Abort> {
        let spec_path = match &problem.spec {
            Some(path) if DraftSpec::is_unedited(path, oracle)? => None,
            path => path.as_ref(),
        };
        // A spec and a generator make standard input, and not calls.
        if oracle.calls_functions() || spec_path.is_none() && problem.seeded_calls.is_empty() {
            return InferredInputs::new(oracle, visibility).map(Self::Inferred);
        }
        let Some(spec_path) = spec_path else {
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
                    "{} rejects {}: {error}; fix the spec or the sample",
                    spec_path.display(),
                    sample.case.input.display()
                )));
            }
        }
        Ok(Self::Spec(spec))
    }

    /// Whether `input` was inferred from the cases, so that nothing says that it is legal.
    pub fn is_inferred(&self, input: &[u8]) -> bool {
        matches!(self, Self::Inferred(inputs) if !inputs.is_case(input))
    }

    /// Says why no input could be inferred, and what to add to the problem. `reason` is why the
    /// last attempt gave none.
    pub fn nothing_inferred_message(problem: &Problem, oracle: &Oracle, reason: &str) -> String {
        let folder = problem.folder.display();
        let remedy = if oracle.calls_functions() {
            "add cases whose arguments are plain numbers, strings and lists".into()
        } else {
            format!(
                "describe its input in {folder}/input.spec, with lines such as `N: 1..100` and `a[N]: 0..10^9`"
            )
        };
        format!("no input could be inferred from the cases of {folder}: {reason}; {remedy}")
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
            Self::Inferred(inputs) => (inputs.generate(seed, index))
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
                Ok(oracle.generate(&call.with_seed(generator_seed.into()))?)
            }
        }
    }
}
