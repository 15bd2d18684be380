//! Loads ICPC and Kattis packages, in the legacy and 2025-09 versions of the format. The time limit
//! may also come from DOMjudge's files.

mod claims;
mod comparison;
mod constants;
mod data;
mod languages;
mod limits;
mod names;
mod package;
mod pattern;
mod programs;
mod scoring;
mod submissions;
mod tree;
mod validator_tests;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

pub use self::package::{DOMJUDGE_FILE, MANIFEST};

use self::constants::Constants;
use self::package::{Package, Version};
use super::included::apply_assignment;
use super::programs::ProgramLoader;
use super::yaml::{self, YamlMap};
use crate::files::text;
use crate::language::Languages;
use crate::model::{Problem, ProblemKind};

/// The keys that `problem.yaml` may have.
const KNOWN_KEYS: &str = "problem_format_version type name uuid version author credits source source_url license rights_owner embargo_until keywords limits validation validator_flags grading scoring languages allow_file_writing constants ans_is_output";

/// The words that the `type` key, and the legacy `validation` key, may hold.
const SUPPORTED_TYPES: [&str; 7] = [
    "pass-fail",
    "scoring",
    "interactive",
    "multi-pass",
    "default",
    "custom",
    "score",
];

/// The problem's name in each of its languages.
pub fn titles(folder: &Path) -> Result<Vec<String>> {
    let manifest = YamlMap::read(&folder.join(MANIFEST))?;
    Ok(match manifest.get("name") {
        Some(Value::Object(by_language)) => by_language.values().map(yaml::to_text).collect(),
        Some(name) => vec![yaml::to_text(name)],
        None => Vec::new(),
    })
}

/// The Markdown of a statement, with the values of the package's constants in it.
pub fn fill_in_constants(folder: &Path, markdown: String) -> String {
    let manifest = YamlMap::read(&folder.join(MANIFEST));
    match manifest.and_then(|manifest| Constants::read(&manifest)) {
        Ok(constants) => constants.fill_in_text(&markdown),
        Err(_) => markdown,
    }
}

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let manifest = YamlMap::read(&folder.join(MANIFEST))?;
    let mut programs = ProgramLoader::new(languages, Vec::new());
    programs.ignores = names::is_ignored;
    let package = Package {
        folder,
        programs,
        constants: Constants::read(&manifest)?,
        version: read_version(&manifest)?,
        types: [manifest.words("type"), manifest.words("validation")].concat(),
        manifest,
    };
    refuse_unsupported_features(&package)?;

    let mut problem = Problem {
        folder: folder.to_owned(),
        warnings: package.manifest.unknown_key_warnings(KNOWN_KEYS),
        has_kattis_layout: true,
        ..Problem::default()
    };
    (problem.warnings).extend(names::ignored_names_warning(folder, languages));
    problem.assignment.restrictions.languages = languages::allowed(&package.manifest, languages)?;
    match programs::input_validators(&package, &mut problem.warnings) {
        Ok(validators) => problem.validators = validators,
        Err(error) => problem.tool_faults.push(format!("{error:#}")),
    }
    limits::read(&package, &mut problem)?;
    problem.kind = read_kind(&package, &mut problem.warnings)?;
    // This key is BAPCtools's, and not the format's.
    let answer_is_output = package.manifest.flag("ans_is_output");
    problem.answer_is_output = answer_is_output != Some(false);
    problem.hidden_answers_may_be_hints =
        answer_is_output.is_none() && package.version == Version::Current;
    let data = data::read(&package, &mut problem)?;
    problem.scoring = scoring::build(&package, &data, &problem.kind)?;
    problem.included = programs::included_files(&package)?;

    let mut faults = Vec::new();
    let mut solutions = submissions::read(&package, &problem, &mut faults);
    if let Some(fault) = faults.first()
        && problem.inferred_time.is_some()
    {
        problem.warnings.push(format!(
            "the time limit is inferred from the known solutions, and this error may have changed which solutions are used: {fault}"
        ));
    }
    problem.solution_faults = faults;
    if let Err(error) = validator_tests::read(&package, &data, &mut problem) {
        problem.solution_faults.push(format!("{error:#}"));
    }
    for solution in &mut solutions {
        if let Ok(source) = &mut solution.source {
            apply_assignment(&problem, source, languages);
        }
    }
    problem.solutions = solutions;
    Ok(problem)
}

fn read_version(manifest: &YamlMap) -> Result<Version> {
    match manifest.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => Ok(Version::Legacy),
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => Ok(Version::Current),
        Some(other) => Err(manifest.unsupported(&format!("the format version `{other}`"))),
    }
}

/// The format calls both checkers and interactors output validators. A legacy package uses them
/// only if it declares `validation: custom`.
fn read_kind(package: &Package, warnings: &mut Vec<String>) -> Result<ProblemKind> {
    let folder = package.folder.display();
    let is_custom = package.has_type("custom");
    let is_interactive = package.has_type("interactive");
    let is_multi_pass = package.has_type("multi-pass");
    let needs_validator = is_custom || is_interactive || is_multi_pass;
    let mut checkers = Vec::new();
    if package.version == Version::Current || needs_validator {
        checkers = programs::output_validators(package, warnings)?;
        if checkers.is_empty() && needs_validator {
            bail!("{folder} needs an output validator, but has none; add one in output_validator/");
        }
    }
    ensure!(
        !is_multi_pass || checkers.len() == 1,
        "{folder} is multi-pass, so it must have exactly one output validator; remove the others"
    );
    let mut interactor = None;
    if is_interactive {
        interactor = checkers.pop();
        ensure!(
            checkers.is_empty(),
            "{folder} is interactive, so it must have exactly one output validator; remove the others"
        );
    }
    Ok(ProblemKind::new(checkers, interactor))
}

fn refuse_unsupported_features(package: &Package) -> Result<()> {
    let manifest = &package.manifest;
    for name in &package.types {
        if !SUPPORTED_TYPES.contains(&name.as_str()) {
            return Err(manifest.unsupported(&format!("a problem of the type `{name}`")));
        }
    }

    let ini_path = package.folder.join(DOMJUDGE_FILE);
    let ini_text = text::read_settings(&ini_path).unwrap_or_default();
    for key in ["special_compare", "special_run"] {
        ensure!(
            !ini_text.contains(key),
            "{}: `{key}` is not supported; use problem.yaml and an output validator",
            ini_path.display()
        );
    }
    for name in ["static_validator", "static_validators"] {
        let path = package.folder.join(name);
        ensure!(
            !path.exists(),
            "{}: a static validator is not supported; remove it to judge the problem without it",
            path.display()
        );
    }
    Ok(())
}
