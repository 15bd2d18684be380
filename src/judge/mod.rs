//! Decides verdicts: prepares problems, builds submissions, runs their cases and explains failures.
//! Tells of its progress through a callback, and never prints.

pub mod batch;
mod case;
mod context;
mod error;
mod oracle;
mod prepare;
mod probe;
mod schedule;
mod score;

pub use batch::grade;
pub use batch::plan::GradeItem;
pub use batch::{Event, Options};
pub use case::result::CaseResult;
pub use context::JudgeContext;
pub use error::Abort;
pub use oracle::{BuildOutcome, BuiltSubmission, Oracle, Uncompiled};
pub use prepare::PreparedProblem;
pub use prepare::case_files::Regenerate;
pub use prepare::validate::{SkippedValidator, Validation};
pub use probe::{Probe, try_language};
pub use schedule::in_order;
pub use score::CaseSelection;
