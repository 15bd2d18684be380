//! What a report records of one submission, and of its groups and cases.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::counterexample::Counterexample;
use super::detail::{CompilerWarning, Detail, Excerpt, Finding};
use super::marks::Penalty;
use crate::model::{AttemptRank, Credit, UploadRecord, Verdict};

/// The score of an accepted submission, unless the problem says otherwise.
pub const FULL_SCORE: f64 = 100.0;

/// The start of one of a submission's own files.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SourceText {
    /// The file's path in the program's folder.
    pub name: String,
    /// The start of the file.
    pub text: String,
    /// Whether the file is longer than `text`.
    pub truncated: bool,
}

/// One program that an author handed in for one problem, with its results.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SubmissionReport {
    /// The path of the program's file or folder. It leads into a zip as it would into a folder.
    pub path: String,
    /// The name of the author.
    pub author: String,
    /// The author's id on the course platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    /// Whether the author is only assumed, so that the work of several people may be under this
    /// name. Such an author gets no total.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub author_assumed: bool,
    /// The upload to a course platform that the submission was part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<UploadRecord>,
    /// Whether the work was late. The due date in `course.toml` decides if there is one, and
    /// otherwise the platform does.
    pub late: bool,
    /// What the submission loses for being late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penalty: Option<Penalty>,
    /// The id of the problem.
    pub problem: String,
    /// The name of the language, such as `cpp`.
    pub language: String,
    /// The verdict of the submission as a whole.
    pub verdict: Verdict,
    /// The verdicts that the submission is meant to get: AC, unless `expected.toml` lists others.
    pub expected: Vec<Verdict>,
    /// The explanation of the verdict. It is empty for AC.
    pub reason: String,
    /// The name of the case that gave the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    /// The score from the test cases, before any penalty.
    pub score: f64,
    /// The highest possible score, or null if the problem sets no bound.
    pub max_score: Option<f64>,
    /// The result of each group of cases, if the problem gives partial scores.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupReport>,
    /// Whether this is the attempt that counts, among the author's attempts at this problem.
    pub counted: bool,
    /// The number of this attempt among the author's attempts at this problem, from 1, in the order
    /// in which they were handed in. A report of version 0.1 does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<usize>,
    /// The time limit that applied, in milliseconds, with the language's extra time and
    /// `--time-factor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    /// The memory limit that applied, in KiB, with the language's extra memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit_kib: Option<u64>,
    /// The submission's files. There are none for an executable, or if no report shows them.
    #[serde(default)]
    pub sources: Vec<SourceText>,
    /// Part of the compiler's message, for CE.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler_message: Option<Excerpt>,
    /// The compiler's warnings that may explain a failed case.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub compiler_warnings: Vec<CompilerWarning>,
    /// The test cases that were run, in the order of judging.
    pub cases: Vec<CaseReport>,
    /// The names of the cases that were not run, if `--max-timeouts` stopped the submission.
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

/// A submission's result on one group of cases, such as a subtask.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct GroupReport {
    /// The name of the group.
    pub name: String,
    /// The group's verdict. It is null if the group was not run, because a group that it requires
    /// failed or the submission had timed out too often.
    pub verdict: Option<Verdict>,
    /// The score that the submission earned in this group.
    pub score: f64,
    /// The group's highest possible score, or null if there is no bound.
    pub max_score: Option<f64>,
}

/// A submission's result on one test case.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct CaseReport {
    /// The name of the case, such as `sample/01`.
    pub name: String,
    /// The verdict on this case.
    pub verdict: Verdict,
    /// The CPU time of the run, in milliseconds.
    pub cpu_ms: f64,
    /// The wall-clock time of the run, in milliseconds.
    pub wall_ms: f64,
    /// The peak resident memory, in KiB. It is never less than the size of the process that starts
    /// programs.
    pub memory_kib: u64,
    /// Present if the program's own peak memory was too small to measure. The peak was then less
    /// than this many KiB.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_below_kib: Option<u64>,
    /// Whether the result comes from an earlier run.
    pub cached: bool,
    /// Whether the case is hidden. A case that is not hidden is a sample.
    pub hidden: bool,
    /// What the case checks, in the setter's words. It is shown even for a hidden case.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// The explanation of the verdict. It is left out for AC.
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
    /// a hidden input, so reports hold `output_id` instead.
    #[serde(skip)]
    pub output_digest: Option<String>,
    /// For WA and PE, a label that is the same for all submissions that printed the same output on
    /// this case.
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
    /// Whether the case was accepted, or got some partial credit.
    pub fn earns_credit(&self) -> bool {
        self.verdict == Verdict::Accepted
            || (self.credit).is_some_and(|credit| credit != Credit::Share(0.0))
    }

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
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Setting {
    #[serde(rename = "ends")]
    CompareEnds,
}
