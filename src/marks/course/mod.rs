//! Reads and checks `course.toml`.

mod keys;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::slice;
use std::str::FromStr;

use anyhow::{Error, Result, ensure};
use jiff::ZonedDateTime;
use jiff::tz::TimeZone;
use schemars::Schema;

use self::keys::{AssignmentKeys, CourseKeys, DueDate, OverrideKeys, Paths, Points};
pub(super) use self::keys::{Days, LateRule};
use super::time::CourseZone;
use crate::files::toml::{Spanned, Text, TomlFile};
use crate::files::{display_name, is_junk_file, refuse_near_miss, schema, unknown_name_message};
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

fn student_key<T>(place: &Spanned<T>, written: &str) -> StudentKey {
    Spanned::new(place.span(), Text(written.trim().into()))
}

pub(super) struct Deadline {
    pub zone: CourseZone,
    pub due: ZonedDateTime,
    pub late: Option<LateRule>,
    pub extensions: Vec<(StudentKey, ZonedDateTime)>,
}

impl Course {
    pub fn schema() -> Schema {
        schema::of_toml::<CourseKeys>()
    }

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
                let cause = "this time zone is not known; name it by a city, as in \"Europe/Berlin\" or \"America/New_York\"";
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

    /// The assignments with these names, or all if there are no names, in the file's order.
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
        let zone = CourseZone::new(self.time_zone.as_ref(), due_key.get_ref().0);
        let place = |key: &Spanned<DueDate>| {
            zone.place(key.get_ref().0)
                .map_err(|error| self.error(key, &error.to_string()))
        };
        let due = place(due_key)?;
        let mut extensions = Vec::new();
        for (student, key) in &keys.extensions {
            let extension = place(key)?;
            if extension < due {
                return Err(self.error(
                    key,
                    "this extension is before the due date; fix one of the two dates",
                ));
            }
            extensions.push((student_key(student, student.get_ref()), extension));
        }
        Ok(Some(Deadline {
            zone,
            due,
            late: keys.late.take(),
            extensions,
        }))
    }

    fn read_override(
        &self,
        keys: OverrideKeys,
        problems: &BTreeMap<String, f64>,
    ) -> Result<(StudentKey, Override)> {
        let problem = keys.problem.get_ref().0.trim();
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
            problem: problem.into(),
            score,
            comment: keys.comment.trim().into(),
        };
        Ok((student_key(&keys.student, &keys.student.get_ref().0), given))
    }

    fn paths(&self, key: &Spanned<Paths>) -> Result<Vec<PathBuf>> {
        let paths = match key.get_ref() {
            Paths::Path(path) => slice::from_ref(path),
            Paths::List(paths) => paths,
        };
        if paths.is_empty() || paths.iter().any(|path| path.trim().is_empty()) {
            let cause =
                "this must be a path in quotes, or a list of such paths, and cannot be empty";
            return Err(self.error(key, cause));
        }
        Ok(paths.iter().map(|path| self.path(path)).collect())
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
