//! Decides whether a folder without a manifest is one problem or holds several.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use super::format::Format;
use super::listing::{CASE_FOLDERS, PROBLEMS_FOLDER, file_name};
use super::native::is_flat_case_folder;
use crate::files::{is_junk_file, readable_entries};

/// How far below a folder problems are looked for.
const MAX_DEPTH: usize = 4;

/// Whether `folder` is a workspace, which has its problems in a subfolder.
pub fn is_workspace(folder: &Path) -> bool {
    folder.join(PROBLEMS_FOLDER).is_dir() && Format::from_marker(folder).is_none()
}

/// Whether `folder` is itself a problem.
pub fn is_one_problem(folder: &Path) -> bool {
    if Format::from_marker(folder).is_some() || is_flat_case_folder(folder) {
        return true;
    }
    // A folder of problems may have one that is called `sample`.
    let is_other_problem = |path: PathBuf| {
        let is_case_folder = CASE_FOLDERS.contains(&file_name(&path).as_str());
        Format::from_marker(&path).is_some()
            || has_case_folder(&path)
            || (!is_case_folder
                && !has_reference_or_statement(folder)
                && is_flat_case_folder(&path))
    };
    has_case_folder(folder)
        && !folder.ends_with(PROBLEMS_FOLDER)
        && !readable_entries(folder).any(is_other_problem)
}

/// Fails if `folder`, which has no manifest, holds other problems. Read as plain pairs, all their
/// cases would become those of one problem.
pub fn refuse_nested_problems(folder: &Path) -> Result<()> {
    if has_case_folder(folder) {
        return Ok(());
    }
    let subfolders = WalkDir::new(folder)
        .min_depth(1)
        .max_depth(MAX_DEPTH)
        .follow_links(true)
        .into_iter()
        .filter_entry(|entry| entry.file_type().is_dir() && !is_junk_file(entry.file_name()))
        .flatten()
        .map(|entry| entry.into_path());
    let mut certain = Vec::new();
    // One likely folder alone proves nothing, because it can be where a single problem keeps its
    // data.
    let mut likely = Vec::new();
    for path in subfolders {
        let parent = path.with_file_name("");
        if Format::from_marker(&path).is_some() || parent.ends_with(PROBLEMS_FOLDER) {
            certain.push(path);
        } else if has_case_folder(&path)
            || (has_reference_or_statement(&path) && is_flat_case_folder(&path))
        {
            likely.push(path);
        }
    }
    if likely.len() > 1 {
        certain.extend(likely);
    }
    if let Some(first) = certain.iter().min() {
        bail!(
            "{} is not one problem, because it holds others, such as {}; give the folder that directly contains the problems, or add a problem.toml if this folder is a single problem",
            folder.display(),
            first.display()
        );
    }
    Ok(())
}

fn has_case_folder(folder: &Path) -> bool {
    CASE_FOLDERS.iter().any(|name| folder.join(name).is_dir())
}

/// Whether `folder` has a reference or a statement, which only a problem's own folder does.
fn has_reference_or_statement(folder: &Path) -> bool {
    readable_entries(folder).any(|path| {
        let name = file_name(&path);
        name.starts_with("reference.") || name.starts_with("statement.")
    })
}
