//! Shows what `grader verify` found in a problem.

use anstyle::Style;

use super::table::{self, Cell};
use crate::model::Verdict;
use crate::report::text::{
    BOLD, DIM, GREEN, RED, YELLOW, format_score, painted, sanitize, verdict_style,
};
use crate::report::verify_text;
use crate::setter::verification::{
    CaseRun, CheckedSolution, GroupResult, SolutionResult, Status, Verification,
};

/// At most this many notes are listed, and as many faults and bounds.
const MAX_LISTED: usize = 12;

/// With `by_case`, a table of every solution on every case is added.
pub fn render(problem_id: &str, verification: &Verification, by_case: bool) -> String {
    let id = painted(BOLD, sanitize(problem_id));
    let mut text = format!("{id}: {}\n", verify_text::summary(verification));
    text += &indented(groups_table(verification));
    text += &indented(solutions_table(verification, by_case));
    if by_case {
        text += &indented(cases_table(verification));
    }
    text += &indented(bounds_table(verification));
    if let Some(suggestion) = &verification.suggested_time_limit {
        for (index, line) in verify_text::suggestion_lines(suggestion).iter().enumerate() {
            let indent = if index == 0 { "  " } else { "    " };
            text += &format!("{indent}{}\n", sanitize(line));
        }
    }
    text += &labelled_list("note:", YELLOW, &verification.notes);
    text += &labelled_list("fault:", RED.bold(), &verification.faults);
    if let Some(running) = &verification.interrupted {
        text += &labelled_list("was running:", YELLOW, running);
    }
    let colour = match verification.status() {
        Status::Verified => GREEN,
        _ => RED,
    };
    let conclusion = painted(colour.bold(), verify_text::conclusion(verification));
    text + &format!("  {conclusion}\n")
}

/// Lays out a table and a blank line. A table that has only its headings is left out.
fn indented(rows: Vec<Vec<Cell>>) -> String {
    if rows.len() < 2 {
        return String::new();
    }
    let table = table::render(&rows);
    String::from_iter(table.lines().map(|line| format!("  {line}\n"))) + "\n"
}

fn number(text: &str) -> Cell {
    Cell::new(text).align_right()
}

fn groups_table(verification: &Verification) -> Vec<Vec<Cell>> {
    let has_points = (verification.groups.iter()).any(|group| group.max_score.is_some());
    let mut headings = vec!["Group", "Cases"];
    headings.extend(has_points.then_some("Points"));
    headings.extend(["Input", "Answer"]);
    let mut rows = vec![Vec::from_iter(headings.into_iter().map(Cell::heading))];
    for group in &verification.groups {
        let mut row = vec![
            Cell::new(&group.name),
            number(&group.cases.len().to_string()),
        ];
        let points = group.max_score.map(format_score).unwrap_or_default();
        row.extend(has_points.then(|| number(&points)));
        let inputs = verify_text::size_range(verification, group, |case| Some(case.input_bytes));
        let answers = verify_text::size_range(verification, group, |case| case.answer_bytes);
        row.extend([Cell::new(&inputs), Cell::new(&answers)]);
        rows.push(row);
    }
    rows
}

/// With `is_numbered`, each row starts with the number that heads its column in the table of cases.
fn solutions_table(verification: &Verification, is_numbered: bool) -> Vec<Vec<Cell>> {
    let is_scored = verification.results().any(|result| result.is_scored);
    let mut headings = Vec::from_iter(is_numbered.then_some("#"));
    headings.extend(["Solution", "Verdict"]);
    headings.extend(is_scored.then_some("Score"));
    headings.extend(verification.groups.iter().map(verify_text::short_name));
    headings.extend(["Slowest", "Of limit", "On"]);
    let mut rows = vec![Vec::from_iter(headings.iter().copied().map(Cell::heading))];
    for (index, solution) in verification.solutions.iter().enumerate() {
        let mut row = Vec::from_iter(is_numbered.then(|| number(&(index + 1).to_string())));
        row.push(Cell::new(&solution.name));
        match &solution.result {
            Some(result) => row.extend(result_cells(result, is_scored)),
            None => {
                row.push(Cell::styled("-", DIM));
                row.resize_with(headings.len(), Cell::empty);
            }
        }
        row.push(notes_cell(solution));
        rows.push(row);
    }
    rows
}

