//! A roster as a place for marks: the column that takes them, their maximum, and how numbers are
//! written there.

use anyhow::{Result, anyhow, bail, ensure};

use super::Roster;
use super::columns::{BLACKBOARD_COLUMN, CANVAS_ASSIGNMENT, heading_key};
use super::table::CellChange;
use crate::model::Platform;

const MARK_HEADINGS: &[&str] = &["grade", "mark", "marks", "score", "points"];
const MAXIMUM_HEADINGS: &[&str] = &[
    "maximumgrade",
    "maximum",
    "max",
    "maxpoints",
    "maxscore",
    "outof",
    "pointspossible",
];
const MOODLE_COMMENTS: &str = "feedbackcomments";
const BLACKBOARD_COMMENTS: &str = "feedbacktolearner";
const COMMENT_HEADINGS: &[&str] = &[
    MOODLE_COMMENTS,
    BLACKBOARD_COMMENTS,
    "feedback",
    "comments",
    "comment",
];
/// The heading of the column that is added to a plain roster.
const NEW_HEADING: &str = "Grade";
/// Blackboard's ways to show a column in which a number would not mean points.
const BLACKBOARD_OTHER_DISPLAYS: [&str; 4] = ["Percentage", "Letter", "Text", "Complete"];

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

pub struct Sheet<'a> {
    roster: &'a Roster,
    /// The column's heading, as it is written.
    pub heading: String,
    mark_column: usize,
    comment_column: Option<usize>,
    /// One entry for each of the roster's people, in the same order.
    pub entries: Vec<SheetEntry<'a>>,
}

/// One student's cells, as they were read.
pub struct SheetEntry<'a> {
    row: usize,
    pub mark: &'a str,
    pub comment: &'a str,
    /// The highest mark, if the sheet states one.
    pub maximum: Option<f64>,
    has_decimal_comma: bool,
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

impl SheetEntry<'_> {
    pub fn is_excused(&self) -> bool {
        ["EX", "excused"]
            .iter()
            .any(|word| self.mark.eq_ignore_ascii_case(word))
    }

    /// Whether the cell holds a mark, and not a platform's way to say that there is none yet.
    pub fn has_mark(&self) -> bool {
        !["", "-", "'-", "N/A", "Needs Grading", "In Progress"].contains(&self.mark)
    }

    /// The mark that the sheet has already, if it is a number.
    pub fn earlier_mark(&self) -> Option<f64> {
        parse_number(self.mark)
    }
}

impl<'a> Sheet<'a> {
    pub fn new(roster: &'a Roster, choice: ColumnChoice) -> Result<Self> {
        let headings = roster.headings();
        let mark_column = mark_column(roster, choice)?;
        let heading = match headings.cell(mark_column) {
            "" => choice.title.unwrap_or(NEW_HEADING),
            heading => heading,
        };
        let comment_column = comment_column(roster).filter(|&column| column != mark_column);
        let mut entries = Vec::new();
        for person in &roster.people {
            let row = &roster.table.rows[person.row];
            let written_maximum = written_maximum(roster, mark_column, person.row)?;
            let written_maximum = written_maximum
                .map(|written| without_thousands_mark(written, roster, row.line))
                .transpose()?;
            let written_maximum = written_maximum.as_deref();
            let maximum = written_maximum.map(|written| {
                parse_number(written).filter(|&maximum| maximum > 0.0).ok_or_else(|| {
                    anyhow!(
                        "{}:{}: `{written}` cannot be the highest mark for `{heading}`; have the assignment marked in points, and download the sheet again",
                        roster.name, row.line
                    )
                })
            });
            // Every platform reads a decimal point, but Moodle reads a comma only in some languages.
            let is_plain_with_semicolons =
                roster.platform().is_none() && roster.table.delimiter == b';';
            let decimal_mark =
                written_maximum.and_then(|written| written.matches([',', '.']).next_back());
            entries.push(SheetEntry {
                row: person.row,
                mark: row.cell(mark_column),
                comment: comment_column.map_or("", |column| row.cell(column)),
                maximum: maximum.transpose()?,
                has_decimal_comma: decimal_mark
                    .map_or(is_plain_with_semicolons, |mark| mark == ","),
            });
        }
        let unbounded = entries.iter().find(|entry| entry.maximum.is_none());
        if let Some(entry) =
            unbounded.filter(|_| entries.iter().any(|entry| entry.maximum.is_some()))
        {
            bail!(
                "{}:{}: this row has no highest mark, though others do; fill it in",
                roster.name,
                roster.table.rows[entry.row].line
            );
        }
        Ok(Self {
            roster,
            heading: heading.into(),
            mark_column,
            comment_column,
            entries,
        })
    }

    /// Whether an upload also sets the marks of other assignments, as Canvas's does.
    pub fn has_other_assignments(&self) -> bool {
        let headings = self.roster.headings().cells.iter();
        self.roster.platform() == Some(Platform::Canvas)
            && headings
                .filter(|cell| CANVAS_ASSIGNMENT.is_match(cell.text.trim()))
                .count()
                > 1
    }

    /// Whether the platform shows a comment as HTML.
    pub fn has_html_comments(&self) -> bool {
        self.roster.platform().is_some()
    }

