//! Adds counterexamples to graded submissions. It changes no verdict.

use std::collections::BTreeMap;

use super::search::{Effort, Stress};
use crate::files::spelled;
use crate::judge::{Entry, Halt, Judge, Ready, Remake};
use crate::model::{Problem, Source, SubmissionReport, Verdict};

#[derive(Default)]
pub struct Remarks {
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// `reports` are those to try. `on_done` is called once for each, unless there is an interrupt.
pub fn explain(
    judge: Judge,
    reports: Vec<&mut SubmissionReport>,
    entries: &[Entry],
    problems: &BTreeMap<String, Result<Problem, Halt>>,
    effort: Effort,
    on_done: &dyn Fn(),
) -> Remarks {
    let sources: BTreeMap<_, _> = (entries.iter().map(|it| &it.submission))
        .map(|it| ((spelled(&it.source.path), it.problem.clone()), &it.source))
        .collect();
    let mut by_problem = BTreeMap::<_, Vec<_>>::new();
    for report in reports {
        if let Some(source) = sources.get(&(report.path.clone(), report.problem.clone())) {
            by_problem
                .entry(report.problem.clone())
                .or_default()
                .push((report, *source));
        }
    }
    let mut remarks = Remarks::default();
    for (id, submissions) in by_problem {
        let Some(Ok(problem)) = problems.get(&id) else {
            continue;
        };
        if let Some(lack) = Stress::lack(problem) {
            submissions.iter().for_each(|_| on_done());
            remarks
                .warnings
                .push(format!("no counterexamples for {id}: {lack}"));
            continue;
        }
        match of_problem(judge, problem, submissions, effort, on_done) {
            Ok(Remarks { warnings, errors }) => {
                remarks.warnings.extend(warnings);
                remarks.errors.extend(errors);
            }
            Err(Halt::Fault(reason)) => remarks.errors.push(format!(
                "the search for counterexamples to {id} stopped: {reason}"
            )),
            Err(Halt::Cancelled) => {
                // Every verdict may be in, so nothing else in a saved report would tell.
                let error = "the search for counterexamples was interrupted; grade again";
                remarks.errors.push(error.into());
                break;
            }
        }
    }
    remarks
}

/// One at a time, each on all cores, so that its time is its own.
fn of_problem(
    judge: Judge,
    problem: &Problem,
    submissions: Vec<(&mut SubmissionReport, &Source)>,
    effort: Effort,
    on_done: &dyn Fn(),
) -> Result<Remarks, Halt> {
    let ready = Ready::new(judge, problem, Remake::Nothing)?.with_time_limit()?;
    // Never with hidden inputs: a counterexample goes to its author.
    let stress = Stress::new(&ready, effort, false)?;
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for (report, source) in submissions {
        if let Ok(contender) = stress.oracle.contender(source)? {
            match stress.hunt(&contender, &|_| {}) {
                Ok(hunt) => {
                    report.inputs_tried = Some(hunt.tried);
                    report.counterexample = hunt.found.map(|it| Box::new(it.counterexample));
                }
                // The next submission may fail before the input at fault comes up.
                Err(Halt::Fault(reason)) => faults.entry(reason).or_default().push(&report.path),
                Err(Halt::Cancelled) => return Err(Halt::Cancelled),
            }
        }
        on_done();
    }
    let errors = faults.into_iter().map(|(reason, paths)| {
        let whose = match paths[..] {
            [only] => only.clone(),
            _ => format!("{} and {} more", paths[0], paths.len() - 1),
        };
        format!("the search for counterexamples to {whose} stopped: {reason}")
    });
    Ok(Remarks {
        warnings: stress.oracle.warnings.clone(),
        errors: errors.collect(),
    })
}

/// Whether there is a program to try, and reason to.
pub fn is_due(report: &SubmissionReport, tries_accepted: bool) -> bool {
    match report.verdict {
        Verdict::CompileError | Verdict::JudgeError => false,
        Verdict::Accepted => tries_accepted || report.failed_cases().next().is_some(),
        _ => true,
    }
}
