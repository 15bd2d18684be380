//! Grades a list of submissions, in parallel and with results that do not depend on it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::attempts::{self, Counted};
use super::case::Trial;
use super::plan::{self, Entry, Planned, Task};
use super::prepare::{Halt, Remake};
use super::results::{Prepared, Results};
use super::{Judge, schedule};
use crate::language::{BuildError, Draft, Program};
use crate::model::{CaseReport, Problem, SubmissionReport, Verdict};

#[derive(Clone, Copy)]
pub struct Options {
    pub all_cases: bool,
    pub against_reference: bool,
    pub reveal: bool,
    pub counted: Counted,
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
    cases: Vec<Prepared<'a>>,
    warnings: Vec<String>,
}

/// `problems` has each entry's problem, or why it could not be loaded.
pub fn grade(
    judge: Judge,
    entries: &[Entry],
    problems: &BTreeMap<String, Result<Problem, Halt>>,
    options: Options,
    on_event: &(dyn Fn(Event) + Sync),
) -> Graded {
    let draft = |entry: &Entry| match judge.sandbox.is_cancelled() {
        true => Err(BuildError::Cancelled),
        false => judge.builder.draft(&entry.submission.source),
    };
    let (ready, drafts): (BTreeMap<_, _>, Vec<_>) = rayon::join(
        || {
            (problems
                .par_iter()
                .map(|(id, it)| (&**id, make_ready(judge, it, options))))
            .collect()
        },
        || entries.par_iter().map(draft).collect(),
    );
    let grading = Grading {
        judge,
        ready,
        options,
        on_event,
    };

    let (mut reports, mut planned) = (Vec::new(), Vec::new());
    for (index, (entry, draft)) in entries.iter().zip(&drafts).enumerate() {
        let report = match (&grading.ready[&*entry.submission.problem], draft) {
            (Ok(_), Ok(draft)) => {
                planned.push(Planned {
                    index,
                    entry,
                    draft,
                });
                continue;
            }
            (Ok(_), Err(error)) => unbuilt(entry, None, error),
            (Err(Halt::Fault(reason)), _) => Some(entry.report(Verdict::JudgeError, reason)),
            (Err(Halt::Cancelled), _) => None,
        };
        reports.extend(report.map(|report| (index, grading.done(report, 0))));
    }
    let tasks = plan::tasks(planned, judge.builder);
    let done = schedule::in_order(tasks.len(), |index| grading.run(&tasks[index]), |_| false);
    reports.extend(done.into_iter().flatten());
    reports.sort_by_key(|(index, _)| *index);

    let with_submission = |(index, report): (usize, _)| (&entries[index].submission, report);
    let mut reports: Vec<_> = reports.into_iter().map(with_submission).collect();
    attempts::mark(&mut reports, options.counted);
    Graded {
        submissions: reports.into_iter().map(|(_, report)| report).collect(),
        warnings: (grading
            .ready
            .into_values()
            .flatten()
            .flat_map(|it| it.warnings))
        .collect(),
    }
}

fn make_ready<'a>(
    judge: Judge,
    problem: &'a Result<Problem, Halt>,
    options: Options,
) -> Result<Ready<'a>, Halt> {
    let problem = problem.as_ref().map_err(Halt::clone)?;
    let remake = match options.against_reference {
        true => Remake::Answers,
        false => Remake::Nothing,
    };
    let orphans = problem.orphans.iter().map(|it| it.display());
    let mut warnings: Vec<_> = orphans
        .map(|it| format!("{it} has no input, so it is not judged; add its .in file"))
        .chain(problem.warnings.iter().cloned())
        .collect();
    let mut cases = Vec::new();
    for (case, made) in problem.cases.iter().zip(judge.prepare(problem, remake)?) {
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
        cases.push(Prepared::new(case, made));
    }
    Ok(Ready {
        problem,
        cases,
        warnings,
    })
}

struct Grading<'a> {
    judge: Judge<'a>,
    ready: BTreeMap<&'a str, Result<Ready<'a>, Halt>>,
    options: Options,
    on_event: &'a (dyn Fn(Event) + Sync),
}

