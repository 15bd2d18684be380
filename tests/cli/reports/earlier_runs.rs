//! A run that goes wrong does not destroy the reports of an earlier one.

use crate::support::*;

const REPORTS: &str = "--csv grades.csv --html class.html --feedback pages";

fn graded_class() -> Workspace {
    let workspace = Workspace::new();
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace.submit("bob", "", failing_on("1"));
    workspace.run(&format!("grade {REPORTS}")).assert_exit(1);
    workspace
}

#[test]
fn a_run_that_graded_nothing_leaves_the_teachers_reports() {
    let workspace = graded_class();
    workspace.write("other/ann/unknown.py", "print(3)");
    let read_all =
        || ["grades.csv", "class.html", "pages/ann.html"].map(|name| workspace.read(name));
    let before = read_all();
    for (path, error) in [
        ("submisions", "cannot read submisions"),
        ("other", "nothing to grade"),
    ] {
        let for_ci = "--json r.json --junit r.xml --gradescope results.json";
        workspace
            .run(&format!("grade {path} {REPORTS} {for_ci}"))
            .assert_exit(2)
            .assert_printed("nothing was graded, so grades.csv is left as it was")
            .assert_printed("class.html is left as it was")
            .assert_printed("the pages in pages are left as they were");
        assert_eq!(read_all(), before);
        for name in ["r.json", "r.xml", "results.json"] {
            assert!(workspace.read(name).contains(error), "{name}");
        }
    }
}

#[test]
fn a_gradebook_without_totals_keeps_a_copy_of_the_finished_one() {
    let workspace = graded_class();
    let finished = workspace.read("grades.csv");
    workspace.write("grades.previous.csv", "the teacher's own file");
    workspace.configure("time_limit = -1");
    // The second run replaces a gradebook that has no totals, so it makes no further copy.
    for _ in 0..2 {
        workspace.run("grade --csv grades.csv").assert_exit(2);
        assert!(workspace.read("grades.csv").contains("ann,,JE,\r\n"));
        assert_eq!(
            workspace.read("grades.previous.csv"),
            "the teacher's own file"
        );
        assert_eq!(workspace.read("grades.previous-2.csv"), finished);
        assert!(!workspace.path("grades.previous-3.csv").exists());
    }
}

#[test]
fn one_mistyped_path_among_several_keeps_a_copy_too() {
    let workspace = graded_class();
    let finished = workspace.read("grades.csv");
    for _ in 0..2 {
        workspace
            .run("grade submissions/ann submissions/bbo --csv grades.csv")
            .assert_exit(2);
        assert_eq!(workspace.read("grades.previous.csv"), finished);
        assert!(!workspace.path("grades.previous-2.csv").exists());
    }
}

#[test]
fn feedback_names_the_pages_of_an_earlier_run() {
    let workspace = graded_class();
    workspace.write("pages/index.html", "<title>My notes</title>");
    workspace
        .run(&format!("grade {REPORTS}"))
        .assert_not_printed("earlier run");
    workspace.remove("submissions/bob");
    workspace
        .run("grade --feedback pages --html pages/class.html")
        .assert_exit(0)
        .assert_printed("pages also holds 1 page of an earlier run: bob.html;");
    assert!(workspace.path("pages/bob.html").exists());
}
