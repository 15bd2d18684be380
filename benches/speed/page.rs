//! How long a browser takes to open the page of a large class.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::course::Course;
use crate::measure::{Contenders, compare, cores, succeed};

const AUTHORS: usize = 500;
const PROBLEMS: usize = 10;
const CASES: usize = 50;
const SOURCE: &str = include_str!("../../problems/12100/solutions/accepted/breadth_first.rs");

/// JavaScript for the milliseconds until the page first shows content.
const FIRST_PAINT_MS: &str = "new Promise(done => new PerformanceObserver(
    seen => seen.getEntriesByName('first-contentful-paint').forEach(entry => done(entry.startTime)))
    .observe({type: 'paint', buffered: true}))";
/// JavaScript for the milliseconds until the whole page has been parsed.
const DOM_COMPLETE_MS: &str = "performance.getEntriesByType('navigation')[0].domComplete";

pub fn open() -> Result<()> {
    let browser = match Browser::start() {
        Ok(browser) => browser,
        Err(missing) => {
            println!("\nThe page is not measured: it needs {missing}");
            return Ok(());
        }
    };
    let mut course = Course::of_sums(CASES)?;
    course.submit("sum", "#!/bin/sh\nread a b; echo $((a + b))\n")?;
    course.submit("sum", "#!/bin/sh\nread a b; echo $((a % 20 + b))\n")?;
    let graded = course
        .grader(cores())
        .args(["--reveal", "--json", "-"])
        .output()?;
    let report = enlarge_report(serde_json::from_slice(&graded.stdout)?);
    let saved = course.write("report.json", report.to_string())?;
    let page = course.path("report.html");
    let mut merge = Command::new(env!("CARGO_BIN_EXE_grader"));
    succeed(
        merge
            .args(["merge", "--exit-zero", "--html"])
            .args([&page, &saved]),
    )?;
    let empty = course.write("empty.html", "<!doctype html><title>Empty</title>Empty")?;

    let load_time = |page: &Path, expression: &str| {
        browser.open(page);
        let milliseconds = browser.evaluate(expression).as_f64().context("no time")?;
        Ok(Duration::from_secs_f64(milliseconds / 1000.0))
    };
    let megabytes = fs::metadata(&page)?.len() / 1_000_000;
    let contenders: Contenders = vec![
        (
            "the scoreboard is on the screen",
            Box::new(|| load_time(&page, FIRST_PAINT_MS)),
        ),
        (
            "all of the file is read",
            Box::new(|| load_time(&page, DOM_COMPLETE_MS)),
        ),
    ];
    compare(
        &format!(
            "A page of {AUTHORS} authors by {PROBLEMS} problems, {megabytes} MB, against an empty one"
        ),
        9,
        Box::new(|| load_time(&empty, FIRST_PAINT_MS)),
        contenders,
    )?;
    // The times mean nothing if the script failed.
    browser.await_value(
        "document.querySelector('.cell') && document.querySelector('output').value",
        json!(format!("{AUTHORS} authors")),
    );
    Ok(())
}

/// Expands a report of one correct and one wrong submission into a whole class's, in which every
/// third submission is wrong.
fn enlarge_report(mut report: Value) -> Value {
    let problems = (0..PROBLEMS)
        .map(|number| {
            let mut problem = report["problems"][0].clone();
            problem["id"] = json!(format!("p{number}"));
            problem
        })
        .collect();
    let submissions = (0..AUTHORS * PROBLEMS)
        .map(|number| {
            let mut submission = report["submissions"][usize::from(number % 3 == 0)].clone();
            submission["author"] = json!(format!("s{}", number / PROBLEMS));
            submission["problem"] = json!(format!("p{}", number % PROBLEMS));
            let text = format!("// {number}\n{SOURCE}");
            submission["sources"] = json!([{"name": "main.rs", "text": text, "truncated": false}]);
            submission
        })
        .collect();
    report["problems"] = problems;
    report["submissions"] = submissions;
    report
}
