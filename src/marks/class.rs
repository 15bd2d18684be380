//! The students of one assignment, from the roster, the assignment's sheet and `course.toml`.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail, ensure};

use super::course::{Course, CourseAssignment, StudentKey};
use super::lateness::{self, Timing};
use super::matching::{Claim, Directory, Match, Pairing, Query, list_people, match_authors};
use super::roster::{ColumnChoice, Person, Roster, Sheet, SheetEntry};
use super::time::WrittenTime;
use crate::files::list_names;
use crate::model::{AssignmentReport, Report, Student};

pub struct Class<'a> {
    /// The file that the download is matched with, for messages.
    roster_name: &'a str,
    people: Vec<Person>,
    /// What reports will say of each person, before any work is matched.
    students: Vec<Student>,
    /// The position of each person in the sheet.
    sheet_positions: Vec<Option<usize>>,
    timings: Vec<Timing>,
    pub sheet: Option<Sheet<'a>>,
    assignment: Option<&'a CourseAssignment>,
    warnings: Vec<String>,
}

impl<'a> Class<'a> {
    /// The class of a single assignment, whose roster is also its sheet.
    pub fn of_roster(roster: &'a Roster, sheet: Option<Sheet<'a>>) -> Self {
        let mut class = Self::new(&roster.name, roster.people.clone());
        class.sheet_positions = (0..class.people.len()).map(Some).collect();
        class.set_sheet(sheet);
        class
    }

    /// The course's roster, as the term's gradebook lists it.
    pub fn of_course(roster: &'a Roster) -> Self {
        // These columns change with each assignment, so they are read only from the assignment's
        // own sheet.
        let without_assignment = |person: &Person| Person {
            participant: String::new(),
            submitted: String::new(),
            ..person.clone()
        };
        Self::new(
            &roster.name,
            roster.people.iter().map(without_assignment).collect(),
        )
    }

    /// The class of one of a course's assignments, with its extensions and overrides.
    pub fn of_assignment(
        course: &Course,
        assignment: &'a CourseAssignment,
        roster: &'a Roster,
        sheet: Option<&'a Roster>,
    ) -> Result<Self> {
        let mut class = Self::of_course(roster);
        class.assignment = Some(assignment);
        if let Some(sheet) = sheet {
            class.join(sheet)?;
            let setting = format!("`column` in [assignments.{}]", assignment.name);
            let other_names: Vec<_> = course
                .assignments
                .iter()
                .map(|other| &*other.name)
                .filter(|name| *name != assignment.name)
                .collect();
            let choice = ColumnChoice {
                other_titles: &other_names,
                title: assignment.column.as_deref(),
                likely_title: Some(&assignment.name),
                setting: &setting,
            };
            class.set_sheet(Some(Sheet::new(sheet, choice)?));
            class.read_times(sheet, assignment)?;
        }
        class.add_exceptions(course, assignment, roster)?;
        Ok(class)
    }

