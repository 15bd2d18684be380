//! Gives late submissions their penalties, and then chooses the attempts that count.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result};
use jiff::ZonedDateTime;

use super::course::{Days, Deadline, LateRule};
use super::time::{WrittenTime, days_late};
use crate::files::list_names;
use crate::judge::attempts;
use crate::model::{AttemptPolicy, Penalty, Platform, Report, SubmissionReport};

/// What is known of one student's timing.
#[derive(Clone, Default)]
pub struct Timing {
    pub extension: Option<ZonedDateTime>,
    /// The time of the upload, if the assignment's sheet gives it.
    pub submitted: Option<ZonedDateTime>,
}

/// `timings` has an entry for each of the report's students.
pub fn apply(
    report: &mut Report,
    deadline: &Deadline,
    timings: &[Timing],
    policy: AttemptPolicy,
) -> Result<()> {
    // A group has the latest due date of its members.
    let mut by_author = HashMap::<&str, Timing>::new();
    for (student, timing) in report.students.iter().zip(timings) {
        if let Some(author) = &student.author {
            let shared = by_author.entry(author).or_default();
            shared.extension = shared.extension.take().max(timing.extension.clone());
            shared.submitted = shared.submitted.take().max(timing.submitted.clone());
        }
    }

    let (mut assumed, mut waived, mut untimed) =
        (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
    // A sheet has one time for each student, which is that of their last upload to the platform.
    let authors_with = |is_wanted: fn(&SubmissionReport) -> bool| -> HashSet<String> {
        report
            .submissions
            .iter()
            .filter(|submission| is_wanted(submission))
            .map(|submission| submission.author.clone())
            .collect()
    };
    let uploaders = authors_with(|submission| submission.upload.is_some());
    let marked_late = authors_with(|submission| submission.late);
    for submission in &mut report.submissions {
        let is_other_than_last_upload = (submission.upload.is_none()
            && uploaders.contains(&submission.author))
            || (!submission.late && marked_late.contains(&submission.author));
        let timing = by_author.get(&*submission.author);
        let extension = timing.and_then(|timing| timing.extension.as_ref());
        let upload = submission.upload.as_ref();
        let time = match upload.and_then(|upload| upload.time.as_deref()) {
            Some(written) => {
                let time = WrittenTime::parse_upload(written);
                let time = time.with_context(|| {
                    format!(
                        "{} has an impossible time in its name; download it again",
                        submission.path
                    )
                })?;
                Some(deadline.zone.place(time)?)
            }
            None if is_other_than_last_upload => None,
            None => timing.and_then(|timing| timing.submitted.clone()),
        };
        let author = submission.author.clone();
        let days = match &time {
            Some(time) => days_late(extension.unwrap_or(&deadline.due), time)?,
            None if submission.late && extension.is_some() => {
                waived.insert(author);
                0
            }
            None if submission.late => {
                assumed.insert(author);
                1
            }
            None => {
                // Canvas would have marked late work. Unmatched work gets no mark in any case.
                if upload.is_none_or(|upload| upload.platform != Platform::Canvas)
                    && timing.is_some()
                {
                    untimed.insert(author);
                }
                0
            }
        };
        submission.late = days > 0;
        submission.penalty = deadline
            .late
            .as_ref()
            .filter(|_| days > 0)
            .map(|rule| Penalty {
                days,
                percent: rule.percent_after(days),
                days_assumed: time.is_none(),
            });
    }
    let numbers: Vec<_> = report
        .submissions
        .iter()
        .map(|submission| submission.attempt)
        .collect();
    attempts::choose_again(report, numbers.into_iter(), policy);

    if deadline.late.is_some() {
        for (authors, assumption) in [
            (
                assumed,
                "Canvas does not say how late these students' work was, so it counts as one day late",
            ),
            (
                waived,
                "Canvas does not say how late these students' work was, so it is taken to be within their extensions",
            ),
            (
                untimed,
                "it is not known when these students handed in their work, so it gets no penalty",
            ),
        ] {
            if !authors.is_empty() {
                report.warnings.push(format!(
                    "{assumption}: {}. To give the times, use Moodle's worksheet, or add a column `submitted` to the assignment's sheet",
                    list_names(authors.iter())
                ));
            }
        }
    }
    Ok(())
}

impl LateRule {
    fn percent_after(&self, days: u32) -> f64 {
        let days = f64::from(days);
        if self.max_days.is_some_and(|Days(max_days)| days > max_days) {
            100.0
        } else {
            (days * self.percent_per_day.0).min(100.0)
        }
    }
}
