//! Tests that generated inputs are legal, vary, and reach the bounds of their spec.

use std::collections::HashSet;

use proptest::prelude::*;

use super::distribution::OPENING_INPUTS;
use super::generate;
use crate::stress::test_specs::{
    EXAMPLES, is_legal, load_example, medium_inputs, numbers, parse, seeded_config,
};

proptest! {
    #![proptest_config(seeded_config())]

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
