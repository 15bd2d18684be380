//! Programs that never end: `--max-timeouts` and `--deadline`.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::*;

/// A solution that never ends when the first number matches the shell pattern `pattern`.
fn looping_on(pattern: &str) -> String {
    format!(
        "#!/bin/sh\nread a b; case $a in {pattern}) while :; do :; done;; esac; echo $((a + b))"
    )
}

/// A workspace whose hidden cases have these names, and the first numbers 11, 12 and so on.
fn with_cases(toml: &str, names: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    workspace.configure(&format!("time_limit = 0.1\n{toml}"));
    workspace.remove("problems/sum/hidden");
    for (number, name) in (11..).zip(names) {
        let name = format!("hidden/{name}");
        workspace.write_case(&name, format!("{number} 0\n"), format!("{number}\n"));
    }
    workspace
}

/// Mina passes the first and the third of five cases, and would pass the last. Wei passes all.
fn class_with_a_loop() -> Workspace {
    let workspace = with_cases("scoring = 'cases'", &["1", "2", "3", "4", "5"]);
    workspace.submit("mina", "", looping_on("12|14"));
    workspace.submit("wei", "", SUM_SCRIPT);
    workspace
}

fn verdicts(submission: &Value) -> Vec<&str> {
    let cases = submission["cases"].as_array().unwrap().iter();
    cases
        .map(|case| case["verdict"].as_str().unwrap())
        .collect()
}

#[test]
fn a_stopped_submission_keeps_its_points_whatever_the_jobs_and_the_cache() {
    needs!();
    let workspace = class_with_a_loop();
    let whole = workspace.grade("--cache-dir full").submission_by("mina");
    assert_eq!(
        (&whole["score"], whole.get("not_run")),
        (&json!(60.0), None)
    );
    for flags in ["-j 1", "-j 8", "--cache-dir full", "--all-cases"] {
        let graded = workspace.grade(&format!("--max-timeouts 2 {flags}"));
        graded.assert_exit(1).assert_verdict("mina", "TLE", "");
        let mina = graded.submission_by("mina");
        assert_eq!(verdicts(&mina), ["AC", "AC", "TLE", "AC", "TLE"], "{flags}");
        assert_eq!(mina["score"], 40.0);
        assert_eq!(mina["not_run"], json!(["hidden/5"]));
        assert_eq!(graded.submission_by("wei")["score"], 100.0);
    }
    let unreached = workspace.grade("--max-timeouts 3 --cache-dir full");
    unreached.assert_not_printed("not run");
    assert_eq!(unreached.submission_by("mina")["score"], 60.0);
    workspace.run("grade --max-timeouts 0").assert_exit(2);
}

#[test]
fn every_report_says_what_was_not_run() {
    needs!();
    let workspace = class_with_a_loop();
    let sentence = "not run after 1 time-out, and scored as failed: hidden/3, hidden/4, hidden/5";
    workspace
        .run("grade --max-timeouts 1 --json r.json")
        .assert_printed(sentence)
        .assert_printed("--max-timeouts 1 left 3 cases of 1 submission not run");
    workspace.run("merge r.json --csv r.csv --junit r.xml --gradescope g.json --html r.html");
    assert!(
        workspace
            .read("r.csv")
            .ends_with("Total,Not run\r\nmina,,20,20,3 cases of sum\r\nwei,,100,100,\r\n")
    );
    workspace.run("grade submissions/mina --max-timeouts 1 --gradescope g.json --feedback pages");
    for file in ["r.xml", "r.html", "g.json", "pages/mina.html"] {
        assert!(workspace.read(file).contains(sentence), "{file}");
    }
}

#[test]
fn all_cases_does_not_spend_the_time_outs_that_the_score_needs() {
    needs!();
    let groups = "[groups.a]\npoints = 30\n[groups.b]\npoints = 70";
    let workspace = with_cases(groups, &["a/1", "a/2", "a/3", "b/1"]);
    workspace.submit("mina", "", looping_on("11|12|13"));
    let mina = (workspace.grade("--max-timeouts 2 --all-cases")).submission_by("mina");
    assert_eq!(verdicts(&mina), ["AC", "TLE", "TLE", "AC"]);
    assert_eq!(mina["score"], 70.0);
    assert_eq!(mina["not_run"], json!(["hidden/a/3"]));

    let mina = workspace.grade("--max-timeouts 1").submission_by("mina");
    assert_eq!(mina["score"], 0.0);
    assert_eq!(mina["groups"][0]["verdict"], "TLE");
    assert_eq!(mina["groups"][1]["verdict"], Value::Null);
}

#[test]
fn shards_must_agree_on_the_number_of_time_outs() {
    needs!();
    let workspace = class_with_a_loop();
    workspace.run("grade --shard 1/2 --max-timeouts 1 --json 1.json");
    workspace.run("grade --shard 2/2 --json 2.json");
    workspace
        .run("merge 1.json 2.json")
        .assert_exit(2)
        .assert_printed("they differ in --max-timeouts");
    workspace.run("grade --shard 2/2 --max-timeouts 1 --deadline 600 --json 2.json");
    let merged = workspace.run("merge 1.json 2.json --json -");
    assert_eq!(merged.assert_exit(1).submission_by("mina")["score"], 20.0);
}

