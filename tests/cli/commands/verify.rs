//! `grader verify`, and the validators that `regen` runs too.

use crate::support::*;

/// A workspace whose problem passes `verify`. The problem has a reference, a validator and a known
/// wrong solution.
fn valid_problem() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference", SUM_SCRIPT);
    workspace.write(
        "problems/sum/validator",
        "#!/bin/sh\nread a b; [ $a -gt 0 ] || { echo $a is too small >&2; exit 1; }",
    );
    workspace.write(
        "problems/sum/solutions/wrong_answer/late",
        failing_on("70001"),
    );
    workspace
}

#[test]
fn a_valid_problem_is_verified_with_notes() {
    needs!();
    let workspace = valid_problem();
    workspace.configure("time_limit = 0.1");
    workspace.write_case("hidden/02", "1 2\r\n", "3");
    workspace.write(
        "problems/sum/solutions/time_limit_exceeded/loop",
        "#!/bin/sh\nwhile :; do :; done",
    );
    workspace.write(
        "problems/sum/solutions/accepted/other.hs",
        "main = undefined",
    );
    workspace.write("problems/sum/solutions/accepted/missing.x", "");
    workspace.write(
        "grader.toml",
        "[languages.x]\nextensions = 'x'\nrun = 'no-such-tool {source}'",
    );
    let verified = workspace.run("verify");
    verified
        .assert_exit(0)
        .assert_printed("sum: 3 cases, 1 validator, time limit 0.1 s")
        .assert_printed("over 300%");
    verified
        .assert_printed("caught only by hidden/01")
        .assert_printed("hidden/02 has the same input as sample/01");
    verified
        .assert_printed("not run: it is in no known language")
        .assert_printed("not run: x is not installed");
    workspace.run("verify sum").assert_exit(0);
    run_command(
        workspace
            .command("verify ../problems/sum")
            .current_dir(workspace.path("tmp")),
    )
    .assert_exit(0);
    workspace
        .run("verify sun")
        .assert_exit(2)
        .assert_printed("did you mean `sum`?");
}

#[test]
fn each_kind_of_defect_fails_verification() {
    needs!();
    let uses_testlib = "checker = 'testlib'";
    let accepts_all = "#!/bin/sh\nexit 0";
    for (manifest, file, content, fault) in [
        (
            "",
            "hidden/01.in",
            "-7 150010",
            "hidden/01.in is rejected by validator",
        ),
        ("", "hidden/01.out", "1", "hidden/01.out is stale"),
        ("", "hidden/02.out", "1", "hidden/02.out is orphaned"),
        ("", "sample/01.out", "4", "the reference contradicts"),
        (
            "",
            "solutions/wrong_answer/late",
            SUM_SCRIPT,
            "wrong_answer/late gets AC; expected WA",
        ),
        (
            "",
            "solutions/accepted/bad",
            "#!/bin/sh\nexit 3",
            "gets RE on sample/01 (exit code 3); expected AC",
        ),
        (
            "[scores]\n'wrong_answer/late' = 40",
            "statement.md",
            "",
            "expected a score of 40, not 0",
        ),
        (
            "checker = 'cms'",
            "checker",
            "#!/bin/sh\nread x < $3; [ \"$x\" -gt 0 ] && echo 1 || echo 0.5",
            "gives credit for an empty output",
        ),
        (
            uses_testlib,
            "checker",
            accepts_all,
            "the checker accepts an empty output on sample/01",
        ),
        (
            uses_testlib,
            "checker",
            "#!/bin/sh\nread x < $2; [ \"$x\" -eq 3 -o \"$x\" -gt 3 ] || { [ \"$x\" = no ] && exit 1; exit 9; }",
            "given junk text",
        ),
    ] {
        let workspace = valid_problem();
        workspace.configure(manifest);
        workspace.write(format!("problems/sum/{file}"), content);
        workspace
            .run("verify")
            .assert_exit(1)
            .assert_printed(fault)
            .assert_not_printed("-7");
    }
}

