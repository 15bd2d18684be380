//! Checkers and interactors in native problems.

use crate::support::*;

/// A workspace whose checker is the shell script `script`, with a submission by `mina` that prints
/// `said`.
fn with_checker(protocol: &str, script: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.configure(&format!("checker = '{protocol}'\nscoring = 'cases'"));
    workspace.write("problems/sum/checker", format!("#!/bin/sh\n{script}"));
    workspace.submit("mina", "", "#!/bin/sh\necho said");
    workspace
}

#[test]
fn each_protocol_gets_its_files_in_its_order() {
    needs!();
    let compare =
        r#"[ "$a $b" = "1 2" -o $a = 70001 ] && [ $((a + b)) = $answer -a $output = said ]"#;
    for (protocol, reads, accepts) in [
        ("testlib", "read output < $2; read answer < $3", "exit 0"),
        ("cms", "read answer < $2; read output < $3", "echo 1.0"),
        (
            "kattis",
            "read answer < $2; read output; : > $3x",
            "exit 42",
        ),
    ] {
        let script = format!("read a b < $1; {reads}; {compare} || exit 99; {accepts}");
        with_checker(protocol, &script)
            .grade("")
            .assert_exit(0)
            .assert_verdict("mina", "AC", "");
    }
}

#[test]
fn a_checkers_result_is_read_according_to_its_protocol() {
    needs!();
    for (protocol, script, verdict, reason, score) in [
        (
            "testlib",
            "echo too small >&2; exit 1",
            "WA",
            "too small",
            0.0,
        ),
        ("testlib", "exit 2", "PE", "not in the required format", 0.0),
        (
            "testlib",
            "echo points 0.25 >&2; exit 7",
            "WA",
            "for 25% of the case",
            25.0,
        ),
        (
            "testlib",
            "echo 'partially correct (3) ok' >&2; exit 3",
            "WA",
            "for 3%",
            3.0,
        ),
        ("testlib", "echo points 1 >&2; exit 7", "AC", "", 100.0),
        (
            "testlib",
            "echo bad answer file >&2; exit 3",
            "JE",
            "it said: bad answer file",
            0.0,
        ),
        (
            "testlib",
            "printf 'debug\\npartially correct (0)' >&2",
            "WA",
            "",
            0.0,
        ),
        (
            "testlib",
            "printf 'wrong answer\\npartially correct (100)' >&2; exit 1",
            "WA",
            "",
            0.0,
        ),
        (
            "testlib",
            "read a b < $1; [ $a != 1 ] || exit 3",
            "JE",
            "on sample/01",
            0.0,
        ),
        (
            "testlib",
            "exit 42",
            "JE",
            "set `checker = \"kattis\"`",
            0.0,
        ),
        ("testlib", "kill -SEGV $$", "JE", "segmentation fault", 0.0),
        (
            "cms",
            "echo 0; echo translate:wrong >&2",
            "WA",
            "wrong",
            0.0,
        ),
        ("cms", "echo 0.5", "WA", "50%", 50.0),
        (
            "cms",
            "echo nan",
            "JE",
            "not a number between zero and full credit",
            0.0,
        ),
        (
            "cms",
            "echo 1.5",
            "JE",
            "not a number between zero and full credit",
            0.0,
        ),
        ("cms", "echo 1; exit 1", "JE", "exits with 1", 0.0),
        (
            "kattis",
            "echo no path > $3judgemessage.txt; exit 43",
            "WA",
            "no path",
            0.0,
        ),
        (
            "kattis",
            "echo 0.5 > $3score_multiplier.txt; exit 42",
            "AC",
            "",
            50.0,
        ),
        (
            "kattis",
            "echo 101 > $3score.txt; exit 42",
            "JE",
            "outside 0 to 100",
            0.0,
        ),
        (
            "kattis",
            "echo 1 > $3score.txt; exit 43",
            "JE",
            "that it rejects",
            0.0,
        ),
        ("kattis", "exit 0", "JE", "set `checker = \"testlib\"`", 0.0),
        ("kattis", "echo 1", "JE", "set `checker = \"cms\"`", 0.0),
    ] {
        let graded = with_checker(protocol, script).grade("");
        assert_eq!(
            graded
                .assert_verdict("mina", verdict, reason)
                .submission_by("mina")["score"],
            score,
            "{script}"
        );
        assert_eq!(graded.code == 2, verdict == "JE");
    }
}

