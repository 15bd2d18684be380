//! Saves builds and results between runs, keyed by a digest of the content they were made from.
//!
//! There are two kinds of entry, each stored as one file: a blob (`blob`) is written once and read
//! whole, and a log (`log`) grows by small records.
//!
//! Reading and writing never fail. An entry that is incomplete or corrupt is a miss, and an entry
//! that cannot be written is skipped. Every file name and checksum also depends on the grader's own
//! binary, so no version reads what another wrote, and a change to the judging rules needs no
//! version number.

mod blob;
mod folder;
mod key;
mod log;
mod store;

pub use folder::{Usage, clear, entries_folder, usage};
pub use key::Key;
pub use log::Log;
pub use store::Cache;
