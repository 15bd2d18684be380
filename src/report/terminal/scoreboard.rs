//! The table of authors by problems, in which each cell has the verdict of the attempt that counts.

use std::collections::HashMap;

use super::table::{self, Cell};
use crate::model::{FULL_SCORE, SubmissionReport};
use crate::report::gradebook::{AuthorProblem, problem_ids, sorted_unique};
use crate::report::text::{DIM, format_score, verdict_style};

/// With more problems than this, and more problems than rows, the problems run down the page.
/// One learner's whole archive reads better that way.
const MAX_PROBLEM_COLUMNS: usize = 10;

/// One author's row.
struct Standing<'a> {
    author: &'a str,
    /// The attempt that counts at each problem, if there is one.
    results: Vec<Option<&'a SubmissionReport>>,
    total: f64,
}

pub fn render(submissions: &[SubmissionReport]) -> String {
    let problems = problem_ids(submissions);
    let is_scored = submissions.iter().any(SubmissionReport::is_scored);

    let mut headings = vec!["Scoreboard"];
    headings.extend(&problems);
    headings.push(if is_scored { "Total" } else { "Solved" });
    let mut rows = vec![headings.into_iter().map(Cell::heading).collect()];
    for standing in standings(submissions, &problems) {
        let mut row = vec![Cell::new(standing.author)];
        row.extend(standing.results.iter().map(|result| match result {
            Some(SubmissionReport { verdict, score, .. }) if is_scored => {
                let text = format!("{verdict} {}", format_score(*score));
                Cell::styled(&text, verdict_style(*verdict))
            }
            Some(SubmissionReport { verdict, .. }) => {
                Cell::styled(verdict.code(), verdict_style(*verdict))
            }
            None => Cell::styled("-", DIM),
        }));
        let total = if is_scored {
            format_score(standing.total)
        } else {
            format!("{}/{}", standing.total / FULL_SCORE, problems.len())
        };
        row.push(Cell::new(&total));
        rows.push(row);
    }
    if problems.len() > MAX_PROBLEM_COLUMNS && problems.len() > rows.len() {
        rows = transpose(rows);
    }
    table::render(&rows)
}

/// Every author's standing, by falling total and then by name.
fn standings<'a>(submissions: &'a [SubmissionReport], problems: &[&'a str]) -> Vec<Standing<'a>> {
    let counted: HashMap<_, _> = submissions
        .iter()
        .filter(|submission| submission.counted)
        .map(|submission| (AuthorProblem::of(submission), submission))
        .collect();
    let mut standings = Vec::new();
    for author in sorted_unique(submissions.iter().map(|submission| &*submission.author)) {
        let results: Vec<_> = problems
            .iter()
            .map(|problem| counted.get(&AuthorProblem { author, problem }).copied())
            .collect();
        let scores = results.iter().flatten().map(|result| result.score);
        // An empty sum is -0.0, and adding 0.0 makes it 0.0.
        let total = scores.sum::<f64>() + 0.0;
        standings.push(Standing {
            author,
            results,
            total,
        });
    }
    standings.sort_by(|left, right| right.total.total_cmp(&left.total));
    standings
}

fn transpose(rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let columns = rows.first().map_or(0, Vec::len);
    let mut rows: Vec<_> = rows.into_iter().map(Vec::into_iter).collect();
    (0..columns)
        .map(|_| rows.iter_mut().filter_map(Iterator::next).collect())
        .collect()
}
