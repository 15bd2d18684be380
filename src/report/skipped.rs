//! Sums up skipped files for a person to read. A class's whole repositories can hold ten thousand.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::text::{first_few, pluralize};
use crate::model::Skipped;

/// Files that were skipped for one reason are listed one by one, up to this many.
const MAX_LISTED_FILES: usize = 5;
/// Beyond this many different reasons, the rarer ones are only counted.
const MAX_REASONS: usize = 20;

/// A line about one skipped file, or about many.
pub struct SkippedLine<'a> {
    /// The path of the file, if the line is about only one.
    pub path: Option<&'a str>,
    /// Words that follow "skipped". They are not sanitized yet.
    pub text: String,
}

pub fn line_for(file: &Skipped) -> SkippedLine<'_> {
    SkippedLine {
        path: Some(&file.path),
        text: format!("{}: {}", file.path, file.reason),
    }
}

/// A count and a few examples for each common reason, and then a line for each other file.
pub fn summarize(skipped: &[Skipped]) -> Vec<SkippedLine<'_>> {
    let groups = group_by_reason(skipped);
    let (shown, omitted) = groups.split_at(groups.len().min(MAX_REASONS));
    let mut lines = Vec::new();
    for files in shown {
        if files.len() <= MAX_LISTED_FILES {
            lines.extend(files.iter().map(|file| line_for(file)));
            continue;
        }
        let paths: Vec<_> = files.iter().map(|file| &*file.path).collect();
        let count = pluralize(files.len(), "file");
        let text = format!(
            "{count}, each of which {}: {}",
            files[0].reason,
            first_few(&paths)
        );
        lines.push(SkippedLine { path: None, text });
    }
    if !omitted.is_empty() {
        let count = pluralize(omitted.iter().map(Vec::len).sum(), "more file");
        lines.push(SkippedLine {
            path: None,
            text: format!("{count}, for other reasons"),
        });
    }
    lines
}

/// Groups the files by their reason, with the commonest reason first.
pub fn group_by_reason<'a>(
    skipped: impl IntoIterator<Item = &'a Skipped>,
) -> Vec<Vec<&'a Skipped>> {
    let mut groups = Vec::<Vec<_>>::new();
    let mut group_indices = HashMap::new();
    for file in skipped {
        let index = *group_indices.entry(&file.reason).or_insert_with(|| {
            groups.push(Vec::new());
            groups.len() - 1
        });
        groups[index].push(file);
    }
    groups.sort_by_key(|files| Reverse(files.len()));
    groups
}
