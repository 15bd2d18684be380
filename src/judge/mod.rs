//! Decides verdicts and scores. Progress is reported through callbacks, and nothing here prints.
//!
//! The subfolders are layers. `batch` grades many submissions, on problems that `prepare` has made
//! ready, by having `case` run each test case and `score` add up the results. `oracle` judges inputs
//! that are not among a problem's cases.

mod batch;

mod oracle;

mod prepare;

mod case;

mod score;

pub mod attempts;
mod context;
mod error;
mod findings;
mod probe;
mod schedule;

pub use batch::extra_runs::ExtraRuns;
pub use batch::result::{GradeItem, GradeResult, ReportAdditions};
pub use batch::solutions::SolutionRun;
pub use batch::{BatchEvent, BatchOptions, PreparedProblems, grade, step_count};
pub use case::result::CaseResult;
pub use context::JudgeContext;
pub use error::Abort;
pub use oracle::{BuildOutcome, BuiltSubmission, CompileError, Oracle};
pub use prepare::PreparedProblem;
pub use prepare::build_ahead::build_ahead;
pub use prepare::case_files::Regenerate;
pub use prepare::stale_answers::AnswerCheck;
pub use prepare::validate::{InvalidInput, MissedBound, SkippedValidator};
pub use probe::{Probe, try_building, try_language};
pub use schedule::in_order;
pub use score::{CaseSelection, max_score};
