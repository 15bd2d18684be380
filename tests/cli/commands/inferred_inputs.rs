//! Searches on problems that have only cases and a reference, and `grader spec`.

use crate::support::*;

const NOTE: &str = "inferred from the cases; it may break a rule of the statement";

/// Passes the cases of [`with_lists`], and is wrong if the last value is 7.
const WRONG_ON_SEVEN: &str = "#!/bin/sh\nread n\nread list\ntotal=0\nfor value in $list; do total=$((total + value)); done\n[ $value = 7 ] && total=0\necho $total\n";

/// A problem that sums a counted list, with only cases and a reference that starts with `guard`.
fn with_lists(guard: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write_case("sample/01", "3\n9 1 9\n", "19\n");
    workspace.write_case("hidden/01", "1\n4\n", "4\n");
    workspace.write_case("hidden/02", "5\n2 8 3 6 5\n", "24\n");
    let reference = WRONG_ON_SEVEN.replace("[ $value = 7 ] && total=0", guard);
    workspace.write("problems/sum/reference", reference);
    workspace.submit("mina", "", WRONG_ON_SEVEN);
    workspace
}

/// A problem whose cases call `largest`, and a submission that passes them but fails on a list of
/// negative numbers.
fn with_calls() -> Workspace {
    let workspace = Workspace::new();
    for name in [
        "sample/01.in",
        "sample/01.out",
        "hidden/01.in",
        "hidden/01.out",
    ] {
        workspace.remove(&format!("problems/sum/{name}"));
    }
    workspace.write_problem_files(&[
        ("reference.py", "def largest(values):\n    return max(values)\n"),
        ("sample/cases.toml", "[[case]]\nname = 'a'\ncall = 'largest([3, -4, 9, 3])'\nreturns = '9'\n"),
        (
            "hidden/cases.toml",
            "# Kept.\n[[case]]\nname = 'stress-01'\ncall = 'largest([5])'\nreturns = '5'\n[[case]]\nname = 'empty'\ncall = 'largest([])'\nraises = 'ValueError'",
        ),
    ]);
    let source = "def largest(values):\n    max(values)\n    return max([0] + values)\n";
    workspace.write("submissions/mina/sum.py", source);
    workspace
}

#[test]
fn stress_infers_inputs_and_says_so() {
    needs!();
    let workspace = with_lists("");
    let stress = |jobs| {
        workspace.run(&format!(
            "stress submissions/mina/sum --out found --no-cache --jobs {jobs}"
        ))
    };
    let finished = stress(1);
    finished
        .assert_exit(1)
        .assert_printed(NOTE)
        .assert_printed("grader spec");
    assert_eq!(workspace.read("found/counterexample.in"), "1\n7\n");
    assert_eq!(finished.stdout, stress(3).stdout);
}

#[test]
fn an_input_on_which_the_reference_fails_is_left_out() {
    needs!();
    with_lists("[ $value = 7 ] && exit 1")
        .run("stress submissions/mina/sum --inputs 120")
        .assert_exit(0)
        .assert_printed("no counterexample in");
}

#[test]
fn a_report_marks_an_inferred_input_and_a_changed_case_changes_the_search() {
    needs!();
    let workspace = with_lists("");
    let counterexample = || {
        workspace
            .grade("--stress --inputs 150")
            .submission_by("mina")["counterexample"]
            .clone()
    };
    let found = counterexample();
    assert_eq!(found["inferred"], true);
    assert_eq!(found["input"]["text"].as_str().unwrap().trim(), "1\n7");
    workspace
        .run("grade submissions --stress --inputs 150")
        .assert_exit(0)
        .assert_printed("accepted, but may be wrong")
        .assert_printed("1 AC; 1 accepted but may be wrong")
        .assert_printed(NOTE);

    // No case has a list of one value any longer.
    workspace.write_case("hidden/01", "2\n4 4\n", "8\n");
    assert_eq!(
        counterexample()["input"]["text"].as_str().unwrap().trim(),
        "2\n1 7"
    );
}

#[test]
fn cases_that_show_no_shape_are_a_warning_in_grading_and_an_error_in_stress() {
    needs!();
    let workspace = Workspace::new();
    workspace.write_case("sample/01", "", "hello\n");
    workspace.write_case("hidden/01", "", "hello\n");
    workspace.write("problems/sum/reference", "#!/bin/sh\necho hello\n");
    workspace.submit("mina", "", "#!/bin/sh\necho hello\n");
    let message = "no case has a plain-text input to learn from";
    workspace
        .run("grade submissions --stress")
        .assert_exit(0)
        .assert_printed(message);
    workspace
        .run("stress submissions/mina/sum")
        .assert_exit(2)
        .assert_printed(message);
    workspace
        .run("spec sum")
        .assert_exit(2)
        .assert_printed(message);
}

#[test]
fn the_draft_is_a_spec_that_the_search_follows_once_it_is_edited() {
    needs!();
    let workspace = with_lists("");
    let draft = workspace.run("spec sum");
    draft.assert_exit(0).assert_printed("N: 1..5\na[N]: 1..9\n");
    workspace.run("spec sum --write").assert_exit(0);
    assert_eq!(workspace.read("problems/sum/input.spec"), draft.stdout);
    workspace.run("verify").assert_exit(0);
    let stress = || workspace.run("stress submissions/mina/sum");
    stress().assert_exit(1).assert_printed(NOTE);
    let with_wider_bound = draft.stdout.replace("N: 1..5", "N: 1..6");
    for edited in [&with_wider_bound, "N: 1..5\na[N]: 1..9\n"] {
        workspace.write("problems/sum/input.spec", edited);
        stress().assert_exit(1).assert_not_printed(NOTE);
    }
    workspace
        .run("spec sum --write")
        .assert_exit(2)
        .assert_printed("already exists");
}

#[test]
fn the_arguments_of_calls_are_inferred_and_can_be_saved() {
    needs!("python3");
    let workspace = with_calls();
    workspace
        .run("spec sum")
        .assert_exit(2)
        .assert_printed("its cases call functions");
    workspace
        .run("stress submissions/mina/sum.py --save")
        .assert_exit(1)
        .assert_printed(&format!("call ({NOTE})"))
        .assert_printed("largest([-1]) returned 0, expected -1")
        .assert_printed("as stress-02")
        .assert_printed("correct programs could fail it");
    let table = workspace.read("problems/sum/hidden/cases.toml");
    assert!(table.starts_with("# Kept.\n"), "{table}");
    workspace.run("regen --check").assert_exit(0);

    // The saved call is hidden now, so its explanation is another call.
    let finished = workspace.grade("--explain");
    finished.assert_verdict("mina", "WA", "");
    assert_eq!(
        finished.submission_by("mina")["counterexample"]["call"],
        "largest([-2])"
    );
}

#[test]
fn a_draft_that_was_not_edited_gives_no_hidden_value_away() {
    needs!();
    let workspace = with_lists("");
    workspace.write_case("hidden/03", "2\n739182 4\n", "739186\n");
    workspace.submit(
        "mina",
        "",
        WRONG_ON_SEVEN.replace("$value = 7", "$total -ge 739182"),
    );
    workspace.run("spec sum --write").assert_exit(0);
    assert!(workspace.read("problems/sum/input.spec").contains("739182"));
    let graded = workspace.grade("--explain --inputs 100");
    let input = graded.submission_by("mina")["counterexample"]["input"].to_string();
    assert!(!input.contains("739182"), "{input}");
}
