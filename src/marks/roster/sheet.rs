//! A roster as a sheet to fill in: each student's cells, the highest mark, and how numbers are
//! written there.

use anyhow::{Result, anyhow, bail, ensure};

use super::Roster;
use super::columns::{BLACKBOARD_COLUMN, CANVAS_ASSIGNMENT, heading_key};
use super::mark_column::{ColumnChoice, mark_column};
use super::table::CellChange;
use crate::model::Platform;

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
                        "{}:{}: `{written}` cannot be the highest mark for `{heading}`; set the assignment to be marked in points, and download the sheet again",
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
        // In another language, the comments' column is recognised only if it is the one column
        // after `Last modified (grade)`.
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

/// Blackboard writes a thousand as `1,000` or `1.000`. In any other sheet that could also mean 1
/// with three decimals.
fn without_thousands_mark(written: &str, roster: &Roster, line: usize) -> Result<String> {
    match Vec::from_iter(written.split([',', '.']))[..] {
        [thousands, rest] if rest.len() == 3 => {
            ensure!(
                roster.platform() == Some(Platform::Blackboard),
                "{}:{line}: the highest mark `{written}` can be read in two ways; write it without a thousands separator, and with at most two decimals",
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
