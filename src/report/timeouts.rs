//! Says which cases `--max-timeouts` left out, and suggests that flag where it would save time.
//!
//! Nothing here is sanitized yet.

use super::text::{first_few, pluralize};
use crate::model::{Report, SubmissionReport, Verdict};

/// The flag is suggested only if it could save this much.
const MIN_SAVING_MS: f64 = 5000.0;

/// Gives "not run after 3 time-outs, and scored as failed: hidden/04, hidden/05".
pub fn cases_not_run(submission: &SubmissionReport) -> Option<String> {
    let names: Vec<_> = submission.not_run.iter().map(String::as_str).collect();
    let cases = submission.cases.iter();
    let timeouts = cases.filter(|case| case.verdict == Verdict::TimeLimitExceeded);
    (!names.is_empty()).then(|| {
        format!(
            "not run after {}, and scored as failed: {}",
            pluralize(timeouts.count(), "time-out"),
            first_few(&names)
        )
    })
}

/// A sentence for the teacher on what the flag did, or on what it would do.
pub fn summary(report: &Report) -> Option<String> {
    match report.max_timeouts {
        Some(limit) => effect(report, limit),
        None => suggestion(report),
    }
}

fn effect(report: &Report, limit: u32) -> Option<String> {
    let counts: Vec<_> = (report.submissions.iter())
        .map(|submission| submission.not_run.len())
        .filter(|&count| count > 0)
        .collect();
    (!counts.is_empty()).then(|| {
        format!(
            "--max-timeouts {limit} left {} of {} not run. Those cases are scored as failed.",
            pluralize(counts.iter().sum(), "case"),
            pluralize(counts.len(), "submission")
        )
    })
}

fn suggestion(report: &Report) -> Option<String> {
    let (mut all_ms, mut timeouts_ms, mut repeated_ms) = (0.0, 0.0, 0.0);
    for submission in &report.submissions {
        let mut has_timed_out = false;
        for case in submission.cases.iter().filter(|case| !case.cached) {
            all_ms += case.wall_ms;
            if case.verdict == Verdict::TimeLimitExceeded {
                timeouts_ms += case.wall_ms;
                repeated_ms += if has_timed_out { case.wall_ms } else { 0.0 };
                has_timed_out = true;
            }
        }
    }
    // The elapsed time includes the builds, and the sum of the cases' times allows for several jobs.
    let took_most = timeouts_ms > report.elapsed_ms.max(all_ms) / 2.0;
    (took_most && repeated_ms >= MIN_SAVING_MS).then(|| {
        "Time-outs took most of this run. With --max-timeouts N, a submission's other cases are not run after N time-outs, and score 0.".into()
    })
}
