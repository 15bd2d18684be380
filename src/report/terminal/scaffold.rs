//! Shows what `grader init`, `grader new` and `grader kit` wrote, and what to do next.

use std::path::Path;

use super::table::{self, Cell};
use crate::files::display_name;
use crate::report::text::{DIM, GREEN, YELLOW, pluralize, sanitize, shell_quote};
use crate::setter::example_class::MissingLanguage;
use crate::setter::kit::KitProblem;
use crate::setter::scaffold::{Template, WORKFLOW, WorkspacePart};

/// Lists the parts of a new workspace, and the example submissions that were left out of it.
pub fn workspace(
    root: &Path,
    parts: &[WorkspacePart],
    missing: &[MissingLanguage],
    next_step: &str,
) -> String {
    let is_current_folder = root == Path::new(".");
    let mut rows = Vec::new();
    for WorkspacePart { path, is_new } in parts {
        let (action, note) = if !is_new {
            (Cell::styled("kept", YELLOW), "it was there already")
        } else if path == Path::new(WORKFLOW) {
            (
                Cell::styled("wrote", GREEN),
                "for GitHub: replace OWNER with the account that holds your copy of the grader",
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
    let mut text = table::render(&rows);
    if !missing.is_empty() {
        text += "\n";
    }
    for language in missing {
        let submissions = pluralize(language.submissions.len(), "example submission");
        let (name, reason) = (sanitize(&language.name), sanitize(&language.reason));
        text += &format!("Left out {submissions} in {name}: {reason}\n");
    }
    text += "\nNext:\n";
    if !is_current_folder {
        text += &format!("  cd {}\n", shell_quote(&display_name(root)));
    }
    text + &format!("  {next_step}\n")
}

/// Lists the problems of the kit in `folder`.
pub fn kit(folder: &Path, problems: &[KitProblem]) -> String {
    let row = |problem: &KitProblem| {
        vec![
            Cell::empty(),
            Cell::new(&problem.id),
            Cell::new(&pluralize(problem.sample_count, "sample")),
        ]
    };
    let table = table::render(&Vec::from_iter(problems.iter().map(row)));
    format!(
        "Wrote {}, with no hidden case and no solution:\n{table}",
        sanitize(&display_name(folder))
    )
}

/// Explains how to turn the new problem in `folder` into the setter's own.
pub fn problem(folder: &Path, id: &str, template: Template) -> String {
    const REWRITE_SAMPLE: &str = "Rewrite statement.md, sample/01.in and sample/01.out.";
    const REWRITE_TABLE: &str = "Rewrite statement.md and sample/cases.toml.";
    const REPLACE_REFERENCE: &str =
        "Replace reference.c with your solution, as reference.cpp, reference.py or the like.";
    let (task, steps) = match template {
        Template::Io => (
            "adds numbers",
            [
                REWRITE_SAMPLE,
                REPLACE_REFERENCE,
                "Describe the input in input.spec, or delete that file.",
                "Put inputs in hidden/, as 01.in, 02.in and so on.",
            ],
        ),
        Template::Prompts => (
            "asks for a rectangle's area",
            [
                REWRITE_SAMPLE,
                REPLACE_REFERENCE,
                "Set the points in problem.toml, and say there what is compared.",
                "Replace the inputs in hidden/.",
            ],
        ),
        Template::Function => (
            "asks for a Python function",
            [
                REWRITE_TABLE,
                "Put your solution in reference.py.",
                "Set the points and any forbidden names in problem.toml.",
                "Replace the calls in hidden/cases.toml.",
            ],
        ),
        Template::Tool => (
            "counts the lines of a file",
            [
                REWRITE_TABLE,
                REPLACE_REFERENCE,
                "Set the points, and any languages and flags, in problem.toml.",
                "Replace the cases in hidden/cases.toml, and their files in hidden/data/.",
            ],
        ),
    };
    let folder = sanitize(&display_name(folder));
    let id = shell_quote(id);
    let [first, second, third, last] = steps;
    format!(
        "Wrote {folder}, a working problem that {task}. To make it yours:
  1. {first}
  2. {second}
  3. {third}
  4. {last} Then:
       grader regen {id}
       grader verify {id}
"
    )
}
