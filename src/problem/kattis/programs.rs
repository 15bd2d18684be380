//! Reads a package's programs, and the files that it adds to every submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::languages;
use super::names::{entries, files_under, program_files};
use super::package::{Package, Version};
use crate::files::{content, extension, text};
use crate::language::{CHECKTESTDATA, SCRIPTS};
use crate::model::{CheckerSpec, Content, Protocol, Source, SourceFile, Validator};
use crate::problem::included::{is_header, kattis_entry_files};
use crate::problem::listing::file_name;
use crate::problem::programs::{uncompiled_file, unrunnable_error};

const SCRIPT_NAMES: [&str; 2] = ["build", "run"];

pub fn input_validators(package: &Package, warnings: &mut Vec<String>) -> Result<Vec<Validator>> {
    let mut paths = Vec::new();
    for folder in ["input_validators", "input_format_validators"] {
        paths.extend(validator_paths(package, folder, warnings)?);
    }
    let mut validators = Vec::new();
    for path in paths {
        // A validator program exits with 42 for a valid input, and Checktestdata exits with 0.
        let (source, valid_exits): (_, &[i32]) = match extension(&path).as_str() {
            "ctd" => (Ok(load_checktestdata(package, &path)), &[0]),
            "viva" => (Err("VIVA is not supported".into()), &[]),
            _ => (load_validator(package, &path), &[42]),
        };
        let with_own_files = |source: Source| Source {
            // A script runs with its whole build folder, so its files need not be copied.
            is_in_working_folder: ![SCRIPTS, CHECKTESTDATA].contains(&source.language.as_str()),
            ..source
        };
        validators.push(Validator {
            name: file_name(&path),
            source: source.map(with_own_files),
            valid_exits,
        });
    }
    Ok(validators)
}

/// The one program that is the folder `output_validator/`, or else each program in the legacy
/// `output_validators/`.
pub fn output_validators(
    package: &Package,
    warnings: &mut Vec<String>,
) -> Result<Vec<CheckerSpec>> {
    let single_validator = package.folder.join("output_validator");
    let children = entries(&single_validator)?;
    let paths = if children.is_empty() {
        validator_paths(package, "output_validators", warnings)?
    } else if has_scripts(&single_validator) {
        vec![single_validator]
    } else {
        // Some drafts of the format had the program one folder deeper.
        let nested = children.into_iter().find(|child| has_scripts(child));
        vec![nested.unwrap_or(single_validator)]
    };
    let mut checkers = Vec::new();
    for path in paths {
        let source =
            load_validator(package, &path).map_err(|cause| unrunnable_error(&path, &cause))?;
        checkers.push(CheckerSpec {
            source,
            protocol: Protocol::Kattis,
        });
    }
    Ok(checkers)
}

/// The programs in a folder of validators. Any other file gets a warning, unless it is a header.
fn validator_paths(
    package: &Package,
    folder_name: &str,
    warnings: &mut Vec<String>,
) -> Result<Vec<PathBuf>> {
    let mut paths = entries(&package.folder.join(folder_name))?;
    paths.retain(|path| !is_header(&file_name(path)));
    // A binary beside a source is most likely left over from compiling that source.
    let has_source = paths.iter().any(|path| is_source(package, path));
    let is_program = |path: &PathBuf| {
        if path.is_dir() {
            let has_program = |files: Vec<SourceFile>| {
                let is_runnable = |path| is_source(package, path) || is_binary(path);
                files.iter().any(|file| is_runnable(&file.path))
            };
            has_scripts(path) || files_under(path).map_or(true, has_program)
        } else {
            is_source(package, path) || is_binary(path) && !has_source
        }
    };
    let (programs, strays): (Vec<_>, Vec<_>) = paths.into_iter().partition(is_program);
    let warning = |path: &PathBuf| {
        format!(
            "{} is not a validator program, so it is not run",
            path.display()
        )
    };
    warnings.extend(strays.iter().map(warning));
    Ok(programs)
}

