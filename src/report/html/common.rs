//! The data that every page of one report has: the problems, and the rules of the marking.
//!
//! Students read it, so it holds nothing about any person. `scripts/common/data.js` has the same
//! types.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::markdown;
use crate::model::{AttemptPolicy, ProblemReport, Report};
use crate::report::gradebook::{Gradebook, problem_ids};

#[derive(Serialize)]
pub struct Common<'a> {
    /// The gradebook's problems, in its order, and then any other that has a submission.
    pub problems: Vec<Problem<'a>>,
    pub max_total: Option<f64>,
    assignment: Option<Assignment<'a>>,
    attempt_policy: Option<AttemptPolicy>,
    has_roster: bool,
    /// Whether the pages may hold the data of hidden cases.
    revealed: bool,
    /// Whether the scores say more than the verdicts.
    scored: bool,
    samples_only: bool,
}

#[derive(Serialize)]
struct Assignment<'a> {
    name: &'a str,
    due: Option<&'a str>,
}

/// A problem, with its statements rendered.
#[derive(Serialize, Default)]
pub struct Problem<'a> {
    pub id: &'a str,
    title: &'a str,
    /// Each statement's language code and HTML.
    statements: Vec<(&'a str, String)>,
    /// The limits, the cases and the highest score are `None` if the problem was not prepared,
    /// because it is broken or nobody handed it in.
    time_limit_ms: Option<f64>,
    memory_limit_kib: Option<u64>,
    cases: Option<usize>,
    max_score: Option<f64>,
    /// What the problem is worth in the course.
    worth: Option<f64>,
    lower_is_better: bool,
    unscored_samples: bool,
}

impl<'a> Common<'a> {
    pub fn new(report: &'a Report, gradebook: &Gradebook<'a>) -> Self {
        Self {
            problems: problems(report, gradebook),
            max_total: gradebook.max_total,
            assignment: report.assignment.as_ref().map(|assignment| Assignment {
                name: &assignment.name,
                due: assignment.due.as_deref(),
            }),
            attempt_policy: report.attempt_policy,
            has_roster: report.has_roster(),
            revealed: report.revealed,
            scored: report.shows_scores(),
            samples_only: report.samples_only,
        }
    }
}

impl<'a> Problem<'a> {
    fn prepared(problem: &'a ProblemReport) -> Self {
        Self {
            id: &problem.id,
            title: &problem.title,
            statements: problem
                .statements
                .iter()
                .map(|statement| (&*statement.language, markdown::render(&statement.markdown)))
                .collect(),
            time_limit_ms: Some(problem.time_limit_ms),
            memory_limit_kib: Some(problem.memory_limit_kib),
            cases: Some(problem.cases),
            max_score: problem.max_score,
            worth: None,
            lower_is_better: problem.lower_is_better,
            unscored_samples: problem.unscored_samples,
        }
    }
}

fn problems<'a>(report: &'a Report, gradebook: &Gradebook<'a>) -> Vec<Problem<'a>> {
    let prepared: HashMap<_, _> = report
        .problems
        .iter()
        .map(|problem| (&*problem.id, problem))
        .collect();
    let mut seen = HashSet::new();
    let ids = gradebook
        .problems
        .iter()
        .copied()
        .chain(problem_ids(&report.submissions));
    ids.filter(|&id| seen.insert(id))
        .map(|id| Problem {
            id,
            worth: report.worth_of(id),
            ..prepared
                .get(id)
                .copied()
                .map(Problem::prepared)
                .unwrap_or_default()
        })
        .collect()
}
