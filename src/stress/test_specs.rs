//! The example specs of the manual (docs/setters/specs/), each with a validator written in Rust,
//! and the helpers that the tests of generating and shrinking share.
//!
//! The validators share no code with `crate::spec`, so they are an independent check on the inputs
//! that are generated and shrunk.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;
use std::str::Lines;

use proptest::test_runner::{Config, RngSeed};

use super::generate::distribution::OPENING_INPUTS;
use super::generate::generate;
use crate::spec::Spec;

/// Reads the lines of one input, and returns `None` unless they are legal.
type Validator = fn(&mut Lines) -> Option<()>;

/// The name of each example spec, with its validator.
pub const EXAMPLES: [(&str, Validator); 9] = [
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

pub fn parse(text: &str) -> anyhow::Result<Spec> {
    Spec::parse(Path::new("input.spec"), text)
}

pub fn seeded_config() -> Config {
    Config {
        cases: 25,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Inputs that come after the tiny opening inputs. Every fifth index is skipped, since only those
/// inputs can be large.
pub fn medium_inputs(spec: &Spec) -> impl Iterator<Item = String> {
    let indexes = (2 * OPENING_INPUTS..4 * OPENING_INPUTS).filter(|index| index % 5 != 0);
    indexes.map(|index| generate(spec, 1, index).unwrap())
}

pub fn numbers(line: &str) -> Vec<i64> {
    line.split(' ').flat_map(str::parse).collect()
}

pub fn load_example(name: &str) -> Spec {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("docs/setters/specs/{name}.spec"));
    Spec::load(&path).unwrap()
}

pub fn is_legal(name: &str, input: &str) -> bool {
    let (_, validator) = EXAMPLES
        .iter()
        .find(|(example, _)| *example == name)
        .unwrap();
    let mut lines = input.lines();
    validator(&mut lines).is_some() && lines.next().is_none() && input.ends_with('\n')
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// Parses a line of exactly `count` numbers within `range`.
fn parse_numbers(line: &str, count: i64, range: RangeInclusive<i64>) -> Option<Vec<i64>> {
    let parse = |word: &str| word.parse().ok().filter(|number| range.contains(number));
    let numbers: Vec<_> = line.split(' ').map(parse).collect::<Option<_>>()?;
    (numbers.len() as i64 == count).then_some(numbers)
}

/// Reads a line of exactly `N` numbers within `range`.
fn read<const N: usize>(lines: &mut Lines, range: RangeInclusive<i64>) -> Option<[i64; N]> {
    parse_numbers(lines.next()?, N as i64, range)?
        .try_into()
        .ok()
}

fn queries(lines: &mut Lines) -> Option<()> {
    let [length, query_count] = read(lines, 1..=100_000)?;
    parse_numbers(lines.next()?, length, -1_000_000_000..=1_000_000_000)?;
    for _ in 0..query_count {
        let [left, right] = read(lines, 1..=length)?;
        require(left <= right)?;
    }
    Some(())
}

fn maze(lines: &mut Lines) -> Option<()> {
    let [height, width] = read(lines, 2..=100)?;
    let rows = (0..height).map(|_| lines.next().filter(|row| row.len() as i64 == width));
    let start_and_exit = rows.collect::<Option<String>>()?.replace(['.', '#'], "");
    require(start_and_exit == "SE" || start_and_exit == "ES")
}

fn require_simple_and_connected(vertex_count: i64, edges: &[[i64; 2]]) -> Option<()> {
    let mut neighbours = vec![HashSet::new(); vertex_count as usize + 1];
    for &[from, to] in edges {
        require(neighbours.get_mut(from as usize)?.insert(to as usize))?;
        require(neighbours.get_mut(to as usize)?.insert(from as usize))?;
    }
    let mut reached = HashSet::from([1]);
    let mut stack = vec![1];
    while let Some(vertex) = stack.pop() {
        stack.extend(
            neighbours[vertex]
                .iter()
                .filter(|&&next| reached.insert(next)),
        );
    }
    require(reached.len() as i64 == vertex_count)
}

fn tree(lines: &mut Lines) -> Option<()> {
    let [vertex_count] = read(lines, 2..=100_000)?;
    let mut edges = Vec::new();
    for _ in 1..vertex_count {
        let [from, to, weight] = read(lines, 1..=100_000)?;
        require(weight <= 1000)?;
        edges.push([from, to]);
    }
    require_simple_and_connected(vertex_count, &edges)
}

fn graph(lines: &mut Lines) -> Option<()> {
    let [vertex_count, edge_count] = read(lines, 1..=10_000)?;
    require(vertex_count <= 1000)?;
    let edges = (0..edge_count).map(|_| read(lines, 1..=vertex_count));
    require_simple_and_connected(vertex_count, &edges.collect::<Option<Vec<_>>>()?)?;
    let [source, target] = read(lines, 1..=vertex_count)?;
    require(source != target)
}

fn tests(lines: &mut Lines) -> Option<()> {
    let [test_count] = read(lines, 1..=1000)?;
    let mut total_length_left = 100_000;
    for _ in 0..test_count {
        let [length] = read(lines, 1..=total_length_left)?;
        total_length_left -= length;
        let permutation = parse_numbers(lines.next()?, length, 1..=length)?;
        require(HashSet::<i64>::from_iter(permutation).len() as i64 == length)?;
    }
    Some(())
}

fn commands(lines: &mut Lines) -> Option<()> {
    let [command_count] = read(lines, 1..=10_000)?;
    for _ in 0..command_count {
        let command = lines.next()?;
        if !matches!(command, "pop" | "top") {
            parse_numbers(command.strip_prefix("push ")?, 1, 1..=100_000)?;
        }
    }
    Some(())
}

fn points(lines: &mut Lines) -> Option<()> {
    let [point_count] = read(lines, 3..=1000)?;
    let has_two_places = |word: &str| word.find('.') == word.len().checked_sub(3);
    let mut seen = HashSet::new();
    for _ in 0..point_count {
        let line = lines.next()?;
        require(line.split(' ').all(has_two_places))?;
        let hundredths = parse_numbers(&line.replace('.', ""), 2, -10_000..=10_000)?;
        require(seen.insert(hundredths))?;
    }
    Some(())
}

fn dictionary(lines: &mut Lines) -> Option<()> {
    let words: Vec<_> = lines.collect();
    require((1..=500).contains(&words.len()))?;
    for word in &words {
        require((1..=20).contains(&word.len()))?;
        require(word.bytes().all(|byte| byte.is_ascii_lowercase()))?;
    }
    require(words.is_sorted_by(|word, next| word < next))
}

fn triangle(lines: &mut Lines) -> Option<()> {
    let [height] = read(lines, 1..=500)?;
    for width in 1..=height {
        parse_numbers(lines.next()?, width, 0..=9999)?;
    }
    Some(())
}
