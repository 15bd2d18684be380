//! Reads a package's validators, and the sources that it adds to every submission.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::package::{Package, Version, entries, languages_for_code, program_paths};
use crate::files::{display_name, extension, is_junk_file};
use crate::model::{CheckerSpec, Protocol, SourceFile, Validator};
use crate::problem::listing::file_name;
use crate::problem::programs::uncompiled_file;

/// Extensions that mark an included file as data. Only sources can be included.
const DATA_EXTENSIONS: [&str; 6] = ["txt", "in", "dat", "csv", "json", "bin"];

pub fn input_validators(package: &Package) -> Result<Vec<Validator>> {
    let mut paths = program_paths(&package.folder.join("input_validators"))?;
    paths.extend(program_paths(
        &package.folder.join("input_format_validators"),
    )?);
    let mut validators = Vec::new();
    for path in paths {
        let source = if has_scripts(&path) {
            Err("`build` and `run` scripts are not supported".into())
        } else {
            package.programs.load(&path)
        };
        validators.push(Validator {
            name: file_name(&path),
            source,
            // The format has a validator accept with this exit code.
            valid_exits: &[42],
        });
    }
    Ok(validators)
}

/// The one program that is the folder `output_validator/`, or else each program in the legacy
/// `output_validators/`.
pub fn output_validators(package: &Package) -> Result<Vec<CheckerSpec>> {
    let mut paths = program_paths(&package.folder.join("output_validators"))?;
    let single_validator = package.folder.join("output_validator");
    if !entries(&single_validator)?.is_empty() {
        paths = vec![single_validator];
    }
    let mut checkers = Vec::new();
    for path in paths {
        let children = entries(&path).unwrap_or_default();
        ensure!(
            !has_scripts(&path) && !children.iter().any(|child| has_scripts(child)),
            "{}: `build` and `run` scripts are not supported; remove them if plain sources remain",
            path.display()
        );
        checkers.push(CheckerSpec {
            source: package.programs.load_required(&path)?,
            protocol: Protocol::Kattis,
        });
    }
    Ok(checkers)
}

/// Whether a program's folder has its own `build` or `run` script.
fn has_scripts(program: &Path) -> bool {
    ["build", "run"]
        .iter()
        .any(|script| program.join(script).is_file())
}

/// The files of `include/`, by language. The key `None` holds the files for all other languages.
pub fn included_files(package: &Package) -> Result<BTreeMap<Option<String>, Vec<SourceFile>>> {
    let mut included = BTreeMap::new();
    for folder in entries(&package.folder.join("include"))? {
        if !folder.is_dir() {
            continue;
        }
        let files = source_files_under(&folder)?;
        let language_code = file_name(&folder);
        if language_code != "default" {
            for language in languages_for_code(&language_code) {
                included.insert(Some(language), files.clone());
            }
        } else if package.version == Version::Current {
            included.insert(None, files);
        }
    }
    Ok(included)
}

fn source_files_under(folder: &Path) -> Result<Vec<SourceFile>> {
    let walk = WalkDir::new(folder)
        .min_depth(1)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| !is_junk_file(entry.file_name()));
    let mut files = Vec::new();
    for entry in walk {
        let path = entry?.into_path();
        ensure!(
            !DATA_EXTENSIONS.contains(&extension(&path).as_str()),
            "{}: included files of data are not supported, only sources",
            path.display()
        );
        if path.is_file() {
            let name = display_name(path.strip_prefix(folder)?);
            files.push(uncompiled_file(&path, name));
        }
    }
    Ok(files)
}
