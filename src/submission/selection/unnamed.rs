//! Explains once, for the whole class, what to do about programs that name no problem.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::Author;
use crate::submission::listing::FoundFile;

/// The programs that were skipped because they name no problem.
#[derive(Default)]
pub struct UnnamedPrograms {
    by_file_name: BTreeMap<String, NameUse>,
}

/// Who used one file name.
#[derive(Default)]
struct NameUse {
    stem: String,
    authors: BTreeSet<Author>,
}

impl UnnamedPrograms {
    pub fn add(&mut self, file: &FoundFile, author: Author) {
        let name_use = self.by_file_name.entry(file.name().into()).or_default();
        name_use.stem = file.stem().into();
        name_use.authors.insert(author);
    }

    /// Returns the advice, with the commonest name as its example. A stray file of one author who
    /// has other work graded needs none.
    pub fn advice(&self, graded_authors: &BTreeSet<&Author>) -> Option<String> {
        let needs_advice = |name_use: &NameUse| {
            let mut authors = name_use.authors.iter();
            authors.len() > 1 || authors.any(|author| !graded_authors.contains(author))
        };
        let (name, NameUse { stem, .. }) = self
            .by_file_name
            .iter()
            .filter(|(_, name_use)| needs_advice(name_use))
            .min_by_key(|(_, name_use)| Reverse(name_use.authors.len()))?;
        Some(format!(
            "files such as {name} name no known problem; if all are for one problem, give \
             --problem ID, or else add aliases = [{}] to that problem's problem.toml",
            toml::Value::from(stem.as_str())
        ))
    }
}
