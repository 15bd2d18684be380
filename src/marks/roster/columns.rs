//! Finds a roster's row of headings, which platform wrote it, and the columns that say who is who.

use std::sync::LazyLock;

use regex_lite::Regex;
use unicode_normalization::UnicodeNormalization;

use super::table::{TableRow, TableText};
use crate::files::text::constant_regex;
use crate::model::Platform;

/// The headings are sought in this many rows from the top, below any title.
pub const MAX_HEADING_ROW: usize = 30;

/// Headings are compared by their [`heading_key`]. The first id that a roster has is the one that
/// reports show.
const ID_HEADINGS: &[&str] = &[
    "id",
    "idnumber",
    "username",
    "studentid",
    "studentnumber",
    "studentno",
    "userid",
    "sisuserid",
    "sisloginid",
    "login",
    "loginid",
    "netid",
    "sid",
    "identifier",
    "githubusername",
    "github",
    "학번",
];
const NAME_HEADINGS: &[&str] = &["fullname", "name", "student", "studentname", "이름", "성명"];
const FIRST_NAME_HEADINGS: &[&str] = &["firstname", "givenname", "forename", "first"];
const LAST_NAME_HEADINGS: &[&str] = &["lastname", "surname", "familyname", "last"];
const EMAIL_HEADINGS: &[&str] = &["email", "emailaddress", "mail", "이메일"];
const GROUP_HEADINGS: &[&str] = &[
    "group", "team", "gruppe", "groupe", "grupo", "gruppo", "groep",
];
const TIME_HEADINGS: &[&str] = &[
    "submitted",
    "submittedat",
    "submissiontime",
    "lastmodifiedsubmission",
];

/// Moodle's `Participant 31`, in any language.
static PARTICIPANT: LazyLock<Regex> = LazyLock::new(|| constant_regex(r"^\D+(\d+)$"));
/// Canvas's `Homework 1 (4021)`.
pub static CANVAS_ASSIGNMENT: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"^(?<title>.*\S)\s+\(\d+\)$"));
/// Blackboard's `Homework 1 [Total Pts: 20 Score] |4021`.
pub static BLACKBOARD_COLUMN: LazyLock<Regex> =
    LazyLock::new(|| constant_regex(r"^(?<title>.*?)\s*(?:\[(?<points>[^\[]*)\])?\s*\|\d+$"));

/// Where a roster's columns are, counted from 0.
#[derive(Default)]
pub struct Columns {
    /// The position of the headings among the table's rows.
    pub heading_row: usize,
    pub platform: Option<Platform>,
    pub participant: Option<usize>,
    pub ids: Vec<usize>,
    /// The parts of the name, in the order in which they are joined.
    pub name: Vec<usize>,
    pub email: Option<usize>,
    pub group: Option<usize>,
    /// The time of the upload is in the first of these that is not empty.
    pub times: Vec<usize>,
    /// Moodle's `Status`.
    pub status: Option<usize>,
    /// Moodle's `Last modified (grade)` in another language, which the feedback's columns follow.
    pub graded_time: Option<usize>,
}

/// Tries each delimiter with each row as the headings, and returns the combination that identifies
/// the most columns.
pub fn find(text: &TableText) -> Option<(u8, Columns)> {
    let mut best: Option<(u8, Columns)> = None;
    for delimiter in *b",;\t" {
        let rows = text.rows(delimiter, MAX_HEADING_ROW + 1);
        for (index, row) in rows.iter().enumerate().take(MAX_HEADING_ROW) {
            let columns = Columns {
                heading_row: index,
                ..Columns::read(row, rows.get(index + 1))
            };
            let best_count = best
                .as_ref()
                .map_or(0, |(_, best)| best.identifying().count());
            if columns.identifying().count() > best_count {
                best = Some((delimiter, columns));
            }
        }
    }
    best
}

