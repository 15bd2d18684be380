//! Walks a problem's tree of groups, running the cases that each group needs and adding up scores.
//!
//! A method here returns `None` if a case that it needs has no result.

use super::case_results::CaseResults;
use crate::model::{
    CasePoints, CaseReport, Credit, Group, GroupReport, GroupVerdict, Part, Problem, Total, Verdict,
};

/// The verdicts of failed cases, from the worst to the mildest.
const SEVERITY: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimitExceeded,
    Verdict::TimeLimitExceeded,
    Verdict::OutputLimitExceeded,
    Verdict::WrongAnswer,
    Verdict::PresentationError,
];

/// How far rounding errors may take a score above its maximum.
const SCORE_TOLERANCE: f64 = 1e-6;

/// Rounds to six decimal places, so that three thirds of 100 add up to 100.
pub fn round_score(score: f64) -> f64 {
    // Adding zero turns -0.0 into 0.0.
    (score * 1e6).round() / 1e6 + 0.0
}

/// The result of a group, or of a single case in one.
#[derive(Clone, Copy)]
pub struct GroupScore {
    /// The index of the case that gives it a verdict other than AC.
    pub failed_case: Option<usize>,
    pub score: f64,
}

impl GroupScore {
    /// The same result, but with no score if a case failed.
    fn or_nothing(self) -> Self {
        match self.failed_case {
            Some(_) => Self { score: 0.0, ..self },
            None => self,
        }
    }
}

/// Scores one submission.
pub struct Scorer<'a> {
    problem: &'a Problem,
    pub results: CaseResults<'a>,
    /// The named groups, each before the groups inside it.
    pub group_reports: Vec<GroupReport>,
    /// The first fault that was found in the problem's scoring or in a checker's scores.
    pub fault: Option<String>,
}

impl<'a> Scorer<'a> {
    pub fn new(problem: &'a Problem, results: CaseResults<'a>) -> Self {
        Self {
            problem,
            results,
            group_reports: Vec::new(),
            fault: None,
        }
    }

    pub fn score_problem(&mut self, all_cases: &[usize]) -> Option<GroupScore> {
        let Some(scoring) = &self.problem.scoring else {
            let result = GroupScore {
                score: self.problem.points,
                ..self.run_until_failure(all_cases)?
            };
            let fault = self.results.used().find_map(partial_credit_fault);
            self.record_fault(fault);
            return Some(result.or_nothing());
        };
        let mut result = if scoring.gives_verdict {
            self.score_group(&scoring.root)?.or_nothing()
        } else {
            let failed_case = self.run_until_failure(all_cases)?.failed_case;
            GroupScore {
                failed_case,
                ..self.score_group(&scoring.root)?
            }
        };
        if scoring.is_pass_fail {
            result = GroupScore {
                score: self.problem.points,
                ..result
            }
            .or_nothing();
            self.group_reports.clear();
        }
        Some(result)
    }

    /// Runs `cases` until one fails, and gives no score for them.
    fn run_until_failure(&mut self, cases: &[usize]) -> Option<GroupScore> {
        let count = self
            .results
            .run_until(cases, |case| case.verdict != Verdict::Accepted)?;
        let failed_case = cases[..count]
            .last()
            .copied()
            .filter(|&last| self.verdict(Some(last)) != Verdict::Accepted);
        Some(GroupScore {
            failed_case,
            score: 0.0,
        })
    }

    fn score_group(&mut self, group: &Group) -> Option<GroupScore> {
        let report_index = self.group_reports.len();
        let prerequisites = self.run_until_failure(&group.required_cases)?;
        let is_run = prerequisites.failed_case.is_none();
        let result = if is_run {
            let parts = self.score_parts(group)?;
            let first_counted = if group.takes_last {
                parts.len().saturating_sub(1)
            } else {
                0
            };
            self.combine(group, &parts[first_counted..])
        } else {
            prerequisites
        };
        self.record_fault(self.excess_score_fault(group, result.score));
        if !group.name.is_empty() {
            let report = GroupReport {
                name: group.name.clone(),
                verdict: (is_run && !self.is_past_limit(group))
                    .then(|| self.verdict(result.failed_case)),
                score: round_score(result.score),
                max_score: group.max_score.map(round_score),
            };
            self.group_reports.insert(report_index, report);
        }
        Some(result)
    }

    /// Whether the limit on time-outs keeps all of a group's cases from being run.
    fn is_past_limit(&self, group: &Group) -> bool {
        let is_past_limit = |part: &Part| match part {
            Part::Case { index, .. } => self.results.is_past_limit(*index),
            Part::Group(inner) => self.is_past_limit(inner),
        };
        !group.parts.is_empty() && group.parts.iter().all(is_past_limit)
    }

    /// Scores a group's parts in order, until the rest could change nothing. Neighbouring cases
    /// are run in parallel.
    fn score_parts(&mut self, group: &Group) -> Option<Vec<GroupScore>> {
        let is_case = |part: &Part| matches!(part, Part::Case { .. });
        let mut scores = Vec::new();
        for neighbours in group
            .parts
            .chunk_by(|left, right| is_case(left) && is_case(right))
        {
            let mut indices = Vec::new();
            let mut case_points = Vec::new();
            for part in neighbours {
                match part {
                    Part::Case { index, points } => {
                        indices.push(*index);
                        case_points.push(*points);
                    }
                    Part::Group(inner) => scores.push(self.score_group(inner)?),
                }
            }
            scores.extend(self.score_cases(group, &indices, &case_points)?);
            if let Some(last) = scores.last()
                && last.failed_case.is_some()
                && failure_ends_group(group, last.score == 0.0)
            {
                break;
            }
        }
        Some(scores)
    }

