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
        .assert_printed("given to nobody on the roster: Zed Zorn")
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
        .assert_printed("the work of Jo Kim fits several students: Jo Kim (1), Jo Kim (2)")
        .assert_printed("both the work of 3 and the work of Ann Lee fit Ann Lee (3)")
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
        .assert_printed("scaled from 200 points (echo, sum) to 10");
}
