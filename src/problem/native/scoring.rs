//! Builds the scoring of a native problem from the `scoring` and `[groups]` keys of `problem.toml`.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::manifest::Manifest;
use crate::files::toml::{Spanned, TomlFile, Words, number_type};
use crate::files::unknown_name_message;
use crate::model::{Case, CasePoints, FULL_SCORE, Group, Part, Scoring, Total, Validator};
use crate::problem::prerequisites::required_cases;

/// How test cases add up to a score.
#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ScoringRule {
    /// `"all"` gives the points only if every case passes.
    #[default]
    All,
    /// `"cases"` gives partial credit: each case earns its share of the points.
    Cases,
    /// `"lowest"` multiplies the points by the lowest credit that the checker gave to any case.
    Lowest,
}

/// A subtask, whose test cases are in the folder of this name in `hidden/`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroupKeys {
    /// What the group is worth.
    points: Points,
    /// The groups that a submission must pass before this group is run, such as `["small"]`. The
    /// samples are the group `"sample"`.
    #[serde(default)]
    requires: Words,
    /// How the group's cases add up to its score. Without this key, the problem's `scoring` applies.
    scoring: Option<ScoringRule>,
}

number_type!(pub Points, "points", 0.0..=1e9);

/// The `[groups]` table, by the name of the group.
pub type GroupTables = BTreeMap<Spanned<String>, GroupKeys>;

impl From<ScoringRule> for Total {
    fn from(rule: ScoringRule) -> Self {
        match rule {
            ScoringRule::All => Self::AllOrNothing,
            ScoringRule::Cases => Self::Sum,
            ScoringRule::Lowest => Self::Min,
        }
    }
}

/// The problem's scoring, or `None` if a submission simply gets all or nothing.
pub fn build(manifest: &Manifest, cases: &[Case]) -> Result<Option<Scoring>> {
    let Manifest {
        file,
        groups: tables,
        scoring: rule,
        ..
    } = manifest;
    let rule = *rule;
    let root = if !tables.is_empty() {
        Group::of_groups(declared_groups(file, rule, tables, cases)?)
    } else if rule != ScoringRule::All {
        implicit_group(rule, cases, manifest.points.unwrap_or(FULL_SCORE))
    } else {
        return Ok(None);
    };
    Ok(Some(Scoring {
        root,
        ..Scoring::default()
    }))
}

/// The only group of a problem that declares none. Samples score nothing, unless the problem has no
/// hidden cases.
fn implicit_group(rule: ScoringRule, cases: &[Case], points: f64) -> Group {
    let has_hidden = cases.iter().any(|case| case.hidden);
    let scored_cases = indices_where(cases, |case| case.hidden == has_hidden);
    let name = if has_hidden { "hidden" } else { "sample" };
    weighted_group(name, &scored_cases, cases, rule, points)
}

/// A group of the cases at `indices`. If their points add up, each gets its share by weight.
fn weighted_group(
    name: &str,
    indices: &[usize],
    cases: &[Case],
    rule: ScoringRule,
    points: f64,
) -> Group {
    let mut group = Group::of_cases(name, indices, rule.into(), points);
    let weight = |index: usize| cases[index].weight.unwrap_or(1.0);
    let total_weight: f64 = indices.iter().copied().map(weight).sum();
    // If every weight is 0, the cases get equal shares, so that a right submission still gets full points.
    if rule == ScoringRule::Cases && total_weight > 0.0 {
        let part = |&index: &usize| Part::Case {
            index,
            points: CasePoints::AtMost(points * weight(index) / total_weight),
        };
        group.parts = indices.iter().map(part).collect();
    }
    group
}

/// Warnings of a `points` or a `weight` that has no effect on the score.
pub fn unused_key_warnings(
    manifest: &Manifest,
    cases: &[Case],
    scoring: Option<&Scoring>,
) -> Vec<String> {
    let path = manifest.file.path().display();
    let mut warnings = Vec::new();
    if let (Some(points), Some(max_score)) = (
        manifest.points,
        scoring.and_then(|scoring| scoring.root.max_score),
    ) && (points - max_score).abs() > 1e-6
    {
        warnings.push(format!("{path} has points = {points}, but its groups keep their own points, which add up to {max_score}; change one or the other"));
    }
    let mut weighted = HashSet::new();
    if let Some(scoring) = scoring {
        add_weighted_cases(&scoring.root, &mut weighted);
    }
    if let Some(index) =
        (0..cases.len()).find(|index| cases[*index].weight.is_some() && !weighted.contains(index))
    {
        warnings.push(format!("the `weight` of {} has no effect; it counts only for a scored case, with scoring = \"cases\" in {path}", cases[index].name));
    }
    warnings
}

