//! A problem as the judge sees it, whatever format it was loaded from.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Assignment, Case, DEFAULT_CHECKER_LIMITS, FULL_SCORE, ProblemKind, Scoring, Solution, Source,
    SourceFile, ValidatorTest,
};

pub const MIB: u64 = 1 << 20;
pub const SPEC_NAME: &str = "input.spec";
/// Stands for the seed among a generator's arguments.
pub const SEED_PLACEHOLDER: &str = "{seed}";

/// A problem, as its loader describes it.
#[derive(Debug, Clone)]
pub struct Problem {
    pub folder: PathBuf,
    /// Whether the folder is in the grader's own format. No other format is ever written to.
    pub is_native: bool,
    /// Whether this is the copy in a students' kit, which has no hidden cases and so gives no score.
    pub samples_only: bool,
    /// A message if only samples are judged, although the setter meant there to be hidden cases.
    pub lost_cases_fault: Option<String>,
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
    /// The score of an accepted submission, where it is all or nothing.
    pub points: f64,
    pub kind: ProblemKind,
    /// The limits of the checkers and the interactor.
    pub checker_limits: Limits,
    /// Whether an answer is a right output, which a checker must accept. Otherwise it is only a
    /// hint for the checker.
    pub answer_is_output: bool,
    /// Whether the format lets a hidden case's answer be only a hint, without the problem saying
    /// so.
    pub hidden_answers_may_be_hints: bool,
    /// The solution that answers are generated with.
    pub reference: Option<Source>,
    /// The programs that print inputs.
    pub generators: Vec<Source>,
    /// The generator calls that give random inputs, through [`GeneratorCall::with_seed`].
    pub seeded_calls: Vec<GeneratorCall>,
    pub validators: Vec<Validator>,
    /// The path of the problem's `input.spec`.
    pub spec: Option<PathBuf>,
    /// The specs in the folders of the cases, which apply in addition to the problem's own spec.
    pub group_specs: Vec<GroupSpec>,
    /// The known solutions, right and wrong, that `verify` checks.
    pub solutions: Vec<Solution>,
    /// Files that are added to every submission, by language. The key `None` covers every
    /// language that has no entry of its own.
    pub included: BTreeMap<Option<String>, Vec<SourceFile>>,
    /// Whether submissions are laid out as Kattis's format says. A driver is then known only by its
    /// exact name, and a submission finds its own and the included files in its working folder.
    pub has_kattis_layout: bool,
    /// The tests of the validators and checkers, which `verify` runs.
    pub validator_tests: Vec<ValidatorTest>,
    pub assignment: Assignment,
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
    /// The first of `tool_faults`, which stops a command that needs all of the problem's programs.
    pub fn tool_fault(&self) -> Option<String> {
        self.tool_faults.first().cloned()
    }

    pub fn lower_is_better(&self) -> bool {
        self.scoring
            .as_ref()
            .is_some_and(|scoring| scoring.lower_is_better)
    }

    /// Whether cases earn points of their own, and the problem has samples that earn none.
    pub fn has_unscored_samples(&self) -> bool {
        let has_samples = self.cases.iter().any(|case| !case.hidden);
        self.scoring.as_ref().is_some_and(|scoring| {
            let scored_cases = scoring.root.scored_cases();
            let only_hidden_score = scored_cases.iter().all(|&index| self.cases[index].hidden);
            has_samples && only_hidden_score && !scoring.is_pass_fail
        })
    }
}

impl Default for Problem {
    fn default() -> Self {
        Self {
            folder: PathBuf::new(),
            is_native: false,
            samples_only: false,
            lost_cases_fault: None,
            limits: Limits::default(),
            inferred_time: None,
            has_allowances: false,
            max_source_bytes: None,
            cases: Vec::new(),
            scoring: None,
            points: FULL_SCORE,
            kind: ProblemKind::Compare,
            checker_limits: DEFAULT_CHECKER_LIMITS,
            answer_is_output: true,
            hidden_answers_may_be_hints: false,
            reference: None,
            generators: Vec::new(),
            seeded_calls: Vec::new(),
            validators: Vec::new(),
            spec: None,
            group_specs: Vec::new(),
            solutions: Vec::new(),
            included: BTreeMap::new(),
            has_kattis_layout: false,
            validator_tests: Vec::new(),
            assignment: Assignment::default(),
            orphans: Vec::new(),
            warnings: Vec::new(),
            solution_faults: Vec::new(),
            tool_faults: Vec::new(),
        }
    }
}

/// A call of one of the problem's generators, which makes one input.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct GeneratorCall {
    /// An index into [`Problem::generators`].
    pub generator: usize,
    pub arguments: Vec<String>,
}

impl GeneratorCall {
    pub fn has_seed_placeholder(&self) -> bool {
        (self.arguments.iter()).any(|argument| argument.contains(SEED_PLACEHOLDER))
    }

    /// The call with `seed` in place of [`SEED_PLACEHOLDER`], or else before the other arguments.
    pub fn with_seed(&self, seed: u64) -> Self {
        let seed = seed.to_string();
        let first = (!self.has_seed_placeholder()).then(|| seed.clone());
        let others = (self.arguments.iter()).map(|word| word.replace(SEED_PLACEHOLDER, &seed));
        Self {
            generator: self.generator,
            arguments: first.into_iter().chain(others).collect(),
        }
    }
}

/// An `input.spec` in a folder of cases, such as that of a subtask.
#[derive(Debug, Clone)]
pub struct GroupSpec {
    pub path: PathBuf,
    /// The indices of the cases in that folder and below it.
    pub cases: Vec<usize>,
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

impl Validator {
    /// The arguments that tell a native problem's validator the group of a case, as testlib reads them.
    pub fn group_arguments(group: &str) -> Vec<String> {
        vec!["--group".into(), group.into()]
    }
}

/// The settings of the built-in comparison of an output with the answer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub layout: Layout,
    /// Whether case files are taken byte for byte. Otherwise byte order marks and CRLF are converted.
    pub is_verbatim: bool,
    pub letter_case: LetterCase,
    /// A number matches if it is within either of the two tolerances.
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl Comparison {
    /// The comparison for standard error and for files, to which `ends` does not apply.
    pub fn for_other_outputs(self) -> Self {
        let layout = match self.layout {
            Layout::Ends => Layout::Lines,
            Layout::Lines | Layout::Spacing | Layout::Tokens | Layout::Exact => self.layout,
        };
        Self { layout, ..self }
    }
}

/// How much of an output's layout has to match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// `"lines"` compares line by line. It ignores spaces at the ends of lines, and blank lines at
    /// the end.
    #[default]
    Lines,
    /// Like `Lines`, but a line break and a space are interchangeable. Only testcase.ac has this.
    #[serde(skip_deserializing)]
    Spacing,
    /// `"tokens"` compares the words, with any white space between them.
    Tokens,
    /// `"exact"` compares byte for byte, including all white space.
    Exact,
    /// `"ends"` compares only the last words of the output, so prompts and labels may come before
    /// the answer.
    Ends,
}

/// Whether capital and small letters count as different.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum LetterCase {
    #[default]
    Significant,
    /// Case is ignored from A to Z only, as in Kattis's default validator.
    IgnoredInAscii,
    Ignored,
}
