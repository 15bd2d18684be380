//! The gradebook: a table of authors by problems, with the marks that are safe to give out.
//!
//! Every report takes its totals from here, so that none shows a total which another withholds.

use std::collections::{BTreeSet, HashMap};

use super::text::first_few;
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
    /// The sum of the marks, or the reason why it must not be given out.
    pub total: Result<f64, NotFinal>,
    /// The author's files that were not graded.
    pub skipped: Vec<&'a Skipped>,
}

/// Why an author's total is withheld.
#[derive(Clone, Copy, PartialEq)]
pub enum NotFinal {
    /// The run was interrupted, or is one shard of several.
    PartialRun,
    AuthorAssumed,
    JudgeError,
    /// A problem has no mark, and a skipped file may have been the answer to it.
    SkippedFile,
}

impl NotFinal {
    pub fn description(self) -> &'static str {
        match self {
            Self::PartialRun => "part of the run is missing",
            Self::AuthorAssumed => "this may be the work of several people",
            Self::JudgeError => "some work could not be judged",
            Self::SkippedFile => "a file was skipped",
        }
    }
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
                row.total = Err(NotFinal::PartialRun);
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
        let mut is_author_assumed = false;
        for &problem in problems {
            let key = AuthorProblem { author, problem };
            let own_attempts = attempts.get(&key).map(Vec::as_slice).unwrap_or_default();
            ids.extend(
                own_attempts
                    .iter()
                    .filter_map(|attempt| attempt.author_id.as_deref()),
            );
            is_author_assumed |= own_attempts.iter().any(|attempt| attempt.author_assumed);
            marks.push(Mark::from_attempts(own_attempts));
        }
        ids.extend(skipped.iter().filter_map(|file| file.author_id.as_deref()));

        let lacks_a_mark =
            marks.is_empty() || marks.iter().any(|mark| matches!(mark, Mark::Absent));
        let sum: Option<f64> = marks.iter().map(|mark| mark.points()).sum();
        let total = match sum {
            _ if is_author_assumed => Err(NotFinal::AuthorAssumed),
            None => Err(NotFinal::JudgeError),
            Some(_) if lacks_a_mark && !skipped.is_empty() => Err(NotFinal::SkippedFile),
            // An empty sum is -0.0, and adding 0.0 makes it 0.0.
            Some(sum) => Ok(sum + 0.0),
        };
        Self {
            author,
            ids,
            marks,
            total,
            skipped,
        }
    }

    /// The author's ids, with spaces between them.
    pub fn joined_ids(&self) -> String {
        Vec::from_iter(self.ids.iter().copied()).join(" ")
    }

    /// The names of the first few skipped files, for a cell of a table.
    pub fn skipped_summary(&self) -> String {
        let names: Vec<_> = self.skipped.iter().map(|file| file.file_name()).collect();
        first_few(&names)
    }
}

impl<'a> Mark<'a> {
    /// The mark for one author's attempts at one problem.
    fn from_attempts(attempts: &[&'a SubmissionReport]) -> Self {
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
fn sorted_unique<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    names.sort_by(|left, right| natural_order(left, right));
    names
}
