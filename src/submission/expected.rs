//! `expected.toml`: the verdicts that submissions are meant to get.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Spanned, Value};

use crate::files::toml::{TomlFile, Words};
use crate::files::{extension, unknown_name_message};
use crate::model::{Source, Verdict};

#[derive(Default)]
pub struct Expectations {
    by_file: HashMap<PathBuf, Vec<Verdict>>,
    pub warnings: Vec<String>,
}

impl Expectations {
    pub const FILE: &str = "expected.toml";

    /// Reads `folder/expected.toml`, which need not exist.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = TomlFile::read(&folder.join(Self::FILE))?;
        let entries: BTreeMap<Spanned<String>, Value> = file.parse()?;
        let mut expectations = Self::default();
        for (name, value) in entries {
            let at = |cause: &str| file.error_at(name.span().start, cause);
            let verdicts = verdicts(value).map_err(|cause| at(&cause))?;
            let path = folder.join(name.get_ref());
            // What a zip holds is not known here.
            if path
                .ancestors()
                .find(|it| it.exists())
                .is_some_and(|it| it == path || it.is_file() && extension(it) == "zip")
            {
                expectations.by_file.insert(identity(&path), verdicts);
            } else {
                let cause = format!("there is no {}; mend or remove the entry", path.display());
                expectations.warnings.push(at(&cause).to_string());
            }
        }
        Ok(expectations)
    }

    /// An entry may name the file that a submission starts in, or a folder that holds it.
    pub fn of(&self, source: &Source) -> Vec<Verdict> {
        let first = source.files.first().filter(|_| !self.by_file.is_empty());
        let path = first.map(|file| identity(&file.path)).unwrap_or_default();
        let listed = path.ancestors().find_map(|it| self.by_file.get(it));
        listed.cloned().unwrap_or(vec![Verdict::Accepted])
    }
}

/// The same for every spelling of one path, even one that runs on into a zip.
/// A link is not its target: each is a submission.
pub(super) fn identity(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let resolved = absolute.ancestors().skip(1).find_map(|folder| {
        Some(
            folder
                .canonicalize()
                .ok()?
                .join(absolute.strip_prefix(folder).ok()?),
        )
    });
    resolved.unwrap_or(absolute)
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
            .ok_or_else(|| unknown_name_message("verdict", word, &codes))
    };
    words.iter().map(parse).collect()
}
