//! `grader regen`, which brings generated inputs and expected outputs up to date.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::support::*;

/// A workspace in which one answer is stale, another is missing, and a generated case does not
/// exist yet.
fn outdated_workspace() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference", SUM_SCRIPT);
    workspace.write("problems/sum/generator", "#!/bin/sh\necho $1 $2\n");
    workspace.configure("[generate]\n'large/v1.5' = '20 22'");
    workspace.write("problems/sum/hidden/01.out", "0\n");
    workspace.write("problems/sum/sample/02.in", "2 2\n");
    workspace
}

#[derive(Debug, PartialEq)]
struct FileState {
    /// A changed inode reveals a file that was rewritten with the same content.
    inode: u64,
    content: Vec<u8>,
}

/// The state of every file and folder under `problems/`.
fn snapshot(workspace: &Workspace) -> BTreeMap<PathBuf, FileState> {
    let mut states = BTreeMap::new();
    for entry in WalkDir::new(workspace.path("problems")) {
        let path = entry.unwrap().into_path();
        let state = FileState {
            inode: path.metadata().unwrap().ino(),
            content: fs::read(&path).unwrap_or_default(),
        };
        states.insert(path, state);
    }
    states
}

#[test]
fn check_lists_outdated_files_and_writes_nothing() {
    needs!();
    let workspace = outdated_workspace();
    let before = snapshot(&workspace);
    let checked = workspace.run("regen --check");
    assert_eq!(
        checked.assert_exit(1).stdout,
        "missing  problems/sum/sample/02.out
stale    problems/sum/hidden/01.out
missing  problems/sum/hidden/large/v1.5.in
missing  problems/sum/hidden/large/v1.5.out
sum: 4 cases, 4 files out of date; run `grader regen`
"
    );
    assert_eq!(snapshot(&workspace), before);
}

#[test]
fn regen_updates_outdated_files_and_no_others() {
    needs!();
    let workspace = outdated_workspace();
    let stale = workspace.path("problems/sum/hidden/01.out");
    fs::set_permissions(&stale, PermissionsExt::from_mode(0o640)).unwrap();
    fs::hard_link(&stale, workspace.path("old")).unwrap();
    workspace.write("problems/sum/sample/01.out", "3 \r\n\r\n");
    workspace.write_case("hidden/windows", "1 1\r\n", "2\r\n");

    let regenerated = workspace.run("regen sum");
    regenerated
        .assert_exit(0)
        .assert_printed("updated  problems/sum/hidden/01.out")
        .assert_printed("4 files written");
    assert_eq!(workspace.read("problems/sum/hidden/01.out"), "150003\n");
    assert_eq!(
        workspace.read("old"),
        "0\n",
        "the file was written in place"
    );
    assert_eq!(stale.metadata().unwrap().mode() & 0o777, 0o640);
    assert_eq!(
        workspace.read("problems/sum/hidden/large/v1.5.in"),
        "20 22\n"
    );
    assert_eq!(workspace.read("problems/sum/hidden/large/v1.5.out"), "42\n");
    assert_eq!(workspace.read("problems/sum/sample/01.out"), "3 \r\n\r\n");

    let fresh = snapshot(&workspace);
    workspace
        .run("regen")
        .assert_exit(0)
        .assert_printed("up to date");
    workspace.run("regen --check").assert_exit(0);
    assert_eq!(snapshot(&workspace), fresh);

    workspace.write_case("hidden/large/v1.5", "1 1\n", "2\n");
    workspace
        .run("regen --check")
        .assert_exit(1)
        .assert_printed("stale    problems/sum/hidden/large/v1.5.in");
}

