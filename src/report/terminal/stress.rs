//! What `grader stress` found, and the counterexamples of a grading.

use super::explain::{details, quoted, start_of};
use crate::files::display_name;
use crate::judge::Uncompiled;
use crate::model::{Counterexample, Detail, SubmissionReport, Verdict};
use crate::report::text::{BOLD, DIM, GREEN, RED, painted, pluralize, sanitize, style_of};
use crate::stress::{Kept, SearchBudget, SearchResult, Shrunk};

/// Of an input, in the report of a whole class.
const BRIEF_LINES: usize = 25;

pub fn render(path: &str, hunt: &SearchResult, effort: SearchBudget) -> String {
    let (path, tried) = (
        painted(BOLD, sanitize(path)),
        pluralize(hunt.tried as usize, "input"),
    );
    let Some(found) = &hunt.found else {
        if hunt.failed_in_secret {
            let fails = painted(RED.bold(), "fails only on hidden cases");
            return format!(
                "{path}: {fails}, of {tried} (seed {}); --reveal shows one\n",
                effort.seed
            );
        }
        let why = match hunt.ran_out_of_time {
            true => format!(
                "; it stopped after {} s, which --seconds sets",
                effort.time.as_secs()
            ),
            false => String::new(),
        };
        let nothing = painted(GREEN.bold(), "no counterexample");
        return format!("{path}: {nothing} in {tried} (seed {}){why}\n", effort.seed);
    };
    let example = &found.counterexample;
    let mut text = format!("{path}: {}\n", ruling(example));
    text += &quoted("input", start_of(&example.detail.input));
    if example.detail.dialogue.is_none() {
        text += &quoted("expected", start_of(&example.expected));
    }
    let sizes = format!(
        "from {} to {}",
        found.first_bytes,
        pluralize(found.input.len(), "byte")
    );
    let shrunk = match found.shrunk {
        Shrunk::Fully if found.first_bytes == found.input.len() => "could be no shorter".into(),
        Shrunk::Fully => format!("was shrunk {sizes}"),
        Shrunk::Partly => format!("was shrunk {sizes}, and might go further"),
        Shrunk::Not => "was not shrunk, for want of an input.spec or a validator".into(),
    };
    let whole = if example.detail.input.truncated {
        " --out DIR writes all of it."
    } else {
        ""
    };
    text + &details(&example.detail)
        + &painted(
            DIM,
            format!(
                "Input {} of seed {} failed, and {shrunk}.{whole}",
                hunt.tried, example.seed
            ),
        )
        + "\n"
}

pub fn uncompiled(path: &str, uncompiled: &Uncompiled) -> String {
    let verdict = painted(style_of(Verdict::CompileError), Verdict::CompileError);
    let message = uncompiled
        .message
        .as_ref()
        .map(|it| quoted("compiler", start_of(it)));
    format!(
        "{}: {verdict}: {}\n{}",
        painted(BOLD, sanitize(path)),
        sanitize(&uncompiled.reason),
        message.unwrap_or_default()
    )
}

pub fn kept(kept: &Kept) -> String {
    let line = match kept {
        Kept::Written(input) => format!("Wrote {} and its .out", display_name(input)),
        Kept::Added(input) => format!("Added {} and its .out to the cases", display_name(input)),
        Kept::Known(case) => format!("Nothing was added: {case} has this input already"),
    };
    sanitize(&line) + "\n"
}

/// The end of a failing submission's explanation, where one was looked for.
pub(in crate::report) fn attached(submission: &SubmissionReport) -> String {
    match (&submission.counterexample, submission.inputs_tried) {
        (Some(example), _) => format!(
            "  counterexample (seed {}): {}\n{}",
            example.seed,
            ruling(example),
            brief(example)
        ),
        (None, Some(tried)) => format!(
            "  no counterexample in {}; `grader stress` tries more\n",
            pluralize(tried as usize, "input")
        ),
        (None, None) => String::new(),
    }
}

/// For a submission that passed every case and is wrong.
pub(in crate::report) fn hole(submission: &SubmissionReport) -> String {
    let Some(example) = submission.missed_by_cases() else {
        return String::new();
    };
    format!(
        "{}: {}: {}\n{}  The cases of {} have a hole. `grader stress --save --seed {}` on this submission closes it.\n",
        painted(BOLD, sanitize(&submission.path)),
        painted(RED.bold(), "accepted, but wrong"),
        ruling(example),
        brief(example),
        sanitize(&submission.problem),
        example.seed
    )
}

fn ruling(example: &Counterexample) -> String {
    format!(
        "{}: {}",
        painted(style_of(example.verdict), example.verdict),
        sanitize(&example.reason)
    )
}

/// A diff shows both outputs already.
fn brief(example: &Counterexample) -> String {
    let mut input = start_of(&example.detail.input);
    if input.len() > BRIEF_LINES {
        input.splice(BRIEF_LINES.., [painted(DIM, "…")]);
    }
    let mut text = quoted("input", input);
    let Detail {
        diff,
        dialogue,
        output,
        ..
    } = &example.detail;
    if diff.is_none() && dialogue.is_none() {
        text += &quoted("expected", start_of(&example.expected));
    }
    let output = output.clone().filter(|_| diff.is_none());
    text + &details(&Detail {
        output,
        ..example.detail.clone()
    })
}
