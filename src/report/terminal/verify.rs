//! Says what `verify` found in a problem.

use super::table;
use super::table::Cell;
use crate::report::text::{
    BOLD, DIM, GREEN, RED, YELLOW, painted, pluralize, sanitize, score, style_of,
};
use crate::setter::verify::{Checked, KILL_FACTOR, Verification};

/// Of one kind of line, such as invalid inputs.
const SHOWN: usize = 12;
/// An accepted solution above the first of these, or a too-slow one below the second, may get the
/// other verdict on another machine.
const CLOSE: (f64, f64) = (0.5, 1.5);

pub fn render(id: &str, found: &Verification) -> String {
    let seconds = found.time_limit.as_secs_f64();
    let inferred = if found.is_time_inferred {
        ", inferred"
    } else {
        ""
    };
    let mut text = format!(
        "{}: {}, {}, time limit {seconds} s{inferred}\n",
        painted(BOLD, sanitize(id)),
        pluralize(found.cases, "case"),
        pluralize(found.validators, "validator")
    );
    if !found.solutions.is_empty() {
        let is_scored = found
            .solutions
            .iter()
            .flat_map(|it| &it.result)
            .any(|it| it.report.is_scored());
        let headings = [
            "Solution",
            "Verdict",
            if is_scored { "Score" } else { "" },
            "Of limit",
        ];
        let mut rows = vec![Vec::from(headings.map(Cell::heading))];
        rows.extend(found.solutions.iter().map(|it| row(it, is_scored)));
        text.extend(
            table::render(&rows)
                .lines()
                .map(|line| format!("  {line}\n")),
        );
    }

    let mut faults = found.faults.clone();
    faults.extend(found.solutions.iter().filter_map(fault_of));
    for (style, label, lines) in [
        (YELLOW, "note:", &found.notes),
        (RED.bold(), "fault:", &faults),
    ] {
        let more = lines.len().saturating_sub(SHOWN);
        let lines = lines
            .iter()
            .take(SHOWN)
            .map(|it| sanitize(it))
            .chain((more > 0).then(|| format!("and {more} more")));
        text.extend(lines.map(|line| format!("  {} {line}\n", painted(style, label))));
    }
    let summary = match (found.fault_count(), found.has_judge_error()) {
        (_, true) => painted(RED.bold(), "could not be verified in full"),
        (0, _) => painted(GREEN.bold(), "verified"),
        (count, _) => painted(RED.bold(), pluralize(count, "fault")),
    };
    text + &format!("  {summary}\n")
}

fn row(checked: &Checked, is_scored: bool) -> Vec<Cell> {
    let outcome = match &checked.result {
        Ok(outcome) => outcome,
        Err(reason) => {
            let note = Cell::styled(&format!("not run: {reason}"), DIM);
            return vec![
                Cell::new(&checked.name),
                Cell::styled("-", DIM),
                Cell::new(""),
                Cell::new(""),
                note,
            ];
        }
    };
    let report = &outcome.report;
    let load = outcome
        .load
        .map_or(String::new(), |load| match load >= KILL_FACTOR {
            true => format!("over {:.0}%", KILL_FACTOR * 100.0),
            false => format!("{:.0}%", (load * 100.0).ceil()),
        });
    let is_close = outcome
        .load
        .is_some_and(|it| (CLOSE.0..CLOSE.1).contains(&it));
    let notes = [
        (!outcome.broken_claims.is_empty()).then(|| "not as declared".to_owned()),
        is_close.then(|| "close to the limit".to_owned()),
        outcome
            .caught_only_by
            .as_ref()
            .map(|it| format!("caught only by {it}")),
    ];
    vec![
        Cell::new(&checked.name),
        Cell::styled(report.verdict.code(), style_of(report.verdict)),
        Cell::new(&if is_scored {
            score(report.score)
        } else {
            String::new()
        })
        .flush_right(),
        Cell::new(&load).flush_right(),
        Cell::styled(
            &notes.into_iter().flatten().collect::<Vec<_>>().join("; "),
            if outcome.broken_claims.is_empty() {
                YELLOW
            } else {
                RED
            },
        ),
    ]
}

fn fault_of(checked: &Checked) -> Option<String> {
    let outcome = checked.result.as_ref().ok()?;
    let report = &outcome.report;
    if let Some(fault) = report.first_judge_error() {
        return Some(format!("{} could not be judged: {fault}", checked.name));
    }
    let expected = outcome.broken_claims.first()?;
    let case = report
        .case
        .as_ref()
        .map_or(String::new(), |it| format!(" on {it}"));
    let first_error = report
        .compiler_message
        .iter()
        .flat_map(|it| it.text.lines())
        .find(|it| it.to_lowercase().contains("error"));
    let reason = first_error.or(Some(&*report.reason).filter(|it| !it.is_empty()));
    let reason = reason.map_or(String::new(), |it| format!(" ({})", it.trim()));
    Some(format!(
        "{} gets {}{case}{reason}; expected {expected}",
        checked.name, report.verdict
    ))
}
