//! What a teacher should look at before the marks of a class with a roster are given out.

use super::Gradebook;
use crate::files::list_names;
use crate::model::Report;

pub fn warnings(report: &Report, gradebook: &Gradebook) -> Vec<String> {
    if !report.has_roster() {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    let unmatched: Vec<_> = gradebook
        .rows
        .iter()
        .filter(|row| row.is_unmatched)
        .map(|row| row.name)
        .collect();
    if !unmatched.is_empty() {
        warnings.push(format!(
            "the work of these authors matches nobody on the roster: {}; if it is a student's, rename it after that student, who otherwise gets 0",
            list_names(unmatched.iter())
        ));
    }
    let author_count = gradebook
        .rows
        .iter()
        .filter(|row| row.author.is_some())
        .count();
    for (index, problem) in gradebook.problems.iter().enumerate() {
        let count = gradebook
            .rows
            .iter()
            .filter(|row| !row.marks[index].is_blank())
            .count();
        if count * 2 < author_count {
            let remedy = match report.assignment {
                Some(_) => "check that it belongs to this assignment",
                None => {
                    "if it is not part of this assignment, give --problem, or list the problems in course.toml"
                }
            };
            warnings.push(format!("only {count} of {author_count} authors have work for {problem}, and it counts toward everyone's highest mark; {remedy}"));
        }
    }
    warnings
}
