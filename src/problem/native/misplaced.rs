//! Finds files that a setter meant the grader to use, but that have the wrong name or place.
//! Ignoring them silently would let wrong programs be accepted.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::case_table::CASE_TABLE;
use super::cases::CASE_FOLDERS;
use super::include::INCLUDE_FOLDER;
use super::manifest::MANIFEST;
use crate::files::{is_near_miss, near_misses};
use crate::problem::case_words::{is_note, looks_like_case};
use crate::problem::listing::file_name;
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
            bail!(
                "{} is read only in sample/ or hidden/; move it to one of them",
                path.display()
            );
        }
        if CASE_FOLDERS.contains(&&*name) && path.is_file() {
            bail!(
                "{} is a file; make it a folder of NAME.in and NAME.out",
                path.display()
            );
        }
    }
    Ok(())
}

/// Refuses a misnamed checker, and the manifest of an unsupported format.
fn check_name(folder: &Path, path: &Path, name: &str) -> Result<()> {
    let shown = path.display();
    let lowercase_name = name.to_lowercase();
    let lacks_manifest = || !folder.join(MANIFEST).exists();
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

/// Warnings of the cases outside `sample/` and `hidden/`, in a problem that has those folders.
pub fn outside_case_warnings(folder: &Path, entries: &[PathBuf]) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut strays = Vec::new();
    for path in entries {
        let name = file_name(path);
        if name == "solutions" || name == INCLUDE_FOLDER || CASE_FOLDERS.contains(&&*name) {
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
        .or(is_other.then_some("hidden"))
}

/// Warnings of a second manifest, and of programs whose names are one typo away from a role.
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
                    "{path} is not run; if it is the {role}, name it so"
                ));
            }
        }
    }
    warnings
}
