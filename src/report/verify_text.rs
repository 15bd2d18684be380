//! The words and figures that the terminal and the web page of `verify` have in common.

use super::text::pluralize;
use crate::setter::solution_runs::MEASURING_FACTOR;
use crate::setter::time_limit::TOO_SLOW_MARGIN;
use crate::setter::verification::{
    CaseGroup, CaseSizes, Margin, SolutionResult, Status, TimeLimitSuggestion, Verification,
};

/// Sums up a problem, as in "5 cases, 1 validator, time limit 2 s".
pub fn summary(verification: &Verification) -> String {
    let mut parts = Vec::new();
    if !verification.cases.is_empty() {
        parts.push(pluralize(verification.cases.len(), "case"));
        parts.push(pluralize(verification.validators, "validator"));
    }
    if let Some(limit_ms) = verification.time_limit_ms {
        parts.push(format!("time limit {} s", limit_ms / 1000.0));
        parts.extend(verification.time_limit_inferred.then(|| "inferred".into()));
    }
    parts.join(", ")
}

pub fn conclusion(verification: &Verification) -> String {
    match verification.status() {
        Status::Verified if verification.unchecked.is_empty() => "verified".into(),
        Status::Verified => format!("verified, but {}", verification.unchecked.join(", and ")),
        Status::Faulty => pluralize(verification.faults.len(), "fault"),
        Status::Incomplete => "could not be verified in full".into(),
        Status::Interrupted => "interrupted, not verified".into(),
    }
}

/// Seconds without their unit, as in "0.250", or ">3.000" for a run that was stopped.
pub fn seconds(cpu_ms: f64, at_least: bool) -> String {
    let sign = if at_least { ">" } else { "" };
    format!("{sign}{:.3}", cpu_ms / 1000.0)
}

/// The time of a solution's slowest case, as a percentage of its limit.
pub fn slowest_of_limit(result: &SolutionResult) -> Option<String> {
    let slowest = result.slowest.as_ref()?;
    let multiple = slowest.cpu_ms / result.time_limit_ms;
    // A run goes on for a moment after it has reached its bound.
    let multiple = multiple.min(MEASURING_FACTOR);
    Some(percent(multiple, slowest.at_least))
}

fn percent(multiple: f64, at_least: bool) -> String {
    match at_least {
        true => format!("over {:.0}%", (multiple * 100.0).floor()),
        false => format!("{:.0}%", (multiple * 100.0).ceil()),
    }
}

/// The suggested limit, and then a line for each of its margins.
pub fn suggestion_lines(suggestion: &TimeLimitSuggestion) -> Vec<String> {
    let describe = |margin: &Margin| {
        let run = &margin.run;
        format!(
            "{} of that limit, {} s, by {} on {}",
            percent(margin.of_limit, run.at_least),
            seconds(run.cpu_ms, run.at_least),
            margin.solution,
            run.case
        )
    };
    let mut lines = vec![
        format!(
            "suggested time limit: {} s",
            suggestion.time_limit_ms / 1000.0
        ),
        format!("slowest right run: {}", describe(&suggestion.right)),
    ];
    if let Some(too_slow) = &suggestion.too_slow {
        lines.push(format!("fastest too-slow solution: {}", describe(too_slow)));
        let wanted = percent(TOO_SLOW_MARGIN, false);
        match (suggestion.is_safe, too_slow.run.at_least) {
            (true, _) => {}
            (false, true) => lines.push(format!(
                "that solution should need {wanted} of the limit; set the suggested limit and verify again, so that it is timed for longer"
            )),
            (false, false) => lines.push(format!(
                "that solution should need {wanted} of the limit, so the limit does not separate the two safely; add harder cases"
            )),
        }
    }
    lines
}

/// A group's name as the heading of a column, without the folder that all hidden groups share.
pub fn short_name(group: &CaseGroup) -> &str {
    let name = &group.name;
    (name
        .strip_prefix("secret/")
        .or(name.strip_prefix("hidden/")))
    .unwrap_or(name)
}

/// The least and the greatest `size` among the cases of a group, as in "2 B to 1.5 MiB".
pub fn size_range(
    verification: &Verification,
    group: &CaseGroup,
    size: impl Fn(&CaseSizes) -> Option<u64>,
) -> String {
    let sizes = || (group.cases.iter()).filter_map(|&index| size(&verification.cases[index]));
    match (sizes().min().map(bytes), sizes().max().map(bytes)) {
        (Some(least), Some(greatest)) if least != greatest => format!("{least} to {greatest}"),
        (least, _) => least.unwrap_or_default(),
    }
}

pub fn bytes(count: u64) -> String {
    match count {
        ..1024 => format!("{count} B"),
        1024..0x10_0000 => format!("{:.1} KiB", count as f64 / 1024.0),
        _ => format!("{:.1} MiB", count as f64 / f64::from(1 << 20)),
    }
}
