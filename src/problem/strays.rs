//! Finds files that a setter meant to count and that do not. Passing over them would accept wrong
//! programs without a word.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::native::MANIFEST;
use crate::files::{extension, is_litter};

const CASE_FOLDERS: [&str; 2] = ["sample", "hidden"];

/// `entries` are those of `folder`. Returns warnings.
pub fn check(folder: &Path, entries: &[PathBuf]) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    let mut entries: Vec<_> = entries.iter().collect();
    entries.sort();
    for path in entries {
        let (shown, name) = (path.display(), path.file_name().unwrap_or_default());
        let lower = name.to_string_lossy().to_lowercase();
        let role = lower.split('.').next().unwrap_or_default();
        if is_litter(name) || name == MANIFEST || name == "solutions" {
            continue;
        }
        if ["checker", "interactor"].contains(&role) && extension(path) != "md" {
            bail!("{shown}: a {role} is not supported; remove it to compare outputs as text");
        }
        if lower.trim_end_matches(".txt") == MANIFEST && !folder.join(MANIFEST).exists() {
            bail!("{shown} is not read; rename it to {MANIFEST}");
        }
        let holds_cases = CASE_FOLDERS.iter().any(|it| name == *it);
        if holds_cases && path.is_file() {
            bail!("{shown} is a file; make it a folder of NAME.in and NAME.out");
        }
        let is_stray = |file: &Path| match &*extension(file) {
            "in" => !holds_cases,
            "txt" => file
                .file_name()
                .is_some_and(|it| it.to_string_lossy().to_lowercase().starts_with("in")),
            _ => false,
        };
        let walk = WalkDir::new(path).max_depth(2).into_iter();
        let files = walk.filter_entry(|it| !is_litter(it.file_name())).flatten();
        let first = files
            .map(|it| it.into_path())
            .filter(|it| is_stray(it))
            .min();
        warnings.extend(first.map(|it| {
            format!(
                "{} is not judged; a case is NAME.in and NAME.out in sample/ or hidden/",
                it.display()
            )
        }));
    }
    // Cases that lie beside problem.toml would each give one.
    warnings.truncate(3);
    Ok(warnings)
}
