//! Marks as plain text: what a page shows where no script runs, and the feedback that Canvas takes.

use std::borrow::Cow;
use std::collections::HashMap;

use super::results::{failure, scoreboard, skipped_files};
use crate::files::natural_order;
use crate::model::{AttemptPolicy, Report, Skipped, SubmissionReport, Verdict};
use crate::report::gradebook::{Gradebook, Mark, Row, Withheld, describe_penalty, group_attempts};
use crate::report::skipped::group_by_reason;
use crate::report::text::{first_few, format_score, sanitize};

const SAMPLES_ONLY: &str = "Only samples were run, so there are no scores.";
const UNSCORED_SAMPLES: &str = "Samples earn no points. The score is for the hidden cases.";

/// The scoreboard, with all that the teacher needs in order to trust it.
pub fn class_results(report: &Report, gradebook: &Gradebook) -> String {
    let mut heading = Vec::from_iter(assignment_line(report, None));
    heading.extend(report.samples_only.then(|| SAMPLES_ONLY.into()));
    let errors = report
        .errors
        .iter()
        .map(String::as_str)
        .chain(report.doubts());
    heading.extend(errors.map(|error| format!("error: {error}")));

    let mut notes = Vec::new();
    for row in &gradebook.rows {
        let extension = row.student.and_then(|student| student.extension.as_ref());
        notes.extend(extension.map(|due| format!("{} has an extension to {due}", row.name)));
        for mark in row.marks.iter().filter(|mark| mark.is_adjusted()) {
            let mut lines = mark_lines(mark, row, report);
            lines[0] = format!("{}, {}", row.name, lines[0]);
            notes.extend(lines);
        }
    }
    let warnings = report
        .warnings
        .iter()
        .map(|warning| format!("warning: {warning}"));
    paragraph(heading)
        + &scoreboard(report, gradebook)
        + "\n"
        + &paragraph(notes)
        + &paragraph(late_lines(report, gradebook))
        + &paragraph(warnings)
        + &skipped_files(report)
}

/// A line for each late attempt of each person.
fn late_lines(report: &Report, gradebook: &Gradebook) -> Vec<String> {
    let mut late_by_author = HashMap::<_, Vec<_>>::new();
    for submission in report
        .submissions
        .iter()
        .filter(|submission| submission.late)
    {
        late_by_author
            .entry(Some(&*submission.author))
            .or_default()
            .push(submission);
    }
    let mut lines = Vec::new();
    for row in &gradebook.rows {
        for submission in late_by_author.get(&row.author).into_iter().flatten() {
            let note = if submission.counted {
                ""
            } else {
                " (another attempt counts)"
            };
            lines.push(format!("late: {}, {}{note}", row.name, submission.problem));
        }
    }
    lines
}

/// One person's whole feedback. `submissions` are their own, and must be redacted already.
pub fn feedback(
    row: &Row,
    submissions: &[SubmissionReport],
    report: &Report,
    max_total: Option<f64>,
) -> String {
    let mut heading = Vec::from_iter(assignment_line(report, Some(row)));
    heading.extend(feedback_notices(row, report));
    let mut text = paragraph(heading);
    if !report.samples_only {
        let total = row
            .total
            .ok()
            .map(|total| format!("Total: {}", out_of(total, max_total)));
        let marks = row
            .marks
            .iter()
            .flat_map(|mark| mark_lines(mark, row, report));
        text += &paragraph(total.into_iter().chain(marks));
    }

    let mut by_problem = Vec::from_iter(group_attempts(submissions));
    by_problem.sort_by(|(left, _), (right, _)| {
        natural_order(left.problem, right.problem).then(left.problem.cmp(right.problem))
    });
    for (_, mut attempts) in by_problem {
        attempts.sort_by_key(|submission| submission.attempt);
        for submission in &attempts {
            text += &attempt_result(submission, attempts.len(), report);
        }
    }
    text
}

/// What a person should know before they read their marks, in sentences that are not sanitized yet.
pub fn feedback_notices(row: &Row, report: &Report) -> Vec<String> {
    let mut notices = Vec::new();
    if report.is_partial() {
        notices
            .push("The grading was not complete, so some of your work may be missing here.".into());
    }
    notices.extend(
        group_by_reason(row.skipped.iter().copied())
            .iter()
            .map(|files| skipped_sentence(files)),
    );
    notices.extend(match row.total {
        Ok(_) => row.is_absent().then(|| {
            "No work of yours was found. If you handed some in, tell your teacher.".into()
        }),
        Err(Withheld::SamplesOnly) => Some(SAMPLES_ONLY.into()),
        Err(Withheld::Excused) => Some("You are excused from this assignment.".into()),
        Err(reason) if reason.is_pending() => Some(format!(
            "Your total is not final, because {}.",
            reason.description()
        )),
        Err(reason) => Some(format!(
            "There is no total here, because {}.",
            reason.description()
        )),
    });
    notices
}

