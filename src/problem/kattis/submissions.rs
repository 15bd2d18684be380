//! Reads the known solutions in `submissions/`, and finds the rules of `submissions.yaml` that
//! apply to each.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::names::entries;
use super::package::{Package, Version};
use super::{claims, languages, programs};
use crate::files::extension;
use crate::model::{Problem, Solution};
use crate::problem::included::is_header;
use crate::problem::listing::file_name;
use crate::problem::yaml::YamlMap;

/// Reads every solution. The problem's cases and scoring must already be set. What cannot be read
/// is left out, and is described in `faults`.
pub fn read(package: &Package, problem: &Problem, faults: &mut Vec<String>) -> Vec<Solution> {
    let root = package.folder.join("submissions");
    let all_rules = or_record(YamlMap::read(&root.join("submissions.yaml")), faults);
    let mut solutions = Vec::new();
    for folder in or_record(entries(&root), faults) {
        if !folder.is_dir() {
            continue;
        }
        let folder_name = file_name(&folder);
        for path in or_record(entries(&folder), faults) {
            if is_header(&file_name(&path)) || ["md", "txt"].contains(&extension(&path).as_str()) {
                continue;
            }
            solutions.push(read_solution(
                &path,
                &folder_name,
                &all_rules,
                package,
                problem,
                faults,
            ));
        }
    }
    solutions
}

/// The value of `result`. On an error, this adds the message to `faults` unless it is already
/// there, and returns the default value.
fn or_record<T: Default>(result: Result<T>, faults: &mut Vec<String>) -> T {
    result.unwrap_or_else(|error| {
        let fault = format!("{error:#}");
        if !faults.contains(&fault) {
            faults.push(fault);
        }
        T::default()
    })
}

/// Reads the program at `path`, which is in the subfolder `folder_name` of `submissions/`.
fn read_solution(
    path: &Path,
    folder_name: &str,
    all_rules: &YamlMap,
    package: &Package,
    problem: &Problem,
    faults: &mut Vec<String>,
) -> Solution {
    let name = format!("{folder_name}/{}", file_name(path));
    let rules = matching_rules(&name, folder_name, all_rules, package.version, faults);
    // The last rule that has a key wins.
    let setting = |key| rules.iter().rev().find_map(|rule| rule.text(key));

    let entry_point = setting("entrypoint");
    let mut source = programs::load(package, path, entry_point.as_deref());
    if let Some(code) = setting("language")
        && let Ok(loaded) = &source
        && !languages::for_code(&code).contains(&loaded.language)
    {
        source = Err(format!(
            "submissions.yaml declares its language as {code}, which does not match its files"
        ));
    }

    let mut solution = Solution {
        name,
        source,
        claims: Vec::new(),
        sets_time_limit: false,
        timed_cases: None,
    };
    for rule in &rules {
        or_record(claims::add_from_rule(rule, problem, &mut solution), faults);
    }
    claims::add_from_folder_or_comment(folder_name, package.version, problem, &mut solution);
    // Beside `permitted` or `required`, this key is about that rule. Alone, it is about the solution.
    let opts_out = |rule: &YamlMap| {
        let has_verdicts = rule.get("permitted").or(rule.get("required")).is_some();
        rule.flag("use_for_time_limit") == Some(false) && !has_verdicts
    };
    solution.sets_time_limit &= !rules.iter().any(opts_out);
    if solution.claims.is_empty() {
        solution.source = Err("nothing declares its verdict".into());
    }
    solution
}

/// The rules for the solution `name`. A key that is exactly its folder's name overrides that
/// folder's default rule. Every other key that matches adds a rule.
fn matching_rules(
    name: &str,
    folder_name: &str,
    all_rules: &YamlMap,
    version: Version,
    faults: &mut Vec<String>,
) -> Vec<YamlMap> {
    let mut folder_rule = or_record(all_rules.submap(folder_name), faults);
    if version == Version::Current {
        folder_rule = folder_rule.with_defaults(&default_rule(folder_name));
    }
    let mut rules = vec![folder_rule];
    for key in all_rules.entries.keys() {
        let matches = claims::parse_pattern(all_rules, key).map(|pattern| pattern.matches(name));
        if key != folder_name && or_record(matches, faults) {
            rules.push(or_record(all_rules.submap(key), faults));
        }
    }
    rules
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
