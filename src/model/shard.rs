//! What a shard's report records, so that it merges with the other shards of its run and no others.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::AttemptPolicy;

/// One part of a run that was split over several machines.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Shard {
    /// The shard's number, counted from 1.
    pub index: u32,
    pub count: u32,
    /// How many submissions the whole run has.
    pub total: usize,
    /// A digest of all the run's submissions.
    pub submissions: String,
    /// A digest of each problem of the whole run.
    pub problems: BTreeMap<String, String>,
    /// The flags and the configuration that results depend on.
    pub settings: BTreeMap<String, String>,
    pub attempt: AttemptPolicy,
    /// The position of each submission in the report.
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

/// Where a submission stands among those of the whole run, counted from 0.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct ShardPosition {
    /// The position in the order in which reports list submissions.
    pub listed: usize,
    /// The position in the order in which they were handed in.
    pub handed_in: usize,
}
