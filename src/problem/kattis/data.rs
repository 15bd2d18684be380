//! Reads `data/`: the cases in their order, and the tree of folders that they lie in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;

use super::package::{Package, entries};
use super::tree::{Child, Folder};
use super::{flags, groups};
use crate::model::{Case, Comparison, Problem, Rules};
use crate::problem::listing::name_of;
use crate::problem::yaml::{self, Yaml};

/// Links can make a loop of folders.
const MAX_DEPTH: usize = 16;
const KEYS: &str = "on_reject grading grader_flags accept_score reject_score range input_validator_flags output_validator_flags max_score score_aggregation require_pass args input_validator_args output_validator_args input_visualizer_args output_visualizer_args full_feedback hint description";

pub fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let data = package.folder.join("data");
    let mut reader = Reader {
        package,
        problem,
        has_legacy_groups: package.is_legacy,
        firsts: HashMap::new(),
    };
    let root = reader.folder(&data, "", &Yaml::default())?;
    let has_legacy_groups = reader.has_legacy_groups;
    ensure!(
        !problem.cases.is_empty(),
        "{0} has no cases; add {0}/secret/1.in and 1.ans",
        data.display()
    );
    problem.scoring = match has_legacy_groups {
        true => Some(groups::legacy(package, &root, &problem.kind)?),
        false => package
            .is_scored
            .then(|| groups::current(&root))
            .transpose()?,
    };
    Ok(())
}

struct Reader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Problem,
    /// Drafts of the current version kept the old files for groups.
    has_legacy_groups: bool,
    /// The cases that have each pair of files.
    firsts: HashMap<[PathBuf; 2], Vec<usize>>,
}

impl Reader<'_> {
    fn folder(&mut self, path: &Path, name: &str, outer: &Yaml) -> Result<Folder> {
        ensure!(
            name.split('/').count() <= MAX_DEPTH,
            "{} lies too deep; is there a loop of links?",
            path.display()
        );
        let file = ["test_group.yaml", "testdata.yaml"]
            .map(|it| path.join(it))
            .into_iter()
            .find(|it| it.is_file());
        let own = file.as_deref().map(Yaml::read).transpose()?;
        if let Some(own) = &own {
            if own.get("static_validation_score").is_some() {
                return Err(own.unsupported("`static_validation_score`"));
            }
            self.has_legacy_groups |= ["on_reject", "grader_flags", "accept_score"]
                .iter()
                .any(|it| own.get(it).is_some());
            self.problem.warnings.extend(own.unknown_keys(KEYS));
        }
        let inherited = own.clone().map_or(outer.clone(), |it| it.over(outer));

        let mut entries = entries(path)?;
        entries.sort_by_cached_key(|it| name_of(it).trim_end_matches(".in").to_owned());
        let mut children = Vec::new();
        for entry in entries {
            let own_name = name_of(&entry);
            let inside = |part: &str| {
                if name.is_empty() {
                    part.to_owned()
                } else {
                    format!("{name}/{part}")
                }
            };
            match own_name.rsplit_once('.') {
                // What else lies at the top is for testing the validators, or for making the data.
                _ if name.is_empty() && !["sample", "secret"].contains(&&*own_name) => {}
                Some((_, "files")) if entry.is_dir() => {
                    return Err(anyhow!(
                        "{}: files for a submission's working folder are not supported",
                        entry.display()
                    ));
                }
                _ if entry.is_dir() => children.push(Child::Folder(self.folder(
                    &entry,
                    &inside(&own_name),
                    &inherited,
                )?)),
                Some((stem, "in")) => {
                    children.push(Child::Case(self.case(entry, inside(stem), &inherited)?))
                }
                Some((_, "ans")) if !entry.with_extension("in").exists() => {
                    self.problem.orphans.push(entry)
                }
                _ => {}
            }
        }
        children.retain(|it| !matches!(it, Child::Folder(folder) if folder.children.is_empty()));
        Ok(Folder {
            name: name.to_owned(),
            own,
            inherited,
            children,
        })
    }

    fn case(&mut self, input: PathBuf, name: String, group: &Yaml) -> Result<usize> {
        let (own, answer) = (input.with_extension("yaml"), input.with_extension("ans"));
        let keys = &if own.is_file() && !self.package.is_legacy {
            let own = Yaml::read(&own)?;
            self.problem.warnings.extend(own.unknown_keys(KEYS));
            own.over(group)
        } else {
            group.clone()
        };
        let validators = &self.problem.validators;

        let of_group = keys
            .get("output_validator_args")
            .or(keys.get("output_validator_flags"));
        let flags = [
            self.package.manifest.words("validator_flags"),
            of_group
                .map(|it| arguments_for(it, None))
                .unwrap_or_default(),
        ]
        .concat();
        let mut rules = Rules {
            program_arguments: keys.words("args"),
            ..Rules::default()
        };
        if self.problem.kind.uses_builtin_comparison() {
            rules.comparison = flags::comparison(&flags)
                .map_err(|cause| anyhow!("{}: {cause}; mend the flags for it", input.display()))?;
        } else {
            (rules.comparison, rules.checker_arguments) = (
                Comparison {
                    is_verbatim: true,
                    ..Comparison::default()
                },
                flags,
            );
        }
        let for_input = keys
            .get("input_validator_args")
            .or(keys.get("input_validator_flags"));
        let shown = keys.get("full_feedback").and_then(Value::as_bool);
        let mut case = Case {
            hidden: !shown.unwrap_or(name.starts_with("sample/")),
            name,
            has_answer: answer.exists(),
            validator_arguments: (validators.iter())
                .map(|it| {
                    let own = for_input.map(|given| arguments_for(given, Some(&it.name)));
                    [own.unwrap_or_default(), rules.program_arguments.clone()].concat()
                })
                .collect(),
            input,
            answer,
            rules,
            ..Case::default()
        };

        let (index, cases) = (self.problem.cases.len(), &mut self.problem.cases);
        if let [Ok(input), Ok(answer)] = [&case.input, &case.answer].map(|it| it.canonicalize()) {
            let earlier = self.firsts.entry([input, answer]).or_default();
            case.same_as = earlier
                .iter()
                .copied()
                .find(|&it| (&cases[it].rules, cases[it].hidden) == (&case.rules, case.hidden));
            earlier.extend(case.same_as.is_none().then_some(index));
        }
        cases.push(case);
        Ok(index)
    }
}

/// A list or a string is for every validator. A map has them by name, or is legacy's one `name`
/// with its `flags`.
fn arguments_for(given: &Value, validator: Option<&str>) -> Vec<String> {
    let Value::Object(by_name) = given else {
        return yaml::words(given);
    };
    let is_it = |name: &str| {
        validator.is_none_or(|it| it == name || it.rsplit_once('.').is_some_and(|it| it.0 == name))
    };
    let own = match (
        by_name.get("name").and_then(Value::as_str),
        by_name.get("flags"),
    ) {
        (Some(name), flags) => flags.filter(|_| is_it(name)),
        _ => by_name.iter().find(|it| is_it(it.0)).map(|it| it.1),
    };
    own.map(yaml::words).unwrap_or_default()
}
