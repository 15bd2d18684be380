//! A submission's result in words without colour, for the reports that other programs display.

use super::explain;
use super::text::{counted, plain, score, uncoloured};
use crate::model::{Counterexample, SubmissionReport, Verdict};

/// One line, such as "WA on sample/01: expected 7, got 6".
pub fn headline(submission: &SubmissionReport) -> String {
    let mut line = submission.verdict.to_string();
    if let Some(case) = &submission.case {
        line += &format!(" on {case}");
    }
    if !submission.reason.is_empty() {
        line += &format!(": {}", submission.reason);
    }
    if !submission.is_as_expected() && submission.expected != [Verdict::Accepted] {
        let codes: Vec<_> = submission.expected.iter().map(|it| it.code()).collect();
        line += &format!(" (expected {})", codes.join(" or "));
    }
    plain(&line)
}

/// What the terminal says of it, with its score and any counterexample.
pub fn full(submission: &SubmissionReport) -> String {
    let mut text = match submission.verdict {
        Verdict::Accepted if submission.failed_cases().next().is_none() => {
            let cases = counted(submission.cases.len(), "case");
            format!("{}: AC on {cases}\n", plain(&submission.path))
        }
        _ => explain::render(submission),
    };
    if submission.is_scored() {
        let most = (submission.max_score).map_or(String::new(), |it| format!("/{}", score(it)));
        text += &format!("  score: {}{most}\n", score(submission.score));
    }
    if let Some(found) = &submission.counterexample {
        text += &counterexample(found, submission.hole().is_some());
    }
    uncoloured(&text)
}

fn counterexample(found: &Counterexample, is_hole: bool) -> String {
    let heading = if is_hole {
        "hole in the cases"
    } else {
        "counterexample"
    };
    let Counterexample {
        seed,
        verdict,
        reason,
        expected,
        detail,
    } = found;
    let mut text = format!("  {heading} (seed {seed}): {verdict}: {}\n", plain(reason));
    text += &explain::details(detail);
    if detail.diff.is_none() {
        text += &explain::quoted("expected", explain::start_of(expected));
    }
    text
}
