//! What a report records of a failed run: its data, and what the compiler and its sanitizers said.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Excerpts of the data of a failed run.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Detail {
    pub input: Excerpt,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checker_message: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
}

/// A line that was typed in a terminal, or what the program printed between two such lines.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct TerminalText {
    pub text: String,
    pub typed: bool,
}

/// The start of a file in a program's working folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileExcerpt {
    pub name: String,
    pub content: Excerpt,
}

/// The answer and the output, around their first difference.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Diff {
    pub expected: Excerpt,
    pub output: Excerpt,
    /// The position in the output. Its column counts characters, and not bytes.
    pub first_difference: Position,
    /// Whether line ends, and spaces before them, had to match.
    pub exact: bool,
}

/// A few lines of a longer text. `…` marks where a line was cut.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Excerpt {
    pub first_line: u64,
    pub text: String,
    /// Whether lines are left out: after the excerpt or, if it is the end of a text, before it.
    pub truncated: bool,
}

/// A place in a text. Lines and columns count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

/// A line in one of the author's own files.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SourceLine {
    /// The file's name, if the program has more than one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// One of the grader's own phrases, such as "wrote past the end of an array".
    pub cause: String,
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
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompilerWarning {
    pub location: SourceLine,
    pub message: String,
    /// The flag that turns the warning on, such as `-Wuninitialized`.
    pub flag: String,
}
