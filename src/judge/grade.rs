//! Grades a list of submissions, in parallel and with results that do not depend on it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::case::Trial;
use super::data::CaseFiles;
use super::prepare::{Halt, Remake};
use super::{Judge, schedule};
use crate::language::BuildError;
use crate::model::{CaseReport, Problem, Submission, SubmissionReport, Verdict};

const MAX_SCORE: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Options {
    pub all_cases: bool,
    pub against_reference: bool,
    pub reveal: bool,
}

pub struct Entry {
    pub submission: Submission,
    pub expected: Vec<Verdict>,
}

pub enum Event {
    /// Some of the work is behind us: a build or a case counts 1, done or found needless.
    Advanced(u64),
    SubmissionDone,
}

pub struct Graded {
    /// In the order given, less any that an interrupt left unfinished.
    pub submissions: Vec<SubmissionReport>,
    pub warnings: Vec<String>,
}

struct Ready<'a> {
    problem: &'a Problem,
    files: Vec<CaseFiles>,
    warnings: Vec<String>,
}

/// `problems` has each entry's problem, or why it could not be loaded.
pub fn grade(
    judge: Judge,
    entries: &[Entry],
    problems: &BTreeMap<String, Result<Problem, Halt>>,
    options: Options,
    on_event: &(impl Fn(Event) + Sync),
) -> Graded {
    let prepared: BTreeMap<_, _> = (problems.par_iter())
        .map(|(id, loaded)| {
            let problem = loaded.as_ref().map_err(Halt::clone);
            (
                id,
                problem.and_then(|problem| make_ready(judge, problem, options)),
            )
        })
        .collect();
    let submissions = (entries.par_iter().with_max_len(1))
        .filter_map(|entry| {
            let ready = &prepared[&entry.submission.problem];
            let report = grade_one(judge, entry, ready, options, on_event)?;
            on_event(Event::SubmissionDone);
            Some(report)
        })
        .collect();
    let warnings = prepared
        .into_values()
        .flatten()
        .flat_map(|it| it.warnings)
        .collect();
    Graded {
        submissions,
        warnings,
    }
}

fn make_ready<'a>(judge: Judge, problem: &'a Problem, options: Options) -> Result<Ready<'a>, Halt> {
    let remake = if options.against_reference {
        Remake::Answers
    } else {
        Remake::Nothing
    };
    let files = judge.prepare(problem, remake)?;
    let mut warnings: Vec<_> = (problem.orphans.iter())
        .map(|it| {
            format!(
                "{} has no input, so it is not judged; add its .in file",
                it.display()
            )
        })
        .collect();
    for (case, made) in problem.cases.iter().zip(&files) {
        if made.contradiction(problem, case)?.is_some() {
            let remedy = match case.hidden {
                true => "if the reference is right, run `grader regen`",
                false => "a sample is official, so check the reference",
            };
            let path = case.answer.display();
            warnings.push(format!(
                "{path} differs from the reference's output; {remedy}"
            ));
        }
    }
    Ok(Ready {
        problem,
        files,
        warnings,
    })
}

/// `None` if it was interrupted.
fn grade_one(
    judge: Judge,
    entry: &Entry,
    ready: &Result<Ready, Halt>,
    options: Options,
    on_event: &(impl Fn(Event) + Sync),
) -> Option<SubmissionReport> {
    let ready = match ready {
        _ if judge.sandbox.is_cancelled() => return None,
        Ok(ready) => ready,
        Err(Halt::Fault(reason)) => return Some(entry.report(Verdict::JudgeError, reason)),
        Err(Halt::Cancelled) => return None,
    };
    let count = ready.files.len();
    let built = judge.builder.build(&entry.submission.source);
    on_event(Event::Advanced(if built.is_ok() {
        1
    } else {
        1 + count as u64
    }));
    let program = match built {
        Ok(program) => program,
        Err(BuildError::Cancelled) => return None,
        Err(BuildError::Fault(reason)) => return Some(entry.report(Verdict::JudgeError, &reason)),
        Err(BuildError::Rejected { reason, message }) => {
            return Some(SubmissionReport {
                compiler_message: message,
                ..entry.report(Verdict::CompileError, &reason)
            });
        }
    };

    let trial = Trial {
        sandbox: judge.sandbox,
        program: &program,
        problem: ready.problem,
        reveal: options.reveal,
    };
    let run_case = |index: usize| {
        let result = trial.run(&ready.problem.cases[index], &ready.files[index]);
        on_event(Event::Advanced(1));
        result
    };
    let failed = |case: &CaseReport| case.verdict != Verdict::Accepted;
    let stops = |case: &Option<_>| {
        case.as_ref()
            .is_none_or(|it| failed(it) && !options.all_cases)
    };
    let cases = schedule::in_order(count, run_case, stops);
    let cases: Vec<_> = cases.into_iter().collect::<Option<_>>()?;
    on_event(Event::Advanced((count - cases.len()) as u64));

    let report = match cases.iter().find(|case| failed(case)) {
        Some(first) => entry.report(first.verdict, &first.reason),
        None => entry.report(Verdict::Accepted, ""),
    };
    Some(SubmissionReport { cases, ..report })
}

impl Entry {
    fn report(&self, verdict: Verdict, reason: &str) -> SubmissionReport {
        let submission = &self.submission;
        SubmissionReport {
            path: submission.source.path.display().to_string(),
            author: submission.author.clone(),
            problem: submission.problem.clone(),
            language: submission.source.language.clone(),
            verdict,
            expected: self.expected.clone(),
            reason: reason.to_owned(),
            score: if verdict == Verdict::Accepted {
                MAX_SCORE
            } else {
                0.0
            },
            max_score: MAX_SCORE,
            compiler_message: None,
            cases: Vec::new(),
        }
    }
}
