//! A teacher's slips that give no JE, and that must not give wrong marks either.

use std::fs;

use super::{RIGHT, WRONG, column};
use crate::support::*;

const GRADE: &str = "grade --roster roster.csv --sheet marks.csv --feedback feedback.zip";

/// A class in which ann is right and bob is wrong.
fn class() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference.py", RIGHT);
    workspace.write("roster.csv", "name\nann\nbob\n");
    workspace.submit("ann", "py", RIGHT);
    workspace.submit("bob", "py", WRONG);
    workspace
}

#[track_caller]
fn assert_no_marks(workspace: &Workspace, arguments: &str, cause: &str) {
    workspace
        .run(arguments)
        .assert_exit(2)
        .assert_printed(&format!("marks.csv is not written, because {cause}"));
    assert!(!workspace.path("marks.csv").exists() && !workspace.path("feedback.zip").exists());
}

#[test]
fn an_input_that_was_edited_without_regen_stops_the_sheet() {
    needs!("python3");
    let workspace = class();
    // The stored answer is now the wrong program's, so not everyone fails the case.
    workspace.write_case("hidden/01", "2 2", "3");
    let cause = "the reference of problems/sum disagrees with the expected output of a hidden case";
    // A case on which the reference crashes does not hide the stale one.
    workspace.write_case("hidden/00", "5 x", "5");
    workspace
        .run("grade --all-cases")
        .assert_exit(1)
        .assert_printed(cause);
    workspace.remove("problems/sum/hidden/00.in");
    workspace.remove("problems/sum/hidden/00.out");
    workspace.run("grade submissions/ann --gradescope results.json");
    assert!(
        workspace
            .read("results.json")
            .contains("the score is not final")
    );
    assert_no_marks(&workspace, GRADE, cause);
    for shard in 1..=2 {
        workspace.run(&format!("grade --shard {shard}/2 --json {shard}.json"));
    }
    assert_no_marks(
        &workspace,
        &GRADE.replace("grade", "merge 1.json 2.json"),
        cause,
    );

    workspace.run("regen").assert_exit(0);
    workspace
        .run(GRADE)
        .assert_exit(1)
        .assert_not_printed("disagrees");
    assert_eq!(column(&workspace, "marks.csv", "Grade"), ["100", "0"]);
}

#[test]
fn no_report_gives_a_student_a_total_that_rests_on_a_stale_answer() {
    needs!("python3");
    let workspace = class();
    workspace.write("roster.csv", "name\nann\nbob\ncy\n");
    workspace.submit("stranger", "py", RIGHT);
    let grade = "grade --roster roster.csv --csv totals.csv --feedback pages";
    workspace.run(grade);
    workspace.write_case("hidden/01", "2 2", "3");
    workspace
        .run(grade)
        .assert_printed("not final: a test case may be faulty")
        .assert_printed("kept as totals.previous.csv");
    // Cy handed in nothing, so no case has a part in that total.
    assert_eq!(column(&workspace, "totals.csv", "Total"), ["", "", "0", ""]);
    assert_eq!(
        column(&workspace, "totals.previous.csv", "Total"),
        ["100", "0", "0", "100"]
    );
    assert!(
        workspace
            .read("pages/ann.html")
            .contains("Your total is not final")
    );
}

#[test]
fn a_reference_that_is_itself_wrong_gets_a_warning_and_does_not_stop_the_sheet() {
    needs!("python3");
    for reference in ["exit(1)", "print(0)"] {
        let workspace = class();
        workspace.write("problems/sum/reference.py", reference);
        workspace
            .run(GRADE)
            .assert_exit(1)
            .assert_printed("cannot show whether the expected outputs");
        assert_eq!(column(&workspace, "marks.csv", "Grade"), ["100", "0"]);
    }
}

#[test]
fn a_deadline_during_the_check_of_the_expected_outputs_stops_the_sheet() {
    needs!("python3");
    let workspace = class();
    workspace.configure("time_limit = 60");
    workspace.write("problems/sum/reference.py", "import time; time.sleep(60)");
    // On a slow machine the deadline may come during the grading, which also stops the sheet.
    workspace
        .run(&format!("{GRADE} --deadline 3"))
        .assert_exit(2)
        .assert_printed("marks.csv is not written");
    assert!(!workspace.path("marks.csv").exists());
}

#[test]
fn hidden_cases_in_a_misnamed_folder_stop_the_sheet() {
    needs!("python3");
    let workspace = class();
    let [hidden, misnamed] =
        ["hidden", "tests"].map(|name| workspace.path("problems/sum").join(name));
    fs::rename(hidden, misnamed).unwrap();
    assert_no_marks(&workspace, GRADE, "nothing in problems/sum/tests is judged");

    workspace.run("verify").assert_exit(1);

    // A problem may well have nothing but samples.
    workspace.write("problems/sum/input.txt", "a scratch file");
    workspace.remove("problems/sum/tests");
    workspace.run(GRADE).assert_exit(0);
}

#[test]
fn a_mark_that_was_typed_into_the_sheet_is_not_lost() {
    needs!("python3");
    let workspace = class();
    workspace.run(GRADE);
    workspace.run(GRADE).assert_not_printed("previous");
    let edited = workspace.read("marks.csv").replace("bob,0", "bob,50");
    workspace.write("marks.csv", &edited);
    workspace
        .run(GRADE)
        .assert_printed("kept as marks.previous.csv");
    assert_eq!(workspace.read("marks.previous.csv"), edited);
}
