//! Finds files that a setter meant the grader to use, but that have the wrong name or place.
//! Ignoring them silently would let wrong programs be accepted.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::case_names::looks_like_input;
use super::cases::CASE_FOLDERS;
use super::manifest::MANIFEST;
use crate::files::is_junk_file;

/// The manifest of each format that the grader cannot load, and the judge that it belongs to.
const UNSUPPORTED_FORMATS: [(&str, &str); 3] = [
    ("init.yml", "DMOJ"),
    ("task.yaml", "CMS"),
    ("info.toml", "Library Checker"),
];

/// Fails on a misnamed file among the `entries` of the problem's `folder`. Otherwise returns the
/// inputs that are outside `sample/` and `hidden/`.
pub fn check_top_level(folder: &Path, entries: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut misplaced_inputs = Vec::new();
    for path in entries {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name == MANIFEST || name == "solutions" {
            continue;
        }
        check_name(folder, path, &name)?;
        if !CASE_FOLDERS.contains(&&*name) {
            misplaced_inputs.extend(inputs_under(path));
        } else if path.is_file() {
            bail!(
                "{} is a file; make it a folder of NAME.in and NAME.out",
                path.display()
            );
        }
    }
    Ok(misplaced_inputs)
}

/// Refuses a misnamed manifest or checker, and the manifest of an unsupported format.
fn check_name(folder: &Path, path: &Path, name: &str) -> Result<()> {
    let shown = path.display();
    let lowercase_name = name.to_lowercase();
    let lacks_manifest = || !folder.join(MANIFEST).exists();
    if lowercase_name.trim_end_matches(".txt") == MANIFEST && lacks_manifest() {
        bail!("{shown} is not read; rename it to {MANIFEST}");
    }
    for (other_manifest, judge) in UNSUPPORTED_FORMATS {
        if name == other_manifest && lacks_manifest() {
            bail!(
                "{shown}: {judge}'s format is not supported; add a {MANIFEST} to judge its cases as plain pairs"
            );
        }
    }
    if ["check.cpp", "chk.cpp"].contains(&lowercase_name.as_str()) {
        bail!("{shown} looks like a checker; name it checker.cpp, or move it away");
    }
    Ok(())
}

/// The paths that look like inputs, from `path` itself down to two levels below it.
fn inputs_under(path: &Path) -> impl Iterator<Item = PathBuf> {
    WalkDir::new(path)
        .max_depth(2)
        .into_iter()
        .filter_entry(|entry| !is_junk_file(entry.file_name()))
        .flatten()
        .map(|entry| entry.into_path())
        .filter(|path| looks_like_input(path))
}

/// One warning for each folder that holds ignored inputs, naming the first of them.
pub fn ignored_input_warnings(mut inputs: Vec<PathBuf>) -> Vec<String> {
    inputs.sort_by(|left, right| (left.parent(), left).cmp(&(right.parent(), right)));
    inputs.dedup_by(|later, earlier| later.parent() == earlier.parent());
    let advice = "a case is NAME.in and NAME.out in sample/ or hidden/";
    inputs
        .iter()
        .map(|input| format!("{} is not judged; {advice}", input.display()))
        .collect()
}
