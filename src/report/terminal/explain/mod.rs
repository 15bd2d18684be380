//! Explains a submission's failure in about one screen of text.

pub(super) mod class;

use super::diff;
use crate::model::{CaseReport, Detail, Excerpt, GroupReport, SubmissionReport, TerminalText};
use crate::report::text::{
    BOLD, DIM, GREEN, RED, command_line, format_score_out_of, painted, pluralize, sanitize,
    verdict_style,
};
use crate::report::timeouts;

const MAX_OTHER_FAILURES: usize = 5;
const MAX_GROUPS: usize = 12;

/// Shows one failed case in full, then names the other failed cases and gives each group's score.
pub fn render(submission: &SubmissionReport) -> String {
    let case = submission.case_to_explain();
    let mut text = heading(submission, case);
    text += &finding(submission);
    if let Some(message) = &submission.compiler_message {
        text += &quote("compiler", head_lines(message));
    }
    if let Some(detail) = case.and_then(|case| case.detail.as_deref()) {
        text += &quote_inputs(detail);
        text += &quote_outputs(detail);
    }
    text += &compiler_warnings(submission);
    text += &other_failures(submission, case);
    text.extend(timeouts::cases_not_run(submission).map(|line| format!("  {}\n", sanitize(&line))));
    text + &group_scores(&submission.groups)
}

fn heading(submission: &SubmissionReport, case: Option<&CaseReport>) -> String {
    let verdict = case.map_or(submission.verdict, |case| case.verdict);
    let reason = case.map_or(&submission.reason, |case| &case.reason);
    let on_case = case.map_or(String::new(), |case| format!(" on {}", case_title(case)));
    format!(
        "{}: {}{on_case}: {}\n",
        painted(BOLD, sanitize(&submission.path)),
        painted(verdict_style(verdict), verdict),
        sanitize(reason)
    )
}

/// What the sanitizers found, in plain words and then, if the case may be shown, in their own.
fn finding(submission: &SubmissionReport) -> String {
    let Some(finding) = submission.finding() else {
        return String::new();
    };
    let plain_words = finding.to_string();
    let mut text = String::new();
    // Under `sanitize = true`, the finding is the reason, which the heading has.
    if submission
        .case_to_explain()
        .is_some_and(|case| !case.reason.contains(&plain_words))
    {
        text += &format!("  sanitizer: {}\n", painted(BOLD, sanitize(&plain_words)));
    }
    if let Some(message) = &finding.message {
        text += &format!("  {} {}\n", painted(DIM, "│"), sanitize(message));
    }
    text
}

fn compiler_warnings(submission: &SubmissionReport) -> String {
    if submission.compiler_warnings.is_empty() {
        return String::new();
    }
    let lines = submission.compiler_warnings.iter().map(|warning| {
        let text = sanitize(&format!("{}: {}", warning.location, warning.message));
        format!(
            "{text} {}",
            painted(DIM, sanitize(&format!("[{}]", warning.flag)))
        )
    });
    quote("compiler warnings", lines.collect())
}

/// The case's name, with its description if it has one.
fn case_title(case: &CaseReport) -> String {
    match &*case.description {
        "" => sanitize(&case.name),
        description => sanitize(&format!("{} ({description})", case.name)),
    }
}

fn other_failures(submission: &SubmissionReport, explained: Option<&CaseReport>) -> String {
    let others: Vec<_> = submission
        .failed_cases()
        .filter(|case| explained.is_none_or(|explained| explained.name != case.name))
        .collect();
    if others.is_empty() {
        return String::new();
    }
    let mut names: Vec<_> = others
        .iter()
        .take(MAX_OTHER_FAILURES)
        .map(|case| format!("{} {}", case_title(case), case.verdict))
        .collect();
    let omitted = others.len() - names.len();
    if omitted > 0 {
        names.push(format!("and {}", pluralize(omitted, "more case")));
    }
    format!("  also fails: {}\n", names.join(", "))
}

