//! Copies a problem's samples into a kit, in the grader's own layout.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};
use walkdir::WalkDir;

use super::folder::KitFolder;
use crate::files::toml::TomlFile;
use crate::model::{Case, Problem};
use crate::problem::CASE_TABLE;

const SAMPLE_FOLDER: &str = "sample";
const HIDDEN_FOLDERS: [&str; 2] = ["hidden", "data/secret"];

/// Returns the number of samples.
pub fn write(problem: &Problem, folder: &KitFolder) -> Result<usize> {
    let samples: Vec<_> = problem.cases.iter().filter(|case| !case.hidden).collect();
    ensure!(
        !samples.is_empty(),
        "it has no samples; add one, or name the other problems"
    );
    for case in &samples {
        write_case(case, problem, folder).with_context(|| case.name.clone())?;
    }
    let files = WalkDir::new(problem.folder.join(SAMPLE_FOLDER))
        .follow_links(true)
        .into_iter()
        .flatten();
    for file in files.filter(|file| file.file_name() == CASE_TABLE) {
        // The table is written anew, because its comments are the teacher's.
        let mut table: Table = TomlFile::read(file.path())?.parse()?;
        let cases = table
            .get_mut("case")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten();
        for keys in cases.filter_map(Value::as_table_mut) {
            keys.remove("weight");
        }
        folder.write(
            file.path().strip_prefix(&problem.folder)?,
            table.to_string(),
        )?;
    }
    Ok(samples.len())
}

/// Fails if `path` is in a folder of hidden cases, or is a link to a file there.
fn refuse_hidden(path: &Path, problem: &Problem) -> Result<()> {
    let mut hidden_folders = HIDDEN_FOLDERS
        .iter()
        .flat_map(|name| problem.folder.join(name).canonicalize());
    ensure!(
        !path
            .canonicalize()
            .is_ok_and(|real| hidden_folders.any(|folder| real.starts_with(folder))),
        "this sample uses {}, which is hidden; if students may see it, put a copy into sample/",
        path.display()
    );
    Ok(())
}

fn write_case(case: &Case, problem: &Problem, folder: &KitFolder) -> Result<()> {
    let needs_answer = problem.kind.interactor().is_none() || !problem.kind.checkers().is_empty();
    ensure!(
        case.input.exists() && !(needs_answer && case.needs_reference()),
        "this sample is not stored whole, and a kit has no reference; run `grader regen` first"
    );
    let data_files = case
        .provided_files
        .iter()
        .chain(&case.expected_files)
        .map(|file| &file.path);
    for path in data_files.chain([&case.input, &case.answer]) {
        refuse_hidden(path, problem)?;
    }
    let name = case
        .name
        .strip_prefix(&format!("{SAMPLE_FOLDER}/"))
        .unwrap_or(&case.name);
    if case.inline_input.is_none() {
        folder.copy(&case.input, format!("{SAMPLE_FOLDER}/{name}.in"))?;
    }
    if case.has_answer && case.inline_answer.is_none() {
        folder.copy(&case.answer, format!("{SAMPLE_FOLDER}/{name}.out"))?;
    }
    for file in case.provided_files.iter().chain(&case.expected_files) {
        let relative = file
            .path
            .strip_prefix(&problem.folder)
            .unwrap_or(&file.path);
        super::programs::refuse_secret(&file.path, problem)?;
        folder.copy(&file.path, relative)?;
    }
    Ok(())
}
