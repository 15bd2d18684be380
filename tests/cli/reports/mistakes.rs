//! Common mistakes: submissions that fail in the same way are shown once.

use crate::support::*;

/// Submits `count` different scripts that read `a` and `b` and run `body`, by `name1` and so on.
fn submit_copies(workspace: &Workspace, name: &str, count: usize, body: &str) {
    for number in 1..=count {
        let script = format!("#!/bin/sh\n# {number}\nread a b\n{body}\n");
        workspace.submit(&format!("{name}{number}"), "", script);
    }
}

/// Twelve failures: groups of five, three and two, and two that are alone.
fn class() -> Workspace {
    let workspace = Workspace::new();
    submit_copies(&workspace, "crash", 2, "exit 3");
    submit_copies(&workspace, "hidden", 3, "echo $((a == 1 ? 3 : a))");
    submit_copies(&workspace, "minus", 4, "echo $((a - b))");
    submit_copies(&workspace, "spaced", 1, "echo \"  $((a - b))\"");
    submit_copies(&workspace, "other", 1, "echo $((a == 1 ? 3 : b))");
    submit_copies(&workspace, "times", 1, "echo $((a * b))");
    submit_copies(&workspace, "right", 1, "echo $((a + b))");
    workspace
}

/// The part of the terminal's report that explains failures.
fn explanations(finished: &Finished) -> &str {
    let start = finished.stdout.find("Common mistakes").unwrap();
    let end = finished.stdout.find("The data of hidden cases").unwrap();
    &finished.stdout[start..end]
}

#[test]
fn each_group_is_shown_once_and_the_largest_first() {
    needs!();
    let graded = class().run("grade");
    let headings: Vec<_> = (explanations(&graded).lines().skip(1))
        .filter(|line| line.starts_with("  by") || line.starts_with(char::is_alphanumeric))
        .collect();
    assert_eq!(
        headings,
        [
            "5 submissions to sum: WA: the same wrong output on sample/01",
            "  by minus1, minus2, minus3, minus4, spaced1",
            "submissions/minus1/sum: WA on sample/01: expected 3, got -1 at line 1, column 1",
            "3 submissions to sum: WA: the same wrong output on hidden/01",
            "  by hidden1, hidden2, hidden3",
            "submissions/hidden1/sum: WA on hidden/01: wrong answer",
            "2 submissions to sum: RE: exit code 3, on sample/01",
            "  by crash1, crash2",
            "submissions/crash1/sum: RE on sample/01: exit code 3",
            "Other failures",
            "submissions/other1/sum: WA on hidden/01: wrong answer",
            "submissions/times1/sum: WA on sample/01: expected 3, got 2 at line 1, column 1",
        ]
    );
    graded.assert_not_printed("70001");
}

#[test]
fn a_small_class_has_no_groups() {
    needs!();
    let workspace = Workspace::new();
    submit_copies(&workspace, "minus", 9, "echo $((a - b))");
    let graded = workspace.run("grade");
    graded.assert_not_printed("Common mistakes");
    assert_eq!(graded.stdout.matches("- expected + output").count(), 9);
}

#[test]
fn a_cause_groups_different_outputs_and_lines() {
    needs!("python3");
    let workspace = Workspace::new();
    submit_copies(
        &workspace,
        "prompt",
        4,
        "echo \"Enter $$ numbers: $((a + b))\"",
    );
    for number in 1..=3 {
        let blank_lines = "\n".repeat(number);
        workspace.submit(
            &format!("index{number}"),
            "py",
            format!("{blank_lines}[][0]"),
        );
        workspace.submit(&format!("syntax{number}"), "py", format!("{blank_lines}f("));
    }
    // A second attempt counts as a submission, and its author is named once.
    workspace.write("submissions/index1/again/sum.py", "[1][1]");
    workspace
        .run("grade")
        .assert_printed("4 submissions to sum: WA: it prints a prompt\n")
        .assert_printed("4 submissions to sum: RE: index out of range (IndexError)\n")
        .assert_printed("  by index1, index2, index3\n")
        .assert_printed("3 submissions to sum: CE: SyntaxError: ");
}

#[test]
fn groups_are_the_same_from_the_cache_a_saved_report_and_shards() {
    needs!();
    let workspace = class();
    let whole = workspace.run("grade --cache-dir cache --json whole.json");
    for index in 1..=3 {
        workspace.run(&format!("grade --shard {index}/3 --json {index}.json"));
    }
    for command in [
        "grade --cache-dir cache",
        "merge whole.json",
        "merge 3.json 1.json 2.json",
    ] {
        assert_eq!(explanations(&workspace.run(command)), explanations(&whole));
    }
}

#[test]
fn json_keeps_every_detail_and_feedback_names_nobody_else() {
    needs!();
    let workspace = class();
    let graded = workspace.grade("--feedback feedback");
    let last_case = |author| {
        let submission = graded.submission_by(author);
        submission["cases"]
            .as_array()
            .unwrap()
            .last()
            .cloned()
            .unwrap()
    };
    assert_eq!(
        last_case("minus4")["detail"]["diff"]["output"]["text"],
        "-1\n"
    );
    assert_eq!(last_case("hidden3")["output_id"], "1");
    assert_eq!(last_case("other1")["output_id"], "2");

    let page = workspace.read("feedback/minus2.html");
    for text in ["minus1", "same wrong output", "\"output_id\""] {
        assert!(!page.contains(text), "{text}");
    }
}
