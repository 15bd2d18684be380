//! Generating and shrinking, with functions in place of programs.

use std::path::Path;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::generate::distribution::OPENING;
use super::generate::generate;
use super::shrink::with_spec::SpecInput;
use super::shrink::without_spec::RawInput;
use super::shrink::{Shrinkable, Shrinker};
use super::test_specs::{SHAPES, is_legal, spec};
use crate::spec::Spec;

/// The simplest input that `fails`. It panics unless the first one does.
fn shrunk(input: impl Shrinkable, fails: impl Fn(&str) -> bool + Sync) -> String {
    let mut simplest = input.text().to_owned();
    assert!(fails(&simplest));
    let shrinker = Shrinker {
        fails: &|text| Ok(fails(text).then(|| text.to_owned())),
        is_slow: false,
        deadline: Instant::now() + Duration::from_secs(3600),
        on_step: &|_| {},
    };
    assert!(shrinker.shrink(input, &mut simplest).is_ok());
    simplest
}

/// Past the small ones, and none of the very largest.
fn middling_inputs(spec: &Spec) -> impl Iterator<Item = String> {
    let indexes = (2 * OPENING..4 * OPENING).filter(|it| it % 5 != 0);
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
        for (name, _) in SHAPES {
            let spec = spec(name);
            for index in indexes.into_iter().filter(|it| it % 5 != 0) {
                let input = generate(&spec, seed, index).unwrap();
                prop_assert!(is_legal(name, &input), "{name}: {input}");
            }
        }
    }

    /// The "fault" depends on a digest, so that the shrinker takes every kind of turn.
    #[test]
    fn every_input_tried_in_shrinking_is_legal(seed: u32, index in OPENING / 2..OPENING) {
        for (name, _) in SHAPES {
            let spec = spec(name);
            let first = generate(&spec, seed, index).unwrap();
            shrunk(SpecInput::new(&spec, first.clone()).unwrap(), |input| {
                assert!(is_legal(name, input), "{name}: {input}");
                input == first || blake3::hash(input.as_bytes()).as_bytes()[0] < 40
            });
        }
    }

    #[test]
    fn no_text_upsets_the_shrinker_that_has_no_spec(text in "([0-4]{1,2}[ \n]|[aé]{1,3}[ \n]|-1 |\n){1,30}") {
        let has_three = |input: &str| input.contains('3') || input == text;
        prop_assert!(shrunk(RawInput(text.clone()), has_three).len() <= text.len());
    }
}

#[test]
fn inputs_start_at_the_least_and_reach_the_bounds() {
    for (name, least, most) in [
        ("maze", "2 2", "100 100"),
        ("triangle", "1", "500"),
        ("points", "3", "1000"),
    ] {
        let spec = spec(name);
        let has_sizes = |index, sizes| {
            let input = generate(&spec, 1, index).unwrap();
            assert!(is_legal(name, &input), "{name} {index}");
            input.lines().next() == Some(sizes)
        };
        assert!(has_sizes(0, least), "{name}");
        assert!(
            (OPENING..2 * OPENING).any(|it| has_sizes(it, most)),
            "{name}"
        );
    }
}

#[test]
fn sizes_that_share_the_room_each_reach_their_bound() {
    let grid = "N: 1..10^5, M: 1..10^5\nrepeat N\n  row[M]: 0..1\nend";
    let tests = "T: 1..10^4\nrepeat T\n  N: 1..2*10^5\n  a[N]: 0..1\nend";
    for (text, bounds) in [
        (grid, [(0, 100_000), (1, 100_000)]),
        (tests, [(0, 10_000), (1, 200_000)]),
    ] {
        let spec = Spec::parse(Path::new("input.spec"), text).unwrap();
        for (word, bound) in bounds {
            let reaches = |index| {
                let input = generate(&spec, 1, index).unwrap();
                input.split_whitespace().nth(word) == Some(&bound.to_string())
            };
            assert!(
                (OPENING..2 * OPENING).step_by(10).any(reaches),
                "{text}: {bound}"
            );
        }
    }
}

#[test]
fn values_vary_as_a_tester_would_vary_them() {
    let spec = Spec::parse(Path::new("input.spec"), "a[40]: 0..10^9").unwrap();
    let arrays: Vec<_> = middling_inputs(&spec)
        .map(|it| numbers(it.trim_end()))
        .collect();
    let zeros = |array: &[i64]| array.iter().filter(|it| **it == 0).count();
    let kinds = |array: &[i64]| std::collections::HashSet::<&i64>::from_iter(array).len();
    assert!(
        arrays.iter().any(|it| (33..40).contains(&zeros(it))),
        "sparse"
    );
    assert!(arrays.iter().any(|it| kinds(it) == 40), "all different");
    assert!(
        arrays.iter().any(|it| kinds(it) == 3 && zeros(it) == 0),
        "few"
    );
    assert!(
        arrays.iter().any(|it| it == &[1_000_000_000; 40]),
        "all at the bound"
    );
    assert!(
        arrays.iter().any(|it| kinds(it) > 10 && it.is_sorted()),
        "sorted"
    );
}

