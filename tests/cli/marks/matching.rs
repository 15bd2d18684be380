//! Which work is which student's, and what happens where that is in doubt.

use super::*;

const FLAGS: &str = "--roster roster.csv --sheet marked.csv";

/// Grades a right solution in each of the folders, against a plain roster.
fn grade_folders(folders: &[&str], roster: &str) -> (Workspace, Finished) {
    let workspace = Workspace::new();
    for folder in folders {
        workspace.submit(folder, "py", RIGHT);
    }
    workspace.write("roster.csv", roster);
    let graded = workspace.grade(&format!(
        "{FLAGS} --csv grades.csv --junit junit.xml --feedback pages"
    ));
    (workspace, graded)
}

#[test]
fn work_is_matched_by_id_email_or_name_and_the_absent_get_0_in_every_report() {
    let roster =
        "id,name,email\n007,Ann Lee,\n2,Bob Ray,br@example.edu\n3,\"Díaz, Cy\",\n4,=Dee Fox,\n";
    let (workspace, graded) =
        grade_folders(&["7", "br@example.edu", "cy_diaz", "Zed Zorn"], roster);
    graded
        .assert_exit(0)
        .assert_printed("matches nobody on the roster: Zed Zorn")
        .assert_printed("nothing handed in");
    assert_eq!(
        column(&workspace, "marked.csv", "Grade"),
        ["100", "100", "100", "0"]
    );
    assert_eq!(
        column(&workspace, "grades.csv", "Author"),
        ["Ann Lee", "Bob Ray", "Díaz, Cy", "'=Dee Fox", "Zed Zorn"]
    );
    assert_eq!(
        column(&workspace, "grades.csv", "Total"),
        ["100", "100", "100", "0", "100"]
    );
    assert_eq!(graded.json()["gradebook"][3]["total"], 0.0);
    assert_eq!(graded.json()["gradebook"][4]["on_roster"], false);
    assert!(workspace.read("junit.xml").contains("nothing handed in"));
}

#[test]
fn a_doubtful_match_leaves_its_cells_alone_and_names_the_candidates() {
    let roster = "id,name,grade\n1,Jo Kim,55\n2,Jo Kim,\n3,Ann Lee,\n4,Bob Ray,\n5,Cy Diaz,\n6,Dee Fox,\n7,Eve Gil,\n";
    let (workspace, graded) =
        grade_folders(&["Jo Kim", "3", "Ann Lee", "Bob Rey", "5", "6"], roster);
    graded
        .assert_exit(2)
        .assert_printed("the work of Jo Kim matches several students: Jo Kim (1), Jo Kim (2)")
        .assert_printed("both the work of 3 and the work of Ann Lee match Ann Lee (3)")
        .assert_printed("the work of Bob Rey matches nobody, but resembles Bob Ray (4)");
    assert_eq!(
        column(&workspace, "marked.csv", "grade"),
        ["55", "", "", "", "100", "100", "0"]
    );
    assert_eq!(
        column(&workspace, "grades.csv", "Total")[..7],
        ["", "", "", "", "100", "100", "0"]
    );
    assert!(
        !workspace.path("pages/Bob Ray.html").exists()
            && workspace.path("pages/Cy Diaz.html").exists()
    );
}

#[test]
fn namesakes_are_told_apart_by_the_platforms_id() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Jo Kim_31", WRONG), ("Jo Kim_32", RIGHT)]);
    workspace.write(
        "roster.csv",
        worksheet(&[(32, "Jo Kim", "-"), (31, "Jo Kim", "-")]),
    );
    workspace
        .run(&format!("grade download.zip {FLAGS}"))
        .assert_exit(1);
    assert_eq!(column(&workspace, "marked.csv", "Grade"), ["20", "0"]);
}

#[test]
fn the_sheet_of_another_assignment_is_refused() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT), ("Bob Ray_32", WRONG)]);
    for numbers in [[32, 31], [41, 42]] {
        workspace.write(
            "roster.csv",
            worksheet(&[(numbers[0], "Ann Lee", "-"), (numbers[1], "Bob Ray", "-")]),
        );
        workspace
            .run(&format!(
                "grade download.zip {FLAGS} --feedback feedback.zip"
            ))
            .assert_exit(2)
            .assert_printed("seems to be for another assignment");
        assert!(!workspace.path("marked.csv").exists() && !workspace.path("feedback.zip").exists());
    }
}

