//! Writes JUnit XML: a suite for each problem, and a test for each submission.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::gradebook::Gradebook;
use crate::report::plain_text;
use crate::report::text::{pluralize, sanitize};

/// The name of the whole report, and of the suite for whatever belongs to no problem.
const REPORT_NAME: &str = "grader";

pub fn write(report: &Report, gradebook: &Gradebook, writer: &mut dyn Write) -> io::Result<()> {
    let mut tests_by_problem = BTreeMap::<&str, Vec<_>>::new();
    for submission in &report.submissions {
        tests_by_problem
            .entry(&submission.problem)
            .or_default()
            .push(submission_test(submission));
    }
    let mut junit = quick_junit::Report::new(REPORT_NAME);
    junit.set_time(duration(report.elapsed_ms));
    for (problem, tests) in tests_by_problem {
        junit.add_test_suite(test_suite(problem, tests));
    }
    let ungraded = ungraded_tests(report, gradebook);
    if !ungraded.is_empty() {
        junit.add_test_suite(test_suite(REPORT_NAME, ungraded));
    }
    let xml = junit.to_string().map_err(io::Error::other)?;
    writer.write_all(xml.as_bytes())
}

fn test_suite(name: &str, mut tests: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(safe_line(name));
    let times = tests.iter().filter_map(|test| test.time);
    suite.set_time(times.fold(Duration::ZERO, Duration::saturating_add));
    for test in &mut tests {
        // GitLab shows the class name as the suite.
        test.set_classname(safe_line(name));
    }
    suite.add_test_cases(tests);
    suite
}

/// The test for one submission. The test passes if the submission got a verdict expected of it.
fn submission_test(submission: &SubmissionReport) -> TestCase {
    let description = safe_text(&plain_text::full_result(submission));
    let status = match submission.first_judge_error() {
        Some(reason) => error_status(reason),
        None if submission.is_as_expected() => TestCaseStatus::success(),
        None => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(submission.verdict.code());
            status.set_message(safe_text(&plain_text::headline(submission)));
            status.set_description(description.as_str());
            status
        }
    };
    let has_passed = matches!(status, TestCaseStatus::Success { .. });
    let mut test = file_test(&submission.path, status);
    let cpu_ms = submission.cases.iter().map(|case| case.cpu_ms).sum();
    test.set_time(duration(cpu_ms));
    if has_passed {
        test.set_system_out(description);
    }
    test
}

/// A test for each skipped file, absent student, error of the run and doubtful match, and for an
/// interrupt or the deadline.
fn ungraded_tests(report: &Report, gradebook: &Gradebook) -> Vec<TestCase> {
    let mut tests = Vec::new();
    for file in &report.skipped {
        let mut status = TestCaseStatus::skipped();
        status.set_message(safe_line(&file.reason));
        status.set_description(safe_line(&file.reason));
        tests.push(file_test(&file.path, status));
    }
    for row in gradebook.rows.iter().filter(|row| row.is_absent()) {
        let mut status = TestCaseStatus::skipped();
        status.set_message("nothing handed in");
        tests.push(TestCase::new(safe_line(row.name), status));
    }
    tests.extend(report.errors.iter().map(|error| error_test(error)));
    tests.extend(report.doubts().into_iter().map(error_test));
    if report.unfinished > 0 {
        let submissions = pluralize(report.unfinished, "submission");
        let cause = report.cause_of_stop();
        tests.push(error_test(&format!(
            "{cause} left {submissions} unfinished"
        )));
    }
    tests
}

fn file_test(path: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(safe_line(path), status);
    test.extra.insert("file".into(), safe_line(path).into());
    test
}

/// The test is named after its message, because GitLab drops a test whose name it has already seen.
fn error_test(message: &str) -> TestCase {
    TestCase::new(safe_line(message), error_status(message))
}

fn error_status(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_type(Verdict::JudgeError.code());
    status.set_message(safe_line(reason));
    status.set_description(safe_line(reason));
    status
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

/// Turns untrusted text into one line that is safe in the XML.
fn safe_line(text: &str) -> String {
    safe_text(&sanitize(text))
}

/// Makes sanitized text safe in the XML. XML has no way to write U+FFFE or U+FFFF, and GitLab and
/// Jenkins publish any file that is named after `[[ATTACHMENT|`.
fn safe_text(text: &str) -> String {
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
        .replace("[[ATTACHMENT|", "[[ATTACHMENT\\|")
}
