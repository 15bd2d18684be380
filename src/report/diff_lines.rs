//! Splits the two sides of a diff into lines, in the same way for the terminal and the web pages.

use crate::model::{Diff, Excerpt};

/// The lines to compare. White space that the comparison ignores is trimmed, so that it is not
/// drawn as a difference.
pub struct DiffLines<'a> {
    pub expected: Vec<&'a str>,
    pub output: Vec<&'a str>,
}

impl<'a> DiffLines<'a> {
    pub fn new(diff: &'a Diff) -> Self {
        let split = if diff.exact {
            exact_lines
        } else {
            trimmed_lines
        };
        Self {
            expected: split(&diff.expected),
            output: split(&diff.output),
        }
    }
}

fn exact_lines(excerpt: &Excerpt) -> Vec<&str> {
    excerpt.text.split_inclusive('\n').collect()
}

fn trimmed_lines(excerpt: &Excerpt) -> Vec<&str> {
    // Blank lines are ignored only at the real end of the text.
    let text = if excerpt.truncated {
        &excerpt.text
    } else {
        excerpt.text.trim_ascii_end()
    };
    text.lines().map(str::trim_ascii_end).collect()
}
