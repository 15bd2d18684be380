//! Grades submissions to prepared problems, in parallel and with results that do not depend on it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::attempts;
use super::plan;
use super::plan::{Entry, Planned, Task};
use crate::cache::Key;
use crate::files::content;
use crate::judge::case::cache::Results;
use crate::judge::case::runner::Trial;
use crate::judge::context::Judge;
use crate::judge::error::Halt;
use crate::judge::prepare::Ready;
use crate::judge::schedule;
use crate::judge::score;
use crate::judge::score::{Assessment, Extent};
use crate::language::{BuildError, Draft, Program};
use crate::model::{Counted, Problem, Source, SubmissionReport, Verdict};
use crate::sandbox::rerun::NEAR_MISS;

#[derive(Clone, Copy)]
pub struct Options {
    pub extent: Extent,
    pub against_reference: bool,
    pub reveal: bool,
    pub counted: Counted,
    /// How many times its time limit a program is let run.
    pub patience: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            extent: Extent::Needed,
            against_reference: false,
            reveal: false,
            counted: Counted::Best,
            patience: NEAR_MISS,
        }
    }
}

pub enum Event {
    /// Some of the work is behind us: a build or a case counts 1, done or found needless.
    Advanced(u64),
    SubmissionDone,
}

type Problems<'a> = BTreeMap<&'a str, Result<&'a Ready<'a>, &'a Halt>>;

/// In the order given, less any that an interrupt left unfinished.
pub fn grade(
    judge: Judge,
    entries: &[Entry],
    problems: &Problems,
    options: Options,
    on_event: &(dyn Fn(Event) + Sync),
) -> Vec<SubmissionReport> {
    let grading = Grading {
        judge,
        problems,
        options,
        on_event,
    };
    let drafts: Vec<_> = entries.par_iter().map(|it| grading.draft(it)).collect();
    let (mut reports, mut planned) = (Vec::new(), Vec::new());
    for (index, (entry, draft)) in entries.iter().zip(&drafts).enumerate() {
        match draft {
            Ok(draft) => planned.push(Planned {
                index,
                entry,
                draft,
            }),
            Err(error) => {
                reports.extend(unbuilt(entry, None, error).map(|it| (index, grading.done(it, 0))))
            }
        }
    }
    let tasks = plan::tasks(planned, judge.builder);
    let done = schedule::in_order(tasks.len(), |index| grading.run(&tasks[index]), |_| false);
    reports.extend(done.into_iter().flatten());
    reports.sort_by_key(|(index, _)| *index);

    let (indices, mut reports): (Vec<_>, Vec<_>) = reports.into_iter().unzip();
    let handed_in = |at: usize| &entries[indices[at]].submission.handed_in;
    let scoring = |id: &str| problems[id].ok().and_then(|it| it.problem.scoring.as_ref());
    attempts::mark(&mut reports, options.counted, handed_in, |id| {
        scoring(id).is_some_and(|it| it.lower_is_better)
    });
    reports
}

struct Grading<'a> {
    judge: Judge<'a>,
    problems: &'a Problems<'a>,
    options: Options,
    on_event: &'a (dyn Fn(Event) + Sync),
}

