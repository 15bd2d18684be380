//! Fills a platform's sheet, or a plain roster, with the gradebook's marks and a comment on each.

use anyhow::{Context, Result};

use super::csv::text_cell;
use crate::marks::{Sheet, SheetEntry};
use crate::model::SubmissionReport;
use crate::report::gradebook::{Gradebook, Mark, Row};
use crate::report::text::{escape_html, format_score, round_score, sanitize};

/// The start of the grader's part of a comment. The rest of the cell is the teacher's, and is kept.
const COMMENT_START: &str = "Automatic marking:";

/// A sheet with its marks in it, and what the teacher should know of them.
pub struct MarkedSheet<'a> {
    pub bytes: Vec<u8>,
    /// The heading of the column that has the marks.
    pub heading: &'a str,
    pub mark_count: usize,
    /// The students whose cell is as it was, because their total is not final.
    pub unmarked: Vec<&'a str>,
    /// The students whose cell had another mark, each with that mark.
    pub replaced: Vec<(&'a str, &'a str)>,
    pub problems: Vec<&'a str>,
    pub scaling: Option<Scaling>,
}

/// How totals were scaled to the sheet's highest mark.
pub struct Scaling {
    pub max_total: f64,
    pub sheet_maximum: f64,
}

/// `entries` has the sheet's entry for each of the report's students.
pub fn fill<'a>(
    gradebook: &Gradebook<'a>,
    sheet: &'a Sheet,
    entries: impl Iterator<Item = Option<&'a SheetEntry<'a>>>,
) -> Result<MarkedSheet<'a>> {
    let mut marked = MarkedSheet {
        bytes: Vec::new(),
        heading: &sheet.heading,
        mark_count: 0,
        unmarked: Vec::new(),
        replaced: Vec::new(),
        problems: gradebook.problems.clone(),
        scaling: None,
    };
    let mut changes = Vec::new();
    for (row, entry) in gradebook.rows.iter().zip(entries) {
        let Some(entry) = entry else { continue };
        let total = match row.total {
            Ok(total) => total,
            Err(reason) => {
                marked
                    .unmarked
                    .extend(reason.is_pending().then_some(row.name));
                continue;
            }
        };
        let mut mark = total;
        let mut lines = comment_lines(row);
        if let Some(sheet_maximum) = entry.maximum {
            let max_total = gradebook.max_total.filter(|&max_total| max_total > 0.0).with_context(|| {
                format!(
                    "the marks cannot be scaled to {}, because the highest score for {} is not known; fix or leave out each problem that is broken or has no highest score",
                    format_score(sheet_maximum),
                    gradebook.problems.join(", ")
                )
            })?;
            mark = total / max_total * sheet_maximum;
            if max_total != sheet_maximum {
                let scaling = || Scaling {
                    max_total,
                    sheet_maximum,
                };
                marked.scaling.get_or_insert_with(scaling);
                lines.push(format!(
                    "Scaled, your mark is {} of {}.",
                    format_score(mark),
                    format_score(sheet_maximum)
                ));
            }
        }
        marked.mark_count += 1;
        if entry.earlier_mark() != Some(round_score(mark)) {
            changes.push(sheet.set_mark(entry, &format_score(mark)));
            if entry.has_mark() {
                marked.replaced.push((row.name, entry.mark));
            }
        }
        let comment = comment_cell(entry.comment, &lines, sheet.has_html_comments());
        changes.extend(sheet.set_comment(entry, comment));
    }
    marked.bytes = sheet.with_changes(changes);
    Ok(marked)
}

/// The cell's new text: `earlier`, with the grader's part replaced or added.
fn comment_cell(earlier: &str, lines: &[String], is_html: bool) -> String {
    let (start, end, own_text) = if is_html {
        let escaped: String = lines
            .iter()
            .map(|line| format!("<br>{}", escape_html(&sanitize(line))))
            .collect();
        (format!("<p>{COMMENT_START}"), "</p>", escaped)
    } else {
        (
            COMMENT_START.to_owned(),
            "\n",
            format!(" {}", lines.join(" ")),
        )
    };
    let (before, after) = match earlier.split_once(&start) {
        Some((before, rest)) => (before, rest.split_once(end).map_or("", |(_, after)| after)),
        None => (earlier, ""),
    };
    let own_part = text_cell(&(start + &own_text));
    if is_html {
        format!("{before}{own_part}{end}{after}")
    } else {
        let parts = [before.trim_end(), &own_part, after].into_iter();
        Vec::from_iter(parts.filter(|part| !part.is_empty())).join(end)
    }
}

/// A line for each problem, such as "ex01: 2 of 5 (WA). On sample/01: expected 7, got 6."
fn comment_lines(row: &Row) -> Vec<String> {
    let line = |mark: &Mark| {
        let mut line = format!(
            "{}: {}",
            mark.problem,
            format_score(mark.points().unwrap_or_default())
        );
        if let Some(max_points) = mark.worth.or(mark
            .submission()
            .and_then(|submission| submission.max_score))
        {
            line += &format!(" of {}", format_score(max_points));
        }
        line += &format!(" ({}).", mark.derivation());
        let remark = match mark.overridden {
            Some(given) => Some(given.comment.replace(['\r', '\n'], " ")),
            None => mark.submission().and_then(first_failure),
        };
        line.extend(
            remark
                .filter(|remark| !remark.is_empty())
                .map(|remark| format!(" {remark}")),
        );
        line
    };
    row.marks.iter().map(line).collect()
}

/// Describes the first failed case. For a hidden case, this gives only the name and the
/// description, even under `--reveal`.
fn first_failure(submission: &SubmissionReport) -> Option<String> {
    let case = submission.case_to_explain()?;
    Some(
        match if case.hidden {
            &case.description
        } else {
            &case.reason
        } {
            detail if detail.is_empty() => format!("It fails {}.", case.name),
            detail => format!("It fails {}: {detail}.", case.name),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_graders_part_of_a_comment_is_replaced() {
        let lines = ["a: <b> & c".to_owned()];
        for (earlier, is_html, expected) in [
            ("", true, "<p>Automatic marking:<br>a: &lt;b> &amp; c</p>"),
            (
                "Hi<p>Automatic marking:<br>old</p><p>Bye</p>",
                true,
                "Hi<p>Automatic marking:<br>a: &lt;b> &amp; c</p><p>Bye</p>",
            ),
            ("Hi", false, "Hi\nAutomatic marking: a: <b> & c"),
            (
                "Hi\nAutomatic marking: old\nBye",
                false,
                "Hi\nAutomatic marking: a: <b> & c\nBye",
            ),
        ] {
            assert_eq!(comment_cell(earlier, &lines, is_html), expected);
            assert_eq!(comment_cell(expected, &lines, is_html), expected);
        }
    }
}
