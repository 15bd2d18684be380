//! What the readers of a package's parts share: its manifest, and the format's rules for names.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::extension;
use crate::problem::listing::{self, name_of};
use crate::problem::programs::Programs;
use crate::problem::yaml::Yaml;

pub const MANIFEST: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

pub struct Package<'a> {
    pub folder: &'a Path,
    pub manifest: Yaml,
    pub programs: Programs<'a>,
    pub is_legacy: bool,
    pub is_scored: bool,
}

/// The format has names that start with `-` ignored too.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = listing::entries(folder)?;
    entries.retain(|it| !name_of(it).starts_with('-'));
    Ok(entries)
}

/// Our names for one of the format's language codes.
pub fn languages_of(code: &str) -> Vec<String> {
    let names = match code {
        "python3" | "python3numpy" => vec!["python", "pypy"],
        "cppgmp" => vec!["cpp"],
        "cgmp" => vec!["c"],
        other => vec![other],
    };
    names.into_iter().map(String::from).collect()
}

pub fn is_beside_programs(path: &Path) -> bool {
    ["h", "hpp", "md", "txt"].contains(&&*extension(path))
}
