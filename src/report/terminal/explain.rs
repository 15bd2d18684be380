//! Explains one failure in a screenful.

use super::diff;
use crate::model::{Detail, Excerpt, SubmissionReport};
use crate::report::text::{
    BOLD, DIM, GREEN, RED, painted, pluralize, sanitize, score_out_of, style_of,
};

const OTHER_FAILURES_SHOWN: usize = 5;
const GROUPS_SHOWN: usize = 12;

pub fn render(submission: &SubmissionReport) -> String {
    let first = submission.case_to_explain();
    let mut failures = submission
        .failed_cases()
        .filter(|it| first.is_none_or(|first| first.name != it.name));
    let (verdict, reason) = first.map_or((submission.verdict, &submission.reason), |it| {
        (it.verdict, &it.reason)
    });
    let verdict = painted(style_of(verdict), verdict);
    let place = first.map_or(String::new(), |case| {
        format!(" on {}", sanitize(&case.name))
    });
    let mut text = format!(
        "{}: {verdict}{place}: {}\n",
        painted(BOLD, sanitize(&submission.path)),
        sanitize(reason)
    );
    if let Some(message) = &submission.compiler_message {
        text += &quoted("compiler", start_of(message));
    }
    if let Some(detail) = first.and_then(|case| case.detail.as_deref()) {
        text += &quoted("input", start_of(&detail.input));
        text += &details(detail);
    }

    let mut others: Vec<_> = (failures.by_ref().take(OTHER_FAILURES_SHOWN))
        .map(|case| format!("{} {}", sanitize(&case.name), case.verdict))
        .collect();
    let unnamed = failures.count();
    others.extend((unnamed > 0).then(|| format!("and {}", pluralize(unnamed, "more case"))));
    if !others.is_empty() {
        text += &format!("  also fails: {}\n", others.join(", "));
    }
    let groups = submission.groups.iter().take(GROUPS_SHOWN).map(|group| {
        let score = score_out_of(group.score, group.max_score);
        let state = if group.verdict.is_none() {
            " (not run)"
        } else {
            ""
        };
        format!("{} {score}{state}", sanitize(&group.name))
    });
    if submission.groups.len() > 1 {
        let more = if submission.groups.len() > GROUPS_SHOWN {
            ", …"
        } else {
            ""
        };
        text += &format!(
            "  groups: {}{more}\n",
            groups.collect::<Vec<_>>().join(", ")
        );
    }
    text
}

/// All but the input.
pub(in crate::report) fn details(detail: &Detail) -> String {
    let mut text = String::new();
    if let Some(output) = &detail.output {
        text += &quoted("output", start_of(output));
    }
    if let Some(both) = &detail.diff {
        let key = format!(
            "{} {}",
            painted(GREEN, "- expected"),
            painted(RED, "+ output")
        );
        text += &quoted(&key, diff::render(both));
    }
    if let Some(dialogue) = &detail.dialogue {
        text += &quoted("dialogue (> submission, < interactor)", end_of(dialogue));
    }
    // One line of it is the reason already.
    if let Some(message) = detail
        .checker_message
        .as_ref()
        .filter(|it| it.text.lines().count() > 1)
    {
        text += &quoted("checker", start_of(message));
    }
    if let Some(stderr) = &detail.stderr {
        text += &quoted("stderr", end_of(stderr));
    }
    text
}

fn end_of(excerpt: &Excerpt) -> Vec<String> {
    ellipsis(excerpt)
        .into_iter()
        .chain(excerpt.text.lines().map(sanitize))
        .collect()
}

pub(in crate::report) fn start_of(excerpt: &Excerpt) -> Vec<String> {
    let before = (excerpt.first_line > 1).then(|| painted(DIM, "…"));
    before
        .into_iter()
        .chain(excerpt.text.lines().map(sanitize))
        .chain(ellipsis(excerpt))
        .collect()
}

fn ellipsis(excerpt: &Excerpt) -> Option<String> {
    excerpt.truncated.then(|| painted(DIM, "…"))
}

/// The bar keeps quoted text from passing for a line of the report.
pub(in crate::report) fn quoted(heading: &str, lines: Vec<String>) -> String {
    let bar = painted(DIM, "│");
    let note = if lines.is_empty() { " (empty)" } else { "" };
    let body = lines
        .iter()
        .map(|line| format!("  {bar} {line}").trim_end().to_owned() + "\n");
    format!("  {heading}{note}\n{}", body.collect::<String>())
}
