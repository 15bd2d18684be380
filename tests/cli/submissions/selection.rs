//! Which of an author's files are graded, which are passed over, and what is said about the rest.

use super::discovery::dry_run_lines;
use crate::support::*;

/// The start of a compiled program, which is all that a dry run reads.
const ELF_HEADER: &[u8] = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0";
const UNGRADED_EXECUTABLES: &str = "these executables were not graded";

/// A workspace with `content` in each of `paths` under `submissions/`.
fn with_files(paths: &str, content: impl AsRef<[u8]>) -> Workspace {
    let workspace = Workspace::new();
    for path in paths.split(' ') {
        workspace.write(format!("submissions/{path}"), &content);
    }
    workspace
}

/// Writes `SUM_SCRIPT` to each of `paths`, and returns the paths that a dry run would grade.
fn graded_paths(paths: &str, arguments: &str) -> Vec<String> {
    listed_paths(&with_files(paths, SUM_SCRIPT), arguments)
}

fn listed_paths(workspace: &Workspace, arguments: &str) -> Vec<String> {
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
            let workspace = with_files(source, SUM_SCRIPT);
            workspace.write(format!("submissions/{executable}"), ELF_HEADER);
            let graded = listed_paths(&workspace, arguments);
            assert_eq!(graded, [source], "{executable} {arguments}");
        }
    }
    assert!(graded_paths("ana/main.py ana/old/sum", "").is_empty());
}

#[test]
fn a_script_that_is_an_attempt_of_its_own_is_graded() {
    let [early, late] =
        ["05", "30"].map(|minute| format!("HW_ana_attempt_2026-03-01-10-{minute}-00"));
    for (paths, arguments) in [
        (format!("{early}_sum.py {late}_sum"), ""),
        (format!("{early}_sum {late}_sum.py"), ""),
        (format!("{early}_adder.py {late}_adder"), "--problem sum"),
        ("ana/sum.py sum/ana".into(), ""),
    ] {
        assert_eq!(graded_paths(&paths, arguments).join(" "), paths);
    }
}

#[test]
fn an_ungraded_executable_that_may_be_the_real_work_gets_a_warning() {
    for script in ["ana/sum_v2", "ana/old/sum", "ana/sum.sh"] {
        let workspace = with_files(&format!("ana/sum.py {script}"), SUM_SCRIPT);
        assert_eq!(listed_paths(&workspace, ""), ["ana/sum.py"]);
        let listed = workspace.run("grade --dry-run");
        listed
            .assert_printed(UNGRADED_EXECUTABLES)
            .assert_printed(script);
    }
    with_files("ana/sum.py ana/run.sh ana/build/sum", SUM_SCRIPT)
        .run("grade --dry-run --problem sum")
        .assert_printed("1 submission to grade")
        .assert_not_printed(UNGRADED_EXECUTABLES);

    let attempt = |minute| format!("HW_ana_attempt_2026-03-01-10-{minute}-00_sum");
    let workspace = with_files(&(attempt(20) + ".py"), SUM_SCRIPT);
    workspace.write(format!("submissions/{}", attempt(10)), ELF_HEADER);
    workspace
        .run("grade --dry-run")
        .assert_not_printed(UNGRADED_EXECUTABLES);
    workspace.write(format!("submissions/{}", attempt(30)), ELF_HEADER);
    workspace
        .run("grade --dry-run")
        .assert_printed(UNGRADED_EXECUTABLES)
        .assert_printed(&attempt(30));
}

#[test]
fn a_file_for_a_problem_without_a_languages_extension_is_mentioned() {
    for (paths, arguments, message) in [
        ("ana/q2.txt", "", "skipped submissions/ana/q2.txt"),
        (
            "ana/output_format.txt",
            "",
            "skipped submissions/ana/output_format.txt",
        ),
        ("q2/bo.cp", "", "skipped submissions/q2/bo.cp"),
        ("q2.txt", "", "not graded: submissions/q2.txt"),
        (
            "ana/q2.txt",
            "--pattern {author}/{problem}.py",
            "not graded: submissions/ana/q2.txt",
        ),
    ] {
        let bystanders =
            "ana/sum.py ana/output.txt q2/cy.py q2/Helper.class q2/statement.pdf notes.txt";
        let workspace = with_files(&format!("{paths} {bystanders}"), "print(3)");
        for id in ["q2", "output_format"] {
            workspace.write(format!("problems/{id}/problem.toml"), "");
        }
        let listed = workspace.run(&format!("grade --dry-run {arguments}"));
        listed.assert_printed(message);
        for name in ["output.txt", "Helper.class", "statement.pdf", "notes.txt"] {
            listed.assert_not_printed(name);
        }
    }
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
                "? is in no known language, and is not a Linux executable",
                "ana sum"
            ]
        );
    }
}

