//! Checks the bundled problems without the grader: each reference against a
//! naive simulation, and each case and generator against the statement.

mod game;
mod gears;

use std::collections::BTreeSet;
use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

use proptest::test_runner::{Config, RngSeed};

/// The same inputs on every run, and no regression files left in the tree.
fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2048),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The lines of a text in which every line, the last included, ends in LF.
fn lines(text: &str) -> Option<Vec<&str>> {
    Some(text.strip_suffix('\n')?.split('\n').collect())
}

/// A number in its one plain spelling: `parse` alone would take `+1` and `01`.
fn number(word: &str, range: RangeInclusive<usize>) -> Option<usize> {
    word.parse()
        .ok()
        .filter(|value| range.contains(value) && value.to_string() == word)
}

/// Holds every case of a problem to `naive`, which refuses an illegal input
/// and answers a legal one.
fn check_cases(problem: &str, naive: fn(&str) -> Option<u32>, reference: fn(&str) -> u32) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("problems")
        .join(problem);
    let mut inputs = BTreeSet::new();
    for (folder, allowed) in [("sample", 1..=4), ("hidden", 40..=80)] {
        let cases: BTreeSet<_> = fs::read_dir(root.join(folder))
            .unwrap()
            .map(|entry| entry.unwrap().path().with_extension(""))
            .collect();
        assert!(
            allowed.contains(&cases.len()),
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
