//! Decides verdicts: prepares problems, builds submissions, runs their cases and explains failures.
//! Tells of its progress through a callback, and never prints.

mod attempts;
mod audit;
mod case;
mod crash;
mod data;
mod explain;
mod grade;
mod helper;
mod hint;
mod interact;
mod jury;
pub mod merge;
mod oracle;
mod plan;
mod prepare;
mod ready;
mod results;
mod schedule;
mod score;
pub mod shard;
mod trial;
mod verdict;

pub use audit::Validation;
pub use data::CaseFiles;
pub use grade::{Event, Options, grade};
pub use oracle::{Contender, Oracle, Uncompiled};
pub use plan::Entry;
pub use prepare::{Halt, Remake};
pub use ready::Ready;
pub use schedule::in_order;
pub use score::Extent;
pub use trial::{Trial, try_language};

use crate::cache::Cache;
use crate::language::Builder;
use crate::sandbox::Sandbox;

/// What building and running anything takes.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub sandbox: &'a Sandbox,
    pub builder: &'a Builder<'a>,
    pub cache: &'a Cache,
}
