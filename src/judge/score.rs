//! Decides which cases a submission is run on, and turns their results into a verdict and a score.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::schedule;
use crate::model::{
    CaseReport, Credit, FULL_SCORE, Group, GroupReport, GroupVerdict, Part, Problem, Total,
    Verdict, Worth,
};

/// From the worst on.
const SEVERITY: [Verdict; 6] = [
    Verdict::RuntimeError,
    Verdict::MemoryLimitExceeded,
    Verdict::TimeLimitExceeded,
    Verdict::OutputLimitExceeded,
    Verdict::WrongAnswer,
    Verdict::PresentationError,
];

/// Which cases to run beyond those that the verdict and the score need.
#[derive(Clone, Copy, PartialEq)]
pub enum CaseSelection {
    Needed,
    /// All, but no further than the second time-out, since those are slow.
    UntilSecondTimeout,
    All,
}

pub struct Assessment {
    pub verdict: Verdict,
    pub reason: String,
    /// The name of the case that gave the verdict.
    pub case: Option<String>,
    pub score: f64,
    pub groups: Vec<GroupReport>,
    pub cases: Vec<CaseReport>,
}

pub fn max_score(problem: &Problem) -> Option<f64> {
    let scoring = problem.scoring.as_ref().filter(|it| !it.is_pass_fail);
    scoring.map_or(Some(FULL_SCORE), |it| it.root.max_score.map(rounded))
}

/// `None` as soon as `result_of` gives that for a case that counts.
pub fn assess(
    problem: &Problem,
    selection: CaseSelection,
    result_of: &(dyn Fn(usize) -> Option<CaseReport> + Sync),
) -> Option<Assessment> {
    let all = Vec::from_iter(0..problem.cases.len());
    let mut walk = Walk {
        results: Memo {
            problem,
            result_of,
            known: all.iter().map(|_| OnceLock::new()).collect(),
        },
        used: BTreeSet::new(),
        groups: Vec::new(),
        fault: None,
    };
    match selection {
        CaseSelection::Needed => {}
        CaseSelection::All => drop(walk.run(&all, |_| false)?),
        CaseSelection::UntilSecondTimeout => {
            let times_out = |it: &CaseReport| it.verdict == Verdict::TimeLimitExceeded;
            let done = walk.run(&all, times_out)?.len();
            walk.run(&all[done..], times_out)?;
        }
    }
    let scoring = problem.scoring.as_ref();
    let mut outcome = GroupScore::default();
    if scoring.is_none_or(|it| !it.gives_verdict) {
        outcome.failure = walk.first_failure(&all)?;
    }
    if scoring.is_none() {
        walk.refuse_credit(&Vec::from_iter(walk.used.clone()));
    }
    if let Some(scoring) = scoring {
        let of_root = walk.group(&scoring.root)?;
        outcome.failure = outcome
            .failure
            .or(of_root.failure.filter(|_| scoring.gives_verdict));
        if !(scoring.gives_verdict && outcome.failure.is_some()) {
            outcome.score = of_root.score;
        }
    }
    if scoring.is_none_or(|it| it.is_pass_fail) {
        outcome.score = if outcome.failure.is_none() {
            FULL_SCORE
        } else {
            0.0
        };
        walk.groups.clear();
    }

    let deciding = outcome.failure.and_then(|index| walk.results.get(index));
    let mut assessment = Assessment {
        verdict: deciding.map_or(Verdict::Accepted, |it| it.verdict),
        reason: deciding.map(|it| it.reason.clone()).unwrap_or_default(),
        case: deciding.map(|it| it.name.clone()),
        score: rounded(outcome.score),
        groups: walk.groups,
        cases: (walk
            .used
            .iter()
            .filter_map(|&it| walk.results.get(it).cloned()))
        .collect(),
    };
    if let Some(reason) = walk
        .fault
        .filter(|_| assessment.verdict != Verdict::JudgeError)
    {
        (assessment.verdict, assessment.reason, assessment.case) =
            (Verdict::JudgeError, reason, None);
    }
    // A score that lacks one case is no score.
    if assessment.verdict == Verdict::JudgeError {
        assessment.score = 0.0;
    }
    Some(assessment)
}

