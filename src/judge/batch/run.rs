//! Grades submissions to prepared problems, in parallel and with results that do not depend on it.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::attempts;
use super::plan;
use super::plan::{GradeItem, Planned, Task};
use crate::cache::Key;
use crate::files::content;
use crate::judge::case::cache::ResultCache;
use crate::judge::case::runner::CaseRunner;
use crate::judge::context::JudgeContext;
use crate::judge::error::Abort;
use crate::judge::prepare::PreparedProblem;
use crate::judge::schedule;
use crate::judge::score;
use crate::judge::score::{Assessment, CaseSelection};
use crate::language::{BuildError, Program, SourceInfo};
use crate::model::{AttemptPolicy, Problem, Source, SubmissionReport, Verdict, Visibility};
use crate::sandbox::rerun::NEAR_MISS_FACTOR;

#[derive(Clone, Copy)]
pub struct Options {
    pub selection: CaseSelection,
    pub against_reference: bool,
    pub visibility: Visibility,
    pub counted: AttemptPolicy,
    /// How many times its time limit a program is let run.
    pub kill_factor: f64,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            selection: CaseSelection::Needed,
            against_reference: false,
            visibility: Visibility::SamplesOnly,
            counted: AttemptPolicy::Best,
            kill_factor: NEAR_MISS_FACTOR,
        }
    }
}

pub enum Event {
    /// Some of the work is behind us: a build or a case counts 1, done or found needless.
    Advanced(u64),
    SubmissionDone,
}

type Problems<'a> = BTreeMap<&'a str, Result<&'a PreparedProblem<'a>, &'a Abort>>;

/// In the order given, less any that an interrupt left unfinished.
pub fn grade(
    judge: JudgeContext,
    items: &[GradeItem],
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
    let source_infos: Vec<_> = items.par_iter().map(|it| grading.inspect(it)).collect();
    let (mut reports, mut planned) = (Vec::new(), Vec::new());
    for (index, (item, source_info)) in items.iter().zip(&source_infos).enumerate() {
        match source_info {
            Ok(source_info) => planned.push(Planned {
                index,
                item,
                source_info,
            }),
            Err(error) => {
                reports.extend(unbuilt(item, None, error).map(|it| (index, grading.done(it, 0))))
            }
        }
    }
    let tasks = plan::tasks(planned, judge.builder);
    let done = schedule::in_order(tasks.len(), |index| grading.run(&tasks[index]), |_| false);
    reports.extend(done.into_iter().flatten());
    reports.sort_by_key(|(index, _)| *index);

    let (indices, mut reports): (Vec<_>, Vec<_>) = reports.into_iter().unzip();
    let handed_in = |at: usize| &items[indices[at]].submission.handed_in;
    let scoring = |id: &str| problems[id].ok().and_then(|it| it.problem.scoring.as_ref());
    attempts::mark(&mut reports, options.counted, handed_in, |id| {
        scoring(id).is_some_and(|it| it.lower_is_better)
    });
    reports
}

struct Grading<'a> {
    judge: JudgeContext<'a>,
    problems: &'a Problems<'a>,
    options: Options,
    on_event: &'a (dyn Fn(Event) + Sync),
}

