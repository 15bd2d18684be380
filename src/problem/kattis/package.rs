//! The state that all readers of a Kattis package share, and the format's rules for names.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::extension;
use crate::problem::listing::{self, file_name};
use crate::problem::programs::ProgramLoader;
use crate::problem::yaml::YamlMap;

pub const MANIFEST: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

/// The version of the format that a package declares.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    /// 2025-09, or one of its drafts.
    Current,
}

/// A package whose `problem.yaml` has been read.
pub struct Package<'a> {
    pub folder: &'a Path,
    pub manifest: YamlMap,
    pub programs: ProgramLoader<'a>,
    pub version: Version,
    /// The words of the manifest's `type` and `validation` keys, such as `interactive`.
    pub types: Vec<String>,
}

impl Package<'_> {
    pub fn has_type(&self, name: &str) -> bool {
        self.types.iter().any(|declared| declared == name)
    }
}

/// Like [`listing::entries`], but without names that start with `-`, which the format ignores.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = listing::entries(folder)?;
    entries.retain(|path| !file_name(path).starts_with('-'));
    Ok(entries)
}

/// The grader's languages that match one of the format's language codes.
pub fn languages_for_code(code: &str) -> Vec<String> {
    let names = match code {
        "python3" | "python3numpy" => vec!["python", "pypy"],
        "cppgmp" => vec!["cpp"],
        "cgmp" => vec!["c"],
        other => vec![other],
    };
    names.into_iter().map(String::from).collect()
}

/// The entries of a folder of programs, without headers and notes.
pub fn program_paths(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !["h", "hpp", "md", "txt"].contains(&extension(path).as_str()));
    Ok(paths)
}
