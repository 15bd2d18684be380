//! Recognises the inputs of hidden cases, which a search may arrive at and must not show.

use std::collections::HashSet;

use crate::cache::Key;
use crate::judge::{Abort, Oracle};
use crate::model::Visibility;

/// The digests of the inputs that must not be shown.
pub struct HiddenInputs {
    keys: HashSet<Key>,
}

impl HiddenInputs {
    pub fn new(oracle: &Oracle, visibility: Visibility) -> Result<Self, Abort> {
        let mut keys = HashSet::new();
        for hidden in oracle.stored_inputs(|case| !visibility.shows(case)) {
            keys.insert(input_key(&hidden?.bytes));
        }
        // A hidden case that repeats a sample is no secret.
        if !keys.is_empty() {
            for sample in oracle.stored_inputs(|case| visibility.shows(case)) {
                keys.remove(&input_key(&sample?.bytes));
            }
        }
        Ok(Self { keys })
    }

    pub fn contains(&self, input: &[u8]) -> bool {
        self.keys.contains(&input_key(input))
    }
}

/// A digest that is the same for two inputs that differ only in white space.
pub fn input_key(input: &[u8]) -> Key {
    let tokens: Vec<_> = input
        .split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
        .collect();
    Key::of(&tokens)
}