impl Grading<'_> {
    fn inspect(&self, item: &GradeItem) -> Result<SourceInfo, BuildError> {
        let source = &item.submission.source;
        match self.problems[&*item.submission.problem] {
            _ if self.judge.sandbox.is_cancelled() => Err(BuildError::Cancelled),
            Err(abort) => Err(abort.clone().into()),
            Ok(ready) => {
                check_size(source, ready.problem).and_then(|()| self.judge.builder.inspect(source))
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
        let duplicates = plan::grouped(members.clone(), |it| {
            let alone = (!self.judge.cache.is_on()).then_some(it.index);
            (it.source_info.run_key, &it.item.submission.problem, alone)
        });
        for duplicates in duplicates {
            let Ok(ready) = self.problems[&*duplicates[0].item.submission.problem] else {
                continue;
            };
            let results = self.results(duplicates[0].source_info, ready);
            match score::assess(ready.problem, self.options.selection, &|index| {
                results.find(&ready.cases[index])
            }) {
                Some(assessment) => reports
                    .extend(self.for_each(&duplicates, 0, |it| Some(judged(it.item, &assessment)))),
                None => pending.push((duplicates, ready, results)),
            }
        }
        if pending.is_empty() {
            return reports;
        }

        let sources: Vec<_> = members
            .iter()
            .map(|it| &it.item.submission.source)
            .collect();
        let (built, benches): (_, Vec<_>) = rayon::join(
            || self.judge.builder.build(members[0].source_info, &sources),
            || {
                pending
                    .iter()
                    .map(|it| it.1.checkers.build().map_err(BuildError::from))
                    .collect()
            },
        );
        let runs = pending.par_iter().zip(&benches).with_max_len(1).map(
            |((duplicates, ready, results), checkers)| match checkers.as_ref().and(built.as_ref()) {
                Ok(program) => {
                    let (assessment, steps) =
                        self.judge_cases(duplicates[0].source_info, program, ready, results)?;
                    Some(self.for_each(duplicates, steps, |it| Some(judged(it.item, &assessment))))
                }
                Err(error) => Some(self.for_each(duplicates, 0, |it| {
                    unbuilt(it.item, Some(it.source_info), error)
                })),
            },
        );
        reports.par_extend(runs.flatten_iter().flatten_iter());
        reports
    }

    fn results(&self, source_info: &SourceInfo, ready: &PreparedProblem) -> ResultCache<'_> {
        let problem = ready.problem;
        let rules = (
            ready.limits,
            problem.has_allowances,
            self.options.kill_factor.to_bits(),
            ready.checkers.cache_key(),
        );
        // With the problem's name, no two parts of one run share a log, and so what is `cached`
        // does not depend on their order.
        let key = Key::of(&(source_info.run_key, problem.folder.file_name(), rules));
        ResultCache::open(
            self.judge.cache,
            key,
            problem.cases.len(),
            self.options.visibility,
        )
    }

    /// With the number of steps that were told.
    fn judge_cases(
        &self,
        source_info: &SourceInfo,
        program: &Program,
        ready: &PreparedProblem,
        results: &ResultCache,
    ) -> Option<(Assessment, usize)> {
        let trial = CaseRunner {
            checkers: &ready.checkers,
            program,
            source_info,
            limits: program.limits(ready.limits, ready.problem.has_allowances),
            kill_factor: self.options.kill_factor,
            visibility: self.options.visibility,
        };
        let steps = AtomicUsize::new(0);
        let step = || {
            steps.fetch_add(1, Relaxed);
            (self.on_event)(Event::Advanced(1));
        };
        step();
        let assessment = score::assess(ready.problem, self.options.selection, &|index| {
            let prepared = &ready.cases[index];
            let run = || trial.run(prepared.case, prepared.data());
            results
                .find(prepared)
                .or_else(|| results.run_and_store(prepared, run))
                .inspect(|_| step())
        })?;
        Some((assessment, steps.into_inner()))
    }

    /// Of the first twin's steps, `told` have been told already.
    fn for_each(
        &self,
        duplicates: &[Planned],
        mut told: usize,
        report: impl Fn(&Planned) -> Option<SubmissionReport>,
    ) -> Vec<(usize, SubmissionReport)> {
        let finish =
            |it: &Planned| Some((it.index, self.done(report(it)?, std::mem::take(&mut told))));
        duplicates.iter().filter_map(finish).collect()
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

fn judged(item: &GradeItem, assessment: &Assessment) -> SubmissionReport {
    SubmissionReport {
        score: assessment.score,
        case: assessment.case.clone(),
        groups: assessment.groups.clone(),
        cases: assessment.cases.clone(),
        ..item.report(assessment.verdict, &assessment.reason)
    }
}

fn unbuilt(
    item: &GradeItem,
    source_info: Option<&SourceInfo>,
    error: &BuildError,
) -> Option<SubmissionReport> {
    match error {
        BuildError::Cancelled => None,
        BuildError::Fault(reason) => Some(item.report(Verdict::JudgeError, reason)),
        BuildError::Rejected { reason, message } => Some(SubmissionReport {
            compiler_message: source_info.and_then(|it| it.compiler_message(message)),
            ..item.report(Verdict::CompileError, reason)
        }),
    }
}
