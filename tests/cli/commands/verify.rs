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
            "solutions/loose is not run: it has no expected verdict; move it",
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
        .assert_printed("accepted/other is correct too, the problem needs a checker");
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

/// A checker that accepts the sum of the input's numbers, without a look at the answer.
const SUM_CHECKER: &str = "#!/bin/sh\nread a b < $1; read x < $2
    [ \"$x\" = $((a + b)) ] && exit 0; [ \"$x\" = 150004 ] && exit 9; echo \"$x is no sum\" >&2; exit 1";

#[test]
fn the_checker_must_accept_every_answer() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("checker = 'testlib'");
    workspace.write_problem_files(&[
        ("checker", SUM_CHECKER),
        ("solutions/accepted/a", SUM_SCRIPT),
    ]);
    workspace.run("verify").assert_exit(0);

    workspace.write("problems/sum/hidden/01.out", "777\n");
    let fault = "the checker rejects problems/sum/hidden/01.out";
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed(&format!("{fault}; --reveal says why"))
        .assert_not_printed("777");
    let revealed = workspace.run("verify --reveal");
    revealed.assert_printed(&format!("{fault}: 777 is no sum"));

    workspace.write("problems/sum/hidden/01.out", "150004\n");
    workspace.write("problems/sum/sample/01.out", "a hint\n");
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("given problems/sum/hidden/01.out as the output")
        .assert_printed("answer_is_output = false");
    workspace.configure("checker = 'testlib'\nanswer_is_output = false");
    workspace.run("verify").assert_exit(0);

    workspace.configure("checker = 'testlib'");
    workspace.write_problem_files(&[("sample/01.out", ""), ("hidden/01.out", "")]);
    let verified = workspace.run("verify");
    verified
        .assert_exit(0)
        .assert_printed("every answer is empty");
}

#[test]
fn a_solution_gets_the_verdict_that_grade_gives_it() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    workspace.configure("time_limit = 0.2\nmemory_limit = 32\noutput_limit = 1");
    // Each would get another verdict if it were judged on a longer run.
    for (name, body) in [
        ("memory", "burn(0.4); touch(malloc(64 << 20), 64); burn(9);"),
        ("output", "burn(0.4); for (;;) puts(\"3\");"),
        ("sleeps", "usleep(1600000); puts(\"3\");"),
    ] {
        let path = format!("problems/sum/solutions/time_limit_exceeded/{name}.c");
        workspace.write(path, c_program(body));
        workspace.submit(name, "c", c_program(body));
    }
    let graded = workspace.grade("--cache-dir cache");
    let report = workspace.run("verify --json -").assert_exit(0).json();
    let solutions = report["problems"][0]["solutions"].as_array().unwrap();
    for (solution, author) in solutions.iter().zip(["memory", "output", "sleeps"]) {
        graded.assert_verdict(author, "TLE", "");
        assert_eq!(solution["verdict"], "TLE", "{solution}");
    }
    assert!(solutions[0]["slowest"]["cpu_ms"].as_f64().unwrap() >= 400.0);
}

#[test]
fn an_undeclared_failure_on_a_later_case_is_a_fault() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("time_limit = 0.2");
    for number in 2..=4 {
        workspace.write_case(
            &format!("hidden/0{number}"),
            format!("{number} 0"),
            number.to_string(),
        );
    }
    let crashes_late = |first: &str| format!("#!/bin/sh\nread a b; [ $a = 4 ] && exit 3; {first}");
    workspace.write_problem_files(&[
        ("solutions/wrong_answer/a", &crashes_late("echo 0")),
        (
            "solutions/time_limit_exceeded/b",
            &crashes_late("while :; do :; done"),
        ),
        ("solutions/rejected/c", &crashes_late("echo 1")),
    ]);
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("expected only AC or WA or PE, but hidden/04 is RE")
        .assert_printed("expected only AC or TLE, but hidden/04 is RE")
        .assert_printed("also RE on hidden/04; 2 cut short")
        .assert_printed("2 faults");
    let in_full = workspace.run("verify --all-cases");
    in_full
        .assert_printed("2 faults")
        .assert_not_printed("cut short");
}

#[test]
fn a_legacy_package_allows_only_milder_failures_on_later_cases() {
    needs!("python3");
    for (folder, first, later, code) in [
        ("wrong_answer", "print(0)", "exit(3)", 1),
        ("time_limit_exceeded", "while True: pass", "print(0)", 0),
        ("time_limit_exceeded", "while True: pass", "exit(3)", 1),
    ] {
        let workspace = Workspace::new();
        let solution = format!("if input() == '1':\n    {first}\nelse:\n    {later}\n");
        for (name, content) in [
            (".timelimit", "0.3"),
            ("data/secret/1.in", "1\n"),
            ("data/secret/1.ans", "1\n"),
            ("data/secret/2.in", "2\n"),
            ("data/secret/2.ans", "2\n"),
            (&format!("submissions/{folder}/a.py"), &solution),
        ] {
            workspace.write(format!("problems/p/{name}"), content);
        }
        let verified = workspace.run("verify p");
        verified.assert_exit(code).assert_printed(" on secret/2");
    }
}

#[test]
fn an_answer_must_get_full_credit_and_junk_none_on_the_largest_case() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("checker = 'kattis'\nscoring = 'cases'");
    for number in 2..5 {
        workspace.write_case(
            &format!("sample/{number}"),
            format!("{number} 0\n"),
            format!("{number}\n"),
        );
    }
    let checker = |on_hidden_case: &str| {
        let script = format!(
            "#!/bin/sh\nread a b < $1; read x\n[ $a = 70001 ] && {on_hidden_case}\n[ \"$x\" = $((a + b)) ] && exit 42; exit 43"
        );
        workspace.write_problem_files(&[("checker", &script)]);
        workspace.run("verify")
    };
    checker("true")
        .assert_exit(0)
        .assert_printed("verified, but no accepted solution was run");
    checker("exit 42")
        .assert_exit(1)
        .assert_printed("accepts junk text on hidden/01");
    checker("[ \"$x\" = 150003 ] && echo 0.5 > $3/score_multiplier.txt")
        .assert_exit(1)
        .assert_printed("only partial credit");
}
