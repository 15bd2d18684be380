//! How one language is built and run.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{Limits, MIB};

#[derive(Debug, Clone, Default)]
pub struct Recipe {
    /// In lower case. The first is the one that the source is given for building.
    pub extensions: Vec<String>,
    /// Empty if there is nothing to build.
    pub build: Vec<String>,
    pub run: Vec<String>,
    /// Arguments on which a tool prints its real path or its installation, to get past shims.
    pub locate: Vec<String>,
    /// Other programs that the tools start.
    pub helpers: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub allowance: Allowance,
    /// A correct source. If even this does not build, the toolchain is at fault.
    pub probe: Option<String>,
    pub install: Option<String>,
}

impl Recipe {
    /// The programs that the commands start by name.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        let firsts = [self.build.first(), self.run.first()].into_iter().flatten();
        firsts.filter(|word| !word.contains('{'))
    }
}

/// What a language gets beyond a problem's limits.
#[derive(Debug, Clone, Copy)]
pub struct Allowance {
    pub time_factor: f64,
    pub time_extra_seconds: f64,
    pub memory_factor: f64,
    pub memory_extra_mib: f64,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            time_factor: 1.0,
            time_extra_seconds: 0.0,
            memory_factor: 1.0,
            memory_extra_mib: 0.0,
        }
    }
}

impl Allowance {
    pub fn applied_to(&self, limits: Limits) -> Limits {
        let extra_time = Duration::from_secs_f64(self.time_extra_seconds);
        let memory = limits.memory as f64 * self.memory_factor + self.memory_extra_mib * MIB as f64;
        Limits {
            time: limits.time.mul_f64(self.time_factor) + extra_time,
            memory: memory as u64,
            output: limits.output,
        }
    }
}
