//! Where the inputs to try come from: the spec, or else the problem's generator programs.

use super::generate::distribution::{OPENING, rng_for};
use super::generate::generate;
use crate::judge::{Abort, Oracle};
use crate::model::{Generated, Problem};
use crate::spec::Spec;

/// Far above those that a setter would type, and still a C `int`.
const GENERATOR_SEEDS: std::ops::Range<u32> = 1_000_000..i32::MAX as u32;

pub enum InputSource {
    Spec(Spec),
    Generators {
        /// The inputs of the cases that anyone may see, smallest first.
        public: Vec<Vec<u8>>,
    },
}

impl InputSource {
    /// What to add, if the problem has no source of inputs.
    pub fn missing_requirement(problem: &Problem) -> Option<String> {
        let folder = problem.folder.display();
        let or = match problem.is_native {
            true => format!(
                ", or add a generator, such as {folder}/generator.py, whose first argument is a seed"
            ),
            false => String::new(),
        };
        (problem.spec.is_none() && problem.seeded.is_empty()).then(|| {
            format!("{folder} has nothing to make inputs with; describe its input in {folder}/input.spec, with lines such as `N: 1..100` and `a[N]: 0..10^9`{or}")
        })
    }

    pub fn new(problem: &Problem, oracle: &Oracle) -> Result<Self, Abort> {
        let Some(path) = &problem.spec else {
            let stored = oracle.stored_inputs(|case| !case.hidden);
            let mut public = (stored.map(|it| Ok(it?.1))).collect::<Result<Vec<_>, Abort>>()?;
            public.sort_by_key(Vec::len);
            return Ok(Self::Generators { public });
        };
        let spec = Spec::load(path)?;
        // A spec that is wrong about the format would blame submissions for it.
        for stored in oracle.stored_inputs(|case| !case.hidden && case.generated.is_none()) {
            let (case, input) = stored?;
            if let Err(objection) = spec.read(&String::from_utf8_lossy(&input)) {
                let (path, case) = (path.display(), case.input.display());
                return Err(Abort::Fault(format!(
                    "{path} rejects {case}: {objection}; mend one of them"
                )));
            }
        }
        Ok(Self::Spec(spec))
    }

    /// The inner error says why this `index` gives none.
    pub fn input(
        &self,
        problem: &Problem,
        oracle: &Oracle,
        seed: u32,
        index: u32,
    ) -> Result<Result<Vec<u8>, String>, Abort> {
        let public = match self {
            Self::Spec(spec) => return Ok(generate(spec, seed, index).map(String::into_bytes)),
            Self::Generators { public } => public,
        };
        if let Some(input) = index
            .checked_sub(OPENING)
            .and_then(|it| public.get(it as usize))
        {
            return Ok(Ok(input.clone()));
        }
        let how = &problem.seeded[index as usize % problem.seeded.len()];
        let own_seed = rng_for(seed, index).u32(GENERATOR_SEEDS);
        let input = oracle.generate(&Generated {
            generator: how.generator,
            arguments: [&[own_seed.to_string()], &how.arguments[..]].concat(),
        })?;
        Ok(Ok(input))
    }
}
