//! Explains one failure in a screenful.

use super::diff;
use super::text::{BOLD, DIM, GREEN, RED, counted, painted, plain, style_of};
use crate::model::{Detail, Excerpt, SubmissionReport};

const OTHER_FAILURES_SHOWN: usize = 5;

pub fn render(submission: &SubmissionReport) -> String {
    let verdict = painted(style_of(submission.verdict), submission.verdict);
    let mut failures = submission.failed_cases();
    let first = failures.next();
    let place = first.map_or(String::new(), |case| format!(" on {}", plain(&case.name)));
    let mut text = format!(
        "{}: {verdict}{place}: {}\n",
        painted(BOLD, plain(&submission.path)),
        plain(&submission.reason)
    );
    if let Some(message) = &submission.compiler_message {
        text += &quoted("compiler", start_of(message));
    }
    if let Some(detail) = first.and_then(|case| case.detail.as_deref()) {
        text += &details(detail);
    }

    let mut others: Vec<_> = (failures.by_ref().take(OTHER_FAILURES_SHOWN))
        .map(|case| format!("{} {}", plain(&case.name), case.verdict))
        .collect();
    let unnamed = failures.count();
    others.extend((unnamed > 0).then(|| format!("and {}", counted(unnamed, "more case"))));
    if !others.is_empty() {
        text += &format!("  also fails: {}\n", others.join(", "));
    }
    text
}

fn details(detail: &Detail) -> String {
    let mut text = quoted("input", start_of(&detail.input));
    if let Some(both) = &detail.diff {
        let key = format!(
            "{} {}",
            painted(GREEN, "- expected"),
            painted(RED, "+ output")
        );
        text += &quoted(&key, diff::render(both));
    }
    if let Some(output) = &detail.output {
        text += &quoted("output", start_of(output));
    }
    if let Some(stderr) = &detail.stderr {
        let lines = ellipsis(stderr)
            .into_iter()
            .chain(stderr.text.lines().map(plain));
        text += &quoted("stderr", lines.collect());
    }
    text
}

fn start_of(excerpt: &Excerpt) -> Vec<String> {
    excerpt
        .text
        .lines()
        .map(plain)
        .chain(ellipsis(excerpt))
        .collect()
}

fn ellipsis(excerpt: &Excerpt) -> Option<String> {
    excerpt.truncated.then(|| painted(DIM, "…"))
}

/// The bar keeps quoted text from passing for a line of the report.
fn quoted(heading: &str, lines: Vec<String>) -> String {
    let bar = painted(DIM, "│");
    let note = if lines.is_empty() { " (empty)" } else { "" };
    let body = lines
        .iter()
        .map(|line| format!("  {bar} {line}").trim_end().to_owned() + "\n");
    format!("  {heading}{note}\n{}", body.collect::<String>())
}
