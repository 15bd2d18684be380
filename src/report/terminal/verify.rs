//! Shows what `grader verify` found in a problem.

use std::ops::Range;

use anstyle::Style;

use super::table::{self, Cell};
use crate::report::text::{
    BOLD, DIM, GREEN, RED, YELLOW, format_score, painted, pluralize, sanitize, verdict_style,
};
use crate::setter::solutions::{CheckedSolution, KILL_FACTOR, SolutionResult};
use crate::setter::verify::Verification;

/// At most this many notes are listed, and as many faults.
const MAX_LISTED: usize = 12;
/// A solution whose time, as a multiple of the limit, is in this range may be accepted on one
/// machine and too slow on another.
const CLOSE_TO_LIMIT: Range<f64> = 0.5..1.5;

pub fn render(problem_id: &str, verification: &Verification) -> String {
    let mut text = heading(problem_id, verification);
    if !verification.solutions.is_empty() {
        for line in solutions_table(&verification.solutions).lines() {
            text += &format!("  {line}\n");
        }
    }
    let mut faults = verification.faults.clone();
    faults.extend(verification.solutions.iter().filter_map(solution_fault));
    text += &labelled_list("note:", YELLOW, &verification.notes);
    text += &labelled_list("fault:", RED.bold(), &faults);
    text + &format!("  {}\n", conclusion(verification))
}

fn heading(problem_id: &str, verification: &Verification) -> String {
    let seconds = verification.time_limit.as_secs_f64();
    let inferred = if verification.is_time_inferred {
        ", inferred"
    } else {
        ""
    };
    format!(
        "{}: {}, {}, time limit {seconds} s{inferred}\n",
        painted(BOLD, sanitize(problem_id)),
        pluralize(verification.case_count, "case"),
        pluralize(verification.validator_count, "validator")
    )
}

fn solutions_table(solutions: &[CheckedSolution]) -> String {
    let mut results = solutions.iter().flat_map(|solution| &solution.result);
    let is_scored = results.any(|result| result.report.is_scored());
    let score_heading = if is_scored { "Score" } else { "" };
    let headings = ["Solution", "Verdict", score_heading, "Of limit"];
    let mut rows = vec![Vec::from(headings.map(Cell::heading))];
    for solution in solutions {
        let name = Cell::new(&solution.name);
        rows.push(match &solution.result {
            Ok(result) => {
                let verdict = result.report.verdict;
                let score = is_scored.then(|| format_score(result.report.score));
                let time = result.time_ratio.map(percent_of_limit);
                vec![
                    name,
                    Cell::styled(verdict.code(), verdict_style(verdict)),
                    Cell::new(&score.unwrap_or_default()).align_right(),
                    Cell::new(&time.unwrap_or_default()).align_right(),
                    solution_notes(result),
                ]
            }
            Err(reason) => vec![
                name,
                Cell::styled("-", DIM),
                Cell::empty(),
                Cell::empty(),
                Cell::styled(&format!("not run: {reason}"), DIM),
            ],
        });
    }
    table::render(&rows)
}

/// A run is killed at `KILL_FACTOR` times the limit, so no greater time is known exactly.
fn percent_of_limit(time_ratio: f64) -> String {
    if time_ratio >= KILL_FACTOR {
        format!("over {:.0}%", KILL_FACTOR * 100.0)
    } else {
        format!("{:.0}%", (time_ratio * 100.0).ceil())
    }
}

fn solution_notes(result: &SolutionResult) -> Cell {
    let mut notes = Vec::new();
    let mut style = YELLOW;
    if !result.violated_claims.is_empty() {
        notes.push("not as declared".to_owned());
        style = RED;
    }
    if result
        .time_ratio
        .is_some_and(|ratio| CLOSE_TO_LIMIT.contains(&ratio))
    {
        notes.push("close to the limit".to_owned());
    }
    if let Some(case) = &result.caught_only_by {
        notes.push(format!("caught only by {case}"));
    }
    Cell::styled(&notes.join("; "), style)
}

/// Describes a solution's judge error, or else the first way in which it is not as declared.
fn solution_fault(solution: &CheckedSolution) -> Option<String> {
    let name = &solution.name;
    let result = solution.result.as_ref().ok()?;
    let report = &result.report;
    if let Some(error) = report.first_judge_error() {
        return Some(format!("{name} could not be judged: {error}"));
    }
    let expected = result.violated_claims.first()?;

    let mut text = format!("{name} gets {}", report.verdict);
    if let Some(case) = &report.case {
        text += &format!(" on {case}");
    }
    let compiler_error = report
        .compiler_message
        .iter()
        .flat_map(|message| message.text.lines())
        .find(|line| line.to_lowercase().contains("error"));
    let reason = compiler_error.unwrap_or(&report.reason);
    if !reason.is_empty() {
        text += &format!(" ({})", reason.trim());
    }
    Some(format!("{text}; expected {expected}"))
}

fn labelled_list(label: &str, style: Style, messages: &[String]) -> String {
    let label = painted(style, label);
    let mut text = String::new();
    for message in messages.iter().take(MAX_LISTED) {
        text += &format!("  {label} {}\n", sanitize(message));
    }
    if messages.len() > MAX_LISTED {
        text += &format!("  {label} and {} more\n", messages.len() - MAX_LISTED);
    }
    text
}

fn conclusion(verification: &Verification) -> String {
    if verification.has_judge_error() {
        return painted(RED.bold(), "could not be verified in full");
    }
    match verification.fault_count() {
        0 => painted(GREEN.bold(), "verified"),
        count => painted(RED.bold(), pluralize(count, "fault")),
    }
}
