//! `grader course`, and the term that `grader init --course` writes.

use std::fs;

use super::importers::files_of;
use super::*;

const ROSTER: &str = "id,name,email\n1,Ann Lee,ann@example.edu\n2,Bob Ray,bob@example.edu\n3,Cy Diaz,cy@example.edu\n";

/// Writes a course with the assignment `hw1`, which is worth 10. `keys` ends the file.
fn write_course(workspace: &Workspace, top_keys: &str, keys: &str) {
    let assignment = "[assignments.hw1]\nsubmissions = 'download.zip'\nproblems = { sum = 10 }";
    workspace.write(
        "course.toml",
        format!("roster = 'roster.csv'\n{top_keys}\n{assignment}\n{keys}"),
    );
}

/// Ann is right, Bob is wrong, and Cy handed in nothing.
fn small_course() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("roster.csv", ROSTER);
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT), ("Bob Ray_32", WRONG)]);
    write_course(&workspace, "", "");
    workspace
}

fn marks(workspace: &Workspace, heading: &str) -> Vec<String> {
    column(workspace, "marks/gradebook.csv", heading)
}

/// The bytes of every file under `marks/`.
fn written_files(workspace: &Workspace) -> Vec<Vec<u8>> {
    let entries = walkdir::WalkDir::new(workspace.path("marks"))
        .sort_by_file_name()
        .into_iter();
    entries
        .filter_map(|entry| fs::read(entry.unwrap().path()).ok())
        .collect()
}

#[test]
fn the_example_term_runs_at_once() {
    let workspace = Workspace::new();
    workspace
        .run("init --course")
        .assert_exit(0)
        .assert_printed("grader course");
    workspace
        .run("course")
        .assert_exit(0)
        .assert_printed("due 2026-03-01 23:59 (Europe/London)")
        .assert_not_printed("warning");
    assert_eq!(marks(&workspace, "hw1"), ["10", "8", "8", "10", "0"]);
    assert_eq!(
        marks(&workspace, "Total"),
        ["30", "14.67", "21.33", "10", "20"]
    );
    assert_eq!(
        column(&workspace, "marks/hw1/sheet.csv", "Grade"),
        ["100", "80", "80", "100", "0"]
    );
    let comments = column(&workspace, "marks/hw1/sheet.csv", "Feedback comments");
    assert!(
        comments[1].contains("raw score 10; 2 days late, 20% off")
            && comments[2].contains("the unit must not come after it")
    );
    assert_eq!(
        files_of(&fs::read(workspace.path("marks/hw2/feedback.zip")).unwrap()).len(),
        4
    );

    // A saved report gives the same marks again, and an assignment that is not named keeps its own.
    workspace.run("merge marks/hw1/report.json --csv hw1.csv");
    assert_eq!(
        column(&workspace, "hw1.csv", "Total"),
        marks(&workspace, "hw1")
    );
    let gradebook = workspace.read("marks/gradebook.csv");
    workspace
        .run("course hw2")
        .assert_exit(0)
        .assert_printed("no mark changed")
        .assert_not_printed("hw1");
    assert_eq!(workspace.read("marks/gradebook.csv"), gradebook);
    workspace
        .run("course hw2 --out other")
        .assert_printed("Total leaves out what is not graded yet: hw1");
}

#[test]
fn each_changed_mark_is_listed_with_its_cause() {
    let workspace = small_course();
    workspace
        .run("course")
        .assert_exit(0)
        .assert_not_printed("changed");
    assert_eq!(marks(&workspace, "hw1"), ["10", "0", "0"]);

    workspace.write_case("hidden/01", "2 1\n", "3\n");
    write_course(
        &workspace,
        "",
        "[[assignments.hw1.overrides]]\nstudent = 'CY@example.edu'\nproblem = 'sum'\nscore = 4\ncomment = 'Shown in class'",
    );
    workspace
        .run("course")
        .assert_exit(0)
        .assert_printed("2 marks changed")
        .assert_printed("sum 0 → 10: the same work now gets AC, and got WA on hidden/01")
        .assert_printed("sum 0 → 4: an override (\"Shown in class\")");
    assert_eq!(marks(&workspace, "hw1"), ["10", "10", "4"]);

    write_course(&workspace, "", "");
    write_moodle_download(
        &workspace,
        &[("Ann Lee_31", "print(0)"), ("Cy Diaz_33", RIGHT)],
    );
    workspace
        .run("course")
        .assert_printed("another submission now counts (sum.py, WA on sample/01)")
        .assert_printed("the work is no longer among the submissions")
        .assert_printed("the override was removed");
}

