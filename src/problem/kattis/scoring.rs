//! Builds a package's scoring from the folders of `data/`, by the legacy rules or the current ones.

use anyhow::Result;

use super::package::{Package, Version};
use super::tree::{Child, Folder};
use crate::model::{CasePoints, Group, GroupVerdict, Part, ProblemKind, Scoring, Total};
use crate::problem::prerequisites::required_cases;
use crate::problem::yaml::YamlMap;

/// The package's scoring, or `None` if a submission simply gets all or nothing.
pub fn build(package: &Package, root: &Folder, kind: &ProblemKind) -> Result<Option<Scoring>> {
    // Drafts of the current version kept the legacy settings for groups.
    if package.version == Version::Legacy || root.has_legacy_keys {
        legacy_scoring(package, root, kind).map(Some)
    } else if package.has_type("scoring") {
        current_scoring(root).map(Some)
    } else {
        Ok(None)
    }
}

/// Under the legacy rules every folder is a group, and the groups decide the verdict too.
fn legacy_scoring(package: &Package, root: &Folder, kind: &ProblemKind) -> Result<Scoring> {
    let manifest = &package.manifest;
    let sections = [manifest.submap("grading")?, manifest.submap("scoring")?];
    let validator_gives_scores = !kind.uses_builtin_comparison()
        && (package.version == Version::Current
            || manifest.words("validation").contains(&"score".into()));
    Ok(Scoring {
        root: legacy_group(root, validator_gives_scores)?,
        gives_verdict: true,
        is_pass_fail: !package.has_type("scoring"),
        lower_is_better: sections
            .iter()
            .any(|section| section.text("objective").as_deref() == Some("min")),
    })
}

fn legacy_group(folder: &Folder, validator_gives_scores: bool) -> Result<Group> {
    let settings = &folder.settings;
    if settings
        .text("grading")
        .is_some_and(|grader| grader != "default")
    {
        return Err(settings.unsupported("a custom grader"));
    }
    let passed = settings.number("accept_score")?.unwrap_or(1.0);
    let failed = settings.number("reject_score")?.unwrap_or(0.0);
    let mut parts = Vec::new();
    for child in &folder.children {
        parts.push(match child {
            Child::Case(index) => Part::Case {
                index: *index,
                points: CasePoints::PassOrFail { passed, failed },
            },
            Child::Folder(subfolder) => {
                Part::Group(legacy_group(subfolder, validator_gives_scores)?)
            }
        });
    }
    let mut group = Group {
        name: folder.name.clone(),
        parts,
        verdict: GroupVerdict::WorstFailure,
        stops_at_failure: match settings.text("on_reject").as_deref() {
            None | Some("break") => true,
            Some("continue") => false,
            _ => return Err(settings.invalid_value("on_reject", "break or continue")),
        },
        ..Group::default()
    };
    apply_grader_flags(folder, &mut group)?;
    let best_case_score = (!validator_gives_scores).then_some(passed.max(failed));
    group.max_score = legacy_max_score(folder, &group, best_case_score);
    Ok(group)
}

fn apply_grader_flags(folder: &Folder, group: &mut Group) -> Result<()> {
    let settings = &folder.settings;
    for flag in settings.words("grader_flags") {
        match flag.as_str() {
            "sum" => group.total = Total::Sum,
            "avg" => group.total = Total::Mean,
            "min" => group.total = Total::Min,
            "max" => group.total = Total::Max,
            "worst_error" | "no_errors" => group.verdict = GroupVerdict::WorstFailure,
            "first_error" => group.verdict = GroupVerdict::FirstFailure,
            "always_accept" => group.verdict = GroupVerdict::AlwaysAccepted,
            "accept_if_any_accepted" => group.accepts_if_any = true,
            // The root holds only `sample` and `secret`, in that order.
            "ignore_sample" => group.takes_last = folder.is_root(),
            _ => return Err(settings.unsupported(&format!("the grader flag `{flag}`"))),
        }
    }
    Ok(())
}