impl Grading<'_> {
    /// Each report comes with its entry's index. What an interrupt cut short has none.
    fn run(&self, task: &Task) -> Vec<(usize, SubmissionReport)> {
        let members = match task {
            _ if self.judge.sandbox.is_cancelled() => return Vec::new(),
            Task::Program(members) => members,
            Task::Header(language) => {
                self.judge.builder.precompile_header(language);
                return Vec::new();
            }
        };
        let (mut reports, mut pending) = (Vec::new(), Vec::new());
        // Twins share one result, as they would through the cache. With that off, each is run.
        let twins = plan::grouped(members.clone(), |it| {
            let alone = (!self.judge.cache.is_on()).then_some(it.index);
            (it.draft.run_key, &it.entry.submission.problem, alone)
        });
        for twins in twins {
            let Ok(ready) = &self.ready[&*twins[0].entry.submission.problem] else {
                continue;
            };
            let results = Results::open(
                self.judge.cache,
                twins[0].draft,
                ready.problem,
                self.options.reveal,
            );
            match self.all_cached(ready, &results) {
                Some(cases) => {
                    reports.extend(self.for_each(&twins, 0, |it| Some(judged(it.entry, &cases))))
                }
                None => pending.push((twins, ready, results)),
            }
        }
        if pending.is_empty() {
            return reports;
        }

        let sources: Vec<_> = members
            .iter()
            .map(|it| &it.entry.submission.source)
            .collect();
        let built = self.judge.builder.build(members[0].draft, &sources);
        let runs = pending
            .par_iter()
            .with_max_len(1)
            .map(|(twins, ready, results)| match &built {
                Ok(program) => {
                    let cases = self.judge_cases(twins[0].draft, program, ready, results)?;
                    Some(self.for_each(twins, 1 + cases.len(), |it| Some(judged(it.entry, &cases))))
                }
                Err(error) => {
                    Some(self.for_each(twins, 0, |it| unbuilt(it.entry, Some(it.draft), error)))
                }
            });
        reports.par_extend(runs.flatten_iter().flatten_iter());
        reports
    }

    /// Of the first twin's steps, `told` have been told already.
    fn for_each(
        &self,
        twins: &[Planned],
        mut told: usize,
        report: impl Fn(&Planned) -> Option<SubmissionReport>,
    ) -> Vec<(usize, SubmissionReport)> {
        let finish =
            |it: &Planned| Some((it.index, self.done(report(it)?, std::mem::take(&mut told))));
        twins.iter().filter_map(finish).collect()
    }

    fn stops(&self, case: &CaseReport) -> bool {
        case.verdict != Verdict::Accepted && !self.options.all_cases
    }

    fn all_cached(&self, ready: &Ready, results: &Results) -> Option<Vec<CaseReport>> {
        let mut cases = Vec::new();
        for prepared in &ready.cases {
            if cases.last().is_some_and(|last| self.stops(last)) {
                break;
            }
            cases.push(results.find(prepared)?);
        }
        Some(cases)
    }

    fn judge_cases(
        &self,
        draft: &Draft,
        program: &Program,
        ready: &Ready,
        results: &Results,
    ) -> Option<Vec<CaseReport>> {
        let trial = Trial {
            sandbox: self.judge.sandbox,
            program,
            draft,
            problem: ready.problem,
            reveal: self.options.reveal,
        };
        (self.on_event)(Event::Advanced(1));
        let run_case = |index: usize| {
            let prepared = &ready.cases[index];
            let run = || trial.run(prepared.case, prepared.data());
            let result = results
                .find(prepared)
                .or_else(|| results.keeping(prepared, run));
            (self.on_event)(Event::Advanced(1));
            result
        };
        let stops = |case: &Option<_>| case.as_ref().is_none_or(|it| self.stops(it));
        let cases = schedule::in_order(ready.cases.len(), run_case, stops);
        cases.into_iter().collect()
    }

    /// Tells that a submission is finished, of whose steps `told` have been told already.
    fn done(&self, report: SubmissionReport, told: usize) -> SubmissionReport {
        if let Ok(ready) = &self.ready[&*report.problem] {
            (self.on_event)(Event::Advanced((1 + ready.cases.len() - told) as u64));
        }
        (self.on_event)(Event::SubmissionDone);
        report
    }
}

fn judged(entry: &Entry, cases: &[CaseReport]) -> SubmissionReport {
    let report = match cases.iter().find(|case| case.verdict != Verdict::Accepted) {
        Some(first) => entry.report(first.verdict, &first.reason),
        None => entry.report(Verdict::Accepted, ""),
    };
    let cases = cases.to_vec();
    SubmissionReport { cases, ..report }
}

fn unbuilt(entry: &Entry, draft: Option<&Draft>, error: &BuildError) -> Option<SubmissionReport> {
    match error {
        BuildError::Cancelled => None,
        BuildError::Fault(reason) => Some(entry.report(Verdict::JudgeError, reason)),
        BuildError::Rejected { reason, message } => Some(SubmissionReport {
            compiler_message: draft.and_then(|it| it.compiler_message(message)),
            ..entry.report(Verdict::CompileError, reason)
        }),
    }
}
