//! Shows what `grader init` and `grader new` wrote, and what to do next.

use std::path::Path;

use super::table::{self, Cell};
use crate::files::display_name;
use crate::report::text::{DIM, GREEN, YELLOW, sanitize, shell_quote};
use crate::setter::scaffold::{WORKFLOW, WorkspacePart};

/// Lists the parts of a new workspace.
pub fn workspace(root: &Path, parts: &[WorkspacePart]) -> String {
    let is_current_folder = root == Path::new(".");
    let mut rows = Vec::new();
    for WorkspacePart { path, is_new } in parts {
        let (action, note) = if !is_new {
            (Cell::styled("kept", YELLOW), "it was there already")
        } else if path == Path::new(WORKFLOW) {
            (
                Cell::styled("wrote", GREEN),
                "for GitHub: set OWNER in it before you push",
            )
        } else {
            (Cell::styled("wrote", GREEN), "")
        };
        let path = if is_current_folder {
            display_name(path)
        } else {
            display_name(root.join(path))
        };
        rows.push(vec![action, Cell::new(&path), Cell::styled(note, DIM)]);
    }
    let mut text = table::render(&rows) + "\nNext:\n";
    if !is_current_folder {
        text += &format!("  cd {}\n", shell_quote(&display_name(root)));
    }
    text + "  grader grade\n"
}

/// Explains how to turn the new problem in `folder` into the setter's own.
pub fn problem(folder: &Path, id: &str) -> String {
    let folder = sanitize(&display_name(folder));
    let id = shell_quote(id);
    format!(
        "Wrote {folder}, a working problem that adds numbers. To make it yours:
  1. Rewrite statement.md, sample/01.in and sample/01.out.
  2. Replace reference.c with your solution, as reference.cpp, reference.py or the like.
  3. Describe the input in input.spec, or delete that file.
  4. Put inputs in hidden/, as 01.in, 02.in and so on. Then:
       grader regen {id}
       grader verify {id}
"
    )
}
