//! How long a browser takes to open the page of a large class.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::browser::Browser;
use crate::course::Course;
use crate::measure::{Work, compare, cores, succeed};

const AUTHORS: usize = 500;
const PROBLEMS: usize = 10;
const CASES: usize = 50;
const SOURCE: &str = include_str!("../../problems/12100/solutions/accepted/breadth_first.rs");

const FIRST_SEEN: &str = "new Promise(done => new PerformanceObserver(
    seen => seen.getEntriesByName('first-contentful-paint').forEach(it => done(it.startTime)))
    .observe({type: 'paint', buffered: true}))";
const ALL_READ: &str = "performance.getEntriesByType('navigation')[0].domComplete";

pub fn open() -> Result<()> {
    let browser = match Browser::start() {
        Ok(browser) => browser,
        Err(lack) => {
            println!("\nThe page is not measured: it needs {lack}");
            return Ok(());
        }
    };
    let mut course = Course::of_sums(CASES)?;
    course.submit("sum", "#!/bin/sh\nread a b; echo $((a + b))\n")?;
    course.submit("sum", "#!/bin/sh\nread a b; echo $((a % 20 + b))\n")?;
    let graded = (course.grader(cores()).args(["--reveal", "--json", "-"])).output()?;
    let report = enlarged(serde_json::from_slice(&graded.stdout)?);
    let (saved, page) = (
        course.write("report.json", report.to_string())?,
        course.path("report.html"),
    );
    let mut merge = Command::new(env!("CARGO_BIN_EXE_grader"));
    succeed(
        merge
            .args(["merge", "--exit-zero", "--html"])
            .args([&page, &saved]),
    )?;
    let empty = course.write("empty.html", "<!doctype html><title>Empty</title>Empty")?;

    let time = |page: &Path, moment: &str| {
        browser.open(page);
        let milliseconds = browser.evaluate(moment).as_f64().context("no time")?;
        Ok(Duration::from_secs_f64(milliseconds / 1000.0))
    };
    let megabytes = fs::metadata(&page)?.len() / 1_000_000;
    let contenders: Vec<(_, Work)> = vec![
        (
            "the scoreboard is on the screen",
            Box::new(|| time(&page, FIRST_SEEN)),
        ),
        (
            "all of the file is read",
            Box::new(|| time(&page, ALL_READ)),
        ),
    ];
    compare(
        &format!(
            "A page of {AUTHORS} authors by {PROBLEMS} problems, {megabytes} MB, against an empty one"
        ),
        9,
        Box::new(|| time(&empty, FIRST_SEEN)),
        contenders,
    )?;
    // The times mean nothing if the script failed.
    browser.await_value(
        "document.querySelector('.cell') && document.querySelector('output').value",
        json!(format!("{AUTHORS} authors")),
    );
    Ok(())
}

/// Copies the two submissions across the class, a third of which is wrong.
fn enlarged(mut report: Value) -> Value {
    let problems = (0..PROBLEMS).map(|number| {
        let mut problem = report["problems"][0].clone();
        problem["id"] = json!(format!("p{number}"));
        problem
    });
    let submissions = (0..AUTHORS * PROBLEMS).map(|number| {
        let mut submission = report["submissions"][usize::from(number % 3 == 0)].clone();
        submission["author"] = json!(format!("s{}", number / PROBLEMS));
        submission["problem"] = json!(format!("p{}", number % PROBLEMS));
        let text = format!("// {number}\n{SOURCE}");
        submission["sources"] = json!([{"name": "main.rs", "text": text, "truncated": false}]);
        submission
    });
    (report["problems"], report["submissions"]) = (problems.collect(), submissions.collect());
    report
}
