//! Writes Gradescope's results.json: one student's work, with a test for each problem.
//!
//! The student reads this file, so each submission is redacted for [`Audience::Gradescope`].

use std::io::{self, Write};

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::json;
use crate::model::{AttemptPolicy, Report, SubmissionReport, Verdict};
use crate::report::gradebook::Gradebook;
use crate::report::plain_text;
use crate::report::redact::Audience;
use crate::report::text::{pluralize, sanitize};

/// Fails for a report from `grader course`. Its marks are a whole class's, and have been through
/// scaling, late penalties and overrides, while Gradescope's file has the scores of one upload.
pub fn refuse_course_report(report: &Report) -> Result<()> {
    if let Some(assignment) = &report.assignment {
        bail!(
            "--gradescope writes the scores of one student's upload, without late penalties or overrides, and this report has the whole class's marks for {}; use --csv for those marks, or run `grader grade --gradescope` on one upload",
            assignment.name
        );
    }
    Ok(())
}

pub fn write(report: &Report, gradebook: &Gradebook, writer: &mut dyn Write) -> io::Result<()> {
    let tests: Vec<_> = (gradebook.problems.iter())
        .filter_map(|id| problem_test(report, id).or_else(|| unfinished_test(report, id)))
        .collect();
    let scores = tests.iter().filter_map(|test| test["score"].as_f64());
    // An empty sum is -0.0, and adding 0.0 makes it 0.0.
    let total_score = scores.sum::<f64>() + 0.0;

    let mut output = plain_text::skipped_files(report);
    if tests.is_empty() {
        output.extend(report.errors.iter().map(|error| sanitize(error) + "\n"));
    } else if report.stopped_at_deadline {
        output += if report.unfinished > 0 {
            "The time for grading ran out, so the score is not final: it counts only what was finished. Look for a program that never ends, or tell your teacher.\n"
        } else {
            "The time for grading ran out after every verdict was in, so a failure may lack its explanation.\n"
        };
    } else if !report.errors.is_empty() {
        // Once a problem's own programs have run, an error may quote them.
        output += "Part of the grading could not be done. Please tell your teacher.\n";
    }
    if report
        .submissions
        .iter()
        .any(|submission| submission.author_assumed)
    {
        output += "This upload may hold the work of several people, so the score is not final. Please tell your teacher.\n";
    }
    if !report.problem_faults.is_empty() {
        output +=
            "A test case may be faulty, so the score is not final. Please tell your teacher.\n";
    }
    if report.samples_only {
        output += "Only samples were run, so this is not your mark.\n";
    }
    if report.unfinished > 0 && !report.stopped_at_deadline {
        output += "The grading was interrupted before its end, so the score is not final.\n";
    }
    let results = json!({
        // Gradescope requires a total score if there is no test.
        "score": total_score,
        "execution_time": (report.elapsed_ms / 1000.0).ceil() as u64,
        "output": output,
        // By default, Gradescope would read the output as HTML.
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    });
    json::write(&results, writer)
}

/// The test for a problem whose grading was stopped. It has neither a score nor a status, which
/// Gradescope allows because there is a total score.
fn unfinished_test(report: &Report, problem_id: &str) -> Option<Value> {
    is_unfinished(report, problem_id).then(|| {
        json!({
            "name": test_name(report, problem_id),
            "output": "The grading was stopped before this problem was finished, so it has no verdict and no score yet.\n",
            "visibility": "visible",
        })
    })
}

fn is_unfinished(report: &Report, problem_id: &str) -> bool {
    report.unfinished_problems().any(|id| id == problem_id)
}

fn test_name(report: &Report, problem_id: &str) -> String {
    sanitize(&match report.problem(problem_id) {
        Some(problem) if !problem.title.is_empty() => format!("{problem_id}: {}", problem.title),
        _ => problem_id.to_owned(),
    })
}

/// The Gradescope test for one problem, or `None` if no attempt at that problem counts.
fn problem_test(report: &Report, problem_id: &str) -> Option<Value> {
    let is_unfinished = is_unfinished(report, problem_id);
    // If the best attempt counts, the best finished attempt is a lower bound on the score. If the
    // last attempt counts, the finished attempts say nothing about the score.
    if is_unfinished && report.attempt_policy == Some(AttemptPolicy::Last) {
        return None;
    }
    let problem = report.problem(problem_id);
    let attempts: Vec<_> = report
        .submissions
        .iter()
        .filter(|submission| submission.problem == problem_id)
        .collect();

    // An upload's folders can be taken for several authors, each with an attempt that counts. Only
    // the best of those is used, so that the upload cannot earn the points several times.
    let lower_is_better = problem.is_some_and(|problem| problem.lower_is_better);
    let rank = |attempt: &SubmissionReport| attempt.attempt_rank(lower_is_better);
    let counted = attempts.iter().filter(|attempt| attempt.counted);
    let best = counted.reduce(|best, next| if rank(next) > rank(best) { next } else { best })?;

    let mut output = match Audience::Gradescope.withholding_notice(best) {
        Some(notice) => notice.to_owned(),
        None => plain_text::full_result(&Audience::Gradescope.redact(best, report)),
    };
    if is_unfinished {
        output += "Another program for this problem was not finished, and may score more.\n";
    } else if attempts.len() > 1 {
        let programs = pluralize(attempts.len(), "program");
        output += &format!("Of {programs} for this problem, this one counts.\n");
    }
    let mut test = json!({
        "name": test_name(report, problem_id),
        "score": best.score,
        "status": if best.verdict == Verdict::Accepted { "passed" } else { "failed" },
        "output": output,
        "visibility": "visible",
    });
    if let Some(max_score) = best.max_score {
        test["max_score"] = max_score.into();
    }
    Some(test)
}
