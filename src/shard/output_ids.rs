//! Labels wrong outputs, so that a report says which of them are equal and nothing else about them.
//!
//! A whole report numbers the outputs of each case. Shards cannot agree on numbers, so a shard has
//! each output's digest, salted with a digest of all of its problem's cases and programs. So nobody
//! can check a guess at an output without all of the problem's files, including its hidden cases.

use std::collections::HashMap;

use super::digests;
use crate::model::{Problem, Report};

/// The number of hexadecimal digits in a shard's label.
const LABEL_DIGITS: usize = 16;

/// Gives the wrong outputs of a shard's `report` the labels that every other shard would give them.
pub fn label_outputs<'a>(report: &mut Report, problem_by_id: impl Fn(&str) -> Option<&'a Problem>) {
    if report.shard.is_none() {
        return;
    }
    let mut secrets = HashMap::new();
    for submission in &mut report.submissions {
        let id = &submission.problem;
        for case in &mut submission.cases {
            let Some(digest) = case.output_digest.take() else {
                continue;
            };
            let secret = secrets
                .entry(id.clone())
                .or_insert_with(|| digests::problem_secret(problem_by_id(id)?).ok());
            case.output_id = secret.as_ref().and_then(|secret| {
                let mut label = digests::digest(&(secret, &case.name, digest)).ok()?;
                label.truncate(LABEL_DIGITS);
                Some(label)
            });
        }
    }
}

/// Numbers the different wrong outputs of each case from 1, unless `report` is a shard.
pub(super) fn number_outputs(report: &mut Report) {
    if report.shard.is_some() {
        return;
    }
    let mut numbers_by_case = HashMap::<_, HashMap<String, usize>>::new();
    for submission in &mut report.submissions {
        for case in &mut submission.cases {
            let Some(label) = case.output_digest.take().or(case.output_id.take()) else {
                continue;
            };
            let numbers = numbers_by_case
                .entry((&submission.problem, &case.name))
                .or_default();
            let next_number = numbers.len() + 1;
            case.output_id = Some(numbers.entry(label).or_insert(next_number).to_string());
        }
    }
}
