//! Decides verdicts: prepares problems, builds submissions, runs their cases and explains failures.
//! Tells of its progress through a callback, and never prints.

mod attempts;
mod case;
mod crash;
mod data;
mod grade;
mod helper;
mod hint;
mod plan;
mod prepare;
mod results;
mod schedule;
mod verdict;

pub use attempts::Counted;
pub use grade::{Event, Options, grade};
pub use plan::Entry;
pub use prepare::{Halt, Remake};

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
