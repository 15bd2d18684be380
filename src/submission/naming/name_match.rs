//! Recognises the problems that one file or folder name refers to, by id or by title.

use std::collections::BTreeSet;

use super::ProblemNames;
use super::words::{self, Word, comparison_key};

/// No title has more words than this, and the limit bounds the search in a name of any length.
pub(super) const MAX_WORDS: usize = 40;

/// The problems that one name refers to.
#[derive(Debug, Default)]
pub struct NameMatch<'a> {
    /// The ids of the known problems. More than one makes the name ambiguous.
    pub ids: BTreeSet<&'a str>,
    /// Whether the whole name refers to them, as `boj12100` does and `12100_slow` does not.
    pub is_whole: bool,
    /// A number in the name that looks like an id, but belongs to no known problem.
    pub(super) unknown_id: Option<String>,
    /// The `unknown_id`, if the name opens with it as in `15662. Title`.
    pub stated_unknown_id: Option<String>,
}

impl<'a> NameMatch<'a> {
    fn of_whole_name(ids: impl IntoIterator<Item = &'a String>) -> Self {
        Self {
            ids: ids.into_iter().map(String::as_str).collect(),
            is_whole: true,
            ..Self::default()
        }
    }

    /// Whether the name refers to any known problem.
    pub fn has_ids(&self) -> bool {
        !self.ids.is_empty()
    }

    /// Returns the id, if the name refers to exactly one problem.
    pub fn unique_id(&self) -> Option<&'a str> {
        self.ids.first().copied().filter(|_| self.ids.len() == 1)
    }

    /// Returns the id, if the whole name refers to exactly one problem.
    pub fn whole_id(&self) -> Option<&'a str> {
        self.unique_id().filter(|_| self.is_whole)
    }
}

