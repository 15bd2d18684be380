//! What the files written by `--html` and `--feedback` contain, and where they go.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::*;

/// A workspace with four authors' submissions to `sum` and `echo`, graded into `r.json`. The report
/// lists them by name: jonas (0, 1), mina (2, 3), priya (4) and wei (5).
pub fn graded_class() -> Workspace {
    let workspace = Workspace::new();
    workspace.configure("title = 'Adding'");
    workspace
        .write(
            "problems/sum/statement.md",
            "Add **two** numbers below $10^9$.",
        )
        .write("problems/sum/statement.ko.md", "더하기")
        .write("problems/echo/sample/1.in", "")
        .write("problems/echo/sample/1.out", "hi\n")
        .write("submissions/mina/echo", "#!/bin/sh\necho hi\n")
        .write("submissions/jonas/echo", "#!/bin/sh\necho hi\n");
    let program = |body: &str| format!("#include <stdio.h>\nint main(void) {{\n{body}\n}}\n");
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace.submit("jonas", "c", program("puts(\"-1\"); // by jonas"));
    workspace.submit("priya", "", "#!/bin/sh\necho 3\n");
    workspace.submit("wei", "c", program("return oops;"));
    workspace.run("grade --json r.json").assert_exit(1);
    workspace.edit_json("r.json", |report| {
        let excerpt = |text| json!({"first_line": 1, "text": text, "truncated": false});
        let counterexample = |input| {
            json!({"seed": 7, "verdict": "WA", "reason": "expected 11, got -1",
                "input": excerpt(input), "expected": excerpt("11"), "output": excerpt("-1")})
        };
        report["submissions"][1]["counterexample"] = counterexample("5 6");
        report["submissions"][3]["counterexample"] = counterexample("424242 -424231");
        report["submissions"][3]["cases"][0]["cpu_ms"] = json!(900);
    });
    workspace
}

