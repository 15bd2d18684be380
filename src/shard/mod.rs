//! Splits a run into shards for several machines, and merges their reports again.

mod digests;
mod merge;
mod output_ids;
mod split;

pub use digests::digest;
pub use merge::{SavedReport, merge, put_in_order};
pub use output_ids::label_outputs;
pub use split::ShardSelector;
