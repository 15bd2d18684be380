//! Reads and checks `problem.toml`.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::Result;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;

use super::assignment::{AssignmentKeys, Flags};
use super::case_keys::ExitKey;
use super::claims::{SolutionTable, VerdictsByGroup};
use super::generate::GenerateTable;
use super::scoring::{GroupTables, Points, ScoringRule};
use crate::files::schema;
use crate::files::toml::{
    Mebibytes, Seconds, Spanned, Text, TextOrList, TomlFile, Words, number_type,
};
use crate::model::{
    Comparison, FULL_SCORE, Layout, LetterCase, Limits, MIB, Pattern, Protocol, Rules,
};

pub const MANIFEST: &str = "problem.toml";

/// The checked settings of `problem.toml`, with defaults filled in.
pub struct Manifest {
    /// The file itself, for errors that point at a line.
    pub file: TomlFile,
    pub checker: Option<Protocol>,
    pub interactor: Option<Protocol>,
    pub scoring: ScoringRule,
    pub groups: GroupTables,
    pub scores: SolutionTable<Points>,
    pub verdicts: SolutionTable<VerdictsByGroup>,
    pub answer_is_output: bool,
    pub samples_only: bool,
    pub limits: Limits,
    pub assignment: AssignmentKeys,
    /// The rules that every case starts from.
    pub rules: Rules,
    /// The value of `points`, if it is given.
    pub points: Option<f64>,
    pub generate: GenerateTable,
}

// The doc comments of `Keys` are the file's schema.
/// The settings of one problem. Every key is optional.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "problem.toml")]
struct Keys {
    /// The problem's title in reports. A submission's file may be named after it.
    title: String,
    /// Other names that a submission's file may have. Give a list, or one string with commas
    /// between the names.
    aliases: Aliases,
    /// Where the problem comes from. The grader does not use this text.
    #[serde(rename = "source")]
    _source: String,
    /// The CPU time for one test case, in seconds. Slower languages get extra time.
    #[schemars(extend("default" = Limits::default().time.as_secs()))]
    time_limit: Option<Seconds>,
    /// The memory for one test case, in MiB. Some languages get extra memory.
    #[schemars(extend("default" = Limits::default().memory / MIB))]
    memory_limit: Option<Mebibytes>,
    /// The most that a program may print in one test case, in MiB.
    #[schemars(extend("default" = Limits::default().output / MIB))]
    output_limit: Option<Mebibytes>,
    /// The highest score. For partial credit, also set `scoring = "cases"`. If the problem has
    /// `[groups]`, their points count instead.
    #[schemars(extend("default" = FULL_SCORE))]
    points: Option<Points>,
    /// The languages that are accepted, such as `["c", "python"]`. A submission in another language
    /// gets CE. Without this key, every language is accepted.
    languages: Option<Spanned<Words>>,
    /// Extra compiler flags, such as `"-std=c99 -Wall"`. They apply to the compiled languages in
    /// `languages`, or else to C and C++. A table gives each language its own flags:
    /// `{ c = "-ansi", cpp = "-std=c++20" }`.
    flags: Option<Spanned<Flags>>,
    /// Names that a submission must not use, such as `["qsort", "goto"]`. A submission that uses
    /// one of them gets CE.
    forbid: Option<Spanned<Words>>,
    /// Whether undefined behaviour in a C or C++ program is RE, even if the output is right.
    #[schemars(extend("default" = false))]
    sanitize: Option<Spanned<bool>>,
    /// The exit code that a program must end with, from 0 to 255, or `"any"`. A crash is always RE.
    #[schemars(extend("default" = 0))]
    exit: Option<Spanned<ExitKey>>,
    /// Whether programs get each input byte for byte. Otherwise the grader converts line endings,
    /// and adds a missing final newline.
    raw_input: bool,
    /// How a program's output is compared with the expected output.
    #[schemars(extend("default" = Layout::default()))]
    compare: Option<Spanned<Layout>>,
    /// A regular expression that picks the answer out of a sentence, such as
    /// `'(-?\d+) is the median'`. Only its captures are compared. Write it in single quotes.
    #[schemars(length(min = 1))]
    extract: Option<Spanned<String>>,
    /// Whether capital and small letters count as the same.
    #[schemars(extend("default" = false))]
    ignore_case: Option<Spanned<bool>>,
    /// Two numbers match if their absolute or relative error is at most this, such as `1e-6`.
    /// Without this key, numbers are compared as text.
    float_tolerance: Option<Spanned<Tolerance>>,
    /// The protocol of the problem's checker, which is a program such as `checker.cpp` that judges
    /// an output where several answers are right.
    checker: Option<Protocol>,
    /// The protocol of the problem's interactor, which is a program such as `interactor.cpp` that
    /// talks to the submission.
    #[schemars(transform = remove_cms)]
    interactor: Option<Spanned<Protocol>>,
    /// How the test cases add up to a score.
    scoring: ScoringRule,
    /// The subtasks. A table such as `[groups.small]` gives points to the cases in `hidden/small/`.
    groups: GroupTables,
    /// The scores that `grader verify` expects of known solutions, by their paths in `solutions/`:
    /// `"wrong_answer/slow.c" = 30`.
    scores: SolutionTable<Points>,
    /// The verdicts that `grader verify` expects of known solutions in each group, by their paths
    /// in `solutions/`: `"wrong_answer/slow.c" = { small = "AC", large = "TLE" }`.
    verdicts: SolutionTable<VerdictsByGroup>,
    /// Whether each `.out` file is a right output, which the checker must accept. Set this to
    /// `false` if the files are only hints for the checker.
    #[schemars(extend("default" = true))]
    answer_is_output: Option<bool>,
    /// The hidden cases whose inputs a generator prints. Each key names a case, and its value is the
    /// generator's arguments. A key with a range makes several cases:
    /// `"random-{1..20}" = "{seed} 200"`.
    generate: GenerateTable,
    /// Whether this is a students' copy, which has only the samples and gives no score.
    /// `grader kit` sets this key.
    samples_only: bool,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(from = "TextOrList")]
