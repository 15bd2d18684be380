//! Carries out a batch: takes what it can from the cache, and builds and runs the rest.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::cached_runs::CachedRuns;
use super::driver_check::DriverChecks;
use super::plan::{self, Planned, Task};
use super::result::{GradeItem, GradeResult};
use super::{BatchEvent, BatchOptions, PreparedProblems, step_count, warnings};
use crate::files::content;
use crate::judge::case::call::require_callable;
use crate::judge::case::runner::RunSettings;
use crate::judge::context::JudgeContext;
use crate::judge::prepare::PreparedProblem;
use crate::judge::schedule;
use crate::judge::score::{self, Assessment, RunCase};
use crate::language::{BuildError, Program, SourceInfo};
use crate::model::{CompilerWarning, Excerpt, FULL_SCORE, Problem, Source, Submission, Verdict};

/// Grades `items`, and returns their results in the same order. A submission that an interrupt
/// left unfinished has `None`.
pub fn grade(
    judge: JudgeContext,
    items: &[GradeItem],
    problems: &PreparedProblems,
    options: BatchOptions,
    on_event: &(dyn Fn(BatchEvent) + Sync),
) -> Vec<Option<GradeResult>> {
    let batch = Batch {
        judge,
        items,
        problems,
        options,
        on_event,
        driver_checks: DriverChecks::new(problems),
        results: items.iter().map(|_| OnceLock::new()).collect(),
    };
    let inspected: Vec<_> = items
        .par_iter()
        .map(|item| batch.inspect(&item.submission))
        .collect();
    let mut planned = Vec::new();
    for (index, (item, inspected)) in items.iter().zip(&inspected).enumerate() {
        match inspected {
            Ok((prepared, source_info)) => planned.push(Planned {
                index,
                submission: &item.submission,
                source_info,
                prepared,
            }),
            Err(error) => batch.finish_unbuilt(index, None, error),
        }
    }
    let tasks = plan::tasks(planned, judge.builder);
    schedule::in_order(
        tasks.len(),
        |index| batch.run_task(&tasks[index]),
        |_| false,
    );
    batch
        .results
        .into_iter()
        .map(OnceLock::into_inner)
        .collect()
}

struct Batch<'a> {
    judge: JudgeContext<'a>,
    items: &'a [GradeItem],
    problems: &'a PreparedProblems<'a>,
    options: BatchOptions,
    on_event: &'a (dyn Fn(BatchEvent) + Sync),
    driver_checks: DriverChecks<'a>,
    /// A slot for the result of each item.
    results: Vec<OnceLock<GradeResult>>,
}

/// Identical submissions to one problem. They are run once and share the result, as they would
/// through the cache.
struct Duplicates<'a> {
    members: Vec<Planned<'a>>,
    runs: CachedRuns<'a>,
}

