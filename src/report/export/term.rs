//! Writes a term's `gradebook.csv`: a row for each student, and a column for each assignment.

use std::collections::HashMap;
use std::io::{self, Write};

use super::csv::{text_cell, write_rows};
use crate::model::Student;
use crate::report::gradebook::{Gradebook, Withheld};
use crate::report::text::{format_score, round_score};

/// Canvas's mark for an excused student.
const EXCUSED: &str = "EX";

/// One assignment's totals, by [`Student::key`].
pub struct Totals(HashMap<String, Result<f64, Withheld>>);

/// What is known of one assignment.
pub enum Column {
    Graded(Totals),
    /// The assignment has never been graded, so the term's total leaves it out.
    NotGraded,
    /// Grading failed and there are no earlier marks, so nobody's total is known.
    Failed,
}

impl Totals {
    pub fn of(gradebook: Gradebook) -> Self {
        let rows = gradebook.rows.into_iter();
        Self(
            rows.filter_map(|row| Some((row.student?.key(), row.total)))
                .collect(),
        )
    }

    pub fn has(&self, student: &Student) -> bool {
        self.0.contains_key(&student.key())
    }
}

pub fn write(
    students: &[Student],
    columns: &[(&str, Column)],
    writer: &mut dyn Write,
) -> io::Result<()> {
    let names = columns.iter().map(|(name, _)| *name);
    let headings = ["Student", "ID"].into_iter().chain(names).chain(["Total"]);
    let mut rows = vec![headings.map(text_cell).collect()];
    for student in students {
        let key = student.key();
        let mut cells = vec![text_cell(&student.name), text_cell(&student.id)];
        let mut sum = Some(0.0);
        for (_, column) in columns {
            let total = match column {
                Column::Graded(Totals(totals)) => totals.get(&key),
                Column::NotGraded | Column::Failed => None,
            };
            cells.push(match (total, column) {
                (Some(&Ok(total)), _) => {
                    sum = sum.map(|sum| sum + round_score(total));
                    format_score(total)
                }
                (Some(Err(Withheld::Excused)), _) => EXCUSED.into(),
                (_, Column::NotGraded) => String::new(),
                _ => {
                    sum = None;
                    String::new()
                }
            });
        }
        cells.push(sum.map(format_score).unwrap_or_default());
        rows.push(cells);
    }
    write_rows(&rows, writer)
}
