//! The record of one grading. Every report renders it, and its fields are the JSON format.
//!
//! The doc comments of the fields are that format's schema, so they are written for its users.

mod mistake;
mod saved_cases;

mod submission;

mod counterexample;

mod detail;
mod marks;
mod protection;

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::counterexample::Counterexample;
pub use self::detail::{
    CompilerWarning, Detail, Diff, Excerpt, FileExcerpt, Finding, Position, SourceLine,
    TerminalText,
};
pub use self::marks::{AssignmentReport, Override, Penalty, Student, id_key};
pub use self::mistake::Mistake;
pub use self::protection::{BackendKind, Protection};
pub use self::saved_cases::{NowFailing, SavedCase, SavedCases};
pub use self::submission::{
    CaseReport, FULL_SCORE, GroupReport, PeakMemory, Setting, SourceText, SubmissionReport,
};
use super::{AttemptPolicy, Shard, UploadRecord};

/// The version of the JSON format.
pub const SCHEMA: u32 = 1;

/// The record of one grading run.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    /// The version of this format.
    #[schemars(extend("const" = SCHEMA))]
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
    /// Whether a problem came from a students' kit. A kit has only samples, so the scores are not
    /// marks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub samples_only: bool,
    /// Which of an author's attempts counts. A report of version 0.1 does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt_policy: Option<AttemptPolicy>,
    /// The value of `--max-timeouts`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_timeouts: Option<u32>,
    /// The assignment that `grader course` graded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<AssignmentReport>,
    /// The students of the roster, if a roster was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub students: Vec<Student>,
    /// The submissions that were graded.
    pub submissions: Vec<SubmissionReport>,
    /// The files that may be someone's work, and were not graded.
    pub skipped: Vec<Skipped>,
    /// What `--save` added to each problem that it searched.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub saved: Vec<SavedCases>,
    /// Warnings about the run as a whole.
    pub warnings: Vec<String>,
    /// The warnings that say why a problem may have given wrong scores. While there is one, no
    /// marks are written for upload.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub problem_faults: Vec<String>,
    /// Faults that kept part of the job from being done. A fault that gave a JE is not repeated
    /// here.
    pub errors: Vec<String>,
    /// How the programs were confined. A merged report gives the weakest protection of its shards.
    pub protection: Protection,
    /// The number of submissions that an interrupt or the deadline left without a verdict. They are
    /// among the skipped files.
    pub unfinished: usize,
    /// Whether `--deadline` stopped the run before its end.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stopped_at_deadline: bool,
    /// The wall-clock time of the run, or of its slowest shard, in milliseconds.
    pub elapsed_ms: f64,
}

impl Report {
    /// Whether all of the job was done.
    pub fn is_complete(&self) -> bool {
        let has_fault = self
            .submissions
            .iter()
            .any(|submission| submission.first_judge_error().is_some());
        self.errors.is_empty() && self.unfinished == 0 && !has_fault && self.doubts().is_empty()
    }

    /// Why the scores must not be used as marks, if there is such a reason.
    pub fn objection_to_marks(&self) -> Option<&str> {
        if self.samples_only {
            return Some("a kit has only samples; grade with the whole problems");
        }
        self.problem_faults.first().map(String::as_str)
    }

    /// Each doubt about which work is a student's, once, in the roster's order.
    pub fn doubts(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let doubts = self
            .students
            .iter()
            .filter_map(|student| student.doubt.as_deref());
        doubts.filter(|doubt| seen.insert(*doubt)).collect()
    }

    pub fn has_roster(&self) -> bool {
        !self.students.is_empty()
    }

    /// Whether the scores are worth showing, because they say more than the verdicts do.
    pub fn shows_scores(&self) -> bool {
        !self.samples_only
            && (self.has_roster() || self.submissions.iter().any(SubmissionReport::is_scored))
    }

    /// The problem with this id, if it had a submission and is not broken.
    pub fn problem(&self, id: &str) -> Option<&ProblemReport> {
        self.problems.iter().find(|problem| problem.id == id)
    }

    /// What a problem is worth in the course, if the report is for one of its assignments.
    pub fn worth_of(&self, problem_id: &str) -> Option<f64> {
        self.assignment.as_ref()?.problems.get(problem_id).copied()
    }

    /// Whether other shards hold the rest of the run.
    pub fn is_shard(&self) -> bool {
        self.shard.as_ref().is_some_and(|shard| shard.count > 1)
    }

    /// Whether some of the run's submissions may be missing.
    pub fn is_partial(&self) -> bool {
        self.is_shard() || self.unfinished > 0
    }

    /// What stopped the run, for a report that has unfinished submissions.
    pub fn cause_of_stop(&self) -> &'static str {
        if self.stopped_at_deadline {
            "the deadline"
        } else {
            "an interrupt"
        }
    }

    /// The ids of the problems of the unfinished submissions, with repeats.
    pub fn unfinished_problems(&self) -> impl Iterator<Item = &str> {
        (self.skipped.iter()).filter_map(|file| file.unfinished_problem.as_deref())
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

/// A problem that had a submission.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct ProblemReport {
    /// The problem's id, which is the name of its folder.
    pub id: String,
    /// The problem's title. It is empty if the problem has none.
    pub title: String,
    /// The statement in each language. The default statement comes first.
    pub statements: Vec<Statement>,
    /// The time limit in milliseconds, as stated or inferred, before any extra time for a language
    /// and before `--time-factor`.
    pub time_limit_ms: f64,
    /// The memory limit in KiB, before any extra memory for a language.
    pub memory_limit_kib: u64,
    /// The highest possible score, or null if the problem sets no bound.
    pub max_score: Option<f64>,
    /// Whether a lower score is the better one.
    pub lower_is_better: bool,
    /// The number of test cases.
    pub cases: usize,
    /// Whether cases earn points of their own, and the samples earn none.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unscored_samples: bool,
}

/// A problem's statement in one language.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Statement {
    /// A language code such as `ko`. It is empty for the default statement.
    pub language: String,
    /// The start of the statement, in Markdown.
    pub markdown: String,
}

/// A file that may be someone's work, and was not graded.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Skipped {
    /// The path of the file.
    pub path: String,
    /// Why the file was not graded.
    pub reason: String,
    /// The file's author, if the path shows who that is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author: Option<String>,
    /// The author's id on the course platform.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub author_id: Option<String>,
    /// The upload to a course platform that the file was part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<UploadRecord>,
    /// The problem's id, if this is a submission whose grading was stopped before its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished_problem: Option<String>,
}

impl Skipped {
    pub fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}
