//! Shows an assignment's marks in brief, and how they differ from those of the last run.

use super::summary;
use super::table::{self, Cell};
use crate::files::list_names;
use crate::model::Report;
use crate::report::gradebook::{Gradebook, MarkChange, Row, Withheld};
use crate::report::text::{BOLD, YELLOW, format_score, painted, pluralize, sanitize};

/// What `grader course` prints for one assignment.
pub fn assignment(report: &Report, gradebook: &Gradebook) -> String {
    let students = || gradebook.rows.iter().filter(|row| row.student.is_some());
    let totals: Vec<f64> = students().flat_map(|row| row.total).collect();
    let name = report
        .assignment
        .as_ref()
        .map_or("", |assignment| &assignment.name);
    let mut text = format!(
        "{}: {} marked out of {}",
        painted(BOLD, sanitize(name)),
        pluralize(totals.len(), "student"),
        format_score(gradebook.max_total.unwrap_or_default())
    );
    if !totals.is_empty() {
        text += &format!(
            ", average {}",
            format_score(totals.iter().sum::<f64>() / totals.len() as f64)
        );
    }
    if let Some(due) = report
        .assignment
        .as_ref()
        .and_then(|assignment| assignment.due.as_ref())
    {
        text += &format!("; due {due}");
    }
    text += "\n";

    let is_late = |row: &Row| {
        row.marks
            .iter()
            .any(|mark| mark.submission().is_some_and(|submission| submission.late))
    };
    let mut list = |label: &str, is_listed: &dyn Fn(&Row) -> bool| {
        let names: Vec<_> = students()
            .filter(|row| is_listed(row))
            .map(|row| row.name)
            .collect();
        if !names.is_empty() {
            text += &format!("  {label}: {}\n", sanitize(&list_names(names.iter())));
        }
    };
    list("nothing handed in", &|row| row.is_absent());
    list("late", &is_late);
    list("stopped by --max-timeouts", &|row| {
        let mut submissions = row.marks.iter().filter_map(|mark| mark.submission());
        submissions.any(|submission| !submission.not_run.is_empty())
    });
    list("overridden", &|row| {
        row.marks.iter().any(|mark| mark.overridden.is_some())
    });
    list("excused", &|row| row.total == Err(Withheld::Excused));
    for row in students() {
        if let Some(reason) = row.total.err().filter(|reason| reason.is_pending()) {
            text += &format!(
                "  {} {}: {}\n",
                painted(YELLOW, "no mark yet for"),
                sanitize(row.name),
                reason.description()
            );
        }
    }
    text + &summary::timeouts(report) + &faults(report)
}

/// The judge errors and the skipped files.
pub fn faults(report: &Report) -> String {
    summary::judge_errors(report) + &summary::skipped_files(&report.skipped)
}

pub fn changes(changes: &[MarkChange]) -> String {
    if changes.is_empty() {
        return "  no mark changed since the last run\n".into();
    }
    let shown = |total: Option<Result<f64, Withheld>>| {
        total
            .and_then(Result::ok)
            .map_or("none".into(), format_score)
    };
    let row = |change: &MarkChange| {
        vec![
            Cell::empty(),
            Cell::new(change.name),
            Cell::new(&format!(
                "{} → {}",
                shown(change.before),
                shown(change.after)
            )),
            Cell::new(&change.causes.join("; ")),
        ]
    };
    let heading = painted(
        BOLD,
        format!(
            "{} changed since the last run:",
            pluralize(changes.len(), "mark")
        ),
    );
    format!(
        "  {heading}\n{}",
        table::render(&Vec::from_iter(changes.iter().map(row)))
    )
}