impl ProblemNames {
    /// Finds the problems that `name` refers to. Filler words are ignored, and so are the words of
    /// `author`, which is empty if the author is not known.
    pub fn match_name(&self, name: &str, author: &str) -> NameMatch<'_> {
        let as_written = self.match_as_written(name, author);
        // A browser saves a second `sum.c` as `sum (1).c`. Such a number is ignored only after an
        // id, because after a title it names another problem.
        if !as_written.is_whole
            && let Some(original) = words::strip_copy_number(name)
        {
            let without_number = self.match_as_written(original, author);
            if let Some(id) = without_number.unique_id()
                && comparison_key(original).contains(&comparison_key(id))
            {
                return without_number;
            }
        }
        as_written
    }

    fn match_as_written(&self, name: &str, author: &str) -> NameMatch<'_> {
        if let Some((id, _)) = self.titles_by_id.get_key_value(name) {
            return NameMatch::of_whole_name([id]);
        }
        let mut words = words::split(name);
        words.truncate(MAX_WORDS);
        let author_words = words::split(author);
        let is_ignorable = |word: &Word| {
            let is_authors = author_words.iter().any(|other| other.text == word.text);
            word.is_filler() || (is_authors && word.number().is_none())
        };
        if let Some(ids) = self.look_up_trimmed(&words, is_ignorable) {
            return NameMatch::of_whole_name(ids);
        }
        let significant_text: String = words
            .iter()
            .filter(|word| !is_ignorable(word))
            .map(|word| word.text.as_str())
            .collect();
        self.match_embedded_ids(name, &words, &significant_text)
    }

    /// Looks `words` up as one id or title, dropping more and more ignorable words from both ends.
    /// Each amount is tried, because a title may itself start or end with such a word.
    fn look_up_trimmed(
        &self,
        words: &[Word],
        is_ignorable: impl Fn(&Word) -> bool,
    ) -> Option<&Vec<String>> {
        let leading = words.iter().take_while(|word| is_ignorable(word)).count();
        let trailing = words
            .iter()
            .rev()
            .take_while(|word| is_ignorable(word))
            .count();
        for start in 0..=leading {
            for end in (words.len() - trailing..=words.len()).rev() {
                if start < end
                    && let Some(ids) = self.look_up(&words[start..end])
                {
                    return Some(ids);
                }
            }
        }
        None
    }

    /// Returns the problems whose id or title is exactly `words`. An id outranks a title.
    fn look_up(&self, words: &[Word]) -> Option<&Vec<String>> {
        let key = words::concat(words);
        if let Some(ids) = self.textual_ids.get(&key) {
            return Some(ids);
        }
        if words.len() == 1
            && let Some(ids) = self.numeric_ids.get(key.trim_start_matches('0'))
        {
            return Some(ids);
        }
        self.ids_by_title.get(&key)
    }

    /// Finds the ids that appear among other words, as in `2048Easy_12100`. `significant_text` is
    /// the name's comparison key without the ignorable words.
    fn match_embedded_ids(
        &self,
        name: &str,
        words: &[Word],
        significant_text: &str,
    ) -> NameMatch<'_> {
        let unknown_id = words
            .iter()
            .find(|word| self.looks_like_unknown_id(word))
            .map(|word| word.text.clone());
        let stated_unknown_id = unknown_id
            .clone()
            .filter(|id| id.len() > 3 && opens_with_id(name, id));

        let mut ids = self.embedded_textual_ids(words);
        // `12094. 2048 (Hard)` states its id, so no other number in it is one.
        if stated_unknown_id.is_none() {
            for word in words {
                // In `6109_추억의2048게임`, 2048 is part of the title of an unknown problem.
                let is_part_of_title = word.touches_next && unknown_id.is_some();
                if !is_part_of_title && let Some(known) = self.ids_with_number(word) {
                    ids.extend(known.iter().map(String::as_str));
                }
            }
        }
        let mut matched = NameMatch {
            ids: self.prefer_ids_with_title(ids, words),
            is_whole: false,
            unknown_id,
            stated_unknown_id,
        };
        if let Some(id) = matched.unique_id() {
            let text_without_id = significant_text.replacen(&comparison_key(id), "", 1);
            let is_id_and_title = self.titles_by_id[id].contains(&text_without_id);
            // BaekjoonHub's form is trusted whatever title the problem has here.
            matched.is_whole = is_id_and_title || opens_with_id(name, id);
        }
        matched
    }

    fn ids_with_number(&self, word: &Word) -> Option<&Vec<String>> {
        self.numeric_ids.get(word.number()?)
    }

    fn looks_like_unknown_id(&self, word: &Word) -> bool {
        let has_length_of_id = word
            .number()
            .is_some_and(|digits| (3..=5).contains(&digits.len()));
        has_length_of_id && !word.touches_next && self.ids_with_number(word).is_none()
    }

    /// Returns the textual ids that some run of consecutive `words` spells.
    fn embedded_textual_ids(&self, words: &[Word]) -> BTreeSet<&str> {
        let mut ids = BTreeSet::new();
        if self.textual_ids.is_empty() {
            return ids;
        }
        for end in 1..=words.len() {
            // `sum 2` is another problem than `sum`.
            if words.get(end).is_some_and(Word::is_short_number) {
                continue;
            }
            for start in 0..end {
                let key = words::concat(&words[start..end]);
                // An id as short as `A` could appear in any name by chance.
                if key.len() > 2
                    && let Some(known) = self.textual_ids.get(&key)
                {
                    ids.extend(known.iter().map(String::as_str));
                }
            }
        }
        ids
    }

    /// Narrows `ids` to the problems whose title is among the `words` too, if there are any.
    fn prefer_ids_with_title<'a>(
        &self,
        ids: BTreeSet<&'a str>,
        words: &[Word],
    ) -> BTreeSet<&'a str> {
        let key = words::concat(words);
        let mut with_title = ids.clone();
        with_title.retain(|&id| {
            let mut titles = self.titles_by_id[id].iter();
            titles.any(|title| key.contains(title) && title != id)
        });
        if with_title.is_empty() {
            ids
        } else {
            with_title
        }
    }
}

/// Whether `name` has the form that BaekjoonHub writes: the id, a dot and then the title.
fn opens_with_id(name: &str, id: &str) -> bool {
    name.strip_prefix(id)
        .is_some_and(|rest| rest.starts_with('.'))
}
