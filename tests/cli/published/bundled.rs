//! The problems that ship with the grader.
//!
//! The example class is graded by the test of the README. `.ci/run` verifies the known solutions of
//! the two bundled problems, since compiling them takes a minute.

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
fn stored_cases_match_their_generators_and_references() {
    needs!("rustc");
    run_in_repository("regen --check 12100 14891").assert_exit(0);
}

#[test]
fn every_example_problem_verifies() {
    needs!("gcc", "python3");
    let verified = run_in_repository("verify examples");
    verified.assert_exit(0).assert_not_printed("not run");
    assert_eq!(verified.stdout.matches("verified").count(), 7);
}
