//! Shows what `grader regen` changed in a problem, or would change.

use crate::report::text::{BOLD, GREEN, YELLOW, painted, pluralize, sanitize};
use crate::setter::regen::Survey;

/// `written` says whether the changes were made, or only looked for.
pub fn render(problem_id: &str, survey: &Survey, written: bool) -> String {
    let mut text = String::new();
    for change in &survey.changes {
        let label = match (written, change.missing) {
            (true, true) => painted(GREEN, "created "),
            (true, false) => painted(GREEN, "updated "),
            (false, true) => painted(YELLOW, "missing "),
            (false, false) => painted(YELLOW, "stale   "),
        };
        let path = sanitize(&change.path.to_string_lossy());
        text += &format!("{label} {path}\n");
    }
    for orphan in &survey.orphans {
        let label = painted(YELLOW, "orphaned");
        let path = sanitize(&orphan.to_string_lossy());
        text += &format!("{label} {path}: it has no input; add one, or remove it\n");
    }

    let files = pluralize(survey.changes.len(), "file");
    let mut outcome = match survey.changes.len() {
        0 if !survey.has_reference => "no reference, so the outputs stay as they are".to_owned(),
        0 => "up to date".to_owned(),
        _ if written => format!("{files} written"),
        _ => format!("{files} out of date; run `grader regen`"),
    };
    if !survey.orphans.is_empty() {
        outcome += &format!("; {} orphaned", survey.orphans.len());
    }
    let cases = pluralize(survey.cases, "case");
    text + &format!(
        "{}: {cases}, {outcome}\n",
        painted(BOLD, sanitize(problem_id))
    )
}