#[test]
fn an_upload_that_the_download_lacks_is_no_0() {
    let workspace = Workspace::new();
    write_moodle_download(&workspace, &[("Ann Lee_31", RIGHT)]);
    workspace.write(
        "roster.csv",
        worksheet(&[
            (31, "Ann Lee", "-"),
            (32, "Bob Ray", "Monday, 2 March 2026, 9:00 AM"),
        ]),
    );
    workspace
        .run(&format!("grade download.zip {FLAGS}"))
        .assert_exit(2)
        .assert_printed("download the submissions again");
    assert_eq!(column(&workspace, "marked.csv", "Grade"), ["20", ""]);
}

#[test]
fn a_stray_file_for_another_problem_does_not_lower_the_marks_unnoticed() {
    let workspace = Workspace::new();
    workspace
        .write("problems/echo/sample/1.in", "")
        .write("problems/echo/sample/1.out", "3\n");
    workspace.write("submissions/1/echo.py", WRONG);
    workspace.write("roster.csv", "id,max\n1,10\n2,10\n3,10\n4,10\n");
    for id in ["1", "2", "3", "4"] {
        workspace.submit(id, "py", RIGHT);
    }
    workspace
        .run(&format!("grade {FLAGS}"))
        .assert_printed("only 1 of 4 authors have work for echo")
        .assert_printed("for echo + sum in `Grade`, scaled from 200 to 10");
}

/// Grades a download of right solutions, and returns the marks.
fn marks_for(files: &[&str], roster: &str, exit_code: i32) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.write("download.zip", zip(files.iter().map(|name| (name, RIGHT))));
    workspace.write("roster.csv", roster);
    workspace
        .run(&format!("grade download.zip {FLAGS}"))
        .assert_exit(exit_code);
    column(&workspace, "marked.csv", "Grade")
}

#[test]
fn a_likeness_or_a_coincidence_gives_no_mark_and_no_0() {
    let roster = "id,name,email\n1,Ann Lee,ann@example.edu\n2,Bob Ray,\n3,Ann Kim,\n4,Cy Diaz,\n5,Dee Fox,\n";
    let canvas = |file| ["diazcy_4_904_sum.py", "foxdeeann_5_905_sum.py", file];
    // A Canvas group's files have one member's id, and the other members are unknown.
    assert_eq!(
        marks_for(&canvas("annandbob_1_901_sum.py"), roster, 2),
        ["", "", "", "100", "100"]
    );
    // Bob's id is mistyped in the roster.
    assert_eq!(
        marks_for(&canvas("rayrobert_20_902_sum.py"), roster, 2),
        ["0", "", "0", "100", "100"]
    );
    assert_eq!(
        marks_for(&["ann/sum.py", "4/sum.py", "5/sum.py"], roster, 2),
        ["", "0", "", "100", "100"]
    );

    // Moodle's numbers tell namesakes apart only if they are the roster's ids for everyone.
    let namesakes = "id,name\n1,Jo Kim\n2,Jo Kim\n3,Cy Diaz\n";
    let jo = "Jo Kim_2_assignsubmission_file/sum.py";
    assert_eq!(
        marks_for(
            &[jo, "Cy Diaz_9_assignsubmission_file/sum.py"],
            namesakes,
            2
        ),
        ["", "", "100"]
    );
    assert_eq!(
        marks_for(
            &[jo, "Cy Diaz_3_assignsubmission_file/sum.py"],
            namesakes,
            0
        ),
        ["0", "100", "100"]
    );
}

#[test]
fn groups_whose_names_differ_only_in_punctuation_stay_apart() {
    let roster = "name,group\nAnn Lee,Group 1.1\nBob Ray,Group 11\n";
    assert_eq!(
        marks_for(&["Group 1.1_7_assignsubmission_file/sum.py"], roster, 0),
        ["100", "0"]
    );
    assert_eq!(
        marks_for(&["Group 1 1_7_assignsubmission_file/sum.py"], roster, 2),
        ["", ""]
    );
}

#[test]
fn an_archive_that_may_hold_a_better_attempt_holds_the_mark_back() {
    let workspace = Workspace::new();
    workspace.write(
        "download.zip",
        zip([
            ("HW_ann_attempt_2026-03-01-10-00-00_sum.py", WRONG),
            ("HW_ann_attempt_2026-03-02-10-00-00_sum.rar", "Rar!"),
            ("HW_bob_attempt_2026-03-01-10-00-00_sum.py", WRONG),
        ]),
    );
    workspace.write("roster.csv", "username\nann\nbob\n");
    workspace
        .run(&format!("grade download.zip {FLAGS}"))
        .assert_exit(1);
    assert_eq!(column(&workspace, "marked.csv", "Grade"), ["", "0"]);
}
