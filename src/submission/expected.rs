//! Reads `expected.toml`, which lists the verdicts that submissions are meant to get.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::{Spanned, Value};

use super::is_archive;
use super::path_identity::path_identity;
use crate::files::toml::{TomlFile, Words};
use crate::files::unknown_name_message;
use crate::model::{Source, Verdict};

/// The contents of one `expected.toml`.
#[derive(Default)]
pub struct Expectations {
    /// The allowed verdicts, by the [`path_identity`] of a file or folder.
    by_path: HashMap<PathBuf, Vec<Verdict>>,
    /// One warning for each entry whose path does not exist.
    pub warnings: Vec<String>,
}

impl Expectations {
    pub const FILE_NAME: &str = "expected.toml";

    /// Reads `folder/expected.toml`, which need not exist.
    pub fn load(folder: &Path) -> Result<Self> {
        let file = TomlFile::read(&folder.join(Self::FILE_NAME))?;
        let entries: BTreeMap<Spanned<String>, Value> = file.parse()?;
        let mut expectations = Self::default();
        for (key, value) in entries {
            let error_at_key = |cause: &str| file.error_at(key.span().start, cause);
            let verdicts = parse_verdicts(value).map_err(|cause| error_at_key(&cause))?;
            let path = folder.join(key.get_ref());
            if may_exist(&path) {
                expectations.by_path.insert(path_identity(&path), verdicts);
            } else {
                let cause = format!("there is no {}; fix or remove the entry", path.display());
                expectations.warnings.push(error_at_key(&cause).to_string());
            }
        }
        Ok(expectations)
    }

    /// Returns the verdicts that `source` may get, which is AC unless an entry says otherwise.
    /// An entry may name the file in which the program starts, or a folder that holds that file.
    pub fn verdicts_for(&self, source: &Source) -> Vec<Verdict> {
        if !self.by_path.is_empty()
            && let Some(entry_file) = source.files.first()
        {
            for path in path_identity(&entry_file.path).ancestors() {
                if let Some(verdicts) = self.by_path.get(path) {
                    return verdicts.clone();
                }
            }
        }
        vec![Verdict::Accepted]
    }
}

/// Whether `path` exists or leads into an archive, whose contents are not known here.
fn may_exist(path: &Path) -> bool {
    let Some(existing) = path.ancestors().find(|ancestor| ancestor.exists()) else {
        return false;
    };
    existing == path || (existing.is_file() && is_archive(existing))
}

/// Parses an entry's value: one verdict code, or a list of them.
fn parse_verdicts(value: Value) -> Result<Vec<Verdict>, String> {
    const USAGE: &str =
        "write an entry as \"author/12100.rs\" = \"WA\", or with a list of verdicts";
    let Words(codes) = value.try_into().map_err(|_| USAGE)?;
    if codes.is_empty() {
        return Err(USAGE.into());
    }
    codes.iter().map(|code| parse_verdict(code)).collect()
}

fn parse_verdict(code: &str) -> Result<Verdict, String> {
    Verdict::EARNABLE
        .into_iter()
        .find(|verdict| verdict.code().eq_ignore_ascii_case(code))
        .ok_or_else(|| unknown_name_message("verdict", code, &Verdict::EARNABLE.map(Verdict::code)))
}
