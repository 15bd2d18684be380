//! The gradebook: a table of authors by problems, with the marks that are safe to give out.

use std::collections::{BTreeSet, HashMap};

use crate::files::natural_order;
use crate::model::{Report, Skipped, SubmissionReport, Verdict};

/// Every author's mark for every problem.
pub struct Gradebook<'a> {
    /// The problems' ids, in natural order.
    pub problems: Vec<&'a str>,
    /// One row for each author, in natural order.
    pub rows: Vec<Row<'a>>,
}

/// One author's marks.
pub struct Row<'a> {
    pub author: &'a str,
    /// The author's ids on the course platform. There can be several, because Moodle gives a
    /// student a new one for each assignment.
    pub ids: BTreeSet<&'a str>,
    /// One mark for each of the gradebook's problems, in the same order.
    pub marks: Vec<Mark<'a>>,
    /// The sum of the marks, or `None` unless all of the author's work is known to be judged.
    pub total: Option<f64>,
    /// The author's files that were not graded.
    pub skipped: Vec<&'a Skipped>,
}

/// What one author gets for one problem.
#[derive(Clone, Copy)]
pub enum Mark<'a> {
    /// The author has no attempt that counts.
    Absent,
    /// A judge error may have cost points, so the score must not be mistaken for a real one.
    Unjudged,
    /// The attempt that counts.
    Earned(&'a SubmissionReport),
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
        let problems = problem_ids(&report.submissions);
        let mut skipped_by_author = report.skipped_by_author();
        let graded_authors = report
            .submissions
            .iter()
            .map(|submission| &*submission.author);
        let authors = sorted_unique(graded_authors.chain(skipped_by_author.keys().copied()));

        let mut rows = Vec::new();
        for author in authors {
            let skipped = skipped_by_author.remove(author).unwrap_or_default();
            let mut row = Row::new(author, &problems, &attempts, skipped);
            if report.is_partial() {
                row.total = None;
            }
            rows.push(row);
        }
        Self { problems, rows }
    }
}

impl<'a> Row<'a> {
    fn new(
        author: &'a str,
        problems: &[&'a str],
        attempts: &Attempts<'a>,
        skipped: Vec<&'a Skipped>,
    ) -> Self {
        let mut ids = BTreeSet::new();
        let mut marks = Vec::new();
        for &problem in problems {
            let key = AuthorProblem { author, problem };
            let own_attempts = attempts.get(&key).map(Vec::as_slice).unwrap_or_default();
            ids.extend(
                own_attempts
                    .iter()
                    .filter_map(|attempt| attempt.author_id.as_deref()),
            );
            marks.push(Mark::from_attempts(own_attempts));
        }
        ids.extend(skipped.iter().filter_map(|file| file.author_id.as_deref()));

        // A skipped file may have been the answer to a problem that has no mark.
        let lacks_a_mark =
            marks.is_empty() || marks.iter().any(|mark| matches!(mark, Mark::Absent));
        let total = if lacks_a_mark && !skipped.is_empty() {
            None
        } else {
            marks.iter().map(|mark| mark.points()).sum()
        };
        Self {
            author,
            ids,
            marks,
            total,
            skipped,
        }
    }
}

impl<'a> Mark<'a> {
    /// The mark for one author's attempts at one problem.
    pub fn from_attempts(attempts: &[&'a SubmissionReport]) -> Self {
        let Some(counted) = attempts.iter().find(|attempt| attempt.counted) else {
            return Self::Absent;
        };
        let has_judge_error = |attempt: &&SubmissionReport| attempt.first_judge_error().is_some();
        let another_might_be_better =
            counted.verdict != Verdict::Accepted && attempts.iter().any(has_judge_error);
        if has_judge_error(counted) || another_might_be_better {
            Self::Unjudged
        } else {
            Self::Earned(counted)
        }
    }

    fn points(self) -> Option<f64> {
        match self {
            Self::Absent => Some(0.0),
            Self::Unjudged => None,
            Self::Earned(submission) => Some(submission.score),
        }
    }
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
pub fn sorted_unique<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    names.sort_by(|left, right| natural_order(left, right));
    names
}