/// Thirds of 100 must add up to 100.
fn rounded(score: f64) -> f64 {
    (score * 1e6).round() / 1e6 + 0.0
}

/// Each case is run at most once.
struct Memo<'a> {
    problem: &'a Problem,
    result_of: &'a (dyn Fn(usize) -> Option<CaseReport> + Sync),
    known: Vec<OnceLock<Option<CaseReport>>>,
}

impl Memo<'_> {
    fn get(&self, index: usize) -> Option<&CaseReport> {
        let case = &self.problem.cases[index];
        let find = || match case.same_as {
            None => (self.result_of)(index),
            Some(first) => Some(CaseReport {
                name: case.name.clone(),
                ..self.get(first)?.clone()
            }),
        };
        self.known[index].get_or_init(find).as_ref()
    }
}

struct Walk<'a> {
    results: Memo<'a>,
    /// The cases to report. Others may have been run ahead, by chance.
    used: BTreeSet<usize>,
    groups: Vec<GroupReport>,
    fault: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct GroupScore {
    /// The case that gives it a verdict other than AC.
    failure: Option<usize>,
    score: f64,
}

impl Walk<'_> {
    /// The cases up to and including the first that `stops`, with whether each is accepted.
    fn run(
        &mut self,
        cases: &[usize],
        stops: impl Fn(&CaseReport) -> bool + Sync,
    ) -> Option<Vec<(usize, bool)>> {
        let results = &self.results;
        let done = schedule::in_order(
            cases.len(),
            |at| results.get(cases[at]),
            |it| it.is_none_or(&stops),
        );
        self.used.extend(&cases[..done.len()]);
        (cases
            .iter()
            .zip(done)
            .map(|(&index, it)| Some((index, it?.verdict == Verdict::Accepted))))
        .collect()
    }

    fn first_failure(&mut self, cases: &[usize]) -> Option<Option<usize>> {
        let done = self.run(cases, |it| it.verdict != Verdict::Accepted)?;
        Some(done.into_iter().find(|it| !it.1).map(|it| it.0))
    }

    fn group(&mut self, group: &Group) -> Option<GroupScore> {
        let place = self.groups.len();
        let blocker = self.first_failure(&group.requires)?;
        let outcome = match blocker {
            Some(_) => GroupScore {
                failure: blocker,
                score: 0.0,
            },
            None => {
                let parts = self.parts(group)?;
                let skipped = if group.takes_last {
                    parts.len().saturating_sub(1)
                } else {
                    0
                };
                self.combine(group, &parts[skipped..])
            }
        };
        let is_scored = (self.results.problem.scoring.as_ref()).is_some_and(|it| !it.is_pass_fail);
        if let Some(most) = group
            .max_score
            .filter(|most| is_scored && outcome.score > most + 1e-6)
        {
            let (name, score) = (
                if group.name.is_empty() {
                    "all"
                } else {
                    &group.name
                },
                outcome.score,
            );
            self.fault.get_or_insert(format!("the score of {name} is {score}, above its maximum of {most}; mend the problem's scores"));
        }
        if !group.name.is_empty() {
            let report = GroupReport {
                name: group.name.clone(),
                verdict: blocker.is_none().then(|| self.verdict(outcome)),
                score: rounded(outcome.score),
                max_score: group.max_score.map(rounded),
            };
            self.groups.insert(place, report);
        }
        Some(outcome)
    }

    /// Those that are run. Cases that stand together run side by side.
    fn parts(&mut self, group: &Group) -> Option<Vec<GroupScore>> {
        let stops = |failed: bool, earns_nothing: bool| {
            let is_settled =
                group.total == Total::AllOrNothing || group.total == Total::Min && earns_nothing;
            failed
                && (group.stops_at_failure
                    || is_settled
                        && group.verdict == GroupVerdict::FirstFailure
                        && !group.accepts_if_any)
        };
        let is_case = |part: &Part| matches!(part, Part::Case { .. });
        let mut outcomes = Vec::new();
        for chunk in group
            .parts
            .chunk_by(|left, right| is_case(left) && is_case(right))
        {
            let mut cases = Vec::new();
            for part in chunk {
                match part {
                    Part::Case { index, worth } => cases.push((*index, *worth)),
                    Part::Group(inner) => outcomes.push(self.group(inner)?),
                }
            }
            let indices: Vec<_> = cases.iter().map(|it| it.0).collect();
            let done = self.run(&indices, |it| {
                stops(
                    it.verdict != Verdict::Accepted,
                    it.credit.is_none_or(|it| it == Credit::Share(0.0)),
                )
            })?;
            if group.total == Total::AllOrNothing {
                self.refuse_credit(&indices[..done.len()]);
            }
            for ((index, is_accepted), (_, worth)) in done.into_iter().zip(cases) {
                let score = score_of(self.results.get(index)?, worth).unwrap_or_else(|reason| {
                    self.fault.get_or_insert(reason);
                    0.0
                });
                outcomes.push(GroupScore {
                    failure: (!is_accepted).then_some(index),
                    score,
                });
            }
            if outcomes
                .last()
                .is_some_and(|it| stops(it.failure.is_some(), it.score == 0.0))
            {
                break;
            }
        }
        Some(outcomes)
    }

    /// Where it is all or nothing, accepting a case in part would earn all of it.
    fn refuse_credit(&mut self, cases: &[usize]) {
        let mut results = cases.iter().filter_map(|&it| self.results.get(it));
        if let Some(case) =
            results.find(|it| it.hidden && it.verdict == Verdict::Accepted && it.credit.is_some())
        {
            self.fault.get_or_insert(format!("on {}, the checker gives a score where it is all or nothing; mend it, or the scoring", case.name));
        }
    }

    fn combine(&self, group: &Group, parts: &[GroupScore]) -> GroupScore {
        let mut failures = parts.iter().filter(|it| it.failure.is_some());
        let all_passed = failures.clone().next().is_none();
        let severity = |it: &&GroupScore| {
            SEVERITY
                .iter()
                .position(|verdict| *verdict == self.verdict(**it))
        };
        let failure = match group.verdict {
            _ if group.accepts_if_any && parts.iter().any(|it| it.failure.is_none()) => None,
            GroupVerdict::FirstFailure => failures.next(),
            GroupVerdict::WorstFailure => failures.min_by_key(severity),
            GroupVerdict::AlwaysAccepted => None,
        };
        let score = match group.total {
            Total::AllOrNothing => group.max_score.filter(|_| all_passed).unwrap_or(0.0),
            total => total.of(&parts.iter().map(|it| it.score).collect::<Vec<_>>()),
        };
        GroupScore {
            failure: failure.and_then(|it| it.failure),
            score,
        }
    }

    fn verdict(&self, outcome: GroupScore) -> Verdict {
        let case = outcome.failure.and_then(|index| self.results.get(index));
        case.map_or(Verdict::Accepted, |it| it.verdict)
    }
}

