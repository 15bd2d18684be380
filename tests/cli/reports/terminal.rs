//! The report that is printed to the terminal.

use std::io::Read;
use std::process::Stdio;

use unicode_width::UnicodeWidthStr;

use crate::support::*;

#[test]
fn a_wrong_answer_is_shown_with_its_input_and_a_diff() {
    needs!();
    let workspace = Workspace::new();
    workspace.write_case("sample/01", "1 2\n", "one\ntwo and\nthree\n");
    workspace.submit(
        "mina",
        "",
        "#!/bin/sh\nprintf 'one \\r\\ntwo\\t\\001and\\nthree'\n",
    );
    workspace.run("grade").assert_printed(
        "submissions/mina/sum: WA on sample/01: expected and, got ␁and at line 2, column 5
  input
  │ 1 2
  - expected + output
  │ 1   one
  │ 2 - two·and
  │ 2 + two→␁and
  │ 3   three

Scoreboard  sum  Solved
mina        WA   0/1

1 submission in ",
    );
}

#[test]
fn korean_names_stay_aligned() {
    needs!();
    let workspace = Workspace::new();
    for author in ["김민지", "alexander", "\u{1112}\u{1161}\u{11ab}"] {
        workspace.submit(author, "", SUM_SCRIPT);
    }
    let shown = workspace.run("grade").stdout;
    let columns: Vec<_> = shown
        .lines()
        .take(4)
        .skip(1)
        .map(|line| line[..line.find("AC").unwrap()].width())
        .collect();
    assert_eq!(columns, [20; 3], "{shown}");
}

#[test]
fn hidden_data_is_shown_only_under_reveal() {
    needs!();
    let workspace = Workspace::new();
    let only_when_hidden =
        |action| format!("#!/bin/sh\nread a b\n[ $a = 1 ] && echo 3 && exit\n{action}");
    workspace.submit("echo", "", only_when_hidden("echo printed-$a"));
    workspace.submit("crash", "", only_when_hidden("echo logged-$b >&2; exit 1"));
    let concealed = workspace.grade("--all-cases");
    let revealed = workspace.grade("--reveal");
    for secret in ["70001 80002", "150003", "printed-", "logged-"] {
        concealed.assert_not_printed(secret);
        assert!(
            revealed.stdout.contains(secret) && revealed.stderr.contains(secret),
            "{secret}"
        );
    }
    concealed.assert_printed("--reveal shows it");
    revealed.assert_not_printed("--reveal shows it");
}

#[test]
fn a_case_that_everyone_fails_is_flagged() {
    needs!();
    let workspace = Workspace::new();
    workspace.write_case("hidden/02", "2 2", "5");
    for author in ["a", "b"] {
        workspace.submit(author, "", SUM_SCRIPT);
    }
    workspace
        .run("grade")
        .assert_printed("--explain looks")
        .assert_not_printed("Nobody");
    workspace.submit("c", "", SUM_SCRIPT);
    workspace
        .run("grade")
        .assert_printed("Nobody passed hidden/02 of sum, and 3 authors");
    workspace.submit("d", "", SUM_SCRIPT.replace("a + b", "a + b + (a == 2)"));
    workspace.run("grade").assert_not_printed("Nobody");
}

#[test]
fn a_case_that_makes_everyone_crash_is_flagged() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.write_case("hidden/02", "2\n2\n", "4");
    for author in ["a", "b", "c"] {
        workspace.submit(
            author,
            "py",
            "a, b = input().split()\nprint(int(a) + int(b))",
        );
    }
    workspace
        .run("grade")
        .assert_printed("Nobody passed hidden/02 of sum, and 3 authors");
}

#[test]
fn huge_texts_are_cut_to_a_screenful() {
    needs!("gcc");
    let workspace = Workspace::new();
    let lines = format!("{}\n", "7 ".repeat(2000)).repeat(300);
    workspace.write_case("sample/01", &lines, &lines);
    let flood = r#"for (int i = 0; i < 600000; i++) { printf("8 "); if (i % 60 == 0) fputs("log\n", stderr); }"#;
    workspace.submit("flood", "c", c_program(flood));
    workspace.submit("errors", "c", c_program(&"undeclared x;\n".repeat(500)));
    for author in ["flood", "errors"] {
        let graded = workspace.grade(&format!("submissions/{author}"));
        let shown = &graded.assert_exit(1).stderr;
        assert!(
            shown.lines().count() < 50 && shown.lines().all(|line| line.width() < 120),
            "{shown}"
        );
        let mut report = graded.json();
        report["submissions"][0]["sources"].take();
        assert!(report.to_string().len() < 8000);
    }
}

#[test]
fn a_thousand_passing_cases_print_no_more_than_one() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    let printed = || {
        let finished = workspace.run("grade");
        finished.assert_exit(0);
        (
            finished.stdout.lines().count(),
            finished.stderr.lines().next().map(String::from),
        )
    };
    let with_two_cases = printed();
    for number in 0..1000 {
        workspace.write_case(&format!("hidden/{number}"), "1 1", "2");
    }
    assert_eq!(printed(), with_two_cases);
}

#[test]
fn colour_and_the_progress_bar_appear_only_on_a_terminal() {
    needs!("script");
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace
        .run("grade")
        .assert_not_printed("\x1b")
        .assert_printed("Grading 1 submission\n");
    let on_terminal = |no_color| {
        let mut script = workspace.command_for("script");
        script
            .args(["-qec", "\"$GRADER\" grade", "/dev/null"])
            .env("GRADER", binary());
        run_command(script.env("TERM", "xterm").env("NO_COLOR", no_color))
    };
    on_terminal("")
        .assert_printed("\x1b[32mAC")
        .assert_printed("░")
        .assert_printed("0 of 1 submission");
    on_terminal("1")
        .assert_not_printed("\x1b[32m")
        .assert_not_printed("\x1b[1m")
        .assert_printed("AC");
}

#[test]
fn names_and_output_cannot_inject_terminal_escapes() {
    needs!();
    let workspace = Workspace::new();
    let script = "#!/bin/sh\nprintf '\\033[2J ##[error]\\n'; printf '::error::x\\033]0;t\\a' >&2";
    workspace.submit("::warning::\x1b[31m\nx", "", script);
    let shown = run_command(workspace.command("grade").env("CLICOLOR_FORCE", "1"));
    shown
        .assert_printed("␛[2J")
        .assert_not_printed("\x1b[2J")
        .assert_not_printed("\x1b]")
        .assert_not_printed("##[");
    let plain = workspace.run("grade").stdout;
    assert!(
        !plain
            .lines()
            .any(|line| line.trim_start().starts_with("::")),
        "{plain}"
    );
}

#[test]
fn a_closed_pipe_ends_quietly() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    for arguments in ["grade", "grade --json -", "regen", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = workspace.command(arguments);
        let mut grader = command
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut stderr = String::new();
        grader
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut stderr)
            .unwrap();
        assert_eq!(
            grader.wait().unwrap().code(),
            Some(0),
            "{arguments}: {stderr}"
        );
        assert!(!stderr.contains("error"), "{stderr}");
    }
}
