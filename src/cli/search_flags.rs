//! The flags of the search for counterexamples, which `stress` and `grade` share.

use std::time::Duration;

use clap::{Args, value_parser};

use crate::stress::SearchBudget;

#[derive(Args)]
pub struct SearchFlags {
    /// Which inputs are generated [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u32>,

    /// How many inputs to try [default: 10000; in `grade`, 2000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    inputs: Option<u32>,

    /// Stop searching after this long, and shrinking after as long again [default: 60; in `grade`, 10]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=1_000_000))]
    seconds: Option<u64>,
}

impl SearchFlags {
    pub fn is_given(&self) -> bool {
        self.seed.is_some() || self.inputs.is_some() || self.seconds.is_some()
    }

    pub fn for_each_of_a_class(&self) -> SearchBudget {
        self.or(2_000, 10)
    }

    pub fn for_one_file(&self) -> SearchBudget {
        self.or(10_000, 60)
    }

    fn or(&self, inputs: u32, seconds: u64) -> SearchBudget {
        SearchBudget {
            seed: self.seed.unwrap_or(1),
            inputs: self.inputs.unwrap_or(inputs),
            time: Duration::from_secs(self.seconds.unwrap_or(seconds)),
        }
    }
}
