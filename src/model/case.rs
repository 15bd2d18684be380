//! A test case: what a program is given, and what it must do.

use std::path::PathBuf;

use serde::Serialize;

use super::{Comparison, GeneratorCall, Layout, Pattern};

/// One test case.
#[derive(Debug, Clone, Default)]
pub struct Case {
    /// The name in reports, such as `sample/01`.
    pub name: String,
    /// Whether the case is hidden from students. A case that is not hidden is a sample.
    pub hidden: bool,
    /// What the case checks, in words that students see even if it is hidden. It may be empty.
    pub description: String,
    /// The path of the input. A generated input may not exist yet.
    pub input: PathBuf,
    /// The input, if it is written in `cases.toml`. `input` is then the path of that file.
    pub inline_input: Option<String>,
    /// The path of the expected output, which exists only if `has_answer` is true.
    pub answer: PathBuf,
    /// The expected output, if it is written in `cases.toml`. `answer` is then the path of that file.
    pub inline_answer: Option<String>,
    pub has_answer: bool,
    /// The generator call that makes the input, if the input is generated.
    pub generated: Option<GeneratorCall>,
    /// The files that are copied into the program's working folder.
    pub provided_files: Vec<NamedFile>,
    /// The files that the program must write. Each path holds the expected content, and may be left
    /// for the reference to produce.
    pub expected_files: Vec<NamedFile>,
    pub rules: Rules,
    /// The case's share of the points, if each case earns points. The default is 1.
    pub weight: Option<f64>,
    /// The arguments for each of the problem's validators, in order. The list may end early.
    pub validator_arguments: Vec<Vec<String>>,
    /// The index of an earlier case that this one is a link to. The two share one result.
    pub link_to: Option<usize>,
}

/// A test of a problem's own validators or checkers. No submission is run on it.
#[derive(Debug, Clone)]
pub enum ValidatorTest {
    /// A validator must reject the case's input.
    InvalidInput(Case),
    /// The case's input is valid, and the file `output` must be judged as `is_right` says.
    Output {
        case: Case,
        output: PathBuf,
        is_right: bool,
    },
}

/// A file in a program's working folder.
#[derive(Debug, Clone)]
pub struct NamedFile {
    /// The path relative to the working folder. It has no `..`.
    pub name: String,
    /// The file that holds the content.
    pub path: PathBuf,
}

/// All that a run's result depends on, besides the program, the limits and the case's files.
///
/// Every field here is part of the cache's key and of the shard's digest.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Rules {
    pub comparison: Comparison,
    /// The pattern whose captures are compared, in place of the whole of standard output.
    pub extract: Option<Pattern>,
    /// Whether the rules come from `problem.toml`, so that a report may suggest a setting for it.
    pub is_configurable: bool,
    pub program_arguments: Vec<String>,
    /// The function to call, in place of running the program.
    pub call: Option<FunctionCall>,
    /// Whether the program gets the input byte for byte, even though the output is compared as text.
    pub raw_input: bool,
    /// The file in the working folder that holds the input. Standard input is then empty.
    pub input_file: Option<String>,
    /// The file in the working folder that is judged in place of standard output.
    pub output_file: Option<String>,
    pub exit: ExpectedExit,
    /// Whether standard output is not checked, because the case checks something else.
    pub ignores_stdout: bool,
    /// What the program must write to standard error, if that is checked.
    pub stderr: Option<String>,
    /// In a multi-pass problem, how many times the checker or interactor may have the program run.
    pub max_passes: Option<u32>,
    /// Whether the checker or interactor finds the program's files in its working folder.
    pub checker_sees_source: bool,
    pub checker_arguments: Vec<String>,
    /// Whether a checker gets the output and the answer without white space at the ends of their
    /// lines and at their very end.
    pub trims_for_checker: bool,
    /// The points with which a testlib checker means full credit, if that is not 1. A value of 0
    /// makes any number of points full credit.
    pub full_points: Option<f64>,
}

impl Rules {
    /// Whether the case calls a function that must raise an exception.
    pub fn must_raise(&self) -> bool {
        (self.call.as_ref()).is_some_and(|call| call.raises.is_some())
    }

    /// Whether only a part of standard output is compared, so that it may hold prompts.
    pub fn allows_prompts(&self) -> bool {
        self.extract.is_some() || self.comparison.layout == Layout::Ends
    }

    /// Whether a named file replaces standard input or standard output.
    pub fn has_named_streams(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }
}

/// A call of one of the submission's functions. The case's answer is the value that it must return.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FunctionCall {
    /// An expression in the submission's language, such as `top_k([9, 4, 7], 2)`.
    pub expression: String,
    /// The name of the exception that the call must raise, in place of returning.
    pub raises: Option<String>,
}

/// The exit code that a program must end with. A crash is a failure whatever this says.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum ExpectedExit {
    Code(i32),
    Any,
}

impl ExpectedExit {
    pub const SUCCESS: Self = Self::Code(0);

    pub fn allows(self, code: i32) -> bool {
        self == Self::Any || self == Self::Code(code)
    }
}

impl Default for ExpectedExit {
    fn default() -> Self {
        Self::SUCCESS
    }
}

impl Case {
    /// Whether the problem stores no answer or expected file that this case needs.
    pub fn needs_reference(&self) -> bool {
        !self.has_answer && !self.rules.ignores_stdout
            || self.expected_files.iter().any(|file| !file.path.exists())
    }

    /// Whether the case checks only an output or a returned value, and no error.
    pub fn expects_only_an_answer(&self) -> bool {
        let rules = &self.rules;
        rules.stderr.is_none()
            && !rules.ignores_stdout
            && rules.exit.allows(0)
            && !rules.must_raise()
    }

    /// Whether the case is a call that is given nothing but its arguments, and writes no file.
    pub fn is_plain_call(&self) -> bool {
        self.rules.call.is_some()
            && self.inline_input.as_deref() == Some("")
            && self.rules.program_arguments.is_empty()
            && self.provided_files.is_empty()
            && self.expected_files.is_empty()
    }

    /// Whether the program is given anything but its standard input, or must write a file.
    pub fn goes_beyond_streams(&self) -> bool {
        !self.rules.program_arguments.is_empty()
            || self.rules.call.is_some()
            || !self.provided_files.is_empty()
            || !self.expected_files.is_empty()
    }
}
