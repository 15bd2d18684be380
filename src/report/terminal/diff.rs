//! Draws the lines in which an output differs from the expected one.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::model::Diff;
use crate::report::diff_lines::DiffLines;
use crate::report::text::{DIM, GREEN, RED, painted, sanitize, show_whitespace};

/// Returns the numbered lines of a unified diff.
pub fn render(diff: &Diff) -> Vec<String> {
    let DiffLines { expected, output } = DiffLines::new(diff);
    // The additions saturate, because a saved report may hold any line number.
    let first_line = diff.expected.first_line.max(diff.output.first_line);
    let last_line = first_line.saturating_add(expected.len().max(output.len()) as u64);
    let width = last_line.to_string().len();

    let mut lines = Vec::new();
    // The excerpts are a few lines long, so the diff needs no deadline.
    for operation in capture_diff_slices(Algorithm::Myers, &expected, &output) {
        for change in operation.iter_changes(&expected, &output) {
            let (excerpt, index) = match change.new_index() {
                Some(index) => (&diff.output, index),
                None => (&diff.expected, change.old_index().unwrap_or(0)),
            };
            let number = excerpt.first_line.saturating_add(index as u64);
            let number = painted(DIM, format!("{number:>width$}"));
            lines.push(format!(
                "{number} {}",
                marked_line(change.tag(), change.value())
            ));
        }
    }
    if diff.expected.truncated || diff.output.truncated {
        lines.push(painted(DIM, "…"));
    }
    lines
}

fn marked_line(tag: ChangeTag, line: &str) -> String {
    match tag {
        ChangeTag::Equal => format!("  {}", sanitize(line.trim_end_matches(['\r', '\n']))),
        ChangeTag::Delete => painted(GREEN, format!("- {}", changed_line(line))),
        ChangeTag::Insert => painted(RED, format!("+ {}", changed_line(line))),
    }
}

/// Draws white space and empty lines, since they may be the whole difference.
fn changed_line(line: &str) -> String {
    if line.is_empty() {
        "␊".to_owned()
    } else {
        show_whitespace(line)
    }
}
