//! What a person sees.

use std::io::Read;
use std::process::Stdio;

use unicode_width::UnicodeWidthStr;

use crate::support::*;

#[test]
fn a_wrong_answer_is_shown_with_its_input_and_a_diff() {
    needs!();
    let workspace = Workspace::new();
    workspace.case("sample/01", "1 2\n", "one\ntwo and\nthree\n");
    workspace.submit(
        "mina",
        "",
        "#!/bin/sh\nprintf 'one \\r\\ntwo\\t\\001and\\nthree'\n",
    );
    workspace.run("grade").said(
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
        workspace.submit(author, "", SCRIPT);
    }
    let shown = workspace.run("grade").stdout;
    let columns: Vec<_> = (shown.lines().take(4).skip(1))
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
    let (kept, revealed) = (workspace.grade("--all-cases"), workspace.grade("--reveal"));
    for secret in ["70001 80002", "150003", "printed-", "logged-"] {
        kept.never_said(secret);
        assert!(
            revealed.stdout.contains(secret) && revealed.stderr.contains(secret),
            "{secret}"
        );
    }
    kept.said("--reveal shows it");
    revealed.never_said("--reveal shows it");
}

#[test]
fn a_case_that_a_whole_class_fails_is_doubted() {
    needs!();
    let workspace = Workspace::new();
    workspace.case("hidden/02", "2 2", "5");
    ["a", "b"]
        .iter()
        .for_each(|it| workspace.submit(it, "", SCRIPT));
    workspace
        .run("grade")
        .said("--explain looks")
        .never_said("Nobody");
    workspace.submit("c", "", SCRIPT);
    workspace
        .run("grade")
        .said("Nobody passed hidden/02 of sum, and 3 authors");
    workspace.submit("d", "", SCRIPT.replace("a + b", "a + b + (a == 2)"));
    workspace.run("grade").never_said("Nobody");
}

#[test]
fn huge_texts_are_cut_to_a_screenful() {
    needs!("gcc");
    let workspace = Workspace::new();
    let lines = format!("{}\n", "7 ".repeat(2000)).repeat(300);
    workspace.case("sample/01", &lines, &lines);
    let flood = r#"for (int i = 0; i < 600000; i++) { printf("8 "); if (i % 60 == 0) fputs("log\n", stderr); }"#;
    workspace.submit("flood", "c", c(flood));
    workspace.submit("errors", "c", c(&"undeclared x;\n".repeat(500)));
    for author in ["flood", "errors"] {
        let graded = workspace.grade(&format!("submissions/{author}"));
        let shown = &graded.exited(1).stderr;
        assert!(
            shown.lines().count() < 50 && shown.lines().all(|it| it.width() < 120),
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
    workspace.submit("mina", "", SCRIPT);
    let printed = || {
        let finished = workspace.run("grade");
        finished.exited(0);
        (
            finished.stdout.lines().count(),
            finished.stderr.lines().next().map(String::from),
        )
    };
    let few = printed();
    (0..1000).for_each(|number| workspace.case(&format!("hidden/{number}"), "1 1", "2"));
    assert_eq!(printed(), few);
}

#[test]
fn colour_and_the_bar_are_for_terminals() {
    needs!("script");
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT);
    workspace
        .run("grade")
        .never_said("\x1b")
        .said("Grading 1 submission\n");
    let on_terminal = |no_color| {
        let mut script = workspace.command_for("script");
        script
            .args(["-qec", "\"$GRADER\" grade", "/dev/null"])
            .env("GRADER", binary());
        finish(script.env("TERM", "xterm").env("NO_COLOR", no_color))
    };
    on_terminal("")
        .said("\x1b[32mAC")
        .said("░")
        .said("0 of 1 submission");
    on_terminal("1")
        .never_said("\x1b[32m")
        .never_said("\x1b[1m")
        .said("AC");
}

#[test]
fn names_and_output_cannot_drive_the_terminal() {
    needs!();
    let workspace = Workspace::new();
    let script = "#!/bin/sh\nprintf '\\033[2J ##[error]\\n'; printf '::error::x\\033]0;t\\a' >&2";
    workspace.submit("::warning::\x1b[31m\nx", "", script);
    let shown = finish(workspace.command("grade").env("CLICOLOR_FORCE", "1"));
    shown
        .said("␛[2J")
        .never_said("\x1b[2J")
        .never_said("\x1b]")
        .never_said("##[");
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
    workspace.submit("mina", "", SCRIPT);
    for arguments in ["grade", "grade --json -", "regen", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = workspace.command(arguments);
        let mut grader = command
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut complaint = String::new();
        grader
            .stderr
            .take()
            .unwrap()
            .read_to_string(&mut complaint)
            .unwrap();
        assert_eq!(
            grader.wait().unwrap().code(),
            Some(0),
            "{arguments}: {complaint}"
        );
        assert!(!complaint.contains("error"), "{complaint}");
    }
}
