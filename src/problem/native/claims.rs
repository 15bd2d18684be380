//! Reads what `problem.toml` declares about the known solutions, in `[scores]` and `[verdicts]`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::manifest::Manifest;
use super::scoring::Points;
use crate::files::schema::literal_schema;
use crate::files::toml::{Deferred, Spanned, Words};
use crate::files::unknown_name_message;
use crate::model::Verdict::{self, *};
use crate::model::{Case, Claim, Solution};

/// A table whose keys are paths in `solutions/`. Reading an entry is deferred, because a mistake in
/// it must not stop grading.
pub type SolutionTable<T> = BTreeMap<Spanned<String>, Deferred<T>>;

/// One entry of `[verdicts]`.
pub type VerdictsByGroup = BTreeMap<String, Deferred<VerdictWords>>;

/// The words of `[verdicts]`. Each allows the same verdicts as the folder of that name.
const VERDICT_WORDS: [(&str, &[Verdict]); 7] = [
    ("AC", &[Accepted]),
    ("WA", &[WrongAnswer, PresentationError]),
    ("PE", &[PresentationError]),
    ("TLE", &[TimeLimitExceeded]),
    ("MLE", &[MemoryLimitExceeded]),
    ("OLE", &[OutputLimitExceeded]),
    ("RE", &[RuntimeError, MemoryLimitExceeded]),
];

/// Some of the [`VERDICT_WORDS`], as a list or as one string with spaces between them.
#[derive(Deserialize)]
#[serde(transparent)]
pub struct VerdictWords(Words);

literal_schema!(VerdictWords, {
    "description": "The verdict of this group, or a list of the verdicts that are allowed.",
    "anyOf": [
        { "type": "string", "enum": known_words() },
        { "type": "string", "pattern": format!(r"^\s*(({})(\s+|$))+$", known_words().join("|")) },
        { "type": "array", "minItems": 1, "items": { "type": "string", "enum": known_words() } },
    ],
});

fn known_words() -> Vec<&'static str> {
    VERDICT_WORDS.iter().map(|&(word, _)| word).collect()
}

/// Adds the claims of both tables to `solutions`, and describes each faulty entry.
pub fn add(manifest: &Manifest, cases: &[Case], solutions: &mut [Solution]) -> Vec<String> {
    let mut faults = add_table(manifest, &manifest.scores, solutions, add_score);
    faults.extend(add_table(
        manifest,
        &manifest.verdicts,
        solutions,
        |value, solution| add_verdicts(value, cases, solution),
    ));
    faults
}

fn add_table<T>(
    manifest: &Manifest,
    table: &SolutionTable<T>,
    solutions: &mut [Solution],
    add_entry: impl Fn(&Deferred<T>, &mut Solution) -> Result<(), String>,
) -> Vec<String> {
    let mut faults = Vec::new();
    for (name, value) in table {
        let added = (solutions.iter_mut())
            .find(|solution| solution.name == *name.get_ref())
            .ok_or_else(|| "there is no such file in solutions/; fix or remove the entry".into())
            .and_then(|solution| add_entry(value, solution));
        if let Err(cause) = added {
            faults.push((manifest.file.error_at(name.span().start, &cause)).to_string());
        }
    }
    faults
}

fn add_score(value: &Deferred<Points>, solution: &mut Solution) -> Result<(), String> {
    let Points(points) = value.read()?;
    solution.claims.push(Claim::Score {
        group: None,
        min: points,
        max: points,
    });
    Ok(())
}

fn add_verdicts(
    value: &Deferred<VerdictsByGroup>,
    cases: &[Case],
    solution: &mut Solution,
) -> Result<(), String> {
    let by_group = (value.read())
        .map_err(|_| "give a verdict for each group, as in { small = \"AC\", large = \"TLE\" }")?;
    let mut claims = Vec::new();
    let mut declared = BTreeSet::new();
    for (group, words) in &by_group {
        let names = cases_of_group(group, cases)?;
        declared.extend(names.iter().cloned());
        let verdicts = read_verdicts(words.read()?)?;
        if verdicts == [Accepted] {
            solution.add_timed_cases(&Some(names.clone()));
        }
        claims.extend(Claim::of_group(names, verdicts));
    }
    // What the solution's folder allows still holds for the other cases.
    let others = cases.iter().filter(|case| !declared.contains(&case.name));
    for claim in &mut solution.claims {
        if let Claim::Every(names @ None, _) = claim {
            *names = Some(others.clone().map(|case| case.name.clone()).collect());
        }
    }
    solution.claims.extend(claims);
    Ok(())
}

/// The names of the cases in `sample/`, in `hidden/`, or in the folder `group` of `hidden/`.
fn cases_of_group(group: &str, cases: &[Case]) -> Result<Vec<String>, String> {
    let in_folder = |folder: String| -> Vec<String> {
        let names = cases.iter().map(|case| case.name.clone());
        names.filter(|name| name.starts_with(&folder)).collect()
    };
    let mut names = in_folder(format!("hidden/{group}/"));
    if group == "sample" || group == "hidden" && names.is_empty() {
        names = in_folder(format!("{group}/"));
    }
    if names.is_empty() {
        let folders: BTreeSet<_> = (cases.iter())
            .filter_map(|case| Some(case.name.rsplit_once('/')?.0))
            .map(|folder| folder.strip_prefix("hidden/").unwrap_or(folder))
            .collect();
        return Err(unknown_name_message(
            "group",
            group,
            &Vec::from_iter(folders),
        ));
    }
    Ok(names)
}

fn read_verdicts(VerdictWords(Words(words)): VerdictWords) -> Result<Vec<Verdict>, String> {
    if words.is_empty() {
        return Err("a group has no verdict; write one, such as \"AC\"".into());
    }
    let mut verdicts = Vec::new();
    for word in words {
        let Some((_, allowed)) = VERDICT_WORDS.iter().find(|(known, _)| *known == word) else {
            return Err(unknown_name_message("verdict", &word, &known_words()));
        };
        verdicts.extend(*allowed);
    }
    Ok(verdicts)
}
