//! What a report records of a roster and of a course's rules. The marks themselves are worked out
//! from these facts by the gradebook.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One student of the roster.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Student {
    /// The name in reports. No other student of the report has it.
    pub name: String,
    /// The student's id in the roster, or else their email address. It is empty if the roster has
    /// neither.
    pub id: String,
    /// Moodle's number for the student in this assignment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub participant: Option<String>,
    /// The student's group, if the roster has groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The author of the student's work. The members of a group have the same author.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// Why it is not certain which work is this student's. It may name other students, so it is
    /// only for the teacher.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// Whether the platform's sheet excuses the student from the assignment.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub excused: bool,
    /// The student's own due date, in the same form as the assignment's `due`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<String>,
    /// The marks that the teacher gave to this student by hand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overrides: Vec<Override>,
}

impl Student {
    /// Identifies the student from one run to the next. The name is part of the key, because a roster
    /// can give an id to someone else. The key survives a spreadsheet's changes to the id or the name.
    pub fn key(&self) -> String {
        if self.id.is_empty() {
            return self.name.clone();
        }
        let words = self
            .name
            .split(|character: char| !character.is_alphanumeric());
        let mut words: Vec<_> = words.filter(|word| !word.is_empty()).map(id_key).collect();
        words.sort();
        format!("{}\n{}", id_key(&self.id), words.join(" "))
    }
}

/// An id in lower case and, if it is a number, without the leading zeros that a spreadsheet drops.
pub fn id_key(id: &str) -> String {
    let id = id.trim();
    match id.parse::<u128>() {
        Ok(number) => number.to_string(),
        Err(_) => id.to_lowercase(),
    }
}

/// A mark that the teacher gave for one problem. No penalty is taken from it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Override {
    /// The id of the problem.
    pub problem: String,
    /// The mark, out of what the problem is worth in the assignment.
    pub score: f64,
    /// The teacher's comment, which the student sees.
    pub comment: String,
}

/// The assignment of `course.toml` that a report is for.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct AssignmentReport {
    /// The assignment's name in `course.toml`.
    pub name: String,
    /// What each problem is worth, by its id.
    pub problems: BTreeMap<String, f64>,
    /// The due date with its time zone, such as `2026-03-01 23:59 (Europe/Berlin)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due: Option<String>,
}

/// What a submission loses for being late.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Penalty {
    /// The number of days that have begun since the student's due date.
    pub days: u32,
    /// The percentage of the score that is taken off, from 0 to 100.
    pub percent: f64,
    /// Whether the platform said only that the work was late, which counts as one day.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub days_assumed: bool,
}
