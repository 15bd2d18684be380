//! Chooses the column of a roster that the marks go into.

use anyhow::{Result, bail, ensure};

use super::Roster;
use super::columns::{BLACKBOARD_COLUMN, CANVAS_ASSIGNMENT, heading_key};
use crate::model::Platform;

const MARK_HEADINGS: &[&str] = &["grade", "mark", "marks", "score", "points"];

/// What the user said about the column that takes the marks.
#[derive(Clone, Copy)]
pub struct ColumnChoice<'a> {
    pub title: Option<&'a str>,
    /// A title to prefer among a platform's several columns, such as the assignment's name.
    pub likely_title: Option<&'a str>,
    /// The names of the course's other assignments, whose columns must not be taken.
    pub other_titles: &'a [&'a str],
    /// How the user gives a title, for messages: `--column` or a key of `course.toml`.
    pub setting: &'a str,
}

impl ColumnChoice<'_> {
    /// Whether `title` is the name of another assignment, or has another number than this one's name.
    fn is_for_other_assignment(&self, title: &str) -> bool {
        let number = |text: &str| {
            text.replace(|character: char| !character.is_ascii_digit(), "")
                .parse::<u64>()
                .ok()
        };
        let numbers = self.likely_title.and_then(number).zip(number(title));
        numbers.is_some_and(|(own, other)| own != other)
            || self
                .other_titles
                .iter()
                .any(|name| heading_key(name) == heading_key(title))
    }
}

/// The column that takes the marks. For a plain roster it may be a new one, after the last.
pub fn mark_column(roster: &Roster, choice: ColumnChoice) -> Result<usize> {
    let headings = roster.headings();
    let identifying: Vec<_> = roster.columns.identifying().collect();
    let all: Vec<_> = (0..headings.cells.len()).collect();
    let columns_where = |columns: &[usize], is_wanted: &dyn Fn(&str) -> bool| -> Vec<usize> {
        columns
            .iter()
            .copied()
            .filter(|&column| is_wanted(headings.cell(column)))
            .collect()
    };
    let for_marks = columns_where(&all, &|heading| match roster.platform() {
        Some(Platform::Canvas) => CANVAS_ASSIGNMENT.is_match(heading),
        // Blackboard's totals have a maximum of the form `up to 100`.
        Some(Platform::Blackboard) => {
            BLACKBOARD_COLUMN.is_match(heading) && !heading.contains(": up to ")
        }
        Some(Platform::Moodle) | None => MARK_HEADINGS.contains(&&*heading_key(heading)),
    });
    let with_title = |columns: &[usize], title: &str| {
        let exact = columns_where(columns, &|heading| heading == title);
        if !exact.is_empty() {
            return exact;
        }
        columns_where(columns, &|heading| {
            [heading, bare_title(heading)]
                .map(heading_key)
                .contains(&heading_key(title))
        })
    };
    let found = match (
        choice.title,
        choice
            .likely_title
            .map(|title| with_title(&for_marks, title)),
    ) {
        (Some(title), _) => with_title(&all, title),
        (None, Some(likely)) if likely.len() == 1 => likely,
        (None, _) => columns_where(&for_marks, &|heading| {
            roster.platform().is_none() || !choice.is_for_other_assignment(bare_title(heading))
        }),
    };

    let (name, setting) = (&roster.name, choice.setting);
    let list = |columns: &[usize]| {
        Vec::from_iter(
            columns
                .iter()
                .map(|&column| format!("`{}`", headings.cell(column))),
        )
        .join(", ")
    };
    match found[..] {
        [column] => {
            let takes_marks = match roster.platform() {
                Some(Platform::Canvas | Platform::Blackboard) => for_marks.contains(&column),
                Some(Platform::Moodle) => for_marks.is_empty() || for_marks.contains(&column),
                None => true,
            };
            ensure!(
                takes_marks && !identifying.contains(&column),
                "the column {} of {name} cannot hold marks; choose another column with {setting}",
                list(&found)
            );
            Ok(column)
        }
        [] if roster.platform().is_none() => Ok(all.len()),
        [] => bail!(
            "{name} has no column {}; choose the column for the marks with {setting}: {}",
            choice
                .title
                .map_or("that looks like a column of marks".into(), |title| format!(
                    "`{title}`"
                )),
            list(if for_marks.is_empty() {
                &all
            } else {
                &for_marks
            })
        ),
        _ => bail!(
            "{name} has several columns for marks; name one with {setting}: {}",
            list(&found)
        ),
    }
}

/// A platform's heading without the id and the points that the platform added.
fn bare_title(heading: &str) -> &str {
    let captures = CANVAS_ASSIGNMENT
        .captures(heading)
        .or_else(|| BLACKBOARD_COLUMN.captures(heading));
    captures
        .and_then(|captures| captures.name("title"))
        .map_or(heading, |title| title.as_str())
}
