//! The table of authors by problems, each cell with the verdict of the attempt that counts.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use super::table::{self, Cell};
use super::text::{DIM, style_of};
use crate::files::natural_order;
use crate::model::{SubmissionReport, Verdict};

pub fn render(submissions: &[SubmissionReport]) -> String {
    let counted: HashMap<_, _> = (submissions.iter().filter(|it| it.counted))
        .map(|it| ((&*it.author, &*it.problem), it.verdict))
        .collect();
    let problems = sorted(submissions.iter().map(|it| &*it.problem));
    let solved = |author: &str| {
        let verdicts = problems
            .iter()
            .filter_map(|problem| counted.get(&(author, *problem)));
        verdicts
            .filter(|&&verdict| verdict == Verdict::Accepted)
            .count()
    };
    let mut authors = sorted(submissions.iter().map(|it| &*it.author));
    authors.sort_by_cached_key(|author| std::cmp::Reverse(solved(author)));

    let headings = ["Scoreboard"].iter().chain(&problems).chain(&["Solved"]);
    let mut rows = vec![headings.map(|it| Cell::heading(it)).collect::<Vec<_>>()];
    for author in authors {
        let mut row = vec![Cell::new(author)];
        row.extend(
            problems
                .iter()
                .map(|problem| match counted.get(&(author, *problem)) {
                    Some(&verdict) => Cell::styled(verdict.code(), style_of(verdict)),
                    None => Cell::styled("-", DIM),
                }),
        );
        row.push(Cell::new(&format!("{}/{}", solved(author), problems.len())));
        rows.push(row);
    }
    // One learner's whole archive reads better downward.
    if problems.len() > 10 && problems.len() > rows.len() {
        rows = transposed(rows);
    }
    table::render(&rows)
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names = Vec::from_iter(names.collect::<BTreeSet<_>>());
    names.sort_by(|left, right| natural_order(Path::new(left), Path::new(right)));
    names
}

fn transposed(rows: Vec<Vec<Cell>>) -> Vec<Vec<Cell>> {
    let columns = rows.first().map_or(0, Vec::len);
    let mut rows: Vec<_> = rows.into_iter().map(Vec::into_iter).collect();
    (0..columns)
        .map(|_| rows.iter_mut().filter_map(Iterator::next).collect())
        .collect()
}
