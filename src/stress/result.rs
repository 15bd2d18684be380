//! What a search for a counterexample found.

use std::io;
use std::sync::Arc;

use super::shrink::{SMALL_INPUT_BYTES, ShrinkOutcome};
use crate::check::excerpt;
use crate::judge::CaseResult;
use crate::language::crash::CrashCause;
use crate::model::{Counterexample, Excerpt, Verdict};

// The number of lines that a report keeps of a large input, and of the answer.
const INPUT_LINES: usize = 200;
const ANSWER_LINES: usize = 7;

/// The result of searching one submission.
#[derive(Default)]
pub struct SearchResult {
    /// The number of valid inputs that were run, up to and including the first failure.
    pub tried: u32,
    pub ran_out_of_time: bool,
    /// Whether the submission failed on the input of a hidden case, which the search then skipped.
    pub failed_on_hidden_input: bool,
    pub found: Option<Found>,
}

/// A counterexample, after shrinking.
pub struct Found {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
    /// The size of the first input that failed.
    pub original_size: usize,
    pub shrunk: ShrinkOutcome,
    /// The counterexample as reports show it, with long texts cut short.
    pub counterexample: Counterexample,
}

/// A valid generated input, with the reference's answer to it.
pub(super) struct GeneratedCase {
    pub input: Vec<u8>,
    pub answer: Vec<u8>,
}

/// A generated case that the submission failed.
pub(super) struct FailingInput {
    pub case: Arc<GeneratedCase>,
    pub result: CaseResult,
}

/// The way in which a submission failed. Shrinking keeps it the same, so that it does not drift
/// from one bug to another.
#[derive(PartialEq)]
pub(super) struct FailureSignature {
    pub verdict: Verdict,
    crash: Option<CrashCause>,
}

impl FailingInput {
    pub fn signature(&self) -> FailureSignature {
        FailureSignature {
            verdict: self.result.report.verdict,
            crash: self.result.crash.clone(),
        }
    }

    pub fn into_counterexample(self, seed: u32) -> io::Result<Counterexample> {
        let GeneratedCase { input, answer } = &*self.case;
        let report = self.result.report;
        let mut detail = *report.detail.unwrap_or_default();
        detail.input = if input.len() <= SMALL_INPUT_BYTES {
            excerpt::whole(input)
        } else {
            Excerpt {
                truncated: true,
                ..excerpt::first_lines(&input[..], INPUT_LINES)?
            }
        };
        let expected = match &detail.diff {
            // A diff of selected parts stands for neither the answer nor the output.
            Some(diff) if detail.diff_of.is_none() => {
                detail.output = Some(diff.output.clone());
                diff.expected.clone()
            }
            _ => excerpt::first_lines(&answer[..], ANSWER_LINES)?,
        };
        Ok(Counterexample {
            seed,
            verdict: report.verdict,
            reason: report.reason,
            expected,
            detail,
        })
    }
}
