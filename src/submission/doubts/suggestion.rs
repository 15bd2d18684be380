//! Finds a `--pattern` that gives each of several programs the author that its path seems to name.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::labels::{Label, names_in_path, without_extensions};
use crate::model::Submission;
use crate::submission::authors::Pattern;
use crate::submission::naming::ProblemNames;

const SEPARATORS: [&str; 5] = [" - ", "_", "-", " ", "."];
/// The forms of a name that are tried, in which `|` is one of the separators and `ID` the first
/// program's problem. Writing the id out lets the author's name contain the separator.
const NAME_FORMS: [&str; 9] = [
    "{author}",
    "{author}|{problem}",
    "{problem}|{author}",
    "{author}|*",
    "*|{author}",
    "*|{author}|*",
    "*|*|{author}",
    "{author}|ID",
    "*|{author}|ID",
];

/// A program's entry file.
struct Sample<'a> {
    /// The components of its path under the path that the user gave.
    path: Vec<String>,
    problem: &'a str,
}

/// Returns a pattern that was tried on all `submissions`, and found several authors among them.
pub fn suggest_pattern(
    submissions: &[&Submission],
    given_paths: &[PathBuf],
    names: &ProblemNames,
) -> Option<String> {
    let given_paths: HashSet<&Path> = given_paths.iter().map(PathBuf::as_path).collect();
    let samples: Vec<_> = submissions
        .iter()
        .map(|submission| Sample::new(submission, &given_paths))
        .collect::<Option<_>>()?;
    let first = samples.first()?;

    let mut folders = String::new();
    for (index, name) in first.path.iter().enumerate() {
        for form in NAME_FORMS {
            for separator in SEPARATORS {
                let form = form.replace('|', separator).replace("ID", first.problem);
                let pattern = format!("{folders}{form}");
                if divides(&pattern, index, &samples, names) {
                    return Some(pattern);
                }
            }
        }
        let is_problem = |sample: &Sample| {
            let name = sample.path.get(index).map_or("", String::as_str);
            names.match_name(name, "").whole_id() == Some(sample.problem)
        };
        let is_same = |sample: &Sample| sample.path.get(index) == Some(name);
        folders += if samples.iter().all(is_problem) {
            "{problem}"
        } else if samples.iter().all(is_same) {
            name
        } else {
            "*"
        };
        folders += "/";
    }
    None
}

/// Whether `pattern` is worth suggesting. It must find several authors, take each author's whole
/// name from the component `index`, at which it ends, and change no program's problem.
fn divides(pattern: &str, index: usize, samples: &[Sample], names: &ProblemNames) -> bool {
    let Ok(pattern) = pattern.parse::<Pattern>() else {
        return false;
    };
    let mut authors = HashSet::new();
    for sample in samples {
        let Some(matched) = pattern.match_path(&sample.path) else {
            return false;
        };
        let label_of = |path: &[String]| Label::of(path, sample.problem, names);
        let path = without_extensions(&sample.path);
        let author = label_of(std::slice::from_ref(&matched.identity.name));
        let has_whole_name = !author.words.is_empty()
            && !author.names_problem
            && author.words == label_of(&path[index..=index]).words;
        let keeps_problem = match &matched.problem {
            Some(name) => names.match_name(name, "").unique_id() == Some(sample.problem),
            None => label_of(&path[index..]).names_problem || !label_of(&path).names_problem,
        };
        if !has_whole_name || !keeps_problem {
            return false;
        }
        authors.insert(matched.identity.name);
    }
    authors.len() > 1 && !has_names_below(index, samples, names)
}

/// Whether a folder at the component `index` itself holds several people, as a tutor's does.
fn has_names_below(index: usize, samples: &[Sample], names: &ProblemNames) -> bool {
    let mut first_names = HashMap::new();
    samples.iter().any(|sample| {
        let path = without_extensions(&sample.path[index + 1..]);
        let words = Label::of(&path, sample.problem, names).words;
        let entry = first_names.entry((&sample.path[index], sample.problem));
        *entry.or_insert_with(|| words.clone()) != words
    })
}

impl<'a> Sample<'a> {
    fn new(submission: &'a Submission, given_paths: &HashSet<&Path>) -> Option<Self> {
        let file = submission.source.files[0].path.as_path();
        let mut ancestors = file.ancestors().skip(1);
        let root = ancestors
            .find(|folder| given_paths.contains(folder))
            .or(file.parent())?;
        Some(Self {
            path: names_in_path(file.strip_prefix(root).ok()?),
            problem: &submission.problem,
        })
    }
}