/// Whether a file is the text of a program, whether or not it can be run here.
fn is_source(package: &Package, path: &Path) -> bool {
    languages::is_source(path)
        || package.programs.languages.by_extension(path).is_some()
        || ["ctd", "viva"].contains(&extension(path).as_str())
        || starts_with(path, b"#!")
}

fn is_binary(path: &Path) -> bool {
    starts_with(path, b"\x7fELF")
}

fn starts_with(path: &Path, start: &[u8]) -> bool {
    let content = Content::File(path.to_owned());
    content::read(&content, start.len() as u64).is_ok_and(|bytes| bytes == start)
}

/// Whether a program's folder has its own `build` or `run` script.
fn has_scripts(program: &Path) -> bool {
    SCRIPT_NAMES.iter().any(|name| program.join(name).is_file())
}

fn load_validator(package: &Package, path: &Path) -> Result<Source, String> {
    if !has_scripts(path) {
        return load(package, path, None);
    }
    let mut files = program_files(path).map_err(|error| format!("{error:#}"))?;
    files.sort_by_key(|file| !SCRIPT_NAMES.contains(&file.name.as_str()));
    Ok(source_of(package, path, SCRIPTS, files))
}

fn load_checktestdata(package: &Package, path: &Path) -> Source {
    let file = uncompiled_file(path, file_name(path));
    source_of(package, path, CHECKTESTDATA, vec![file])
}

/// The program that starts in the first of `files`.
fn source_of(package: &Package, path: &Path, language: &str, mut files: Vec<SourceFile>) -> Source {
    if let Some(first) = files.first_mut() {
        first.compiled = true;
    }
    let mut source = Source {
        path: path.to_owned(),
        language: language.to_owned(),
        standard: None,
        flags: Vec::new(),
        restrictions: Default::default(),
        must_pass_sanitizers: false,
        files,
        data_files: Vec::new(),
        is_in_working_folder: false,
    };
    package.constants.fill_in_source(&mut source);
    source
}

/// Loads a program that has no scripts, with all the files of its folder and with the constants filled
/// in. The error says why it cannot be run.
pub fn load(package: &Package, path: &Path, entry_point: Option<&str>) -> Result<Source, String> {
    let loader = &package.programs;
    let is_entry_file = |name: &String| {
        let syntax = (loader.languages.by_extension(name)).and_then(|recipe| recipe.syntax);
        kattis_entry_files(syntax).is_some_and(|names| names.contains(&name.as_str()))
    };
    let all_files = match path.is_dir() {
        true => program_files(path).map_err(|error| format!("{error:#}"))?,
        false => Vec::new(),
    };
    let mut names = all_files.iter().map(|file| &file.name);
    let default_entry_point = names.find(|name| is_entry_file(name)).map(String::as_str);
    let mut source = loader.load_with_entry_point(path, entry_point.or(default_entry_point))?;

    for file in all_files {
        match source.files.iter_mut().find(|used| used.path == file.path) {
            // Sources that all lie in one subfolder were named from there.
            Some(used) => used.name = file.name,
            None => source.data_files.push(file),
        }
    }
    package.constants.fill_in_source(&mut source);
    Ok(source)
}

/// The files of `include/`, by language. The key `None` holds the files for all other languages.
pub fn included_files(package: &Package) -> Result<BTreeMap<Option<String>, Vec<SourceFile>>> {
    let mut included = BTreeMap::new();
    for folder in entries(&package.folder.join("include"))? {
        if !folder.is_dir() {
            continue;
        }
        let mut files = program_files(&folder)?;
        for file in &mut files {
            // All submissions then share one copy.
            let bytes = content::read_shared(&file.content)
                .map_err(|error| anyhow!(text::unreadable_message(&file.path, &error)))?;
            file.content = Content::Bytes(bytes);
            package.constants.fill_in_file(file);
        }
        let language_code = file_name(&folder);
        if language_code != "default" {
            // A language's plain code sorts before its variants, such as `cppgmp`, and so it wins.
            for language in languages::for_code(&language_code) {
                included.entry(Some(language)).or_insert(files.clone());
            }
        } else if package.version == Version::Current {
            included.insert(None, files);
        }
    }
    Ok(included)
}
