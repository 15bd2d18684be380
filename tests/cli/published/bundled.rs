//! The problems and submissions that ship with the grader.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::*;

/// Runs the grader in this checkout, without a cache.
fn run_in_repository(arguments: &str) -> Finished {
    let mut command = Command::new(binary());
    run_command(
        command
            .args(arguments.split(' '))
            .arg("--no-cache")
            .env_remove("GITHUB_ACTIONS")
            .current_dir(env!("CARGO_MANIFEST_DIR")),
    )
}

#[test]
fn the_example_class_earns_every_verdict_as_declared() {
    needs!("rustc");
    let graded = run_in_repository("grade submissions --json -");
    let submissions = graded
        .assert_exit(0)
        .assert_printed("- expected + output")
        .submissions();
    let verdicts: BTreeSet<_> = submissions
        .iter()
        .flat_map(|submission| submission["verdict"].as_str())
        .collect();
    assert_eq!(
        verdicts,
        ["AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE"].into()
    );
}

#[test]
fn stored_cases_match_their_generators_and_references() {
    needs!("rustc");
    run_in_repository("regen --check 12100 14891").assert_exit(0);
}

#[test]
fn known_solutions_get_the_verdict_of_their_folder() {
    needs!("rustc");
    let verified = run_in_repository("verify 12100 14891");
    verified.assert_exit(0).assert_not_printed("not run");
    assert!(verified.stdout.matches("wrong_answer/").count() >= 12);
}

#[test]
fn every_example_problem_verifies() {
    needs!("gcc", "python3");
    let verified = run_in_repository("verify examples");
    verified.assert_exit(0).assert_not_printed("not run");
    assert_eq!(verified.stdout.matches("verified").count(), 7);
}
