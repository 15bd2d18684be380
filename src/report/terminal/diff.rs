//! Draws the lines where an output leaves the expected one.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

use crate::model::{Diff, Excerpt};
use crate::report::text::{DIM, GREEN, RED, painted, sanitize, visible};

/// One string for each line. The excerpts are a few lines long, so the diff needs no deadline.
pub fn render(diff: &Diff) -> Vec<String> {
    let (expected, output) = (
        lines(&diff.expected, diff.exact),
        lines(&diff.output, diff.exact),
    );
    // A saved report may hold any number.
    let last_line = (diff.expected.first_line.max(diff.output.first_line))
        .saturating_add(expected.len().max(output.len()) as u64);
    let width = last_line.to_string().len();

    let operations = capture_diff_slices(Algorithm::Myers, &expected, &output);
    let changes = operations
        .iter()
        .flat_map(|it| it.iter_changes(&expected, &output));
    let mut drawn: Vec<_> = changes
        .map(|change| {
            let (side, index) = match change.new_index() {
                Some(index) => (&diff.output, index),
                None => (&diff.expected, change.old_index().unwrap_or(0)),
            };
            let number = side.first_line.saturating_add(index as u64);
            let line = change.value();
            let text = match change.tag() {
                ChangeTag::Equal => format!("  {}", sanitize(line.trim_end_matches(['\r', '\n']))),
                ChangeTag::Delete => painted(GREEN, format!("- {}", changed(line))),
                ChangeTag::Insert => painted(RED, format!("+ {}", changed(line))),
            };
            format!("{} {text}", painted(DIM, format!("{number:>width$}")))
        })
        .collect();
    if diff.expected.truncated || diff.output.truncated {
        drawn.push(painted(DIM, "…"));
    }
    drawn
}

/// What the comparison ignores is left out, so that it is not drawn as a difference.
pub(in crate::report) fn lines(excerpt: &Excerpt, exact: bool) -> Vec<&str> {
    if exact {
        return excerpt.text.split_inclusive('\n').collect();
    }
    let text = match excerpt.truncated {
        true => &excerpt.text,
        false => excerpt.text.trim_ascii_end(),
    };
    text.lines().map(str::trim_ascii_end).collect()
}

fn changed(line: &str) -> String {
    match line {
        "" => "␊".to_owned(),
        _ => visible(line),
    }
}
