//! Loads ICPC and Kattis packages, legacy and 2025-09, with DOMjudge's files for the time limit.

mod data;
mod flags;
mod groups;
mod submissions;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;
use walkdir::WalkDir;

use super::programs::{self, Programs, add_included, name_of};
use super::yaml::{self, Yaml};
use crate::files::{is_litter, spelled, text};
use crate::language::Languages;
use crate::model::{Inference, Juror, Limits, MIB, Problem, Protocol, Validator};

pub const MANIFEST: &str = "problem.yaml";
pub const DOMJUDGE_FILE: &str = "domjudge-problem.ini";

const KEYS: &str = "problem_format_version type name uuid version author credits source source_url license rights_owner embargo_until keywords limits validation validator_flags grading scoring languages allow_file_writing constants";
const LIMITS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory output code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

/// What all parts of a package are read by.
struct Package<'a> {
    folder: &'a Path,
    manifest: Yaml,
    programs: Programs<'a>,
    is_legacy: bool,
    is_scored: bool,
}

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
    if !is_legacy || is("custom") {
        problem.jury.checkers = package.output_validators()?;
        let is_needed = is("custom") || is("interactive");
        ensure!(
            !is_needed || !problem.jury.checkers.is_empty(),
            "{} needs an output validator, and has none",
            folder.display()
        );
    }
    if is("interactive") {
        problem.jury.interactor = problem.jury.checkers.pop();
        ensure!(
            problem.jury.checkers.is_empty(),
            "{} is interactive, and must have one output validator",
            folder.display()
        );
    }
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

/// The format has names that start with `-` ignored too.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = programs::entries(folder)?;
    entries.retain(|it| !name_of(it).starts_with('-'));
    Ok(entries)
}

