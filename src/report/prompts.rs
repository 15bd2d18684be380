//! Tells the teacher which setting would accept the submissions that fail only by their prompts.

use std::collections::BTreeMap;

use super::text::pluralize;
use crate::model::{Report, Setting, SubmissionReport};

/// A problem's submissions that fail only by their prompts or labels.
struct Tally {
    setting: Setting,
    count: usize,
    /// How many of them were not run on every case.
    partly_run_count: usize,
}

/// A few sentences for each problem that has such submissions. They are not sanitized.
pub fn advice(report: &Report) -> Vec<String> {
    let case_counts: BTreeMap<_, _> = report
        .problems
        .iter()
        .map(|problem| (&problem.id, problem.cases))
        .collect();
    let mut tallies = BTreeMap::new();
    for submission in &report.submissions {
        let Some(setting) = accepting_setting(submission) else {
            continue;
        };
        let tally = tallies.entry(&submission.problem).or_insert(Tally {
            setting,
            count: 0,
            partly_run_count: 0,
        });
        let ran_every_case = case_counts.get(&submission.problem) == Some(&submission.cases.len());
        tally.count += 1;
        tally.partly_run_count += usize::from(!ran_every_case);
    }
    tallies
        .iter()
        .map(|(problem, tally)| describe(problem, tally))
        .collect()
}

/// The setting that accepts every case that the submission failed. A submission that is meant to
/// fail has none.
fn accepting_setting(submission: &SubmissionReport) -> Option<Setting> {
    let mut settings = submission.failed_cases().map(|case| case.accepted_with);
    let first = settings.next()??;
    (!submission.is_as_expected() && settings.all(|setting| setting == Some(first)))
        .then_some(first)
}

fn describe(problem: &str, tally: &Tally) -> String {
    let line = match tally.setting {
        Setting::CompareEnds => "compare = \"ends\"",
    };
    let submissions = pluralize(tally.count, "submission");
    let finding = format!(
        "{submissions} to {problem} failed only by printing prompts, labels or other text before the answer"
    );
    match tally.partly_run_count {
        0 => format!("{finding}. `{line}` in problem.toml would accept that."),
        count => format!(
            "{finding}, on the cases that were run. `{line}` in problem.toml would accept that. The grading of {count} of them stopped early, so they may fail a later case; --all-cases runs the rest."
        ),
    }
}
