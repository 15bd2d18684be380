//! Shows what `grader stress` found, and the cases that `--save` added.

use super::counterexample::{quote_input, verdict_and_reason};
use super::explain::{head_lines, quote, quote_outputs};
use super::table::{self, Cell};
use crate::files::display_name;
use crate::judge::CompileError;
use crate::model::{NowFailing, SavedCases, Verdict};
use crate::report::text::{
    BOLD, DIM, GREEN, RED, YELLOW, painted, pluralize, sanitize, verdict_style,
};
use crate::stress::{Found, Origin, SaveOutcome, SearchBudget, SearchResult, ShrinkOutcome};

const INFERRED_CASES_WARNING: &str = "The added input is inferred from the cases, and may break a rule of the statement. Read each new case, and delete it if it breaks a rule, because correct programs could fail it.";

/// Shows the result of searching for an input that the submission at `path` fails.
pub fn render(path: &str, search: &SearchResult, budget: SearchBudget) -> String {
    let path = painted(BOLD, sanitize(path));
    let Some(found) = &search.found else {
        return format!("{path}: {}\n", no_counterexample(search, budget));
    };
    let example = &found.counterexample;
    let mut text = format!("{path}: {}\n", verdict_and_reason(example));
    text += &quote_input(example, usize::MAX);
    if example.detail.dialogue.is_none() {
        text += &quote("expected", head_lines(&example.expected));
    }
    text += &quote_outputs(&example.detail);

    let mut footer = history(found, search.tried);
    if example.detail.input.truncated {
        footer += " --out DIR writes the whole input to a file.";
    }
    if example.inferred && example.detail.call.is_none() {
        footer +=
            "\n`grader spec ID` drafts an input.spec, in which you can rule out invalid inputs.";
    }
    text + &painted(DIM, footer) + "\n"
}

/// Says where a counterexample came from, and how far it was shrunk.
fn history(found: &Found, tried: u32) -> String {
    let seed = found.counterexample.seed;
    let (start, original_size) = match &found.origin {
        Origin::Generated { bytes } => (format!("Input {tried} of seed {seed}"), Some(*bytes)),
        Origin::ShownCase { name, bytes } => (format!("Case {}", sanitize(name)), Some(*bytes)),
        Origin::HiddenCase => ("A hidden case".into(), None),
        Origin::OtherSubmission => ("Another submission's counterexample".into(), None),
    };
    let from = original_size.map_or(String::new(), |bytes| format!("from {bytes} "));
    let sizes = format!("{from}to {}", pluralize(found.input.len(), "byte"));
    let shrinking = match found.shrunk {
        ShrinkOutcome::Complete | ShrinkOutcome::Stuck { .. }
            if original_size == Some(found.input.len()) =>
        {
            "could not be made shorter".into()
        }
        ShrinkOutcome::Complete | ShrinkOutcome::Stuck { .. } => format!("was shrunk {sizes}"),
        ShrinkOutcome::Partial => format!("was shrunk {sizes}, and might shrink further"),
        ShrinkOutcome::Skipped => {
            "was not shrunk, because the problem has no input.spec or validator".into()
        }
    };
    format!("{start} failed, and {shrinking}.")
}

/// Describes a search that has no counterexample to show.
fn no_counterexample(search: &SearchResult, budget: SearchBudget) -> String {
    let inputs = pluralize(search.tried as usize, "input");
    let seed = budget.seed;
    if search.failed_on_hidden_input {
        let outcome = painted(RED.bold(), "fails only on hidden cases");
        return format!("{outcome}, of {inputs} (seed {seed}); --reveal shows one");
    }
    let outcome = painted(GREEN.bold(), "no counterexample");
    let mut text = format!("{outcome} in {inputs} (seed {seed})");
    if search.ran_out_of_time {
        let seconds = budget.time.as_secs();
        text += &format!("; it stopped after {seconds} s, which --seconds sets");
    }
    text
}

/// Shows why the submission at `path` did not compile.
pub fn compile_error(path: &str, failure: &CompileError) -> String {
    let path = painted(BOLD, sanitize(path));
    let verdict = painted(verdict_style(Verdict::CompileError), Verdict::CompileError);
    let mut text = format!("{path}: {verdict}: {}\n", sanitize(&failure.reason));
    if let Some(message) = &failure.message {
        text += &quote("compiler", head_lines(message));
    }
    text
}

/// Says where the counterexample was saved, with a warning if an inferred one became a case.
pub fn saved(saved: &SaveOutcome, is_inferred: bool) -> String {
    let line = match saved {
        SaveOutcome::Written(input) => format!("Wrote {} and its .out", display_name(input)),
        SaveOutcome::Added(input) => {
            format!("Added {} and its .out to the cases", display_name(input))
        }
        SaveOutcome::AddedCall { table, name } => {
            format!(
                "Added the call to {} as {name}, with {name}.out",
                display_name(table)
            )
        }
        SaveOutcome::AlreadyACase(case) => {
            format!("Nothing was added: {case} has this input already")
        }
    };
    let mut text = sanitize(&line) + "\n";
    if is_inferred && matches!(saved, SaveOutcome::Added(_) | SaveOutcome::AddedCall { .. }) {
        text += &format!("{}\n", painted(YELLOW, INFERRED_CASES_WARNING));
    }
    text
}

/// The section on what `grade --stress --save` added to one problem, and on who now fails.
pub(super) fn saved_cases(saved: &SavedCases) -> String {
    let problem = sanitize(&saved.problem);
    let mut text = if saved.cases.is_empty() {
        format!("No case was added to {problem}, as none would catch an accepted submission.\n")
    } else {
        let heading = format!(
            "Added {} to {problem}, which {} would now fail",
            pluralize(saved.cases.len(), "case"),
            pluralize(saved.now_failing.len(), "accepted submission")
        );
        let mut text = painted(BOLD, heading) + "\n" + &failing_table(saved, &saved.now_failing);
        if !saved.may_lose_points.is_empty() {
            let submissions = pluralize(saved.may_lose_points.len(), "partly right submission");
            let heading = format!("{submissions} would fail a new case too, and may lose points");
            text +=
                &(painted(BOLD, heading) + "\n" + &failing_table(saved, &saved.may_lose_points));
        }
        if saved.cases.iter().any(|case| case.inferred) {
            text += &format!("{}\n", painted(YELLOW, INFERRED_CASES_WARNING));
        }
        text + "The marks of this run do not include the new cases. Grade again to apply them.\n"
    };
    for path in &saved.not_repeated {
        text += &format!(
            "No new case catches {}: it also passed its counterexample once, so it may be random or close to a limit.\n",
            sanitize(path)
        );
    }
    text
}

/// Each new case, with those of `submissions` for which it is the first new case that they fail.
fn failing_table(saved: &SavedCases, submissions: &[NowFailing]) -> String {
    let mut rows = vec![Vec::from(
        ["New case", "Author", "Submission"].map(Cell::heading),
    )];
    for (index, case) in saved.cases.iter().enumerate() {
        let mut label = case.path.as_str();
        for failing in submissions.iter().filter(|failing| failing.case == index) {
            rows.push(Vec::from(
                [label, &failing.author, &failing.path].map(Cell::new),
            ));
            label = "";
        }
    }
    table::render(&rows)
}
