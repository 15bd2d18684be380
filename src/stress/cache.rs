//! Caches what searches found. Each answer about a submission is a blob of JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::hash::Hash;

use super::trial::SearchBudget;
use crate::cache::{Cache, Key};
use crate::files::text;
use crate::judge::Oracle;
use crate::model::{Problem, Visibility};

/// The cached searches of one problem.
pub struct SearchCache<'a> {
    cache: &'a Cache,
    problem: &'a Problem,
    /// The digest of `input.spec` when the cache was opened.
    spec_key: Option<Key>,
    /// A digest of the problem and the settings. It is `None` if the cache is off, or if a case
    /// cannot be read.
    key: Option<Key>,
}

impl<'a> SearchCache<'a> {
    pub fn open(
        cache: &'a Cache,
        problem: &'a Problem,
        oracle: &Oracle,
        budget: SearchBudget,
        visibility: Visibility,
    ) -> Self {
        let spec_key = spec_key(problem);
        let oracle_key = cache.is_enabled().then(|| oracle.cache_key()).flatten();
        let reveals = visibility == Visibility::All;
        Self {
            cache,
            problem,
            spec_key,
            key: oracle_key.map(|oracle_key| Key::of(&(oracle_key, spec_key, budget, reveals))),
        }
    }

    /// The key of the answer to `question` about the submission whose key is `submission`.
    pub fn key(&self, submission: Key, question: &impl Hash) -> Option<Key> {
        Some(Key::of(&(self.key?, submission, question)))
    }

    /// The key of the answer to `question` about the problem itself.
    pub fn problem_key(&self, question: &str) -> Option<Key> {
        Some(Key::of(&(self.key?, question)))
    }

    pub fn find<Answer: DeserializeOwned>(&self, key: Key) -> Option<Answer> {
        self.cache.load_json(key)
    }

    /// Stores nothing if the problem was edited meanwhile, as the answer may not belong to the key.
    pub fn store(&self, key: Key, answer: &impl Serialize, oracle: &Oracle) {
        if oracle.are_cases_unchanged() && spec_key(self.problem) == self.spec_key {
            self.cache.store_json(key, answer);
        }
    }
}

fn spec_key(problem: &Problem) -> Option<Key> {
    Key::of_stream(text::open(problem.spec.as_ref()?).ok()?).ok()
}
