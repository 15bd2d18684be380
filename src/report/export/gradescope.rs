//! Gradescope's results.json: one student's work, with a test for each problem.
//!
//! The student reads it, so it has no hidden data even under `--reveal`, and tells of no hole in the
//! cases. A hidden test is no place for those, since it would hide the total too.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::json;
use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::gradebook::sorted;
use crate::report::text::{pluralize, sanitize, uncoloured};
use crate::report::{plain_text, terminal};

const UNJUDGED: &str =
    "This could not be judged, through no fault of yours. Please tell your teacher.\n";

pub fn write(report: &Report, to: &mut dyn Write) -> io::Result<()> {
    let problems = sorted(report.submissions.iter().map(|it| &*it.problem));
    let tests: Vec<_> = problems
        .into_iter()
        .filter_map(|id| test_of(report, id))
        .collect();
    let mut output = uncoloured(&terminal::skipped(&report.skipped));
    if tests.is_empty() {
        output.extend(report.errors.iter().map(|it| sanitize(it) + "\n"));
    } else if !report.errors.is_empty() {
        // Once a problem's own programs have run, an error may quote them.
        output += "Part of the grading could not be done. Please tell your teacher.\n";
    }
    if report.unfinished > 0 {
        output += "The grading was interrupted before its end.\n";
    }
    let results = json!({
        // Gradescope needs it where there is no test.
        "score": tests.iter().filter_map(|it| it["score"].as_f64()).sum::<f64>() + 0.0,
        "execution_time": (report.elapsed_ms / 1000.0).ceil() as u64,
        "output": output,
        // The default would take it as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    });
    json::write(&results, to)
}

fn test_of(report: &Report, id: &str) -> Option<Value> {
    let problem = report.problems.iter().find(|it| it.id == id);
    let attempts: Vec<_> = report
        .submissions
        .iter()
        .filter(|it| it.problem == id)
        .collect();
    // An upload's folders can read as several authors, and must not earn the points several times.
    let attempt_rank =
        |it: &SubmissionReport| it.attempt_rank(problem.is_some_and(|it| it.lower_is_better));
    let best = (attempts.iter().filter(|it| it.counted)).reduce(|best, it| {
        if attempt_rank(it) > attempt_rank(best) {
            it
        } else {
            best
        }
    })?;

    let mut output = match best.first_judge_error() {
        Some(_) => UNJUDGED.to_owned(),
        None => plain_text::full(&for_student(best, report.revealed)),
    };
    if attempts.len() > 1 {
        let programs = pluralize(attempts.len(), "program");
        output += &format!("Of {programs} for this problem, this one counts.\n");
    }
    let name = match problem.filter(|it| !it.title.is_empty()) {
        Some(problem) => format!("{id}: {}", problem.title),
        None => id.to_owned(),
    };
    let mut test = json!({
        "name": sanitize(&name),
        "score": best.score,
        "status": if best.verdict == Verdict::Accepted { "passed" } else { "failed" },
        "output": output,
        "visibility": "visible",
    });
    if let Some(most) = best.max_score {
        test["max_score"] = most.into();
    }
    Some(test)
}

fn for_student(submission: &SubmissionReport, is_revealed: bool) -> SubmissionReport {
    let mut shown = submission.clone();
    shown
        .counterexample
        .take_if(|_| submission.is_missed_by_cases());
    shown.inputs_tried = None;
    for case in shown.cases.iter_mut().filter(|it| it.hidden && is_revealed) {
        // A revealed reason quotes the answer and the output.
        (case.reason, case.detail) = ("the details are hidden".into(), None);
    }
    shown
}
