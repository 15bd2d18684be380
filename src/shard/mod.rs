//! Splits a run into shards for several machines, and merges their reports again.

pub mod digests;
pub mod merge;
pub mod split;
