//! What a report records of a failed run: its data, and what the compiler and its sanitizers said.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Excerpts of the data of a failed run.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Detail {
    /// The start of the input.
    pub input: Excerpt,
    /// The program's arguments, for a case of `cases.toml`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<String>,
    /// The expression that was evaluated, for a case that calls a function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    /// The first few of the files that the program was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<FileExcerpt>,
    /// What the diff compares, if not all of standard output: `standard error`, the name of a file,
    /// `ending` or `extracted values`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff_of: Option<String>,
    /// The place where the output first differs from the expected output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
    /// The start of the output, where there is no diff to show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// The run as it looked in a terminal, with the input in its place among the prompts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terminal: Option<Vec<TerminalText>>,
    /// The end of an interactive run. `> ` marks the submission's lines, and `< ` the interactor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<Excerpt>,
    /// What the checker or the interactor said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_message: Option<Excerpt>,
    /// Part of what the program wrote to standard error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
}

/// A line that was typed in a terminal, or what the program printed between two such lines.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct TerminalText {
    /// The text as the terminal showed it.
    pub text: String,
    /// Whether the text is input that was typed, and not output.
    pub typed: bool,
}

/// The start of a file in a program's working folder.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct FileExcerpt {
    /// The file's path in the working folder.
    pub name: String,
    /// The start of the file.
    pub content: Excerpt,
}

/// The expected output and the program's output, around their first difference.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Diff {
    /// The lines of the expected output.
    pub expected: Excerpt,
    /// The lines of the program's output.
    pub output: Excerpt,
    /// The position of the first difference in the program's output.
    pub first_difference: Position,
    /// Whether line ends, and spaces before them, had to match.
    pub exact: bool,
}

/// A few lines of a longer text. `…` marks where a line was cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    /// The number of the excerpt's first line in the whole text.
    pub first_line: u64,
    /// The lines of the excerpt.
    pub text: String,
    /// Whether lines are left out after the excerpt. For an excerpt from the end of a text, they
    /// are left out before it.
    pub truncated: bool,
}

/// A place in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    /// The number of the line, from 1.
    pub line: u64,
    /// The number of the character in the line, from 1.
    pub column: u64,
}

/// A line in one of the author's own files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct SourceLine {
    /// The file's name, if the program has more than one file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The number of the line, from 1.
    pub line: u64,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.file {
            Some(file) => write!(formatter, "line {} of {file}", self.line),
            None => write!(formatter, "line {}", self.line),
        }
    }
}

/// A fault that the sanitizers found in a C or C++ program.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    /// One of the grader's own phrases, such as "wrote past the end of an array".
    pub cause: String,
    /// The line at which the fault happened, if it is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<SourceLine>,
    /// The sanitizer's own words, which quote values. A hidden case has them only under `--reveal`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// Writes the cause and the line, which may be shown for any case.
impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.location {
            Some(location) => write!(formatter, "{} at {location}", self.cause),
            None => formatter.write_str(&self.cause),
        }
    }
}

/// A compiler's warning about one of the author's own lines.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct CompilerWarning {
    /// The line that the warning is about.
    pub location: SourceLine,
    /// The compiler's words.
    pub message: String,
    /// The flag that turns the warning on, such as `-Wuninitialized`.
    pub flag: String,
}
