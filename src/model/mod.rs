//! Plain data that the other modules pass to one another. Reads and runs nothing.

mod problem;
mod report;
mod scoring;
mod solution;
mod submission;
mod verdict;

pub use problem::{
    Case, Comparison, Generated, Inference, Juror, Jury, Layout, Limits, MIB, Problem, Protocol,
    Rules, SPEC_NAME, Validator,
};
pub use report::{
    CaseReport, Counterexample, Detail, Diff, Excerpt, GroupReport, Position, Protection, Report,
    SCHEMA, Skipped, SubmissionReport,
};
pub use scoring::{Credit, Group, GroupVerdict, Part, Scoring, Total, Worth};
pub use solution::{Cases, Claim, Solution};
pub use submission::{Author, Content, Source, SourceFile, Submission};
pub use verdict::Verdict;
