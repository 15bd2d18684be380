//! The record of one grading. Every report renders it, and its fields are the JSON format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{AttemptRank, Credit, Shard, Verdict};

/// The version of the JSON format.
pub const SCHEMA: u32 = 1;
/// The score of an accepted submission, unless the problem says otherwise.
pub const FULL_SCORE: f64 = 100.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Report {
    pub schema: u32,
    /// The shard that this report covers, if the run was split.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// Whether the report may hold the data of hidden cases.
    #[serde(default)]
    pub revealed: bool,
    /// The problems that had submissions, in order. A broken problem is left out.
    #[serde(default)]
    pub problems: Vec<ProblemReport>,
    pub submissions: Vec<SubmissionReport>,
    pub skipped: Vec<Skipped>,
    pub warnings: Vec<String>,
    /// Faults that kept part of the job from being done. One that gave a JE is not repeated here.
    pub errors: Vec<String>,
    pub protection: Protection,
    /// The number of submissions that an interrupt left without a verdict.
    pub unfinished: usize,
    pub elapsed_ms: f64,
}

impl Report {
    /// Whether all of the job was done.
    pub fn is_complete(&self) -> bool {
        let has_fault = self
            .submissions
            .iter()
            .any(|submission| submission.first_judge_error().is_some());
        self.errors.is_empty() && self.unfinished == 0 && !has_fault
    }

    /// Whether other shards hold the rest of the run.
    pub fn is_shard(&self) -> bool {
        self.shard.as_ref().is_some_and(|shard| shard.count > 1)
    }

    /// Whether some of the run's submissions may be missing.
    pub fn is_partial(&self) -> bool {
        self.is_shard() || self.unfinished > 0
    }

    /// The paths of the submissions that have a JE, grouped by its reason. One broken problem can
    /// fail a whole class, and should be reported once.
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

    /// Whether no file was skipped, and every submission got a verdict that was expected of it.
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
    /// The title is empty if the problem has none.
    pub title: String,
    /// The statement in each language, with the default one first.
    pub statements: Vec<Statement>,
    /// The limit as stated or inferred, before any allowance or `--time-factor`.
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// The highest score, or `None` if the problem sets no bound.
    pub max_score: Option<f64>,
    pub lower_is_better: bool,
    /// The number of test cases.
    pub cases: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Statement {
    /// A language code such as `ko`. It is empty for the default statement.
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
    /// The author's id on the course platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    /// Whether the author is only an assumption, so that this may be one of several people's work
    /// under one name. Such an author gets no total.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub author_assumed: bool,
    pub late: bool,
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
    pub score: f64,
    /// The highest score, or `None` if the problem sets no bound.
    pub max_score: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupReport>,
    /// Whether this is the attempt that counts, among the author's attempts at this problem.
    pub counted: bool,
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
    pub cases: Vec<CaseReport>,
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
        AttemptRank::new(self.verdict, self.score, lower_is_better)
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

    pub fn peak_cpu_ms(&self) -> Option<f64> {
        self.measured_cases()
            .map(|case| case.cpu_ms)
            .reduce(f64::max)
    }

    pub fn peak_memory_kib(&self) -> Option<u64> {
        self.measured_cases().map(|case| case.memory_kib).max()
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

    pub fn failed_cases(&self) -> impl Iterator<Item = &CaseReport> {
        self.cases
            .iter()
            .filter(|case| case.verdict != Verdict::Accepted)
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct GroupReport {
    pub name: String,
    /// The verdict is `None` if the group was not run, because a group that it requires failed.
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
    /// The data that explains a failure. A hidden case has it only under `--reveal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

/// A setting of `problem.toml` that a report can suggest to the teacher.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Setting {
    #[serde(rename = "ends")]
    CompareEnds,
}

/// Excerpts of the data of a failed run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Detail {
    pub input: Excerpt,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The expression that was evaluated, for a case that calls a function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The first few of the files that the program was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileExcerpt>,
    /// What the diff compares, if not all of standard output: `standard error`, the name of a file,
    /// `ending` or `extracted values`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff_of: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The start of the output, where there is no diff to show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// The run as it looked in a terminal, with the input in its place among the prompts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminal: Option<Vec<TerminalText>>,
    /// The end of an interactive run. `> ` marks the submission's lines, and `< ` the interactor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_message: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
}

/// A line that was typed in a terminal, or what the program printed between two such lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TerminalText {
    pub text: String,
    pub typed: bool,
}

/// The start of a file in a program's working folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileExcerpt {
    pub name: String,
    pub content: Excerpt,
}

/// A generated input that a submission fails on. It is never the input of a hidden case, so it may
/// always be shown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Counterexample {
    pub seed: u32,
    pub verdict: Verdict,
    pub reason: String,
    /// Part of the reference's output: the lines of the diff, or else its start.
    pub expected: Excerpt,
    /// The input, and the same part of the submission's output.
    #[serde(flatten)]
    pub detail: Detail,
}

/// The answer and the output, around their first difference.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diff {
    pub expected: Excerpt,
    pub output: Excerpt,
    /// The position in the output. Its column counts characters, and not bytes.
    pub first_difference: Position,
    /// Whether line ends, and spaces before them, had to match.
    pub exact: bool,
}

/// A few lines of a longer text. `…` marks where a line was cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub first_line: u64,
    pub text: String,
    /// Whether lines are left out: after the excerpt or, if it is the end of a text, before it.
    pub truncated: bool,
}

/// A place in a text. Lines and columns count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

/// A file that may be someone's work, and was not graded.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: String,
    /// The file's author, if the path shows who that is.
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

/// How the programs of a run were confined.
#[derive(Debug, Clone, Copy, Hash, Serialize, Deserialize)]
pub struct Protection {
    pub confined: bool,
    /// The Landlock version in use.
    pub landlock: Option<u32>,
    pub seccomp: bool,
}
