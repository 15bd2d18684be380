//! A problem as the judge sees it, whatever format it was loaded from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{DEFAULT_CHECKER_LIMITS, ProblemKind, Scoring, Solution, Source, SourceFile};

pub const MIB: u64 = 1 << 20;
pub const SPEC_NAME: &str = "input.spec";

/// A problem, as its loader describes it.
#[derive(Debug, Clone)]
pub struct Problem {
    pub folder: PathBuf,
    /// Whether the folder is in the grader's own format. No other format is ever written to.
    pub is_native: bool,
    pub limits: Limits,
    /// How to infer the time limit from the known solutions, if the problem states none.
    pub inferred_time: Option<TimeLimitInference>,
    /// Whether slower languages get their allowance of extra time and memory.
    pub has_allowances: bool,
    pub max_source_bytes: Option<u64>,
    /// The test cases, in the order in which they are judged.
    pub cases: Vec<Case>,
    /// How the cases add up to a score. Without it, a submission gets all or nothing.
    pub scoring: Option<Scoring>,
    pub kind: ProblemKind,
    /// The limits of the checkers and the interactor.
    pub checker_limits: Limits,
    /// The solution that answers are generated with.
    pub reference: Option<Source>,
    /// The programs that print inputs.
    pub generators: Vec<Source>,
    /// The generator calls that give random inputs. A seed is put before their arguments.
    pub seeded_calls: Vec<GeneratorCall>,
    pub validators: Vec<Validator>,
    /// The path of the problem's `input.spec`.
    pub spec: Option<PathBuf>,
    /// The known solutions, right and wrong, that `verify` checks.
    pub solutions: Vec<Solution>,
    /// Files that are added to every submission, by language. The key `None` covers every
    /// language that has no entry of its own.
    pub included: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// Expected outputs that have no input.
    pub orphans: Vec<PathBuf>,
    pub warnings: Vec<String>,
    /// Faults in the known solutions, or in what is declared of them. Only `verify` reports these.
    pub solution_faults: Vec<String>,
    /// Faults in a validator, generator, reference or spec that grading does not need. These stop
    /// `verify`, `regen` and the search for counterexamples.
    pub tool_faults: Vec<String>,
}

impl Problem {
    /// The message that stops a command which needs all of the problem's programs, if any does.
    pub fn tool_fault(&self) -> Option<String> {
        self.tool_faults.first().cloned()
    }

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
            seeded_calls: Vec::new(),
            validators: Vec::new(),
            spec: None,
            solutions: Vec::new(),
            included: BTreeMap::new(),
            orphans: Vec::new(),
            warnings: Vec::new(),
            solution_faults: Vec::new(),
            tool_faults: Vec::new(),
        }
    }
}

/// One test case.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The name in reports, such as `sample/01`.
    pub name: String,
    /// Whether the case is kept from students. The others are samples.
    pub hidden: bool,
    /// The path of the input. A generated input may not exist yet.
    pub input: PathBuf,
    /// The path of the expected output, which exists only if `has_answer` is true.
    pub answer: PathBuf,
    pub has_answer: bool,
    /// The generator call that makes the input, if the input is generated.
    pub generated: Option<GeneratorCall>,
    pub rules: Rules,
    /// The arguments for each of the problem's validators, in order. The list may end early.
    pub validator_arguments: Vec<Vec<String>>,
    /// The index of an earlier case that this one is a link to. The two share one result.
    pub link_to: Option<usize>,
}

/// All that a run's result depends on, besides the program, the limits and the case's files.
///
/// Every field here is part of the cache's key and of the shard's digest.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Rules {
    pub comparison: Comparison,
    pub program_arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    /// Whether a checker gets its files without the spaces at the ends of their lines.
    pub trims_for_checker: bool,
    /// The points with which a testlib checker means full credit, if that is not 1. A value of 0
    /// makes any number of points full credit.
    pub full_points: Option<f64>,
}

/// A call of one of the problem's generators, which makes one input.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct GeneratorCall {
    /// An index into [`Problem::generators`].
    pub generator: usize,
    pub arguments: Vec<String>,
}

/// The limits of one run. The time is CPU time, and sizes are in bytes.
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

/// How a time limit is inferred: the slowest run of a right solution times `factor`, rounded up to
/// a multiple of `step` seconds.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct TimeLimitInference {
    pub factor: f64,
    pub step: f64,
}

/// A program that reads an input, and says by its exit code whether the input obeys the statement.
#[derive(Debug, Clone)]
pub struct Validator {
    pub name: String,
    /// The validator's source, or the reason why it cannot be run.
    pub source: Result<Source, String>,
    /// The exit codes that mean that the input is valid.
    pub valid_exits: &'static [i32],
}

/// The settings of the built-in comparison of an output with the answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub layout: Layout,
    /// Whether case files are taken byte for byte. Otherwise byte order marks and CRLF are converted.
    pub is_verbatim: bool,
    pub ignores_case: bool,
    /// A number matches if it is within either of the two tolerances.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

/// How much of an output's layout has to match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// The same tokens on each line. White space at the ends of lines and of the text is ignored.
    #[default]
    Lines,
    /// The same tokens, with any white space between them.
    Tokens,
    /// All white space must match, byte for byte.
    Exact,
}