#[test]
fn a_failing_program_or_a_contradicted_sample_writes_nothing_in_that_problem() {
    needs!();
    let fails_late = "#!/bin/sh\nread a b; echo $((a + b)); [ $a != 20 ]";
    for (file, content, message) in [
        (
            "reference",
            fails_late,
            "fails on hidden/large/v1.5: exit code 1",
        ),
        (
            "generator",
            "#!/bin/sh\nexit 3",
            "generator fails on hidden/large/v1.5: exit code 3",
        ),
        (
            "sample/01.out",
            "4",
            "sample/01.out:1: the sample has 4, the reference prints 3",
        ),
    ] {
        let workspace = outdated_workspace();
        workspace.write(format!("problems/sum/{file}"), content);
        let before = snapshot(&workspace);
        workspace
            .write("problems/two/reference", SUM_SCRIPT)
            .write("problems/two/hidden/a.in", "1 1");
        workspace
            .run("regen")
            .assert_exit(2)
            .assert_printed(message);
        assert_eq!(workspace.read("problems/two/hidden/a.out"), "2\n");
        workspace.remove("problems/two");
        assert_eq!(snapshot(&workspace), before);
    }
}

#[test]
fn an_orphan_fails_the_check_and_is_never_deleted() {
    needs!();
    let workspace = outdated_workspace();
    workspace.write("problems/sum/hidden/gone.out", "1\n");
    workspace
        .run("regen")
        .assert_exit(0)
        .assert_printed("orphaned problems/sum/hidden/gone.out");
    workspace
        .run("regen --check")
        .assert_exit(1)
        .assert_printed("1 orphaned");
    assert_eq!(workspace.read("problems/sum/hidden/gone.out"), "1\n");
}

#[test]
fn a_problem_without_a_reference_is_an_error_only_when_it_is_named() {
    needs!();
    let workspace = Workspace::new();
    workspace
        .run("regen --check")
        .assert_exit(0)
        .assert_printed("no reference");
    workspace
        .run("regen sum")
        .assert_exit(2)
        .assert_printed("has no reference");
    workspace
        .run("regen sun")
        .assert_exit(2)
        .assert_printed("did you mean `sum`?");
}

#[test]
fn grading_makes_missing_generated_cases_without_storing_them() {
    needs!();
    let workspace = outdated_workspace();
    workspace.remove("problems/sum/hidden");
    workspace.submit("mina", "", SUM_SCRIPT);
    let before = snapshot(&workspace);
    let graded = workspace.grade("").assert_exit(0).submission_by("mina");
    assert_eq!(graded["cases"][2]["name"], "hidden/large/v1.5");
    assert_eq!(snapshot(&workspace), before);
}

#[test]
fn a_nondeterministic_generator_is_reported() {
    needs!("gcc");
    let workspace = outdated_workspace();
    workspace.remove("problems/sum/generator");
    workspace.write(
        "problems/sum/generator.c",
        "#include <stdio.h>\n#include <time.h>\nint main(void) { printf(\"1 %ld\\n\", (long) time(0)); }",
    );
    workspace.write_case("hidden/large/v1.5", "1 1\n", "2\n");
    let before = snapshot(&workspace);
    for (command, code) in [("regen --check", 2), ("regen", 2), ("verify", 1)] {
        workspace
            .run(command)
            .assert_exit(code)
            .assert_printed(
                "generator.c gives different output on the same arguments, for hidden/large/v1.5",
            )
            .assert_not_printed("run `grader regen`");
    }
    assert_eq!(snapshot(&workspace), before);
}

#[test]
fn a_problem_can_be_selected_by_its_path() {
    needs!();
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference", SUM_SCRIPT);
    workspace.write("problems/broken/problem.toml", "?");
    for command in ["regen", "verify"] {
        for (folder, target) in [
            ("", "sum/"),
            ("", "problems/sum"),
            ("", "./problems/sum/"),
            ("problems", "sum/"),
            ("problems/sum", "."),
        ] {
            let mut command = workspace.command(&format!("{command} {target}"));
            run_command(command.current_dir(workspace.path(folder)))
                .assert_exit(0)
                .assert_printed("sum: 2 cases");
        }
    }
    workspace.write("other/sum/sample/1.in", "1 1");
    workspace
        .run("regen other/sum")
        .assert_exit(2)
        .assert_printed("other/sum is not one of the problems in problems");
}

/// A workspace with a main generator and another in `generators/`, and no hidden case.
fn with_two_generators(table: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    workspace.write_problem_files(&[
        ("reference", SUM_SCRIPT),
        ("generator", "#!/bin/sh\necho $1 $2\n"),
        ("generators/swapped", "#!/bin/sh\necho $2 $1\n"),
    ]);
    workspace.configure(&format!("[generate]\n{table}"));
    workspace
}

