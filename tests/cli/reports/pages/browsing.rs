//! Finding a failure and its cause, and reading untrusted text safely.

use serde_json::{Value, json};

use super::steps::*;
use crate::reports::html::graded_class;
use crate::support::{SUM_SCRIPT, Workspace};

#[test]
fn a_teacher_finds_a_failure_and_its_cause() {
    let browser = start_browser!();
    let workspace = graded_class();
    workspace.run("merge r.json --html r.html").assert_exit(1);
    browser.open(&workspace.path("r.html"));
    browser.assert_texts(AUTHORS, &["mina", "jonas", "priya", "wei"]);
    browser.assert_texts(".cell b", &["AC", "AC", "AC", "WA", "WA", "CE"]);
    browser.assert_texts("td.rank", &["1", "2", "3", "3"]);
    browser.click("th.author button");
    browser.assert_texts(AUTHORS, &["jonas", "mina", "priya", "wei"]);
    browser.click("th.author button");
    browser.assert_texts(AUTHORS, &["wei", "priya", "mina", "jonas"]);
    browser.click("th.result button");
    browser.assert_texts("tbody .result:nth-child(4) b", &["AC", "AC"]);
    browser.assert_texts("tbody tr:nth-child(n+3) .name", &["priya", "wei"]);
    browser.click("option:nth-child(4)");
    browser.assert_texts(AUTHORS, &["jonas", "priya"]);
    browser.assert_texts("output", &["2 of 4 authors"]);

    // The next steps use only the keyboard.
    browser.press("/JON");
    browser.assert_texts(AUTHORS, &["jonas"]);
    browser.press(&format!("{}{RIGHT}{DOWN}{ENTER}", TAB.repeat(6)));
    browser.assert_texts("dialog h2", &["jonas sum · Adding"]);
    browser.assert_texts(".diff tr", &["Expected Output", "1 3 1 -1"]);
    browser.assert_texts(".diff ins", &["-1"]);
    browser.assert_contains("dialog .tiles", "of 2 s");
    browser.assert_contains("dialog .tiles", "of 512 MiB");
    browser.assert_contains("dialog .tiles", "<");
    browser.assert_texts(".cases tbody th", &["sample/01"]);
    browser.assert_texts(".line[data-number='2']", &["int main(void) {"]);
    browser.assert_texts(
        "dialog .part:has(.soft):nth-of-type(2) pre",
        &["5 6", "11", "-1"],
    );
    browser.press(ESCAPE);
    browser.assert_texts("dialog[open]", &[]);
    browser.assert_texts(":focus", &["WA"]);

    browser.open(&workspace.path("r.html#submission/4"));
    browser.assert_contains("dialog", "This case is hidden");
    browser.press("n");
    browser.assert_contains("dialog .panel", "undeclared");
    browser.assert_texts(".blamed", &["return oops;"]);
    browser.click("dialog h2 a");
    browser.assert_texts(".statement strong", &["two"]);
    browser.await_value("document.querySelector('msup').textContent", json!("109"));
    browser.click(".choice button + button");
    browser.assert_contains(".statement:lang(ko)", "더하기");
    browser.assert_texts(
        ".chart:nth-child(1) li",
        &["AC Accepted 1", "WA Wrong answer 2", "CE Compile error 1"],
    );
    browser.assert_texts(
        ".chart:nth-child(2) li",
        &["hidden/01 1 of 2", "sample/01 1 of 3"],
    );
    browser.assert_texts(".column[aria-label^='25 to 50%'], .beyond", &["1", ""]);
    browser.click(".chart:nth-child(2) button");
    browser.assert_texts(AUTHORS, &["priya"]);
    browser.click(".tabs a");
    browser.assert_contains(
        ".notices",
        "1 accepted submission failed on a generated input",
    );
    browser.assert_texts(".cell .tag", &["hole"]);

    // An inferred input may be illegal, so it proves no hole.
    workspace.edit_json("r.json", |report| {
        for submission in report["submissions"].as_array_mut().unwrap() {
            if submission["counterexample"].is_object() {
                submission["counterexample"]["inferred"] = json!(true);
            }
        }
    });
    workspace
        .run("merge r.json --html inferred.html")
        .assert_exit(1);
    browser.open(&workspace.path("inferred.html"));
    browser.assert_contains(".notices", "The cases may have a hole");
    browser.assert_texts(".cell .tag", &["possible hole"]);

    // The rows that do not fit on the first screen follow as it is scrolled.
    workspace.edit_json("r.json", |report| {
        let mut template = report["submissions"][0].clone();
        report["submissions"] = Value::from_iter((0..400).map(|number| {
            template["author"] = json!(format!("s{number}"));
            template.clone()
        }));
    });
    workspace
        .run("merge r.json --html many.html")
        .assert_exit(0);
    browser.open(&workspace.path("many.html"));
    let scroll_and_count_cells =
        "(sheet => (sheet.scrollTop = 1e6, sheet.querySelectorAll('.cell').length))";
    browser.await_value(
        &format!("{scroll_and_count_cells}(document.querySelector('.sheet'))"),
        json!(400),
    );
    browser.assert_texts("tbody tr:nth-child(n+399) .name", &["s398", "s399"]);
    browser.assert_console_empty();
}

