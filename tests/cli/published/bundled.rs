//! The problems and submissions that ship with the grader.

use std::collections::BTreeSet;
use std::process::Command;

use crate::support::*;

fn in_repository(arguments: &str) -> Finished {
    let mut command = Command::new(binary());
    finish(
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
    let graded = in_repository("grade submissions --json -");
    let submissions = graded.exited(0).said("- expected + output").submissions();
    let verdicts: BTreeSet<_> = submissions
        .iter()
        .flat_map(|it| it["verdict"].as_str())
        .collect();
    assert_eq!(
        verdicts,
        ["AC", "WA", "PE", "TLE", "MLE", "OLE", "RE", "CE"].into()
    );
}

#[test]
fn stored_cases_are_what_the_generators_and_references_make() {
    needs!("rustc");
    in_repository("regen --check 12100 14891").exited(0);
}

#[test]
fn known_solutions_get_the_verdict_of_their_folder() {
    needs!("rustc");
    let verified = in_repository("verify 12100 14891");
    assert!(
        verified
            .exited(0)
            .never_said("not run")
            .stdout
            .matches("wrong_answer/")
            .count()
            >= 12
    );
}

#[test]
fn the_examples_of_each_kind_of_problem_are_sound() {
    needs!("gcc");
    let verified = in_repository("verify examples");
    assert_eq!(
        verified
            .exited(0)
            .never_said("not run")
            .stdout
            .matches("verified")
            .count(),
        4
    );
}
