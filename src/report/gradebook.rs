//! Authors by problems, with the marks that may be given out.

use std::collections::{BTreeSet, HashMap};

use crate::files::natural_order;
use crate::model::{Report, Skipped, SubmissionReport, Verdict};

pub struct Gradebook<'a> {
    pub problems: Vec<&'a str>,
    /// By name.
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub author: &'a str,
    /// Moodle gives a student a new one for each assignment.
    pub ids: BTreeSet<&'a str>,
    /// One for each problem.
    pub marks: Vec<Mark<'a>>,
    /// None unless all of the author's work is known to be judged.
    pub total: Option<f64>,
    pub skipped: Vec<&'a Skipped>,
}

#[derive(Clone, Copy)]
pub enum Mark<'a> {
    Absent,
    /// A JE may have cost points, and must not pass for a low score.
    Unjudged,
    Earned(&'a SubmissionReport),
}

impl<'a> Gradebook<'a> {
    pub fn of(report: &'a Report) -> Self {
        let all = &report.submissions;
        let attempts = attempts(all);
        let problems = sorted(all.iter().map(|it| &*it.problem));
        let skipped = report.skipped_by_author();

        let row = |author: &'a str| {
            let own = (problems.iter()).map(|&problem| {
                attempts
                    .get(&(author, problem))
                    .map_or(&[][..], Vec::as_slice)
            });
            let marks: Vec<_> = own.clone().map(Mark::of).collect();
            let skipped = skipped.get(author).cloned().unwrap_or_default();
            let may_lack_work = !skipped.is_empty()
                && (marks.is_empty() || marks.iter().any(|it| matches!(it, Mark::Absent)));
            Row {
                author,
                ids: own
                    .flatten()
                    .filter_map(|it| it.author_id.as_deref())
                    .chain(skipped.iter().filter_map(|it| it.author_id.as_deref()))
                    .collect(),
                total: (marks.iter().map(|it| it.points()).sum::<Option<f64>>())
                    .filter(|_| !report.is_partial() && !may_lack_work),
                marks,
                skipped,
            }
        };
        let rows = sorted(
            all.iter()
                .map(|it| &*it.author)
                .chain(skipped.keys().copied()),
        )
        .into_iter()
        .map(row)
        .collect();
        Self { problems, rows }
    }
}

impl<'a> Mark<'a> {
    /// Of one author's attempts at one problem.
    pub fn of(attempts: &[&'a SubmissionReport]) -> Self {
        let has_fault = attempts.iter().any(|it| it.first_judge_error().is_some());
        match attempts.iter().find(|it| it.counted) {
            None => Self::Absent,
            Some(it)
                if it.first_judge_error().is_some()
                    || has_fault && it.verdict != Verdict::Accepted =>
            {
                Self::Unjudged
            }
            Some(it) => Self::Earned(it),
        }
    }

    fn points(self) -> Option<f64> {
        match self {
            Self::Absent => Some(0.0),
            Self::Unjudged => None,
            Self::Earned(it) => Some(it.score),
        }
    }
}

/// By author and problem.
pub fn attempts(all: &[SubmissionReport]) -> HashMap<(&str, &str), Vec<&SubmissionReport>> {
    let mut attempts = HashMap::<_, Vec<_>>::new();
    for it in all {
        let key = (&*it.author, &*it.problem);
        attempts.entry(key).or_default().push(it);
    }
    attempts
}

/// Each name once, in natural order.
pub fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    names.sort_by(|left, right| natural_order(left, right));
    names
}
