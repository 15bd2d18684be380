//! Tells what `init` and `new` wrote, and what to do next.

use std::path::{Path, PathBuf};

use super::table;
use super::table::Cell;
use crate::files::display_name;
use crate::report::text::{DIM, GREEN, YELLOW, sanitize, shell_word};
use crate::setter::scaffold::WORKFLOW;

pub fn workspace(root: &Path, pieces: &[(PathBuf, bool)]) -> String {
    let is_here = root == Path::new(".");
    let row = |(place, is_written): &(PathBuf, bool)| {
        let (verb, note) = match is_written {
            false => (Cell::styled("kept", YELLOW), "it was there already"),
            true if place == Path::new(WORKFLOW) => (
                Cell::styled("wrote", GREEN),
                "for GitHub: set OWNER in it before you push",
            ),
            true => (Cell::styled("wrote", GREEN), ""),
        };
        let path = if is_here { place } else { &root.join(place) };
        vec![
            verb,
            Cell::new(&display_name(path)),
            Cell::styled(note, DIM),
        ]
    };
    let enter = match is_here {
        true => String::new(),
        false => format!("  cd {}\n", shell_word(&display_name(root))),
    };
    let written = table::render(&Vec::from_iter(pieces.iter().map(row)));
    format!("{written}\nNext:\n{enter}  grader grade\n")
}

pub fn problem(folder: &Path, id: &str) -> String {
    let (folder, id) = (sanitize(&display_name(folder)), shell_word(id));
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
