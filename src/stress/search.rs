//! Searches for a counterexample to one submission. It starts from a case that the submission
//! failed, and if that gives nothing, tries generated inputs in order until one fails.

use std::time::Instant;

use super::from_cases::{CaseSearch, FailedCase};
use super::input_source::{InputError, InputSource};
use super::minimize::minimize_generated;
use super::result::{FailingInput, SearchResult};
use super::trial::{SearchEvent, Trial};
use crate::judge::{Abort, in_order};

/// Inputs are tried in batches of this size, which bounds the number of results in memory.
const BATCH_SIZE: u32 = 500;

/// What came of trying one generated input.
enum InputOutcome {
    Passed,
    Failed(Box<FailingInput>),
    FailedOnHiddenInput,
    /// There was no valid input to try, for the reason given.
    Skipped(String),
    OutOfTime,
}

pub fn search(trial: &Trial, failed_case: Option<&FailedCase>) -> Result<SearchResult, Abort> {
    let mut result = SearchResult::default();
    let deadline = || Instant::now() + trial.budget.time;
    let mut cases = failed_case.map(|case| CaseSearch::new(trial, case));
    // Each cut that still times out costs the whole time limit. Generated inputs start tiny, so
    // they find an endless loop with a single time-out.
    if let Some(cases) = &mut cases
        && !failed_case.is_some_and(FailedCase::is_timeout)
    {
        result.found = cases.run(deadline())?;
    }
    if result.found.is_none() {
        try_generated_inputs(trial, deadline(), &mut result)?;
    }
    if let Some(mut cases) = cases.filter(|_| result.found.is_none()) {
        // Generated inputs did not trigger the bug, so shrinking a case is the only way left to
        // show it. This last try gets twice the time.
        result.found = cases.run(deadline() + trial.budget.time)?;
        result.failed_on_hidden_input |= cases.failed_on_hidden_input;
    }
    Ok(result)
}

fn try_generated_inputs(
    trial: &Trial,
    deadline: Instant,
    result: &mut SearchResult,
) -> Result<(), Abort> {
    let try_in_time = |index: u32| {
        if index > 0 && Instant::now() > deadline {
            return Ok(InputOutcome::OutOfTime);
        }
        try_generated_input(trial, index).inspect(|_| (trial.on_event)(SearchEvent::InputTried))
    };
    let ends_search = |outcome: &_| {
        matches!(
            outcome,
            Err(_) | Ok(InputOutcome::Failed(_) | InputOutcome::OutOfTime)
        )
    };

    let mut last_skip_reason = String::new();
    for start in (0..trial.budget.inputs).step_by(BATCH_SIZE as usize) {
        let count = BATCH_SIZE.min(trial.budget.inputs - start) as usize;
        let outcomes = in_order(
            count,
            |offset| try_in_time(start + offset as u32),
            ends_search,
        );
        for (index, outcome) in (start..).zip(outcomes) {
            match outcome? {
                InputOutcome::Passed => result.tried += 1,
                InputOutcome::FailedOnHiddenInput => {
                    result.tried += 1;
                    result.failed_on_hidden_input = true;
                }
                InputOutcome::Skipped(reason) => last_skip_reason = reason,
                InputOutcome::OutOfTime => result.ran_out_of_time = true,
                InputOutcome::Failed(failure) => {
                    result.tried += 1;
                    result.found = Some(minimize_generated(trial, *failure, index)?);
                    return Ok(());
                }
            }
        }
        if result.tried == 0 {
            let problem = trial.problem;
            if let InputSource::Inferred(_) = trial.setup.input_source {
                result.nothing_inferred = (!result.ran_out_of_time).then_some(last_skip_reason);
                return Ok(());
            }
            let source = problem.spec.as_ref().unwrap_or(&problem.folder);
            return Err(Abort::Fault(format!(
                "{} gave no legal input: {last_skip_reason}; fix that error, or narrow the ranges in input.spec",
                source.display()
            )));
        }
        if result.ran_out_of_time {
            break;
        }
    }
    Ok(())
}

fn try_generated_input(trial: &Trial, index: u32) -> Result<InputOutcome, Abort> {
    let case = match trial.generated_case(index) {
        Ok(case) => case,
        Err(InputError::Invalid(reason)) => return Ok(InputOutcome::Skipped(reason)),
        Err(InputError::Abort(abort)) => return Err(abort),
    };
    Ok(match trial.failure_on(case)? {
        None => InputOutcome::Passed,
        Some(failure) if trial.setup.secrets.is_hidden_input(&failure.case.input) => {
            InputOutcome::FailedOnHiddenInput
        }
        Some(failure) => InputOutcome::Failed(Box::new(failure)),
    })
}
