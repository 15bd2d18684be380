//! Knows the inputs of the hidden cases, which a search may arrive at and must not show.

use std::collections::HashSet;

use crate::cache::Key;
use crate::judge::{Abort, Oracle};
use crate::model::Visibility;

#[derive(Default)]
pub struct HiddenInputs(HashSet<Key>);

impl HiddenInputs {
    /// A hidden case that repeats a sample is no secret.
    pub fn of(oracle: &Oracle, visibility: Visibility) -> Result<Self, Abort> {
        let keys = |hidden: bool| {
            let stored = oracle.stored_inputs(move |case| visibility.shows(case) != hidden);
            (stored.map(|it| Ok(key(&it?.1)))).collect::<Result<HashSet<_>, Abort>>()
        };
        Ok(Self(&keys(true)? - &keys(false)?))
    }

    pub fn include(&self, input: &[u8]) -> bool {
        self.0.contains(&key(input))
    }
}

/// The same for two inputs that differ only in white space.
pub fn key(input: &[u8]) -> Key {
    Key::of(&Vec::from_iter(
        input
            .split(u8::is_ascii_whitespace)
            .filter(|it| !it.is_empty()),
    ))
}
