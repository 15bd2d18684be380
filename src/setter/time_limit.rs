//! Suggests a time limit that correct solutions stay well within, and that too-slow solutions
//! clearly exceed.

use std::time::Duration;

use super::claims::{self, CaseScope};
use super::solution_runs::SolutionRuns;
use super::verification::{Margin, SlowestCase, TimeLimitSuggestion};
use crate::judge::PreparedProblem;
use crate::model::{Claim, Limits, Verdict};

/// The limit should be at least this multiple of the slowest right run.
const RIGHT_MARGIN: f64 = 2.0;
/// A too-slow solution should need at least this multiple of the limit.
pub const TOO_SLOW_MARGIN: f64 = 1.5;
/// The limit is a multiple of the first of these that leaves both margins.
const STEPS_MS: [f64; 3] = [1000.0, 500.0, 100.0];

/// A run that bounds the limit, from below or from above.
struct Constraint<'a> {
    solution: &'a str,
    run: SlowestCase,
    allowance: Allowance,
}

/// How the limit of one language follows from the problem's.
#[derive(Clone, Copy)]
struct Allowance {
    factor: f64,
    extra_ms: f64,
}

impl Allowance {
    fn of(prepared: &PreparedProblem, language: &str) -> Self {
        let limit_ms = |time| {
            let limits = Limits {
                time,
                ..prepared.limits
            };
            let has_allowances = prepared.problem.has_allowances;
            (prepared
                .judge
                .builder
                .limits(language, limits, has_allowances))
            .time_ms()
        };
        let extra_ms = limit_ms(Duration::ZERO);
        Self {
            factor: (limit_ms(Duration::from_secs(1)) - extra_ms) / 1000.0,
            extra_ms,
        }
    }
}

impl Constraint<'_> {
    /// The problem's limit under which the run's own limit is `multiple` times its time.
    fn limit_ms_for(&self, multiple: f64) -> f64 {
        (self.run.cpu_ms * multiple - self.allowance.extra_ms) / self.allowance.factor
    }

    fn margin(&self, limit_ms: f64) -> Margin {
        let Allowance { factor, extra_ms } = self.allowance;
        Margin {
            solution: self.solution.to_owned(),
            run: self.run.clone(),
            of_limit: self.run.cpu_ms / (limit_ms * factor + extra_ms),
        }
    }
}

/// Returns `None` if no solution has a run that must stay within the limit. A limit that the
/// problem's format infers is suggested as it is.
pub fn suggest(
    prepared: &PreparedProblem,
    all_runs: &[&SolutionRuns],
) -> Option<TimeLimitSuggestion> {
    let mut right = Vec::new();
    let mut too_slow = Vec::new();
    for runs in all_runs {
        let solution = runs.solution;
        let constraint = |scope: CaseScope| {
            Some(Constraint {
                solution: &solution.name,
                run: runs.slowest(|case| scope.contains(&case.name))?,
                allowance: Allowance::of(prepared, &runs.report.language),
            })
        };
        if solution.sets_time_limit {
            right.extend(constraint(CaseScope::new(&solution.timed_cases)));
        }
        // A solution that times out by waiting does so under any limit.
        if timed_out_by_waiting(runs) {
            continue;
        }
        for claim in (solution.claims.iter()).filter(|claim| claims::expects_timeout(claim)) {
            too_slow.extend(match claim {
                Claim::Some(names, _) => constraint(CaseScope::new(names)),
                _ => constraint(CaseScope::new(&None)),
            });
        }
    }

    let lowest = (right.iter().map(|run| run.limit_ms_for(RIGHT_MARGIN))).reduce(f64::max)?;
    let highest = (too_slow.iter())
        .map(|run| run.limit_ms_for(1.0 / TOO_SLOW_MARGIN))
        .fold(f64::INFINITY, f64::min);
    let limit_ms = match prepared.problem.inferred_time {
        Some(_) => prepared.limits.time_ms(),
        None => round_limit(lowest, highest),
    };
    let by_share = |left: &Margin, right: &Margin| left.of_limit.total_cmp(&right.of_limit);
    let margin = |run: &Constraint| run.margin(limit_ms);
    Some(TimeLimitSuggestion {
        time_limit_ms: limit_ms,
        right: right.iter().map(margin).max_by(by_share)?,
        too_slow: too_slow.iter().map(margin).min_by(by_share),
        is_safe: limit_ms <= highest,
    })
}

fn timed_out_by_waiting(runs: &SolutionRuns) -> bool {
    (runs.report.cases.iter())
        .any(|case| case.verdict == Verdict::TimeLimitExceeded && case.cpu_ms <= runs.limit_ms())
}

/// A round limit that is at least `lowest`. It exceeds `highest` only if no round limit lies
/// between the two.
fn round_limit(lowest: f64, highest: f64) -> f64 {
    let [coarse, medium, fine] = STEPS_MS.map(|step| (lowest / step).ceil().max(1.0) * step);
    let fitting = [coarse, medium].into_iter().find(|&limit| limit <= highest);
    fitting.unwrap_or(fine)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_is_as_round_as_the_margins_allow() {
        for (lowest, highest, expected) in [
            (2.0, f64::INFINITY, 1000.0),
            (-500.0, f64::INFINITY, 1000.0),
            (1200.0, 5000.0, 2000.0),
            (1200.0, 1900.0, 1500.0),
            (1220.0, 1400.0, 1300.0),
            (1220.0, 900.0, 1300.0),
        ] {
            assert_eq!(round_limit(lowest, highest), expected, "{lowest} {highest}");
        }
    }

    #[test]
    fn a_language_bounds_the_limit_through_its_allowance() {
        let constraint = Constraint {
            solution: "slow.py",
            run: SlowestCase {
                case: "hidden/01".into(),
                cpu_ms: 4000.0,
                at_least: false,
            },
            allowance: Allowance {
                factor: 3.0,
                extra_ms: 2000.0,
            },
        };
        assert_eq!(constraint.limit_ms_for(RIGHT_MARGIN), 2000.0);
        assert_eq!(constraint.margin(2000.0).of_limit, 0.5);
    }
}
