//! Explains once, for the whole class, what to do about programs that name no problem.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::model::Author;
use crate::submission::authors::is_project_folder;
use crate::submission::listing::{FoundFile, is_archive};
use crate::submission::naming::words;

/// The programs that were skipped because they name no problem.
#[derive(Default)]
pub struct UnnamedPrograms {
    by_file_name: BTreeMap<String, NameUse>,
}

/// Who used one file name.
#[derive(Default)]
struct NameUse {
    /// The alias with which a problem would match that name.
    alias: String,
    authors: BTreeSet<Author>,
}

impl UnnamedPrograms {
    pub fn add(&mut self, file: &FoundFile, author: Author) {
        // In `part1/main.c`, it is the folder that tells one problem from another.
        let folder = (file.folder().iter())
            .rfind(|folder| {
                !words::is_generic(folder) && !is_project_folder(folder) && !is_archive(folder)
            })
            .filter(|_| words::is_generic(file.stem()));
        let (name, alias) = match folder {
            Some(folder) => (format!("{folder}/{}", file.name()), folder.as_str()),
            None => (file.name().into(), file.stem()),
        };
        let name_use = self.by_file_name.entry(name).or_default();
        name_use.alias = alias.into();
        name_use.authors.insert(author);
    }

    /// Returns the advice, with the commonest name as its example. A stray file of one author who
    /// has other work graded needs none.
    pub fn advice(&self, graded_authors: &BTreeSet<&Author>) -> Option<String> {
        let needs_advice = |name_use: &NameUse| {
            let mut authors = name_use.authors.iter();
            authors.len() > 1 || authors.any(|author| !graded_authors.contains(author))
        };
        let (name, NameUse { alias, .. }) = self
            .by_file_name
            .iter()
            .filter(|(_, name_use)| needs_advice(name_use))
            .min_by_key(|(_, name_use)| Reverse(name_use.authors.len()))?;
        Some(format!(
            "files such as {name} name no known problem; if they are all for one problem, give \
             --problem ID, or add aliases = [{}] to that problem's problem.toml",
            toml::Value::from(alias.as_str())
        ))
    }
}
