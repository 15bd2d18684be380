//! The record of one grading. Every report renders it, and its fields are the JSON format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{AttemptRank, Credit, Shard, Verdict};

pub const SCHEMA: u32 = 1;
/// Where a problem does not say what it is worth.
pub const FULL_SCORE: f64 = 100.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    /// Set if this is one share of a run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether it may hold the data of hidden cases.
    #[serde(default)]
    pub revealed: bool,
    /// Those that were graded, in order. One that is broken is left out.
    #[serde(default)]
    pub problems: Vec<ProblemReport>,
    pub submissions: Vec<SubmissionReport>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// Faults that kept part of the job from being done, other than those with a JE.
    pub errors: Vec<String>,
    pub protection: Protection,
    /// Submissions that an interrupt left without a verdict.
    pub unfinished: usize,
    pub elapsed_ms: f64,
}

impl Report {
    /// Whether all of the job was done.
    pub fn is_complete(&self) -> bool {
        let has_fault = self
            .submissions
            .iter()
            .any(|it| it.first_judge_error().is_some());
        self.errors.is_empty() && self.unfinished == 0 && !has_fault
    }

    /// Whether other shards have the rest of its run.
    pub fn is_shard(&self) -> bool {
        self.shard.as_ref().is_some_and(|it| it.count > 1)
    }

    /// Whether some of the run's submissions may be missing.
    pub fn is_partial(&self) -> bool {
        self.is_shard() || self.unfinished > 0
    }

    /// The paths of the submissions with a JE, by its reason: one broken problem can fail a whole
    /// class, and is told of once.
    pub fn judge_errors(&self) -> BTreeMap<&str, Vec<&str>> {
        let mut affected = BTreeMap::<_, Vec<_>>::new();
        for submission in &self.submissions {
            if let Some(reason) = submission.first_judge_error() {
                affected.entry(reason).or_default().push(&*submission.path);
            }
        }
        affected
    }

    pub fn skipped_by_author(&self) -> BTreeMap<&str, Vec<&Skipped>> {
        let mut by_author = BTreeMap::<_, Vec<_>>::new();
        for file in &self.skipped {
            if let Some(author) = &file.author {
                by_author.entry(&**author).or_default().push(file);
            }
        }
        by_author
    }

    pub fn is_as_expected(&self) -> bool {
        self.skipped.is_empty()
            && self
                .submissions
                .iter()
                .all(SubmissionReport::is_as_expected)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ProblemReport {
    pub id: String,
    /// Empty if it has none.
    pub title: String,
    /// The default one comes first.
    pub statements: Vec<Statement>,
    /// As stated or inferred, before any allowance or `--time-factor`.
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// None if it sets no bound.
    pub max_score: Option<f64>,
    pub lower_is_better: bool,
    pub cases: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Statement {
    /// Such as `ko`. Empty for the default.
    pub language: String,
    pub markdown: String,
}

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
    /// What a course platform knows the author by.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    pub late: bool,
    pub problem: String,
    pub language: String,
    pub verdict: Verdict,
    pub expected: Vec<Verdict>,
    /// Empty for AC.
    pub reason: String,
    /// The name of the case that gave the verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    pub score: f64,
    /// None if the problem sets no bound.
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupReport>,
    /// Whether it is the one of the author's attempts at this problem that counts.
    pub counted: bool,
    /// What it was held to, with its language's allowance and `--time-factor`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub memory_limit_kib: Option<u64>,
    /// Empty for an executable, and where no report needs them.
    #[serde(default)]
    pub sources: Vec<SourceText>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler_message: Option<Excerpt>,
    pub cases: Vec<CaseReport>,
    /// From `--explain`. On an accepted submission it is from `--stress`, and shows a hole in the cases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Box<Counterexample>>,
    /// How many generated inputs it was run on in search of one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inputs_tried: Option<u32>,
}

impl SubmissionReport {
    pub fn is_as_expected(&self) -> bool {
        self.expected.contains(&self.verdict)
    }

    /// The reason for its first JE, which need not be its verdict.
    pub fn first_judge_error(&self) -> Option<&str> {
        let of_cases = self.cases.iter().map(|case| (case.verdict, &*case.reason));
        let mut rulings = of_cases.chain([(self.verdict, &*self.reason)]);
        rulings
            .find(|it| it.0 == Verdict::JudgeError)
            .map(|it| it.1)
    }

    /// An input that it fails on, though the problem's cases let it pass.
    pub fn missed_by_cases(&self) -> Option<&Counterexample> {
        (self.counterexample.as_deref()).filter(|_| self.is_missed_by_cases())
    }

    pub fn attempt_rank(&self, lower_is_better: bool) -> AttemptRank {
        AttemptRank::new(self.verdict, self.score, lower_is_better)
    }

    pub fn deciding_case(&self) -> Option<&CaseReport> {
        (self.cases.iter()).find(|case| Some(&case.name) == self.case.as_ref())
    }

    /// Where groups give the verdict, a submission can be accepted and still fail a case.
    pub fn case_to_explain(&self) -> Option<&CaseReport> {
        self.deciding_case().or(self.failed_cases().next())
    }

    pub fn peak_cpu_ms(&self) -> Option<f64> {
        self.measured_cases().map(|it| it.cpu_ms).reduce(f64::max)
    }

    pub fn peak_memory_kib(&self) -> Option<u64> {
        self.measured_cases().map(|it| it.memory_kib).max()
    }

    /// Those whose results are its own.
    pub fn measured_cases(&self) -> impl Iterator<Item = &CaseReport> {
        (self.cases.iter()).filter(|case| case.verdict != Verdict::JudgeError)
    }

    /// Whether its score says more than its verdict.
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

    /// Whether it passed every case and is wrong nonetheless.
    pub fn is_missed_by_cases(&self) -> bool {
        let has_passed = self.verdict == Verdict::Accepted && self.failed_cases().next().is_none();
        has_passed && self.counterexample.is_some()
    }

    pub fn failed_cases(&self) -> impl Iterator<Item = &CaseReport> {
        (self.cases.iter()).filter(|case| case.verdict != Verdict::Accepted)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupReport {
    pub name: String,
    /// None if it was not run, because one that it requires failed.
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
    pub cached: bool,
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// What a checker gave, if that is not all or nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub credit: Option<Credit>,
    /// Only for a failure, and for a hidden case only under `--reveal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Detail {
    pub input: Excerpt,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The start of the output, where there is no diff to show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// Its end. `> ` starts a line of the submission's, and `< ` one of the interactor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_message: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
}

/// A generated input that a submission fails on. It is no hidden case, so it may always be shown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub seed: u32,
    pub verdict: Verdict,
    pub reason: String,
    /// Of the reference's output: its start, or the lines of the diff.
    pub expected: Excerpt,
    /// With the input, and the same part of the output.
    #[serde(flatten)]
    pub detail: Detail,
}

/// Both sides around their first difference.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diff {
    pub expected: Excerpt,
    pub output: Excerpt,
    /// In the output. The column counts characters.
    pub first_difference: Position,
    /// Whether line ends, and spaces before them, had to match.
    pub exact: bool,
}

/// A few lines of a longer text. `…` marks where a line was cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub first_line: u64,
    pub text: String,
    /// Whether lines are left out after it or, for the end of a text, before it.
    pub truncated: bool,
}

/// Both count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
    /// Where the path tells whose it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
}

impl Skipped {
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Protection {
    pub confined: bool,
    /// The Landlock version in use.
    pub landlock: Option<u32>,
    pub seccomp: bool,
}
