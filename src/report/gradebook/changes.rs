//! Compares two gradings of one assignment, and says why each mark changed.

use std::collections::{HashMap, HashSet};

use super::mark::describe_penalty;
use super::{Gradebook, Mark, Row, Withheld, Work};
use crate::model::SubmissionReport;
use crate::report::text::{format_score, pluralize};

/// A student whose marks differ between two gradings.
pub struct MarkChange<'a> {
    pub name: &'a str,
    /// The earlier total, or `None` if the student was not on the roster.
    pub before: Option<Result<f64, Withheld>>,
    pub after: Option<Result<f64, Withheld>>,
    pub causes: Vec<String>,
}

impl MarkChange<'_> {
    /// Whether a mark that was final can no longer be given, through a judge error or a doubtful match.
    pub fn is_loss(&self) -> bool {
        matches!(
            (self.before, self.after),
            (
                Some(Ok(_)),
                Some(Err(Withheld::JudgeError | Withheld::DoubtfulMatch))
            )
        )
    }
}

/// The changes, in the order of the newer roster.
pub fn changes<'a>(before: &Gradebook<'a>, after: &Gradebook<'a>) -> Vec<MarkChange<'a>> {
    let key = |row: &Row| row.student.map(|student| student.key());
    let earlier_rows: HashMap<_, _> = before
        .rows
        .iter()
        .filter_map(|row| Some((key(row)?, row)))
        .collect();
    let mut changes = Vec::new();
    let mut remaining_keys = HashSet::new();
    for row in &after.rows {
        let Some(key) = key(row) else { continue };
        let earlier = earlier_rows.get(&key);
        remaining_keys.insert(key);
        let causes = earlier.map_or_else(
            || vec!["new on the roster".into()],
            |earlier| causes(earlier, row),
        );
        if !causes.is_empty() {
            changes.push(MarkChange {
                name: row.name,
                before: earlier.map(|earlier| earlier.total),
                after: Some(row.total),
                causes,
            });
        }
    }
    for row in &before.rows {
        if key(row).is_some_and(|key| !remaining_keys.contains(&key)) {
            changes.push(MarkChange {
                name: row.name,
                before: Some(row.total),
                after: None,
                causes: vec!["no longer on the roster".into()],
            });
        }
    }
    changes
}

fn causes(before: &Row, after: &Row) -> Vec<String> {
    let mut causes = Vec::new();
    match (before.total, after.total) {
        (Err(earlier), Err(reason)) if earlier == reason => return causes,
        (_, Err(reason)) => return vec![reason.description().into()],
        (Err(earlier), Ok(_)) => causes.push(format!(
            "the mark had been held back ({})",
            earlier.description()
        )),
        (Ok(_), Ok(_)) => {}
    }
    let shown = |mark: &Mark| mark.points().map_or("JE".into(), format_score);
    for mark in &after.marks {
        match before
            .marks
            .iter()
            .find(|earlier| earlier.problem == mark.problem)
        {
            Some(earlier) if shown(earlier) == shown(mark) => {}
            Some(earlier) => causes.push(format!(
                "{} {} → {}: {}",
                mark.problem,
                shown(earlier),
                shown(mark),
                mark_causes(earlier, mark).join(", and ")
            )),
            None if mark.points() == Some(0.0) => {}
            None => causes.push(format!("{} was added to the assignment", mark.problem)),
        }
    }
    for earlier in &before.marks {
        if earlier.points() != Some(0.0)
            && after
                .marks
                .iter()
                .all(|mark| mark.problem != earlier.problem)
        {
            causes.push(format!(
                "{} was taken out of the assignment",
                earlier.problem
            ));
        }
    }
    causes
}

/// Why the mark for one problem changed.
fn mark_causes(before: &Mark, after: &Mark) -> Vec<String> {
    match (before.overridden, after.overridden) {
        (_, Some(given)) if given.comment.is_empty() => return vec!["an override".into()],
        (_, Some(given)) => return vec![format!("an override (\"{}\")", given.comment)],
        (Some(_), None) => return vec!["the override was removed".into()],
        (None, None) => {}
    }
    let (earlier, current) = match (before.work, after.work) {
        (Work::Judged(earlier), Work::Judged(current)) => (earlier, current),
        (Work::Unjudged | Work::Unfinished, _) => return vec!["the work can now be judged".into()],
        (Work::Absent, _) => return vec!["work was found".into()],
        (Work::Judged(_), _) => return vec!["the work is no longer among the submissions".into()],
    };
    let mut causes = Vec::new();
    if let Some(worth) = after.worth.filter(|_| before.worth != after.worth) {
        causes.push(format!("the problem is now worth {}", format_score(worth)));
    }
    if !is_same_work(earlier, current) {
        let file_name = current.path.rsplit('/').next().unwrap_or_default();
        causes.push(format!(
            "another submission now counts ({file_name}, {})",
            result(current)
        ));
    } else if (earlier.score, earlier.max_score) != (current.score, current.max_score) {
        causes.push(if result(earlier) == result(current) {
            "the problem's cases or their weights changed".into()
        } else {
            format!(
                "the same work now gets {}, and got {}",
                result(current),
                result(earlier)
            )
        });
    }
    if earlier.penalty != current.penalty {
        causes.push(
            current
                .penalty
                .map_or("there is no late penalty any more".into(), |penalty| {
                    format!("the work is now {}", describe_penalty(penalty))
                }),
        );
    }
    causes
}

/// Compares the sources' texts, or the file names if there are no texts. Whole paths are not
/// compared, because they depend on the folder in which the command ran.
fn is_same_work(left: &SubmissionReport, right: &SubmissionReport) -> bool {
    if left.sources.is_empty() {
        return left.path.rsplit('/').next() == right.path.rsplit('/').next();
    }
    left.sources
        .iter()
        .map(|source| &source.text)
        .eq(right.sources.iter().map(|source| &source.text))
}

/// Gives "AC", or "WA on hidden/03 and 2 more cases".
fn result(submission: &SubmissionReport) -> String {
    let verdict = submission.verdict;
    let failures = match (
        submission.case_to_explain(),
        submission.failed_cases().count(),
    ) {
        (None, _) => verdict.to_string(),
        (Some(case), ..=1) => format!("{verdict} on {}", case.name),
        (Some(case), count) => format!("{verdict} on {} and {} more", case.name, count - 1),
    };
    match submission.not_run.len() {
        0 => failures,
        count => format!("{failures} ({} not run)", pluralize(count, "case")),
    }
}