#[test]
fn the_penalty_comes_before_the_choice_of_attempt_and_follows_a_change_of_the_clocks() {
    let workspace = Workspace::new();
    workspace.configure("scoring = 'cases'");
    workspace.write_case("hidden/02", "2 1\n", "3\n");
    workspace.write("roster.csv", "username\nann\nbob\ncy\ndee\neve\n");
    // Berlin's clocks go forward on 29 March, so that day has 23 hours.
    let uploads = [
        ("ann", "28-23-59-00", WRONG),
        ("ann", "30-00-30-00", RIGHT),
        ("bob", "29-23-59-00", RIGHT),
        ("cy", "30-00-30-00", RIGHT),
        ("dee", "31-12-00-00", RIGHT),
        ("eve", "31-12-00-00", RIGHT),
    ];
    workspace.write(
        "download.zip",
        zip(uploads.map(|(user, time, source)| {
            (format!("HW_{user}_attempt_2026-03-{time}_sum.py"), source)
        })),
    );
    let rules = "due = 2026-03-28T23:59:00\nlate = { percent_per_day = 30, max_days = 2 }\nextensions = { eve = 2026-03-31 }";
    write_course(&workspace, "time_zone = 'Europe/Berlin'", rules);
    workspace
        .run("course")
        .assert_exit(0)
        .assert_printed("due 2026-03-28 23:59 (Europe/Berlin)");
    // Ann's punctual 5 beats her late 10, of which 4 would be left.
    assert_eq!(marks(&workspace, "hw1"), ["5", "7", "4", "0", "10"]);
    assert!(workspace.path("marks/hw1/feedback/ann.html").exists());

    write_course(
        &workspace,
        "time_zone = 'Europe/Berlin'",
        &format!("{rules}\nattempt = 'last'"),
    );
    workspace.run("course").assert_exit(0);
    assert_eq!(marks(&workspace, "hw1")[0], "4");
}

#[test]
fn canvas_lateness_is_one_day_unless_the_sheet_has_a_time() {
    let workspace = small_course();
    let files = [
        "leeann_LATE_1_901_sum.py",
        "raybob_LATE_2_902_sum.py",
        "diazcy_3_903_sum.py",
    ];
    // Cy's punctual attempt does not get the time of the late one.
    let late_attempt = [
        ("diazcy_LATE_3_904_sum-1.py", WRONG),
        ("leeann_LATE_1_905_sum-1.py", WRONG),
    ];
    workspace.write("download.zip", zip(files.map(|name| (name, RIGHT))));
    workspace.write("later.zip", zip(late_attempt));
    workspace.write(
        "times.csv",
        "id,submitted\n1,\n2,2026-03-04 10:00\n3,2026-03-09 10:00\n",
    );
    write_course(
        &workspace,
        "",
        "sheet = 'times.csv'\ndue = 2026-03-01T23:59:00\nlate = { percent_per_day = 10 }",
    );
    workspace.write(
        "course.toml",
        workspace
            .read("course.toml")
            .replace("'download.zip'", "['download.zip', 'later.zip']"),
    );
    workspace
        .run("course")
        .assert_exit(0)
        .assert_printed("so it counts as one day late: leeann")
        .assert_printed("in the platform's time zone");
    assert_eq!(marks(&workspace, "hw1"), ["9", "7", "10"]);
}

