//! Groups the submissions that fail in the same way, for the teacher.
//!
//! A group is described by a cause or by a case's name, and never by an output, so it shows no more
//! of a hidden case than its members' own reports do.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use crate::language::diagnostics;
use crate::model::{Mistake, SubmissionReport, Verdict};

/// With fewer failures than this, each is worth reading by itself, and none is grouped.
const MIN_FAILURES_TO_GROUP: usize = 10;

/// Two or more submissions to one problem that fail in the same way. Each is given by its position
/// in the report.
#[derive(Serialize)]
pub struct CommonMistake<'a> {
    pub problem: &'a str,
    /// What the members have in common.
    pub description: String,
    /// The verdicts of the members' failures. One cause can lead to several.
    pub verdicts: BTreeSet<Verdict>,
    pub members: Vec<usize>,
    /// The member whose report shows the most.
    pub example: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Failure<'a> {
    OnCase(Mistake<'a>),
    /// The compiler's first error, or else the reason why the source was refused.
    NotBuilt(&'a str),
}

/// Whether the submission failed a case or did not compile. A judge error does not count as a
/// failure.
pub fn has_failed(submission: &SubmissionReport) -> bool {
    match submission.verdict {
        Verdict::Accepted => submission.failed_cases().next().is_some(),
        Verdict::JudgeError => false,
        _ => true,
    }
}

/// The groups among `submissions`, largest first. A small class has none.
pub fn common_mistakes(submissions: &[SubmissionReport]) -> Vec<CommonMistake<'_>> {
    let failed: Vec<_> = (0..submissions.len())
        .filter(|&position| has_failed(&submissions[position]))
        .collect();
    if failed.len() < MIN_FAILURES_TO_GROUP {
        return Vec::new();
    }
    let mut members_by_failure = HashMap::<_, Vec<_>>::new();
    for position in failed {
        let submission = &submissions[position];
        if let Some(failure) = Failure::of(submission) {
            let key = (submission.problem.as_str(), failure);
            members_by_failure.entry(key).or_default().push(position);
        }
    }
    let mut groups = Vec::new();
    for ((problem, failure), members) in members_by_failure {
        let by_evidence = |position: &usize| evidence_rank(&submissions[*position]);
        let example = members.iter().copied().min_by_key(by_evidence);
        let Some(example) = example.filter(|_| members.len() > 1) else {
            continue;
        };
        let verdicts = members.iter().map(|&position| {
            let submission = &submissions[position];
            let case = submission.case_to_explain();
            case.map_or(submission.verdict, |case| case.verdict)
        });
        groups.push(CommonMistake {
            problem,
            description: failure.description(),
            verdicts: verdicts.collect(),
            members,
            example,
        });
    }
    groups.sort_by_key(|group| (Reverse(group.members.len()), group.members[0]));
    groups
}

/// Sorts first the submissions that make the best examples: those with an input to look at, and of
/// those the one with the shortest counterexample.
fn evidence_rank(submission: &SubmissionReport) -> impl Ord + use<> {
    let counterexample = submission.counterexample.as_ref();
    let input_size = counterexample.map(|example| example.detail.input.text.len());
    let case = submission.case_to_explain();
    let shows_case = case.is_some_and(|case| case.detail.is_some());
    (input_size.unwrap_or(usize::MAX), !shows_case)
}

impl<'a> Failure<'a> {
    fn of(submission: &'a SubmissionReport) -> Option<Self> {
        if submission.verdict != Verdict::CompileError {
            return submission.case_to_explain()?.mistake().map(Self::OnCase);
        }
        let error = match &submission.compiler_message {
            Some(message) => diagnostics::first_error_without_location(&message.text)?,
            None => &submission.reason,
        };
        Some(Self::NotBuilt(error))
    }

    fn description(self) -> String {
        match self {
            Self::NotBuilt(cause) | Self::OnCase(Mistake::Cause(cause)) => cause.to_owned(),
            Self::OnCase(Mistake::Output { case, .. }) => {
                format!("the same wrong output on {case}")
            }
            Self::OnCase(Mistake::Crash { case, reason }) => format!("{reason}, on {case}"),
            Self::OnCase(Mistake::Limit { case, verdict }) => {
                let resource = match verdict {
                    Verdict::TimeLimitExceeded => "time",
                    Verdict::MemoryLimitExceeded => "memory",
                    _ => "output",
                };
                format!("over the {resource} limit on {case}")
            }
        }
    }
}