    /// `mark` is written with a decimal point.
    pub fn set_mark(&self, entry: &SheetEntry, mark: &str) -> CellChange {
        let decimal_mark = if entry.has_decimal_comma { "," } else { "." };
        CellChange {
            row: entry.row,
            column: self.mark_column,
            text: mark.replace('.', decimal_mark),
        }
    }

    /// Returns `None` if the sheet has no column for comments.
    pub fn set_comment(&self, entry: &SheetEntry, text: String) -> Option<CellChange> {
        Some(CellChange {
            row: entry.row,
            column: self.comment_column?,
            text,
        })
    }

    /// The file's bytes with `changes` made.
    pub fn with_changes(&self, changes: Vec<CellChange>) -> Vec<u8> {
        let mut new_column = Vec::new();
        if self.mark_column == self.roster.headings().cells.len() {
            let cell = |row, text: &str| CellChange {
                row,
                column: self.mark_column,
                text: text.into(),
            };
            new_column.push(cell(self.roster.columns.heading_row, &self.heading));
            new_column.extend(self.entries.iter().map(|entry| cell(entry.row, "")));
        }
        // Of two changes to one cell, the later is made.
        new_column.extend(changes);
        self.roster.table.with_changes(new_column)
    }
}

/// The column that takes the marks. For a plain roster it may be a new one, after the last.
fn mark_column(roster: &Roster, choice: ColumnChoice) -> Result<usize> {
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
                "the column {} of {name} cannot take marks; name another with {setting}",
                list(&found)
            );
            Ok(column)
        }
        [] if roster.platform().is_none() => Ok(all.len()),
        [] => bail!(
            "{name} has no column {}; name the one for the marks with {setting}: {}",
            choice
                .title
                .map_or("that is known to take marks".into(), |title| format!(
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

fn column_with_heading(roster: &Roster, keys: &[&str]) -> Option<usize> {
    let headings = &roster.headings().cells;
    keys.iter().find_map(|key| {
        headings
            .iter()
            .position(|cell| heading_key(&cell.text) == *key)
    })
}

fn comment_column(roster: &Roster) -> Option<usize> {
    let last_column = roster.headings().cells.len() - 1;
    match roster.platform() {
        Some(Platform::Canvas) => None,
        // In another language, the comments are known by being the only feedback in the worksheet.
        Some(Platform::Moodle) => column_with_heading(roster, &[MOODLE_COMMENTS]).or((roster
            .columns
            .graded_time
            .map(|column| column + 1)
            == Some(last_column))
        .then_some(last_column)),
        // Blackboard's columns for feedback belong to the one assignment that was downloaded with them.
        Some(Platform::Blackboard) => column_with_heading(roster, &[BLACKBOARD_COMMENTS]),
        None => column_with_heading(roster, COMMENT_HEADINGS),
    }
}

/// The text that states the highest mark for one row.
fn written_maximum(roster: &Roster, mark_column: usize, row: usize) -> Result<Option<&str>> {
    let rows = &roster.table.rows;
    let heading = roster.headings().cell(mark_column);
    let in_row = |column| rows[row].cell(column);
    let in_points_row = roster.points_row.map(|row| rows[row].cell(mark_column));
    let in_column = column_with_heading(roster, MAXIMUM_HEADINGS).map(in_row);
    Ok(match roster.platform() {
        // Moodle puts the maximum, or else the words of a scale, right after the grade.
        Some(Platform::Moodle) => in_column.or(Some(in_row(mark_column + 1))),
        Some(Platform::Canvas) => in_points_row,
        Some(Platform::Blackboard) => {
            let captures = BLACKBOARD_COLUMN.captures(heading);
            let points = captures
                .and_then(|captures| captures.name("points"))
                .map_or("", |points| points.as_str());
            ensure!(
                !BLACKBOARD_OTHER_DISPLAYS
                    .iter()
                    .any(|display| points.contains(display)),
                "the column `{heading}` of {} does not show points; set its primary display to Score, and download the sheet again",
                roster.name
            );
            points
                .split([' ', ':'])
                .find(|word| parse_number(word).is_some())
        }
        None => in_column
            .or(in_points_row)
            .filter(|written| !written.is_empty()),
    })
}

/// Blackboard writes a thousand as `1,000` or `1.000`. In any other sheet that could also mean one.
fn without_thousands_mark(written: &str, roster: &Roster, line: usize) -> Result<String> {
    match Vec::from_iter(written.split([',', '.']))[..] {
        [thousands, rest] if rest.len() == 3 => {
            ensure!(
                roster.platform() == Some(Platform::Blackboard),
                "{}:{line}: the highest mark `{written}` can be read in two ways; write it without a mark for thousands, and with at most two decimals",
                roster.name
            );
            Ok(format!("{thousands}{rest}"))
        }
        _ => Ok(written.into()),
    }
}

/// Reads a number whose last comma or point is the decimal mark, as Canvas's importer does.
fn parse_number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.rsplit_once([',', '.']).unwrap_or((text, ""));
    let whole = whole.replace([',', '.', ' ', '\u{a0}', '\u{202f}'], "");
    format!("{whole}.{fraction}").parse().ok()
}
