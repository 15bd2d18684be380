//! The keys of `problem.toml`, and their defaults.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::scoring::{Groups, Points, Rule};
use crate::files::is_junk_file;
use crate::files::toml::{Mebibytes, Seconds, TomlFile, Words, number_in};
use crate::model::{Comparison, Generated, Layout, Limits, Protocol};

pub const NAME: &str = "problem.toml";

pub struct Manifest {
    pub file: TomlFile,
    pub checker: Option<Protocol>,
    pub interactor: Option<Protocol>,
    pub scoring: Rule,
    pub groups: Groups,
    /// Those of known solutions, by their paths in `solutions/`.
    pub scores: BTreeMap<Spanned<String>, Points>,
    pub limits: Limits,
    pub comparison: Comparison,
    /// By the case's name under `hidden/`.
    pub generated: BTreeMap<String, Generated>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Keys {
    title: String,
    aliases: Vec<String>,
    #[serde(rename = "source")]
    _source: String,
    time_limit: Option<Seconds>,
    memory_limit: Option<Mebibytes>,
    output_limit: Option<Mebibytes>,
    compare: Layout,
    float_tolerance: Option<Spanned<Tolerance>>,
    checker: Option<Protocol>,
    interactor: Option<Spanned<Protocol>>,
    scoring: Rule,
    groups: Groups,
    scores: BTreeMap<Spanned<String>, Points>,
    generate: BTreeMap<Spanned<String>, Spanned<toml::Value>>,
}

struct Tolerance(f64);

impl<'de> Deserialize<'de> for Tolerance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        number_in(deserializer, 0.0..=1.0, "a tolerance").map(Self)
    }
}

/// Keys that end up in `[generate]` when they are added at the end of the file.
const TOP_LEVEL_KEYS: [&str; 11] = [
    "title",
    "aliases",
    "source",
    "time_limit",
    "memory_limit",
    "output_limit",
    "compare",
    "float_tolerance",
    "checker",
    "interactor",
    "scoring",
];

/// The title and the aliases. A mistake in another key is told of when the problem is loaded.
pub fn titles(folder: &Path) -> Result<Vec<String>> {
    let table: toml::Table = TomlFile::read(&folder.join(NAME))?.parse()?;
    let names = table
        .into_iter()
        .filter(|(key, _)| key == "title" || key == "aliases");
    let Keys {
        title, mut aliases, ..
    } = toml::Table::from_iter(names).try_into().unwrap_or_default();
    aliases.push(title);
    Ok(aliases)
}

pub fn read(folder: &Path) -> Result<Manifest> {
    let file = TomlFile::read(&folder.join(NAME))?;
    let keys: Keys = file.parse()?;
    if let (Layout::Exact, Some(tolerance)) = (keys.compare, &keys.float_tolerance) {
        let cause = "a tolerance cannot go with compare = \"exact\"; remove one of them";
        return Err(file.error_at(tolerance.span().start, cause));
    }
    if let Some(interactor) = keys
        .interactor
        .as_ref()
        .filter(|it| *it.get_ref() == Protocol::Cms)
    {
        let cause = "an interactor of CMS's kind is not supported; use \"testlib\" or \"kattis\"";
        return Err(file.error_at(interactor.span().start, cause));
    }
    if let Some(tolerance) = keys
        .float_tolerance
        .as_ref()
        .filter(|_| keys.checker.is_some() || keys.interactor.is_some())
    {
        return Err(file.error_at(
            tolerance.span().start,
            "a checker or an interactor decides alone; remove the tolerance",
        ));
    }
    let mut generated = BTreeMap::new();
    for (name, value) in keys.generate {
        let at = |cause: &str| file.error_at(name.span().start, cause);
        check_case_name(name.get_ref()).map_err(|cause| at(&cause))?;
        if value.get_ref().is_table() {
            return Err(at(
                "name the case without .in, and quote a name that has a dot",
            ));
        }
        let Words(arguments) = (value.into_inner().try_into()).map_err(|it| at(it.message()))?;
        generated.insert(
            name.into_inner(),
            Generated {
                generator: 0,
                arguments,
            },
        );
    }
    let (usual, tolerance) = (
        Limits::default(),
        keys.float_tolerance.map(|it| it.into_inner().0),
    );
    Ok(Manifest {
        limits: Limits {
            time: keys.time_limit.map_or(usual.time, |it| it.0),
            memory: keys.memory_limit.map_or(usual.memory, |it| it.0),
            output: keys.output_limit.map_or(usual.output, |it| it.0),
        },
        comparison: Comparison {
            layout: keys.compare,
            is_verbatim: keys.compare == Layout::Exact,
            ignores_case: false,
            absolute_tolerance: tolerance,
            relative_tolerance: tolerance,
        },
        checker: keys.checker,
        interactor: keys.interactor.map(Spanned::into_inner),
        scoring: keys.scoring,
        groups: keys.groups,
        scores: keys.scores,
        generated,
        file,
    })
}

fn check_case_name(name: &str) -> Result<(), String> {
    let is_plain = |part: &str| !part.is_empty() && !is_junk_file(part.as_ref());
    if TOP_LEVEL_KEYS.contains(&name) {
        Err(format!(
            "`{name}` would name a case here; move it above [generate]"
        ))
    } else if name.ends_with(".in") || name.starts_with("hidden/") {
        Err("name the case without hidden/ and .in".into())
    } else if !name.split('/').all(is_plain) {
        Err("a case is named like random-01 or large/01, and lies inside hidden/".into())
    } else {
        Ok(())
    }
}
