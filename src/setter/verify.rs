//! Checks a problem as a whole: its inputs, its outputs, its checker and its known solutions.

use std::mem;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use super::generated_list::LEFTOVER_ADVICE;
use super::solution_runs::{self, SolutionRuns, VerifyOptions};
use super::verification::{CaseSizes, CheckedSolution, UnreachedBound, Verification};
use super::{case_groups, claims, regen, scaffold, solutions, time_limit};
use crate::judge::{
    Abort, JudgeContext, MissedBound, PreparedProblem, Regenerate, SkippedValidator, build_ahead,
};
use crate::model::{Case, Problem, Verdict, Visibility};
use crate::problem::{HIDDEN_FOLDER, leftover_spec_message};

/// Checks `problem`. The result quotes a hidden case only if `options` reveal it. After an
/// interrupt, the result has what was found until then.
pub fn verify(
    judge: JudgeContext,
    problem: &Problem,
    options: VerifyOptions,
) -> Result<Verification, Abort> {
    if let Some(fault) = problem.tool_fault() {
        return Err(Abort::Fault(fault));
    }
    if judge.sandbox.is_cancelled() {
        return Err(Abort::Cancelled);
    }
    let interrupted = Mutex::default();
    let judge = JudgeContext {
        interrupted: Some(&interrupted),
        ..judge
    };
    let is_inferred = problem.inferred_time.is_some();
    let mut record = Verification {
        time_limit_ms: (!is_inferred).then(|| problem.limits.time_ms()),
        time_limit_inferred: is_inferred,
        faults: problem.solution_faults.clone(),
        ..Verification::default()
    };
    let result = check_problem(judge, problem, options, &mut record);
    // Stopping a program can look like a fault, so an error after an interrupt means nothing.
    if judge.sandbox.is_cancelled() {
        let mut running = interrupted.lock().unwrap_or_else(PoisonError::into_inner);
        record.interrupted = Some(Vec::from_iter(mem::take(&mut *running)));
        return Ok(record);
    }
    result.map(|()| record)
}

/// Adds each finding to `record` as soon as it is made.
fn check_problem(
    judge: JudgeContext,
    problem: &Problem,
    options: VerifyOptions,
    record: &mut Verification,
) -> Result<(), Abort> {
    build_ahead(judge, problem);
    let prepared = PreparedProblem::new(judge, problem, Regenerate::Nothing)?;
    prepared.require_readable_cases()?;
    record.cases = case_sizes(&prepared);
    record.groups = case_groups::of(problem);
    add_general_findings(&prepared, record);

    let visibility = options.visibility;
    let (inputs_checked, junk_faults) = rayon::join(
        || check_inputs(&prepared, visibility, record),
        || prepared.junk_output_faults(),
    );
    inputs_checked?;
    record.faults.extend(junk_faults?);
    check_answers(&prepared, visibility, record)?;
    let findings = prepared.run_validator_tests()?;
    record.faults.extend(findings.faults);
    record.notes.extend(findings.notes);
    if problem.is_native {
        record.faults.extend(outdated_files(judge, problem)?);
    }

    let prepared = prepared.with_inferred_time_limit()?;
    record.time_limit_ms = Some(prepared.limits.time_ms());
    check_solutions(&prepared, options, record)
}

fn case_sizes(prepared: &PreparedProblem) -> Vec<CaseSizes> {
    let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
    (prepared.problem.cases.iter().zip(prepared.case_paths()))
        .map(|(case, paths)| CaseSizes {
            name: case.name.clone(),
            hidden: case.hidden,
            input_bytes: size(&paths.input),
            answer_bytes: (!paths.answer_is_placeholder).then(|| size(&paths.answer)),
        })
        .collect()
}

/// Adds the faults and notes that are known without running a program.
fn add_general_findings(prepared: &PreparedProblem, record: &mut Verification) {
    let problem = prepared.problem;
    for solution in &problem.solutions {
        if let Some(cause) = claims::misplacement(solution, problem) {
            let fault = format!("solutions/{} is not run: {cause}", solution.name);
            record.faults.push(fault);
        }
    }
    record.faults.extend(problem.lost_cases_fault.clone());
    let notes = &mut record.notes;
    notes.extend(prepared.warnings.iter().cloned());
    for pair in prepared.duplicate_cases() {
        notes.push(format!(
            "{} has the same input as {}",
            pair.later.name, pair.first.name
        ));
    }
    notes.extend(leftover_spec_message(problem));
    if problem.is_native {
        notes.extend(note_on_missing_hidden_cases(problem));
        notes.extend(scaffold::note_on_unchanged_template(problem));
    }
}

fn check_inputs(
    prepared: &PreparedProblem,
    visibility: Visibility,
    record: &mut Verification,
) -> Result<(), Abort> {
    let problem = prepared.problem;
    let validation = prepared.validate()?;
    let spec_count = usize::from(problem.spec.is_some()) + problem.group_specs.len();
    record.validators = spec_count + problem.validators.len() - validation.skipped.len();
    for invalid in &validation.invalid {
        let fault = regen::describe_invalid_input(invalid, visibility);
        record.faults.push(fault);
    }
    (record.notes).extend(validation.skipped.iter().map(SkippedValidator::warning));
    let unreached = |missed: MissedBound| UnreachedBound {
        spec: missed.spec,
        line: missed.line,
        rule: missed.rule,
        bound: missed.description,
        nearest: missed.nearest.filter(|_| visibility == Visibility::All),
    };
    record.unreached_bounds = Vec::from_iter(validation.missed_bounds.into_iter().map(unreached));
    Ok(())
}

