//! The table of authors by problems, each cell with the verdict of the attempt that counts.

use std::collections::HashMap;

use super::table;
use super::table::Cell;
use crate::model::{FULL_SCORE, SubmissionReport};
use crate::report::gradebook::sorted;
use crate::report::text::{DIM, score, style_of};

pub fn render(submissions: &[SubmissionReport]) -> String {
    let counted: HashMap<_, _> = (submissions.iter().filter(|it| it.counted))
        .map(|it| ((&*it.author, &*it.problem), it))
        .collect();
    let problems = sorted(submissions.iter().map(|it| &*it.problem));
    let is_scored = submissions.iter().any(SubmissionReport::is_scored);
    let total = |author: &str| {
        let own = problems
            .iter()
            .filter_map(|problem| counted.get(&(author, *problem)));
        own.map(|it| it.score).sum::<f64>() + 0.0
    };
    let mut authors: Vec<_> = sorted(submissions.iter().map(|it| &*it.author))
        .into_iter()
        .map(|it| (it, total(it)))
        .collect();
    authors.sort_by(|left, right| right.1.total_cmp(&left.1));

    let last = [if is_scored { "Total" } else { "Solved" }];
    let headings = ["Scoreboard"].iter().chain(&problems).chain(&last);
    let mut rows = vec![headings.map(|it| Cell::heading(it)).collect::<Vec<_>>()];
    for (author, total) in authors {
        let cell = |problem: &&str| match counted.get(&(author, *problem)) {
            Some(it) if is_scored => Cell::styled(
                &format!("{} {}", it.verdict, score(it.score)),
                style_of(it.verdict),
            ),
            Some(it) => Cell::styled(it.verdict.code(), style_of(it.verdict)),
            None => Cell::styled("-", DIM),
        };
        let mut row = vec![Cell::new(author)];
        row.extend(problems.iter().map(cell));
        row.push(Cell::new(&match is_scored {
            true => score(total),
            false => format!("{}/{}", total / FULL_SCORE, problems.len()),
        }));
        rows.push(row);
    }
    // One learner's whole archive reads better downward.
    if problems.len() > 10 && problems.len() > rows.len() {
        rows = transposed(rows);
    }
    table::render(&rows)
}

fn transposed(rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let columns = rows.first().map_or(0, Vec::len);
    let mut rows: Vec<_> = rows.into_iter().map(Vec::into_iter).collect();
    (0..columns)
        .map(|_| rows.iter_mut().filter_map(Iterator::next).collect())
        .collect()
}
