//! Keeps solutions, generators and hidden cases out of a kit, even where a sample refers to them.

use std::path::Path;

use anyhow::{Result, ensure};

use crate::model::Problem;
use crate::problem::HIDDEN_FOLDER;

/// The folders of hidden cases, in the grader's own format and in Kattis's.
const HIDDEN_FOLDERS: [&str; 2] = [HIDDEN_FOLDER, "data/secret"];

/// Fails if `path` is the reference, a known solution or a generator, as when a checker imports one.
pub fn refuse_solution_or_generator(path: &Path, problem: &Problem) -> Result<()> {
    let solutions = problem
        .solutions
        .iter()
        .flat_map(|solution| &solution.source);
    let programs = problem
        .reference
        .iter()
        .chain(&problem.generators)
        .chain(solutions);
    let entry_points =
        programs.filter_map(|source| source.files.iter().find(|file| !file.provided));
    let mut secrets = entry_points.flat_map(|file| file.path.canonicalize());
    ensure!(
        !path
            .canonicalize()
            .is_ok_and(|real| secrets.any(|secret| secret == real)),
        "the samples need {}, which is a solution or a generator; move the part that they need into a separate file",
        path.display()
    );
    Ok(())
}

/// Fails if `path` is in a folder of hidden cases, or is a link to a file there.
pub fn refuse_hidden_file(path: &Path, problem: &Problem) -> Result<()> {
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