    fn new(roster_name: &'a str, people: Vec<Person>) -> Self {
        let mut name_counts = HashMap::<_, usize>::new();
        for person in &people {
            *name_counts.entry(person.label()).or_default() += 1;
        }
        let student = |person: &Person| {
            let has_namesake = name_counts[person.label()] > 1;
            new_student(
                person,
                if has_namesake {
                    person.full_label()
                } else {
                    person.label().into()
                },
            )
        };
        Self {
            roster_name,
            students: people.iter().map(student).collect(),
            sheet_positions: vec![None; people.len()],
            timings: vec![Timing::default(); people.len()],
            people,
            sheet: None,
            assignment: None,
            warnings: Vec::new(),
        }
    }

    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// The sheet's entry for each student, in the order of [`Self::students`].
    pub fn sheet_entries(&self) -> impl Iterator<Item = Option<&SheetEntry<'a>>> {
        let positions = self.sheet_positions.iter();
        positions.map(|&position| Some(&self.sheet.as_ref()?.entries[position?]))
    }

    fn set_sheet(&mut self, sheet: Option<Sheet<'a>>) {
        self.sheet = sheet;
        let excused: Vec<_> = self
            .sheet_entries()
            .map(|entry| entry.is_some_and(SheetEntry::is_excused))
            .collect();
        for (student, is_excused) in self.students.iter_mut().zip(excused) {
            student.excused = is_excused;
        }
    }

    /// Finds each row of the assignment's sheet on the roster. A row that is not found becomes a
    /// student of this assignment only.
    fn join(&mut self, sheet: &'a Roster) -> Result<()> {
        let directory = Directory::new(&self.people);
        let claim = |row: &Person| Claim {
            description: format!("{} in {}", row.full_label(), sheet.name),
            name: row.name.clone(),
            found: directory.find(&Query {
                name: &row.name,
                ids: &row.ids,
                email: &row.email,
                participants: &[],
            }),
            members: Default::default(),
        };
        let claims: Vec<_> = sheet.people.iter().map(claim).collect();
        let certain_count = claims.iter().filter(|claim| claim.is_certain()).count();
        ensure!(
            certain_count > 0
                && certain_count
                    >= claims
                        .iter()
                        .filter(|claim| claim.is_contradictory())
                        .count(),
            "the students in {} do not match those in {}; both need the same ids or email addresses, and the same names. In Moodle, reveal the identities of anonymous students first",
            sheet.name,
            self.roster_name
        );
        let pairing = Pairing::new(&claims, &self.people, &directory, "fix the roster");

        let mut is_joined = vec![false; sheet.people.len()];
        for (index, (position, doubt)) in pairing
            .claims
            .iter()
            .copied()
            .zip(pairing.doubts.iter().cloned())
            .enumerate()
        {
            self.students[index].doubt = doubt;
            self.sheet_positions[index] = position;
            if let Some(position) = position {
                is_joined[position] = true;
                self.people[index].add_facts_of(&sheet.people[position]);
            }
        }
        let mut strangers = Vec::new();
        for (position, row) in sheet
            .people
            .iter()
            .enumerate()
            .filter(|&(position, _)| !is_joined[position])
        {
            strangers.push(row.full_label());
            let mut student = new_student(row, format!("{}, not on the roster", row.full_label()));
            // The row may be that of a student who has an extension or an override.
            student.doubt = pairing.claim_doubts[position].clone();
            self.students.push(student);
            self.people.push(row.clone());
            self.sheet_positions.push(Some(position));
            self.timings.push(Timing::default());
        }
        if !strangers.is_empty() {
            self.warnings.push(format!(
                "{} has students who are not in {}, so the term's gradebook leaves them out: {}",
                sheet.name,
                self.roster_name,
                list_names(strangers.iter())
            ));
        }
        self.roster_name = &sheet.name;
        Ok(())
    }

    /// Reads the time of each upload, and each extension that was granted in Moodle.
    fn read_times(&mut self, sheet: &Roster, assignment: &CourseAssignment) -> Result<()> {
        let Some(deadline) = &assignment.deadline else {
            return Ok(());
        };
        for (index, position) in self.sheet_positions.iter().enumerate() {
            let Some(row) = position.map(|position| &sheet.people[position]) else {
                continue;
            };
            let read = |written: &str| {
                let time = WrittenTime::parse_upload(written).with_context(|| {
                    format!("cannot read `{written}` as a time; download the worksheet in English, or give the times in a column `submitted`, as in 2026-03-01 23:59")
                });
                let time = time.and_then(|time| deadline.zone.place(time));
                time.with_context(|| format!("{}:{}", sheet.name, row.line))
            };
            if !row.submitted.is_empty() {
                self.timings[index].submitted = Some(read(&row.submitted)?);
            }
            if let Some(extension) = row
                .extension
                .as_deref()
                .map(read)
                .transpose()?
                .filter(|extension| *extension > deadline.due)
            {
                self.students[index].extension = Some(deadline.zone.describe(&extension));
                self.timings[index].extension = Some(extension);
            }
        }
        Ok(())
    }

    /// Gives each extension and each override to its student.
    fn add_exceptions(
        &mut self,
        course: &Course,
        assignment: &CourseAssignment,
        roster: &Roster,
    ) -> Result<()> {
        let directory = Directory::new(&self.people);
        let find = |key: &StudentKey| {
            let text = &key.get_ref().0;
            let cause = match directory.find_written(text) {
                Some(Match::Certain(student)) => return Ok(student),
                Some(Match::Ambiguous(students)) => format!(
                    "`{text}` matches several students: {}; give the id",
                    list_people(&students, &self.people)
                ),
                _ => format!(
                    "`{text}` is not in {}; give a student's id, name or email address",
                    roster.name
                ),
            };
            Err(course.error_at(key, &cause))
        };
        if let Some(deadline) = &assignment.deadline {
            let mut extended = HashSet::new();
            for (key, time) in &deadline.extensions {
                let student = find(key)?;
                self.students[student].extension = Some(deadline.zone.describe(time));
                self.timings[student].extension = Some(time.clone());
                if !extended.insert(student) {
                    return Err(course.error_at(key, "this student has two extensions; remove one"));
                }
            }
        }
        for (key, given) in &assignment.overrides {
            let overrides = &mut self.students[find(key)?].overrides;
            if overrides
                .iter()
                .any(|earlier| earlier.problem == given.problem)
            {
                return Err(course.error_at(
                    key,
                    &format!(
                        "this student has two overrides for {}; remove one",
                        given.problem
                    ),
                ));
            }
            overrides.push(given.clone());
        }
        Ok(())
    }

    /// Records in `report` which work is each student's, and how late it was. If the roster is that
    /// of another class or assignment, this fails.
    pub fn apply(&self, report: &mut Report) -> Result<()> {
        if let (None, Some(assignment)) = (self.assignment, &report.assignment) {
            bail!(
                "this report has the roster and the rules of {}, from course.toml; leave out --roster, or run `grader course`",
                assignment.name
            );
        }
        let matches = match_authors(report, &self.people, self.roster_name)?;
        report.students.clone_from(&self.students);
        let found = matches.authors.into_iter().zip(matches.doubts);
        for (index, (author, doubt)) in found.enumerate() {
            let (student, person) = (&mut report.students[index], &self.people[index]);
            student.participant =
                Some(person.participant.clone()).filter(|number| !number.is_empty());
            student.group = Some(person.group.clone()).filter(|name| !name.is_empty());
            student.doubt = student.doubt.take().or(doubt);
            student.author = author;
            let is_all_overridden = self
                .assignment
                .is_some_and(|assignment| assignment.problems.len() == student.overrides.len());
            if is_all_overridden {
                student.doubt = None;
            } else if student.doubt.is_none() && student.author.is_none() && !student.excused {
                student.doubt = matches
                    .doubt_about_absent
                    .clone()
                    .or_else(|| self.doubt_from_sheet(index));
            }
        }
        report.warnings.extend_from_slice(&self.warnings);

        let Some(assignment) = self.assignment else {
            return Ok(());
        };
        for problem in &report.problems {
            ensure!(
                problem.max_score.is_some() && !problem.lower_is_better,
                "{} has no highest score, so it cannot be scaled to its points; take it out of the assignment",
                problem.id
            );
        }
        let deadline = assignment.deadline.as_ref();
        report.assignment = Some(AssignmentReport {
            name: assignment.name.clone(),
            problems: assignment.problems.clone(),
            due: deadline.map(|deadline| deadline.zone.describe(&deadline.due)),
        });
        match deadline {
            Some(deadline) => {
                lateness::apply(report, deadline, &self.timings, assignment.attempt_policy)
            }
            None => Ok(()),
        }
    }

    /// Returns a doubt if the sheet suggests that the download lacks a student's work. That happens
    /// if the sheet is newer than the download, or if both cover only one section of the class.
    fn doubt_from_sheet(&self, student: usize) -> Option<String> {
        let person = &self.people[student];
        if self.sheet.is_some() && self.sheet_positions[student].is_none() {
            return Some(format!(
                "{} has no work, and is not in {}; download the whole class, take the student off the roster, or give the mark yourself",
                person.full_label(),
                self.roster_name
            ));
        }
        (!person.submitted.is_empty()).then(|| {
            format!(
                "{} says that {} handed in work ({}), but none was found; download the submissions again, or give the mark yourself",
                self.roster_name,
                person.full_label(),
                person.submitted
            )
        })
    }
}

fn new_student(person: &Person, name: String) -> Student {
    Student {
        name,
        id: person.id().into(),
        ..Student::default()
    }
}
