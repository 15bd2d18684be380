//! The pages of an assignment with a roster, a due date, penalties and overrides.

use serde_json::json;

use super::layout::assert_fits_phone;
use super::steps::*;
use crate::support::{SUM_SCRIPT, Workspace, failing_on};

const CLASS_PAGE: &str = "marks/hw1/report.html";
const COMMENT: &str = "Right logic; <img src=x> was in the way";
const DUE: &str = "2026-03-01 23:59 (Europe/Berlin)";

const COURSE: &str = r#"
roster = "roster.csv"
time_zone = "Europe/Berlin"

[assignments.hw1]
submissions = "submissions"
problems = { sum = 5, echo = 15 }
due = 2026-03-01T23:59:00
late = { percent_per_day = 10 }
extensions = { eve = 2026-03-04T23:59:00 }

[[assignments.hw1.overrides]]
student = "cy"
problem = "sum"
score = 4
comment = "Right logic; <img src=x> was in the way"

[[assignments.hw1.overrides]]
student = "eve"
problem = "echo"
score = 12.5
comment = "Shown on paper"
"#;

/// Grades a download from Blackboard. `sum` is worth 5, and `echo` 15.
///
/// | Student | `sum` | `echo` |
/// |---|---|---|
/// | Ann Aho | AC | AC |
/// | Bob Berg | WA, and then AC two days late | |
/// | Cy Chen | WA, overridden | |
/// | Dee Diaz | | |
/// | Eve Ek | AC, within her extension | Overridden |
/// | `zed`, who is not on the roster | AC | |
fn graded_course() -> Workspace {
    let workspace = Workspace::new();
    workspace.configure("scoring = 'cases'");
    workspace.write_case("hidden/02", "5 6\n", "11\n");
    let roster = "id,name\nann,Ann Aho\nbob,Bob Berg\ncy,Cy Chen\ndee,Dee Diaz\neve,Eve Ek\n";
    workspace
        .write("problems/echo/sample/1.in", "")
        .write("problems/echo/sample/1.out", "hi\n")
        .write("roster.csv", roster)
        .write("course.toml", COURSE);
    let wrong = failing_on("5");
    for (user, day, problem, source) in [
        ("ann", 1, "sum", SUM_SCRIPT),
        ("ann", 1, "echo", "#!/bin/sh\necho hi\n"),
        ("bob", 1, "sum", &wrong),
        ("bob", 3, "sum", SUM_SCRIPT),
        ("cy", 1, "sum", &wrong),
        ("eve", 3, "sum", SUM_SCRIPT),
        ("zed", 1, "sum", SUM_SCRIPT),
    ] {
        let name = format!("hw1_{user}_attempt_2026-03-0{day}-10-00-00_{problem}");
        workspace.write(format!("submissions/{name}"), source);
    }
    workspace.run("course").assert_exit(0);
    workspace
}

fn feedback_page(student: &str) -> String {
    format!("marks/hw1/feedback/{student}.html")
}

#[test]
fn the_class_page_shows_each_mark_with_its_cause() {
    let browser = start_browser!();
    let workspace = graded_course();
    browser.open(&workspace.path(CLASS_PAGE));
    browser.assert_texts(".title", &[&format!("hw1 Due {DUE}")]);
    browser.assert_texts(
        "tbody tr",
        &[
            "1 Ann Aho ann 20 AC 15 AC 5",
            "2 Eve Ek eve extension to 2026-03-04 23:59 (Europe/Berlin) 17.5 12.5override \
             nothing handed in; the teacher set this mark “Shown on paper” AC 5",
            "3 Bob Berg bob 4 – AC 4×2late AC, raw score 5; 2 days late, 20% off",
            &format!(
                "3 Cy Chen cy 4 – WA 4override WA, raw score 2.5; the teacher set this mark \
                 “{COMMENT}”"
            ),
            "5 Dee Diaz dee nothing handed in 0 – –",
            "zed zed matches nobody on the roster 5 – AC 5",
        ],
    );
    let totals = "Ann Aho,ann,20,20\r\nBob Berg,bob,4,4\r\nCy Chen,cy,4,4\r\n\
                  Dee Diaz,dee,0,0\r\nEve Ek,eve,17.5,17.5\r\n";
    assert!(workspace.read("marks/gradebook.csv").ends_with(totals));
    browser.assert_texts(
        ".notice",
        &[
            "The work of 1 author matches nobody on the roster",
            "1 student handed in nothing",
            "2 marks set by the teacher",
            "1 student handed in late (1 submission)",
        ],
    );

    // The work of zed is in neither the mean nor the distribution.
    browser.assert_texts(".overview > :nth-child(2)", &["Mean total 9.1 of 20"]);
    browser.await_value(
        "[...document.querySelectorAll('.distribution .column:has(b)')].map(bar => bar.title)",
        json!([
            "0 to under 2: 1, 1 with nothing handed in",
            "4 to under 6: 2",
            "16 to under 18: 1",
            "20 or more: 1"
        ]),
    );

    browser.click("th.result:last-child button");
    let names =
        format!("[...document.querySelectorAll({AUTHORS:?})].map(name => name.firstChild.data)");
    browser.await_value(
        &format!("{names}.slice(3)"),
        json!(["Bob Berg", "Cy Chen", "Dee Diaz"]),
    );
    browser.click("tbody tr:nth-child(4) a");
    browser.assert_texts("dialog h2", &["Bob Berg sum"]);
    browser.assert_texts(
        ".mark",
        &["Mark: 4 / 5 AC, raw score 5; 2 days late, 20% off"],
    );
    browser.assert_texts("img", &[]);

    browser.use_phone();
    for address in [
        CLASS_PAGE,
        &format!("{CLASS_PAGE}#submission/3"),
        &feedback_page("Bob Berg"),
    ] {
        assert_fits_phone(&browser, &workspace, address);
    }
    browser.assert_console_empty();

    browser.turn_scripts_off();
    browser.open(&workspace.path(CLASS_PAGE));
    for line in [
        &format!("hw1, due {DUE}"),
        "Dee Diaz - - 0 nothing handed in",
        "late: Bob Berg, sum",
        "zed - AC 5 5 matches nobody on the roster",
        "Bob Berg, sum: 4 of 5 (AC, raw score 5; 2 days late, 20% off)",
        COMMENT,
    ] {
        browser.assert_contains(".plain", line);
    }
}

