//! Writes the term's gradebook, from the assignments of this run and the saved reports of the others.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::folder::{FLAG, MarksFolder};
use crate::cli::console;
use crate::marks::Course;
use crate::model::Student;
use crate::report::export::term::{self, Column, Totals};
use crate::report::gradebook::Gradebook;
use crate::report::text::{first_few, pluralize, sanitize};

/// `outcomes` has the totals of each assignment of this run, by its name, or `None` if it failed.
pub fn write(
    course: &Course,
    students: &[Student],
    mut outcomes: HashMap<&str, Option<Totals>>,
    folder: &MarksFolder,
) -> Result<()> {
    let destination = folder.gradebook()?;
    let mut columns = Vec::new();
    let mut not_graded = Vec::new();
    for assignment in &course.assignments {
        let name = &*assignment.name;
        let column = match outcomes.remove(name) {
            Some(Some(totals)) => Column::Graded(totals),
            outcome => match folder.earlier_report(assignment).with_context(|| {
                format!(
                    "{} was not changed, because the marks of {name} cannot be read",
                    destination.name()
                )
            })? {
                Some(report) => Column::Graded(Totals::of(Gradebook::new(&report))),
                None if outcome.is_some() => Column::Failed,
                None => Column::NotGraded,
            },
        };
        match &column {
            Column::Graded(totals) => warn_of_newcomers(name, totals, students),
            Column::NotGraded => not_graded.push(name),
            Column::Failed => {}
        }
        columns.push((name, column));
    }
    destination.write(FLAG, |writer| term::write(students, &columns, writer))?;

    let mut text = format!(
        "Wrote {}: {}",
        destination.name(),
        pluralize(students.len(), "student")
    );
    if !not_graded.is_empty() {
        text += &format!(
            ". Total leaves out what is not graded yet: {}",
            not_graded.join(", ")
        );
    }
    console::print(&(sanitize(&text) + ".\n"))
}

fn warn_of_newcomers(assignment: &str, totals: &Totals, students: &[Student]) {
    let newcomers = students.iter().filter(|student| !totals.has(student));
    let names: Vec<_> = newcomers.map(|student| &*student.name).collect();
    if !names.is_empty() {
        console::warning(&format!(
            "{assignment} was marked with another roster, and has no mark for {}; grade it again",
            first_few(&names)
        ));
    }
}
