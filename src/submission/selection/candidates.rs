//! Picks the programs that are graded. A program that may not be meant for grading, such as a test
//! or a build product, counts only if its author has nothing better for that problem.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::problem::FileProblem;
use super::roles::is_auxiliary;
use super::{AuthorAndProblem, Selector};
use crate::model::Submission;
use crate::submission::authors::Layout;
use crate::submission::discovery::Discovery;
use crate::submission::listing::{FileKind, FoundAs, FoundFile};
use crate::submission::programs::{Program, group_into_programs};

/// A program that may become a submission.
struct Candidate<'a> {
    program: Program,
    entry_file: &'a FoundFile,
    kind: CandidateKind,
}

/// What a program seems to be, from the most to the least likely to be meant for grading.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum CandidateKind {
    Solution,
    WithoutMain,
    /// It may be what the source beside it was once compiled to, or a script that builds it.
    Executable,
    /// It lies among build products or tests.
    Auxiliary,
}

/// What becomes of a candidate whose problem is known.
enum Decision {
    Grade,
    Ignore,
    SkipWithoutMain,
}

/// For each folder, how many candidates of the kind `Solution` start in it or below it.
type SolutionCounts<'a> = HashMap<&'a [String], usize>;

impl<'a> Selector<'a> {
    /// Groups the files into programs, and grades, skips or ignores each.
    pub(super) fn select_programs(&mut self, discovery: &mut Discovery) {
        let files = &self.group.files;
        let mut candidates: Vec<_> = group_into_programs(files, |file| self.role_of(file))
            .into_iter()
            .map(|program| Candidate::new(program, files))
            .collect();
        // The likeliest go first, so that the others can see whether their problem is covered.
        candidates.sort_by_key(|candidate| candidate.kind);
        let solution_counts = count_solutions_by_folder(&candidates);
        for candidate in &candidates {
            self.select(candidate, &solution_counts, discovery);
        }
    }

    fn select(
        &mut self,
        candidate: &Candidate<'a>,
        solution_counts: &SolutionCounts,
        discovery: &mut Discovery,
    ) {
        let entry_file = candidate.entry_file;
        let author = self.author_of(entry_file);
        let problem = match self.problem_of(entry_file) {
            Ok(problem) => problem,
            Err(reason) => {
                // Beside real work, a build product or a test is not worth reporting.
                let is_by_product = candidate.kind >= CandidateKind::Executable;
                if !is_by_product || self.handed_in.is_empty() {
                    discovery.skip_work_of(author, &entry_file.path, reason);
                }
                return;
            }
        };
        let key = AuthorAndProblem {
            author: author.name.clone(),
            problem: problem.id,
        };
        let source_folders = self.handed_in.entry(key).or_default();
        match candidate.decide(&problem, source_folders) {
            Decision::Ignore => {}
            Decision::SkipWithoutMain => {
                let reason = "has no main, and no program beside it uses it";
                discovery.skip_work_of(author, &entry_file.path, reason);
            }
            Decision::Grade => {
                if entry_file.kind != FileKind::Executable {
                    source_folders.insert(entry_file.folder());
                }
                let files = &self.group.files;
                let path = self.report_path(candidate, &problem, solution_counts);
                discovery.submissions.push(Submission {
                    author_assumed: false,
                    source: candidate.program.to_source(files, path),
                    author,
                    late: self.group.late,
                    problem: problem.id.to_owned(),
                    handed_in: latest_timestamps(&candidate.program, files),
                });
            }
        }
    }

    /// Returns what reports call the submission. A program of several files goes by its folder, if
    /// it has that folder to itself. Any other goes by its entry file.
    fn report_path(
        &self,
        candidate: &Candidate<'a>,
        problem: &FileProblem,
        solution_counts: &SolutionCounts,
    ) -> &'a Path {
        let entry_file = candidate.entry_file;
        if candidate.program.members.len() == 1 || entry_file.found_as != FoundAs::Descendant {
            return &entry_file.path;
        }
        // The folder is the one that names the problem, or else the deepest that has every file.
        let common_depth = candidate.program.common_depth(&self.group.files);
        let depth = problem
            .naming_component
            .map_or(common_depth, |index| index + 1);
        if depth > common_depth {
            return &entry_file.path;
        }
        let is_only_solution = solution_counts.get(&entry_file.components[..depth]) == Some(&1);
        let is_shared_with_classmates = depth == 0
            && (self.group.layout == Layout::Collected || self.is_named_after_author(entry_file));
        if is_only_solution && !is_shared_with_classmates {
            entry_file.ancestor(entry_file.components.len() - depth)
        } else {
            &entry_file.path
        }
    }
}

impl<'a> Candidate<'a> {
    fn new(program: Program, files: &'a [FoundFile]) -> Self {
        let entry_file = program.entry_file(files);
        let kind = if entry_file.found_as == FoundAs::Argument {
            CandidateKind::Solution
        } else if is_auxiliary(entry_file) {
            CandidateKind::Auxiliary
        } else if entry_file.kind == FileKind::Executable {
            CandidateKind::Executable
        } else if program.has_main {
            CandidateKind::Solution
        } else {
            CandidateKind::WithoutMain
        };
        Self {
            program,
            entry_file,
            kind,
        }
    }

    /// `source_folders` are the folders of the sources that were already selected for the same
    /// author and `problem`.
    fn decide(&self, problem: &FileProblem, source_folders: &HashSet<&[String]>) -> Decision {
        if source_folders.is_empty() {
            return Decision::Grade;
        }
        let last_component = self.entry_file.components.len() - 1;
        let is_named_after_problem = problem.naming_component == Some(last_component);
        let is_beside_source = source_folders.contains(self.entry_file.folder());
        match self.kind {
            CandidateKind::Solution => Decision::Grade,
            CandidateKind::WithoutMain if is_named_after_problem => Decision::Grade,
            CandidateKind::WithoutMain => Decision::SkipWithoutMain,
            CandidateKind::Executable if is_named_after_problem && !is_beside_source => {
                Decision::Grade
            }
            CandidateKind::Executable | CandidateKind::Auxiliary => Decision::Ignore,
        }
    }
}

fn count_solutions_by_folder<'a>(candidates: &[Candidate<'a>]) -> SolutionCounts<'a> {
    let mut counts = SolutionCounts::new();
    for candidate in candidates {
        if candidate.kind == CandidateKind::Solution {
            let components = &candidate.entry_file.components;
            for depth in 0..components.len() {
                *counts.entry(&components[..depth]).or_default() += 1;
            }
        }
    }
    counts
}

/// Returns the timestamps of the program's newest file.
fn latest_timestamps(program: &Program, files: &[FoundFile]) -> Vec<i64> {
    let members = program.members.iter();
    let latest = members.map(|member| &files[member.index].timestamps).max();
    latest.cloned().unwrap_or_default()
}