#[test]
fn a_checker_that_throws_is_a_judge_error() {
    needs!("python3");
    let workspace = with_checker("testlib", "");
    workspace.remove("problems/sum/checker");
    workspace.write(
        "problems/sum/checker.py",
        "import sys\nint(open(sys.argv[2]).read())",
    );
    workspace.grade("").assert_verdict(
        "mina",
        "JE",
        "checker.py fails on sample/01: ValueError at line 2; fix that program or that test case (it said: ValueError: invalid literal",
    );
}

#[test]
fn a_checkers_message_on_a_hidden_case_needs_reveal() {
    needs!();
    for exit_code in [1, 3] {
        let workspace = with_checker(
            "testlib",
            &format!("read a b < $1; [ $a = 1 ] && exit; echo $a >&2; exit {exit_code}"),
        );
        workspace
            .grade("")
            .assert_printed("hidden/01")
            .assert_not_printed("70001");
        workspace.grade("--reveal").assert_printed("70001");
    }
}

#[test]
fn changing_the_checker_invalidates_the_cache() {
    needs!();
    let workspace = with_checker("testlib", "exit 0");
    workspace
        .grade("--cache-dir cache")
        .assert_verdict("mina", "AC", "");
    workspace.write("problems/sum/checker", "#!/bin/sh\nexit 1");
    workspace
        .grade("--cache-dir cache")
        .assert_verdict("mina", "WA", "");
}

#[test]
fn a_checker_finds_its_header_through_grader_toml() {
    needs!("gcc");
    let workspace = with_checker("testlib", "");
    workspace.remove("problems/sum/checker");
    workspace.write(
        "problems/sum/checker.c",
        "#include <testlib.h>\nint main(void) { return OK; }",
    );
    workspace
        .grade("")
        .assert_verdict("mina", "JE", "name its folder as `include`");
    workspace
        .write("headers/testlib.h", "#define OK 0")
        .write("grader.toml", "[build]\ninclude = ['headers']");
    workspace.grade("").assert_verdict("mina", "AC", "");
    workspace.configure("");
    workspace
        .grade("")
        .assert_verdict("mina", "JE", "checker.c has no protocol");
}

/// A workspace whose interactor sends the two numbers, reads the sum, pauses briefly, and exits
/// with `accept_code` or `reject_code`.
fn with_interactor(protocol: &str, accept_code: u8, reject_code: u8) -> Workspace {
    let workspace = Workspace::new();
    workspace.configure(&format!("interactor = '{protocol}'\ntime_limit = 0.2"));
    let body = format!(
        r#"int got; printf("%d %d\n", a, b); fflush(stdout);
        if (scanf("%d", &got) != 1) return {reject_code};
        burn(0.02);
        usleep(60000);
        if (got != a + b) return fprintf(stderr, "not %d", got), {reject_code};
        return {accept_code};"#
    );
    let source = c_program(&body).replace("int main(void)", "int main(int _, char **paths)");
    workspace.write(
        "problems/sum/interactor.c",
        source.replacen("scanf(", "fscanf(fopen(paths[1], \"r\"), ", 1),
    );
    workspace.remove("problems/sum/hidden/01.out");
    workspace
}

