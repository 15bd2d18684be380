//! Folders in, `Submission`s out, with the verdicts that they are expected to get.

mod discover;
mod expected;

pub use discover::{Discovery, Search};
pub use expected::Expectations;
