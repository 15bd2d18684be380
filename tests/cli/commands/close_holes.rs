//! `grade --stress --save`, which adds cases that catch the accepted submissions that it exposes.

use serde_json::{Value, json};

use crate::support::*;

const SAVE: &str = "--stress --save --inputs 300";

/// A C program that is wrong when `condition` holds.
fn wrong_if(condition: &str) -> String {
    c_program(&format!(r#"printf("%d\n", a + b + ({condition}));"#))
}

/// Each author who would now fail, with the index of the new case that catches them.
fn now_failing(saved: &Value) -> Vec<(&str, u64)> {
    let entries = saved["now_failing"].as_array().unwrap().iter();
    let pairs = entries.map(|entry| Some((entry["author"].as_str()?, entry["case"].as_u64()?)));
    pairs.map(Option::unwrap).collect()
}

#[test]
fn a_few_cases_catch_everyone_who_was_exposed() {
    needs!("gcc");
    let workspace = with_spec();
    // The counterexample of `narrow` also catches `wide`, so three faults need two cases.
    for (author, condition) in [
        ("narrow", "a >= 900 && a < 70000 && b == 0"),
        ("other", "a == 0 && b >= 5"),
        ("right", "0"),
        ("wide", "a >= 500 && a < 70000 && b == 0"),
    ] {
        workspace.submit(author, "c", wrong_if(condition));
    }
    let graded = workspace.grade(&format!("{SAVE} --cache-dir cache --feedback pages"));
    graded
        .assert_exit(0)
        .assert_verdict("wide", "AC", "")
        .assert_printed("Added 2 cases to sum, which 3 accepted submissions would now fail")
        .assert_not_printed("have a hole");
    let saved = &graded.json()["saved"][0];
    let paths = [1, 2].map(|n| json!({ "path": format!("problems/sum/hidden/stress-0{n}.in") }));
    assert_eq!(saved["cases"], json!(paths));
    assert_eq!(
        now_failing(saved),
        [("narrow", 0), ("other", 1), ("wide", 0)]
    );
    assert_eq!(
        workspace.read("problems/sum/hidden/stress-01.in"),
        "900 0\n"
    );
    assert_eq!(workspace.read("problems/sum/hidden/stress-02.out"), "5\n");
    assert!(!workspace.read("pages/wide.html").contains("stress-01"));

    let again = workspace.grade(&format!("{SAVE} --cache-dir cache"));
    again
        .assert_exit(1)
        .assert_verdict("right", "AC", "")
        .assert_printed("No case was added to sum");
    for author in ["narrow", "other", "wide"] {
        again.assert_verdict(author, "WA", "");
    }
}

#[test]
fn a_new_case_is_tried_on_those_whom_their_own_search_passed() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.submit("exposed", "c", wrong_if("a >= 43210 && a < 70000"));
    workspace.submit("unexposed", "c", wrong_if("a == 43210"));
    let graded = workspace.grade(SAVE);
    assert!(graded.submission_by("unexposed")["counterexample"].is_null());
    let saved = &graded.json()["saved"][0];
    assert_eq!(now_failing(saved), [("exposed", 0), ("unexposed", 0)]);
}

#[test]
fn a_counterexample_that_becomes_a_hidden_case_is_not_given_to_a_student() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.submit("accepted", "c", wrong_if("a >= 43210 && a < 70000"));
    workspace.submit("failing", "c", wrong_if("a >= 43210"));
    let example_after = |flags| {
        workspace.grade(flags).submission_by("failing")["counterexample"]["input"]["text"].clone()
    };
    assert_eq!(example_after("--explain"), "43210 0\n");
    assert!(example_after(SAVE).is_null());
    assert_eq!(
        workspace.read("problems/sum/hidden/stress-01.in"),
        "43210 0\n"
    );
    let next_example = example_after("--explain");
    assert!(next_example.is_string() && next_example != "43210 0\n");
}

#[test]
fn save_is_refused_before_any_grading_where_it_cannot_work() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    for (flags, cause) in [
        ("--save", "--stress"),
        ("--explain --save", "--stress"),
        ("--stress --save --shard 1/2", "--shard"),
        ("--stress --save --watch", "--watch"),
    ] {
        let refused = workspace.run(&format!("grade {flags}"));
        refused.assert_exit(2).assert_printed(cause);
    }
    workspace
        .write("boj/1000/metadata.yaml", "title: A+B")
        .write("boj/1000/correct_1.sh", SUM_SCRIPT)
        .write("boj/1000/testcase_sample_1.txt", "1 2")
        .write("1000", SUM_SCRIPT)
        .run("grade 1000 --problems boj --stress --save")
        .assert_exit(2)
        .assert_printed("is in another format");
}

#[test]
fn a_reference_that_fails_a_hidden_case_adds_no_case() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.write("problems/sum/reference.c", wrong_if("a >= 43210"));
    workspace.write_case("hidden/01", "50000 1\n", "50001\n");
    workspace.submit("right", "c", wrong_if("0"));
    let message = "gives a wrong answer on hidden/01";
    for (command, exit) in [
        ("grade --stress", 0),
        ("grade --stress --save", 2),
        ("stress submissions/right/sum.c", 1),
        ("stress submissions/right/sum.c --save", 2),
    ] {
        let finished = workspace.run(&format!("{command} --inputs 300 --cache-dir cache"));
        finished.assert_exit(exit).assert_printed(message);
    }
    workspace.grade("").assert_verdict("right", "AC", "");
}

#[test]
fn those_with_part_of_the_points_are_named_if_they_fail_a_new_case() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.write("problems/sum/problem.toml", "scoring = 'cases'\n");
    workspace.write_case("hidden/02", "7 7\n", "14\n");
    let exposed = "a >= 43210 && a < 70000";
    workspace.submit("accepted", "c", wrong_if(exposed));
    workspace.submit("loses", "c", wrong_if(&format!("a == 7 || {exposed}")));
    workspace.submit("keeps", "c", wrong_if("a == 7"));
    let graded = workspace.grade(SAVE);
    graded.assert_printed("1 partly right submission would fail a new case too");
    let saved = &graded.json()["saved"][0];
    assert_eq!(now_failing(saved), [("accepted", 0)]);
    assert_eq!(saved["may_lose_points"][0]["author"], "loses");
}

#[test]
fn the_prompts_of_a_reference_are_not_saved_where_there_is_no_sample() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.remove("problems/sum/sample/01.in");
    workspace.remove("problems/sum/sample/01.out");
    workspace.write("problems/sum/problem.toml", "compare = 'ends'\n");
    let with_label = c_program(r#"printf("Sum: %d\n", a + b);"#);
    workspace.write("problems/sum/reference.c", with_label);
    workspace.submit("right", "c", wrong_if("0"));
    workspace
        .grade(SAVE)
        .assert_exit(2)
        .assert_printed("prints a prompt or a label before the answer to hidden/01");
    workspace.grade("").assert_verdict("right", "AC", "");
}
