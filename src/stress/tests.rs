//! Tests of generating and shrinking, with Rust closures in place of submissions.

use std::collections::HashSet;
use std::path::Path;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::generate::distribution::OPENING_INPUTS;
use super::generate::generate;
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::shrink::{Attempt, Shrinkable, Shrinker};
use super::test_specs::{EXAMPLES, is_legal, load_example};
use crate::spec::Spec;

fn parse(text: &str) -> anyhow::Result<Spec> {
    Spec::parse(Path::new("input.spec"), text)
}

/// Returns the simplest input found for which `fails` is true. Panics unless `input` itself fails.
fn shrink(input: impl Shrinkable, fails: impl Fn(&str) -> bool + Sync) -> String {
    let mut simplest = input.text().to_owned();
    assert!(fails(&simplest));
    let shrinker = Shrinker {
        find_failure: &|text, _| {
            Ok(if fails(text) {
                Attempt::Failed(text.to_owned())
            } else {
                Attempt::Passed
            })
        },
        is_timeout: false,
        deadline: Instant::now() + Duration::from_secs(3600),
        on_step: &|_| {},
    };
    assert!(shrinker.shrink(input, &mut simplest).is_ok());
    simplest
}

/// Inputs from after the first, tiny ones. Every fifth index is skipped, since only those can be large.
fn medium_inputs(spec: &Spec) -> impl Iterator<Item = String> {
    let indexes = (2 * OPENING_INPUTS..4 * OPENING_INPUTS).filter(|index| index % 5 != 0);
    indexes.map(|index| generate(spec, 1, index).unwrap())
}

fn numbers(line: &str) -> Vec<i64> {
    line.split(' ').flat_map(str::parse).collect()
}

proptest! {
    #![proptest_config(Config {
        cases: 25,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_generated_input_is_legal(seed: u32, indexes in prop::array::uniform8(0..500_u32)) {
        for (name, _) in EXAMPLES {
            let spec = load_example(name);
            for index in indexes.into_iter().filter(|index| index % 5 != 0) {
                let input = generate(&spec, seed, index).unwrap();
                prop_assert!(is_legal(name, &input), "{name}: {input}");
            }
        }
    }

    /// Failure is pseudo-random here, so that every kind of edit is sometimes kept.
    #[test]
    fn every_input_tried_in_shrinking_is_legal(seed: u32, index in OPENING_INPUTS / 2..OPENING_INPUTS) {
        for (name, _) in EXAMPLES {
            let spec = load_example(name);
            let first = generate(&spec, seed, index).unwrap();
            shrink(SpecInput::new(&spec, first.clone()).unwrap(), |input| {
                assert!(is_legal(name, input), "{name}: {input}");
                input == first || blake3::hash(input.as_bytes()).as_bytes()[0] < 40
            });
        }
    }

    #[test]
    fn shrinking_without_a_spec_handles_any_text(text in "([0-4]{1,2}[ \n]|[aé]{1,3}[ \n]|-1 |\n){1,30}") {
        let has_three = |input: &str| input.contains('3') || input == text;
        prop_assert!(shrink(RawInput(text.clone()), has_three).len() <= text.len());
    }
}

#[test]
fn inputs_start_at_the_minimum_and_reach_the_bounds() {
    for (name, min_sizes, max_sizes) in [
        ("maze", "2 2", "100 100"),
        ("triangle", "1", "500"),
        ("points", "3", "1000"),
    ] {
        let spec = load_example(name);
        let has_sizes = |index, sizes| {
            let input = generate(&spec, 1, index).unwrap();
            assert!(is_legal(name, &input), "{name} {index}");
            input.lines().next() == Some(sizes)
        };
        assert!(has_sizes(0, min_sizes), "{name}");
        assert!(
            (OPENING_INPUTS..2 * OPENING_INPUTS).any(|index| has_sizes(index, max_sizes)),
            "{name}"
        );
    }
}

#[test]
fn sizes_that_share_the_budget_each_reach_their_bound() {
    let grid = "N: 1..10^5, M: 1..10^5\nrepeat N\n  row[M]: 0..1\nend";
    let tests = "T: 1..10^4\nrepeat T\n  N: 1..2*10^5\n  a[N]: 0..1\nend";
    for (text, bounds) in [
        (grid, [(0, 100_000), (1, 100_000)]),
        (tests, [(0, 10_000), (1, 200_000)]),
    ] {
        let spec = parse(text).unwrap();
        for (word_index, bound) in bounds {
            let reaches = |index| {
                let input = generate(&spec, 1, index).unwrap();
                input.split_whitespace().nth(word_index) == Some(&bound.to_string())
            };
            assert!(
                (OPENING_INPUTS..2 * OPENING_INPUTS)
                    .step_by(10)
                    .any(reaches),
                "{text}: {bound}"
            );
        }
    }
}