#[test]
fn a_key_can_name_its_generator_and_a_range_of_seeds() {
    needs!();
    let workspace = with_two_generators("plain = '1 5'\n'big/r-{09..11}' = 'swapped 7 {seed}'");
    workspace
        .run("regen")
        .assert_exit(0)
        .assert_printed("5 cases");
    for (name, input) in [
        ("plain", "1 5\n"),
        ("big/r-09", "9 7\n"),
        ("big/r-11", "11 7\n"),
    ] {
        assert_eq!(
            workspace.read(&format!("problems/sum/hidden/{name}.in")),
            input
        );
    }

    // A search puts its own seeds where the key has them.
    let workspace = with_two_generators("'r-{1..2}' = 'swapped 7 {seed}'");
    workspace.submit(
        "mina",
        "",
        "#!/bin/sh\nread a b; [ $a -gt 2 ] || echo $((a + b))",
    );
    workspace
        .run("stress submissions/mina/sum --out found")
        .assert_exit(1);
    assert!(workspace.read("found/counterexample.in").ends_with(" 7\n"));
}

#[test]
fn a_faulty_key_of_generate_is_refused_with_its_line() {
    needs!();
    for (table, message) in [
        ("'r-{1..3}' = '1 2'", "would all be the same"),
        ("r = '{seed} 2'", "needs a range in the name"),
        ("'r-{3..1}' = '{seed}'", "with the smaller first"),
        ("'r-{1..2}-{1..2}' = '{seed}'", "may have one range"),
        (
            "'r-{1..99999999999}' = '{seed}'",
            "may describe at most 100000 cases",
        ),
        (
            "'r-{1..3}' = '{seed}'\nr-2 = '1 2'",
            "another key makes r-2 too",
        ),
        ("r = 'swaped.py 1 2'", "unknown generator `swaped.py`"),
    ] {
        let refused = with_two_generators(table).run("regen");
        refused
            .assert_exit(2)
            .assert_printed("problem.toml:2")
            .assert_printed(message);
    }
}

#[test]
fn the_files_of_a_renamed_or_removed_key_are_reported_until_they_are_gone() {
    needs!();
    let workspace = with_two_generators("old = '1 5'\n'r-{1..2}' = '{seed} 7'");
    workspace.write_case("hidden/by-hand", "1 5\n", "6\n");
    workspace.write("problems/sum/hidden/.generated", "hidden/old \r");
    workspace.run("regen").assert_exit(0);
    workspace.configure("[generate]\nnew = '2 5'\n'r-{1..1}' = '{seed} 7'");
    for (command, code) in [
        ("regen --check", 1),
        ("regen", 0),
        ("regen --check", 1),
        ("verify", 1),
    ] {
        let finished = workspace.run(command);
        finished.assert_exit(code).assert_not_printed("by-hand.in");
        for file in ["old.in", "old.out", "r-2.in"] {
            finished.assert_printed(&format!("problems/sum/hidden/{file}"));
        }
    }
    workspace.remove("problems/sum/hidden/old.in");
    workspace.remove("problems/sum/hidden/old.out");
    let list = "problems/sum/hidden/.generated";
    workspace.write(list, workspace.read(list).replace("hidden/r-2\n", ""));
    workspace.run("regen --check").assert_exit(0);
}

#[test]
fn a_rename_is_found_in_a_problem_that_has_no_list_of_generated_cases() {
    needs!();
    let workspace = with_two_generators("new = '1 5'");
    workspace.write_case("hidden/old", "1 5\r\n", "6\r\n");
    workspace.write_case("hidden/by-hand", "2 5\n", "7\n");
    for command in ["regen --check", "regen", "regen --check"] {
        let finished = workspace.run(command);
        finished
            .assert_printed("leftover problems/sum/hidden/old.in")
            .assert_printed("2 left over");
    }
}

#[test]
fn a_generator_that_is_named_without_its_extension_is_an_error() {
    needs!();
    let workspace = with_two_generators("a = 'big 1 5'");
    workspace.write_problem_files(&[("generators/big.py", "print(1, 5)")]);
    let refused = workspace.run("regen");
    refused.assert_exit(2).assert_printed("big.py");
}
