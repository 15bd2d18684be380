//! Shows the counterexamples that `--explain` and `--stress` found during a grading.

use super::explain::{head_lines, quote, quote_outputs};
use crate::model::{Counterexample, SavedCases, SubmissionReport};
use crate::report::text::{BOLD, DIM, RED, painted, pluralize, sanitize, verdict_style};

/// An input is cut to this many lines, because the report may cover a whole class.
const MAX_INPUT_LINES: usize = 25;

/// Ends the explanation of a failure with what the search for a counterexample found. The text is
/// empty if there was no search.
pub fn search_result(submission: &SubmissionReport) -> String {
    if let Some(example) = &submission.counterexample {
        format!(
            "  counterexample (seed {}): {}\n{}",
            example.seed,
            verdict_and_reason(example),
            quote_briefly(example)
        )
    } else if let Some(tried) = submission.inputs_tried {
        let inputs = pluralize(tried as usize, "input");
        format!("  no counterexample in {inputs}; `grader stress` tries more\n")
    } else {
        String::new()
    }
}

/// The section for a submission that passed every case but fails a generated input. The text is
/// empty for any other submission. `saved` is what `--save` added.
pub fn accepted_but_wrong(submission: &SubmissionReport, saved: &[SavedCases]) -> String {
    let Some(example) = submission.missed_by_cases() else {
        return String::new();
    };
    // Only the teacher can say whether an inferred input is valid.
    let (finding, condition) = match example.inferred {
        true => ("accepted, but may be wrong", "If that input is valid, the"),
        false => ("accepted, but wrong", "The"),
    };
    let mut text = format!(
        "{}: {}: {}\n{}",
        painted(BOLD, sanitize(&submission.path)),
        painted(RED.bold(), finding),
        verdict_and_reason(example),
        quote_briefly(example)
    );
    let problem = &submission.problem;
    if !saved.iter().any(|cases| cases.problem == *problem) {
        text += &format!(
            "  {condition} cases of {} have a hole: they miss this bug. `grader grade --stress --save` adds a case that catches it.\n",
            sanitize(problem)
        );
    }
    text
}

pub(super) fn verdict_and_reason(example: &Counterexample) -> String {
    let verdict = painted(verdict_style(example.verdict), example.verdict);
    format!("{verdict}: {}", sanitize(&example.reason))
}

/// Quotes the input or the call, up to `max_lines`, and says so if it was inferred.
pub(super) fn quote_input(example: &Counterexample, max_lines: usize) -> String {
    let (label, mut lines) = match &example.detail.call {
        Some(call) => ("call", call.lines().map(sanitize).collect()),
        None => ("input", head_lines(&example.detail.input)),
    };
    if lines.len() > max_lines {
        lines.truncate(max_lines);
        lines.push(painted(DIM, "…"));
    }
    if example.inferred {
        let note = "inferred from the cases; it may break a rule of the statement";
        return quote(&format!("{label} ({note})"), lines);
    }
    quote(label, lines)
}

fn quote_briefly(example: &Counterexample) -> String {
    let mut text = quote_input(example, MAX_INPUT_LINES);
    let mut detail = example.detail.clone();
    if detail.diff.is_some() && detail.diff_of.is_none() {
        // The diff already shows both the expected output and the actual one.
        detail.output = None;
    } else if detail.dialogue.is_none() {
        text += &quote("expected", head_lines(&example.expected));
    }
    text + &quote_outputs(&detail)
}