#[test]
fn a_student_who_hands_in_only_a_document_or_a_screenshot_is_listed() {
    let paths = "ana/sum.py bo/notes.pdf cy/screenshot.png admin/README.md admin/notes.txt";
    with_files(paths, "print(3)")
        .run("grade --dry-run")
        .assert_printed("skipped submissions/bo/notes.pdf")
        .assert_printed("skipped submissions/cy/screenshot.png")
        .assert_not_printed("admin");
}

#[test]
fn a_document_that_may_stand_in_for_a_program_gets_a_warning() {
    let programs = "ana/sum.py bo/sum.py bo/q2.py q2/di.py";
    let bystanders = "bo/q2.md q2/di.pdf q2/problem_statement.pdf q2/figure1.png q2/README.md \
                      ana/diagram.png ana/q2/README.md";
    for document in [
        "q2/cy.pdf",
        "q2/ana.png",
        "ana/q2.md",
        "ana/q2.png",
        "cy/q2.md",
        "ana/ana_q2.png",
        "ana/q2/screenshot.png",
        "q2/cy/answer.md",
        "q2/solution_cy.pdf",
        "q2/assignment2_cy.pdf",
    ] {
        let workspace = with_files(&format!("{document} {programs} {bystanders}"), "print(3)");
        workspace.write("problems/q2/problem.toml", "");
        workspace
            .run("grade --dry-run")
            .assert_exit(0)
            .assert_printed(&format!("instead of a program: submissions/{document}. If"));
    }
}

#[test]
fn a_problems_folder_that_holds_only_documents_is_not_a_student() {
    let workspace = with_files("sum/ana.py q2/ana.pdf q2/cy.pdf", "print(3)");
    workspace.write("problems/q2/problem.toml", "");
    workspace
        .run("grade --dry-run")
        .assert_printed("instead of a program: submissions/q2/ana.pdf")
        .assert_printed("submissions/q2/cy.pdf")
        .assert_printed("1 submission to grade, 0 skipped");
}

#[test]
fn the_suggested_alias_is_the_name_that_tells_problems_apart() {
    for (paths, alias) in [
        ("ana/part1/main.py bo/part1/main.py", "part1"),
        ("ana/src/main.py bo/src/main.py", "main"),
        (
            "ana/week1/hw.py bo/week1/hw.py ana/x/adder.py bo/y/adder.py cy/adder.py",
            "adder",
        ),
    ] {
        with_files(paths, "print(3)")
            .run("grade --dry-run")
            .assert_printed(&format!("aliases = [\"{alias}\"]"));
    }
}

#[test]
fn a_program_that_is_named_after_another_problem_than_the_given_one_gets_a_warning() {
    let workspace = with_files("ana/sum/main.py ana/area/main.py bo/main.py", "print(3)");
    workspace.write("problems/area/problem.toml", "");
    workspace
        .run("grade --dry-run --problem sum")
        .assert_printed("you gave: submissions/ana/area/main.py (area);");
}

#[test]
fn a_later_upload_of_a_script_that_only_starts_the_program_is_no_attempt() {
    let source = "HW_ana_attempt_2026-03-01-10-05-00_sum.py";
    let paths = format!("{source} HW_ana_attempt_2026-03-01-10-30-00_run.sh");
    assert_eq!(graded_paths(&paths, "--problem sum"), [source]);
}

#[test]
fn a_source_that_was_saved_as_text_is_listed_beside_another_program() {
    let paths = "ana/hello.c ana/sum.c.txt bo/sum.c bo/sum.c.txt bo/sum.in.txt";
    with_files(paths, "int main(void) {}")
        .run("grade --dry-run --problem sum")
        .assert_printed("skipped submissions/ana/sum.c.txt")
        .assert_not_printed("skipped submissions/bo");
}
