//! What a report records of one submission, and of its groups and cases.

use serde::{Deserialize, Serialize};

use super::counterexample::Counterexample;
use super::detail::{CompilerWarning, Detail, Excerpt, Finding};
use super::marks::Penalty;
use crate::model::{AttemptRank, Credit, UploadRecord, Verdict};

/// The score of an accepted submission, unless the problem says otherwise.
pub const FULL_SCORE: f64 = 100.0;

/// The start of one of a submission's own files.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    pub truncated: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct SubmissionReport {
    pub path: String,
    pub author: String,
    /// The author's id on the course platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    /// Whether the author is only an assumption, so that this may be one of several people's work
    /// under one name. Such an author gets no total.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub author_assumed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<UploadRecord>,
    /// Whether the work was late: by the course's due date if there is one, or else by the platform's.
    pub late: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Penalty>,
    pub problem: String,
    pub language: String,
    pub verdict: Verdict,
    /// The verdicts that the submission is meant to get: AC, unless `expected.toml` lists others.
    pub expected: Vec<Verdict>,
    /// The explanation of the verdict. It is empty for AC.
    pub reason: String,
    /// The name of the case that gave the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The score that the judge gave, before any penalty.
    pub score: f64,
    /// The highest score, or `None` if the problem sets no bound.
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupReport>,
    /// Whether this is the attempt that counts, among the author's attempts at this problem.
    pub counted: bool,
    /// The position among those attempts, from 1, in the order in which they were handed in. A
    /// report of version 0.1 does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<usize>,
    /// The limit that applied, with the language's allowance and `--time-factor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit_kib: Option<u64>,
    /// The submission's files. There are none for an executable, or if no report shows them.
    #[serde(default)]
    pub sources: Vec<SourceText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler_message: Option<Excerpt>,
    /// The compiler's warnings that may explain a failed case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compiler_warnings: Vec<CompilerWarning>,
    pub cases: Vec<CaseReport>,
    /// The names of all the other cases, if `--max-timeouts` stopped the submission.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_run: Vec<String>,
    /// An input that the submission fails on, found by `--explain`. For an accepted submission it
    /// comes from `--stress`, and shows a gap in the test cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Box<Counterexample>>,
    /// The number of generated inputs that were tried in search of a counterexample.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs_tried: Option<u32>,
}

impl SubmissionReport {
    pub fn is_as_expected(&self) -> bool {
        self.expected.contains(&self.verdict)
    }

    /// The reason for the submission's first JE. A case can have one that is not the verdict.
    pub fn first_judge_error(&self) -> Option<&str> {
        for case in &self.cases {
            if case.verdict == Verdict::JudgeError {
                return Some(&case.reason);
            }
        }
        (self.verdict == Verdict::JudgeError).then_some(self.reason.as_str())
    }

    /// A counterexample to a submission that passed all of the problem's cases.
    pub fn missed_by_cases(&self) -> Option<&Counterexample> {
        self.counterexample
            .as_deref()
            .filter(|_| self.is_missed_by_cases())
    }

    pub fn attempt_rank(&self, lower_is_better: bool) -> AttemptRank {
        AttemptRank::new(self.verdict, self.score_after_penalty(), lower_is_better)
    }

    pub fn score_after_penalty(&self) -> f64 {
        match self.penalty {
            Some(penalty) => self.score * (100.0 - penalty.percent) / 100.0,
            None => self.score,
        }
    }

    /// The case that gave the verdict.
    pub fn deciding_case(&self) -> Option<&CaseReport> {
        self.cases
            .iter()
            .find(|case| Some(&case.name) == self.case.as_ref())
    }

    /// The deciding case, or else the first failed one. Where groups give the verdict, a submission
    /// can be accepted and still fail a case.
    pub fn case_to_explain(&self) -> Option<&CaseReport> {
        self.deciding_case().or(self.failed_cases().next())
    }

    /// What the sanitizers found on the case to explain.
    pub fn finding(&self) -> Option<&Finding> {
        self.case_to_explain()?.sanitizer.as_deref()
    }

    pub fn peak_cpu_ms(&self) -> Option<f64> {
        self.measured_cases()
            .map(|case| case.cpu_ms)
            .reduce(f64::max)
    }

    pub fn peak_memory(&self) -> Option<PeakMemory> {
        let cases = self.measured_cases();
        let largest = cases.max_by_key(|case| (case.memory_kib, case.memory_below_kib))?;
        Some(largest.peak_memory())
    }

    /// The cases without a JE, whose measurements say something about the submission.
    pub fn measured_cases(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases
            .iter()
            .filter(|case| case.verdict != Verdict::JudgeError)
    }

    /// Whether the score is worth showing, because it says more than the verdict does.
    pub fn is_scored(&self) -> bool {
        let all_or_nothing = if self.verdict == Verdict::Accepted {
            FULL_SCORE
        } else {
            0.0
        };
        !self.groups.is_empty()
            || self.max_score != Some(FULL_SCORE)
            || self.score != all_or_nothing
    }

    /// Whether the submission passed every case and still has a counterexample.
    pub fn is_missed_by_cases(&self) -> bool {
        let has_passed = self.verdict == Verdict::Accepted && self.failed_cases().next().is_none();
        has_passed && self.counterexample.is_some()
    }

    /// Whether it passed every case, and fails an input that was inferred and so may be illegal.
    pub fn fails_only_inferred_input(&self) -> bool {
        self.missed_by_cases()
            .is_some_and(|example| example.inferred)
    }

    pub fn failed_cases(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases
            .iter()
            .filter(|case| case.verdict != Verdict::Accepted)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupReport {
    pub name: String,
    /// The verdict is `None` if the group was not run, because a group that it requires failed
    /// or the submission had timed out too often.
    pub verdict: Option<Verdict>,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CaseReport {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Set if the program's peak was too small to measure. It was then less than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_below_kib: Option<u64>,
    pub cached: bool,
    pub hidden: bool,
    /// What the case checks, in the setter's words. It is shown even for a hidden case.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The partial score that a checker gave, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// The setting that would accept this run, if it fails only by its prompts or labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted_with: Option<Setting>,
    /// The crash or the familiar cause of a failure, in the same words for every program that has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// A digest of the output, for WA and PE. A short output can be guessed from its digest, and may copy
    /// a hidden input, so no report holds this.
    #[serde(skip)]
    pub output_digest: Option<String>,
    /// What a report holds instead: a label that is equal for equal wrong outputs on this case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_id: Option<String>,
    /// The fault that the sanitizers found in a C or C++ program on this case.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sanitizer: Option<Box<Finding>>,
    /// The data that explains a failure. A hidden case has it only under `--reveal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseReport {
    pub fn peak_memory(&self) -> PeakMemory {
        match self.memory_below_kib {
            Some(below) => PeakMemory::TooSmall { below },
            None => PeakMemory::Measured(self.memory_kib),
        }
    }
}

/// The memory that a report shows, in KiB.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum PeakMemory {
    Measured(u64),
    TooSmall { below: u64 },
}

/// A setting of `problem.toml` that a report can suggest to the teacher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    #[serde(rename = "ends")]
    CompareEnds,
}