#[test]
fn the_flag_is_suggested_when_time_outs_took_most_of_a_run() {
    needs!();
    let workspace = class_with_a_loop();
    workspace.run("grade --json r.json");
    let with_times = |timeout_ms: u32, elapsed_ms: u32| {
        workspace.edit_json("r.json", |report| {
            report["elapsed_ms"] = json!(elapsed_ms);
            for case in [2, 4] {
                report["submissions"][0]["cases"][case]["wall_ms"] = json!(timeout_ms);
            }
        });
        workspace.run("merge r.json")
    };
    with_times(8_000, 20_000).assert_printed("With --max-timeouts N");
    with_times(8_000, 60_000).assert_not_printed("--max-timeouts");
    with_times(1_000, 2_500).assert_not_printed("--max-timeouts");
}

/// Ann's work is in the cache. Bob's passes the sample, and then runs for a minute.
fn class_with_slow_work() -> Workspace {
    let workspace = Workspace::new();
    workspace.configure("time_limit = 60");
    workspace.write("roster.csv", "id,name,Grade\n1,ann,\n2,bob,\n");
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace.run("grade --cache-dir cache").assert_exit(0);
    workspace.submit("bob", "", looping_on("70001"));
    workspace
}

#[test]
fn a_deadline_leaves_work_unfinished_and_a_second_run_goes_on() {
    needs!();
    let workspace = class_with_slow_work();
    let started = Instant::now();
    let stopped = workspace.grade(
        "--deadline 4 --cache-dir cache --csv r.csv --junit r.xml --html r.html \
         --roster roster.csv --column Grade --sheet sheet.csv --feedback feedback.zip",
    );
    assert!(started.elapsed() < Duration::from_secs(40), "it went on");
    stopped
        .assert_exit(2)
        .assert_verdict("ann", "AC", "")
        .assert_printed("1 left unfinished by the deadline")
        .assert_printed("the deadline of 4 s stopped the grading before its end; grade again");
    let report = stopped.json();
    assert_eq!(stopped.submissions().len(), 1);
    assert_eq!(report["stopped_at_deadline"], true);
    assert_eq!(report["skipped"][0]["unfinished_problem"], "sum");
    let gradebook = workspace.read("r.csv");
    assert!(
        gradebook.ends_with("ann,1,100,,\r\nbob,2,unfinished,,sum\r\n"),
        "{gradebook}"
    );
    for file in ["r.xml", "r.html"] {
        assert!(
            workspace.read(file).contains("submissions/bob/sum"),
            "{file}"
        );
    }
    assert!(!workspace.path("sheet.csv").exists() && !workspace.path("feedback.zip").exists());
    assert_eq!(workspace.path("tmp").read_dir().unwrap().count(), 0);

    workspace.write_case("hidden/01", "5 6\n", "11\n");
    let resumed = workspace.grade("--deadline 600 --cache-dir cache");
    resumed.assert_exit(0).assert_not_printed("deadline");
    assert_eq!(resumed.submission_by("bob")["cases"][0]["cached"], true);
}

#[test]
fn gradescope_gets_the_points_of_what_was_finished_in_time() {
    needs!();
    let workspace = Workspace::new();
    workspace.write("problems/wait/problem.toml", "time_limit = 60");
    workspace.write("problems/wait/sample/1.in", "1 2\n");
    workspace.write("problems/wait/sample/1.out", "3\n");
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace.run("grade --cache-dir cache").assert_exit(0);
    workspace.write("submissions/mina/wait", looping_on("1"));
    let stopped = workspace.run("grade --deadline 3 --cache-dir cache --gradescope -");
    let results = stopped.assert_exit(2).json();
    assert_eq!(results["score"], 100.0);
    let output = results["output"].as_str().unwrap();
    assert!(output.contains("the score is not final"), "{output}");
    let unfinished = &results["tests"][1];
    assert_eq!(unfinished["name"], "wait");
    assert_eq!(
        (unfinished.get("score"), unfinished.get("status")),
        (None, None)
    );
}

#[test]
fn a_course_writes_no_marks_from_a_stopped_run() {
    needs!();
    let workspace = class_with_slow_work();
    let assignment = |name| {
        format!("[assignments.{name}]\nsubmissions = 'submissions'\nproblems = {{ sum = 10 }}\n")
    };
    let assignments = assignment("hw1") + &assignment("hw2");
    workspace.write(
        "course.toml",
        format!("roster = 'roster.csv'\n{assignments}"),
    );
    let stopped = workspace.run("course --deadline 2");
    stopped.assert_exit(2).assert_printed("the deadline of 2 s");
    for name in ["hw1", "hw2"] {
        stopped.assert_printed(&format!("{name} was not marked"));
    }
    assert!(!workspace.path("marks").exists());

    workspace.configure("time_limit = 0.1\nscoring = 'cases'");
    workspace.write_case("hidden/02", "5 6\n", "11\n");
    workspace
        .run("course hw1 --max-timeouts 1 --deadline 600")
        .assert_exit(0)
        .assert_printed("stopped by --max-timeouts: bob");
}
