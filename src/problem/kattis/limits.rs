//! Reads a package's limits, from `problem.yaml` and from DOMjudge's files.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail};

use super::package::{DOMJUDGE_FILE, Package, Version};
use crate::files::text;
use crate::model::{Limits, MIB, Problem, TimeLimitInference};
use crate::problem::yaml::YamlMap;

const KIB: u64 = 1 << 10;

/// The keys that the `limits` map may have.
const KNOWN_KEYS: &str = "time_limit time_multiplier time_safety_margin time_multipliers time_resolution memory output code compilation_time compilation_memory validation_time validation_memory validation_output validation_passes";

/// Sets the limits of the submissions and the checkers of `problem`.
pub fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let limits = package.manifest.submap("limits")?;
    problem
        .warnings
        .extend(limits.unknown_key_warnings(KNOWN_KEYS));

    let mut time_limit = duration(&limits, "time_limit")?;
    if time_limit.is_none() {
        time_limit = domjudge_time_limit(package.folder)?;
    }
    let inference = time_inference(&limits, package.version)?;
    problem.inferred_time = time_limit.is_none().then_some(inference);
    problem.limits = Limits {
        time: time_limit.unwrap_or_default(),
        memory: bytes(&limits, "memory", MIB)?.unwrap_or(2048 * MIB),
        output: bytes(&limits, "output", MIB)?.unwrap_or(8 * MIB),
    };
    problem.max_source_bytes = bytes(&limits, "code", KIB)?;

    let checker = &mut problem.checker_limits;
    checker.time = duration(&limits, "validation_time")?.unwrap_or(Duration::from_secs(20));
    checker.memory = bytes(&limits, "validation_memory", MIB)?.unwrap_or(checker.memory);
    checker.output = bytes(&limits, "validation_output", MIB)?.unwrap_or(checker.output);

    let build = package.programs.languages.build_limits;
    if duration(&limits, "compilation_time")?.is_some_and(|time| time > build.time)
        || bytes(&limits, "compilation_memory", MIB)?.is_some_and(|memory| memory > build.memory)
    {
        let folder = package.folder.display();
        problem.warnings.push(format!(
            "{folder} promises compilers more time or memory than the grader gives them; raise the limits under [build] in grader.toml"
        ));
    }
    Ok(())
}

/// How many passes a case may take, if the problem is multi-pass.
pub fn max_passes(package: &Package) -> Result<Option<u32>> {
    const KEY: &str = "validation_passes";
    if !package.has_type("multi-pass") {
        return Ok(None);
    }
    let limits = package.manifest.submap("limits")?;
    match limits.text(KEY).map_or(Ok(2), |text| text.parse()) {
        Ok(count @ 2..) => Ok(Some(count)),
        _ => Err(limits.invalid_value(KEY, "a whole number that is at least 2")),
    }
}

/// Reads a limit that is written in seconds.
fn duration(limits: &YamlMap, key: &str) -> Result<Option<Duration>> {
    let seconds = limits.positive_number(key, 3600.0)?;
    Ok(seconds.map(Duration::from_secs_f64))
}

/// Reads a limit that is written in multiples of `unit` bytes.
fn bytes(limits: &YamlMap, key: &str, unit: u64) -> Result<Option<u64>> {
    let count = limits.positive_number(key, 1e6)?;
    Ok(count.map(|count| (count * unit as f64) as u64))
}

/// How the time limit follows from the accepted solutions, if the package does not state it.
fn time_inference(limits: &YamlMap, version: Version) -> Result<TimeLimitInference> {
    let factor = match version {
        Version::Legacy => limits
            .positive_number("time_multiplier", 1000.0)?
            .unwrap_or(5.0),
        Version::Current => limits
            .submap("time_multipliers")?
            .positive_number("ac_to_time_limit", 1000.0)?
            .unwrap_or(2.0),
    };
    let step = limits
        .positive_number("time_resolution", 3600.0)?
        .unwrap_or(1.0);
    Ok(TimeLimitInference { factor, step })
}

/// The time limit in `domjudge-problem.ini`, or else in `.timelimit`.
fn domjudge_time_limit(folder: &Path) -> Result<Option<Duration>> {
    let ini_path = folder.join(DOMJUDGE_FILE);
    for line in text::read_settings(&ini_path)?.lines() {
        if let Some((key, value)) = line.split_once('=')
            && key.trim() == "timelimit"
        {
            return parse_time_limit(value, &ini_path).map(Some);
        }
    }
    let path = folder.join(".timelimit");
    if !path.exists() {
        return Ok(None);
    }
    parse_time_limit(&text::read_settings(&path)?, &path).map(Some)
}

/// Parses a number of seconds, which may be quoted. `path` is the file that the error names.
fn parse_time_limit(text: &str, path: &Path) -> Result<Duration> {
    match text.trim().trim_matches(['"', '\'']).parse() {
        Ok(seconds) if (0.001..=3600.0).contains(&seconds) => Ok(Duration::from_secs_f64(seconds)),
        _ => bail!(
            "{}: the time limit must be a number of seconds from 0.001 to 3600; fix it",
            path.display()
        ),
    }
}
