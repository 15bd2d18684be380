//! The keys of `course.toml` as they are written. Their doc comments are the file's schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::files::schema::literal_schema;
use crate::files::toml::{Spanned, Text, number_type};
use crate::marks::time::WrittenTime;
use crate::model::AttemptPolicy;

/// The roster and the assignments of a term, for `grader course`. The file goes beside
/// `problems/`, and its paths start there.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "course.toml")]
pub struct CourseKeys {
    /// The path of the table that lists the students, with their ids, names or email addresses.
    pub roster: String,
    /// The time zone in which the course platform shows you times, such as `"Europe/Berlin"`.
    /// Without this key, times are compared as they are written.
    pub time_zone: Option<Spanned<String>>,
    /// The assignments. Start each with a line such as `[assignments.hw1]`.
    #[serde(default)]
    pub assignments: BTreeMap<Spanned<String>, AssignmentKeys>,
}

/// One assignment. Its name becomes a folder under `marks/` and a column of the gradebook.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AssignmentKeys {
    /// The path of the download or the folder that holds the students' work, or a list of paths.
    pub submissions: Spanned<Paths>,
    /// The path of the course platform's sheet for this assignment. The grader writes a copy of it
    /// with the marks filled in.
    pub sheet: Option<String>,
    /// The title of the column of `sheet` that takes the marks. In a sheet from Canvas or
    /// Blackboard, the grader finds a column that has the assignment's name without this key.
    pub column: Option<String>,
    /// What each problem is worth in this assignment, by the problem's id: `{ ex01 = 5, ex02 = 15 }`.
    /// Each score is scaled to these points.
    #[schemars(extend("minProperties" = 1))]
    pub problems: BTreeMap<Spanned<String>, Points>,
    /// The due date, such as `2026-03-01T23:59:00`. A date without a time means the end of that day.
    pub due: Option<Spanned<DueDate>>,
    /// The penalty for late work, such as `{ percent_per_day = 10, max_days = 3 }`. It needs `due`.
    pub late: Option<LateRule>,
    /// Later due dates for some students: `{ "101" = 2026-03-04T23:59:00 }`. Each key is an id, a
    /// name or an email address from the roster.
    #[serde(default)]
    pub extensions: BTreeMap<Spanned<String>, Spanned<DueDate>>,
    /// Marks that you give by hand. Start each with a line such as `[[assignments.hw1.overrides]]`.
    #[serde(default)]
    pub overrides: Vec<OverrideKeys>,
    /// Which attempt counts if a student handed in a problem more than once: `"best"` or `"last"`.
    #[serde(default)]
    pub attempt: AttemptPolicy,
    /// How to read the author from a file's path, such as `"{problem}_{author}.*"`. The pattern may
    /// also use `{id}` and `*`. A download from a course platform needs no pattern.
    pub pattern: Option<Spanned<String>>,
    /// The encoding of file names in zips that do not use UTF-8, such as `"cp949"` or `"shift_jis"`.
    pub zip_encoding: Option<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LateRule {
    /// The percentage of the score that is taken off for each day that has begun since the due date.
    pub percent_per_day: Percent,
    /// Work that is more than this many days late gets 0.
    pub max_days: Option<Days>,
}

/// A mark that replaces the grader's mark for one student and one problem.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OverrideKeys {
    /// The student's id, name or email address, as the roster has it.
    pub student: Spanned<Text>,
    /// The id of one of the assignment's problems.
    pub problem: Spanned<Text>,
    /// The mark, up to what the problem is worth in this assignment. No late penalty is taken off.
    pub score: Spanned<Points>,
    /// A comment that the student sees in the feedback.
    #[serde(default)]
    pub comment: String,
}

number_type!(pub Points, "points", 0.0..=1_000_000.0);
number_type!(pub Percent, "a percentage", 0.0..=100.0);
number_type!(pub Days, "days", 0.0..=1000.0);

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be a path in quotes, or a list of such paths"
)]
pub enum Paths {
    Path(String),
    List(Vec<String>),
}

/// A TOML date, with or without a time, or the same in quotes.
pub struct DueDate(pub WrittenTime);

impl<'de> Deserialize<'de> for DueDate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let time = match Value::deserialize(deserializer)? {
            Value::Datetime(time) => WrittenTime::parse_due(&time.to_string()),
            Value::String(text) => WrittenTime::parse_due(&text),
            _ => None,
        };
        time.map(Self).ok_or_else(|| {
            D::Error::custom("this must be a date and a time, such as 2026-03-01T23:59:00")
        })
    }
}

// JSON has no dates. Tombi matches TOML's dates by these formats, and Taplo turns them into strings.
literal_schema!(DueDate, {
    "anyOf": [
        { "type": "string", "format": "date-time-local", "pattern": STARTS_WITH_YEAR },
        { "type": "string", "format": "date-time", "pattern": STARTS_WITH_YEAR },
        { "type": "string", "format": "date", "pattern": STARTS_WITH_YEAR },
        { "type": "string", "pattern": STARTS_WITH_YEAR },
    ],
});

const STARTS_WITH_YEAR: &str = r"^\s*[+-]?[0-9]{4}";