#[test]
fn a_judge_error_after_the_deciding_case_is_still_reported() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("checker = 'testlib'");
    workspace.write(
        "problems/sum/checker",
        "#!/bin/sh\nread x < $2; read y < $3; [ \"$x\" = 150004 ] && exit 9; [ \"$x\" = $y ]",
    );
    workspace.write(
        "problems/sum/solutions/wrong_answer/high",
        "#!/bin/sh\nread a b; echo $((a + b + 1))",
    );
    workspace
        .run("verify")
        .assert_exit(2)
        .assert_printed("wrong_answer/high could not be judged")
        .assert_printed("fails on hidden/01");
}

#[test]
fn regen_writes_nothing_while_an_input_is_invalid() {
    needs!();
    let workspace = valid_problem();
    workspace
        .write("problems/sum/hidden/02.in", "5 5")
        .write("problems/sum/hidden/03.in", "0 5");
    workspace
        .run("regen")
        .assert_exit(2)
        .assert_not_printed("too small");
    workspace
        .run("regen --reveal")
        .assert_exit(2)
        .assert_printed("hidden/03.in is rejected by validator: 0 is too small");
    assert!(!workspace.path("problems/sum/hidden/02.out").exists());
}

#[test]
fn a_solution_outside_a_verdict_folder_is_reported() {
    needs!();
    for (file, code, message) in [
        (
            "solutions/wrong/a",
            1,
            "solutions/wrong/a is not run: its folder must be renamed: unknown verdict `wrong`; did you mean `wrong_answer`?",
        ),
        (
            "solutions/loose",
            1,
            "solutions/loose is not run: it has no verdict; move it",
        ),
        (
            "solution/accepted/a",
            0,
            "sum/solution/accepted is not run; move it to solutions/",
        ),
    ] {
        let workspace = valid_problem();
        workspace.write(format!("problems/sum/{file}"), SUM_SCRIPT);
        workspace.write("problems/sum/solutions/README.md", "");
        workspace.write("problems/sum/solutions/ideas.txt", "Try negatives.");
        workspace
            .run("verify")
            .assert_exit(code)
            .assert_printed(message)
            .assert_printed("ideas.txt")
            .assert_not_printed("README");
        workspace.submit("mina", "", SUM_SCRIPT);
        workspace.grade("").assert_verdict("mina", "AC", "");
    }
}

#[test]
fn unedited_template_files_are_noted() {
    needs!("gcc");
    for (changed, unchanged) in [
        ("statement.md", "reference.c"),
        ("reference.c", "statement.md"),
    ] {
        let workspace = Workspace::new();
        workspace.run("new add").assert_exit(0);
        let path = format!("problems/add/{changed}");
        workspace.write(&path, workspace.read(&path) + "// Mine\n");
        workspace
            .run("verify add")
            .assert_exit(0)
            .assert_printed(&format!(
                "add/{unchanged} is still as `grader new` wrote it"
            ));
    }
}

#[test]
fn a_checker_is_suggested_only_where_there_is_none() {
    needs!();
    let workspace = valid_problem();
    workspace
        .run("verify")
        .assert_not_printed("needs a checker")
        .assert_not_printed("no hidden cases");
    workspace.write("problems/sum/solutions/accepted/other", "#!/bin/sh\necho 4");
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("accepted/other is right too, the problem needs a checker");
    workspace.configure("checker = 'testlib'");
    workspace.write(
        "problems/sum/checker",
        "#!/bin/sh\nread x < $2; read y < $3; [ \"$x\" = $y ]",
    );
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("accepted/other gets WA")
        .assert_not_printed("needs a checker");
}

#[test]
fn a_failing_checker_is_not_reported_as_missing_accepted_solutions() {
    needs!();
    let workspace = Workspace::new();
    let note = "no accepted solution was run";
    workspace.run("verify").assert_exit(0).assert_printed(note);
    workspace.configure("checker = 'testlib'");
    workspace.write("problems/sum/checker", "#!/bin/sh\nexit 42");
    workspace.write("problems/sum/reference", SUM_SCRIPT);
    workspace
        .run("verify")
        .assert_exit(2)
        .assert_printed("reference could not be judged")
        .assert_not_printed(note);
}
