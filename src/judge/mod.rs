//! Decides verdicts: prepares problems, builds submissions, runs their cases and explains failures.
//! Tells of its progress through a callback, and never prints.

mod attempts;
mod audit;
mod batch;
mod case;
mod crash;
mod data;
mod digests;
mod docket;
mod evidence;
mod grade;
mod halt;
mod helper;
mod hint;
mod interact;
mod jury;
mod means;
pub mod merge;
mod oracle;
mod plan;
mod prepare;
mod probe;
mod ready;
mod results;
mod schedule;
mod score;
pub mod shard;
mod solutions;
mod validate;
mod verdict;

pub use batch::{Event, Options};
pub use grade::grade;
pub use halt::Halt;
pub use means::Judge;
pub use oracle::{Contender, Oracle, Uncompiled};
pub use plan::Entry;
pub use prepare::Remake;
pub use probe::{Probe, try_language};
pub use ready::Ready;
pub use schedule::in_order;
pub use score::Extent;
pub use validate::Validation;
