//! Checkers and interactors in native problems.

use crate::support::*;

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
            .exited(0)
            .gave("mina", "AC", "");
    }
}

#[test]
fn a_checkers_answer_means_what_its_protocol_says() {
    needs!();
    for (protocol, script, verdict, reason, score) in [
        (
            "testlib",
            "echo too small >&2; exit 1",
            "WA",
            "too small",
            0.0,
        ),
        ("testlib", "exit 2", "PE", "not in the form", 0.0),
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
            "not a number from none to full",
            0.0,
        ),
        (
            "cms",
            "echo 1.5",
            "JE",
            "not a number from none to full",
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
            graded.gave("mina", verdict, reason).by("mina")["score"],
            score,
            "{script}"
        );
        assert_eq!(graded.code == 2, verdict == "JE");
    }
}

#[test]
fn a_checker_that_throws_is_not_taken_to_reject() {
    needs!("python3");
    let workspace = with_checker("testlib", "");
    workspace.remove("problems/sum/checker");
    workspace.write(
        "problems/sum/checker.py",
        "import sys\nint(open(sys.argv[2]).read())",
    );
    workspace.grade("").gave(
        "mina",
        "JE",
        "checker.py fails on sample/01: ValueError at line 2; mend it, or that case (it said: ValueError: invalid literal",
    );
}

#[test]
fn a_checkers_message_on_a_hidden_case_needs_reveal() {
    needs!();
    for exit in [1, 3] {
        let workspace = with_checker(
            "testlib",
            &format!("read a b < $1; [ $a = 1 ] && exit; echo $a >&2; exit {exit}"),
        );
        workspace.grade("").said("hidden/01").never_said("70001");
        workspace.grade("--reveal").said("70001");
    }
}

#[test]
fn a_changed_checker_outdates_the_cache() {
    needs!();
    let workspace = with_checker("testlib", "exit 0");
    workspace.grade("--cache-dir cache").gave("mina", "AC", "");
    workspace.write("problems/sum/checker", "#!/bin/sh\nexit 1");
    workspace.grade("--cache-dir cache").gave("mina", "WA", "");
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
        .gave("mina", "JE", "name its folder as `include`");
    workspace
        .write("headers/testlib.h", "#define OK 0")
        .write("grader.toml", "[build]\ninclude = ['headers']");
    workspace.grade("").gave("mina", "AC", "");
    workspace.configure("");
    workspace
        .grade("")
        .gave("mina", "JE", "checker.c has no protocol");
}

/// Asks for the sum, takes its time to think, and then judges.
fn interactive(protocol: &str, accepts: u8, rejects: u8) -> Workspace {
    let workspace = Workspace::new();
    workspace.configure(&format!("interactor = '{protocol}'\ntime_limit = 0.2"));
    let body = format!(
        r#"int got; printf("%d %d\n", a, b); fflush(stdout);
        if (scanf("%d", &got) != 1) return {rejects};
        burn(0.02);
        usleep(60000);
        if (got != a + b) return fprintf(stderr, "not %d", got), {rejects};
        return {accepts};"#
    );
    let source = c(&body).replace("int main(void)", "int main(int _, char **paths)");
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
    let (right, wrong) = (
        format!("{ANSWER} fflush(stdout);"),
        "puts(\"0\"); fflush(stdout);",
    );
    let flood = "for (int i = 0; i < 100000; i++) puts(\"padding\");";
    let table = [
        ("right", c(&right), "AC", ""),
        (
            "right-then-floods",
            c(&format!("{right} {flood}")),
            "AC",
            "",
        ),
        (
            "right-then-crashes",
            c(&format!("{right} abort();")),
            "RE",
            "aborted",
        ),
        (
            "right-then-loops",
            c(&format!("{right} for (;;);")),
            "TLE",
            "CPU time",
        ),
        ("wrong", c(wrong), "WA", "not 0"),
        (
            "wrong-then-crashes",
            c(&format!("{wrong} abort();")),
            "WA",
            "not 0",
        ),
        (
            "wrong-then-loops",
            c(&format!("{wrong} for (;;) puts(\"1\");")),
            "WA",
            "not 0",
        ),
        ("crashes", c("abort();"), "RE", "aborted"),
        (
            "slow-and-wrong",
            c(&format!("burn(0.28); {wrong}")),
            "TLE",
            "CPU time",
        ),
        ("silent", c(""), "WA", ""),
        (
            "never-flushes",
            c(&format!("{ANSWER} getchar(); getchar();")),
            "TLE",
            "flush",
        ),
    ];
    let graded = expect_verdicts(&interactive("kattis", 42, 43), "c", &table);
    graded.said("│ < 1 2\n  │ > 0\n").never_said("70001");
    expect_verdicts(&interactive("testlib", 0, 1), "c", &table[..6]);
}

#[test]
fn a_slow_interactor_is_not_charged_to_the_submission() {
    needs!("gcc");
    let workspace = interactive("kattis", 42, 43);
    workspace.remove("problems/sum/hidden");
    workspace.configure("interactor = 'kattis'\ntime_limit = 0.05");
    let slow = workspace
        .read("problems/sum/interactor.c")
        .replace("int got;", "int got; burn(2.4);");
    workspace
        .write("problems/sum/interactor.c", slow)
        .submit("mina", "", SCRIPT);
    workspace.grade("").gave("mina", "AC", "");
}

#[test]
fn a_score_where_it_is_all_or_nothing_is_a_judge_error() {
    needs!();
    let workspace = with_checker("kattis", "echo 0 > $3score.txt; exit 42");
    workspace.configure("checker = 'kattis'");
    workspace
        .grade("")
        .gave("mina", "JE", "where it is all or nothing");
}

#[test]
fn an_interactor_at_fault_is_a_judge_error() {
    needs!("gcc");
    let workspace = interactive("kattis", 0, 43);
    workspace.submit("mina", "", SCRIPT);
    workspace.grade("").exited(2).gave(
        "mina",
        "JE",
        "interactor.c fails on sample/01: it exits with 0, where its protocol has 42 or 43 (if its protocol is testlib, set `interactor = ",
    );
}

#[test]
fn a_hidden_dialogue_is_shown_under_reveal() {
    needs!("gcc");
    let workspace = interactive("kattis", 42, 43);
    workspace.submit("mina", "", "#!/bin/sh\nread a b; echo 3");
    workspace
        .grade("")
        .gave("mina", "WA", "")
        .never_said("70001");
    let revealed = workspace.grade("--reveal").by("mina");
    assert_eq!(
        revealed["cases"][1]["detail"]["dialogue"]["text"],
        "< 70001 80002\n> 3"
    );
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_notes_down() {
    needs!();
    let workspace = with_checker("testlib", "read got < $2; read want < $3; [ $got = $want ]");
    workspace.configure("checker = 'testlib'\ninteractor = 'testlib'");
    workspace.write(
        "problems/sum/interactor",
        "#!/bin/sh\nread line < $1; echo $line; read got; echo $got > $2",
    );
    workspace
        .write("problems/sum/reference", SCRIPT)
        .remove("problems/sum/hidden/01.out");
    workspace.submit("wei", "", SCRIPT);
    workspace
        .grade("")
        .gave("wei", "AC", "")
        .gave("mina", "WA", "");
    workspace.run("regen").exited(0);
    assert_eq!(workspace.read("problems/sum/hidden/01.out"), "150003\n");
}
