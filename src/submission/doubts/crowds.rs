//! Finds the authors who may be several people, because the paths of their programs for one problem
//! differ in words that may be names.
//!
//! One person's alternatives differ in such words too. So the stronger the evidence that a folder
//! is one person's, the more different names are needed to doubt it.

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

/// A folder among other people's rarely has this many differently named programs for one problem.
const MANY_NAMES: usize = 5;
/// Up to this many numbered programs for one problem are taken for one person's attempts.
const MAX_NUMBERED_ATTEMPTS: usize = 3;

/// Why each program was given to its author, by the path of its entry file. Programs whose author
/// is certain are left out.
#[derive(Default)]
pub struct Origins(HashMap<PathBuf, Origin>);

struct Origin {
    evidence: Evidence,
    /// The part of the path that may tell people apart, without extensions.
    path: Vec<String>,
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
    let rivals_by_author: BTreeMap<&str, Vec<&Submission>> = by_author
        .iter()
        .filter_map(|(&author, own)| {
            Some((author, find_rivals(own, origins, is_only_author, names)?))
        })
        .collect();

    let rivals = rivals_by_author.values().next()?;
    let files: Vec<_> = rivals
        .iter()
        .map(|submission| display_name(&submission.source.files[0].path))
        .collect();
    let authors: Vec<String> = rivals_by_author.keys().map(ToString::to_string).collect();
    let doubted: Vec<_> = rivals_by_author
        .keys()
        .flat_map(|author| by_author[author].iter().copied())
        .collect();
    // A pattern applies to the whole run, so it would drop the people who are already placed.
    let pattern = if doubted.len() == submissions.len() {
        suggest_pattern(&doubted, paths, names)
    } else {
        None
    };
    let remedy = match pattern {
        Some(pattern) => format!("add --pattern '{}'", pattern.replace('\'', r"'\''")),
        None => {
            "give each person a folder, and put those folders directly in the folder that you grade"
                .into()
        }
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
            "{subject} no total, because {} may be different people's work. If they are, {remedy}. \
             If they are one person's attempts, put them in one folder and name them {problem}_v1, \
             {problem}_v2 and so on",
            examples(&files),
            problem = rivals[0].problem
        ),
        assumed_authors: authors,
    })
}

/// Returns the programs for the first problem that several people seem to have handed in. The
/// `submissions` are one author's, and all have an origin.
fn find_rivals<'a>(
    submissions: &[&'a Submission],
    origins: &Origins,
    is_only_author: bool,
    names: &ProblemNames,
) -> Option<Vec<&'a Submission>> {
    let own_origins: Vec<_> = submissions
        .iter()
        .filter_map(|submission| origins.of(submission))
        .collect();
    let evidence = own_origins.iter().map(|origin| origin.evidence).min()?;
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
    let problem = by_problem.into_iter().find_map(|(problem, mut labels)| {
        remove_common_words(&mut labels);
        is_crowd(&labels, evidence).then_some(problem)
    })?;
    let mut rivals = submissions.to_vec();
    rivals.retain(|submission| submission.problem == problem);
    Some(rivals)
}

/// Whether the `labels` of one author's programs for one problem look like several people's.
fn is_crowd(labels: &[Label], evidence: Evidence) -> bool {
    let name_count = count_distinct(labels, |label| &label.words);
    let has_two_leading_names = count_distinct(labels, |label| &label.leading_words) > 1;
    let has_unnumbered = labels.iter().any(|label| label.counters.is_empty());
    let number_count =
        count_distinct(labels, |label| &label.counters) + usize::from(has_unnumbered);
    match evidence {
        Evidence::ClassFolder => name_count > 0 || number_count > 1,
        Evidence::OnlyFolder => name_count > 1 || number_count > MAX_NUMBERED_ATTEMPTS,
        Evidence::AmongAuthors => {
            let naming_problem = labels.iter().filter(|label| label.names_problem);
            has_two_leading_names
                || count_distinct(naming_problem, |label| &label.words) >= MANY_NAMES
        }
        Evidence::Stated => false,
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
