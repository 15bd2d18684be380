//! What a search for a counterexample found.

use std::io;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::shrink::{SMALL_INPUT_BYTES, ShrinkOutcome};
use crate::cache::Key;
use crate::check::excerpt;
use crate::judge::CaseResult;
use crate::language::crash::CrashCause;
use crate::model::{Counterexample, Excerpt, Verdict};

// The number of lines that a report keeps of a large input, and of the answer.
const INPUT_LINES: usize = 200;
const ANSWER_LINES: usize = 7;

/// The result of searching one submission.
#[derive(Default, Clone, Serialize, Deserialize)]
pub struct SearchResult {
    /// The number of valid generated inputs that were run, up to and including the first failure.
    pub tried: u32,
    pub ran_out_of_time: bool,
    /// Whether the submission failed on the input of a hidden case, which may not be shown.
    pub failed_on_hidden_input: bool,
    /// Why no input could be inferred from the cases, if none could.
    pub nothing_inferred: Option<String>,
    pub found: Option<Found>,
}

/// A counterexample, after shrinking.
#[derive(Clone, Serialize, Deserialize)]
pub struct Found {
    #[serde(with = "base64_text")]
    pub input: Vec<u8>,
    #[serde(with = "base64_text")]
    pub answer: Vec<u8>,
    pub origin: Origin,
    pub shrunk: ShrinkOutcome,
    pub(super) symptom: Symptom,
    /// The counterexample as reports show it, with long texts cut short.
    pub counterexample: Counterexample,
}

impl Found {
    pub(super) fn case(&self) -> Arc<GeneratedCase> {
        Arc::new(GeneratedCase {
            input: self.input.clone(),
            answer: self.answer.clone(),
        })
    }
}

/// Where a counterexample came from, before it was shrunk.
#[derive(Clone, Serialize, Deserialize)]
pub enum Origin {
    /// A generated input of this size.
    Generated { bytes: usize },
    /// A case whose data may be shown.
    ShownCase { name: String, bytes: usize },
    /// A hidden case. Even its size is not recorded.
    HiddenCase,
    /// The counterexample of a submission that fails in the same way.
    OtherSubmission,
}

/// A digest of how a failure looks from outside. Unlike a [`FailureSignature`], it can be equal for
/// two programs: it covers a wrong output, and leaves out the line of a crash.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Symptom(String);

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

    pub fn symptom(&self) -> Symptom {
        let report = &self.result.report;
        let texts = match (&self.result.crash, &report.detail, report.verdict) {
            (Some(crash), ..) => vec![without_location(crash)],
            (None, Some(detail), Verdict::WrongAnswer | Verdict::PresentationError) => {
                let in_diff = detail.diff.iter().map(|diff| &diff.output);
                let excerpts = in_diff.chain(&detail.output).chain(&detail.dialogue);
                let outputs = excerpts.map(|excerpt| excerpt.text.clone());
                outputs.chain([report.reason.clone()]).collect()
            }
            _ => Vec::new(),
        };
        Symptom(Key::of(&(report.verdict.code(), texts)).to_string())
    }

    pub fn into_counterexample(self, seed: u32, inferred: bool) -> io::Result<Counterexample> {
        let GeneratedCase { input, answer } = &*self.case;
        let report = self.result.report;
        let mut detail = *report.detail.unwrap_or_default();
        detail.input = if detail.call.is_some() {
            Excerpt::default()
        } else if input.len() <= SMALL_INPUT_BYTES {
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
            inferred,
            verdict: report.verdict,
            reason: report.reason,
            expected,
            detail,
        })
    }
}

fn without_location(crash: &CrashCause) -> String {
    match crash {
        CrashCause::Reported { meaning, .. } => (*meaning).to_owned(),
        CrashCause::Refused { refused, .. } => refused.to_string(),
        CrashCause::AfterRefusal { cause, .. } => without_location(cause),
        CrashCause::ExitCode(_) | CrashCause::Signal(_) => crash.to_string(),
    }
}

/// Stores bytes in JSON, where a list of numbers would be three times as long.
mod base64_text {
    use base64::prelude::{BASE64_STANDARD, Engine};
    use serde::{Deserialize, Deserializer, Serializer, de};

    pub fn serialize<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
        let text = String::deserialize(deserializer)?;
        BASE64_STANDARD.decode(text).map_err(de::Error::custom)
    }
}