fn check_answers(
    prepared: &PreparedProblem,
    visibility: Visibility,
    record: &mut Verification,
) -> Result<(), Abort> {
    record.faults.extend(prepared.extract_faults()?);
    let problem = prepared.problem;
    if !problem.answer_is_output {
        return Ok(());
    }
    let may_be_hint = |case: &Case| case.hidden && problem.hidden_answers_may_be_hints;
    let rejected_hints = prepared.rejected_answer_faults(visibility, may_be_hint)?;
    record.notes.extend(note_on_hints(&rejected_hints));
    let faults = prepared.rejected_answer_faults(visibility, |case| !may_be_hint(case))?;
    if faults.is_empty() {
        return Ok(());
    }
    let is_empty = |case: &CaseSizes| case.answer_bytes.unwrap_or(0) == 0;
    if record.cases.iter().all(is_empty) {
        let note = "every answer is empty, so the answers are treated as placeholders that the checker need not accept";
        record.notes.push(note.into());
        return Ok(());
    }
    if faults.len() == problem.cases.len() && faults.len() > 1 && problem.is_native {
        let note = "if the answers are only hints for the checker, set `answer_is_output = false` in problem.toml";
        record.notes.push(note.into());
    }
    record.faults.extend(faults);
    Ok(())
}

/// One note for all the `rejections` of answers that the format allows to be only hints.
fn note_on_hints(rejections: &[String]) -> Option<String> {
    let (first, count) = (rejections.first()?, rejections.len());
    Some(format!(
        "the checker does not accept {count} of the hidden answers ({first}); the format allows that, but you can set `ans_is_output: true` in problem.yaml to make it an error"
    ))
}

fn check_solutions(
    prepared: &PreparedProblem,
    options: VerifyOptions,
    record: &mut Verification,
) -> Result<(), Abort> {
    let problem = prepared.problem;
    let all_runs = solution_runs::run_all(prepared, record, options)?;
    for (solution, runs) in &all_runs {
        let summary =
            (runs.as_ref()).map(|runs| solutions::summarize(problem, &record.groups, runs));
        let (result, not_run) = match summary {
            Ok((result, fault)) => {
                record.faults.extend(fault);
                (Some(result), None)
            }
            Err(reason) => (None, Some(reason.clone())),
        };
        record.solutions.push(CheckedSolution {
            name: solution.name.clone(),
            not_run,
            result,
        });
    }
    // What follows would be misleading if only some of the solutions were known.
    if prepared.judge.sandbox.is_cancelled() {
        return Err(Abort::Cancelled);
    }
    let finished = Vec::from_iter(all_runs.iter().flat_map(|(_, runs)| runs));
    record.suggested_time_limit = time_limit::suggest(prepared, &finished);
    record
        .notes
        .extend(note_on_missing_checker(problem, &finished));
    let is_right = |runs: &&SolutionRuns| {
        runs.solution.should_pass() || runs.report.verdict == Verdict::Accepted
    };
    if !finished.iter().any(is_right) {
        record
            .notes
            .push("no accepted solution was run, so nothing confirms that the expected outputs are correct".into());
        record.unchecked.push("no accepted solution was run");
    }
    let is_cut_short =
        |runs: &&SolutionRuns| (1..problem.cases.len()).contains(&runs.report.cases.len());
    if finished.iter().any(is_cut_short) {
        let note = "after a solution has timed out twice, its other slow cases are cut short; --all-cases runs them in full";
        record.notes.push(note.into());
        record.unchecked.push("some cases were cut short");
    }
    Ok(())
}

/// A fault for each file that `regen` would write or would report.
fn outdated_files(judge: JudgeContext, problem: &Problem) -> Result<Vec<String>, Abort> {
    let regenerated = regen::regenerate(judge, problem);
    let plan = match regenerated.and_then(|prepared| regen::compare_with_stored(&prepared)) {
        Ok(plan) => plan,
        Err(Abort::Fault(reason)) => return Ok(vec![reason]),
        Err(Abort::Cancelled) => return Err(Abort::Cancelled),
    };
    let mut faults = Vec::new();
    for change in &plan.changes {
        let state = if change.is_missing {
            "missing"
        } else {
            "stale"
        };
        faults.push(format!(
            "{} is {state}; run `grader regen`",
            change.path.display()
        ));
    }
    for orphan in &plan.orphans {
        faults.push(format!(
            "{} is orphaned; add its input, or remove it",
            orphan.display()
        ));
    }
    for leftover in &plan.generated_list.leftovers {
        let path = leftover.display();
        faults.push(format!("{path} is left over: {LEFTOVER_ADVICE}"));
    }
    Ok(faults)
}

fn note_on_missing_hidden_cases(problem: &Problem) -> Option<String> {
    problem.cases.iter().all(|case| !case.hidden).then(|| {
        format!(
            "there are no hidden cases, so printing the samples' answers gets AC; put inputs in {}, and run `grader regen`",
            problem.folder.join(HIDDEN_FOLDER).display()
        )
    })
}

/// A note if a right solution disagrees with the expected outputs.
fn note_on_missing_checker(problem: &Problem, all_runs: &[&SolutionRuns]) -> Option<String> {
    let disagrees = |runs: &&&SolutionRuns| {
        runs.solution.should_pass() && runs.report.verdict == Verdict::WrongAnswer
    };
    let name = &all_runs.iter().find(disagrees)?.solution.name;
    problem.kind.uses_builtin_comparison().then(|| {
        format!("if the answer of {name} is correct too, the problem needs a checker, or a tolerance if the answers are rounded numbers")
    })
}
