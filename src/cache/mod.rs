//! Keeps work from one run for the next, by the content that it was made from.
//!
//! Nothing here fails: an entry that cannot be read whole and right is a miss, and one that cannot
//! be written is left out. Every name and checksum also depends on the grader's own binary, so no
//! version reads what another wrote, and a change to the judging rules needs no number bumped.

mod blob;
mod key;
mod log;
mod store;
mod upkeep;

pub use key::Key;
pub use log::Log;
pub use store::Cache;
pub use upkeep::{Usage, clear, entries_folder, usage};