fn result_cells(result: &SolutionResult, is_scored: bool) -> Vec<Cell> {
    let verdict = result.verdict;
    let mut cells = vec![Cell::styled(verdict.code(), verdict_style(verdict))];
    cells.extend(is_scored.then(|| number(&format_score(result.score))));
    cells.extend(result.groups.iter().map(group_cell));
    cells.extend(match &result.slowest {
        Some(slowest) => [
            number(&(verify_text::seconds(slowest.cpu_ms, slowest.at_least) + " s")),
            number(&verify_text::slowest_of_limit(result).unwrap_or_default()),
            Cell::new(&slowest.case),
        ],
        None => [Cell::empty(), Cell::empty(), Cell::empty()],
    });
    cells
}

/// A group's verdicts, such as "WA+TLE", with a "!" if the setter declared other verdicts.
fn group_cell(group: &GroupResult) -> Cell {
    let Some(&first) = group.verdicts.first() else {
        return Cell::styled("-", DIM);
    };
    let codes = Vec::from_iter(group.verdicts.iter().copied().map(Verdict::code)).join("+");
    match group.as_declared {
        true => Cell::styled(&codes, verdict_style(first)),
        false => Cell::styled(&format!("{codes}!"), RED.bold().underline()),
    }
}

fn notes_cell(solution: &CheckedSolution) -> Cell {
    match &solution.result {
        Some(result) if result.as_declared => Cell::styled(&result.notes.join("; "), YELLOW),
        Some(result) => {
            let notes = [&["not as declared".to_owned()], &result.notes[..]].concat();
            Cell::styled(&notes.join("; "), RED)
        }
        None => {
            let reason = solution.not_run.as_deref().unwrap_or_default();
            Cell::styled(&format!("not run: {reason}"), DIM)
        }
    }
}

fn cases_table(verification: &Verification) -> Vec<Vec<Cell>> {
    let mut headings = Vec::from(["Case", "Input", "Answer"].map(Cell::heading));
    let numbers = 1..=verification.solutions.len();
    headings.extend(numbers.map(|number| Cell::heading(&format!("#{number}"))));
    let mut rows = vec![headings];
    for (index, case) in verification.cases.iter().enumerate() {
        let mut row = vec![
            Cell::new(&case.name),
            number(&verify_text::bytes(case.input_bytes)),
            number(
                &case
                    .answer_bytes
                    .map(verify_text::bytes)
                    .unwrap_or_default(),
            ),
        ];
        for solution in &verification.solutions {
            let result = solution.result.as_ref();
            row.push(run_cell(
                result.and_then(|result| result.cases[index].as_ref()),
            ));
        }
        rows.push(row);
    }
    rows
}

fn run_cell(run: Option<&CaseRun>) -> Cell {
    let Some(run) = run else {
        return Cell::styled("-", DIM);
    };
    let seconds = verify_text::seconds(run.cpu_ms, run.at_least);
    Cell::styled(
        &format!("{} {seconds}", run.verdict),
        verdict_style(run.verdict),
    )
}

fn bounds_table(verification: &Verification) -> Vec<Vec<Cell>> {
    let bounds = &verification.unreached_bounds;
    let has_nearest = bounds.iter().any(|bound| bound.nearest.is_some());
    let mut headings = vec!["No case reaches", "In", "At"];
    headings.extend(has_nearest.then_some("Nearest"));
    let mut rows = vec![Vec::from_iter(headings.into_iter().map(Cell::heading))];
    for bound in bounds.iter().take(MAX_LISTED) {
        rows.push(vec![
            Cell::styled(&bound.bound, YELLOW),
            Cell::new(&bound.rule),
            Cell::new(&format!("{}:{}", bound.spec, bound.line)),
            number(bound.nearest.as_deref().unwrap_or_default()),
        ]);
    }
    if bounds.len() > MAX_LISTED {
        let others = bounds.len() - MAX_LISTED;
        rows.push(vec![Cell::new(&format!("and {others} more"))]);
    }
    rows
}

fn labelled_list(label: &str, style: Style, messages: &[String]) -> String {
    let label = painted(style, label);
    let mut text = String::new();
    for message in messages.iter().take(MAX_LISTED) {
        text += &format!("  {label} {}\n", sanitize(message));
    }
    if messages.len() > MAX_LISTED {
        let others = messages.len() - MAX_LISTED;
        text += &format!("  {label} and {others} more, which --json and --html list\n");
    }
    text
}