struct Aliases(Vec<String>);

impl From<TextOrList> for Aliases {
    fn from(written: TextOrList) -> Self {
        Self(match written {
            TextOrList::Text(Text(text)) => {
                text.split(',').map(|name| name.trim().into()).collect()
            }
            list => Words::from(list).0,
        })
    }
}

number_type!(Tolerance, "a tolerance", 0.0..=1.0);

pub fn manifest_schema() -> Schema {
    schema::of_toml::<Keys>()
}

/// Removes from the schema of `interactor` the protocol that only a checker can have.
fn remove_cms(schema: &mut Schema) {
    if let Some(serde_json::Value::Array(protocols)) = schema.pointer_mut("/anyOf/0/oneOf") {
        protocols.retain(|protocol| protocol["const"] != "cms");
    }
}

/// Whether `name` is a key for the top of the file, and not the heading of a table. TOML puts such
/// a key in the last table if a setter appends it, so no case or solution may have that name.
pub fn is_setting(name: &str) -> bool {
    static SCHEMA: LazyLock<Schema> = LazyLock::new(manifest_schema);
    let key = SCHEMA.as_value()["properties"].get(name);
    key.is_some_and(|key| key["type"] != "object")
}

/// The aliases, followed by the title. Mistakes in other keys are reported when the problem loads.
pub fn titles(folder: &Path) -> Result<Vec<String>> {
    let mut table: toml::Table = TomlFile::read(&folder.join(MANIFEST))?.parse()?;
    table.retain(|key, _| key == "title" || key == "aliases");
    let keys: Keys = table.try_into().unwrap_or_default();
    let Aliases(mut titles) = keys.aliases;
    titles.push(keys.title);
    Ok(titles)
}

/// Reads the manifest in `folder`. A folder without one gets the defaults.
pub fn read(folder: &Path) -> Result<Manifest> {
    let file = TomlFile::read(&folder.join(MANIFEST))?;
    let keys: Keys = file.parse()?;
    check_judging_keys(&keys, &file)?;
    refuse_misplaced_settings("scores", &keys.scores, &keys.groups, &file)?;
    refuse_misplaced_settings("verdicts", &keys.verdicts, &keys.groups, &file)?;
    Ok(Manifest {
        samples_only: keys.samples_only,
        limits: keys.limits(),
        rules: Rules {
            extract: keys.pattern(&file)?,
            ..keys.rules()
        },
        points: keys.points.map(|Points(points)| points),
        assignment: AssignmentKeys {
            languages: keys.languages,
            flags: keys.flags,
            forbid: keys.forbid,
            sanitize: keys.sanitize,
        },
        checker: keys.checker,
        interactor: keys.interactor.map(Spanned::into_inner),
        scoring: keys.scoring,
        groups: keys.groups,
        scores: keys.scores,
        verdicts: keys.verdicts,
        answer_is_output: keys.answer_is_output.unwrap_or(true),
        generate: keys.generate,
        file,
    })
}

impl Keys {
    fn limits(&self) -> Limits {
        let default = Limits::default();
        Limits {
            time: self.time_limit.map_or(default.time, |Seconds(time)| time),
            memory: self
                .memory_limit
                .map_or(default.memory, |Mebibytes(bytes)| bytes),
            output: self
                .output_limit
                .map_or(default.output, |Mebibytes(bytes)| bytes),
        }
    }

