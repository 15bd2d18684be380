//! Notices a stored answer that the reference no longer gives. That happens when someone edits an
//! input or the reference, and forgets `regen`. Right submissions would then lose marks.

use std::collections::HashSet;

use rayon::prelude::*;

use super::case_files::{CaseFileBuilder, Regenerate};
use super::{PreparedProblem, reference};
use crate::judge::error::Abort;
use crate::model::Case;

/// What the reference says of the stored answers, from the least to the most serious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum AnswerCheck {
    /// The reference agrees, or the problem has none that this machine can run.
    NoObjection,
    /// The reference does not compile, fails on a case, or contradicts a sample.
    UnreliableReference,
    Interrupted,
    Stale,
}

impl PreparedProblem<'_> {
    /// Runs the reference on those of the `failed` cases that have a stored answer. It must first
    /// agree with the samples. Its answers are cached.
    pub fn check_stored_answers(&self, failed: &HashSet<&str>) -> AnswerCheck {
        let problem = self.problem;
        let is_suspect =
            |case: &Case| !case.needs_reference() && failed.contains(case.name.as_str());
        // The toolchain is looked for last, since finding it can start a program.
        let is_checked = problem.is_native
            && self.checkers.kind.interactor().is_none()
            && problem.cases.iter().any(is_suspect)
            && (problem.reference.as_ref())
                .is_some_and(|source| self.judge.builder.require(&source.language).is_ok());
        if !is_checked {
            return AnswerCheck::NoObjection;
        }
        let Ok(builder) = CaseFileBuilder::new(problem, &self.checkers, Regenerate::Answers) else {
            return AnswerCheck::UnreliableReference;
        };
        let check = |index: usize, case: &Case| {
            let disagreement = (builder.build_case(index))
                .and_then(|generated| reference::disagreement(&self.checkers, case, &generated));
            match disagreement {
                Ok(None) => AnswerCheck::NoObjection,
                Ok(Some(_)) if case.hidden => AnswerCheck::Stale,
                Ok(Some(_)) | Err(Abort::Fault(_)) => AnswerCheck::UnreliableReference,
                Err(Abort::Cancelled) => AnswerCheck::Interrupted,
            }
        };
        let worst_of = |is_wanted: &(dyn Fn(&Case) -> bool + Sync)| {
            (problem.cases.par_iter().enumerate())
                .filter(|(_, case)| is_wanted(case))
                .map(|(index, case)| check(index, case))
                .reduce(|| AnswerCheck::NoObjection, Ord::max)
        };
        match worst_of(&|case| !case.hidden) {
            AnswerCheck::NoObjection => worst_of(&|case| case.hidden && is_suspect(case)),
            on_samples => on_samples,
        }
    }
}

/// The warning for a stale answer that `--against-reference` has replaced.
pub(super) fn warning(case: &Case) -> String {
    let path = case.answer.display();
    if case.inline_answer.is_some() {
        return format!(
            "{path} has an answer to {} that differs from the reference's; fix that answer or the reference",
            case.name
        );
    }
    let remedy = if case.hidden {
        "if the reference is right, run `grader regen`"
    } else {
        "a sample is official, so check the reference"
    };
    format!("{path} differs from the reference's output; {remedy}")
}
