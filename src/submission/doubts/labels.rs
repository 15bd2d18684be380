//! Finds the words in a program's path that distinguish it from other programs for the same
//! problem.

use std::path::Path;

use crate::submission::authors::is_judge_folder;
use crate::submission::listing::{normalize_name, without_archive_extension};
use crate::submission::naming::vocabulary::{is_counter, personal_words};
use crate::submission::naming::{ProblemNames, words};

/// The words of a path that neither name its problem nor describe a program.
#[derive(Default, Clone)]
pub struct Label {
    /// The words that may be a person's name.
    pub words: Vec<String>,
    /// Those of `words` that are in a folder's name or before the problem's, as in `ann_sum`.
    /// People mostly write their method after the problem's name instead.
    pub leading_words: Vec<String>,
    /// The small numbers and letters in the file's name, or that are a folder's whole name.
    pub counters: Vec<String>,
    pub names_problem: bool,
}

impl Label {
    /// `path` has the names of the folders and then of the file, all without extensions.
    pub fn of(path: &[String], problem: &str, names: &ProblemNames) -> Self {
        let mut label = Self::default();
        for (index, name) in path.iter().enumerate() {
            // From here on the names are BaekjoonHub's own.
            if is_judge_folder(name) {
                break;
            }
            let is_file = index + 1 == path.len();
            let mut words = words::split(name);
            let is_one_word = words.len() == 1;
            let problem_position = names.remove_problem(&mut words, problem);
            let leading_count = if is_file {
                problem_position.unwrap_or(0)
            } else {
                words.len()
            };
            label.names_problem |= problem_position.is_some();
            label.words.extend(personal_words(&words));
            label
                .leading_words
                .extend(personal_words(&words[..leading_count]));
            if is_file || is_one_word {
                let counters = words.into_iter().filter(is_counter);
                label.counters.extend(counters.map(|word| word.text));
            }
        }
        label
    }
}

/// Removes the words that all `labels` have, such as a title or the one author's name.
pub fn remove_common_words(labels: &mut [Label]) {
    let mut common = labels.first().cloned().unwrap_or_default().words;
    common.retain(|word| labels.iter().all(|label| label.words.contains(word)));
    for label in labels {
        label.words.retain(|word| !common.contains(word));
        label.leading_words.retain(|word| !common.contains(word));
    }
}

pub fn names_in_path(path: &Path) -> Vec<String> {
    path.iter().map(normalize_name).collect()
}

/// Removes the extensions of the archives in a file's path, and of the file.
pub fn without_extensions(path: &[String]) -> Vec<String> {
    let Some((file, folders)) = path.split_last() else {
        return Vec::new();
    };
    let stem = file
        .rsplit_once('.')
        .map_or(file.as_str(), |(stem, _)| stem);
    let folders = folders.iter().map(|name| without_archive_extension(name));
    folders.chain([stem]).map(String::from).collect()
}