/// `files` were all skipped for the same reason.
fn skipped_sentence(files: &[&Skipped]) -> String {
    let names: Vec<_> = files.iter().map(|file| file.file_name()).collect();
    let reason = &files[0].reason;
    match names[..] {
        [name] => format!("{name} was not graded: it {reason}."),
        _ => format!("{} were not graded: each {reason}.", first_few(&names)),
    }
}

/// Names the course's assignment and its due date, with the reader's extension if there is one.
fn assignment_line(report: &Report, reader: Option<&Row>) -> Option<String> {
    let assignment = report.assignment.as_ref()?;
    let mut line = assignment.name.clone();
    line.extend(assignment.due.iter().map(|due| format!(", due {due}")));
    let extension = reader.and_then(|row| row.student?.extension.as_ref());
    line.extend(extension.map(|due| format!(", extended for you to {due}")));
    Some(line)
}

/// A line such as "ex01: 4 of 5 (AC, raw score 5; 2 days late, 20% off)", and then any comment.
fn mark_lines(mark: &Mark, row: &Row, report: &Report) -> Vec<String> {
    let problem = mark.problem;
    let mut lines = vec![match row.points_to_show(mark) {
        Some(points) => {
            let max_points = mark.worth.or_else(|| report.problem(problem)?.max_score);
            format!(
                "{problem}: {} ({})",
                out_of(points, max_points),
                mark.derivation()
            )
        }
        None if mark.is_blank() => format!("{problem}: no graded submission"),
        None => format!("{problem}: no mark yet ({})", mark.derivation()),
    }];
    let comment = mark.overridden.map_or("", |given| &given.comment);
    lines.extend(comment.lines().map(|line| format!("  │ {line}")));
    lines
}

/// The result of one of an author's `attempt_count` attempts at a problem.
fn attempt_result(submission: &SubmissionReport, attempt_count: usize, report: &Report) -> String {
    let SubmissionReport {
        problem, verdict, ..
    } = submission;
    let mut headline = format!("{problem}: {verdict}");
    let has_score = *verdict != Verdict::JudgeError && !report.samples_only;
    if has_score {
        let label = if report.assignment.is_some() {
            "judge's score "
        } else {
            ""
        };
        headline += &format!(
            ", {label}{}",
            out_of(submission.score, submission.max_score)
        );
    }
    let notes = attempt_notes(submission, attempt_count, report.attempt_policy);
    if !notes.is_empty() {
        headline += &format!(" ({})", notes.join("; "));
    }

    let mut text = sanitize(&headline) + "\n";
    if *verdict != Verdict::Accepted {
        let mut shown = Cow::Borrowed(submission);
        if report.samples_only {
            shown.to_mut().groups.clear();
        }
        text += &failure(&shown);
        let has_unscored_samples = report
            .problem(problem)
            .is_some_and(|problem| problem.unscored_samples);
        if has_score && has_unscored_samples && !submission.cases.is_empty() {
            text += &format!("  {UNSCORED_SAMPLES}\n");
        }
    }
    text + "\n"
}

fn attempt_notes(
    submission: &SubmissionReport,
    attempt_count: usize,
    policy: Option<AttemptPolicy>,
) -> Vec<String> {
    let mut notes = Vec::new();
    if attempt_count > 1 {
        notes.extend(
            submission
                .attempt
                .map(|number| format!("attempt {number} of {attempt_count}")),
        );
        notes.push(
            match (submission.counted, policy) {
                (false, _) => "another attempt counts",
                (true, Some(AttemptPolicy::Best)) => "the best counts, which is this one",
                (true, Some(AttemptPolicy::Last)) => "the last counts, which is this one",
                (true, None) => "this one counts",
            }
            .into(),
        );
    }
    let lateness = submission.penalty.map(describe_penalty);
    notes.extend(lateness.or_else(|| submission.late.then(|| "late".into())));
    notes
}

/// Gives "4 of 5", or just "4" if there is no maximum.
fn out_of(points: f64, max_points: Option<f64>) -> String {
    match max_points {
        Some(max_points) => format!("{} of {}", format_score(points), format_score(max_points)),
        None => format_score(points),
    }
}

/// Sanitizes the lines, and puts an empty one after them if there are any.
fn paragraph(lines: impl IntoIterator<Item = String>) -> String {
    let text: String = lines
        .into_iter()
        .map(|line| sanitize(&line) + "\n")
        .collect();
    if text.is_empty() { text } else { text + "\n" }
}
