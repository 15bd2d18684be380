//! The keys of `cases.toml` as they are written. Their doc comments are the file's schema.

use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use toml::Value;

use crate::files::schema::{self, literal_schema};
use crate::files::toml::{Spanned, Text, number_type};
use crate::model::ExpectedExit;

pub fn case_table_schema() -> Schema {
    schema::of_toml::<CaseTableKeys>()
}

/// Test cases that have arguments, files, an exit code or a function to call. The file goes in
/// `sample/`, in `hidden/` or in a folder below them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "cases.toml")]
pub struct CaseTableKeys {
    /// The test cases. Start each case with a line `[[case]]`.
    #[serde(default)]
    pub case: Vec<CaseKeys>,
}

/// One test case.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CaseKeys {
    /// The name of the case, such as `"empty-list"`, without `.in`. Cases run in the order of
    /// their names.
    pub name: Spanned<Text>,
    /// What the case checks. Students see this text even if the case is hidden.
    #[serde(default)]
    pub description: String,
    /// The program's arguments. Give a list, or one string that is split as a shell would split it.
    #[serde(default)]
    pub args: Arguments,
    /// The program's standard input. Without this key, the input is the file `NAME.in`, or is empty
    /// if there is no such file.
    pub stdin: Option<String>,
    /// The files to copy into the program's working folder, such as `["data/a.txt"]`. Paths start
    /// at the folder of this file. To rename a file, give a table: `{ "a.txt" = "data/1.txt" }`.
    pub files: Option<ProvidedFiles>,
    /// The expected standard output. Without this key, the grader uses the file `NAME.out`, or else
    /// the reference's output. If there is neither, the output is not checked.
    pub stdout: Option<String>,
    /// The expected standard error, up to 4 KiB. Without this key, standard error is not checked.
    pub stderr: Option<String>,
    /// The expected exit code, from 0 to 255, or `"any"`. Without this key, the `exit` of
    /// `problem.toml` applies.
    pub exit: Option<ExitKey>,
    /// The files that the program must write. Each key is a name in the working folder, and its
    /// value is the file with the expected content: `{ "out.txt" = "want/out.txt" }`.
    #[serde(default)]
    pub creates: BTreeMap<String, String>,
    /// The case's share of the points, if the problem has `scoring = "cases"`.
    #[schemars(extend("default" = 1))]
    pub weight: Option<Weight>,
    /// An expression that calls the student's function in Python or JavaScript, such as
    /// `"top_k([9, 4, 7], 2)"`.
    pub call: Option<String>,
    /// The value that `call` must return, as a literal in quotes, such as `"[9, 7]"`. A string
    /// needs quotes of its own: `"'text'"`. Without this key, the grader uses the file `NAME.out`,
    /// or else what the reference returns.
    pub returns: Option<Spanned<String>>,
    /// The name of the exception that `call` must raise, such as `"ValueError"`.
    pub raises: Option<String>,
}

number_type!(pub Weight, "a weight", 0.0..=1e6);

#[derive(Default, Deserialize, JsonSchema)]
#[serde(try_from = "WrittenArguments")]
pub struct Arguments(pub Vec<String>);

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be a list of quoted strings, such as [\"-n\", \"1.5\"]"
)]
enum WrittenArguments {
    Line(Text),
    List(Vec<Text>),
}

impl TryFrom<WrittenArguments> for Arguments {
    type Error = &'static str;

    fn try_from(written: WrittenArguments) -> Result<Self, Self::Error> {
        let arguments = match written {
            WrittenArguments::Line(Text(line)) => shlex::split(&line).ok_or(
                "a quote is not closed, or the line ends in a backslash; give a list instead, such as [\"-n\", \"1.5\"]",
            )?,
            WrittenArguments::List(items) => items.into_iter().map(|Text(item)| item).collect(),
        };
        if arguments.concat().contains('\0') {
            return Err("an argument cannot hold a null character; remove it");
        }
        Ok(Self(arguments))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "this must be a list such as [\"data/a.txt\"], or a table such as { \"a.txt\" = \"data/1.txt\" }"
)]
pub enum ProvidedFiles {
    Path(Text),
    Paths(Vec<Text>),
    PathsByName(BTreeMap<String, Text>),
}

impl ProvidedFiles {
    /// Each file's name in the working folder, and its path as it is written.
    pub fn names_and_paths(&self) -> Vec<(&str, &str)> {
        fn under_own_name(Text(path): &Text) -> (&str, &str) {
            (path.rsplit('/').next().unwrap_or(path), path)
        }
        match self {
            Self::Path(path) => vec![under_own_name(path)],
            Self::Paths(paths) => paths.iter().map(under_own_name).collect(),
            Self::PathsByName(paths) => (paths.iter())
                .map(|(name, Text(path))| (name.as_str(), path.as_str()))
                .collect(),
        }
    }
}

/// The value of `exit`, here and in `problem.toml`.
#[derive(Clone, Copy)]
pub struct ExitKey(pub ExpectedExit);

impl<'de> Deserialize<'de> for ExitKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::Integer(code @ 0..=255) => Ok(Self(ExpectedExit::Code(code as i32))),
            Value::String(word) if word.eq_ignore_ascii_case("any") => Ok(Self(ExpectedExit::Any)),
            _ => Err(D::Error::custom(
                "this must be \"any\", or an exit code from 0 to 255 without quotes",
            )),
        }
    }
}

// An editor suggests the constant, and the pattern accepts it in any letter case.
literal_schema!(ExitKey, {
    "anyOf": [
        { "type": "integer", "minimum": 0, "maximum": 255 },
        { "type": "string", "const": "any" },
        { "type": "string", "pattern": "^[Aa][Nn][Yy]$" },
    ],
});
