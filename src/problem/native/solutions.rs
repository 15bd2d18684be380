//! Reads `solutions/`, where the name of each subfolder says which verdict its programs must get.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::files::{extension, unknown_name_message};
use crate::model::Verdict::{self, *};
use crate::model::{Claim, Solution, Source};
use crate::problem::listing::{HIDDEN_FOLDER, SAMPLE_FOLDER, SOLUTIONS_FOLDER, entries, file_name};
use crate::problem::programs::ProgramLoader;

/// The subfolders of `solutions/`, and the verdicts that each one allows.
const VERDICT_FOLDERS: [(&str, &[Verdict]); 10] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer, PresentationError]),
    ("presentation_error", &[PresentationError]),
    ("time_limit_exceeded", &[TimeLimitExceeded]),
    ("memory_limit_exceeded", &[MemoryLimitExceeded]),
    ("output_limit_exceeded", &[OutputLimitExceeded]),
    ("run_time_error", &[RuntimeError, MemoryLimitExceeded]),
    ("compile_error", &[CompileError]),
    ("rejected", &Verdict::FAILURES),
    ("partially_accepted", &Verdict::EARNABLE),
];

/// The known solutions of the problem in `folder`: its reference, and then those in `solutions/`.
pub fn read(
    folder: &Path,
    reference: Option<&Source>,
    programs: &ProgramLoader,
) -> Result<Vec<Solution>> {
    let mut solutions = Vec::new();
    if let Some(reference) = reference {
        let name = file_name(&reference.path);
        solutions.push(Solution::expecting(
            name,
            Ok(reference.clone()),
            &[Accepted],
        ));
    }
    for entry in program_paths(&folder.join(SOLUTIONS_FOLDER))? {
        let entry_name = file_name(&entry);
        if entry.is_dir() {
            for path in program_paths(&entry)? {
                solutions.push(read_solution(&path, &entry_name, programs));
            }
        } else {
            let cause = "it has no expected verdict; move it to a folder that names a verdict, such as solutions/accepted/";
            solutions.push(misplaced_solution(&entry, entry_name, cause, programs));
        }
    }
    Ok(solutions)
}

/// Reads the program at `path`, which is in the subfolder `folder_name` of `solutions/`.
fn read_solution(path: &Path, folder_name: &str, programs: &ProgramLoader) -> Solution {
    let name = format!("{folder_name}/{}", file_name(path));
    let Some((_, verdicts)) = VERDICT_FOLDERS
        .iter()
        .find(|(known, _)| *known == folder_name)
    else {
        let known_names = VERDICT_FOLDERS.map(|(known, _)| known);
        let message = unknown_name_message("verdict", folder_name, &known_names);
        let cause = format!("its folder must be renamed: {message}");
        return misplaced_solution(path, name, &cause, programs);
    };
    let mut solution = Solution::expecting(name, programs.load(path), verdicts);
    if folder_name == "partially_accepted" {
        solution.claims.push(Claim::Partial);
    }
    solution
}

/// Describes a file that is not in a verdict's folder. A program gets a claim that no verdict can
/// meet, so that it counts as a fault of the problem. Any other file gets no claim.
fn misplaced_solution(
    path: &Path,
    name: String,
    cause: &str,
    programs: &ProgramLoader,
) -> Solution {
    let mut solution = Solution::expecting(name, Err(cause.into()), &[]);
    if programs.load(path).is_err() {
        solution.claims.clear();
    }
    solution
}

/// The entries of a folder, without notes and headers.
fn program_paths(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = entries(folder)?;
    paths.retain(|path| !["md", "h", "hpp"].contains(&extension(path).as_str()));
    Ok(paths)
}

/// A warning for each verdict's folder outside `solutions/`, such as `submissions/accepted`.
/// `top_level` holds the paths at the top of the problem's folder.
pub fn misplaced_folder_warnings(top_level: &[PathBuf]) -> Vec<String> {
    top_level
        .iter()
        .filter(|parent| {
            ![SOLUTIONS_FOLDER, SAMPLE_FOLDER, HIDDEN_FOLDER].contains(&file_name(parent).as_str())
        })
        .flat_map(|parent| VERDICT_FOLDERS.map(|(name, _)| parent.join(name)))
        .filter(|folder| folder.is_dir())
        .map(|folder| format!("{} is not run; move it to solutions/", folder.display()))
        .collect()
}
