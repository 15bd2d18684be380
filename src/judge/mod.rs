//! Decides verdicts: prepares problems, builds submissions, runs their cases and explains failures.
//! Tells of its progress through a callback, and never prints.

mod case;
mod crash;
mod data;
mod grade;
mod prepare;
mod schedule;
mod verdict;

pub use data::CaseFiles;
pub use grade::{Entry, Event, Options, grade};
pub use prepare::{Halt, Remake};

use crate::language::Builder;
use crate::sandbox::Sandbox;

/// What building and running anything takes.
#[derive(Clone, Copy)]
pub struct Judge<'a> {
    pub sandbox: &'a Sandbox,
    pub builder: &'a Builder<'a>,
}
