//! What people try first either works, or gets a message that leads to the remedy.

use crate::support::*;

/// A folder with no workspace at or above it.
fn empty_folder() -> Workspace {
    let folder = Workspace::new();
    folder.remove("problems");
    folder
}

#[test]
fn outside_a_workspace_the_built_in_problems_are_used() {
    let folder = empty_folder();
    // This is the answer to the first sample only.
    folder.write("14891", "#!/bin/sh\necho 7\n");
    folder.write("sum.py", "print(3)");
    let graded = folder.grade("./14891");
    graded
        .assert_exit(1)
        .assert_printed("the bundled problems are used");
    assert_eq!(graded.submissions()[0]["case"], "sample/02");
    assert_eq!(folder.path("tmp").read_dir().unwrap().count(), 0);

    for arguments in ["grade", "grade sum.py", "grade sum.py --problem sum"] {
        folder
            .run(arguments)
            .assert_exit(2)
            .assert_printed("`grader init`");
    }
    folder
        .run("stress ./14891 --save")
        .assert_exit(2)
        .assert_printed("there is no workspace here");
}

#[test]
fn a_path_in_a_workspaces_submissions_is_graded_there() {
    let folder = empty_folder();
    for (root, answer) in [("course", "3\n"), ("course/submissions/bob", "no\n")] {
        folder.write(format!("{root}/problems/sum/sample/01.in"), "1 2\n");
        folder.write(format!("{root}/problems/sum/sample/01.out"), answer);
    }
    folder.write("course/submissions/ann/sum", SUM_SCRIPT);
    folder
        .grade("course/submissions/ann")
        .assert_verdict("ann", "AC", "");

    // Bob has handed in a workspace of his own, whose problem would accept his answer.
    folder.write("course/submissions/bob/submissions/sum", failing_on("1"));
    let graded = folder.grade("course/submissions/bob/submissions");
    assert_eq!(graded.submissions()[0]["verdict"], "WA");

    folder.write("course/inbox/cy/sum", SUM_SCRIPT);
    folder
        .run("grade course/inbox")
        .assert_exit(2)
        .assert_printed("give --problems course\n");
}

#[test]
fn a_mistyped_flag_gets_the_right_one() {
    let workspace = Workspace::new();
    for (typed, meant) in [
        ("grade --cvs x", "--csv"),
        ("merge --cvs=x", "--csv"),
        ("grade --CSV x", "--csv"),
        ("stress --uot x", "--out"),
    ] {
        workspace
            .run(typed)
            .assert_exit(2)
            .assert_printed(&format!("a similar argument exists: '{meant}'"))
            .assert_not_printed("as a value");
    }
}

#[test]
fn expectations_are_mentioned_only_where_there_are_some() {
    let workspace = Workspace::new();
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace.run("grade").assert_printed("1 AC; all accepted");
    workspace.submit("bob", "", failing_on("1"));
    workspace
        .run("grade")
        .assert_printed("1 AC, 1 WA; 1 not accepted");
    workspace.write("submissions/expected.toml", "ann = \"WA\"");
    workspace.run("grade").assert_printed("2 not as expected");
}

#[test]
fn many_skipped_files_are_counted_and_not_listed() {
    let workspace = Workspace::new();
    workspace.submit("ann", "", SUM_SCRIPT);
    for number in 1..=40 {
        workspace.write(format!("submissions/ann/other{number}.py"), "print(3)");
    }
    let graded = workspace.grade("");
    graded
        .assert_printed("skipped 40 files, each of which")
        .assert_printed("other3.py and 37 more");
    assert!(!graded.stderr.contains("other40.py"));
    assert_eq!(graded.json()["skipped"].as_array().unwrap().len(), 40);
    workspace
        .run("grade --dry-run")
        .assert_printed("other40.py");
}

#[test]
fn misnamed_settings_and_packed_cases_are_reported() {
    let workspace = Workspace::new();
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace.write("Grader.toml", "");
    workspace.write("submissions/expected.toml.txt", "");
    let warnings = [
        "Grader.toml is not read; rename it to grader.toml",
        "submissions/expected.toml.txt is not read; rename it to expected.toml",
    ];
    assert_eq!(
        workspace.grade("").json()["warnings"],
        serde_json::json!(warnings)
    );
    workspace.run("verify").assert_printed(warnings[0]);

    workspace.write("problems/grader.toml", "");
    workspace.write("problems/sum/tests.zip", "");
    workspace
        .grade("")
        .assert_printed("problems/grader.toml is not read")
        .assert_printed("problems/sum/tests.zip is not judged; unpack its cases");
}
