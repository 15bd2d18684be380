//! Marks, and how each came about.

use serde_json::json;

use super::class::{canvas_class, write_pages};
use crate::support::{Workspace, failing_on};

#[test]
fn without_scripts_the_page_shows_what_is_not_final_skipped_or_late() {
    let browser = start_browser!();
    let workspace = canvas_class();
    workspace.write("submissions/s40_140_1000_notes.rar", "Rar!");
    workspace.run("grade --json r.json").assert_exit(1);
    workspace.edit_json("r.json", |report| {
        report["submissions"][0]["verdict"] = json!("JE");
    });
    workspace
        .run("merge r.json --html class.html")
        .assert_exit(2);
    browser.turn_scripts_off();
    browser.open(&workspace.path("class.html"));
    browser.assert_texts("#page", &[""]);
    for line in [
        "s10 JE not final: some work could not be judged",
        "s11 CE 0 0",
        "late: s30, sum",
        "skipped submissions/s40_140_1000_notes.rar",
    ] {
        browser.assert_contains(".plain", line);
    }
}

#[test]
fn feedback_says_that_samples_earn_no_points_only_where_that_is_so() {
    let browser = start_browser!();
    let workspace = canvas_class();
    write_pages(&workspace, "");
    browser.open(&workspace.path("pages/s23.html"));
    browser.assert_texts(
        ".submission .tile:nth-child(-n+2)",
        &["Score 66.67 of 100", "Cases passed 3 of 4"],
    );
    browser.assert_contains(".scoring", "Samples earn no points");
    browser.await_value(
        "document.querySelector('.plain').textContent.includes('Samples earn no points')",
        json!(true),
    );

    workspace.write_case("hidden/large/01", "5 6\n", "11\n");
    for name in ["01", "02", "negative_numbers"] {
        workspace.remove(&format!("problems/sum/hidden/{name}.in"));
        workspace.remove(&format!("problems/sum/hidden/{name}.out"));
    }
    for (sample_points, notes) in [(0, 1), (10, 0)] {
        workspace.configure(&format!(
            "groups.sample.points = {sample_points}\ngroups.large.points = 90"
        ));
        write_pages(&workspace, "submissions/s23_123_999_sum");
        browser.open(&workspace.path("pages/s23.html"));
        browser.assert_contains(".submission .tile", &format!("Score {sample_points} of"));
        browser.await_value("document.querySelectorAll('.scoring').length", json!(notes));
    }
    browser.assert_console_empty();
}

#[test]
fn a_report_of_samples_says_so_and_shows_no_score() {
    let browser = start_browser!();
    let workspace = Workspace::new();
    workspace.configure("groups.sample.points = 37\ngroups.large.points = 41");
    workspace.remove("problems/sum/hidden");
    workspace.write_case("hidden/large/01", "5 6\n", "11\n");
    workspace.submit("ann", "", failing_on("5"));
    workspace.run("grade --json r.json").assert_exit(1);
    workspace.edit_json("r.json", |report| report["samples_only"] = json!(true));
    workspace
        .run("merge r.json --html class.html --feedback pages")
        .assert_exit(1);
    let assert_no_score = |address: &str, text: &str| {
        browser.open(&workspace.path(address));
        browser.assert_contains("body", "Only samples were run");
        browser.assert_contains("body", text);
        let scores = r"document.body.innerText.match(/\b(?<!\.)(37|41|78)\b(?!\.\d| ms)|Score\b/g)";
        browser.await_value(scores, json!(null));
    };
    for address in [
        "class.html",
        "class.html#submissions",
        "class.html#problems/0",
    ] {
        assert_no_score(address, "WA");
    }
    assert_no_score("class.html#submission/0", "Cases passed");
    assert_no_score("pages/ann.html", "Cases passed");
    browser.assert_console_empty();
    browser.turn_scripts_off();
    assert_no_score("class.html", "WA");
    assert_no_score("pages/ann.html", "sum: WA");
}

#[test]
fn a_mark_that_another_attempt_might_beat_is_not_shown() {
    let browser = start_browser!();
    let workspace = Workspace::new();
    workspace.configure("scoring = 'cases'");
    workspace.write_case("hidden/02", "5 6\n", "11\n");
    workspace.write("submissions/ann_1_10_sum", failing_on("5"));
    workspace.write("submissions/ann_1_11_sum", "#!/bin/sh\n");
    workspace.run("grade --json r.json").assert_exit(1);
    workspace.edit_json("r.json", |report| {
        report["submissions"][1]["verdict"] = json!("JE");
    });
    workspace
        .run("merge r.json --html class.html --feedback pages --csv marks.csv")
        .assert_exit(2);
    assert!(workspace.read("marks.csv").ends_with("ann,1,JE,\r\n"));
    browser.open(&workspace.path("class.html"));
    browser.assert_texts(".cell", &["JE ×2"]);
    browser.open(&workspace.path("pages/ann.html"));
    browser.assert_texts(".contents td", &["JE Judge error", "–"]);
}
