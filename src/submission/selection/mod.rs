//! Turns one author's programs into submissions. Whatever else may be someone's work is recorded as
//! skipped, and the rest is ignored.
//!
//! `candidates` picks the programs to grade, and `ungraded` reports the files that are no programs.
//! Both ask `problem` which problem a file is for, and `roles` what else its name says.

mod candidates;
mod problem;
mod roles;
mod ungraded;

use std::collections::{HashMap, HashSet};

use super::authors::AuthorFiles;
use super::discovery::Discovery;
use super::naming::ProblemNames;

/// Adds the submissions and the skipped files of one `group` to `discovery`.
pub fn select_submissions(group: &AuthorFiles, names: &ProblemNames, discovery: &mut Discovery) {
    let count_records =
        |discovery: &Discovery| discovery.submissions.len() + discovery.skipped.len();
    let records_before = count_records(discovery);
    let mut selector = Selector {
        group,
        names,
        handed_in: HashMap::new(),
    };
    selector.select_programs(discovery);
    selector.report_ungradable_files(discovery);
    if count_records(discovery) == records_before {
        selector.report_author_without_program(discovery);
    }
}

/// The state of the selection within one group of files.
struct Selector<'a> {
    group: &'a AuthorFiles,
    names: &'a ProblemNames,
    /// Who has handed in something for which problem, with the folders of the sources that were
    /// selected for it. An executable adds no folder.
    handed_in: HashMap<AuthorAndProblem<'a>, HashSet<&'a [String]>>,
}

/// A key of [`Selector::handed_in`]. It needs the author, because a shared folder has several.
#[derive(PartialEq, Eq, Hash)]
struct AuthorAndProblem<'a> {
    author: String,
    problem: &'a str,
}
