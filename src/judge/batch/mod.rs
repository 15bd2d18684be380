//! Prepares the problems that a list of submissions needs, and grades the list.

pub mod attempts;
pub mod plan;
pub mod run;
pub mod solutions;

use std::collections::BTreeMap;

use rayon::prelude::*;

use self::plan::GradeItem;
pub use self::run::{Event, Options};
use super::context::JudgeContext;
use super::error::Abort;
use super::prepare::PreparedProblem;
use super::prepare::case_files::Regenerate;
use crate::model::{Problem, ProblemReport, SubmissionReport};

pub struct Graded {
    /// In the order given, less any that an interrupt left unfinished.
    pub submissions: Vec<SubmissionReport>,
    /// Those that could be prepared, without their titles and statements.
    pub problems: Vec<ProblemReport>,
    pub warnings: Vec<String>,
}

/// `problems` has each entry's problem, or why it could not be loaded.
pub fn grade(
    judge: JudgeContext,
    items: &[GradeItem],
    problems: &BTreeMap<String, Result<Problem, Abort>>,
    options: Options,
    on_event: &(dyn Fn(Event) + Sync),
) -> Graded {
    let regenerate = match options.against_reference {
        true => Regenerate::Answers,
        false => Regenerate::Nothing,
    };
    let ready: Vec<_> = (problems.par_iter())
        .map(|(id, loaded)| {
            let problem = loaded.as_ref().map_err(Abort::clone);
            (
                &**id,
                problem.and_then(|it| {
                    PreparedProblem::new(judge, it, regenerate)?.with_inferred_time_limit()
                }),
            )
        })
        .collect();
    let problems = ready
        .iter()
        .map(|(id, ready)| (*id, ready.as_ref()))
        .collect();
    Graded {
        submissions: run::grade(judge, items, &problems, options, on_event),
        problems: (problems.iter())
            .filter_map(|(id, ready)| {
                let ready = ready.ok()?;
                Some(ProblemReport {
                    id: (*id).to_owned(),
                    title: String::new(),
                    statements: Vec::new(),
                    time_limit_ms: ready.limits.time_ms(),
                    memory_limit_kib: ready.limits.memory_kib(),
                    max_score: super::score::max_score(ready.problem),
                    lower_is_better: ready
                        .problem
                        .scoring
                        .as_ref()
                        .is_some_and(|scoring| scoring.lower_is_better),
                    cases: ready.cases.len(),
                })
            })
            .collect(),
        warnings: (ready
            .iter()
            .flat_map(|it| &it.1)
            .flat_map(|it| it.warnings.clone()))
        .collect(),
    }
}