#[test]
fn in_a_dialogue_the_side_that_failed_first_decides() {
    needs!("gcc");
    let right = format!("{PRINT_SUM} fflush(stdout);");
    let wrong = "puts(\"0\"); fflush(stdout);";
    let flood = "for (int i = 0; i < 100000; i++) puts(\"padding\");";
    let table = [
        ("right", c_program(&right), "AC", ""),
        (
            "right-then-floods",
            c_program(&format!("{right} {flood}")),
            "AC",
            "",
        ),
        (
            "right-then-crashes",
            c_program(&format!("{right} abort();")),
            "RE",
            "aborted",
        ),
        (
            "right-then-loops",
            c_program(&format!("{right} for (;;);")),
            "TLE",
            "CPU time",
        ),
        ("wrong", c_program(wrong), "WA", "not 0"),
        (
            "wrong-then-crashes",
            c_program(&format!("{wrong} abort();")),
            "WA",
            "not 0",
        ),
        (
            "wrong-then-loops",
            c_program(&format!("{wrong} for (;;) puts(\"1\");")),
            "WA",
            "not 0",
        ),
        ("crashes", c_program("abort();"), "RE", "aborted"),
        (
            "slow-and-wrong",
            c_program(&format!("burn(0.28); {wrong}")),
            "TLE",
            "CPU time",
        ),
        ("silent", c_program(""), "WA", ""),
        (
            "never-flushes",
            c_program(&format!("{PRINT_SUM} getchar(); getchar();")),
            "TLE",
            "flush",
        ),
    ];
    let graded = assert_verdicts(&with_interactor("kattis", 42, 43), "c", &table);
    graded
        .assert_printed("│ < 1 2\n  │ > 0\n")
        .assert_not_printed("70001");
    assert_verdicts(&with_interactor("testlib", 0, 1), "c", &table[..6]);
}

#[test]
fn a_slow_interactor_is_not_charged_to_the_submission() {
    needs!("gcc");
    let workspace = with_interactor("kattis", 42, 43);
    workspace.remove("problems/sum/hidden");
    workspace.configure("interactor = 'kattis'\ntime_limit = 0.05");
    let slow = workspace
        .read("problems/sum/interactor.c")
        .replace("int got;", "int got; burn(2.4);");
    workspace
        .write("problems/sum/interactor.c", slow)
        .submit("mina", "", SUM_SCRIPT);
    workspace.grade("").assert_verdict("mina", "AC", "");
}

#[test]
fn a_score_in_a_pass_fail_problem_is_a_judge_error() {
    needs!();
    let workspace = with_checker("kattis", "echo 0 > $3score.txt; exit 42");
    workspace.configure("checker = 'kattis'");
    workspace.grade("").assert_verdict(
        "mina",
        "JE",
        "gives a partial score, but the scoring is all or nothing",
    );
}

#[test]
fn an_interactor_that_breaks_its_protocol_is_a_judge_error() {
    needs!("gcc");
    let workspace = with_interactor("kattis", 0, 43);
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace.grade("").assert_exit(2).assert_verdict(
        "mina",
        "JE",
        "interactor.c fails on sample/01: it exits with 0, but its protocol allows only 42 or 43 (if its protocol is testlib, set `interactor = ",
    );
}

#[test]
fn a_hidden_dialogue_is_shown_under_reveal() {
    needs!("gcc");
    let workspace = with_interactor("kattis", 42, 43);
    workspace.submit("mina", "", "#!/bin/sh\nread a b; echo 3");
    workspace
        .grade("")
        .assert_verdict("mina", "WA", "")
        .assert_not_printed("70001");
    let revealed = workspace.grade("--reveal").submission_by("mina");
    assert_eq!(
        revealed["cases"][1]["detail"]["dialogue"]["text"],
        "< 70001 80002\n> 3"
    );
}

#[test]
fn a_checker_judges_the_output_file_of_a_testlib_interactor() {
    needs!();
    let workspace = with_checker("testlib", "read got < $2; read want < $3; [ $got = $want ]");
    workspace.configure("checker = 'testlib'\ninteractor = 'testlib'");
    workspace.write(
        "problems/sum/interactor",
        "#!/bin/sh\nread line < $1; echo $line; read got; echo $got > $2",
    );
    workspace
        .write("problems/sum/reference", SUM_SCRIPT)
        .remove("problems/sum/hidden/01.out");
    workspace.submit("wei", "", SUM_SCRIPT);
    workspace
        .grade("")
        .assert_verdict("wei", "AC", "")
        .assert_verdict("mina", "WA", "");
    workspace.run("regen").assert_exit(0);
    assert_eq!(workspace.read("problems/sum/hidden/01.out"), "150003\n");
}