#[test]
fn moodle_assignments_are_joined_by_email_and_not_by_participant() {
    let workspace = small_course();
    // Each participant's number is the other student's id on the roster.
    write_moodle_download(&workspace, &[("Ann Lee_2", RIGHT), ("Bob Ray_1", WRONG)]);
    workspace.write(
        "sheet.csv",
        worksheet(&[
            (1, "Bob Ray", "-"),
            (2, "Ann Lee", "-"),
            (3, "Cy Diaz", "-"),
            (9, "Tutor Account", "-"),
        ]),
    );
    write_course(&workspace, "", "sheet = 'sheet.csv'");
    workspace
        .run("course")
        .assert_exit(0)
        .assert_printed("leaves them out: Tutor Account");
    assert_eq!(marks(&workspace, "hw1"), ["10", "0", "0"]);
    assert_eq!(
        column(&workspace, "marks/hw1/sheet.csv", "Grade")[..2],
        ["0", "20"]
    );
}

#[test]
fn a_run_that_fails_leaves_the_earlier_marks_whole() {
    let workspace = small_course();
    workspace.run("course").assert_exit(0);
    let earlier = written_files(&workspace);

    workspace.configure("time_limit = ");
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("hw1 was not marked")
        .assert_printed("problem.toml");
    assert!(written_files(&workspace) == earlier);
    workspace.configure("");
    workspace.write("download.zip", "cut short");
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("download.zip");
    assert!(written_files(&workspace) == earlier);
}

#[test]
fn a_mistake_in_course_toml_names_its_line_and_nothing_is_written() {
    let workspace = small_course();
    let with_override = |student, problem, score| {
        format!(
            "[[assignments.hw1.overrides]]\nstudent = '{student}'\nproblem = '{problem}'\nscore = {score}"
        )
    };
    for (keys, message) in [
        (with_override("9", "sum", 1), "`9` is not in roster.csv"),
        (with_override("1", "sun", 1), "did you mean `sum`"),
        (with_override("1", "sum", 11), "give a score from 0 to 10"),
        (
            with_override("1", "sum", 1) + "\n" + &with_override("Lee, Ann", "sum", 2),
            "two overrides",
        ),
        ("late = { percent_per_day = 10 }".into(), "need a due date"),
        ("due = '1/3/2026'".into(), "such as 2026-03-01T23:59:00"),
        (
            "due = 2026-03-01\nextensions = { 1 = 2026-02-01 }".into(),
            "before the due date",
        ),
        (
            "due = 2026-03-01\nextensions = { Zed = 2026-04-01 }".into(),
            "`Zed` is not in roster.csv",
        ),
        ("extension = 1".into(), "did you mean `extensions`"),
    ] {
        write_course(&workspace, "", &keys);
        workspace
            .run("course")
            .assert_exit(2)
            .assert_printed("course.toml:")
            .assert_printed(message);
    }
    write_course(&workspace, "time_zone = 'Berlin'", "");
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("time zone is not known");
    write_course(&workspace, "", "sheet = 'marks/hw1/sheet.csv'");
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("keep the two apart");
    write_course(&workspace, "", "");
    workspace
        .run("course hw2")
        .assert_exit(2)
        .assert_printed("unknown assignment `hw2`");
    assert!(!workspace.path("marks").exists());
}

#[test]
fn saved_marks_follow_the_student_and_never_a_reused_id() {
    let workspace = small_course();
    write_course(
        &workspace,
        "",
        "[assignments.hw2]\nsubmissions = 'download.zip'\nproblems = { sum = 1 }",
    );
    workspace.run("course").assert_exit(0);
    workspace.write(
        "roster.csv",
        "id,name\n001,\"Lee, Ann\"\n002,Bob Ray\n003,Cy Diaz\n",
    );
    workspace
        .run("course hw2")
        .assert_exit(0)
        .assert_printed("no mark changed");
    assert_eq!(marks(&workspace, "Total"), ["11", "0", "0"]);

    workspace.write("roster.csv", "id,name\n1,Bob Ray\n2,Ann Lee\n3,Cy Diaz\n");
    workspace
        .run("course hw2")
        .assert_printed("hw1 was marked with another roster");
    assert_eq!(marks(&workspace, "hw1"), ["", "", "0"]);
}