#[test]
fn feedback_shows_the_students_own_marks_with_and_without_scripts() {
    let browser = start_browser!();
    let workspace = graded_course();
    let extension = "extended for you to 2026-03-04 23:59 (Europe/Berlin)";
    let penalty = "AC, raw score 5; 2 days late, 20% off";
    let expectations = [
        ("Bob Berg", "4", penalty),
        ("Cy Chen", "4", COMMENT),
        ("Dee Diaz", "0", "No work of yours was found"),
        ("Eve Ek", "17.5", extension),
    ];
    for (student, total, own_text) in expectations {
        browser.open(&workspace.path(feedback_page(student)));
        browser.assert_contains("main > .tiles", &format!("Total {total} of 20"));
        browser.assert_contains(".assignment", &format!("hw1, due {DUE}"));
        browser.assert_contains("#page", own_text);
        browser.assert_texts("img", &[]);
    }
    browser.assert_texts(".contents td.amount", &["12.5 / 15", "5 / 5"]);
    browser.assert_console_empty();

    browser.turn_scripts_off();
    for (student, total, own_text) in expectations {
        browser.open(&workspace.path(feedback_page(student)));
        for text in [&format!("Total: {total} of 20"), DUE, own_text] {
            browser.assert_contains(".plain", text);
        }
    }

    let page = workspace.read(&feedback_page("Ann Aho"));
    for foreign in [
        "Berg",
        "hw1_bob",
        "Right logic",
        "on paper",
        "03-04",
        "zed_",
        "days late",
        "70001",
    ] {
        assert!(!page.contains(foreign), "{foreign}");
    }
}

#[test]
fn a_doubt_is_shown_to_the_teacher_and_to_no_student() {
    let browser = start_browser!();
    let workspace = Workspace::new();
    workspace.write("roster.csv", "id,name\n1,Jo Kim\n2,Jo Kim\n3,Al Roe\n");
    for author in ["Jo Kim", "Al Roe"] {
        workspace.submit(author, "", SUM_SCRIPT);
    }
    workspace
        .run("grade --roster roster.csv --html class.html --feedback pages --json r.json")
        .assert_exit(2);
    browser.open(&workspace.path("class.html"));
    browser.click(".notice.error summary");
    browser.assert_contains(".notice.error li", "matches several students");
    let withheld = "not final it is not certain which work is this student's";
    browser.assert_texts("td.total", &["100", "100", withheld, withheld]);
    browser.assert_texts("td.rank", &["1", "", "", ""]);
    browser.turn_scripts_off();
    browser.open(&workspace.path("class.html"));
    browser.assert_contains(".plain", "matches several students");
    assert!(!workspace.read("pages/Al Roe.html").contains("Kim"));

    // The students get no page either where their totals are withheld for another reason first.
    workspace.edit_json("r.json", |report| report["unfinished"] = json!(1));
    workspace
        .run("merge r.json --feedback partial")
        .assert_exit(2);
    let pages = workspace.path("partial").read_dir().unwrap();
    assert_eq!(pages.count(), 2);
}
