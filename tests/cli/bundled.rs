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
    for id in ["12100", "14891"] {
        let graded = in_repository(&format!(
            "grade problems/{id}/solutions --problem {id} --json -"
        ));
        let submissions = graded.submissions();
        assert!(submissions.len() >= 6, "{}", graded.stderr);
        for submission in submissions {
            let wanted = match submission["author"].as_str().unwrap() {
                "accepted" => "AC",
                "wrong_answer" => "WA",
                "time_limit_exceeded" => "TLE",
                "run_time_error" => "RE",
                other => panic!("no verdict is known for {other}"),
            };
            assert_eq!(submission["verdict"], wanted, "{}", submission["path"]);
        }
    }
}
