//! Reads from the names of a file and its folders which problem it is for. It never guesses.
//!
//! This file indexes the known problems. `name_match` recognises the ways to write a problem in one
//! name, and `path_match` combines the names along a path.

mod name_match;
mod path_match;
pub mod words;

use std::collections::HashMap;

use words::comparison_key;

/// The ids and titles of the known problems. Several problems can share a key in any index.
#[derive(Default)]
pub struct ProblemNames {
    /// Every problem's id, with the [`comparison_key`] of each of its titles.
    titles_by_id: HashMap<String, Vec<String>>,
    /// The ids that are numbers, by their digits without leading zeros.
    numeric_ids: HashMap<String, Vec<String>>,
    /// All other ids, by their [`comparison_key`].
    textual_ids: HashMap<String, Vec<String>>,
    /// Ids by the [`comparison_key`] of a title.
    ids_by_title: HashMap<String, Vec<String>>,
}

impl ProblemNames {
    /// Adds a problem. `titles` includes its aliases.
    pub fn add(&mut self, id: &str, titles: &[String]) {
        let id_words = words::split(id);
        let index_entry = if let [word] = &id_words[..]
            && let Some(number) = word.number()
        {
            self.numeric_ids.entry(number.into())
        } else {
            self.textual_ids.entry(words::concat(&id_words))
        };
        index_entry.or_default().push(id.into());

        let title_keys: Vec<_> = titles
            .iter()
            .map(|title| comparison_key(title))
            .filter(|key| !key.is_empty())
            .collect();
        for key in &title_keys {
            let ids = self.ids_by_title.entry(key.clone()).or_default();
            ids.push(id.into());
        }
        self.titles_by_id.insert(id.into(), title_keys);
    }

    /// Whether `name` contains a title of the known problem `id`.
    pub(super) fn contains_title(&self, name: &str, id: &str) -> bool {
        let key = comparison_key(name);
        self.titles_by_id[id]
            .iter()
            .any(|title| key.contains(title))
    }
}
