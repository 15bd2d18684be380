//! Grades a problem's known solutions, and infers a time limit from them.

use std::collections::BTreeMap;
use std::time::Duration;

use super::result::{GradeItem, ReportAdditions};
use super::{BatchOptions, grade};
use crate::judge::error::Abort;
use crate::judge::prepare::PreparedProblem;
use crate::judge::prepare::case_files::Regenerate;
use crate::judge::prepare::generators::GENEROUS_LIMITS;
use crate::judge::score::CaseSelection;
use crate::model::{
    Author, Solution, Source, Submission, SubmissionReport, TimeLimitInference, Verdict, Visibility,
};

/// What came of one known solution.
pub enum SolutionRun {
    Graded(Box<SubmissionReport>),
    /// The solution cannot be run on this machine, for the reason given.
    Skipped(String),
    Interrupted,
}

impl PreparedProblem<'_> {
    /// Sets the time limit from the slowest run of the known solutions, if the problem states none.
    /// Those runs are cached, so the limit stays the same from one command to the next.
    pub fn with_inferred_time_limit(mut self) -> Result<Self, Abort> {
        let Some(TimeLimitInference { factor, step }) = self.problem.inferred_time else {
            return Ok(self);
        };
        self.limits.time = GENEROUS_LIMITS.time;
        let Some(slowest) = self.slowest_solution_seconds()? else {
            let folder = self.problem.folder.display();
            return Err(Abort::Fault(format!(
                "{folder} states no time limit, and none can be inferred because no accepted solution passes on this machine; write the limit in seconds in {folder}/.timelimit"
            )));
        };
        // A finer step could make the number of steps infinite.
        let step = step.max(Duration::from_micros(1).as_secs_f64());
        let steps = (slowest * factor / step).ceil().max(1.0);
        self.limits.time = Duration::from_secs_f64(steps * step);
        Ok(self)
    }

    /// The CPU time of the slowest case among the solutions that set the time limit. Returns `None`
    /// if none of them is accepted.
    fn slowest_solution_seconds(&self) -> Result<Option<f64>, Abort> {
        let mut seconds = Vec::new();
        let mut has_accepted = false;
        for (solution, run) in self.grade_timed_solutions()? {
            let report = match run {
                SolutionRun::Graded(report) => report,
                SolutionRun::Skipped(_) => continue,
                SolutionRun::Interrupted => return Err(Abort::Cancelled),
            };
            if report.verdict == Verdict::JudgeError {
                return Err(Abort::Fault(report.reason));
            }
            // A too-slow solution that is timed on the samples alone says nothing of the other cases.
            let is_whole = solution.timed_cases.is_none() || solution.should_pass();
            has_accepted |= is_whole && report.verdict == Verdict::Accepted;
            let in_time = report
                .cases
                .iter()
                .filter(|case| case.verdict != Verdict::TimeLimitExceeded);
            seconds.extend(in_time.map(|case| case.cpu_ms / 1000.0));
        }
        Ok(seconds
            .into_iter()
            .reduce(f64::max)
            .filter(|_| has_accepted))
    }

    /// Runs each solution that sets the time limit, on its timed cases only. It may be far too slow on
    /// the other cases.
    fn grade_timed_solutions(&self) -> Result<Vec<(&Solution, SolutionRun)>, Abort> {
        let mut by_cases = BTreeMap::<_, Vec<_>>::new();
        for solution in &self.problem.solutions {
            if solution.sets_time_limit {
                let same_cases = by_cases.entry(&solution.timed_cases).or_default();
                same_cases.push(solution);
            }
        }
        let options = BatchOptions::new(CaseSelection::UntilSecondTimeout, Visibility::SamplesOnly);
        let mut runs = Vec::new();
        for (names, solutions) in by_cases {
            let Some(names) = names else {
                runs.extend(
                    solutions
                        .iter()
                        .copied()
                        .zip(self.grade_solutions(&solutions, options)),
                );
                continue;
            };
            let mut part = self.problem.clone();
            part.scoring = None;
            part.cases
                .retain(|case| names.binary_search(&case.name).is_ok());
            part.cases.iter_mut().for_each(|case| case.link_to = None);
            let mut prepared = PreparedProblem::new(self.judge, &part, Regenerate::Nothing)?;
            prepared.limits = self.limits;
            runs.extend(
                solutions
                    .iter()
                    .copied()
                    .zip(prepared.grade_solutions(&solutions, options)),
            );
        }
        Ok(runs)
    }

    /// Grades `solutions` as if they were submissions, and returns their results in the same order.
    pub fn grade_solutions(
        &self,
        solutions: &[&Solution],
        options: BatchOptions,
    ) -> Vec<SolutionRun> {
        let mut items = Vec::new();
        let mut skip_reasons = Vec::new();
        for solution in solutions {
            let source = self.judge.runnable(&solution.source);
            items.extend(source.iter().map(|source| as_submission(solution, source)));
            skip_reasons.push(source.err());
        }
        let problems = BTreeMap::from([(PROBLEM_ID, Ok(self))]);
        let results = grade(self.judge, &items, &problems, options, &|_| {});
        let mut reports = items
            .iter()
            .zip(results)
            .map(|(item, result)| Some(item.report(result?, ReportAdditions::default())));
        let to_run = |skip_reason| match skip_reason {
            Some(reason) => SolutionRun::Skipped(reason),
            None => match reports.next().flatten() {
                Some(report) => SolutionRun::Graded(Box::new(report)),
                None => SolutionRun::Interrupted,
            },
        };
        skip_reasons.into_iter().map(to_run).collect()
    }
}

/// A batch of known solutions has only one problem, so any id will do.
const PROBLEM_ID: &str = "";

fn as_submission(solution: &Solution, source: &Source) -> GradeItem {
    let submission = Submission {
        source: source.clone(),
        author: Author {
            name: solution.name.clone(),
            id: None,
        },
        author_assumed: false,
        upload: None,
        late: false,
        problem: PROBLEM_ID.into(),
        handed_in: Vec::new(),
    };
    GradeItem {
        submission,
        expected: Vec::new(),
    }
}
