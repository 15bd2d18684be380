//! Finds the authors who may be several people, because the paths of their programs for one problem
//! differ in words that may be names.
//!
//! One person's alternatives differ in such words too. So the better the reason to take a folder
//! for one person's, the more it takes to doubt that.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::doubt::{Doubt, examples};
use super::labels::{Label, names_in_path, remove_common_words, without_extensions};
use super::suggestion::suggest_pattern;
use crate::files::display_name;
use crate::model::Submission;
use crate::submission::authors::{AuthorFiles, Evidence};
use crate::submission::naming::ProblemNames;
use crate::submission::path_identity::path_identity;

/// One person rarely has this many differently named programs for one problem.
const MANY_NAMES: usize = 5;
/// One person rarely has this many numbered programs for one problem.
const MANY_COUNTERS: usize = 10;

/// How each program came by its author, by the path of its entry file. Programs whose author is
/// certain are left out.
#[derive(Default)]
pub struct Origins(HashMap<PathBuf, Origin>);

struct Origin {
    evidence: Evidence,
    /// The part of the path that may tell people apart, without extensions.
    path: Vec<String>,
}

/// How much an author's programs look like several people's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    None,
    /// The folder is taken for a class's only if most others look the same.
    Weak,
    Strong,
}

impl Origins {
    /// Records the `submissions` that were selected from `group`.
    pub fn add(&mut self, group: &AuthorFiles, submissions: &[Submission]) {
        if group.evidence == Evidence::Stated {
            return;
        }
        let depths: HashMap<_, _> = group
            .files
            .iter()
            .map(|file| (&file.path, file.components.len()))
            .collect();
        for submission in submissions {
            let entry_path = &submission.source.files[0].path;
            // A file that is named after its own author is left out.
            if submission.author == group.author
                && let Some(&depth) = depths.get(entry_path)
            {
                let mut path = without_extensions(&names_in_path(&path_identity(entry_path)));
                // Given paths such as `ann/hw1` and `bob/hw1` differ above the author's folder.
                if group.is_author_subfolder || group.evidence == Evidence::AmongAuthors {
                    path.drain(..path.len().saturating_sub(depth));
                }
                let evidence = group.evidence;
                let entry = self.0.entry(entry_path.clone());
                entry.or_insert(Origin { evidence, path });
            }
        }
    }

    fn of(&self, submission: &Submission) -> Option<&Origin> {
        self.0.get(&submission.source.files[0].path)
    }
}

/// Returns one doubt about all such authors. `paths` are those that the user gave.
pub fn find(
    submissions: &[Submission],
    origins: &Origins,
    paths: &[PathBuf],
    names: &ProblemNames,
) -> Option<Doubt> {
    let mut by_author = BTreeMap::<&str, Vec<&Submission>>::new();
    for submission in submissions {
        let own = by_author.entry(&submission.author.name).or_default();
        own.extend(origins.of(submission).map(|_| submission));
    }
    let is_only_author = by_author.len() == 1;
    let suspicions: BTreeMap<&str, Suspicion> = by_author
        .iter()
        .map(|(&author, own)| (author, suspicion_of(own, origins, is_only_author, names)))
        .collect();
    let suspected_count = suspicions
        .values()
        .filter(|&&suspicion| suspicion > Suspicion::None)
        .count();
    let threshold = if suspected_count * 2 > suspicions.len() {
        Suspicion::Weak
    } else {
        Suspicion::Strong
    };
    by_author.retain(|author, _| suspicions[author] >= threshold);

    let files: Vec<_> = by_author
        .values()
        .next()?
        .iter()
        .map(|submission| display_name(&submission.source.files[0].path))
        .collect();
    let authors: Vec<String> = by_author.keys().map(ToString::to_string).collect();
    let doubted: Vec<_> = by_author.into_values().flatten().collect();
    let remedy = match suggest_pattern(&doubted, paths, names) {
        Some(pattern) => format!("add --pattern '{}'", pattern.replace('\'', r"'\''")),
        None => "give the folder that has a subfolder for each, or say with --pattern where a \
                 path has the {author}"
            .into(),
    };
    let subject = match &authors[..] {
        [author] => format!("`{author}` was taken for one author, and gets"),
        _ => format!(
            "{} were each taken for one author, and get",
            examples(&authors)
        ),
    };
    Some(Doubt {
        message: format!(
            "{subject} no total, because {} may be different people's work. If they are, \
             {remedy}. If they are one person's, keep them in submissions/NAME/ and number them, \
             as in {}_v2",
            examples(&files),
            doubted[0].problem
        ),
        assumed_authors: authors,
    })
}

