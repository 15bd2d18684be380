//! Shows what `grader regen` changed in a problem, or would change.

use crate::report::text::{BOLD, GREEN, YELLOW, painted, pluralize, sanitize};
use crate::setter::generated_list::LEFTOVER_ADVICE;
use crate::setter::regen::RegenPlan;

/// `written` says whether the changes were made, or only looked for.
pub fn render(problem_id: &str, plan: &RegenPlan, written: bool) -> String {
    let mut text = String::new();
    for change in &plan.changes {
        let label = match (written, change.is_missing) {
            (true, true) => painted(GREEN, "created "),
            (true, false) => painted(GREEN, "updated "),
            (false, true) => painted(YELLOW, "missing "),
            (false, false) => painted(YELLOW, "stale   "),
        };
        let path = sanitize(&change.path.to_string_lossy());
        text += &format!("{label} {path}\n");
    }
    if written && plan.generated_list.has_changed() {
        let path = sanitize(&plan.generated_list.path.to_string_lossy());
        text += &format!("{} {path}\n", painted(GREEN, "recorded"));
    }
    for orphan in &plan.orphans {
        let label = painted(YELLOW, "orphaned");
        let path = sanitize(&orphan.to_string_lossy());
        text += &format!("{label} {path}: it has no input; add one, or remove it\n");
    }
    let leftovers = &plan.generated_list.leftovers;
    for leftover in leftovers {
        let label = painted(YELLOW, "leftover");
        let path = sanitize(&leftover.to_string_lossy());
        text += &format!("{label} {path}: {LEFTOVER_ADVICE}\n");
    }

    let files = pluralize(plan.changes.len(), "file");
    let mut outcome = match plan.changes.len() {
        0 if !plan.has_reference => {
            "no reference solution, so the expected outputs are unchanged".to_owned()
        }
        0 => "up to date".to_owned(),
        _ if written => format!("{files} written"),
        _ => format!("{files} out of date; run `grader regen`"),
    };
    if !plan.orphans.is_empty() {
        outcome += &format!("; {} orphaned", plan.orphans.len());
    }
    if !leftovers.is_empty() {
        outcome += &format!("; {} left over", leftovers.len());
    }
    let cases = pluralize(plan.case_count, "case");
    text + &format!(
        "{}: {cases}, {outcome}\n",
        painted(BOLD, sanitize(problem_id))
    )
}
