//! The scoring of a native problem, from the keys of `problem.toml`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use crate::files::toml::{TomlFile, Words, number_in};
use crate::files::unknown_name_message;
use crate::model::{Case, FULL_SCORE, Group, Scoring, Total};

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    #[default]
    All,
    Cases,
    Lowest,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupKeys {
    points: Points,
    #[serde(default)]
    requires: Words,
    scoring: Option<Rule>,
}

#[derive(Clone, Copy)]
pub struct Points(pub f64);

impl<'de> Deserialize<'de> for Points {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0..=1e9, "points").map(Self)
    }
}

pub type Groups = BTreeMap<Spanned<String>, GroupKeys>;

impl From<Rule> for Total {
    fn from(rule: Rule) -> Self {
        match rule {
            Rule::All => Self::AllOrNothing,
            Rule::Cases => Self::Sum,
            Rule::Lowest => Self::Min,
        }
    }
}

/// Samples score nothing, unless they are all that there is.
pub fn scoring(
    file: &TomlFile,
    rule: Rule,
    groups: &Groups,
    cases: &[Case],
) -> Result<Option<Scoring>> {
    let among = |is_in: &dyn Fn(&Case) -> bool| {
        Vec::from_iter((0..cases.len()).filter(|&it| is_in(&cases[it])))
    };
    let scored = |root| Scoring {
        root,
        ..Scoring::default()
    };
    if groups.is_empty() {
        let has_hidden = cases.iter().any(|it| it.hidden);
        let counted = among(&|it| it.hidden == has_hidden);
        let name = if has_hidden { "hidden" } else { "sample" };
        return Ok((rule != Rule::All)
            .then(|| scored(Group::of_cases(name, &counted, rule.into(), FULL_SCORE))));
    }

    let folder_of = |name: &str| {
        if name == "sample" {
            "sample/".to_owned()
        } else {
            format!("hidden/{name}/")
        }
    };
    let cases_of = |name: &str| {
        let folder = folder_of(name);
        among(&|it| it.name.starts_with(&folder))
    };
    let keys_of = |name: &str| {
        groups
            .iter()
            .find(|it| it.0.get_ref() == name)
            .map(|it| it.1)
    };
    let requires = |name: &str| {
        keys_of(name)
            .map(|it| it.requires.0.clone())
            .unwrap_or_default()
    };
    let names: Vec<_> = groups
        .keys()
        .map(|it| it.get_ref().as_str())
        .chain(["sample"])
        .collect();

    let mut in_order: Vec<_> = groups.iter().collect();
    in_order.sort_by_key(|it| it.0.span().start);
    let mut built = Vec::new();
    for (key, keys) in in_order {
        let (name, at) = (key.get_ref(), |cause: &str| {
            file.error_at(key.span().start, cause)
        });
        let own = cases_of(name);
        if own.is_empty() {
            return Err(at(&format!(
                "this group has no cases; put them in {}",
                folder_of(name)
            )));
        }
        let mut group = Group::of_cases(
            name,
            &own,
            keys.scoring.unwrap_or(rule).into(),
            keys.points.0,
        );
        group.requires = required_cases(name, &requires, &cases_of)
            .map_err(|other| at(&unknown_name_message("group", &other, &names)))?;
        built.push(group);
    }
    let folders: Vec<_> = names.iter().map(|it| folder_of(it)).collect();
    if let Some(loose) = cases
        .iter()
        .find(|case| !folders.iter().any(|it| case.name.starts_with(it)))
    {
        let start = groups.keys().map(|it| it.span().start).min().unwrap_or(0);
        return Err(file.error_at(
            start,
            &format!(
                "{} is in no group; move it, or declare its folder as one",
                loose.name
            ),
        ));
    }
    Ok(Some(scored(Group::of_groups(built))))
}

/// The cases of all the groups that `group` requires, and that those do in turn.
/// The error is a name that no case has.
pub fn required_cases(
    group: &str,
    requires: &dyn Fn(&str) -> Vec<String>,
    cases_of: &dyn Fn(&str) -> Vec<usize>,
) -> Result<Vec<usize>, String> {
    let (mut names, mut cases) = (requires(group), Vec::new());
    let mut next = 0;
    while let Some(name) = names.get(next).cloned() {
        cases.extend(
            Some(cases_of(&name))
                .filter(|it| !it.is_empty())
                .ok_or(name.clone())?,
        );
        let further: Vec<_> = requires(&name)
            .into_iter()
            .filter(|it| !names.contains(it))
            .collect();
        names.extend(further);
        next += 1;
    }
    Ok(cases)
}
