//! JUnit XML: a suite for each problem, and a test for each submission.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::plain_text;
use crate::report::text::{pluralize, sanitize};

/// Names the whole, and the suite of what belongs to no problem.
const NAME: &str = "grader";

pub fn write(report: &Report, to: &mut dyn Write) -> io::Result<()> {
    let mut by_problem = BTreeMap::<&str, Vec<_>>::new();
    for submission in &report.submissions {
        by_problem
            .entry(&submission.problem)
            .or_default()
            .push(test_of(submission));
    }
    let mut whole = quick_junit::Report::new(NAME);
    whole.set_time(duration(report.elapsed_ms));
    for (name, mut tests) in by_problem.into_iter().chain([(NAME, ungraded(report))]) {
        let mut suite = TestSuite::new(line(name));
        suite.set_time(
            tests
                .iter()
                .flat_map(|it| it.time)
                .fold(Duration::ZERO, Duration::saturating_add),
        );
        // GitLab shows this as the suite.
        tests
            .iter_mut()
            .for_each(|it| _ = it.set_classname(line(name)));
        suite.add_test_cases(tests);
        if suite.tests > 0 {
            whole.add_test_suite(suite);
        }
    }
    to.write_all(whole.to_string().map_err(io::Error::other)?.as_bytes())
}

/// It passes if it got the verdict that was expected of it.
fn test_of(submission: &SubmissionReport) -> TestCase {
    let story = harmless(&plain_text::full(submission));
    let status = match submission.first_judge_error() {
        Some(reason) => error(reason),
        None if submission.is_as_expected() => TestCaseStatus::success(),
        None => {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(submission.verdict.code());
            status.set_message(harmless(&plain_text::headline(submission)));
            status.set_description(&*story);
            status
        }
    };
    let has_passed = matches!(status, TestCaseStatus::Success { .. });
    let mut test = test_at(&submission.path, status);
    test.set_time(duration(submission.cases.iter().map(|it| it.cpu_ms).sum()));
    if has_passed {
        test.set_system_out(story);
    }
    test
}

fn ungraded(report: &Report) -> Vec<TestCase> {
    let skipped = report.skipped.iter().map(|it| {
        let mut status = TestCaseStatus::skipped();
        status
            .set_message(line(&it.reason))
            .set_description(line(&it.reason));
        test_at(&it.path, status)
    });
    let unfinished = (report.unfinished > 0).then(|| {
        format!(
            "an interrupt left {} unfinished",
            pluralize(report.unfinished, "submission")
        )
    });
    // Named by their text, since GitLab drops a test whose name it has seen.
    let errors =
        (report.errors.iter().chain(&unfinished)).map(|it| TestCase::new(line(it), error(it)));
    skipped.chain(errors).collect()
}

fn test_at(path: &str, status: TestCaseStatus) -> TestCase {
    let mut test = TestCase::new(line(path), status);
    test.extra.insert("file".into(), line(path).into());
    test
}

fn error(reason: &str) -> TestCaseStatus {
    let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
    status.set_type(Verdict::JudgeError.code());
    status
        .set_message(line(reason))
        .set_description(line(reason));
    status
}

fn duration(milliseconds: f64) -> Duration {
    Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default()
}

fn line(text: &str) -> String {
    harmless(&sanitize(text))
}

/// XML has no way to write U+FFFE or U+FFFF. GitLab and Jenkins publish a file that is named so.
fn harmless(text: &str) -> String {
    (text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")).replace("[[ATTACHMENT|", "[[ATTACHMENT\\|")
}