fn sorted_file_names(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(workspace.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_feedback_page_contains_only_what_its_author_may_see() {
    needs!("gcc");
    let workspace = graded_class();
    workspace.edit_json("r.json", |report| {
        report["warnings"] = json!(["a word for the teacher"]);
        report["submissions"][4]["verdict"] = json!("JE");
        report["submissions"][4]["reason"] = json!("the reference crashed");
    });
    workspace
        .run("merge r.json --html r.html --feedback pages")
        .assert_exit(2);
    let authors = ["jonas", "mina", "priya", "wei"];
    assert_eq!(
        sorted_file_names(&workspace, "pages"),
        authors.map(|author| format!("{author}.html"))
    );
    let teacher_only = [
        "424242",
        "have a hole",
        "a word for the teacher",
        "the reference crashed",
    ];
    assert!(
        teacher_only
            .iter()
            .all(|text| workspace.read("r.html").contains(text))
    );
    for author in authors {
        let page = workspace.read(&format!("pages/{author}.html"));
        for other in authors {
            assert_eq!(
                page.contains(&format!("{other}/")),
                other == author,
                "{other} on {author}'s"
            );
            assert_eq!(page.contains(&format!("\"{other}\"")), other == author);
        }
        assert_eq!(teacher_only.iter().find(|text| page.contains(*text)), None);
        assert_eq!(page.contains("// by jonas"), author == "jonas");
        assert_eq!(page.contains("\"seed\":7"), author == "jonas");
    }
    // A reader without JavaScript sees this plain text.
    assert!(
        workspace
            .read("pages/jonas.html")
            .contains("sum: WA, 0 of 100\n")
    );
}

#[test]
fn counterexamples_to_accepted_submissions_are_shown_only_to_the_teacher() {
    needs!("gcc");
    let workspace = class_with_uncaught_bug();
    workspace
        .run("grade --stress --inputs 300 --html r.html --feedback pages")
        .assert_exit(1);
    for (page, wanted) in [
        ("r.html", [true, true, true]),
        ("pages/short.html", [true, false, true]),
        ("pages/lucky.html", [false; 3]),
        ("pages/right.html", [false; 3]),
    ] {
        let text = workspace.read(page);
        let was_searched = text.matches("\"inputs_tried\":").count()
            > text.matches("\"inputs_tried\":null").count();
        let found = [
            text.contains("32768 0"),
            text.contains("500 1"),
            was_searched,
        ];
        assert_eq!(found, wanted, "{page}");
    }
}

#[test]
fn hidden_data_needs_reveal() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", "#!/bin/sh\nread a b; echo $a >&2; echo 3\n");
    for (flag, is_shown) in [("", false), ("--reveal", true)] {
        let graded = workspace.run(&format!("grade --html - --feedback pages {flag}"));
        assert!(graded.assert_exit(1).stdout.starts_with("<!doctype html>"));
        assert_eq!(
            graded
                .stderr
                .contains("pages may show the data of hidden cases"),
            is_shown
        );
        for page in [graded.stdout, workspace.read("pages/mina.html")] {
            assert_eq!(
                ["70001", "150003"].map(|secret| page.contains(secret)),
                [is_shown; 2]
            );
        }
    }
}

#[test]
fn feedback_stays_in_its_folder_and_overwrites_no_other_file() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace.run("grade --json r.json").assert_exit(0);
    let absolute = workspace.path("out/absolute").display().to_string();
    workspace.edit_json("r.json", |report| {
        let mut template = report["submissions"][0].clone();
        let authors = [
            "../up", &absolute, "..", "a\0b", "blocked", "class", "linked",
        ];
        report["submissions"] = Value::from_iter(authors.map(|author| {
            template["author"] = json!(author);
            template.clone()
        }));
    });
    workspace
        .write("out/kept", "kept")
        .write("out/pages/blocked.html/file", "");
    symlink("../kept", workspace.path("out/pages/linked.html")).unwrap();
    workspace
        .run("merge r.json --feedback out/pages --html out/pages/class.html")
        .assert_exit(2)
        .assert_printed("cannot write feedback to out/pages/blocked.html");
    assert_eq!(sorted_file_names(&workspace, "out"), ["kept", "pages"]);
    assert_eq!(sorted_file_names(&workspace, "out/pages").len(), 8);
    assert_eq!(workspace.read("out/kept"), "kept");
    assert!(
        workspace
            .read("out/pages/linked.html")
            .contains("Feedback for linked")
    );
    assert!(
        workspace
            .read("out/pages/class.html")
            .contains("<title>Grading report")
    );
}

#[test]
fn an_unwritable_path_is_refused_before_grading() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace.write("file", "");
    for (flags, message) in [
        (
            "--feedback new --html absent/r.html",
            "give --html another path",
        ),
        ("--feedback file", "give --feedback another folder"),
        ("--feedback file/pages", "give --feedback another folder"),
        ("--feedback /proc", "give --feedback another folder"),
        ("--feedback -", "give it a folder"),
    ] {
        let refused = workspace.run(&format!("grade {flags}"));
        refused
            .assert_exit(2)
            .assert_printed(message)
            .assert_not_printed("mina");
    }
    assert!(!workspace.path("new").exists());
}

#[test]
fn a_page_on_stdout_has_no_terminal_escapes_or_workflow_commands() {
    needs!();
    let workspace = Workspace::new();
    let text = "##[error]\u{9b}\x1b[2J\n::error::x";
    workspace.submit("::error::", "", format!("#!/bin/sh\necho '{text}'\n"));
    workspace.write("problems/sum/statement.md", text);
    let page = workspace
        .run("grade --html -")
        .assert_exit(1)
        .stdout
        .clone();
    assert!(page.contains(r"##\u005berror]\u009b\u001b[2J"));
    assert!(!page.contains("##[") && !page.contains(['\u{9b}', '\x1b']));
    assert!(!page.lines().any(|line| line.trim_start().starts_with("::")));
}
