//! Finds `input.spec`, which a problem of any format may have, at its top and in any folder of cases.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::case_words::is_spec;
use super::listing;
use crate::files::{is_near_miss, misnamed_message};
use crate::model::{GroupSpec, Problem, SPEC_NAME};

/// Sets the specs of the problem and of its folders of cases.
pub fn add_to(problem: &mut Problem) -> Result<()> {
    problem.spec = find_in(&problem.folder.clone(), problem)?;
    for (folder, cases) in cases_by_folder(problem) {
        if let Some(path) = find_in(&folder, problem)? {
            problem.group_specs.push(GroupSpec { path, cases });
        }
    }
    Ok(())
}

/// Each folder inside the problem's that has cases, with the indices of the cases in it and in its
/// subfolders.
fn cases_by_folder(problem: &Problem) -> BTreeMap<PathBuf, Vec<usize>> {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for (index, case) in problem.cases.iter().enumerate() {
        // The input of a case of `cases.toml` need not be in the folder that its name gives.
        let place = match problem.is_native {
            true => Path::new(&case.name),
            false => (case.input.strip_prefix(&problem.folder)).unwrap_or(Path::new("")),
        };
        for folder in place.ancestors().skip(1) {
            if !folder.as_os_str().is_empty() {
                by_folder
                    .entry(problem.folder.join(folder))
                    .or_default()
                    .push(index);
            }
        }
    }
    by_folder
}

/// Finds the spec in `folder`, and reports a second spec or a misnamed one.
fn find_in(folder: &Path, problem: &mut Problem) -> Result<Option<PathBuf>> {
    let mut spec: Option<PathBuf> = None;
    for path in listing::entries(folder)? {
        let shown = path.display();
        if is_spec(&path) {
            match &spec {
                None => spec = Some(path),
                Some(first) => problem.tool_faults.push(format!(
                    "{} and {shown} both describe the input; delete one of them",
                    first.display()
                )),
            }
        } else if is_near_miss(&listing::file_name(&path), SPEC_NAME) {
            problem.warnings.push(misnamed_message(&path, SPEC_NAME));
        }
    }
    Ok(spec)
}
