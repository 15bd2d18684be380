//! `expected.toml`: the verdicts that submissions are meant to get.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Spanned, Value};

use crate::files::toml::{TomlFile, Words, unknown_word};
use crate::model::Verdict;

#[derive(Default)]
pub struct Expectations {
    by_file: HashMap<PathBuf, Vec<Verdict>>,
    pub warnings: Vec<String>,
}

impl Expectations {
    /// Reads `folder/expected.toml`, which need not exist.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = TomlFile::read(&folder.join("expected.toml"))?;
        let entries: BTreeMap<Spanned<String>, Value> = file.parse()?;
        let mut expectations = Self::default();
        for (name, value) in entries {
            let at = |cause: &str| file.error_at(name.span().start, cause);
            let verdicts = verdicts(value).map_err(|cause| at(&cause))?;
            let path = folder.join(name.get_ref());
            if path.exists() {
                expectations.by_file.insert(identity(&path), verdicts);
            } else {
                let cause = format!("there is no {}; mend or remove the entry", path.display());
                expectations.warnings.push(at(&cause).to_string());
            }
        }
        Ok(expectations)
    }

    pub fn of(&self, path: &Path) -> Vec<Verdict> {
        let listed = self.by_file.get(&identity(path));
        listed.cloned().unwrap_or(vec![Verdict::Accepted])
    }
}

/// The same for every spelling of one path. A link is not its target: each is a submission.
pub(super) fn identity(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let folder = absolute.parent().and_then(|it| it.canonicalize().ok());
    match (folder, absolute.file_name()) {
        (Some(folder), Some(name)) => folder.join(name),
        _ => absolute,
    }
}

fn verdicts(value: Value) -> Result<Vec<Verdict>, String> {
    const FORM: &str = "write an entry as \"author/12100.rs\" = \"WA\", or with a list of verdicts";
    let Words(words) = value.try_into().map_err(|_| FORM)?;
    if words.is_empty() {
        return Err(FORM.into());
    }
    let codes = Verdict::EARNABLE.map(Verdict::code);
    let parse = |word: &String| {
        let index = codes
            .iter()
            .position(|code| code.eq_ignore_ascii_case(word));
        (index.map(|index| Verdict::EARNABLE[index]))
            .ok_or_else(|| unknown_word("verdict", word, &codes))
    };
    words.iter().map(parse).collect()
}