#[test]
fn values_vary_as_a_tester_would_vary_them() {
    let spec = parse("a[40]: 0..10^9").unwrap();
    let arrays: Vec<_> = medium_inputs(&spec)
        .map(|input| numbers(input.trim_end()))
        .collect();
    let zeros = |array: &[i64]| array.iter().filter(|&&value| value == 0).count();
    let distinct = |array: &[i64]| HashSet::<&i64>::from_iter(array).len();
    assert!(
        arrays.iter().any(|array| (33..40).contains(&zeros(array))),
        "sparse"
    );
    assert!(
        arrays.iter().any(|array| distinct(array) == 40),
        "all different"
    );
    assert!(
        arrays
            .iter()
            .any(|array| distinct(array) == 3 && zeros(array) == 0),
        "few"
    );
    assert!(
        arrays.iter().any(|array| array == &[1_000_000_000; 40]),
        "all at the bound"
    );
    assert!(
        arrays
            .iter()
            .any(|array| distinct(array) > 10 && array.is_sorted()),
        "sorted"
    );
}

/// A made-up bug in a solution to one of the example specs.
struct Bug {
    example: &'static str,
    /// Takes the lines of an input.
    is_triggered: fn(&[&str]) -> bool,
    /// How the simplest input that triggers the bug starts.
    simplest_start: &'static str,
}

const BUGS: [Bug; 8] = [
    Bug {
        example: "queries",
        is_triggered: |lines| numbers(lines[1]).iter().any(|&value| value >= 1000),
        simplest_start: "1 1\n1000\n1 1\n",
    },
    Bug {
        example: "maze",
        is_triggered: |lines| lines.iter().any(|row| row.contains("S#")),
        simplest_start: "2 2\n",
    },
    Bug {
        example: "tree",
        is_triggered: |lines| lines[1..].iter().any(|edge| numbers(edge)[2] > 77),
        simplest_start: "2\n",
    },
    Bug {
        example: "graph",
        is_triggered: has_vertex_of_degree_three,
        simplest_start: "4 3\n",
    },
    Bug {
        example: "tests",
        is_triggered: |lines| lines.iter().any(|line| has_three_descending(line)),
        simplest_start: "1\n3\n3 2 1\n",
    },
    Bug {
        example: "commands",
        is_triggered: has_push_then_top,
        simplest_start: "2\npush 1\ntop\n",
    },
    Bug {
        example: "dictionary",
        is_triggered: |lines| lines.iter().any(|word| word.contains("cc")),
        simplest_start: "cc\n",
    },
    Bug {
        example: "triangle",
        is_triggered: |lines| lines.iter().any(|row| has_second_above_five(row)),
        simplest_start: "2\n0\n0 6\n",
    },
];

fn has_vertex_of_degree_three(lines: &[&str]) -> bool {
    let edges = &lines[1..lines.len() - 1];
    let endpoints: Vec<_> = edges.iter().flat_map(|edge| numbers(edge)).collect();
    let degree = |vertex| endpoints.iter().filter(|&&other| other == vertex).count();
    endpoints.iter().any(|&vertex| degree(vertex) >= 3)
}

fn has_three_descending(line: &str) -> bool {
    numbers(line)
        .windows(3)
        .any(|triple| triple[0] > triple[1] && triple[1] > triple[2])
}

fn has_push_then_top(lines: &[&str]) -> bool {
    lines
        .windows(2)
        .any(|pair| pair[0].starts_with("push") && pair[1] == "top")
}

fn has_second_above_five(line: &str) -> bool {
    numbers(line).get(1).is_some_and(|&second| second > 5)
}

#[test]
fn a_failing_input_is_shrunk_to_the_simplest_one() {
    for bug in BUGS {
        let spec = load_example(bug.example);
        let fails = |input: &str| (bug.is_triggered)(&Vec::from_iter(input.lines()));
        let mut results: Vec<_> = medium_inputs(&spec)
            .filter(|input| input.len() > 100 && fails(input))
            .take(3)
            .map(|input| shrink(SpecInput::new(&spec, input).unwrap(), fails))
            .collect();
        results.sort_by_key(String::len);
        // Shrinking may stop a little short, where only two edits at once would help.
        let are_close = results[2].len() <= results[0].len() * 3 / 2;
        assert!(
            results[0].starts_with(bug.simplest_start) && are_close,
            "{}: {results:?}",
            bug.example
        );
    }
}

#[test]
fn a_lone_failing_value_is_found_though_the_inputs_on_the_way_pass() {
    let spec = parse("a[8]: 0..1").unwrap();
    let (first, alone) = ("1 1 1 1 1 1 1 1\n", "0 0 1 0 0 0 0 0\n");
    let input = SpecInput::new(&spec, first.into()).unwrap();
    assert_eq!(shrink(input, |text| text == first || text == alone), alone);
}

