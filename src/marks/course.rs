//! Reads and checks `course.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use serde::{Deserialize, Deserializer};
use toml::{Spanned, Value};

use super::time::{CourseZone, WrittenTime};
use crate::files::toml::{TomlFile, number_in};
use crate::files::{display_name, is_junk_file, refuse_near_miss, unknown_name_message};
use crate::model::{AttemptPolicy, Override};
use crate::submission::{Pattern, ZipEncoding};

const FILE_NAME: &str = "course.toml";

pub struct Course {
    file: TomlFile,
    pub roster: PathBuf,
    /// The assignments, in the file's order.
    pub assignments: Vec<CourseAssignment>,
}

pub struct CourseAssignment {
    pub name: String,
    pub submissions: Vec<PathBuf>,
    pub pattern: Option<Pattern>,
    pub zip_encoding: Option<ZipEncoding>,
    pub attempt_policy: AttemptPolicy,
    pub sheet: Option<PathBuf>,
    pub column: Option<String>,
    /// What each problem is worth, by its id.
    pub problems: BTreeMap<String, f64>,
    pub(super) deadline: Option<Deadline>,
    pub(super) overrides: Vec<(StudentKey, Override)>,
}

/// A student as the teacher wrote them: an id, a name or an email address.
pub(super) type StudentKey = Spanned<Text>;

pub(super) struct Deadline {
    pub zone: CourseZone,
    pub due: ZonedDateTime,
    pub late: Option<LateRule>,
    pub extensions: Vec<(StudentKey, ZonedDateTime)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LateRule {
    #[serde(deserialize_with = "percent")]
    pub percent_per_day: f64,
    /// Work that is later than this gets 0.
    #[serde(default, deserialize_with = "days")]
    pub max_days: Option<f64>,
}

/// The keys of `course.toml` as they are written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseKeys {
    roster: String,
    time_zone: Option<Spanned<String>>,
    #[serde(default)]
    assignments: BTreeMap<Spanned<String>, AssignmentKeys>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AssignmentKeys {
    submissions: Spanned<Value>,
    sheet: Option<String>,
    column: Option<String>,
    problems: BTreeMap<Spanned<String>, Points>,
    due: Option<Spanned<Value>>,
    late: Option<LateRule>,
    #[serde(default)]
    extensions: BTreeMap<Spanned<String>, Spanned<Value>>,
    #[serde(default)]
    overrides: Vec<OverrideKeys>,
    #[serde(default)]
    attempt: AttemptPolicy,
    pattern: Option<Spanned<String>>,
    zip_encoding: Option<Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OverrideKeys {
    student: Spanned<Text>,
    problem: Spanned<Text>,
    score: Spanned<Points>,
    #[serde(default)]
    comment: String,
}

/// A text, which may be written as a whole number without quotes.
pub(super) struct Text(pub String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(Self(text.trim().into())),
            Value::Integer(number) => Ok(Self(number.to_string())),
            _ => Err(serde::de::Error::custom("this must be text in quotes")),
        }
    }
}

struct Points(f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0..=1_000_000.0, "points").map(Self)
    }
}

fn percent<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
    number_in(deserializer, 0.0..=100.0, "a percentage")
}

fn days<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f64>, D::Error> {
    number_in(deserializer, 0.0..=1000.0, "days").map(Some)
}

impl Course {
    /// Reads the course of the workspace at `root`, whose problems have `problem_ids`.
    pub fn read(root: &Path, problem_ids: &[&str]) -> Result<Self> {
        refuse_near_miss(root, FILE_NAME)?;
        let path = root.join(FILE_NAME);
        let shown = display_name(&path);
        ensure!(
            path.exists(),
            "there is no {shown}; write one beside the folder of problems, or see `grader init --course` for an example"
        );
        let file = TomlFile::read(&path)?;
        let keys: CourseKeys = file.parse()?;
        ensure!(
            !keys.assignments.is_empty(),
            "{shown} has no assignment; add one as [assignments.NAME], with `submissions` and `problems`"
        );
        let time_zone = keys.time_zone.map(|name| {
            TimeZone::get(name.get_ref().trim()).map_err(|_| {
                let cause = "this is no known time zone; name one by its city, as in \"Europe/Berlin\" or \"America/New_York\"";
                file.error_at(name.span().start, cause)
            })
        });
        let reader = AssignmentReader {
            file: &file,
            root,
            problem_ids,
            time_zone: time_zone.transpose()?,
        };
        let mut tables = Vec::from_iter(keys.assignments);
        tables.sort_by_key(|(name, _)| name.span().start);
        let assignments = tables
            .into_iter()
            .map(|(name, keys)| reader.read(name, keys));
        Ok(Self {
            assignments: assignments.collect::<Result<_>>()?,
            roster: reader.path(&keys.roster),
            file,
        })
    }

    /// The assignments with these names, in the file's order. No names means all.
    pub fn select(&self, names: &[String]) -> Result<Vec<&CourseAssignment>> {
        let known: Vec<_> = self
            .assignments
            .iter()
            .map(|assignment| &*assignment.name)
            .collect();
        for name in names {
            ensure!(
                known.contains(&&**name),
                unknown_name_message("assignment", name, &known)
            );
        }
        let assignments = self.assignments.iter();
        Ok(assignments
            .filter(|assignment| names.is_empty() || names.contains(&assignment.name))
            .collect())
    }

    /// An error that quotes the line on which `student` is written.
    pub(super) fn error_at(&self, student: &StudentKey, cause: &str) -> Error {
        self.file.error_at(student.span().start, cause)
    }
}

