//! `grade --stress --save`: adds a few cases that catch the accepted submissions for which the
//! search found a counterexample, and finds out who fails the new cases.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::plan::GradePlan;
use super::workspace::Workspace;
use crate::files::display_name;
use crate::judge::Abort;
use crate::model::{NowFailing, Problem, SavedCase, SavedCases, Submission};
use crate::stress::{
    CounterexampleWriter, Found, SaveOutcome, SearchError, Searcher, input_key, small_cover,
};

/// Fails unless cases can be added to every problem, so that a mistake shows before the grading.
pub fn require_savable(plan: &GradePlan, workspace: &Workspace) -> Result<()> {
    ensure!(
        !workspace.has_bundled_problems(),
        "--save adds cases to a workspace's problems, and there is no workspace here; make one with `grader init`"
    );
    for problem in plan.problems() {
        ensure!(
            problem.is_native,
            "--save can add cases only to a problem in the grader's own format, and {} is in another format; grade it without --save",
            problem.folder.display()
        );
        CounterexampleWriter::among_cases(problem)?;
    }
    Ok(())
}

/// A submission that passed every case, with its counterexample if it has one.
pub struct Accepted<'s, 'a> {
    pub submission: &'s Submission,
    pub found: Option<&'a Found>,
}

/// The cases to add to one problem.
pub struct NewCases<'a> {
    examples: Vec<&'a Found>,
    now_failing: Vec<NowFailing>,
    may_lose_points: Vec<NowFailing>,
    not_repeated: Vec<String>,
}

impl<'a> NewCases<'a> {
    /// Does all the running, so that an interrupt or a fault leaves the problem as it was.
    /// `partly_right` are the submissions that fail a case and still have points.
    pub fn choose(
        searcher: &Searcher,
        accepted: &[Accepted<'_, 'a>],
        partly_right: &[&Submission],
    ) -> Result<Self, Abort> {
        // A program that uses random numbers may pass a sample and then fail on the same input in
        // the search. Such an input is a case already.
        let mut seen = HashSet::new();
        for sample in searcher.oracle.stored_inputs(|case| !case.hidden) {
            seen.insert(input_key(&sample?.bytes));
        }
        let mut candidates = Vec::from_iter(accepted.iter().filter_map(|program| program.found));
        candidates.retain(|found| seen.insert(input_key(&found.input)));
        candidates.sort_by_key(|found| found.input.len());

        let mut failures = Vec::new();
        for exposed in accepted.iter().filter(|program| program.found.is_some()) {
            failures.push(fails_on_each(searcher, exposed.submission, &candidates)?);
        }
        let chosen = small_cover(&failures, candidates.len());
        let mut new_cases = Self {
            examples: chosen.iter().map(|&index| candidates[index]).collect(),
            now_failing: Vec::new(),
            may_lose_points: Vec::new(),
            not_repeated: Vec::new(),
        };

        let mut failures = failures.into_iter();
        for Accepted { submission, found } in accepted {
            let fails_new_case = match found.and_then(|_| failures.next()) {
                Some(fails) => chosen.iter().map(|&index| fails[index]).collect(),
                // A submission without a counterexample of its own may still fail on another
                // submission's.
                None => fails_on_each(searcher, submission, &new_cases.examples)?,
            };
            match first_failure(submission, &fails_new_case) {
                Some(failing) => new_cases.now_failing.push(failing),
                None if found.is_some() => {
                    let path = display_name(&submission.source.path);
                    new_cases.not_repeated.push(path);
                }
                None => {}
            }
        }
        for submission in partly_right {
            let fails_new_case = fails_on_each(searcher, submission, &new_cases.examples)?;
            let failing = first_failure(submission, &fails_new_case);
            new_cases.may_lose_points.extend(failing);
        }
        Ok(new_cases)
    }

    /// Whether one of the new cases has the input of `found`.
    pub fn contains(&self, found: &Found) -> bool {
        let key = input_key(&found.input);
        (self.examples.iter()).any(|example| input_key(&example.input) == key)
    }

    pub fn save(
        self,
        id: &str,
        problem: &Problem,
        searcher: &Searcher,
    ) -> Result<SavedCases, Abort> {
        let mut cases = Vec::new();
        for found in self.examples {
            let writer = CounterexampleWriter::among_cases(problem)?;
            let path = match writer.save(found, &searcher.oracle)? {
                SaveOutcome::Added(path) | SaveOutcome::Written(path) => display_name(&path),
                SaveOutcome::AddedCall { table, name } => {
                    format!("{name} in {}", display_name(&table))
                }
                SaveOutcome::AlreadyACase(case) => {
                    return Err(Abort::Fault(format!(
                        "{case} was changed during the search; grade again"
                    )));
                }
            };
            cases.push(SavedCase {
                path,
                inferred: found.counterexample.inferred,
            });
        }
        Ok(SavedCases {
            problem: id.to_owned(),
            cases,
            now_failing: self.now_failing,
            may_lose_points: self.may_lose_points,
            not_repeated: self.not_repeated,
        })
    }
}

fn first_failure(submission: &Submission, fails_new_case: &[bool]) -> Option<NowFailing> {
    Some(NowFailing {
        case: fails_new_case.iter().position(|&fails| fails)?,
        path: display_name(&submission.source.path),
        author: submission.author.name.clone(),
    })
}

fn fails_on_each(
    searcher: &Searcher,
    submission: &Submission,
    examples: &[&Found],
) -> Result<Vec<bool>, Abort> {
    if examples.is_empty() {
        return Ok(Vec::new());
    }
    let subject = searcher.subject(&submission.source);
    subject
        .fails_on_each(examples)
        .map_err(|error| match error {
            SearchError::Setup(abort) | SearchError::Abort(abort) => abort,
            SearchError::CompileError(_) => Abort::Fault(format!(
                "{} no longer compiles; grade again",
                display_name(&submission.source.path)
            )),
        })
}