impl Batch<'_> {
    /// Finds a submission's problem and reads its source. Fails if the source cannot be graded.
    fn inspect(
        &self,
        submission: &Submission,
    ) -> Result<(&PreparedProblem<'_>, SourceInfo), BuildError> {
        if self.judge.sandbox.is_cancelled() {
            return Err(BuildError::Cancelled);
        }
        let prepared = self.problems[&*submission.problem].map_err(Clone::clone)?;
        check_source_size(&submission.source, prepared.problem)?;
        let language = &submission.source.language;
        require_callable(
            prepared.problem,
            language,
            self.judge.builder.recipe(language).syntax,
        )?;
        Ok((prepared, self.judge.builder.inspect(&submission.source)?))
    }

    fn run_task(&self, task: &Task) {
        if self.judge.sandbox.is_cancelled() {
            return;
        }
        match task {
            Task::PrecompileHeaders { language, headers } => {
                self.judge.builder.precompile_headers(language, headers);
            }
            Task::CompileBatch { language, sources } => {
                self.judge.builder.compile_batch(language, sources);
            }
            Task::Grade(same_build) => self.grade_same_build(same_build),
        }
    }

    /// Grades submissions that compile to one program. The program is built only if the cache lacks
    /// a result.
    fn grade_same_build(&self, same_build: &[Planned]) {
        let mut pending = self.group_duplicates(same_build);
        pending.retain(|duplicates| !self.finish_from_cache(duplicates));
        if pending.is_empty() {
            return;
        }

        let sources: Vec<_> = same_build
            .iter()
            .map(|planned| &planned.submission.source)
            .collect();
        let build_checkers = |duplicates: &Duplicates| {
            duplicates.members[0]
                .prepared
                .checkers
                .build()
                .map_err(BuildError::from)
        };
        let (program, checker_builds): (_, Vec<_>) = rayon::join(
            || {
                let build = || (self.judge.builder).build(same_build[0].source_info, &sources);
                self.judge.track(sources[0], None, build)
            },
            || pending.iter().map(build_checkers).collect(),
        );
        pending
            .par_iter()
            .zip(&checker_builds)
            .with_max_len(1)
            .for_each(
                |(duplicates, checker_build)| match (checker_build, &program) {
                    (Ok(()), Ok(program)) => self.run_cases(duplicates, program),
                    (Err(error), _) | (_, Err(error)) => {
                        let fault = self.driver_fault(duplicates.members[0], error);
                        let error = fault.as_ref().unwrap_or(error);
                        for member in &duplicates.members {
                            self.finish_unbuilt(member.index, Some(member.source_info), error);
                        }
                    }
                },
            );
    }

    /// The fault to report in place of `error`, if the problem's driver is why the build failed.
    fn driver_fault(&self, planned: Planned, error: &BuildError) -> Option<BuildError> {
        let BuildError::Rejected { .. } = error else {
            return None;
        };
        let Submission {
            problem: id,
            source,
            ..
        } = planned.submission;
        self.driver_checks
            .fault(self.judge.builder, id, planned.prepared.problem, source)
    }

    /// Groups the identical submissions. With the cache off every submission is run, so each is a
    /// group by itself.
    fn group_duplicates<'a>(&self, same_build: &[Planned<'a>]) -> Vec<Duplicates<'a>> {
        let groups = plan::group_by_key(same_build.to_vec(), |planned| {
            let own_index = (!self.judge.cache.is_enabled()).then_some(planned.index);
            (
                planned.source_info.run_key,
                &planned.submission.problem,
                own_index,
            )
        });
        let settings = RunSettings {
            replays_samples: true,
            ..RunSettings::new(self.options.visibility)
        };
        let with_cache = |members: Vec<Planned<'a>>| {
            let Planned {
                prepared,
                submission,
                source_info,
                ..
            } = members[0];
            let runs = CachedRuns::open(prepared, &submission.source, source_info, settings);
            Duplicates { members, runs }
        };
        groups.into_iter().map(with_cache).collect()
    }

    /// Finishes these submissions if every result that they need is cached, and says whether it did.
    fn finish_from_cache(&self, duplicates: &Duplicates) -> bool {
        let Planned {
            source_info,
            prepared,
            ..
        } = duplicates.members[0];
        let cached = |index: usize| duplicates.runs.find(index);
        let Some(assessment) = self.assess(prepared.problem, &cached) else {
            return false;
        };
        let Some(warnings) = warnings::from_cache(self.judge.cache, source_info, &assessment)
        else {
            return false;
        };
        self.finish_all(duplicates, &assessment, &warnings, 0);
        true
    }

    fn run_cases(&self, duplicates: &Duplicates, program: &Program) {
        let Planned {
            source_info,
            prepared,
            ..
        } = duplicates.members[0];
        let steps_sent = AtomicU64::new(0);
        let send_step = || {
            steps_sent.fetch_add(1, Relaxed);
            (self.on_event)(BatchEvent::Advanced { steps: 1 });
        };
        // The first step is the build.
        send_step();
        let run_case = |index: usize| {
            let runs = &duplicates.runs;
            let report = runs.find(index).or_else(|| runs.run(index, program))?;
            send_step();
            Some(report)
        };
        if let Some(assessment) = self.assess(prepared.problem, &run_case) {
            let warnings =
                warnings::from_build(self.judge.cache, source_info, &assessment, program);
            self.finish_all(duplicates, &assessment, &warnings, steps_sent.into_inner());
        }
    }

    fn assess(&self, problem: &Problem, run_case: RunCase) -> Option<Assessment> {
        let options = self.options;
        score::assess(problem, options.selection, options.max_timeouts, run_case)
    }

    /// `steps_sent` counts the progress steps that were already sent for the first duplicate.
    fn finish_all(
        &self,
        duplicates: &Duplicates,
        assessment: &Assessment,
        warnings: &[CompilerWarning],
        mut steps_sent: u64,
    ) {
        for member in &duplicates.members {
            self.finish(
                member.index,
                assessment.clone(),
                None,
                warnings.to_vec(),
                steps_sent,
            );
            steps_sent = 0;
        }
    }

    /// Gives CE or JE to a submission that was not built. After an interrupt it gets no result.
    fn finish_unbuilt(&self, index: usize, source_info: Option<&SourceInfo>, error: &BuildError) {
        let (verdict, reason, message) = match error {
            BuildError::Cancelled => return,
            // Stopping a tool that the build needs can look like a fault.
            BuildError::Fault(_) if self.judge.sandbox.is_cancelled() => return,
            BuildError::Fault(reason) => (Verdict::JudgeError, reason, None),
            BuildError::Rejected { reason, message } => {
                let message = source_info.and_then(|info| info.compiler_message(message));
                (Verdict::CompileError, reason, message)
            }
        };
        let assessment = Assessment::not_run(verdict, reason);
        self.finish(index, assessment, message, Vec::new(), 0);
    }

    /// Stores a submission's result, and sends the progress steps that it has left.
    fn finish(
        &self,
        index: usize,
        assessment: Assessment,
        compiler_message: Option<Excerpt>,
        compiler_warnings: Vec<CompilerWarning>,
        steps_sent: u64,
    ) {
        let submission = &self.items[index].submission;
        let prepared = self.problems[&*submission.problem].ok();
        let limits = prepared.map(|prepared| {
            let has_allowances = prepared.problem.has_allowances;
            self.judge
                .builder
                .limits(&submission.source.language, prepared.limits, has_allowances)
        });
        self.results[index].get_or_init(|| GradeResult {
            assessment,
            compiler_message,
            compiler_warnings,
            max_score: prepared.map_or(Some(FULL_SCORE), |prepared| {
                score::max_score(prepared.problem)
            }),
            limits,
        });
        if let Some(prepared) = prepared {
            let steps = step_count(prepared.problem) - steps_sent;
            (self.on_event)(BatchEvent::Advanced { steps });
        }
        (self.on_event)(BatchEvent::SubmissionGraded);
    }
}

/// Rejects a source that is larger than the problem allows. Files that the problem adds do not count.
fn check_source_size(source: &Source, problem: &Problem) -> Result<(), BuildError> {
    let Some(limit) = problem.max_source_bytes else {
        return Ok(());
    };
    let own_files = (source.files.iter().chain(&source.data_files)).filter(|file| !file.provided);
    let size: u64 = own_files
        .flat_map(|file| content::size(&file.content))
        .sum();
    if size > limit {
        let kibibytes = limit >> 10;
        return Err(BuildError::rejected(format!(
            "it is larger than this problem's limit of {kibibytes} KiB"
        )));
    }
    Ok(())
}