    fn rules(&self) -> Rules {
        Rules {
            comparison: self.comparison(),
            is_configurable: true,
            raw_input: self.raw_input,
            exit: self
                .exit
                .as_ref()
                .map(|exit| exit.get_ref().0)
                .unwrap_or_default(),
            ..Rules::default()
        }
    }

    fn layout(&self) -> Layout {
        self.compare
            .as_ref()
            .map(|layout| *layout.get_ref())
            .unwrap_or_default()
    }

    fn ignores_case(&self) -> bool {
        self.ignore_case.as_ref().is_some_and(|key| *key.get_ref())
    }

    fn pattern(&self, file: &TomlFile) -> Result<Option<Pattern>> {
        let Some(text) = &self.extract else {
            return Ok(None);
        };
        let error_here = |cause: &str| file.error_at(text.span().start, cause);
        if text.get_ref().is_empty() {
            return Err(error_here(
                "the pattern is empty; write one, or remove `extract`",
            ));
        }
        let pattern = Pattern::new(text.get_ref(), self.ignores_case()).map_err(|cause| {
            error_here(&format!(
                "this pattern cannot be used: {cause}; fix it, and put \\ before a symbol that is meant literally"
            ))
        })?;
        Ok(Some(pattern))
    }

    fn comparison(&self) -> Comparison {
        let tolerance = self.float_tolerance.as_ref().map(Spanned::get_ref);
        let tolerance = tolerance.map(|&Tolerance(tolerance)| tolerance);
        Comparison {
            layout: self.layout(),
            is_verbatim: self.layout() == Layout::Exact,
            letter_case: if self.ignores_case() {
                LetterCase::Ignored
            } else {
                LetterCase::Significant
            },
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
        }
    }
}

/// Refuses a setting that was appended to the file, and so became an entry of `[scores]` or
/// `[verdicts]`. Grading reads neither table, and would go on without the setting.
fn refuse_misplaced_settings<T>(
    heading: &str,
    table: &SolutionTable<T>,
    groups: &GroupTables,
    file: &TomlFile,
) -> Result<()> {
    let is_misplaced = |key: &&String| is_setting(key) && !groups.contains_key(key.as_str());
    for (name, entry) in table {
        let mut inner_keys = (entry.written.as_table().into_iter()).flat_map(toml::Table::keys);
        let (key, noun) = match inner_keys.find(is_misplaced) {
            Some(key) => (key, "group"),
            None if is_setting(name.get_ref()) => (name.get_ref(), "solution"),
            None => continue,
        };
        let cause = format!("`{key}` would name a {noun} here; move it above [{heading}]");
        return Err(file.error_at(name.span().start, &cause));
    }
    Ok(())
}

/// Refuses settings for judging an output that conflict or are not supported.
fn check_judging_keys(keys: &Keys, file: &TomlFile) -> Result<()> {
    let refuse = |span: Range<usize>, cause: &str| Err(file.error_at(span.start, cause));
    if let Some(interactor) = &keys.interactor {
        if let Some(exit) = &keys.exit {
            let cause = "in an interactive problem only the interactor judges a run; remove `exit`";
            return refuse(exit.span(), cause);
        }
        if *interactor.get_ref() == Protocol::Cms {
            let cause =
                "an interactor cannot use the protocol of CMS; use \"testlib\" or \"kattis\"";
            return refuse(interactor.span(), cause);
        }
    }

    // These settings loosen the built-in comparison, so they need that comparison, and not `exact`.
    let compares_ends = keys.layout() == Layout::Ends;
    let tolerance = keys.float_tolerance.as_ref().map(Spanned::span);
    let ends = keys
        .compare
        .as_ref()
        .filter(|_| compares_ends)
        .map(Spanned::span);
    let ignore_case = keys
        .ignore_case
        .as_ref()
        .filter(|_| keys.ignores_case())
        .map(Spanned::span);
    let extract = keys.extract.as_ref().map(Spanned::span);
    for (setting, span) in [
        ("`float_tolerance`", tolerance),
        ("compare = \"ends\"", ends),
        ("`ignore_case`", ignore_case),
        ("`extract`", extract.clone()),
    ] {
        let Some(span) = span else { continue };
        if keys.checker.is_some() || keys.interactor.is_some() {
            let cause =
                format!("{setting} has no effect with a checker or an interactor; remove it");
            return refuse(span, &cause);
        }
        if keys.layout() == Layout::Exact {
            let cause =
                format!("{setting} cannot be used with compare = \"exact\"; remove one of them");
            return refuse(span, &cause);
        }
    }
    match extract {
        Some(span) if compares_ends => refuse(
            span,
            "`extract` cannot be used with compare = \"ends\"; remove one of them",
        ),
        _ => Ok(()),
    }
}
