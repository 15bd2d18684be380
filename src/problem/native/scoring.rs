//! Builds the scoring of a native problem from the `scoring` and `[groups]` keys of `problem.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::files::toml::{TomlFile, Words, number_in};
use crate::files::unknown_name_message;
use crate::model::{Case, FULL_SCORE, Group, Scoring, Total};
use crate::problem::prerequisites::required_cases;

/// The value of a `scoring` key: how the results of cases add up to a score.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ScoringRule {
    #[default]
    All,
    Cases,
    Lowest,
}

/// The keys of one `[groups.NAME]` table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupKeys {
    points: Points,
    #[serde(default)]
    requires: Words,
    scoring: Option<ScoringRule>,
}

/// A number of points, which cannot be negative.
#[derive(Clone, Copy)]
pub struct Points(pub f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0..=1e9, "points").map(Self)
    }
}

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
pub fn build(
    file: &TomlFile,
    rule: ScoringRule,
    tables: &GroupTables,
    cases: &[Case],
) -> Result<Option<Scoring>> {
    let root = if !tables.is_empty() {
        Group::of_groups(declared_groups(file, rule, tables, cases)?)
    } else if rule != ScoringRule::All {
        implicit_group(rule, cases)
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
fn implicit_group(rule: ScoringRule, cases: &[Case]) -> Group {
    let has_hidden = cases.iter().any(|case| case.hidden);
    let scored_cases = indices_where(cases, |case| case.hidden == has_hidden);
    let name = if has_hidden { "hidden" } else { "sample" };
    Group::of_cases(name, &scored_cases, rule.into(), FULL_SCORE)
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
        let Some((_, keys)) = tables.iter().find(|(key, _)| key.get_ref() == name) else {
            return Vec::new();
        };
        let Words(prerequisites) = &keys.requires;
        prerequisites.clone()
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
        let mut group = Group::of_cases(name, &group_cases, rule.into(), points);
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
                "{} is in no group; move it, or declare its folder as one",
                case.name
            );
            return Err(file.error_at(first_table.unwrap_or(0), &cause));
        }
    }
    Ok(())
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
