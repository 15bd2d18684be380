//! Reads the known solutions in `submissions/`, and finds the rules of `submissions.yaml` that
//! apply to each.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::claims;
use super::package::{Package, Version, entries, languages_for_code, program_paths};
use crate::model::{Problem, Solution};
use crate::problem::listing::file_name;
use crate::problem::yaml::YamlMap;

/// Reads every solution. The problem's cases and scoring must already be set.
pub fn read(package: &Package, problem: &Problem) -> Result<Vec<Solution>> {
    let root = package.folder.join("submissions");
    let all_rules = YamlMap::read(&root.join("submissions.yaml"))?;
    let mut solutions = Vec::new();
    for folder in entries(&root)? {
        if !folder.is_dir() {
            continue;
        }
        let folder_name = file_name(&folder);
        for path in program_paths(&folder)? {
            solutions.push(read_solution(
                &path,
                &folder_name,
                &all_rules,
                package,
                problem,
            )?);
        }
    }
    Ok(solutions)
}

/// Reads the program at `path`, which is in the subfolder `folder_name` of `submissions/`.
fn read_solution(
    path: &Path,
    folder_name: &str,
    all_rules: &YamlMap,
    package: &Package,
    problem: &Problem,
) -> Result<Solution> {
    let name = format!("{folder_name}/{}", file_name(path));
    let rules = matching_rules(&name, folder_name, all_rules, package.version)?;
    // The last rule that has a key wins.
    let setting = |key| rules.iter().rev().find_map(|rule| rule.text(key));

    let entry_point = setting("entrypoint");
    let mut source = package
        .programs
        .load_with_entry_point(path, entry_point.as_deref());
    if let Some(code) = setting("language")
        && let Ok(loaded) = &source
        && !languages_for_code(&code).contains(&loaded.language)
    {
        source = Err(format!("it is declared to be {code}"));
    }

    let mut solution = Solution {
        name,
        source,
        claims: Vec::new(),
        sets_time_limit: false,
    };
    for rule in &rules {
        claims::add_from_rule(rule, problem, &mut solution)?;
    }
    claims::add_from_folder_or_comment(folder_name, package.version, problem, &mut solution);
    match setting("use_for_time_limit").as_deref() {
        Some("false" | "upper") => solution.sets_time_limit = false,
        Some("lower") => solution.sets_time_limit = true,
        _ => {}
    }
    if solution.claims.is_empty() {
        solution.source = Err("nothing declares its verdict".into());
    }
    Ok(solution)
}

/// The rules for the solution `name`. A key that is exactly its folder's name overrides that
/// folder's default rule. Every other key that matches adds a rule.
fn matching_rules(
    name: &str,
    folder_name: &str,
    all_rules: &YamlMap,
    version: Version,
) -> Result<Vec<YamlMap>> {
    let mut folder_rule = all_rules.submap(folder_name)?;
    if version == Version::Current {
        folder_rule = folder_rule.with_defaults(&default_rule(folder_name));
    }
    let mut rules = vec![folder_rule];
    for key in all_rules.entries.keys() {
        if key != folder_name && claims::parse_pattern(all_rules, key)?.matches(name) {
            rules.push(all_rules.submap(key)?);
        }
    }
    Ok(rules)
}

/// The rule that the current version of the format gives to a folder.
fn default_rule(folder_name: &str) -> YamlMap {
    let defaults = match folder_name {
        "accepted" => json!({ "permitted": "AC" }),
        "rejected" => json!({ "required": "RTE TLE WA" }),
        "wrong_answer" => json!({ "permitted": "AC WA", "required": "WA" }),
        "time_limit_exceeded" => json!({ "permitted": "AC TLE", "required": "TLE" }),
        "run_time_error" => json!({ "permitted": "AC RTE", "required": "RTE" }),
        "brute_force" => json!({ "permitted": "AC RTE TLE", "required": "RTE TLE" }),
        _ => Value::Null,
    };
    let mut rule = YamlMap::default();
    rule.entries = defaults.as_object().cloned().unwrap_or_default();
    rule
}