fn add_weighted_cases(group: &Group, indices: &mut HashSet<usize>) {
    for part in &group.parts {
        match part {
            Part::Case { index, .. } if group.total == Total::Sum => _ = indices.insert(*index),
            Part::Case { .. } => {}
            Part::Group(inner) => add_weighted_cases(inner, indices),
        }
    }
}

/// The groups of the `[groups]` table, in the order in which the file declares them.
fn declared_groups(
    file: &TomlFile,
    default_rule: ScoringRule,
    tables: &GroupTables,
    cases: &[Case],
) -> Result<Vec<Group>> {
    let cases_of = |name: &str| {
        let folder = group_folder(name);
        indices_where(cases, |case| case.name.starts_with(&folder))
    };
    let prerequisites_of = |name: &str| {
        let keys = tables.get(name);
        keys.map_or(Vec::new(), |keys| keys.requires.0.clone())
    };

    let mut in_file_order: Vec<_> = tables.iter().collect();
    in_file_order.sort_by_key(|(key, _)| key.span().start);
    let mut groups = Vec::new();
    for (key, keys) in in_file_order {
        let name = key.get_ref();
        let error_here = |cause: String| file.error_at(key.span().start, &cause);
        let group_cases = cases_of(name);
        if group_cases.is_empty() {
            let folder = group_folder(name);
            return Err(error_here(format!(
                "this group has no cases; put them in {folder}"
            )));
        }
        let rule = keys.scoring.unwrap_or(default_rule);
        let Points(points) = keys.points;
        let mut group = weighted_group(name, &group_cases, cases, rule, points);
        group.required_cases =
            required_cases(name, &prerequisites_of, &cases_of).map_err(|unknown| {
                error_here(unknown_name_message(
                    "group",
                    &unknown,
                    &group_names(tables),
                ))
            })?;
        groups.push(group);
    }
    check_every_case_has_a_group(file, tables, cases)?;
    Ok(groups)
}

fn check_every_case_has_a_group(
    file: &TomlFile,
    tables: &GroupTables,
    cases: &[Case],
) -> Result<()> {
    let folders: Vec<_> = group_names(tables).into_iter().map(group_folder).collect();
    for case in cases {
        if !folders.iter().any(|folder| case.name.starts_with(folder)) {
            let first_table = tables.keys().map(|key| key.span().start).min();
            let cause = format!(
                "{} is in no group; move it, or declare its folder as a group",
                case.name
            );
            return Err(file.error_at(first_table.unwrap_or(0), &cause));
        }
    }
    Ok(())
}

/// Gives each case the arguments that tell the validator its group, if the problem declares groups.
/// Where one group's folder is inside another's, the validator is told the inner group.
pub fn tell_validator_the_groups(manifest: &Manifest, cases: &mut [Case]) {
    if manifest.groups.is_empty() {
        return;
    }
    let names = group_names(&manifest.groups);
    for case in cases {
        let group = (names.iter())
            .filter(|name| case.name.starts_with(&group_folder(name)))
            .max_by_key(|name| name.len());
        case.validator_arguments = Vec::from_iter(group.copied().map(Validator::group_arguments));
    }
}

/// The names of the declared groups, and `sample`, which needs no declaration.
fn group_names(tables: &GroupTables) -> Vec<&str> {
    let declared = tables.keys().map(|key| key.get_ref().as_str());
    declared.chain(["sample"]).collect()
}

/// The folder that holds a group's cases, with a trailing slash.
fn group_folder(name: &str) -> String {
    if name == "sample" {
        "sample/".to_owned()
    } else {
        format!("hidden/{name}/")
    }
}

fn indices_where(cases: &[Case], predicate: impl Fn(&Case) -> bool) -> Vec<usize> {
    (0..cases.len())
        .filter(|&index| predicate(&cases[index]))
        .collect()
}
