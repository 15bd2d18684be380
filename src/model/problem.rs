//! A problem as the judge sees it, whatever format it was loaded from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{DEFAULT_CHECKER_LIMITS, ProblemKind, Scoring, Solution, Source, SourceFile};

pub const MIB: u64 = 1 << 20;
pub const SPEC_NAME: &str = "input.spec";

#[derive(Debug, Clone)]
pub struct Problem {
    pub folder: PathBuf,
    /// Only then are its files ever written.
    pub is_native: bool,
    pub limits: Limits,
    /// Set if the time limit is not stated, and follows from the known solutions.
    pub inferred_time: Option<Inference>,
    /// Whether languages get their extra time and memory.
    pub has_allowances: bool,
    pub max_source_bytes: Option<u64>,
    /// In judging order.
    pub cases: Vec<Case>,
    /// With none, a submission gets all or nothing.
    pub scoring: Option<Scoring>,
    pub kind: ProblemKind,
    /// The limits of the checkers and the interactor.
    pub checker_limits: Limits,
    pub reference: Option<Source>,
    pub generators: Vec<Source>,
    /// The ways to call those for fresh inputs. A seed goes before the arguments.
    pub seeded: Vec<Generated>,
    pub validators: Vec<Validator>,
    /// Its `input.spec`.
    pub spec: Option<PathBuf>,
    pub solutions: Vec<Solution>,
    /// Files that are added to every submission, by language. `None` is for the other languages.
    pub included: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// Expected outputs that have no input.
    pub orphans: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Problem {
    pub fn lower_is_better(&self) -> bool {
        self.scoring
            .as_ref()
            .is_some_and(|scoring| scoring.lower_is_better)
    }
}

impl Default for Problem {
    fn default() -> Self {
        Self {
            folder: PathBuf::new(),
            is_native: false,
            limits: Limits::default(),
            inferred_time: None,
            has_allowances: false,
            max_source_bytes: None,
            cases: Vec::new(),
            scoring: None,
            kind: ProblemKind::Compare,
            checker_limits: DEFAULT_CHECKER_LIMITS,
            reference: None,
            generators: Vec::new(),
            seeded: Vec::new(),
            validators: Vec::new(),
            spec: None,
            solutions: Vec::new(),
            included: BTreeMap::new(),
            orphans: Vec::new(),
            warnings: Vec::new(),
        }
    }
}

#[derive(Debug, Clone, Default)]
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
    pub rules: Rules,
    /// The arguments for each of the problem's validators, as far as they get any.
    pub validator_arguments: Vec<Vec<String>>,
    /// An earlier case that this one is a link to, and so has the result of.
    pub same_as: Option<usize>,
}

/// All that a run's result depends on, beside the program, the limits and the case's files.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Rules {
    pub comparison: Comparison,
    pub program_arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// Whether a checker gets its files without the spaces at the ends of their lines.
    pub trims_for_checker: bool,
    /// The points of a testlib checker that mean full credit, if not 1. With 0, any do.
    pub full_points: Option<f64>,
}

/// How one of the problem's generators makes an input.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Generated {
    pub generator: usize,
    pub arguments: Vec<String>,
}

/// For one run. Sizes are in bytes.
#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Limits {
    pub fn time_ms(&self) -> f64 {
        self.time.as_micros() as f64 / 1000.0
    }

    pub fn memory_kib(&self) -> u64 {
        self.memory >> 10
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 * MIB,
            output: 64 * MIB,
        }
    }
}

/// The limit is the slowest good run times `factor`, rounded up to a multiple of `step` seconds.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Inference {
    pub factor: f64,
    pub step: f64,
}

/// Reads an input, and says by its exit code whether that keeps to the statement.
#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    /// Or why it cannot be run.
    pub source: Result<Source, String>,
    pub valid_exits: &'static [i32],
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub layout: Layout,
    /// Whether case files are taken byte for byte, and not as an editor meant them.
    pub is_verbatim: bool,
    pub ignores_case: bool,
    /// A number within either of these matches.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// How much of an output's layout has to match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    #[default]
    Lines,
    Tokens,
    /// Every run of white space, to the byte.
    Exact,
}
