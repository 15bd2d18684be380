//! Finds files that a setter meant to count and that do not. Passing over them would accept wrong
//! programs without a word.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::manifest::NAME as MANIFEST;
use crate::files::is_junk_file;

const OTHER_FORMATS: [(&str, &str); 3] = [
    ("init.yml", "DMOJ"),
    ("task.yaml", "CMS"),
    ("info.toml", "Library Checker"),
];
const CASE_FOLDERS: [&str; 2] = ["sample", "hidden"];

/// `entries` are those of `folder`. Returns the inputs that lie outside the folders of cases.
pub fn check(folder: &Path, entries: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut strays = Vec::new();
    for path in entries {
        let (shown, name) = (path.display(), path.file_name().unwrap_or_default());
        let lower = name.to_string_lossy().to_lowercase();
        if name == MANIFEST || name == "solutions" {
            continue;
        }
        if lower.trim_end_matches(".txt") == MANIFEST && !folder.join(MANIFEST).exists() {
            bail!("{shown} is not read; rename it to {MANIFEST}");
        }
        if let Some((_, judge)) = OTHER_FORMATS
            .iter()
            .find(|it| name == it.0 && !folder.join(MANIFEST).exists())
        {
            bail!(
                "{shown}: {judge}'s format is not supported; add a {MANIFEST} to judge its cases as plain pairs"
            );
        }
        if ["check.cpp", "chk.cpp"].contains(&&*lower) {
            bail!("{shown} looks like a checker; name it checker.cpp, or move it away");
        }
        let holds_cases = CASE_FOLDERS.iter().any(|it| name == *it);
        if holds_cases && path.is_file() {
            bail!("{shown} is a file; make it a folder of NAME.in and NAME.out");
        }
        if !holds_cases {
            let walk = WalkDir::new(path).max_depth(2).into_iter();
            let files = walk
                .filter_entry(|it| !is_junk_file(it.file_name()))
                .flatten();
            strays.extend(
                files
                    .map(|it| it.into_path())
                    .filter(|it| is_named_as_input(it)),
            );
        }
    }
    Ok(strays)
}

pub fn is_named_as_input(file: &Path) -> bool {
    let name = file
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    name.ends_with(".in") || name.starts_with("input") && name.ends_with(".txt")
}

/// One for each folder that has any.
pub fn warnings(mut strays: Vec<PathBuf>) -> Vec<String> {
    strays.sort_by(|left, right| (left.parent(), left).cmp(&(right.parent(), right)));
    strays.dedup_by(|later, first| later.parent() == first.parent());
    let advice = "a case is NAME.in and NAME.out in sample/ or hidden/";
    (strays
        .iter()
        .map(|it| format!("{} is not judged; {advice}", it.display())))
    .collect()
}
