//! What to try next, after a grading in which something failed.

use std::collections::{BTreeMap, HashSet};

use crate::model::{SubmissionReport, Verdict};
use crate::report::text::{DIM, YELLOW, painted, sanitize};

/// Fewer could well be all wrong on their own.
const AUTHORS_TO_DOUBT_A_CASE: usize = 3;

pub(in crate::report) fn render(submissions: &[SubmissionReport]) -> String {
    hidden_data(submissions) + &doubtful_cases(submissions)
}

fn hidden_data(submissions: &[SubmissionReport]) -> String {
    let mut in_the_dark = submissions.iter().filter(|it| {
        let first = it.failed_cases().next();
        first
            .is_some_and(|it| it.hidden && it.detail.is_none() && it.verdict != Verdict::JudgeError)
    });
    let explain = match in_the_dark.next().map(|it| it.inputs_tried) {
        None => return String::new(),
        Some(None) => " --explain looks for a small input that fails.",
        Some(Some(_)) => "",
    };
    painted(
        DIM,
        format!("The data of hidden cases is left out; --reveal shows it.{explain}"),
    ) + "\n"
}

/// For each problem, the first case on which all who got that far gave a wrong answer.
fn doubtful_cases(submissions: &[SubmissionReport]) -> String {
    let (mut passed, mut wrong) = (HashSet::new(), BTreeMap::<_, HashSet<_>>::new());
    for submission in submissions {
        for case in &submission.cases {
            let key = (&submission.problem, &case.name);
            match case.verdict {
                Verdict::Accepted => drop(passed.insert(key)),
                Verdict::WrongAnswer | Verdict::PresentationError => {
                    wrong.entry(key).or_default().insert(&submission.author);
                }
                _ => {}
            }
        }
    }
    let mut told = HashSet::new();
    wrong.retain(|key, authors| {
        authors.len() >= AUTHORS_TO_DOUBT_A_CASE && !passed.contains(key) && told.insert(key.0)
    });
    let line = |((problem, case), authors): ((&String, &String), HashSet<_>)| {
        let (problem, case, count) = (sanitize(problem), sanitize(case), authors.len());
        let doubt = painted(YELLOW, format!("Nobody passed {case} of {problem}"));
        format!(
            "{doubt}, and {count} authors gave another answer. `grader verify` checks the case against the reference.\n"
        )
    };
    wrong.into_iter().map(line).collect()
}
