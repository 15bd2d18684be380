//! Copies the code that samples need into a kit: provided files, a checker and an interactor.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::LEAVE_OUT_ADVICE;
use super::folder::KitFolder;
use super::secrets::refuse_solution_or_generator;
use crate::files::extension;
use crate::language::{Languages, SCRIPTS};
use crate::model::{Content, Problem, Source, SourceFile};
use crate::problem::{HEADER_PREFIX, INCLUDE_FOLDER, is_data};

pub fn write(problem: &Problem, folder: &KitFolder, notices: &mut Vec<String>) -> Result<()> {
    let python_files = problem.included.get(&Some("python".into()));
    for (language, files) in &problem.included {
        let language = language.as_deref().unwrap_or("default");
        let is_shared_with_python = python_files.is_some_and(|python| {
            python
                .iter()
                .map(|file| &file.path)
                .eq(files.iter().map(|file| &file.path))
        });
        if language == "pypy" && is_shared_with_python {
            continue;
        }
        for file in files {
            refuse_solution_or_generator(&file.path, problem)?;
            let name = format!("{INCLUDE_FOLDER}/{language}/{}", file.name);
            copy(file, name, folder)?;
        }
    }
    if !problem.included.is_empty() {
        notices.push(
            "students can read the provided files; check that no driver gives a hidden case away"
                .into(),
        );
    }

    ensure!(
        problem.kind.checkers().len() <= 1,
        "it has several checkers, but a kit supports only one; {LEAVE_OUT_ADVICE}"
    );
    let checkers = problem
        .kind
        .checkers()
        .iter()
        .map(|checker| ("checker", checker));
    for (role, program) in checkers.chain(
        problem
            .kind
            .interactor()
            .map(|interactor| ("interactor", interactor)),
    ) {
        write_program(role, &program.source, problem, folder)?;
        notices.push(format!("the samples need the {role}, so students can read it; check that it gives no solution away"));
    }
    Ok(())
}

/// Writes a program under the name of its role: as a file if it has a single source file, and
/// otherwise as a folder.
fn write_program(role: &str, source: &Source, problem: &Problem, folder: &KitFolder) -> Result<()> {
    let is_single = source
        .files
        .iter()
        .filter(|file| !file.name.starts_with(HEADER_PREFIX))
        .count()
        == 1;
    for file in &source.files {
        refuse_solution_or_generator(&file.path, problem)?;
        let name = match file.name.strip_prefix(HEADER_PREFIX) {
            Some(header) if is_single => header.into(),
            None if is_single => Path::new(role).with_extension(extension(&file.name)),
            _ => Path::new(role).join(&file.name),
        };
        copy(file, name, folder)?;
    }
    Ok(())
}

/// Copies a file as the problem's loader gave it, which may have filled in constants.
fn copy(file: &SourceFile, name: impl AsRef<Path>, folder: &KitFolder) -> Result<()> {
    match &file.content {
        Content::Bytes(bytes) => folder.write(name, bytes),
        Content::File(_) | Content::Unpacked(..) => folder.copy(&file.path, name),
    }
}

/// Fails for a feature of Kattis's format that a kit's own format lacks.
pub fn refuse_kattis_features(problem: &Problem, languages: &Languages) -> Result<()> {
    let samples = || problem.cases.iter().filter(|case| !case.hidden);
    let checkers = || problem.kind.programs().map(|checker| &checker.source);
    let feature = if !problem.has_kattis_layout {
        return Ok(());
    } else if samples().any(|case| case.rules.max_passes.is_some()) {
        "several passes"
    } else if samples().any(|case| !case.provided_files.is_empty()) {
        "samples with a `.files` folder"
    } else if checkers().any(|source| source.language == SCRIPTS) {
        "an output validator with `build` or `run` scripts"
    } else if (problem.included.values().flatten()).any(|file| is_data(&file.name, languages)) {
        "data files in include/"
    } else {
        return Ok(());
    };
    bail!("it has {feature}, which a kit does not support; {LEAVE_OUT_ADVICE}")
}