fn score_of(case: &CaseReport, worth: Worth) -> Result<f64, String> {
    let fault = |what: &str| {
        Err(format!(
            "on {}, the checker {what}; mend it, or the scores",
            case.name
        ))
    };
    let is_accepted = case.verdict == Verdict::Accepted;
    match (worth, case.credit) {
        _ if case.verdict == Verdict::JudgeError => Err(case.reason.clone()),
        (Worth::AtMost(most), Some(Credit::Points(points)))
            if !(0.0..=most + 1e-6).contains(&points) =>
        {
            fault(&format!("gives a score outside 0 to {most}"))
        }
        (Worth::Unbounded, Some(Credit::Points(..0.0))) => fault("gives a score below 0"),
        (_, Some(Credit::Points(points))) => Ok(points),
        (Worth::AtMost(full) | Worth::Usually { passed: full, .. }, Some(Credit::Share(share))) => {
            Ok(full * share)
        }
        (Worth::AtMost(full) | Worth::Usually { passed: full, .. }, None) if is_accepted => {
            Ok(full)
        }
        (Worth::Unbounded, _) if is_accepted => {
            fault("writes no score.txt, though the score has no bound")
        }
        (Worth::Usually { failed, .. }, _) => Ok(failed),
        _ => Ok(0.0),
    }
}
