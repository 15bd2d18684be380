//! A problem with all that judging needs: every case's files, its jury, and a time limit.

use std::collections::BTreeMap;
use std::time::Duration;

use super::grade::{self, Options};
use super::jury::Bench;
use super::plan::Entry;
use super::prepare::{GENEROUS, Halt, Maker, Remake};
use super::results::Prepared;
use super::{CaseFiles, Extent, Judge, score};
use crate::model::{
    Author, Inference, Limits, Problem, ProblemReport, Solution, Submission, SubmissionReport,
    Verdict,
};

pub struct Ready<'a> {
    pub problem: &'a Problem,
    /// The problem's, with any time limit that had to be inferred.
    pub limits: Limits,
    pub warnings: Vec<String>,
    pub(super) bench: Bench<'a>,
    pub(super) cases: Vec<Prepared<'a>>,
}

impl<'a> Ready<'a> {
    /// Its time limit is not yet inferred: see [`Ready::with_time_limit`].
    pub fn new(judge: Judge<'a>, problem: &'a Problem, remake: Remake) -> Result<Self, Halt> {
        let bench = Bench::new(judge, problem)?;
        let orphans = problem.orphans.iter().map(|it| it.display());
        let mut warnings: Vec<_> = orphans
            .map(|it| format!("{it} has no input, so it is not judged; add its .in file"))
            .chain(problem.warnings.iter().cloned())
            .collect();
        let mut cases = Vec::new();
        for (case, made) in problem
            .cases
            .iter()
            .zip(Maker::new(problem, &bench, remake)?.all()?)
        {
            if remake == Remake::Answers && made.contradiction(&bench, case)?.is_some() {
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
        Ok(Self {
            problem,
            limits: problem.limits,
            warnings,
            bench,
            cases,
        })
    }

    pub fn files(&self) -> impl Iterator<Item = &CaseFiles> {
        self.cases.iter().map(|it| &it.files)
    }

    pub(super) fn report(&self, id: &str) -> ProblemReport {
        ProblemReport {
            id: id.to_owned(),
            title: String::new(),
            statements: Vec::new(),
            time_limit_ms: self.limits.time_ms(),
            memory_limit_kib: self.limits.memory_kib(),
            max_score: score::max_score(self.problem),
            lower_is_better: (self.problem.scoring.as_ref()).is_some_and(|it| it.lower_is_better),
            cases: self.cases.len(),
        }
    }

    /// The runs that it is inferred from are cached, so it stays the same from one run to the next.
    pub fn with_time_limit(mut self) -> Result<Self, Halt> {
        let Some(Inference { factor, step }) = self.problem.inferred_time else {
            return Ok(self);
        };
        self.limits.time = GENEROUS.time;
        let solutions: Vec<_> = self
            .problem
            .solutions
            .iter()
            .filter(|it| it.sets_time_limit)
            .collect();
        let reports: Vec<_> = self
            .judge_solutions(
                &solutions,
                Options {
                    extent: Extent::Survey,
                    ..Options::default()
                },
            )?
            .into_iter()
            .flatten()
            .collect();
        if let Some(fault) = reports.iter().find(|it| it.verdict == Verdict::JudgeError) {
            return Err(Halt::Fault(fault.reason.clone()));
        }
        let runs = reports
            .iter()
            .flat_map(|it| &it.cases)
            .filter(|it| it.verdict != Verdict::TimeLimitExceeded);
        let slowest = runs.map(|it| it.cpu_ms / 1000.0).reduce(f64::max);
        let Some(slowest) =
            slowest.filter(|_| reports.iter().any(|it| it.verdict == Verdict::Accepted))
        else {
            let folder = self.problem.folder.display();
            return Err(Halt::Fault(format!(
                "{folder} states no time limit, and has no accepted solution that passes here to infer one from; write the seconds in {folder}/.timelimit"
            )));
        };
        self.limits.time =
            Duration::from_secs_f64((slowest * factor / step).ceil().max(1.0) * step);
        Ok(self)
    }

    /// For each its report, or why it was not run.
    pub fn judge_solutions(
        &self,
        solutions: &[&Solution],
        options: Options,
    ) -> Result<Vec<Result<SubmissionReport, String>>, Halt> {
        let judge = self.bench.judge;
        let entry = |solution: &&Solution| {
            let source = solution.source.clone()?;
            judge.builder.require(&source.language)?;
            let author = Author {
                name: solution.name.clone(),
                id: None,
            };
            let submission = Submission {
                source,
                author,
                late: false,
                problem: String::new(),
                handed_in: Vec::new(),
            };
            Ok(Entry {
                submission,
                expected: Vec::new(),
            })
        };
        let entries: Vec<Result<Entry, String>> = solutions.iter().map(entry).collect();
        let runnable: Vec<_> = entries.iter().flatten().cloned().collect();
        let problems = BTreeMap::from([("", Ok(self))]);
        let reports = grade::grade_ready(judge, &runnable, &problems, options, &|_| {});
        if reports.len() < runnable.len() {
            return Err(Halt::Cancelled);
        }
        let mut reports = reports.into_iter();
        Ok((entries
            .into_iter()
            .map(|entry| entry.and_then(|_| reports.next().ok_or_else(String::new))))
        .collect())
    }
}