/// Judges the `submissions` of one author, all of which have an origin.
fn suspicion_of(
    submissions: &[&Submission],
    origins: &Origins,
    is_only_author: bool,
    names: &ProblemNames,
) -> Suspicion {
    let own_origins: Vec<_> = submissions
        .iter()
        .filter_map(|submission| origins.of(submission))
        .collect();
    let Some(evidence) = own_origins.iter().map(|origin| origin.evidence).min() else {
        return Suspicion::None;
    };
    let first_path = &own_origins[0].path;
    let shared_folder_count = (0..first_path.len() - 1)
        .take_while(|&index| {
            let has_folder = |origin: &&Origin| origin.path.get(index) == first_path.get(index);
            own_origins.iter().all(has_folder)
        })
        .count();

    let mut by_problem = BTreeMap::<&str, Vec<Label>>::new();
    for (submission, origin) in submissions.iter().zip(own_origins) {
        let mut label = Label::of(
            &origin.path[shared_folder_count..],
            &submission.problem,
            names,
        );
        // Under `--problem`, each script in a student's repository is a program for the problem.
        label.names_problem |= is_only_author;
        by_problem
            .entry(&submission.problem)
            .or_default()
            .push(label);
    }
    // In a class's folder, `ann_sum` and `bob_add` are two people's too.
    if evidence == Evidence::ClassFolder
        && count_distinct(by_problem.values().flatten(), |label| &label.leading_words) > 1
    {
        return Suspicion::Strong;
    }
    let suspicions = by_problem.into_values().map(|mut labels| {
        remove_common_words(&mut labels);
        suspicion_within_problem(&labels, evidence)
    });
    suspicions.max().unwrap_or(Suspicion::None)
}

fn suspicion_within_problem(labels: &[Label], evidence: Evidence) -> Suspicion {
    let name_count = count_distinct(labels, |label| &label.words);
    let has_two_leading_names = count_distinct(labels, |label| &label.leading_words) > 1;
    let counter_count = count_distinct(labels, |label| &label.counters);
    let has_unnamed = labels.iter().any(|label| label.words.is_empty());
    let is_crowd = match evidence {
        Evidence::ClassFolder => {
            let has_unnumbered = labels.iter().any(|label| label.counters.is_empty());
            name_count > 0 || counter_count + usize::from(has_unnumbered) > 1
        }
        // A plain `sum` beside a few others such as `sum_mitm` is one person's first attempt.
        Evidence::OnlyFolder => {
            has_two_leading_names
                || name_count >= if has_unnamed { MANY_NAMES } else { 2 }
                || counter_count >= MANY_COUNTERS
        }
        Evidence::AmongAuthors => {
            let naming_problem = labels.iter().filter(|label| label.names_problem);
            count_distinct(naming_problem, |label| &label.words) >= MANY_NAMES
        }
        Evidence::Stated => false,
    };
    if is_crowd {
        Suspicion::Strong
    } else if has_two_leading_names {
        Suspicion::Weak
    } else {
        Suspicion::None
    }
}

/// Counts the different values of one `part` of the labels, other than the empty one.
fn count_distinct<'a>(
    labels: impl IntoIterator<Item = &'a Label>,
    part: impl Fn(&'a Label) -> &'a Vec<String>,
) -> usize {
    let parts = labels.into_iter().map(part);
    let distinct: HashSet<_> = parts.filter(|words| !words.is_empty()).collect();
    distinct.len()
}
