//! Writes a kit's `problem.toml` and `grader.toml`. Both are written anew, so that they contain
//! none of the teacher's comments.

use std::path::Path;

use anyhow::{Result, ensure};
use toml::{Table, Value};

use super::LEAVE_OUT_ADVICE;
use super::folder::KitFolder;
use crate::files::toml::TomlFile;
use crate::model::{Layout, LetterCase, MIB, Problem};
use crate::problem::{self, MANIFEST};

/// The keys of `problem.toml` that are about hidden cases, known solutions or scores.
const TEACHER_KEYS: [&str; 7] = [
    "generate", "groups", "points", "scores", "scoring", "source", "verdicts",
];

pub fn write_manifest(
    problem: &Problem,
    titles: &[String],
    folder: &KitFolder,
    notices: &mut Vec<String>,
) -> Result<()> {
    let path = problem.folder.join(MANIFEST);
    let mut keys: Table = if path.exists() || problem.is_native {
        TomlFile::read(&path)?.parse()?
    } else {
        translated_keys(problem, titles, notices)?
    };
    keys.retain(|key, _| !TEACHER_KEYS.contains(&key));
    keys.insert("samples_only".into(), true.into());
    folder.write(MANIFEST, keys.to_string())
}

/// The settings of a problem of another format, as keys of `problem.toml`.
fn translated_keys(
    problem: &Problem,
    titles: &[String],
    notices: &mut Vec<String>,
) -> Result<Table> {
    let mut keys = Table::new();
    let mut set = |key: &str, value: Value| _ = keys.insert(key.into(), value);
    set("title", problem::title(problem).into());
    set("aliases", titles.to_vec().into());
    set(
        "memory_limit",
        (problem.limits.memory as f64 / MIB as f64).into(),
    );
    set(
        "output_limit",
        (problem.limits.output as f64 / MIB as f64).into(),
    );
    if problem.inferred_time.is_some() {
        notices.push("the problem states no time limit, so the kit uses the default".into());
    } else {
        set("time_limit", problem.limits.time.as_secs_f64().into());
    }
    if !problem.assignment.restrictions.languages.is_empty() {
        set(
            "languages",
            problem.assignment.restrictions.languages.clone().into(),
        );
    }
    for checker in problem.kind.checkers() {
        set("checker", Value::try_from(checker.protocol)?);
    }
    if let Some(interactor) = problem.kind.interactor() {
        set("interactor", Value::try_from(interactor.protocol)?);
    }

    let mut all_rules = problem
        .cases
        .iter()
        .filter(|case| !case.hidden)
        .map(|case| &case.rules);
    let rules = all_rules.next().cloned().unwrap_or_default();
    ensure!(
        !rules.has_named_streams(),
        "its input or output is a named file, which a kit does not support; {LEAVE_OUT_ADVICE}"
    );
    ensure!(
        rules.checker_arguments.is_empty() || problem.kind.uses_builtin_comparison(),
        "its checker takes arguments, which a kit does not support; {LEAVE_OUT_ADVICE}"
    );
    ensure!(
        all_rules.all(|other| *other == rules) && rules.program_arguments.is_empty(),
        "its samples have rules of their own, which a kit cannot copy from this format; {LEAVE_OUT_ADVICE}"
    );
    if problem.kind.uses_builtin_comparison() {
        let comparison = rules.comparison;
        let tolerances = [comparison.absolute_tolerance, comparison.relative_tolerance];
        let tolerance = tolerances.into_iter().flatten().reduce(f64::max);
        let ignores_case = comparison.letter_case != LetterCase::Significant;
        // In `problem.toml`, an exact layout cannot be combined with a tolerance or `ignore_case`.
        let layout = match comparison.layout {
            Layout::Exact if ignores_case || tolerance.is_some() => Layout::Lines,
            Layout::Spacing => Layout::Lines,
            layout => layout,
        };
        set("compare", Value::try_from(layout)?);
        set("ignore_case", ignores_case.into());
        tolerance
            .into_iter()
            .for_each(|tolerance| set("float_tolerance", tolerance.into()));
        if layout != comparison.layout || tolerances[0] != tolerances[1] {
            notices.push(
                "the kit compares outputs a little less strictly than the problem does".into(),
            );
        }
    }
    Ok(keys)
}

/// Copies the workspace's `grader.toml`, without the settings that belong to the teacher's machine.
pub fn write_config(config_file: &Path, root: &KitFolder) -> Result<()> {
    let mut tables: Table = TomlFile::read(config_file)?.parse()?;
    tables.remove("cache");
    if let Some(build) = tables.get_mut("build").and_then(Value::as_table_mut) {
        build.remove("include");
    }
    if tables.is_empty() {
        return Ok(());
    }
    root.write("grader.toml", tables.to_string())
}
