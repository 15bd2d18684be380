//! Says when two programs fail in the same way.

use super::submission::CaseReport;
use crate::model::Verdict;

/// The way in which a program fails a case. Among the submissions to one problem, equal values
/// mean the same mistake.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mistake<'a> {
    /// A sanitizer's finding, a crash that names itself or a familiar cause, on any case.
    Cause(&'a str),
    /// The same wrong output on one case.
    Output { case: &'a str, label: &'a str },
    /// The same signal or exit code on one case.
    Crash { case: &'a str, reason: &'a str },
    /// The same limit exceeded on one case.
    Limit { case: &'a str, verdict: Verdict },
}

impl CaseReport {
    /// How the program failed this case, or `None` if it did not or too little was recorded.
    pub fn mistake(&self) -> Option<Mistake<'_>> {
        let found = self.sanitizer.as_ref().map(|finding| &finding.cause);
        let case = &self.name;
        Some(match (self.verdict, found.or(self.cause.as_ref())) {
            (Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError, _) => return None,
            (_, Some(cause)) => Mistake::Cause(cause),
            (Verdict::WrongAnswer | Verdict::PresentationError, None) => Mistake::Output {
                case,
                label: self.output_digest.as_ref().or(self.output_id.as_ref())?,
            },
            (Verdict::RuntimeError, None) => Mistake::Crash {
                case,
                reason: &self.reason,
            },
            (verdict, None) => Mistake::Limit { case, verdict },
        })
    }
}
