//! Turns a request to grade into a [`Report`](crate::model::Report). Nothing here knows of the
//! command line or the terminal.
//!
//! A caller takes three steps:
//!
//! 1. [`discover`] finds the submissions. A dry run ends here.
//! 2. [`plan`] loads their problems, and keeps one shard's submissions if that is asked for.
//! 3. [`run`] grades them and builds the report.
//!
//! The caller starts the sandbox between the last two steps, because the sandbox must know which
//! problem folders to hide.

mod close_holes;
mod deadline;
mod discover;
mod explain;
mod plan;
mod problem_faults;
mod request;
mod run;
mod sanitize;
mod workspace;

pub use close_holes::require_savable;
pub use deadline::Deadline;
pub use discover::{SubmissionQuery, discover};
pub use plan::plan;
pub use request::{GradeEvent, GradeRequest, SearchScope, Stage};
pub use run::run;
pub use workspace::Workspace;