#[test]
fn a_fault_is_shrunk_to_its_simplest_input() {
    type Fault = fn(&[&str]) -> bool;
    let has_three_neighbours: Fault = |lines| {
        let edges = lines[1..]
            .iter()
            .map(|it| numbers(it))
            .take(lines.len() - 2);
        let ends: Vec<_> = edges.flat_map(|it| [it[0], it[1]]).collect();
        ends.iter()
            .any(|end| ends.iter().filter(|it| *it == end).count() >= 3)
    };
    let table: [(&str, Fault, &str); 8] = [
        (
            "queries",
            |lines| numbers(lines[1]).iter().any(|it| *it >= 1000),
            "1 1\n1000\n1 1\n",
        ),
        (
            "maze",
            |lines| lines.iter().any(|it| it.contains("S#")),
            "2 2\n",
        ),
        (
            "tree",
            |lines| lines[1..].iter().any(|it| numbers(it)[2] > 77),
            "2\n",
        ),
        ("graph", has_three_neighbours, "4 3\n"),
        (
            "tests",
            |lines| {
                lines.iter().any(|it| {
                    numbers(it)
                        .windows(3)
                        .any(|it| it[0] > it[1] && it[1] > it[2])
                })
            },
            "1\n3\n3 2 1\n",
        ),
        (
            "commands",
            |lines| {
                lines
                    .windows(2)
                    .any(|it| it[0].starts_with("push") && it[1] == "top")
            },
            "2\npush 1\ntop\n",
        ),
        (
            "dictionary",
            |lines| lines.iter().any(|it| it.contains("cc")),
            "cc\n",
        ),
        (
            "triangle",
            |lines| {
                lines
                    .iter()
                    .any(|it| numbers(it).get(1).is_some_and(|it| *it > 5))
            },
            "2\n0\n0 6\n",
        ),
    ];
    for (name, fault, start) in table {
        let (spec, fails) = (spec(name), |input: &str| {
            fault(&Vec::from_iter(input.lines()))
        });
        let failing = middling_inputs(&spec).filter(|it| it.len() > 100 && fails(it));
        let shrink = |first| shrunk(SpecInput::new(&spec, first).unwrap(), fails);
        let mut results: Vec<_> = failing.take(3).map(shrink).collect();
        results.sort_by_key(String::len);
        // One may stop a little short, where only two edits at once would help.
        let are_close = results[2].len() <= results[0].len() * 3 / 2;
        assert!(
            results[0].starts_with(start) && are_close,
            "{name}: {results:?}"
        );
    }
}

#[test]
fn one_value_that_fails_alone_is_found_though_every_step_there_passes() {
    let spec = Spec::parse(Path::new("input.spec"), "a[8]: 0..1").unwrap();
    let (first, alone) = ("1 1 1 1 1 1 1 1\n", "0 0 1 0 0 0 0 0\n");
    let input = SpecInput::new(&spec, first.into()).unwrap();
    assert_eq!(shrunk(input, |it| it == first || it == alone), alone);
}

#[test]
fn without_a_spec_counts_drop_with_what_they_count() {
    for (name, input, mark, simplest) in [
        (
            "queries",
            "4 3\n5 77 9 1\n1 4\n2 3\n4 4\n",
            "77",
            "1 1\n77\n1 1\n",
        ),
        ("maze", "3 4\n....\n.SE#\n#...\n", "SE", "2 2\n..\nSE\n"),
    ] {
        let fails = |input: &str| is_legal(name, input) && input.contains(mark);
        assert_eq!(shrunk(RawInput(input.into()), fails), simplest);
    }
}

#[test]
fn a_spec_that_nothing_meets_says_which_rule_is_in_the_way() {
    for (text, obstacle) in [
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
        let said =
            generate(&Spec::parse(Path::new("input.spec"), text).unwrap(), 1, 0).unwrap_err();
        assert!(said.contains(obstacle), "{said}");
    }
}

const WORDS: [&str; 44] = [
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

/// Specs that no one would write, but that parse.
#[test]
fn odd_specs_give_legal_inputs_or_none() {
    let (mut rng, mut inputs) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..400 {
        let mut lines = Vec::new();
        let parse = |lines: &[&str]| {
            let open = lines.iter().filter(|it| it.starts_with("repeat")).count();
            let ends = "\nend"
                .repeat(open.saturating_sub(lines.iter().filter(|it| **it == "end").count()));
            Spec::parse(Path::new("input.spec"), &(lines.join("\n") + &ends))
        };
        for _ in 0..rng.usize(3..25) {
            let length = lines.len();
            lines.extend((0..rng.usize(1..3)).map(|_| WORDS[rng.usize(..WORDS.len())]));
            lines.truncate(if parse(&lines).is_ok() {
                usize::MAX
            } else {
                length
            });
        }
        let Ok(spec) = parse(&lines) else { continue };
        if let Ok(first) = generate(&spec, rng.u32(..), 71) {
            inputs += 1;
            let simplest = shrunk(SpecInput::new(&spec, first).unwrap(), |_| true);
            assert!(spec.read(&simplest).is_ok(), "{lines:?}");
        }
    }
    assert!(inputs > 200, "{inputs}");
}
