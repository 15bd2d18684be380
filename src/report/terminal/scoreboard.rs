//! The table of authors by problems, in which each cell has the verdict of the attempt that counts.

use super::table::{self, Cell};
use crate::model::{FULL_SCORE, Report, Verdict};
use crate::report::gradebook::{Gradebook, Mark, Row, Withheld, Work};
use crate::report::text::{DIM, YELLOW, format_score, verdict_style};

/// With more problems than this, and more problems than rows, the problems run down the page.
/// One learner's whole archive reads better that way.
const MAX_PROBLEM_COLUMNS: usize = 10;

/// The rows are sorted by total, highest first. Those without a final total come last.
pub fn render(report: &Report, gradebook: &Gradebook) -> String {
    let problems = &gradebook.problems;
    let mut rows = Vec::from_iter(&gradebook.rows);
    let is_scored = report.shows_scores();
    let sort_key = |row: &Row| row.total.unwrap_or(f64::NEG_INFINITY);
    rows.sort_by(|left, right| sort_key(right).total_cmp(&sort_key(left)));

    let mut headings = vec!["Scoreboard"];
    headings.extend(problems);
    headings.push(if is_scored { "Total" } else { "Solved" });
    let mut table = vec![Vec::from_iter(headings.into_iter().map(Cell::heading))];
    for row in &rows {
        let mut cells = vec![Cell::new(row.name)];
        cells.extend(row.marks.iter().map(|mark| mark_cell(mark, is_scored)));
        cells.push(match row.total {
            Ok(total) if is_scored => Cell::new(&format_score(total)),
            Ok(total) => Cell::new(&format!("{}/{}", total / FULL_SCORE, problems.len())),
            Err(Withheld::SkippedFile) => Cell::styled(
                &format!("not final: skipped {}", row.skipped_summary()),
                YELLOW,
            ),
            Err(reason) => Cell::styled(&reason.label(), YELLOW),
        });
        if row.is_unmatched {
            cells.push(Cell::styled("matches nobody on the roster", YELLOW));
        } else if row.is_absent() {
            cells.push(Cell::styled("nothing handed in", DIM));
        }
        table.push(cells);
    }
    if problems.len() > MAX_PROBLEM_COLUMNS && problems.len() > table.len() {
        table = transpose(table);
    }
    table::render(&table)
}

fn mark_cell(mark: &Mark, is_scored: bool) -> Cell {
    let label = mark.label(is_scored);
    match (mark.overridden, mark.work) {
        (Some(_), _) => Cell::new(&label),
        (None, Work::Absent) => Cell::styled("-", DIM),
        (None, Work::Unfinished) => Cell::styled(&label, YELLOW),
        (None, Work::Unjudged) => Cell::styled(&label, verdict_style(Verdict::JudgeError)),
        (None, Work::Judged(submission)) => Cell::styled(&label, verdict_style(submission.verdict)),
    }
}

fn transpose(rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let columns = rows.first().map_or(0, Vec::len);
    let mut rows: Vec<_> = rows.into_iter().map(Vec::into_iter).collect();
    (0..columns)
        .map(|_| rows.iter_mut().filter_map(Iterator::next).collect())
        .collect()
}
