//! Finds `input.spec`, which a problem of any format may have.

use std::path::Path;

use anyhow::Result;

use super::listing;
use crate::files::{is_near_miss, text};
use crate::model::{Problem, SPEC_NAME};

const TEMPLATE_SPEC: &str = include_str!("../setter/templates/io/input.spec");
const TEMPLATE_REFERENCE: &str = include_str!("../setter/templates/io/reference.c");

/// Sets the problem's spec, and reports the files that were meant to be it.
pub fn add_to(problem: &mut Problem) -> Result<()> {
    for path in listing::entries(&problem.folder)? {
        let name = listing::file_name(&path);
        let shown = path.display();
        // Notepad may have added `.txt` to the name.
        if name.to_lowercase().trim_end_matches(".txt") == SPEC_NAME {
            match &problem.spec {
                None => problem.spec = Some(path),
                Some(first) => problem.tool_faults.push(format!(
                    "{} and {shown} both describe the input; keep one",
                    first.display()
                )),
            }
        } else if is_near_miss(&name, SPEC_NAME) {
            let warning = format!("{shown} is not read; rename it to {SPEC_NAME}");
            problem.warnings.push(warning);
        }
    }
    Ok(())
}

/// A message if the spec is still the one that `grader new` wrote for its own reference, although
/// that reference is gone. Such a spec describes another problem's input.
pub fn leftover_spec_message(problem: &Problem) -> Option<String> {
    let spec = problem.spec.as_ref()?;
    let is_leftover = has_text(spec, TEMPLATE_SPEC)
        && !has_text(&problem.folder.join("reference.c"), TEMPLATE_REFERENCE);
    is_leftover.then(|| {
        format!(
            "{} is still as `grader new` wrote it, and the reference is not; describe this problem's input in it, or delete it. If it is right as it is, remove its first comment",
            spec.display()
        )
    })
}

fn has_text(path: &Path, expected: &str) -> bool {
    text::read_settings(path).is_ok_and(|text| text.trim_end().lines().eq(expected.lines()))
}
