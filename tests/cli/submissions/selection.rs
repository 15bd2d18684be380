//! Which of an author's files are graded, which are passed over, and what is said about the rest.

use super::discovery::dry_run_lines;
use crate::support::*;

/// Writes `SUM_SCRIPT` to each of `paths` under `submissions/`, and returns the paths that a dry run
/// would grade.
fn graded_paths(paths: &str, arguments: &str) -> Vec<String> {
    let workspace = Workspace::new();
    for path in paths.split(' ') {
        workspace.write(format!("submissions/{path}"), SUM_SCRIPT);
    }
    let listed = workspace
        .grade(&format!("--dry-run {arguments}"))
        .submissions();
    listed
        .iter()
        .map(|submission| {
            submission["path"]
                .as_str()
                .unwrap()
                .replace("submissions/", "")
        })
        .collect()
}

#[test]
fn a_stale_executable_never_outranks_its_authors_source() {
    for (source, executable) in [
        ("ana/sum.py", "ana/old/sum"),
        ("ana/sum.py", "ana/sum_v2"),
        ("ana/sum.py", "ana/sum/a.out"),
        ("ana/bin/sum.py", "ana/sum"),
        ("ana/build/sum.py", "ana/build/sum"),
        ("ana/sum.py", "sum/ana"),
        (
            "HW_ana_attempt_2026-03-01-10-30-00_sum.py",
            "HW_ana_attempt_2026-03-01-10-05-00_sum",
        ),
    ] {
        for arguments in ["", "--problem sum"] {
            let graded = graded_paths(&format!("{source} {executable}"), arguments);
            assert_eq!(graded, [source], "{executable} {arguments}");
        }
    }
    assert!(graded_paths("ana/main.py ana/old/sum", "").is_empty());
}

#[test]
fn an_author_with_only_an_executable_is_graded() {
    assert_eq!(
        graded_paths("ana/old/sum bo/sum.py", ""),
        ["ana/old/sum", "bo/sum.py"]
    );
    assert_eq!(graded_paths("ana/build/sum", ""), ["ana/build/sum"]);
    assert_eq!(graded_paths("ana/sum ana/test_sum.py", ""), ["ana/sum"]);
}

#[test]
fn a_class_whose_files_name_no_problem_gets_advice_once() {
    for name in ["hw1", "main"] {
        let workspace = Workspace::new();
        for path in [
            format!("ana/{name}.py"),
            format!("bo/{name}.py"),
            "cy/first.py".into(),
        ] {
            workspace.write(format!("submissions/{path}"), "print()");
        }
        let setting = format!("aliases = [\"{name}\"]");
        let listed = workspace.run("grade --dry-run");
        listed
            .assert_printed(&format!("files such as {name}.py"))
            .assert_printed("--problem ID");
        assert_eq!(listed.stderr.matches(&setting).count(), 1);

        workspace.configure(&setting);
        assert_eq!(
            dry_run_lines(&workspace, ""),
            ["? names no known problem", "ana sum", "bo sum"]
        );
    }
}

#[test]
fn a_teachers_documents_and_the_graders_reports_are_passed_over() {
    needs!();
    let workspace = Workspace::new();
    workspace.write("problems/grades/problem.toml", "");
    workspace.submit("ana", "", SUM_SCRIPT);
    for path in ["grades.xlsx", "grades.pdf", "grades.txt", "ana/grades.csv"] {
        workspace.write(format!("submissions/{path}"), "");
    }
    workspace
        .run("grade --csv submissions/grades.csv --html submissions/grades.html --feedback submissions/feedback")
        .assert_exit(0);
    let expanded_by_shell = "submissions/ana submissions/feedback submissions/grades.csv";
    for arguments in ["", expanded_by_shell] {
        assert_eq!(dry_run_lines(&workspace, arguments), ["ana sum"]);
    }

    // A student's document may hold the answer.
    workspace.write("submissions/ana/grades.docx", "");
    for arguments in ["", "submissions/ana"] {
        assert_eq!(
            dry_run_lines(&workspace, arguments),
            [
                "? is in no known language, and is no Linux executable",
                "ana sum"
            ]
        );
    }
}