impl Package<'_> {
    fn read_limits(&self, problem: &mut Problem) -> Result<()> {
        let limits = self.manifest.map("limits")?;
        problem.warnings.extend(limits.unknown_keys(LIMITS));
        let bytes = |key, unit: u64| {
            Ok::<_, anyhow::Error>(limits.amount(key, 1e6)?.map(|it| (it * unit as f64) as u64))
        };
        let seconds =
            |key| Ok::<_, anyhow::Error>(limits.amount(key, 3600.0)?.map(Duration::from_secs_f64));

        let stated = seconds("time_limit")?
            .map(Ok)
            .or_else(|| self.domjudge_time_limit().transpose())
            .transpose()?;
        let factor = match self.is_legacy {
            true => limits.amount("time_multiplier", 1000.0)?.unwrap_or(5.0),
            false => limits
                .map("time_multipliers")?
                .amount("ac_to_time_limit", 1000.0)?
                .unwrap_or(2.0),
        };
        let step = limits.amount("time_resolution", 3600.0)?.unwrap_or(1.0);
        problem.inferred_time = stated.is_none().then_some(Inference { factor, step });
        problem.limits = Limits {
            time: stated.unwrap_or_default(),
            memory: bytes("memory", MIB)?.unwrap_or(2048 * MIB),
            output: bytes("output", MIB)?.unwrap_or(8 * MIB),
        };
        problem.max_source_bytes = bytes("code", 1 << 10)?;

        let jury = &mut problem.jury.limits;
        jury.time = seconds("validation_time")?.unwrap_or(Duration::from_secs(20));
        jury.memory = bytes("validation_memory", MIB)?.unwrap_or(jury.memory);
        jury.output = bytes("validation_output", MIB)?.unwrap_or(jury.output);
        let build = self.programs.languages.build_limits;
        if seconds("compilation_time")? > Some(build.time)
            || bytes("compilation_memory", MIB)? > Some(build.memory)
        {
            let folder = self.folder.display();
            problem.warnings.push(format!("{folder} promises compilers more time or memory than they get; raise [build] in grader.toml"));
        }
        Ok(())
    }

    fn domjudge_time_limit(&self) -> Result<Option<Duration>> {
        let (ini, file) = (
            self.folder.join(DOMJUDGE_FILE),
            self.folder.join(".timelimit"),
        );
        let settings = text::read_settings(&ini)?;
        let in_ini = settings
            .lines()
            .filter_map(|it| it.split_once('='))
            .find(|it| it.0.trim() == "timelimit");
        let (path, text) = match in_ini {
            Some((_, value)) => (ini, value.to_owned()),
            None if file.exists() => (file.clone(), text::read_settings(&file)?),
            None => return Ok(None),
        };
        let seconds = text
            .trim()
            .trim_matches(['"', '\''])
            .parse()
            .ok()
            .filter(|it| (0.001..=3600.0).contains(it));
        let seconds = seconds.ok_or_else(|| {
            anyhow!(
                "{}: the time limit must be a number of seconds; mend it",
                path.display()
            )
        })?;
        Ok(Some(Duration::from_secs_f64(seconds)))
    }

    fn input_validators(&self) -> Result<Vec<Validator>> {
        let folders = ["input_validators", "input_format_validators"]
            .map(|it| entries(&self.folder.join(it)));
        let validator = |path: PathBuf| Validator {
            name: name_of(&path),
            source: match has_scripts(&path) {
                true => Err("`build` and `run` scripts are not supported".into()),
                false => self.programs.optional(&path, None),
            },
            valid_exits: &[42],
        };
        let paths = folders.into_iter().collect::<Result<Vec<_>>>()?.concat();
        Ok(paths
            .into_iter()
            .filter(|it| !is_beside_programs(it))
            .map(validator)
            .collect())
    }

    fn output_validators(&self) -> Result<Vec<Juror>> {
        let single = self.folder.join("output_validator");
        let mut paths = entries(&self.folder.join("output_validators"))?;
        paths.retain(|it| !is_beside_programs(it));
        if !entries(&single)?.is_empty() {
            paths = vec![single];
        }
        let juror = |path: PathBuf| {
            if has_scripts(&path)
                || entries(&path)
                    .unwrap_or_default()
                    .iter()
                    .any(|it| has_scripts(it))
            {
                bail!(
                    "{}: `build` and `run` scripts are not supported; remove them if plain sources remain",
                    path.display()
                );
            }
            Ok(Juror {
                source: self.programs.required(&path)?,
                protocol: Protocol::Kattis,
            })
        };
        paths.into_iter().map(juror).collect()
    }

    fn read_included(&self, problem: &mut Problem) -> Result<()> {
        let mut included = BTreeMap::new();
        for folder in entries(&self.folder.join("include"))?
            .into_iter()
            .filter(|it| it.is_dir())
        {
            let mut files = Vec::new();
            let walk = WalkDir::new(&folder)
                .min_depth(1)
                .follow_links(true)
                .sort_by_file_name();
            for entry in walk
                .into_iter()
                .filter_entry(|it| !is_litter(it.file_name()))
            {
                let path = entry?.into_path();
                let name = spelled(path.strip_prefix(&folder)?);
                let is_data = ["txt", "in", "dat", "csv", "json", "bin"]
                    .contains(&&*crate::files::extension(&path));
                ensure!(
                    !is_data,
                    "{}: included files of data are not supported, only sources",
                    path.display()
                );
                files.extend(path.is_file().then(|| programs::file(&path, name, false)));
            }
            match &*name_of(&folder) {
                "default" => included.extend((!self.is_legacy).then_some((None, files))),
                code => included.extend(
                    languages_of(code)
                        .into_iter()
                        .map(|it| (Some(it), files.clone())),
                ),
            }
        }
        problem.included = included;
        Ok(())
    }
}

/// Our names for one of the format's language codes.
fn languages_of(code: &str) -> Vec<String> {
    let names = match code {
        "python3" | "python3numpy" => vec!["python", "pypy"],
        "cppgmp" => vec!["cpp"],
        "cgmp" => vec!["c"],
        other => vec![other],
    };
    names.into_iter().map(String::from).collect()
}

fn has_scripts(program: &Path) -> bool {
    ["build", "run"].iter().any(|it| program.join(it).is_file())
}

fn is_beside_programs(path: &Path) -> bool {
    ["h", "hpp", "md", "txt"].contains(&&*crate::files::extension(path))
}
