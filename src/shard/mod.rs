//! Splits a run into shards for several machines, and merges their reports again.

mod digests;
mod merge;
mod split;

pub use digests::digest;
pub use merge::{SavedReport, merge, put_in_order};
pub use split::ShardSelector;