#[test]
fn without_a_spec_counts_drop_with_what_they_count() {
    for (name, input, trigger, simplest) in [
        (
            "queries",
            "4 3\n5 77 9 1\n1 4\n2 3\n4 4\n",
            "77",
            "1 1\n77\n1 1\n",
        ),
        ("maze", "3 4\n....\n.SE#\n#...\n", "SE", "2 2\n..\nSE\n"),
    ] {
        let fails = |input: &str| is_legal(name, input) && input.contains(trigger);
        assert_eq!(shrink(RawInput(input.into()), fails), simplest);
    }
}

#[test]
fn an_unsatisfiable_spec_names_the_rule_that_cannot_be_met() {
    for (text, expected) in [
        (
            "a[5]: 1..3 distinct",
            "`a[5]: 1..3 distinct` (input.spec:1) has too few values",
        ),
        (
            "N: 1..5\nrequire N > 5",
            "`require N > 5` (input.spec:2) was not met",
        ),
        (
            "a[10^15]: 0..1",
            "needs more values than a generated input may have",
        ),
    ] {
        let message = generate(&parse(text).unwrap(), 1, 0).unwrap_err();
        assert!(message.contains(expected), "{message}");
    }
}

/// The lines from which random specs are put together.
const SPEC_LINES: [&str; 44] = [
    "N: 0..3",
    "M: N..4",
    "a[N]: -2..M",
    "a[0..2]: {1, 5}",
    "s: string N of \"ab \"",
    "p[M]: permutation",
    "u: 1..N, v: 1..N",
    "x: 0.0..0.5",
    "w: {\"a\", \"bc\"}",
    "b[index]: 1..2",
    "z: -10^18..10^18",
    "repeat N",
    "repeat M",
    "repeat 0..2",
    "repeat N - 1 as tree",
    "repeat M as directed acyclic graph",
    "repeat N as distinct lines",
    "end",
    "end",
    "end",
    "blank",
    "require sum(a) < N",
    "require max(a) > 0",
    "require N != M",
    "require count(s == \"a\") == 1",
    "require u < v",
    "k: 1..len(s)",
    "c[N]: 1..max(a)",
    "d: N / (M - 1)..z * z * z",
    "e[z]: 1..1",
    "N: 0..3 sorted",
    "M: 1..4 distinct",
    "a[N]: 0..3 descending distinct",
    "y: 1..2 if N > 1",
    "q[y]: 0..1",
    "s[N]: string 0..2 of \"ab\" distinct",
    "N: -2..2, M: 0..N",
    "N: {0, 2}",
    "M: 2..2 if N == 1",
    "u: 0..N - 1, v: u..N - 1",
    "u: -z..z, v: -z..z",
    "repeat 2 as connected graph",
    "require all(a != index)",
    "N: 1..4",
];

/// Parses the lines as a spec, with an `end` added for each repeat that is still open.
fn parse_closing_repeats(lines: &[&str]) -> anyhow::Result<Spec> {
    let repeats = lines
        .iter()
        .filter(|line| line.starts_with("repeat"))
        .count();
    let ends = lines.iter().filter(|&&line| line == "end").count();
    parse(&(lines.join("\n") + &"\nend".repeat(repeats.saturating_sub(ends))))
}

/// Adds one or two random lines at a time, and keeps them if the spec still parses.
fn random_spec_lines(rng: &mut fastrand::Rng) -> Vec<&'static str> {
    let mut lines = Vec::new();
    for _ in 0..rng.usize(3..25) {
        let valid_length = lines.len();
        for _ in 0..rng.usize(1..3) {
            lines.push(SPEC_LINES[rng.usize(..SPEC_LINES.len())]);
        }
        if parse_closing_repeats(&lines).is_err() {
            lines.truncate(valid_length);
        }
    }
    lines
}

/// No one would write these specs, but they parse.
#[test]
fn random_specs_give_legal_inputs_or_none() {
    let mut rng = fastrand::Rng::with_seed(1);
    // The input at this index is past the first, tiny ones, and is never a large one.
    let medium_index = 71;
    let mut generated_count = 0;
    for _ in 0..400 {
        let lines = random_spec_lines(&mut rng);
        let Ok(spec) = parse_closing_repeats(&lines) else {
            continue;
        };
        if let Ok(first) = generate(&spec, rng.u32(..), medium_index) {
            generated_count += 1;
            let simplest = shrink(SpecInput::new(&spec, first).unwrap(), |_| true);
            assert!(spec.read(&simplest).is_ok(), "{lines:?}");
        }
    }
    assert!(generated_count > 200, "{generated_count}");
}