impl Grading<'_> {
    fn draft(&self, entry: &Entry) -> Result<Draft, BuildError> {
        let source = &entry.submission.source;
        match self.problems[&*entry.submission.problem] {
            _ if self.judge.sandbox.is_cancelled() => Err(BuildError::Cancelled),
            Err(halt) => Err(halt.clone().into()),
            Ok(ready) => {
                check_size(source, ready.problem).and_then(|()| self.judge.builder.draft(source))
            }
        }
    }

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
            let Ok(ready) = self.problems[&*twins[0].entry.submission.problem] else {
                continue;
            };
            let results = self.results(twins[0].draft, ready);
            match score::assess(ready.problem, self.options.extent, &|index| {
                results.find(&ready.cases[index])
            }) {
                Some(assessment) => reports
                    .extend(self.for_each(&twins, 0, |it| Some(judged(it.entry, &assessment)))),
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
        let (built, benches): (_, Vec<_>) = rayon::join(
            || self.judge.builder.build(members[0].draft, &sources),
            || {
                pending
                    .iter()
                    .map(|it| it.1.bench.build().map_err(BuildError::from))
                    .collect()
            },
        );
        let runs = pending.par_iter().zip(&benches).with_max_len(1).map(
            |((twins, ready, results), bench)| match bench.as_ref().and(built.as_ref()) {
                Ok(program) => {
                    let (assessment, steps) =
                        self.judge_cases(twins[0].draft, program, ready, results)?;
                    Some(self.for_each(twins, steps, |it| Some(judged(it.entry, &assessment))))
                }
                Err(error) => {
                    Some(self.for_each(twins, 0, |it| unbuilt(it.entry, Some(it.draft), error)))
                }
            },
        );
        reports.par_extend(runs.flatten_iter().flatten_iter());
        reports
    }

    fn results(&self, draft: &Draft, ready: &Ready) -> Results<'_> {
        let problem = ready.problem;
        let rules = (
            ready.limits,
            problem.has_allowances,
            self.options.patience.to_bits(),
            ready.bench.key(),
        );
        // With the problem's name, no two parts of one run share a log, and so what is `cached`
        // does not depend on their order.
        let key = Key::of(&(draft.run_key, problem.folder.file_name(), rules));
        Results::open(
            self.judge.cache,
            key,
            problem.cases.len(),
            self.options.reveal,
        )
    }

    /// With the number of steps that were told.
    fn judge_cases(
        &self,
        draft: &Draft,
        program: &Program,
        ready: &Ready,
        results: &Results,
    ) -> Option<(Assessment, usize)> {
        let trial = Trial {
            bench: &ready.bench,
            program,
            draft,
            limits: program.limits(ready.limits, ready.problem.has_allowances),
            patience: self.options.patience,
            reveal: self.options.reveal,
        };
        let steps = AtomicUsize::new(0);
        let step = || {
            steps.fetch_add(1, Relaxed);
            (self.on_event)(Event::Advanced(1));
        };
        step();
        let assessment = score::assess(ready.problem, self.options.extent, &|index| {
            let prepared = &ready.cases[index];
            let run = || trial.run(prepared.case, prepared.data());
            results
                .find(prepared)
                .or_else(|| results.keeping(prepared, run))
                .inspect(|_| step())
        })?;
        Some((assessment, steps.into_inner()))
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

    fn done(&self, mut report: SubmissionReport, told: usize) -> SubmissionReport {
        if let Ok(ready) = self.problems[&*report.problem] {
            report.max_score = score::max_score(ready.problem);
            let has_allowances = ready.problem.has_allowances;
            let limits =
                (self.judge.builder).limits(&report.language, ready.limits, has_allowances);
            report.time_limit_ms = Some(limits.time_ms());
            report.memory_limit_kib = Some(limits.memory_kib());
            (self.on_event)(Event::Advanced((1 + ready.cases.len() - told) as u64));
        }
        (self.on_event)(Event::SubmissionDone);
        report
    }
}

/// The files that the problem adds do not count.
fn check_size(source: &Source, problem: &Problem) -> Result<(), BuildError> {
    let Some(most) = problem.max_source_bytes else {
        return Ok(());
    };
    let is_included = |path| {
        problem
            .included
            .values()
            .flatten()
            .any(|it| it.path == path)
    };
    let own = source.files.iter().filter(|it| !is_included(&*it.path));
    match own.flat_map(|it| content::size(&it.content)).sum::<u64>() > most {
        true => Err(BuildError::rejected(format!(
            "it is larger than {} KiB, this problem's limit",
            most >> 10
        ))),
        false => Ok(()),
    }
}

fn judged(entry: &Entry, assessment: &Assessment) -> SubmissionReport {
    SubmissionReport {
        score: assessment.score,
        case: assessment.case.clone(),
        groups: assessment.groups.clone(),
        cases: assessment.cases.clone(),
        ..entry.report(assessment.verdict, &assessment.reason)
    }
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