impl Columns {
    fn read(headings: &TableRow, next_row: Option<&TableRow>) -> Self {
        let keys: Vec<_> = headings
            .cells
            .iter()
            .map(|cell| heading_key(&cell.text))
            .collect();
        let all = |names: &[&str]| -> Vec<usize> {
            names
                .iter()
                .filter_map(|name| keys.iter().position(|key| key == name))
                .collect()
        };
        let first = |names: &[&str]| all(names).first().copied();
        let name = match (
            first(FIRST_NAME_HEADINGS),
            first(NAME_HEADINGS),
            first(LAST_NAME_HEADINGS),
        ) {
            (Some(_), Some(whole), Some(_)) => vec![whole],
            // Beside `Surname`, a column `Name` has only the first name.
            (given, other, family) => [given, other, family].into_iter().flatten().collect(),
        };
        let mut columns = Self {
            ids: all(ID_HEADINGS),
            name,
            email: first(EMAIL_HEADINGS),
            group: first(GROUP_HEADINGS),
            times: all(TIME_HEADINGS),
            ..Self::default()
        };

        let texts = || headings.cells.iter().map(|cell| cell.text.trim());
        if let Some(participant) = moodle_participant_column(headings, next_row) {
            columns.platform = Some(Platform::Moodle);
            columns.participant = Some(participant);
            columns.ids.retain(|&column| column != participant);
            columns.status = first(&["status"]);
            if first(&["lastmodifiedgrade"]).is_none() {
                columns.read_translated_moodle(headings, next_row);
            }
        } else if texts().any(|text| BLACKBOARD_COLUMN.is_match(text)) {
            columns.platform = Some(Platform::Blackboard);
            // In every language, the sheet starts with the last name, the first name and the user name.
            if first(&["username"]).is_none() && keys.len() > 3 {
                columns.name = vec![1, 0];
                columns.ids = vec![2];
            }
        } else if matches!(&*keys[0], "student" | "lastname")
            && first(&["id"]).is_some()
            && texts().any(|text| CANVAS_ASSIGNMENT.is_match(text))
        {
            columns.platform = Some(Platform::Canvas);
        }
        columns
    }

    /// In a worksheet that is not in English, columns are known by their place.
    fn read_translated_moodle(&mut self, headings: &TableRow, next_row: Option<&TableRow>) {
        let time_columns = columns_with_parentheses(headings);
        self.graded_time = time_columns.last().copied();
        if let [.., submitted, _graded] = time_columns[..] {
            self.times.push(submitted);
        }
        let mut cells = next_row.iter().flat_map(|row| &row.cells);
        self.email = self
            .email
            .or(cells.position(|cell| cell.text.contains('@')));
        // Under anonymous grading there is neither a name nor an address.
        if self.name.is_empty() && self.email.is_some_and(|email| email > 1) {
            self.name = vec![1];
        }
    }

    /// The columns that say who a row is for.
    pub fn identifying(&self) -> impl Iterator<Item = usize> {
        let lists = self.ids.iter().chain(&self.name).copied();
        lists.chain(self.participant).chain(self.email)
    }
}

/// The column of `Participant 31`, if the table is Moodle's worksheet. In English the worksheet is
/// known by its words. In another language it starts with the participant, and has two headings of
/// the form `Last modified (…)`.
fn moodle_participant_column(headings: &TableRow, next_row: Option<&TableRow>) -> Option<usize> {
    let next_cell = |column| next_row.map_or("", |row| row.cell(column));
    let position = |key| {
        headings
            .cells
            .iter()
            .position(|cell| heading_key(&cell.text) == key)
    };
    if let Some(column) = position("identifier")
        && (position("lastmodifiedgrade").is_some()
            || next_cell(column).starts_with("Participant "))
    {
        return Some(column);
    }
    let before_parenthesis = |column: usize| headings.cell(column).split(['(', '（']).next();
    let has_two_times = matches!(
        columns_with_parentheses(headings)[..],
        [.., submitted, graded] if before_parenthesis(submitted) == before_parenthesis(graded)
    );
    (has_two_times && participant_number(next_cell(0)).is_some()).then_some(0)
}

fn columns_with_parentheses(headings: &TableRow) -> Vec<usize> {
    let columns = 0..headings.cells.len();
    columns
        .filter(|&column| headings.cell(column).ends_with([')', '）']))
        .collect()
}

/// The 31 of `Participant 31`.
pub fn participant_number(cell: &str) -> Option<&str> {
    Some(PARTICIPANT.captures(cell)?.get(1)?.as_str())
}

/// A heading in lower case, without spaces and punctuation.
pub fn heading_key(heading: &str) -> String {
    heading
        .nfkc()
        .filter(|character| character.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}
