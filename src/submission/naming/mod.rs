//! Reads from the names of a file and its folders which problem it is for. It never guesses.
//!
//! This file indexes the known problems. `name_match` recognises the ways to write a problem in one
//! name, and `path_match` combines the names along a path. `vocabulary` knows which words may
//! be a person's name instead.

mod name_match;
mod path_match;
pub mod vocabulary;
pub mod words;

use std::collections::HashMap;

use words::{Word, comparison_key};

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

    /// Removes the id and the titles of the problem `id` from `words`. Returns where the first of
    /// them stood, if there was any.
    pub(super) fn remove_problem(&self, words: &mut Vec<Word>, id: &str) -> Option<usize> {
        let id_key = comparison_key(id);
        let titles = self.titles_by_id.get(id).map_or(&[][..], Vec::as_slice);
        let is_problem = |run: &[Word]| {
            let key = words::concat(run);
            key.trim_start_matches('0') == id_key.trim_start_matches('0') || titles.contains(&key)
        };
        words.truncate(name_match::MAX_WORDS);
        let mut first_position = None;
        let mut start = 0;
        while start < words.len() {
            match (start + 1..=words.len()).rfind(|&end| is_problem(&words[start..end])) {
                Some(end) => {
                    words.drain(start..end);
                    first_position.get_or_insert(start);
                }
                None => start += 1,
            }
        }
        first_position
    }

    /// Whether `name` contains a title of the known problem `id`.
    pub(super) fn contains_title(&self, name: &str, id: &str) -> bool {
        let key = comparison_key(name);
        self.titles_by_id[id]
            .iter()
            .any(|title| key.contains(title))
    }
}
