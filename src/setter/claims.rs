//! Holds a known solution's result against what its setter claims of it.

use crate::model::{CaseReport, Cases, Claim, Problem, Solution, SubmissionReport, Verdict};

/// Setters round the scores that they declare.
const SCORE_TOLERANCE: f64 = 1e-3;

/// What was claimed, if the report shows otherwise. It completes "expected …".
pub fn broken(claim: &Claim, report: &SubmissionReport, problem: &Problem) -> Option<String> {
    let among = |names: &Cases| {
        let is_named = |case: &&CaseReport| names.as_ref().is_none_or(|it| it.contains(&case.name));
        report.cases.iter().filter(is_named).collect::<Vec<_>>()
    };
    match claim {
        Claim::Verdict(verdicts) => {
            (!verdicts.contains(&report.verdict)).then(|| Verdict::join_codes(verdicts))
        }
        _ if report.verdict == Verdict::CompileError => Some("it to compile".into()),
        Claim::Every(cases, verdicts) => {
            let other = among(cases)
                .into_iter()
                .find(|it| !verdicts.contains(&it.verdict))?;
            Some(format!(
                "only {}, but {} is {}",
                Verdict::join_codes(verdicts),
                other.name,
                other.verdict
            ))
        }
        Claim::Some(cases, verdicts) => {
            (!among(cases).iter().any(|it| verdicts.contains(&it.verdict)))
                .then(|| format!("{} on some case", Verdict::join_codes(verdicts)))
        }
        // What a checker says of an accepted case is not kept.
        Claim::Message(cases, _)
            if among(cases)
                .iter()
                .all(|it| it.verdict == Verdict::Accepted) =>
        {
            None
        }
        Claim::Message(cases, text) => {
            let messages = among(cases)
                .into_iter()
                .filter_map(|it| it.detail.as_ref()?.checker_message.as_ref());
            (!messages.into_iter().any(|it| it.text.contains(text)))
                .then(|| format!("the checker to say `{text}`"))
        }
        Claim::Score(group, low, high) => {
            let of_group = |name: &String| {
                report
                    .groups
                    .iter()
                    .find(|it| it.name == *name)
                    .map_or(0.0, |it| it.score)
            };
            let score = group.as_ref().map_or(report.score, of_group);
            let range = if low == high {
                low.to_string()
            } else {
                format!("{low} to {high}")
            };
            let place = group
                .as_ref()
                .map_or(String::new(), |it| format!(" in {it}"));
            (!(low - SCORE_TOLERANCE..=high + SCORE_TOLERANCE).contains(&score))
                .then(|| format!("a score of {range}{place}, not {score}"))
        }
        Claim::Partial => {
            let maximises = problem
                .scoring
                .as_ref()
                .is_none_or(|it| !it.lower_is_better);
            (maximises && Some(report.score) == report.max_score)
                .then(|| "less than the full score".into())
        }
    }
}

/// Whether only a time-out would bear the claim out.
pub fn is_of_time_out(claim: &Claim) -> bool {
    matches!(claim, Claim::Verdict(verdicts) | Claim::Some(_, verdicts) if *verdicts == [Verdict::TimeLimitExceeded])
}

/// Whether it says that every case is passed.
pub fn is_of_acceptance(claim: &Claim) -> bool {
    matches!(claim, Claim::Verdict(verdicts) | Claim::Every(None, verdicts) if *verdicts == [Verdict::Accepted])
}

/// Why the solution has no verdict to get, if it lies where none is named. In another format that
/// may be meant, as with Polygon's `do-not-run`.
pub fn misplacement<'a>(solution: &'a Solution, problem: &Problem) -> Option<&'a String> {
    let names_none = |it: &Claim| matches!(it, Claim::Verdict(verdicts) if verdicts.is_empty());
    (solution.source.as_ref().err())
        .filter(|_| problem.is_native && solution.claims.iter().any(names_none))
}
