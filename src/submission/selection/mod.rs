//! Turns one author's programs into submissions. Whatever else may be someone's work is recorded as
//! skipped, and the rest is ignored.
//!
//! `candidates` picks the programs to grade, and `ungraded` reports the files that are not
//! programs. Both ask `problem` which problem a file is for, and `roles` what else its name says.
//! The other modules hold what can be decided only once the whole class is known.

mod candidates;
mod executables;
mod ignored_documents;
mod loose_files;
mod overruled_names;
mod problem;
mod roles;
mod ungraded;
mod unnamed;

use std::collections::HashMap;

use executables::Executables;
use ignored_documents::IgnoredDocuments;
use loose_files::LooseFiles;
use overruled_names::OverruledNames;
use unnamed::UnnamedPrograms;

use super::authors::AuthorFiles;
use super::discovery::Discovery;
use super::listing::FoundFile;
use super::naming::ProblemNames;
use crate::language::Languages;

/// Call [`Self::add`] for each group of files, and then [`Self::finish`].
#[derive(Default)]
pub struct Selection {
    loose_files: LooseFiles,
    ignored_documents: IgnoredDocuments,
    unnamed_programs: UnnamedPrograms,
    executables: Executables,
    overruled_names: OverruledNames,
}

impl Selection {
    /// Adds the submissions and the skipped files of one `group` to `discovery`.
    pub fn add(
        &mut self,
        group: &AuthorFiles,
        names: &ProblemNames,
        languages: &Languages,
        takes_functions: &dyn Fn(&str, &str) -> bool,
        discovery: &mut Discovery,
    ) {
        let count_records =
            |discovery: &Discovery| discovery.submissions.len() + discovery.skipped.len();
        let records_before = count_records(discovery);
        let mut selector = Selector {
            group,
            names,
            languages,
            takes_functions,
            selection: self,
            handed_in: HashMap::new(),
            unnamed_sources: Vec::new(),
        };
        selector.select_programs(discovery);
        selector.report_ungradable_files(discovery);
        if count_records(discovery) == records_before {
            selector.report_author_without_program(discovery);
        }
    }

    pub fn finish(self, discovery: &mut Discovery) {
        self.executables.finish(discovery);
        self.loose_files.report(discovery);
        let warning = self.ignored_documents.warning(discovery);
        discovery.warnings.extend(warning);
        let submissions = discovery.submissions.iter();
        let graded_authors = submissions.map(|submission| &submission.author).collect();
        let advice = self.unnamed_programs.advice(&graded_authors);
        discovery.warnings.extend(advice);
        discovery.warnings.extend(self.overruled_names.warning());
    }
}

/// The state of the selection within one group of files.
struct Selector<'a> {
    group: &'a AuthorFiles,
    names: &'a ProblemNames,
    languages: &'a Languages,
    /// Given a problem's id and a file's name, says whether that file can be a submission without
    /// having a `main`.
    takes_functions: &'a dyn Fn(&str, &str) -> bool,
    selection: &'a mut Selection,
    /// Who has handed in something for which problem, and what.
    handed_in: HashMap<AuthorAndProblem<'a>, HandedIn>,
    /// The sources with a `main` that were skipped because they name no problem.
    unnamed_sources: Vec<&'a FoundFile>,
}

/// A key of [`Selector::handed_in`]. It needs the author, because a shared folder has several.
#[derive(PartialEq, Eq, Hash)]
struct AuthorAndProblem<'a> {
    author: String,
    problem: &'a str,
}

/// What has been selected for one author and problem.
#[derive(Default)]
struct HandedIn {
    has_source: bool,
    has_executable: bool,
}
