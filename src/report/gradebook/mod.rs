//! The gradebook: a table of people by problems, with the marks that are safe to give out.
//!
//! A command builds it once. Every report takes its marks and totals from it, so that no two reports
//! can disagree.

mod changes;
mod warnings;

mod row;

mod mark;

use std::collections::{BTreeSet, HashMap, HashSet};

pub use self::changes::{MarkChange, changes};
pub use self::mark::{Mark, Work, describe_penalty};
pub use self::row::{Row, Withheld};
pub use self::warnings::warnings;
use crate::files::natural_order;
use crate::model::{Report, Skipped, Student, SubmissionReport};

/// Everyone's mark for every problem.
pub struct Gradebook<'a> {
    /// The problems' ids, in natural order.
    pub problems: Vec<&'a str>,
    /// One row for each student of the roster, in the roster's order. The authors who are not on
    /// it follow, in natural order. Without a roster, that is every author.
    pub rows: Vec<Row<'a>>,
    /// The highest total, or `None` if a problem has no highest score or a lower score is better.
    pub max_total: Option<f64>,
}

/// The key under which attempts are grouped.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AuthorProblem<'a> {
    pub author: &'a str,
    pub problem: &'a str,
}

/// Each author's submissions to each problem, in the report's order.
pub type Attempts<'a> = HashMap<AuthorProblem<'a>, Vec<&'a SubmissionReport>>;

impl<'a> Gradebook<'a> {
    pub fn new(report: &'a Report) -> Self {
        let attempts = group_attempts(&report.submissions);
        let problems = match &report.assignment {
            Some(assignment) => sorted_unique(assignment.problems.keys().map(String::as_str)),
            None => {
                let graded = problem_ids(&report.submissions).into_iter();
                sorted_unique(graded.chain(report.unfinished_problems()))
            }
        };
        let skipped_by_author = report.skipped_by_author();
        let row = |name, author: Option<&'a str>, student: Option<&'a Student>| {
            let own_attempts = problems.iter().map(|&problem| {
                let own =
                    author.and_then(|author| attempts.get(&AuthorProblem { author, problem }));
                (problem, own.map(Vec::as_slice).unwrap_or_default())
            });
            let skipped: Option<&Vec<&Skipped>> =
                author.and_then(|author| skipped_by_author.get(author));
            let skipped = skipped.cloned().unwrap_or_default();
            Row::new(report, name, author, student, own_attempts, skipped)
        };

        let mut rows = Vec::new();
        for student in &report.students {
            rows.push(row(&student.name, student.author.as_deref(), Some(student)));
        }
        let matched: HashSet<_> = rows.iter().filter_map(|row| row.author).collect();
        let graded_authors = report
            .submissions
            .iter()
            .map(|submission| &*submission.author);
        for author in sorted_unique(graded_authors.chain(skipped_by_author.keys().copied())) {
            if !matched.contains(author) {
                rows.push(row(author, Some(author), None));
            }
        }
        Self {
            max_total: problems.iter().map(|id| max_points(report, id)).sum(),
            problems,
            rows,
        }
    }
}

fn max_points(report: &Report, problem_id: &str) -> Option<f64> {
    if let Some(worth) = report.worth_of(problem_id) {
        return Some(worth);
    }
    let problem = report.problem(problem_id)?;
    problem.max_score.filter(|_| !problem.lower_is_better)
}

impl<'a> AuthorProblem<'a> {
    pub fn of(submission: &'a SubmissionReport) -> Self {
        Self {
            author: &submission.author,
            problem: &submission.problem,
        }
    }
}

pub fn group_attempts(submissions: &[SubmissionReport]) -> Attempts<'_> {
    let mut attempts = Attempts::new();
    for submission in submissions {
        attempts
            .entry(AuthorProblem::of(submission))
            .or_default()
            .push(submission);
    }
    attempts
}

/// The ids of the problems that have a submission, in natural order.
pub fn problem_ids(submissions: &[SubmissionReport]) -> Vec<&str> {
    sorted_unique(submissions.iter().map(|submission| &*submission.problem))
}

/// Returns each name once, in natural order.
fn sorted_unique<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    names.sort_by(|left, right| natural_order(left, right));
    names
}
