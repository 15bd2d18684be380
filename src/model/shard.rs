//! What a shard's report records, so that it merges with the other shards of its run and no others.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::AttemptPolicy;

/// One part of a run that was split over several machines.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Shard {
    /// The shard's number, counted from 1.
    pub index: u32,
    /// The number of shards in the run.
    pub count: u32,
    /// How many submissions the whole run has.
    pub total: usize,
    /// A digest of all the run's submissions.
    pub submissions: String,
    /// A digest of each problem of the whole run, by its id.
    pub problems: BTreeMap<String, String>,
    /// The flags and the configuration that results depend on.
    pub settings: BTreeMap<String, String>,
    /// Which of an author's attempts counts.
    pub attempt: AttemptPolicy,
    /// The position in the whole run of each submission in this report.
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

/// The position of a submission among those of the whole run, counted from 0.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, JsonSchema)]
pub struct ShardPosition {
    /// The position in the order in which reports list submissions.
    pub listed: usize,
    /// The position in the order in which the submissions were handed in.
    pub handed_in: usize,
}
