//! Tests of shrinking generated inputs, with Rust closures in place of submissions.

use proptest::prelude::*;

use super::generate::distribution::OPENING_INPUTS;
use super::generate::generate;
use super::shrink::Shrinkable;
use super::shrink::testing::shrink_while;
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::test_specs::{
    EXAMPLES, is_legal, load_example, medium_inputs, numbers, parse, seeded_config,
};
use crate::spec::Spec;

/// Returns the simplest input found for which `fails` is true. Panics unless `input` itself fails.
fn shrink(input: impl Shrinkable, fails: impl Fn(&str) -> bool + Sync) -> String {
    let text = input.text().to_owned();
    assert!(fails(&text));
    shrink_while(&text, fails, |shrinker, simplest| {
        shrinker.shrink(input, simplest)
    })
}

proptest! {
    #![proptest_config(seeded_config())]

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
fn without_a_spec_a_count_is_lowered_when_its_items_are_removed() {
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
    for _ in 0..150 {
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
    assert!(generated_count > 75, "{generated_count}");
}
