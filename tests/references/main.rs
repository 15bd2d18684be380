//! Checks the bundled problems without the grader: each reference against a
//! naive simulation, and each case and generator against the statement.

mod game;
mod gears;

use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

/// A proptest configuration that tries the same inputs on every run, and leaves no regression files
/// in the tree.
fn seeded_config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Splits `text` into lines. Returns `None` unless the last line ends in LF too.
fn strict_lines(text: &str) -> Option<Vec<&str>> {
    Some(text.strip_suffix('\n')?.split('\n').collect())
}

/// Parses a number within `range`, in its canonical spelling only: `str::parse` alone would accept
/// `+1` and `01`.
fn strict_number(word: &str, range: RangeInclusive<usize>) -> Option<usize> {
    word.parse()
        .ok()
        .filter(|value| range.contains(value) && value.to_string() == word)
}

/// Checks every stored case of `problem`, and its `reference`, against `naive`, which returns the
/// answer to a legal input and `None` for an illegal one.
fn check_cases(problem: &str, naive: fn(&str) -> Option<u32>, reference: fn(&str) -> u32) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("problems")
        .join(problem);
    let mut inputs = BTreeSet::new();
    for (folder, allowed_count) in [("sample", 1..=4), ("hidden", 40..=80)] {
        let cases: BTreeSet<_> = fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path().with_extension(""))
            .collect();
        assert!(
            allowed_count.contains(&cases.len()),
            "{problem}/{folder} has {} cases",
            cases.len()
        );
        for case in cases {
            let name = case.display();
            let read = |extension| {
                fs::read_to_string(case.with_extension(extension))
                    .unwrap_or_else(|error| panic!("{name}.{extension}: {error}"))
            };
            let input = read("in");
            let answer = naive(&input).unwrap_or_else(|| panic!("{name}.in is not legal"));
            assert_eq!(read("out"), format!("{answer}\n"), "{name}.out");
            assert_eq!(reference(&input), answer, "the reference on {name}.in");
            assert!(inputs.insert(input), "{name}.in repeats another case");
        }
    }
}
