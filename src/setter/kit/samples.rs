//! Copies a problem's samples into a kit, in the grader's own layout.

use anyhow::{Context, Result, ensure};
use toml::{Table, Value};
use walkdir::WalkDir;

use super::LEAVE_OUT_ADVICE;
use super::folder::KitFolder;
use super::secrets::{refuse_hidden_file, refuse_solution_or_generator};
use crate::files::toml::TomlFile;
use crate::model::{Case, Problem};
use crate::problem::{CASE_TABLE, SAMPLE_FOLDER};

/// Returns the number of samples.
pub fn write(problem: &Problem, folder: &KitFolder) -> Result<usize> {
    let samples: Vec<_> = problem.cases.iter().filter(|case| !case.hidden).collect();
    ensure!(
        !samples.is_empty(),
        "it has no samples; add a sample or, {LEAVE_OUT_ADVICE}"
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

fn write_case(case: &Case, problem: &Problem, folder: &KitFolder) -> Result<()> {
    ensure!(
        case.input.exists() && !(problem.kind.uses_answers() && case.needs_reference()),
        "this sample's input or expected output has not been generated, and a kit has no reference; run `grader regen` first"
    );
    let data_files = case
        .provided_files
        .iter()
        .chain(&case.expected_files)
        .map(|file| &file.path);
    for path in data_files.chain([&case.input, &case.answer]) {
        refuse_hidden_file(path, problem)?;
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
        refuse_solution_or_generator(&file.path, problem)?;
        folder.copy(&file.path, relative)?;
    }
    Ok(())
}