/// The maximum score of a legacy group: the top of the folder's own `range`, or else the score of a
/// correct submission. An inherited `range` is the last resort, because it may be wider.
///
/// `best_case_score` is `None` if the output validator decides what a case scores.
fn legacy_max_score(folder: &Folder, group: &Group, best_case_score: Option<f64>) -> Option<f64> {
    let range = folder.settings.words("range");
    let range_top = range
        .get(1)
        .and_then(|top| top.parse::<f64>().ok())
        .filter(|top| top.is_finite());
    let has_own_range = folder
        .own_settings
        .as_ref()
        .is_some_and(|own| own.get("range").is_some());
    if has_own_range && range_top.is_some() {
        return range_top;
    }

    let first_counted = if group.takes_last {
        group.parts.len().saturating_sub(1)
    } else {
        0
    };
    let best_scores: Option<Vec<f64>> = group.parts[first_counted..]
        .iter()
        .map(|part| match part {
            Part::Case { .. } => best_case_score,
            Part::Group(subgroup) => subgroup.max_score,
        })
        .collect();
    best_scores
        .map(|scores| group.total.of(&scores))
        .or(range_top)
}

/// Under the current rules samples score nothing, and the groups are the subfolders of `secret`
/// that have their own settings file.
fn current_scoring(root: &Folder) -> Result<Scoring> {
    let Some(secret) = root.subfolders().find(|folder| folder.name == "secret") else {
        return Ok(Scoring::default());
    };
    let requirable: Vec<_> = root.subfolders().chain(secret.subfolders()).collect();
    Ok(Scoring {
        root: current_group(secret, &requirable)?,
        ..Scoring::default()
    })
}

/// Builds the group of `folder`. `requirable` holds the folders that `require_pass` may name.
fn current_group(folder: &Folder, requirable: &[&Folder]) -> Result<Group> {
    let settings = folder.own_settings.clone().unwrap_or_default();
    let is_secret = folder.name == "secret";
    let max_score = match settings.text("max_score").as_deref() {
        None if is_secret => Some(100.0),
        None | Some("unbounded") => None,
        _ => settings.number("max_score")?,
    };
    let default_aggregation = if is_secret { "sum" } else { "pass-fail" };
    let aggregation = settings.text("score_aggregation");
    let total = match aggregation.as_deref().unwrap_or(default_aggregation) {
        "sum" => Total::Sum,
        "min" => Total::Min,
        "pass-fail" if max_score.is_some() => Total::AllOrNothing,
        "pass-fail" => {
            return Err(settings.invalid_value("max_score", "a number in a pass-fail group"));
        }
        _ => return Err(settings.invalid_value("score_aggregation", "pass-fail, sum or min")),
    };

    let points = max_score.unwrap_or(0.0);
    let mut group = Group::of_cases(&folder.name, &folder.all_cases(), total, points);
    group.max_score = max_score;
    if is_secret
        && folder
            .subfolders()
            .any(|subfolder| subfolder.own_settings.is_some())
    {
        group.parts = subgroups(folder, &settings, requirable)?;
    } else if max_score.is_none() {
        for part in &mut group.parts {
            if let Part::Case { points, .. } = part {
                *points = CasePoints::Unbounded;
            }
        }
    }
    group.required_cases = cases_required_by(folder, requirable).map_err(|unknown| {
        let expected = format!("a list of groups, but `{unknown}` is not a group");
        settings.invalid_value("require_pass", &expected)
    })?;
    Ok(group)
}

/// The groups in `secret`. If it has any, it may hold nothing else.
fn subgroups(secret: &Folder, settings: &YamlMap, requirable: &[&Folder]) -> Result<Vec<Part>> {
    let mut parts = Vec::new();
    for child in &secret.children {
        match child {
            Child::Folder(subfolder) if subfolder.own_settings.is_some() => {
                parts.push(Part::Group(current_group(subfolder, requirable)?));
            }
            _ => {
                return Err(settings.invalid_value(
                    "secret",
                    "divided entirely into groups, or have no groups at all",
                ));
            }
        }
    }
    Ok(parts)
}

/// The cases that `require_pass` makes `folder` depend on. A group that was not run counts as
/// failed, so its own prerequisites are required too. The error is the name of an unknown group.
fn cases_required_by(folder: &Folder, requirable: &[&Folder]) -> Result<Vec<usize>, String> {
    let find = |name: &str| {
        requirable
            .iter()
            .copied()
            .find(|candidate| candidate.name == name)
    };
    let prerequisites_of = |name: &str| {
        let settings = find(name).and_then(|group| group.own_settings.as_ref());
        settings
            .map(|settings| settings.words("require_pass"))
            .unwrap_or_default()
    };
    let cases_of = |name: &str| find(name).map(Folder::all_cases).unwrap_or_default();
    required_cases(&folder.name, &prerequisites_of, &cases_of)
}
