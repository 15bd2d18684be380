//! Scores in native problems.

use serde_json::json;

use crate::support::*;

/// A workspace with hidden cases in the folders `small` and `large`. The author `right` passes
/// every case, and each other author fails one case in the folder of the same name.
fn with_groups(manifest: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    for (name, number) in [
        ("small/1", 10),
        ("small/2", 11),
        ("large/1", 20),
        ("large/2", 21),
        ("large/3", 22),
    ] {
        workspace.write_case(
            &format!("hidden/{name}"),
            format!("{number} 0"),
            number.to_string(),
        );
    }
    workspace.configure(manifest);
    for (author, inputs) in [
        ("right", "x"),
        ("sample", "1"),
        ("small", "11"),
        ("large", "20"),
    ] {
        workspace.submit(author, "", failing_on(inputs));
    }
    workspace
}

const GROUPS: &str = "[groups.small]\npoints = 30\n[groups.large]\npoints = 60\n";

#[test]
fn scores_follow_the_rule_and_the_verdict_is_still_the_first_failure() {
    needs!();
    for (manifest, scores, max_score) in [
        (String::new(), [100.0, 0.0, 0.0, 0.0], 100.0),
        (
            "scoring = 'cases'".into(),
            [100.0, 100.0, 80.0, 80.0],
            100.0,
        ),
        (GROUPS.into(), [90.0, 90.0, 60.0, 30.0], 90.0),
        (
            format!("{GROUPS}scoring = 'cases'"),
            [90.0, 90.0, 60.0, 70.0],
            90.0,
        ),
        (
            format!("{GROUPS}requires = ['small', 'sample']"),
            [90.0, 30.0, 0.0, 30.0],
            90.0,
        ),
    ] {
        let graded = with_groups(&manifest).grade("");
        let first_failures = [
            json!(null),
            json!("sample/01"),
            json!("hidden/small/2"),
            json!("hidden/large/1"),
        ];
        let authors = ["right", "sample", "small", "large"];
        for ((author, score), case) in authors.into_iter().zip(scores).zip(first_failures) {
            let submission = graded
                .assert_verdict(author, if case.is_null() { "AC" } else { "WA" }, "")
                .submission_by(author);
            assert_eq!(
                (
                    &submission["score"],
                    &submission["max_score"],
                    &submission["case"]
                ),
                (&json!(score), &json!(max_score), &case),
                "{manifest}"
            );
        }
    }
}

#[test]
fn only_the_cases_that_a_score_needs_are_run_on_any_number_of_jobs() {
    needs!();
    let workspace = with_groups(&format!("{GROUPS}requires = 'small'"));
    let [serial, parallel] = [1, 8].map(|jobs| {
        let graded = workspace.grade(&format!("--jobs {jobs}"));
        graded
            .assert_printed("groups: small 0/30, large 0/60 (not run)")
            .assert_printed("large       WA 30  30");
        let mut report = graded.submission_by("large");
        remove_measurements(&mut report);
        report
    });
    assert_eq!(serial, parallel);
    let names: Vec<_> = serial["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["name"])
        .collect();
    assert_eq!(
        names,
        [
            "sample/01",
            "hidden/large/1",
            "hidden/small/1",
            "hidden/small/2"
        ]
    );
}

#[test]
fn the_best_attempt_is_the_one_with_the_highest_score() {
    needs!();
    let workspace = with_groups(GROUPS);
    workspace.write(
        "submissions/large/sum_v2",
        failing_on("10").replace("echo no", "exit 1"),
    );
    workspace
        .grade("submissions/large")
        .assert_printed("large       RE 60");
}

#[test]
fn errors_in_groups_give_the_place_or_a_remedy() {
    needs!();
    for (manifest, message) in [
        (
            "[groups.small]\npoints = 30".into(),
            "hidden/large/1 is in no group",
        ),
        (
            format!("{GROUPS}[groups.huge]\npoints = 1"),
            "problem.toml:5: this group has no cases",
        ),
        (
            format!("{GROUPS}requires = 'smal'"),
            "did you mean `small`?",
        ),
        (format!("{GROUPS}point = 1"), "did you mean `points`?"),
    ] {
        with_groups(&manifest)
            .grade("")
            .assert_verdict("right", "JE", message);
    }
}
