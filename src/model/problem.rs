//! A problem as the judge sees it, whatever format it was loaded from.

use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;

use super::Source;

pub const MIB: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Problem {
    pub folder: PathBuf,
    pub limits: Limits,
    pub comparison: Comparison,
    /// In judging order.
    pub cases: Vec<Case>,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    /// Expected outputs that have no input.
    pub orphans: Vec<PathBuf>,
    /// Of files that look like cases and are not judged.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Case {
    /// Such as `sample/01`.
    pub name: String,
    pub hidden: bool,
    /// Where the input belongs. A generated one may not be there yet.
    pub input: PathBuf,
    /// Where the expected output belongs.
    pub answer: PathBuf,
    pub has_answer: bool,
    pub generated: Option<Generated>,
}

/// How the problem's generator makes an input.
#[derive(Debug, Clone)]
pub struct Generated {
    pub arguments: Vec<String>,
}

/// For one run. Sizes are in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Comparison {
    pub layout: Layout,
    pub float_tolerance: Option<f64>,
}

/// How much of an output's layout has to match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Lines,
    Tokens,
    Exact,
}
