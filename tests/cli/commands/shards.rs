//! `--shard` and `merge`.

use std::fs::{self, File};
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::support::*;

/// Seven submissions to two problems, three of them one author's attempts, and a stray file.
fn class() -> Workspace {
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
    for (age, (path, inputs)) in [
        ("mina/a/sum", "1"),
        ("mina/b/sum", "x"),
        ("mina/c/sum", "70001"),
        ("jonas/sum", "1"),
        ("wei/sum", "x"),
        ("wei/echo", "y"),
        ("김하늘/echo", "1"),
    ]
    .into_iter()
    .enumerate()
    {
        let path = format!("submissions/{path}");
        workspace.write(&path, failing_on(inputs));
        let saved = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 - age as u64);
        File::open(workspace.path(path))
            .unwrap()
            .set_modified(saved)
            .unwrap();
    }
    workspace
}

/// The names of their reports, last first.
fn grade_in_shards(workspace: &Workspace, count: u32, flags: &str) -> String {
    let grade = |index| {
        let arguments =
            format!("grade --exit-zero --shard {index}/{count} --json {index}.json {flags}");
        workspace.run(&arguments).exited(0);
        format!("{index}.json ")
    };
    (1..=count).rev().map(grade).collect()
}

fn comparable(finished: &Finished) -> Value {
    let mut report = finished.json();
    without_measurements(&mut report);
    report
}

#[test]
fn merged_shards_are_what_one_run_gives() {
    needs!();
    let workspace = class();
    for (count, flags, counted) in [(3, "", "b"), (9, "--attempt last --reveal", "a")] {
        let whole = workspace.grade(&format!("--csv whole.csv {flags}"));
        let path = format!("submissions/mina/{counted}/sum");
        assert!(
            whole
                .submissions()
                .iter()
                .any(|it| it["path"] == *path && it["counted"] == true)
        );

        let shards = grade_in_shards(&workspace, count, flags);
        let merged = workspace.run(&format!("merge {shards} --json - --csv merged.csv"));
        assert_eq!(comparable(merged.exited(1)), comparable(whole.exited(1)));
        assert_eq!(workspace.read("merged.csv"), workspace.read("whole.csv"));
        workspace
            .run(&format!("merge {shards} --exit-zero"))
            .exited(0);
    }
}

#[test]
fn merged_shards_have_the_counterexamples_of_one_run() {
    needs!("gcc");
    let workspace = class_with_a_hole();
    let flags = "--stress --inputs 300 --seconds 600";
    let whole = workspace.grade(flags);
    assert_eq!(
        whole.by("lucky")["counterexample"]["input"]["text"],
        "500 1\n"
    );
    let shards = grade_in_shards(&workspace, 2, flags);
    let merge = || workspace.run(&format!("merge {shards} --json -"));
    assert_eq!(comparable(merge().exited(1)), comparable(&whole));

    workspace.write("problems/sum/input.spec", "a: 0..10^5, b: 0..10^5\n");
    workspace.run(&format!("grade --shard 2/2 --json 2.json {flags}"));
    merge().exited(2).said("versions of the problem sum");
}

#[test]
fn shares_are_even_in_each_problem() {
    let workspace = class();
    let share = |index| {
        let listed = workspace
            .grade(&format!("--dry-run --shard {index}/2"))
            .submissions();
        ["echo", "sum"].map(|id| listed.iter().filter(|it| it["problem"] == id).count())
    };
    assert_eq!([share(1), share(2)], [[1, 3], [1, 2]]);
    for wrong in ["0/2", "3/2", "1", "1/0", "a/b", "1/10001"] {
        workspace
            .run(&format!("grade --shard {wrong}"))
            .exited(2)
            .said("such as 1/4");
    }
}

#[test]
fn shards_from_two_checkouts_join() {
    needs!();
    let (here, there) = (class(), class());
    there.write("submissions/wei/sum", failing_on("x"));
    here.run("grade --shard 1/2 --json 1.json");
    here.write("2.json", there.grade("--shard 2/2 --jobs 1").stdout);
    // Merging takes neither problems nor submissions.
    here.remove("problems");
    here.remove("submissions");
    here.run("merge 1.json 2.json")
        .exited(1)
        .said("7 submissions");
}

#[test]
fn shards_that_are_not_one_whole_run_are_refused() {
    needs!();
    let workspace = class();
    grade_in_shards(&workspace, 3, "");
    let refused = |files: &str, cause: &str| {
        let merged = workspace.run(&format!("merge {files} --csv grades.csv"));
        merged.exited(2).said(cause);
        assert!(!workspace.path("grades.csv").exists());
    };
    refused("1.json 3.json", "shard 2/3 is missing");
    refused("2.json", "shards 1/3, 3/3 are missing");
    refused("1.json 2.json 2.json 3.json", "shard 2/3 is repeated");

    let stranger = |flags: &str, cause: &str| {
        workspace.run(&format!("grade --json other.json {flags}"));
        refused("1.json 2.json other.json", cause);
    };
    stranger("", "other.json is a whole report");
    stranger("--shard 3/4", "one has 3 shards, the other 4");
    stranger("--shard 3/3 --reveal", "they differ in --reveal");
    stranger("--shard 3/3 --explain", "they differ in --explain");
    stranger("--shard 3/3 --attempt last", "they differ in --attempt");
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
        ("submissions/wei/echo", SCRIPT, "different submissions"),
        (
            "grader.toml",
            "[languages.c]\ntime_factor = 2",
            "differ in grader.toml",
        ),
    ] {
        workspace.write(path, text);
        stranger("--shard 3/3", cause);
    }
}

#[test]
fn an_interrupted_shard_is_named_and_gives_no_totals() {
    needs!();
    let workspace = class();
    let shards = grade_in_shards(&workspace, 2, "");
    workspace.edit_json("2.json", |report| {
        report["submissions"].as_array_mut().unwrap().pop();
        report["shard"]["places"].as_array_mut().unwrap().pop();
    });
    workspace
        .run(&format!("merge {shards}"))
        .exited(2)
        .said("one was edited");
    workspace.edit_json("2.json", |report| report["unfinished"] = json!(1));
    let merged = workspace.run(&format!("merge {shards} --csv -"));
    merged
        .exited(2)
        .said("grade --shard 2/2 again")
        .said("jonas,,,0,,\r\n");
}

#[test]
fn a_saved_report_renders_as_it_did() {
    needs!();
    let workspace = class();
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
            ["first", "again"].map(|it| workspace.read(&format!("{it}.{extension}")));
        assert_eq!(first, again);
    }
}

#[test]
fn an_absurd_line_number_in_a_saved_report_is_no_crash() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", "#!/bin/sh\necho 4; echo 5");
    workspace.run("grade --json saved.json");
    workspace.edit_json("saved.json", |report| {
        let diff = &mut report["submissions"][0]["cases"][0]["detail"]["diff"];
        diff["output"]["first_line"] = json!(u64::MAX);
    });
    workspace.run("merge saved.json").exited(1).said("+ 5");
}

#[test]
fn what_is_no_report_is_refused_by_name() {
    let workspace = class();
    let listed = workspace.run("grade --dry-run --json dry.json --csv dry.csv");
    listed.said("--csv is not written in a dry run");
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
        ("grades.csv", "grades.csv is no JSON report"),
        ("shards", "shards is a folder"),
        ("absent.json", "cannot read absent.json"),
    ] {
        workspace
            .run(&format!("merge {name}"))
            .exited(2)
            .said(cause);
    }
}
