//! What the files of `--html` and `--feedback` hold, and where they go.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::support::*;

/// Four authors on `sum` and `echo`, graded into `r.json`. Their submissions are in order of name.
pub fn class() -> Workspace {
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
    workspace.submit("mina", "", SCRIPT);
    workspace.submit("jonas", "c", program("puts(\"-1\"); // by jonas"));
    workspace.submit("priya", "", "#!/bin/sh\necho 3\n");
    workspace.submit("wei", "c", program("return oops;"));
    workspace.run("grade --json r.json").exited(1);
    edit_report(&workspace, |report| {
        let excerpt = |text| json!({"first_line": 1, "text": text, "truncated": false});
        let found = |input| {
            json!({"seed": 7, "verdict": "WA", "reason": "expected 11, got -1",
                "input": excerpt(input), "expected": excerpt("11"), "output": excerpt("-1")})
        };
        report["submissions"][1]["counterexample"] = found("5 6");
        report["submissions"][3]["counterexample"] = found("424242 -424231");
        report["submissions"][3]["cases"][0]["cpu_ms"] = json!(900);
    });
    workspace
}

pub fn edit_report(workspace: &Workspace, edit: impl FnOnce(&mut Value)) {
    let mut report = serde_json::from_str(&workspace.read("r.json")).unwrap();
    edit(&mut report);
    workspace.write("r.json", report.to_string());
}

fn names_in(workspace: &Workspace, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(workspace.path(folder)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_feedback_page_holds_only_what_its_author_may_know() {
    needs!("gcc");
    let workspace = class();
    edit_report(&workspace, |report| {
        report["warnings"] = json!(["a word for the teacher"]);
        report["submissions"][4]["verdict"] = json!("JE");
        report["submissions"][4]["reason"] = json!("the reference crashed");
    });
    workspace
        .run("merge r.json --html r.html --feedback pages")
        .exited(2);
    let authors = ["jonas", "mina", "priya", "wei"];
    assert_eq!(
        names_in(&workspace, "pages"),
        authors.map(|it| format!("{it}.html"))
    );
    let for_the_teacher = [
        "424242",
        "have a hole",
        "a word for the teacher",
        "the reference crashed",
    ];
    assert!(
        for_the_teacher
            .iter()
            .all(|it| workspace.read("r.html").contains(it))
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
        assert_eq!(for_the_teacher.iter().find(|it| page.contains(*it)), None);
        assert_eq!(page.contains("// by jonas"), author == "jonas");
        assert_eq!(page.contains("\"seed\":7"), author == "jonas");
    }
    // Where no script runs, this is what is seen.
    assert!(
        workspace
            .read("pages/jonas.html")
            .contains("sum: WA, 0 of 100\n")
    );
}

#[test]
fn a_counterexample_is_for_its_author_and_a_hole_for_the_teacher() {
    needs!("gcc");
    let workspace = class_with_a_hole();
    (workspace.run("grade --stress --inputs 300 --html r.html --feedback pages")).exited(1);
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
        assert!(graded.exited(1).stdout.starts_with("<!doctype html>"));
        assert_eq!(
            graded
                .stderr
                .contains("pages may show the data of hidden cases"),
            is_shown
        );
        for page in [graded.stdout, workspace.read("pages/mina.html")] {
            assert_eq!(
                ["70001", "150003"].map(|it| page.contains(it)),
                [is_shown; 2]
            );
        }
    }
}

#[test]
fn feedback_stays_in_its_folder_and_spoils_nothing() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT);
    workspace.run("grade --json r.json").exited(0);
    let absolute = workspace.path("out/absolute").display().to_string();
    edit_report(&workspace, |report| {
        let mut model = report["submissions"][0].clone();
        let authors = [
            "../up", &absolute, "..", "a\0b", "blocked", "class", "linked",
        ];
        report["submissions"] = Value::from_iter(authors.map(|author| {
            model["author"] = json!(author);
            model.clone()
        }));
    });
    workspace
        .write("out/kept", "kept")
        .write("out/pages/blocked.html/file", "");
    symlink("../kept", workspace.path("out/pages/linked.html")).unwrap();
    (workspace.run("merge r.json --feedback out/pages --html out/pages/class.html"))
        .exited(2)
        .said("cannot write feedback to out/pages/blocked.html");
    assert_eq!(names_in(&workspace, "out"), ["kept", "pages"]);
    assert_eq!(names_in(&workspace, "out/pages").len(), 8);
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
fn a_place_that_cannot_be_written_is_refused_before_grading() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT);
    workspace.write("file", "");
    for (flags, complaint) in [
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
        refused.exited(2).said(complaint).never_said("mina");
    }
    assert!(!workspace.path("new").exists());
}

#[test]
fn a_printed_page_gives_no_command_to_a_terminal_or_a_runner() {
    needs!();
    let workspace = Workspace::new();
    let text = "##[error]\u{9b}\x1b[2J\n::error::x";
    workspace.submit("::error::", "", format!("#!/bin/sh\necho '{text}'\n"));
    workspace.write("problems/sum/statement.md", text);
    let page = workspace.run("grade --html -").exited(1).stdout.clone();
    assert!(page.contains(r"##\u005berror]\u009b\u001b[2J"));
    assert!(!page.contains("##[") && !page.contains(['\u{9b}', '\x1b']));
    assert!(!page.lines().any(|it| it.trim_start().starts_with("::")));
}
