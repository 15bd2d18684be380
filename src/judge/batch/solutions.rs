//! Judges a problem's known solutions, and infers a time limit from them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::plan::GradeItem;
use super::run;
use super::run::Options;
use crate::judge::error::Abort;
use crate::judge::prepare::PreparedProblem;
use crate::judge::prepare::generators::GENEROUS_LIMITS;
use crate::judge::score::CaseSelection;
use crate::model::{Author, Inference, Solution, Submission, SubmissionReport, Verdict};

impl PreparedProblem<'_> {
    /// The runs that it is inferred from are cached, so it stays the same from one run to the next.
    pub fn with_inferred_time_limit(mut self) -> Result<Self, Abort> {
        let Some(Inference { factor, step }) = self.problem.inferred_time else {
            return Ok(self);
        };
        self.limits.time = GENEROUS_LIMITS.time;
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
                    selection: CaseSelection::UntilSecondTimeout,
                    ..Options::default()
                },
            )?
            .into_iter()
            .flatten()
            .collect();
        if let Some(fault) = reports.iter().find(|it| it.verdict == Verdict::JudgeError) {
            return Err(Abort::Fault(fault.reason.clone()));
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
            return Err(Abort::Fault(format!(
                "{folder} states no time limit, and has no accepted solution that passes here to infer one from; write the seconds in {folder}/.timelimit"
            )));
        };
        // A finer step could make the count of steps infinite.
        let step = step.max(Duration::from_micros(1).as_secs_f64());
        self.limits.time =
            Duration::from_secs_f64((slowest * factor / step).ceil().max(1.0) * step);
        Ok(self)
    }

    /// For each its report, or why it was not run.
    pub fn judge_solutions(
        &self,
        solutions: &[&Solution],
        options: Options,
    ) -> Result<Vec<Result<SubmissionReport, String>>, Abort> {
        let judge = self.checkers.judge;
        let item = |solution: &&Solution| {
            let source = judge.runnable(&solution.source)?.clone();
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
            Ok(GradeItem {
                submission,
                expected: Vec::new(),
            })
        };
        let items: Vec<Result<GradeItem, String>> = solutions.iter().map(item).collect();
        let runnable: Vec<_> = items.iter().flatten().cloned().collect();
        let problems = BTreeMap::from([("", Ok(self))]);
        let reports = run::grade(judge, &runnable, &problems, options, &|_| {});
        if reports.len() < runnable.len() {
            return Err(Abort::Cancelled);
        }
        let mut reports = reports.into_iter();
        Ok((items
            .into_iter()
            .map(|item| item.and_then(|_| reports.next().ok_or_else(String::new))))
        .collect())
    }
}
