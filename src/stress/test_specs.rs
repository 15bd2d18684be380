//! The specs that the manual shows, each with a check of its inputs that does not use the spec.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use crate::spec::Spec;

type Lines<'a> = std::str::Lines<'a>;

/// Reads an input, and gives None unless it is legal.
type Check = fn(&mut Lines) -> Option<()>;

pub const SHAPES: [(&str, Check); 9] = [
    ("queries", queries),
    ("maze", maze),
    ("tree", tree),
    ("graph", graph),
    ("tests", tests),
    ("commands", commands),
    ("points", points),
    ("dictionary", dictionary),
    ("triangle", triangle),
];

pub fn spec(name: &str) -> Spec {
    Spec::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/specs/{name}.spec")))
        .unwrap()
}

pub fn is_legal(name: &str, input: &str) -> bool {
    let (check, mut lines) = (
        SHAPES.iter().find(|it| it.0 == name).unwrap().1,
        input.lines(),
    );
    check(&mut lines).is_some() && lines.next().is_none() && input.ends_with('\n')
}

fn that(is_true: bool) -> Option<()> {
    is_true.then_some(())
}

fn numbers(lines: &mut Lines, count: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
    let number = |word: &str| word.parse().ok().filter(|it| range.contains(it));
    let numbers: Vec<_> = lines
        .next()?
        .split(' ')
        .map(number)
        .collect::<Option<_>>()?;
    (numbers.len() as i64 == count).then_some(numbers)
}

fn queries(lines: &mut Lines) -> Option<()> {
    let sizes = numbers(lines, 2, 1..=100_000)?;
    numbers(lines, sizes[0], -1_000_000_000..=1_000_000_000)?;
    (0..sizes[1]).try_for_each(|_| that(numbers(lines, 2, 1..=sizes[0])?.is_sorted()))
}

fn maze(lines: &mut Lines) -> Option<()> {
    let sizes = numbers(lines, 2, 2..=100)?;
    let rows = (0..sizes[0]).map(|_| lines.next().filter(|it| it.len() as i64 == sizes[1]));
    let marks = rows.collect::<Option<String>>()?.replace(['.', '#'], "");
    that(marks == "SE" || marks == "ES")
}

fn is_simple_and_connected(vertices: i64, edges: &[Vec<i64>]) -> Option<()> {
    let mut neighbours = vec![HashSet::new(); vertices as usize + 1];
    for edge in edges {
        for (from, to) in [(edge[0], edge[1]), (edge[1], edge[0])] {
            that(neighbours.get_mut(from as usize)?.insert(to as usize))?;
        }
    }
    let (mut reached, mut open) = (HashSet::from([1]), vec![1]);
    while let Some(vertex) = open.pop() {
        open.extend(neighbours[vertex].iter().filter(|it| reached.insert(**it)));
    }
    that(reached.len() as i64 == vertices)
}

fn tree(lines: &mut Lines) -> Option<()> {
    let vertices = numbers(lines, 1, 2..=100_000)?[0];
    let edges = (1..vertices).map(|_| numbers(lines, 3, 1..=100_000).filter(|it| it[2] <= 1000));
    is_simple_and_connected(vertices, &edges.collect::<Option<Vec<_>>>()?)
}

fn graph(lines: &mut Lines) -> Option<()> {
    let sizes = numbers(lines, 2, 1..=10_000).filter(|it| it[0] <= 1000)?;
    let edges = (0..sizes[1]).map(|_| numbers(lines, 2, 1..=sizes[0]));
    is_simple_and_connected(sizes[0], &edges.collect::<Option<Vec<_>>>()?)?;
    numbers(lines, 2, 1..=sizes[0]).and_then(|it| that(it[0] != it[1]))
}

fn tests(lines: &mut Lines) -> Option<()> {
    let mut left = 100_000;
    for _ in 0..numbers(lines, 1, 1..=1000)?[0] {
        let length = numbers(lines, 1, 1..=left)?[0];
        left -= length;
        that(
            HashSet::<i64>::from_iter(numbers(lines, length, 1..=length)?).len() as i64 == length,
        )?;
    }
    Some(())
}

fn commands(lines: &mut Lines) -> Option<()> {
    (0..numbers(lines, 1, 1..=10_000)?[0]).try_for_each(|_| match lines.next()? {
        "pop" | "top" => Some(()),
        other => numbers(&mut other.strip_prefix("push ")?.lines(), 1, 1..=100_000).map(drop),
    })
}

fn points(lines: &mut Lines) -> Option<()> {
    let mut met = HashSet::new();
    (0..numbers(lines, 1, 3..=1000)?[0]).try_for_each(|_| {
        let line = lines.next()?;
        that(
            line.split(' ')
                .all(|it| it.find('.') == it.len().checked_sub(3)),
        )?;
        that(met.insert(numbers(
            &mut line.replace('.', "").lines(),
            2,
            -10_000..=10_000,
        )?))
    })
}

fn dictionary(lines: &mut Lines) -> Option<()> {
    let words: Vec<_> = lines.collect();
    let is_word =
        |it: &&str| (1..=20).contains(&it.len()) && it.bytes().all(|it| it.is_ascii_lowercase());
    that(
        (1..=500).contains(&words.len())
            && words.iter().all(is_word)
            && words.is_sorted_by(|one, next| one < next),
    )
}

fn triangle(lines: &mut Lines) -> Option<()> {
    (1..=numbers(lines, 1, 1..=500)?[0]).try_for_each(|row| numbers(lines, row, 0..=9999).map(drop))
}
