//! Splitting a run with `--shard`, and joining or re-rendering reports with `merge`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::*;

/// A workspace with seven submissions to two problems, and one file that is skipped. Three of the
/// submissions are `mina`'s attempts, of which `a` is the newest.
fn two_problem_class() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("problems/echo/sample/01.in", "1 0\n")
        .write("problems/echo/sample/01.out", "1\n")
        .write("problems/echo/hidden/lost.out", "")
        .write("problems/echo/statement.md", "Repeat it.")
        .write("submissions/wei/notes.py", "")
        .write(
            "submissions/expected.toml",
            "'jonas/sum' = 'WA'\ngone = 'WA'",
        );
    let newest_first = [
        ("mina/a/sum", "1"),
        ("mina/b/sum", "x"),
        ("mina/c/sum", "70001"),
        ("jonas/sum", "1"),
        ("wei/sum", "x"),
        ("wei/echo", "y"),
        ("김하늘/echo", "1"),
    ];
    for (age, (path, inputs)) in newest_first.into_iter().enumerate() {
        let path = format!("submissions/{path}");
        workspace.write(&path, failing_on(inputs));
        let modified = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 - age as u64);
        File::open(workspace.path(path))
            .unwrap()
            .set_modified(modified)
            .unwrap();
    }
    workspace
}

/// Grades each of `count` shards, and returns the names of their reports in reverse order, as
/// arguments for `merge`.
fn grade_in_shards(workspace: &Workspace, count: u32, flags: &str) -> String {
    let grade = |index| {
        let arguments =
            format!("grade --exit-zero --shard {index}/{count} --json {index}.json {flags}");
        workspace.run(&arguments).assert_exit(0);
        format!("{index}.json ")
    };
    (1..=count).rev().map(grade).collect()
}

/// The JSON report without the measurements, which differ from run to run.
fn comparable(finished: &Finished) -> Value {
    let mut report = finished.json();
    remove_measurements(&mut report);
    report
}

#[test]
fn merged_shards_equal_a_single_run() {
    needs!();
    let workspace = two_problem_class();
    for (count, flags, counted) in [(3, "", "b"), (9, "--attempt last --reveal", "a")] {
        let whole = workspace.grade(&format!("--csv whole.csv {flags}"));
        let path = format!("submissions/mina/{counted}/sum");
        assert!(
            whole
                .submissions()
                .iter()
                .any(|submission| submission["path"] == *path && submission["counted"] == true)
        );

        let shards = grade_in_shards(&workspace, count, flags);
        let merged = workspace.run(&format!("merge {shards} --json - --csv merged.csv"));
        assert_eq!(
            comparable(merged.assert_exit(1)),
            comparable(whole.assert_exit(1))
        );
        assert_eq!(workspace.read("merged.csv"), workspace.read("whole.csv"));
        workspace
            .run(&format!("merge {shards} --exit-zero"))
            .assert_exit(0);
    }
}

#[test]
fn merged_shards_have_the_counterexamples_of_one_run() {
    needs!("gcc");
    let workspace = class_with_uncaught_bug();
    let flags = "--stress --inputs 300 --seconds 600";
    let whole = workspace.grade(flags);
    assert_eq!(
        whole.submission_by("lucky")["counterexample"]["input"]["text"],
        "500 1\n"
    );
    let shards = grade_in_shards(&workspace, 2, flags);
    let merge = || workspace.run(&format!("merge {shards} --json -"));
    assert_eq!(comparable(merge().assert_exit(1)), comparable(&whole));

    workspace.write("problems/sum/input.spec", "a: 0..10^5, b: 0..10^5\n");
    workspace.run(&format!("grade --shard 2/2 --json 2.json {flags}"));
    merge()
        .assert_exit(2)
        .assert_printed("versions of the problem sum");
}

#[test]
fn shards_are_balanced_in_each_problem() {
    let workspace = two_problem_class();
    let shard_sizes = |index| {
        let listed = workspace
            .grade(&format!("--dry-run --shard {index}/2"))
            .submissions();
        ["echo", "sum"].map(|id| {
            listed
                .iter()
                .filter(|submission| submission["problem"] == id)
                .count()
        })
    };
    assert_eq!([shard_sizes(1), shard_sizes(2)], [[1, 3], [1, 2]]);
    for invalid in ["0/2", "3/2", "1", "1/0", "a/b", "1/10001"] {
        workspace
            .run(&format!("grade --shard {invalid}"))
            .assert_exit(2)
            .assert_printed("such as 1/4");
    }
}

#[test]
fn shards_from_two_checkouts_can_be_merged() {
    needs!();
    let here = two_problem_class();
    let there = two_problem_class();
    there.write("submissions/wei/sum", failing_on("x"));
    here.run("grade --shard 1/2 --json 1.json");
    here.write("2.json", there.grade("--shard 2/2 --jobs 1").stdout);
    // Merging needs neither problems nor submissions.
    here.remove("problems");
    here.remove("submissions");
    here.run("merge 1.json 2.json")
        .assert_exit(1)
        .assert_printed("7 submissions");
}

