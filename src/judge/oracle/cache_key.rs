//! The digests under which the results of searches are cached.

use super::Oracle;
use crate::cache::Key;
use crate::judge::case::prepared::PreparedCase;
use crate::judge::prepare::{PreparedProblem, reference};
use crate::model::Source;

impl Oracle<'_> {
    /// A digest of everything in the problem that can change what the oracle says, or `None` if a
    /// case cannot be read. It stays the same once computed: see [`Self::are_cases_unchanged`].
    pub fn cache_key(&self) -> Option<Key> {
        let PreparedProblem { problem, .. } = self.prepared;
        let cases: Option<Vec<_>> = (self.prepared.cases.iter())
            .map(|prepared| Some((&prepared.case.name, prepared.case.hidden, prepared.key()?)))
            .collect();
        let validators: Vec<_> = (self.validators.iter())
            .map(|runnable| {
                let validator = runnable.validator;
                (runnable.program.source_info.run_key, validator.valid_exits)
            })
            .collect();
        let generator_calls: Vec<_> = (problem.seeded_calls.iter())
            .map(|call| {
                let generator = self.generators.program(call).ok();
                let run_key = generator.map(|program| program.source_info.run_key);
                (run_key, &call.arguments)
            })
            .collect();
        Some(Key::of(&(
            cases?,
            self.reference.source_info.run_key,
            reference::limits(problem),
            validators,
            &self.case.validator_arguments,
            generator_calls,
            self.prepared.checkers.cache_key(),
            self.prepared.limits,
            problem.has_allowances,
        )))
    }

    /// Whether the files of the cases still hold what [`Self::cache_key`] digested.
    pub fn are_cases_unchanged(&self) -> bool {
        self.prepared.cases.iter().all(PreparedCase::is_unchanged)
    }

    /// A digest of all that decides how a submission runs, or `None` if it cannot be built.
    pub fn submission_key(&self, source: &Source) -> Option<Key> {
        let source_info = self.prepared.judge.builder.inspect(source).ok()?;
        Some(source_info.run_key)
    }
}
