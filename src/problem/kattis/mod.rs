//! Loads ICPC and Kattis packages, legacy and 2025-09, with DOMjudge's files for the time limit.

mod data;
mod flags;
mod groups;
mod limits;
mod package;
mod pattern;
mod programs;
mod submissions;
mod tree;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use serde_json::Value;

pub use self::package::{DOMJUDGE_FILE, MANIFEST};

use self::package::Package;
use super::included::add_included;
use super::programs::Programs;
use super::yaml::{self, Yaml};
use crate::files::text;
use crate::language::Languages;
use crate::model::{Problem, ProblemKind};

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license rights_owner embargo_until keywords limits validation validator_flags grading scoring languages allow_file_writing constants";

pub fn titles(folder: &Path) -> Result<Vec<String>> {
    Ok(match Yaml::read(&folder.join(MANIFEST))?.get("name") {
        Some(Value::Object(by_language)) => by_language.values().map(yaml::scalar).collect(),
        name => name.into_iter().map(yaml::scalar).collect(),
    })
}

pub fn load(folder: &Path, languages: &Languages) -> Result<Problem> {
    let manifest = Yaml::read(&folder.join(MANIFEST))?;
    let is_legacy = match manifest.text("problem_format_version").as_deref() {
        None | Some("legacy" | "legacy-icpc") => true,
        Some("2023-07" | "2023-07-draft" | "2025-09" | "2025-09-draft") => false,
        Some(other) => return Err(manifest.unsupported(&format!("the format version `{other}`"))),
    };
    let kinds = [manifest.words("type"), manifest.words("validation")].concat();
    refuse_what_we_lack(folder, &manifest, &kinds)?;
    let is = |kind: &str| kinds.iter().any(|it| it == kind);
    let package = Package {
        folder,
        programs: Programs::new(languages, Vec::new()),
        is_legacy,
        is_scored: is("scoring"),
        manifest,
    };

    let mut problem = Problem {
        folder: folder.to_owned(),
        warnings: package.manifest.unknown_keys(KEYS),
        validators: package.input_validators()?,
        ..Problem::default()
    };
    package.read_limits(&mut problem)?;
    let mut checkers = Vec::new();
    if !is_legacy || is("custom") {
        checkers = package.output_validators()?;
        let is_needed = is("custom") || is("interactive");
        ensure!(
            !is_needed || !checkers.is_empty(),
            "{} needs an output validator, and has none",
            folder.display()
        );
    }
    let mut interactor = None;
    if is("interactive") {
        interactor = checkers.pop();
        ensure!(
            checkers.is_empty(),
            "{} is interactive, and must have one output validator",
            folder.display()
        );
    }
    problem.kind = ProblemKind::new(checkers, interactor);
    data::read(&package, &mut problem)?;
    package.read_included(&mut problem)?;
    let mut solutions = submissions::read(&package, &problem)?;
    for source in solutions.iter_mut().flat_map(|it| &mut it.source) {
        add_included(&problem, source, languages);
    }
    Ok(Problem {
        solutions,
        ..problem
    })
}

fn refuse_what_we_lack(folder: &Path, manifest: &Yaml, kinds: &[String]) -> Result<()> {
    let known = [
        "pass-fail",
        "scoring",
        "interactive",
        "default",
        "custom",
        "score",
    ];
    if let Some(kind) = kinds.iter().find(|it| !known.contains(&it.as_str())) {
        return Err(manifest.unsupported(&format!("a problem of the type `{kind}`")));
    }
    if !manifest.map("constants")?.keys.is_empty() {
        return Err(manifest.unsupported("`constants`"));
    }
    if manifest.words("languages").iter().any(|it| it != "all") {
        return Err(manifest.unsupported("a list of allowed `languages`"));
    }
    let ini = folder.join(DOMJUDGE_FILE);
    if let Some(key) = ["special_compare", "special_run"]
        .into_iter()
        .find(|it| text::read_settings(&ini).is_ok_and(|text| text.contains(it)))
    {
        bail!(
            "{}: `{key}` is not supported; use problem.yaml and an output validator",
            ini.display()
        );
    }
    for name in ["static_validator", "static_validators"] {
        ensure!(
            !folder.join(name).exists(),
            "{}: a static validator is not supported",
            folder.join(name).display()
        );
    }
    Ok(())
}