const MARKUP: &str = "</script></title></pre><!--<script><img src=x onerror=alert(1)>\"'&lt;";

/// Appends `MARKUP` and control characters to every free-text field of a report. `key` is the name
/// of the field that holds `value`.
fn inject_markup(value: &mut Value, key: &str) {
    let free_text_keys = "author problem id title path reason name case text markdown language";
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| inject_markup(item, key)),
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(key, field)| inject_markup(field, key)),
        Value::String(text) if free_text_keys.split(' ').any(|free_key| free_key == key) => {
            *text = format!("{text} {MARKUP}\u{202e}\x1b");
        }
        _ => {}
    }
}

#[test]
fn markup_is_escaped_and_the_page_fits_a_phone_in_both_themes() {
    let browser = start_browser!();
    let workspace = graded_class();

    workspace.edit_json("r.json", |report| {
        inject_markup(report, "");
        report["errors"] = json!([MARKUP]);
    });
    workspace
        .run("merge r.json --html r.html --feedback pages")
        .assert_exit(2);
    let mut pages = Vec::from_iter(
        workspace
            .path("pages")
            .read_dir()
            .unwrap()
            .map(|entry| entry.unwrap().path()),
    );
    pages.sort();
    std::fs::rename(&pages[0], workspace.path("jonas.html")).unwrap();

    browser.use_phone();
    let shown = format!("{MARKUP}<U+202E>␛");
    for (address, selector) in [
        ("r.html", "tbody"),
        ("r.html#submissions", "tbody"),
        ("r.html#problems/1", ".charts"),
        ("r.html#submission/1", ".source"),
        ("r.html#submission/5", "dialog .panel"),
        ("jonas.html", "h1"),
    ] {
        browser.open(&workspace.path(address));
        browser.assert_contains(selector, &shown);
        browser.assert_texts("img, #page script", &[]);
        let overflows = "[document.documentElement, ...document.querySelectorAll('dialog .body')]
            .some(element => element.scrollWidth > 320)";
        assert_eq!(
            browser.evaluate(overflows),
            json!(false),
            "{address} is too wide"
        );
    }
    browser.assert_texts(".contents td.amount", &["100 / 100", "0 / 100"]);
    browser.assert_contains("#problem-1", "Counterexample");
    assert!(
        browser
            .evaluate("document.title")
            .as_str()
            .unwrap()
            .contains(MARKUP)
    );

    let is_dark = r"getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128";
    for (scheme, wanted) in [("light", false), ("dark", true)] {
        let features = json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]});
        browser.emulate("setEmulatedMedia", features);
        browser.await_value(is_dark, json!(wanted));
    }
    browser.click(".theme");
    browser.await_value(is_dark, json!(false));
    browser.assert_console_empty();
}

#[test]
fn every_report_withholds_the_totals_that_the_gradebook_withholds() {
    let browser = start_browser!();
    let workspace = Workspace::new();
    workspace.write("problems/echo/sample/01.in", "1\n");
    workspace.write("problems/echo/sample/01.out", "1\n");
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace.write("submissions/ann/echo", "#!/bin/sh\nread line; echo $line\n");
    workspace.submit("bob", "", SUM_SCRIPT);
    workspace.write("submissions/bob/ecko.py", "print(1)");
    workspace.write("submissions/cy/work.rar", "Rar!");
    workspace
        .run("grade --csv grades.csv --html class.html --feedback pages")
        .assert_printed("not final: skipped ecko.py")
        .assert_printed("not final: skipped work.rar");
    let rows = "ann,,100,100,200,\r\nbob,,,100,,ecko.py\r\ncy,,,,,work.rar\r\n";
    assert!(workspace.read("grades.csv").ends_with(rows));

    browser.open(&workspace.path("class.html"));
    browser.assert_texts(
        "tbody .author",
        &["ann", "bob skipped: ecko.py", "cy skipped: work.rar"],
    );
    let withheld = "not final a file was skipped";
    browser.assert_texts("td.total", &["2 / 2", withheld, withheld]);
    browser.assert_texts("td.rank", &["1", "", ""]);
    browser.open(&workspace.path("pages/bob.html"));
    browser.assert_contains(
        "main",
        "Your total is not final, because a file was skipped.",
    );
    browser.assert_texts("main > .tiles .tile:first-child", &["Total – not final"]);
    browser.assert_console_empty();
}