#[test]
fn missing_repeated_or_mismatched_shards_are_refused() {
    needs!();
    let workspace = two_problem_class();
    grade_in_shards(&workspace, 3, "");
    let assert_refused = |files: &str, cause: &str| {
        let merged = workspace.run(&format!("merge {files} --csv grades.csv"));
        merged.assert_exit(2).assert_printed(cause);
        assert!(!workspace.path("grades.csv").exists());
    };
    assert_refused("1.json 3.json", "shard 2/3 is missing");
    assert_refused("2.json", "shards 1/3, 3/3 are missing");
    assert_refused("1.json 2.json 2.json 3.json", "shard 2/3 is repeated");

    let assert_third_shard_refused = |flags: &str, cause: &str| {
        workspace.run(&format!("grade --json other.json {flags}"));
        assert_refused("1.json 2.json other.json", cause);
    };
    assert_third_shard_refused("", "other.json is a whole report");
    assert_third_shard_refused("--shard 3/4", "one run has 3 shards, and the other has 4");
    assert_third_shard_refused("--shard 3/3 --reveal", "they differ in --reveal");
    assert_third_shard_refused("--shard 3/3 --explain", "they differ in --explain");
    assert_third_shard_refused("--shard 3/3 --attempt last", "they differ in --attempt");
    for (path, text, cause) in [
        (
            "problems/sum/hidden/01.out",
            "150004\n",
            "versions of the problem sum",
        ),
        (
            "problems/echo/problem.toml",
            "time_limit = 3",
            "versions of the problem echo",
        ),
        ("submissions/wei/echo", SUM_SCRIPT, "different submissions"),
        (
            "grader.toml",
            "[languages.c]\ntime_factor = 2",
            "differ in grader.toml",
        ),
    ] {
        workspace.write(path, text);
        assert_third_shard_refused("--shard 3/3", cause);
    }
}

#[test]
fn an_interrupted_shard_is_reported_and_gives_no_totals() {
    needs!();
    let workspace = two_problem_class();
    let shards = grade_in_shards(&workspace, 2, "");
    workspace.edit_json("2.json", |report| {
        report["submissions"].as_array_mut().unwrap().pop();
        report["shard"]["places"].as_array_mut().unwrap().pop();
    });
    workspace
        .run(&format!("merge {shards}"))
        .assert_exit(2)
        .assert_printed("a shard's report was edited");
    workspace.edit_json("2.json", |report| report["unfinished"] = json!(1));
    let merged = workspace.run(&format!("merge {shards} --csv -"));
    merged
        .assert_exit(2)
        .assert_printed("grade --shard 2/2 again")
        .assert_printed("jonas,,,0,,\r\n");
}

#[test]
fn a_saved_report_renders_the_same_again() {
    needs!();
    let workspace = two_problem_class();
    let flags = |name: &str| {
        format!(
            "--json {name}.json --csv {name}.csv --junit {name}.xml --gradescope {name}.results"
        )
    };
    let graded = workspace.run(&format!("grade {}", flags("first")));
    let merged = workspace.run(&format!("merge first.json {}", flags("again")));
    assert_eq!((merged.code, merged.stdout), (graded.code, graded.stdout));
    for extension in ["json", "csv", "xml", "results"] {
        let [first, again] =
            ["first", "again"].map(|name| workspace.read(&format!("{name}.{extension}")));
        assert_eq!(first, again);
    }
}

#[test]
fn a_huge_line_number_in_a_saved_report_does_not_crash_merge() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", "#!/bin/sh\necho 4; echo 5");
    workspace.run("grade --json saved.json");
    workspace.edit_json("saved.json", |report| {
        let diff = &mut report["submissions"][0]["cases"][0]["detail"]["diff"];
        diff["output"]["first_line"] = json!(u64::MAX);
    });
    workspace
        .run("merge saved.json")
        .assert_exit(1)
        .assert_printed("+ 5");
}

#[test]
fn merge_says_why_a_file_is_not_a_report() {
    let workspace = two_problem_class();
    let listed = workspace.run("grade --dry-run --json dry.json --csv dry.csv");
    listed.assert_printed("--csv is not written in a dry run");
    fs::create_dir(workspace.path("shards")).unwrap();
    workspace
        .write("cut.json", "{\"schema\": 1, \"sub")
        .write("newer.json", "{\"schema\": 2}")
        .write("bare.json", "{\"schema\": 1}")
        .write("grades.csv", "Author,ID\n");
    for (name, cause) in [
        ("dry.json", "dry.json is from a dry run"),
        ("cut.json", "cut.json is empty or cut short"),
        ("newer.json", "newer.json has schema 2"),
        ("bare.json", "bare.json is damaged: missing field"),
        ("grades.csv", "grades.csv is not a JSON report"),
        ("shards", "shards is a folder"),
        ("absent.json", "cannot read absent.json"),
    ] {
        workspace
            .run(&format!("merge {name}"))
            .assert_exit(2)
            .assert_printed(cause);
    }
}