fn group_scores(groups: &[GroupReport]) -> String {
    if groups.len() <= 1 {
        return String::new();
    }
    let mut scores = Vec::new();
    for group in groups.iter().take(MAX_GROUPS) {
        let score = format_score_out_of(group.score, group.max_score);
        let note = match group.verdict {
            Some(_) => "",
            None => " (not run)",
        };
        scores.push(format!("{} {score}{note}", sanitize(&group.name)));
    }
    if groups.len() > MAX_GROUPS {
        scores.push("…".to_owned());
    }
    format!("  groups: {}\n", scores.join(", "))
}

/// Quotes what a run was given. An empty input is left out if the case gives something else.
fn quote_inputs(detail: &Detail) -> String {
    let mut text = String::new();
    if !detail.arguments.is_empty() {
        text += &quote("arguments", vec![command_line(&detail.arguments)]);
    }
    if let Some(call) = &detail.call {
        text += &quote("call", call.lines().map(sanitize).collect());
    }
    for file in &detail.files {
        text += &quote(
            &format!("file {}", sanitize(&file.name)),
            head_lines(&file.content),
        );
    }
    if text.is_empty() || !detail.input.text.is_empty() {
        text += &quote("input", head_lines(&detail.input));
    }
    text
}

/// Quotes everything that was recorded of a run except its input.
pub(super) fn quote_outputs(detail: &Detail) -> String {
    let mut text = String::new();
    if let Some(screen) = &detail.terminal {
        text += &quote(
            "in a terminal (typed input is in ‹ ›)",
            screen_lines(screen),
        );
    }
    if let Some(output) = &detail.output {
        text += &quote("output", head_lines(output));
    }
    if let Some(difference) = &detail.diff {
        let subject = detail
            .diff_of
            .as_ref()
            .map_or(String::new(), |name| sanitize(name) + ": ");
        let legend = format!(
            "{subject}{} {}",
            painted(GREEN, "- expected"),
            painted(RED, "+ output")
        );
        text += &quote(&legend, diff::render(difference));
    }
    if let Some(dialogue) = &detail.dialogue {
        text += &quote(
            "dialogue (> submission, < interactor)",
            tail_lines(dialogue),
        );
    }
    // A checker's message of one line has been shown already, as the reason.
    if let Some(message) = &detail.checker_message
        && message.text.lines().count() > 1
    {
        text += &quote("checker", head_lines(message));
    }
    if let Some(stderr) = &detail.stderr {
        text += &quote("stderr", tail_lines(stderr));
    }
    text
}

/// The lines of a terminal. Input is bracketed, because a report may be read without its colours.
fn screen_lines(screen: &[TerminalText]) -> Vec<String> {
    let mut text = String::new();
    for piece in screen {
        if piece.typed {
            let line = sanitize(piece.text.trim_end_matches('\n'));
            text += &(painted(BOLD, format!("‹{line}›")) + "\n");
        } else {
            let lines: Vec<_> = piece.text.split('\n').map(sanitize).collect();
            text += &lines.join("\n");
        }
    }
    text.lines().map(String::from).collect()
}

/// The lines of an excerpt from the start or the middle of a text, with `…` where lines are
/// missing.
pub(super) fn head_lines(excerpt: &Excerpt) -> Vec<String> {
    let mut lines = Vec::new();
    if excerpt.first_line > 1 {
        lines.push(painted(DIM, "…"));
    }
    lines.extend(excerpt.text.lines().map(sanitize));
    if excerpt.truncated {
        lines.push(painted(DIM, "…"));
    }
    lines
}

/// The lines of an excerpt from the end of a text, after `…` if earlier lines are missing.
fn tail_lines(excerpt: &Excerpt) -> Vec<String> {
    let mut lines = Vec::new();
    if excerpt.truncated {
        lines.push(painted(DIM, "…"));
    }
    lines.extend(excerpt.text.lines().map(sanitize));
    lines
}

/// Puts sanitized lines under a heading. A bar starts each line, so that quoted text cannot be
/// mistaken for a line of the report.
pub(super) fn quote(heading: &str, lines: Vec<String>) -> String {
    let bar = painted(DIM, "│");
    let note = if lines.is_empty() { " (empty)" } else { "" };
    let mut text = format!("  {heading}{note}\n");
    for line in lines {
        text += format!("  {bar} {line}").trim_end();
        text.push('\n');
    }
    text
}
