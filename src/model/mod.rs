//! Plain data that the other modules pass to one another. Reads and runs nothing.

mod problem;
mod report;
mod submission;
mod verdict;

pub use problem::{Case, Comparison, Generated, Layout, Limits, MIB, Problem};
pub use report::{
    CaseReport, Detail, Diff, Excerpt, Position, Protection, Report, SCHEMA, Skipped,
    SubmissionReport,
};
pub use submission::{Author, Content, Source, SourceFile, Submission};
pub use verdict::Verdict;
