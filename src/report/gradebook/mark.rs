//! One person's mark for one problem: the score, scaled to what the problem is worth, less any
//! penalty, unless the teacher overrode it.

use crate::model::{Override, Penalty, SubmissionReport, Verdict};
use crate::report::text::{format_score, pluralize, round_score};

#[derive(Clone, Copy)]
pub struct Mark<'a> {
    pub problem: &'a str,
    pub work: Work<'a>,
    /// What the problem is worth in the course. Without a course, a score is not scaled.
    pub worth: Option<f64>,
    pub overridden: Option<&'a Override>,
}

/// What an author handed in for one problem.
#[derive(Clone, Copy)]
pub enum Work<'a> {
    /// The author has no attempt that counts.
    Absent,
    /// A judge error may have cost points, so the score must not be mistaken for a real one.
    Unjudged,
    /// The run was stopped before an attempt had its verdict.
    Unfinished,
    /// The attempt that counts.
    Judged(&'a SubmissionReport),
}

impl<'a> Work<'a> {
    pub(super) fn from_attempts(attempts: &[&'a SubmissionReport]) -> Self {
        let Some(counted) = attempts.iter().find(|attempt| attempt.counted) else {
            return Self::Absent;
        };
        let has_judge_error = |attempt: &&SubmissionReport| attempt.first_judge_error().is_some();
        let is_unbeatable = counted.verdict == Verdict::Accepted && counted.penalty.is_none();
        let another_might_be_better = !is_unbeatable && attempts.iter().any(has_judge_error);
        if has_judge_error(counted) || another_might_be_better {
            Self::Unjudged
        } else {
            Self::Judged(counted)
        }
    }
}

impl<'a> Mark<'a> {
    /// The mark itself, or `None` if a judge error or a stopped run leaves it unknown.
    pub fn points(&self) -> Option<f64> {
        match (self.overridden, self.work) {
            (Some(given), _) => Some(given.score),
            (None, Work::Absent) => Some(0.0),
            (None, Work::Unjudged | Work::Unfinished) => None,
            (None, Work::Judged(submission)) => {
                Some(self.scale(submission.score_after_penalty(), submission))
            }
        }
    }

    /// What the work would get with no penalty and no override.
    fn raw_points(&self) -> Option<f64> {
        let submission = self.submission()?;
        Some(self.scale(submission.score, submission))
    }

    /// A scaled mark is rounded at once, so that the marks that a report shows add up to its total.
    fn scale(&self, score: f64, submission: &SubmissionReport) -> f64 {
        match (self.worth, submission.max_score) {
            (Some(worth), Some(max_score)) if max_score > 0.0 => {
                round_score(score / max_score * worth)
            }
            _ => score,
        }
    }

    /// The attempt that counts, if it was judged.
    pub fn submission(&self) -> Option<&'a SubmissionReport> {
        match self.work {
            Work::Judged(submission) => Some(submission),
            _ => None,
        }
    }

    pub fn penalty(&self) -> Option<Penalty> {
        self.submission()?.penalty
    }

    /// Whether a penalty or an override has a part in the mark.
    pub fn is_adjusted(&self) -> bool {
        self.overridden.is_some() || self.penalty().is_some()
    }

    /// Whether there is neither work nor an override.
    pub fn is_blank(&self) -> bool {
        matches!(self.work, Work::Absent) && self.overridden.is_none()
    }

    /// What a table's cell shows, such as "WA" or, `with_score`, "WA 40".
    pub fn label(&self, with_score: bool) -> String {
        let cause = match (self.overridden, self.work) {
            (Some(_), _) => "override",
            (None, Work::Absent) => return String::new(),
            (None, Work::Unfinished) => "unfinished",
            (None, Work::Unjudged) => Verdict::JudgeError.code(),
            (None, Work::Judged(submission)) => submission.verdict.code(),
        };
        let is_penalized = self.overridden.is_none() && self.penalty().is_some();
        let late = if is_penalized { " late" } else { "" };
        match self.points().filter(|_| with_score) {
            Some(points) => format!("{cause} {}{late}", format_score(points)),
            None => cause.into(),
        }
    }

    /// Says how the mark came about, as in "AC, raw score 5; 2 days late, 20% off". A student may
    /// read this. The teacher's comment is not part of it.
    pub fn derivation(&self) -> String {
        let mut text = match self.work {
            Work::Absent => "nothing handed in".into(),
            Work::Unjudged => "could not be judged".into(),
            Work::Unfinished => "the grading was stopped before its end".into(),
            Work::Judged(submission) => match submission.not_run.len() {
                0 => submission.verdict.to_string(),
                count => format!(
                    "{}, with {} not run after too many time-outs",
                    submission.verdict,
                    pluralize(count, "case")
                ),
            },
        };
        if let Some(raw_points) = self.raw_points().filter(|_| self.is_adjusted()) {
            text += &format!(", raw score {}", format_score(raw_points));
        }
        if self.overridden.is_some() {
            text += "; the teacher set this mark";
        } else if let Some(penalty) = self.penalty() {
            text += &format!("; {}", describe_penalty(penalty));
        }
        text
    }
}

/// Gives "2 days late, 20% off".
pub fn describe_penalty(penalty: Penalty) -> String {
    let lateness = if penalty.days_assumed {
        "marked late by Canvas, which counts as 1 day".into()
    } else {
        format!("{} late", pluralize(penalty.days as usize, "day"))
    };
    format!("{lateness}, {}% off", format_score(penalty.percent))
}
