//! What one share of a run records, so that it can be joined with the others and with no stranger.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::AttemptPolicy;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u32,
    pub count: u32,
    /// How many submissions the whole run has.
    pub total: usize,
    /// A digest of them all.
    pub submissions: String,
    /// A digest of each problem of the whole run.
    pub problems: BTreeMap<String, String>,
    /// The flags and the configuration that results depend on.
    pub settings: BTreeMap<String, String>,
    pub attempt: AttemptPolicy,
    /// One for each submission in the report.
    pub places: Vec<ShardPosition>,
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            index,
            count,
            total,
            ..
        } = self;
        let own = self.places.len();
        write!(
            formatter,
            "Shard {index}/{count} has {own} of the run's {total}"
        )
    }
}

/// Where a submission stands among those of the whole run. Both count from 0.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ShardPosition {
    pub listed: usize,
    pub handed_in: usize,
}
