//! Finds files that a setter meant the grader to use, but that have the wrong name or place.
//! Ignoring them silently would let wrong programs be accepted.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::case_table::CASE_TABLE;
use super::manifest::MANIFEST;
use crate::files::{is_near_miss, near_misses};
use crate::model::SPEC_NAME;
use crate::problem::case_words::{is_note, looks_like_case};
use crate::problem::listing::{
    CASE_FOLDERS, HIDDEN_FOLDER, INCLUDE_FOLDER, SOLUTIONS_FOLDER, file_name,
};
use crate::problem::unjudged;
use crate::submission::is_archive;

/// What people call a folder of cases, besides the two names that are read.
const OTHER_CASE_FOLDERS: [&str; 6] =
    ["tests", "testcases", "cases", "secret", "private", "public"];

/// The programs that are found by their names.
const ROLES: [&str; 5] = [
    "checker",
    "interactor",
    "validator",
    "reference",
    "generator",
];

/// The manifest of each format that the grader cannot load, and the judge that it belongs to.
const UNSUPPORTED_FORMATS: [(&str, &str); 3] = [
    ("init.yml", "DMOJ"),
    ("task.yaml", "CMS"),
    ("info.toml", "Library Checker"),
];

/// Fails on a misnamed file among the `entries` of the problem's `folder`.
pub fn check_top_level(folder: &Path, entries: &[PathBuf]) -> Result<()> {
    for path in entries {
        let name = file_name(path);
        check_name(folder, path, &name)?;
        if name == CASE_TABLE {
            bail!(misplaced_table_message(path));
        }
        if CASE_FOLDERS.contains(&&*name) && path.is_file() {
            bail!(
                "{} is a file; replace it with a folder of NAME.in and NAME.out files",
                path.display()
            );
        }
    }
    Ok(())
}

/// The message for a `cases.toml` that is outside the folders of cases.
pub fn misplaced_table_message(path: &Path) -> String {
    let path = path.display();
    format!("{path} is read only in sample/ or hidden/; move it to one of those folders")
}

/// Refuses a misnamed checker, and the manifest of an unsupported format.
fn check_name(folder: &Path, path: &Path, name: &str) -> Result<()> {
    let shown = path.display();
    let lowercase_name = name.to_lowercase();
    let lacks_manifest = || !folder.join(MANIFEST).exists();
    for (other_manifest, judge) in UNSUPPORTED_FORMATS {
        if name == other_manifest && lacks_manifest() {
            bail!(
                "{shown}: {judge}'s format is not supported; add a {MANIFEST} to judge the problem from its input and output files alone"
            );
        }
    }
    if ["check.cpp", "chk.cpp"].contains(&lowercase_name.as_str()) {
        bail!(
            "{shown} looks like a checker; rename it to checker.cpp, or move it out of the problem's folder"
        );
    }
    Ok(())
}

/// Warnings about the cases outside `sample/` and `hidden/`, in a problem that has those folders.
pub fn outside_case_warnings(folder: &Path, entries: &[PathBuf]) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut strays = Vec::new();
    for path in entries {
        let name = file_name(path);
        if name == SOLUTIONS_FOLDER || name == INCLUDE_FOLDER || CASE_FOLDERS.contains(&&*name) {
            continue;
        }
        if is_archive(path) && path.is_file() && is_named_after_cases(&name) {
            warnings.push(format!(
                "{} is not judged; unpack its cases into sample/ or hidden/",
                path.display()
            ));
            continue;
        }
        let files = unjudged::files_under(path);
        let Some(intended) = intended_case_folder(&name).filter(|_| path.is_dir()) else {
            strays
                .extend(files.filter(|file| file.strip_prefix(folder).is_ok_and(looks_like_case)));
            continue;
        };
        let advice = if folder.join(intended).exists() {
            format!("move the cases of {name}/ to {intended}/")
        } else {
            format!("rename {name}/ to {intended}/")
        };
        let files = files.filter(|file| !is_note(file)).collect();
        warnings.extend(unjudged::warnings(files, &advice));
    }
    warnings.extend(unjudged::warnings(
        strays,
        "cases belong in sample/ or hidden/",
    ));
    warnings
}

/// For a problem without hidden cases: a message if a folder or an archive among its `entries`
/// seems meant to hold them.
pub fn lost_cases_fault(entries: &[PathBuf]) -> Option<String> {
    let is_meant_as_case = |file: PathBuf| {
        let name = file_name(&file);
        !is_note(&file) && name != SPEC_NAME && name != CASE_TABLE
    };
    let place = entries.iter().find(|path| {
        let name = file_name(path);
        if path.is_file() {
            return is_archive(path) && is_named_after_cases(&name);
        }
        let has_unread_table = name != HIDDEN_FOLDER && path.join(CASE_TABLE).is_file();
        intended_case_folder(&name) == Some(HIDDEN_FOLDER)
            && (has_unread_table || unjudged::files_under(path).any(is_meant_as_case))
    })?;
    Some(format!(
        "nothing in {} is judged, so only the samples count; put the cases in {HIDDEN_FOLDER}/, as NAME.in and NAME.out or in {CASE_TABLE}",
        place.display()
    ))
}

/// Whether an archive's name suggests cases, as `tests.zip` and `hidden.tar.gz` do.
fn is_named_after_cases(name: &str) -> bool {
    let lowercase = name.to_lowercase();
    ["test", "case", "data", "input", "output"]
        .iter()
        .chain(&CASE_FOLDERS)
        .chain(&OTHER_CASE_FOLDERS)
        .any(|word| lowercase.contains(word))
}

/// The folder of cases that a folder called `name` was probably meant to be.
fn intended_case_folder(name: &str) -> Option<&'static str> {
    let resembles = |known: &&str| name == *known || is_near_miss(name, known);
    let is_other = OTHER_CASE_FOLDERS.iter().any(resembles);
    CASE_FOLDERS
        .into_iter()
        .find(resembles)
        .or(is_other.then_some(HIDDEN_FOLDER))
}

/// Warnings about a second manifest, and about programs whose names are one typo away from a role.
pub fn misspelling_warnings(folder: &Path, entries: &[PathBuf]) -> Vec<String> {
    let mut warnings = Vec::new();
    for path in near_misses(folder, MANIFEST) {
        let path = path.display();
        warnings.push(format!(
            "{path} is not read; move its settings to {MANIFEST}"
        ));
    }
    let stem = |path: &Path| file_name(&path.with_extension("")).to_lowercase();
    let stems: Vec<_> = entries.iter().map(|path| stem(path)).collect();
    for role in ROLES {
        if stems.iter().any(|stem| stem == role) {
            continue;
        }
        for (path, stem) in entries.iter().zip(&stems) {
            if is_near_miss(stem, role) && path.is_file() && !is_note(path) {
                let path = path.display();
                warnings.push(format!(
                    "{path} is not run; if it is the {role}, rename it to `{role}` and keep its extension"
                ));
            }
        }
    }
    warnings
}
