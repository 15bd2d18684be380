//! Reviews who was given which submission, and says where that is only an assumption.
//!
//! `namesakes` looks for people who cannot be told apart or joined by their names and ids, and
//! `crowds` for one author who may be a whole class. `crowds` reads the paths with `labels`, and
//! asks `suggestion` for a `--pattern` that would divide them.

mod crowds;
mod namesakes;
mod suggestion;

mod labels;

mod doubt;

use std::collections::HashSet;
use std::path::PathBuf;

pub use crowds::Origins;

use super::authors::Person;
use super::discovery::Discovery;
use super::naming::ProblemNames;

/// Adds a warning for each doubt, and marks the submissions of the authors that it concerns.
/// `paths` are those that the user gave.
pub fn report_doubts(
    people: &[Person],
    origins: &Origins,
    paths: &[PathBuf],
    names: &ProblemNames,
    discovery: &mut Discovery,
) {
    let mut doubts = namesakes::find(people, &discovery.submissions);
    doubts.extend(crowds::find(&discovery.submissions, origins, paths, names));

    let mut assumed_authors = HashSet::new();
    for doubt in doubts {
        discovery.warnings.push(doubt.message);
        assumed_authors.extend(doubt.assumed_authors);
    }
    for submission in &mut discovery.submissions {
        submission.author_assumed = assumed_authors.contains(&submission.author.name);
    }
}