struct AssignmentReader<'a> {
    file: &'a TomlFile,
    root: &'a Path,
    problem_ids: &'a [&'a str],
    time_zone: Option<TimeZone>,
}

impl AssignmentReader<'_> {
    fn read(&self, name: Spanned<String>, mut keys: AssignmentKeys) -> Result<CourseAssignment> {
        let text = name.get_ref();
        let is_folder_name = !text.trim().is_empty()
            && !text.contains(['/', '\\', '\0'])
            && !is_junk_file(text.as_ref());
        if !is_folder_name || text == "gradebook.csv" {
            return Err(self.error(
                &name,
                "this cannot be the name of an assignment's folder; use one such as hw1",
            ));
        }
        if keys.problems.is_empty() {
            return Err(self.error(&name, "this assignment has no problems; list them with their points, as in problems = { ex01 = 5 }"));
        }
        let mut problems = BTreeMap::new();
        for (id, Points(points)) in &keys.problems {
            if !self.problem_ids.contains(&&**id.get_ref()) {
                return Err(self.error(
                    id,
                    &unknown_name_message("problem", id.get_ref(), self.problem_ids),
                ));
            }
            problems.insert(id.get_ref().clone(), *points);
        }
        let deadline = self.deadline(&name, &mut keys)?;
        let overrides = keys
            .overrides
            .into_iter()
            .map(|given| self.read_override(given, &problems));
        Ok(CourseAssignment {
            overrides: overrides.collect::<Result<_>>()?,
            submissions: self.paths(&keys.submissions)?,
            pattern: self.parse(keys.pattern)?,
            zip_encoding: self.parse(keys.zip_encoding)?,
            attempt_policy: keys.attempt,
            sheet: keys.sheet.map(|sheet| self.path(&sheet)),
            column: keys.column,
            name: name.into_inner(),
            problems,
            deadline,
        })
    }

    fn deadline(
        &self,
        name: &Spanned<String>,
        keys: &mut AssignmentKeys,
    ) -> Result<Option<Deadline>> {
        let Some(due_key) = &keys.due else {
            if keys.late.is_some() || !keys.extensions.is_empty() {
                return Err(self.error(name, "`late` and `extensions` need a due date; add one, as in due = 2026-03-01T23:59:00"));
            }
            return Ok(None);
        };
        let zone = CourseZone::new(self.time_zone.as_ref(), self.time(due_key)?);
        let place = |key| {
            zone.place(self.time(key)?)
                .map_err(|error| self.error(key, &error.to_string()))
        };
        let due = place(due_key)?;
        let mut extensions = Vec::new();
        for (student, key) in &keys.extensions {
            let extension = place(key)?;
            if extension < due {
                return Err(self.error(
                    key,
                    "this extension is before the due date; correct one of them",
                ));
            }
            extensions.push((
                Spanned::new(student.span(), Text(student.get_ref().trim().into())),
                extension,
            ));
        }
        Ok(Some(Deadline {
            zone,
            due,
            late: keys.late.take(),
            extensions,
        }))
    }

    fn time(&self, key: &Spanned<Value>) -> Result<WrittenTime> {
        let time = match key.get_ref() {
            Value::Datetime(time) => WrittenTime::parse_due(&time.to_string()),
            Value::String(text) => WrittenTime::parse_due(text),
            _ => None,
        };
        time.ok_or_else(|| {
            self.error(
                key,
                "this must be a date and a time, such as 2026-03-01T23:59:00",
            )
        })
    }

    fn read_override(
        &self,
        keys: OverrideKeys,
        problems: &BTreeMap<String, f64>,
    ) -> Result<(StudentKey, Override)> {
        let Text(problem) = keys.problem.get_ref();
        let Points(score) = *keys.score.get_ref();
        let Some(&worth) = problems.get(problem) else {
            let known: Vec<_> = problems.keys().map(String::as_str).collect();
            return Err(self.error(
                &keys.problem,
                &unknown_name_message("problem", problem, &known),
            ));
        };
        if score > worth {
            let cause = format!(
                "{problem} is worth {worth} in this assignment; give a score from 0 to {worth}"
            );
            return Err(self.error(&keys.score, &cause));
        }
        let given = Override {
            problem: problem.clone(),
            score,
            comment: keys.comment.trim().into(),
        };
        Ok((keys.student, given))
    }

    fn paths(&self, key: &Spanned<Value>) -> Result<Vec<PathBuf>> {
        let paths = match key.get_ref() {
            Value::Array(items) => items.iter().map(Value::as_str).collect(),
            single => single.as_str().map(|path| vec![path]),
        };
        let paths = paths
            .filter(|paths| !paths.is_empty() && paths.iter().all(|path| !path.trim().is_empty()));
        let paths = paths.ok_or_else(|| {
            self.error(
                key,
                "this must be a path in quotes, or a list of such paths",
            )
        })?;
        Ok(paths.into_iter().map(|path| self.path(path)).collect())
    }

    fn path(&self, written: &str) -> PathBuf {
        self.root.join(written.trim())
    }

    fn parse<T: FromStr<Err: ToString>>(&self, key: Option<Spanned<String>>) -> Result<Option<T>> {
        let parse = |key: Spanned<String>| {
            key.get_ref()
                .parse()
                .map_err(|cause: T::Err| self.error(&key, &cause.to_string()))
        };
        key.map(parse).transpose()
    }

    fn error<T>(&self, key: &Spanned<T>, cause: &str) -> Error {
        self.file.error_at(key.span().start, cause)
    }
}
