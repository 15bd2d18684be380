//! Suggests what to try next, after a grading in which something failed.

use std::collections::{BTreeMap, HashSet};

use crate::model::{Report, SubmissionReport, Verdict};
use crate::report::prompts;
use crate::report::text::{DIM, YELLOW, painted, sanitize};

/// A case is suspect only if this many authors got it wrong. Fewer could well all be mistaken.
const MIN_AUTHORS_TO_SUSPECT_CASE: usize = 3;

pub fn render(report: &Report) -> String {
    let submissions = &report.submissions;
    let mut text = hidden_data_hint(submissions) + &suspect_case_hints(submissions);
    for advice in prompts::advice(report) {
        text += &(painted(YELLOW, sanitize(&advice)) + "\n");
    }
    text
}

/// Mentions `--reveal` if a failure could not be shown, and `--explain` unless it was used.
fn hidden_data_hint(submissions: &[SubmissionReport]) -> String {
    let Some(submission) = submissions
        .iter()
        .find(|submission| first_failure_is_hidden(submission))
    else {
        return String::new();
    };
    let explain_hint = match submission.inputs_tried {
        None => " --explain looks for a small input that fails.",
        Some(_) => "",
    };
    let hint = format!("The data of hidden cases is left out; --reveal shows it.{explain_hint}");
    painted(DIM, hint) + "\n"
}

fn first_failure_is_hidden(submission: &SubmissionReport) -> bool {
    let Some(case) = submission.failed_cases().next() else {
        return false;
    };
    case.hidden && case.detail.is_none() && case.verdict != Verdict::JudgeError
}

/// Identifies a case among those of all problems.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct CaseId<'a> {
    problem: &'a str,
    name: &'a str,
}

/// Names, for each problem, the first case that nobody passed and several authors got wrong.
fn suspect_case_hints(submissions: &[SubmissionReport]) -> String {
    let mut passed = HashSet::new();
    let mut wrong_authors = BTreeMap::<CaseId, HashSet<&str>>::new();
    for submission in submissions {
        for case in &submission.cases {
            let id = CaseId {
                problem: &submission.problem,
                name: &case.name,
            };
            match case.verdict {
                Verdict::Accepted => {
                    passed.insert(id);
                }
                // The run printed the expected output after a prompt, so the case itself is not
                // suspect.
                _ if case.accepted_with.is_some() => {
                    passed.insert(id);
                }
                // An input that breaks the statement's format makes right programs crash.
                Verdict::WrongAnswer | Verdict::PresentationError | Verdict::RuntimeError => {
                    wrong_authors
                        .entry(id)
                        .or_default()
                        .insert(&submission.author);
                }
                _ => {}
            }
        }
    }

    let mut text = String::new();
    let mut hinted_problems = HashSet::new();
    for (case, authors) in wrong_authors {
        let count = authors.len();
        let is_suspect = count >= MIN_AUTHORS_TO_SUSPECT_CASE && !passed.contains(&case);
        if is_suspect && hinted_problems.insert(case.problem) {
            let name = sanitize(case.name);
            let problem = sanitize(case.problem);
            let warning = painted(YELLOW, format!("Nobody passed {name} of {problem}"));
            text += &format!(
                "{warning}, and {count} authors gave another answer or crashed.\n\
                 Check that its input follows the statement. `grader verify` checks its expected output.\n"
            );
        }
    }
    text
}