    fn score_cases(
        &mut self,
        group: &Group,
        indices: &[usize],
        case_points: &[CasePoints],
    ) -> Option<Vec<GroupScore>> {
        let count = self.results.run_until(indices, |case| {
            case.verdict != Verdict::Accepted && failure_ends_group(group, !case.earns_credit())
        })?;
        let indices = &indices[..count];
        if group.total == Total::AllOrNothing {
            let fault = indices
                .iter()
                .find_map(|&index| partial_credit_fault(self.results.get(index)?));
            self.record_fault(fault);
        }
        let mut scores = Vec::new();
        for (&index, &points) in indices.iter().zip(case_points) {
            let case = self.results.get(index)?;
            let failed_case = (case.verdict != Verdict::Accepted).then_some(index);
            let score = case_score(case, points).unwrap_or_else(|fault| {
                self.fault.get_or_insert(fault);
                0.0
            });
            scores.push(GroupScore { failed_case, score });
        }
        Some(scores)
    }

    /// A group's result, from those of its parts.
    fn combine(&self, group: &Group, parts: &[GroupScore]) -> GroupScore {
        let failed_cases: Vec<_> = parts.iter().filter_map(|part| part.failed_case).collect();
        let severity = |&index: &usize| {
            let verdict = self.verdict(Some(index));
            let rank = SEVERITY.iter().position(|&listed| listed == verdict);
            // A case that was not run is milder than any failure that was seen.
            (self.results.is_past_limit(index), rank)
        };
        let failed_case = match group.verdict {
            _ if group.accepts_if_any && failed_cases.len() < parts.len() => None,
            GroupVerdict::FirstFailure => failed_cases.first().copied(),
            GroupVerdict::WorstFailure => failed_cases.iter().copied().min_by_key(severity),
            GroupVerdict::AlwaysAccepted => None,
        };
        let score = match group.total {
            Total::AllOrNothing if failed_cases.is_empty() => group.max_score.unwrap_or(0.0),
            Total::AllOrNothing => 0.0,
            total => total.of(&Vec::from_iter(parts.iter().map(|part| part.score))),
        };
        GroupScore { failed_case, score }
    }

    /// The verdict of the case at this index, or AC if there is no such case.
    fn verdict(&self, index: Option<usize>) -> Verdict {
        let case = index.and_then(|index| self.results.get(index));
        case.map_or(Verdict::Accepted, |case| case.verdict)
    }

    fn excess_score_fault(&self, group: &Group, score: f64) -> Option<String> {
        let is_scored = !self.problem.scoring.as_ref()?.is_pass_fail;
        let max = group.max_score?;
        let name = if group.name.is_empty() {
            "the whole problem"
        } else {
            &group.name
        };
        (is_scored && score > max + SCORE_TOLERANCE).then(|| {
            format!("the score of {name} is {score}, above its maximum of {max}; fix the problem's scores")
        })
    }

    fn record_fault(&mut self, fault: Option<String>) {
        self.fault = self.fault.take().or(fault);
    }
}

/// Whether a group's remaining parts are skipped after one has failed. They are if the group says
/// so, or if they could change neither its score nor its verdict.
fn failure_ends_group(group: &Group, earns_nothing: bool) -> bool {
    let score_is_decided =
        group.total == Total::AllOrNothing || group.total == Total::Min && earns_nothing;
    let verdict_is_decided = group.verdict == GroupVerdict::FirstFailure && !group.accepts_if_any;
    group.stops_at_failure || score_is_decided && verdict_is_decided
}

/// Where scoring is all or nothing, a case that is accepted with partial credit would earn all of
/// it. So a checker that gives such credit is at fault.
fn partial_credit_fault(case: &CaseReport) -> Option<String> {
    (case.hidden && case.verdict == Verdict::Accepted && case.credit.is_some()).then(|| {
        format!(
            "on {}, the checker gives a partial score, but the scoring is all or nothing; fix the checker or the scoring",
            case.name
        )
    })
}

/// The points that a case earns. The error describes a fault of the checker.
fn case_score(case: &CaseReport, possible: CasePoints) -> Result<f64, String> {
    let fault = |what: &str| {
        Err(format!(
            "on {}, the checker {what}; fix the checker or the problem's scores",
            case.name
        ))
    };
    let is_accepted = case.verdict == Verdict::Accepted;
    match (possible, case.credit) {
        _ if case.verdict == Verdict::JudgeError => Err(case.reason.clone()),
        (CasePoints::AtMost(max), Some(Credit::Points(points)))
            if !(0.0..=max + SCORE_TOLERANCE).contains(&points) =>
        {
            fault(&format!("gives a score outside 0 to {max}"))
        }
        (CasePoints::Unbounded, Some(Credit::Points(..0.0))) => fault("gives a score below 0"),
        (_, Some(Credit::Points(points))) => Ok(points),
        (
            CasePoints::AtMost(full) | CasePoints::PassOrFail { passed: full, .. },
            Some(Credit::Share(share)),
        ) => Ok(full * share),
        (CasePoints::AtMost(full) | CasePoints::PassOrFail { passed: full, .. }, None)
            if is_accepted =>
        {
            Ok(full)
        }
        (CasePoints::Unbounded, _) if is_accepted => {
            fault("writes no score.txt, though the score has no bound")
        }
        (CasePoints::PassOrFail { failed, .. }, _) => Ok(failed),
        _ => Ok(0.0),
    }
}