#[test]
fn a_doubt_keeps_earlier_marks_and_only_a_whole_override_settles_it() {
    let workspace = small_course();
    workspace
        .write("problems/echo/sample/1.in", "")
        .write("problems/echo/sample/1.out", "3\n");
    let write_keys = |keys: &str| {
        workspace.write("course.toml", format!("roster = 'roster.csv'\n[assignments.hw1]\nsubmissions = 'download.zip'\nproblems = {{ sum = 10, echo = 5 }}\n{keys}"))
    };
    write_keys("");
    workspace.run("course").assert_exit(0);
    let earlier = written_files(&workspace);

    // The sheet lacks Cy, so the download may be that of one section.
    workspace.write(
        "sheet.csv",
        worksheet(&[(31, "Ann Lee", "-"), (32, "Bob Ray", "-")]),
    );
    let with_override = |student, problem| {
        format!(
            "\n[[assignments.hw1.overrides]]\nstudent = '{student}'\nproblem = '{problem}'\nscore = 2"
        )
    };
    let mut keys = format!("sheet = 'sheet.csv'{}", with_override("3", "sum"));
    write_keys(&keys);
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("Cy Diaz (3) has no work, and is not in sheet.csv");
    assert!(written_files(&workspace) == earlier);

    keys += &with_override("3", "echo");
    write_keys(&keys);
    workspace.run("course").assert_exit(0);
    assert_eq!(marks(&workspace, "hw1"), ["10", "0", "4"]);
    write_keys(&(keys + &with_override("31", "sum")));
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("`31` is not in roster.csv");
}

#[test]
fn an_extension_granted_in_moodle_counts() {
    let workspace = small_course();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT), ("Bob Ray_32", RIGHT)]);
    workspace.write(
        "sheet.csv",
        "Identifier;Full name;Status;Grade;Maximum Grade;Last modified (submission);Last modified (grade)
Participant 31;Ann Lee;Submitted for grading - Extension granted until: Saturday, 7 March 2026, 9:00 AM;;10;Friday, 6 March 2026, 9:00 AM;-
Participant 32;Bob Ray;Submitted for grading - 4 days late;;10;Friday, 6 March 2026, 9:00 AM;-
Participant 33;Cy Diaz;No submission;;10;-;-
",
    );
    write_course(
        &workspace,
        "",
        "sheet = 'sheet.csv'\ndue = 2026-03-01\nlate = { percent_per_day = 10 }",
    );
    workspace.run("course").assert_exit(0);
    assert_eq!(marks(&workspace, "hw1"), ["10", "5", "0"]);
}

#[test]
fn the_column_of_another_assignment_is_never_taken() {
    let workspace = small_course();
    workspace.write(
        "sheet.csv",
        "Student,ID,Homework 2 (42)\nPoints Possible,,10\nAnn Lee,1,\nBob Ray,2,\nCy Diaz,3,\n",
    );
    write_course(&workspace, "", "sheet = 'sheet.csv'");
    workspace
        .run("course")
        .assert_exit(2)
        .assert_printed("`column` in [assignments.hw1]");
    write_course(&workspace, "", "sheet = 'sheet.csv'\ncolumn = 'Homework 2'");
    workspace.run("course").assert_exit(0);
}

#[test]
fn a_courses_report_is_never_written_as_one_students_gradescope_file() {
    let workspace = small_course();
    workspace.run("course").assert_exit(0);
    workspace
        .run("merge marks/hw1/report.json --gradescope results.json --csv hw1.csv")
        .assert_exit(2)
        .assert_printed("without late penalties or overrides");
    assert!(!workspace.path("results.json").exists());
    assert_eq!(column(&workspace, "hw1.csv", "Total"), ["10", "0", "0"]);
}
