//! Adds counterexamples to graded submissions. It changes no verdict.

use std::collections::BTreeMap;

use super::search::{SearchBudget, Searcher};
use crate::files::display_name;
use crate::judge::{Abort, BuildOutcome, GradeItem, JudgeContext, PreparedProblem, Regenerate};
use crate::model::{Problem, Source, SubmissionReport, Verdict, Visibility};

#[derive(Default)]
pub struct Remarks {
    pub warnings: Vec<String>,
    pub errors: Vec<String>,
}

/// `reports` are those to try. `on_done` is called once for each, unless there is an interrupt.
pub fn explain(
    judge: JudgeContext,
    reports: Vec<&mut SubmissionReport>,
    items: &[GradeItem],
    problems: &BTreeMap<String, Result<Problem, Abort>>,
    effort: SearchBudget,
    on_done: &dyn Fn(),
) -> Remarks {
    let sources: BTreeMap<_, _> = (items.iter().map(|it| &it.submission))
        .map(|it| {
            (
                (display_name(&it.source.path), it.problem.clone()),
                &it.source,
            )
        })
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
        if let Some(missing_requirement) = Searcher::missing_requirement(problem) {
            submissions.iter().for_each(|_| on_done());
            remarks.warnings.push(format!(
                "no counterexamples for {id}: {missing_requirement}"
            ));
            continue;
        }
        match of_problem(judge, problem, submissions, effort, on_done) {
            Ok(Remarks { warnings, errors }) => {
                remarks.warnings.extend(warnings);
                remarks.errors.extend(errors);
            }
            Err(Abort::Fault(reason)) => remarks.errors.push(format!(
                "the search for counterexamples to {id} stopped: {reason}"
            )),
            Err(Abort::Cancelled) => {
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
    judge: JudgeContext,
    problem: &Problem,
    submissions: Vec<(&mut SubmissionReport, &Source)>,
    effort: SearchBudget,
    on_done: &dyn Fn(),
) -> Result<Remarks, Abort> {
    let ready =
        PreparedProblem::new(judge, problem, Regenerate::Nothing)?.with_inferred_time_limit()?;
    // Never with hidden inputs: a counterexample goes to its author.
    let stress = Searcher::new(&ready, effort, Visibility::SamplesOnly)?;
    let mut faults = BTreeMap::<_, Vec<_>>::new();
    for (report, source) in submissions {
        if let BuildOutcome::Built(contender) = stress.oracle.build_submission(source)? {
            match stress.search(&contender, &|_| {}) {
                Ok(hunt) => {
                    report.inputs_tried = Some(hunt.tried);
                    report.counterexample = hunt.found.map(|it| Box::new(it.counterexample));
                }
                // The next submission may fail before the input at fault comes up.
                Err(Abort::Fault(reason)) => faults.entry(reason).or_default().push(&report.path),
                Err(Abort::Cancelled) => return Err(Abort::Cancelled),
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
