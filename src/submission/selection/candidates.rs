//! Picks the programs that are graded. A program that may not be meant for grading, such as a test
//! or a build product, counts only if its author has nothing better for that problem.

use std::collections::HashMap;
use std::path::Path;

use super::problem::{FileProblem, NoProblem};
use super::roles::{is_auxiliary, is_named_like_helper_script};
use super::{AuthorAndProblem, HandedIn, Selector};
use crate::language::syntax::Syntax;
use crate::model::Submission;
use crate::submission::authors::Layout;
use crate::submission::discovery::Discovery;
use crate::submission::listing::{FileKind, FoundAs, FoundFile};
use crate::submission::naming::words;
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
    /// A source that is named like a solution, but lies among build products or tests.
    Misplaced,
    /// It may be what a source was once compiled to, or a script that builds it.
    Executable,
    /// It looks like a test, boilerplate or a build product.
    Auxiliary,
}

/// What becomes of a candidate whose problem is known.
enum Decision {
    Grade,
    Ignore,
    Skip(&'static str),
}

/// For each folder, how many candidates of the kind `Solution` start in it or below it.
type SolutionCounts<'a> = HashMap<&'a [String], usize>;

impl<'a> Selector<'a> {
    /// Groups the files into programs, and grades, skips or ignores each.
    pub(super) fn select_programs(&mut self, discovery: &mut Discovery) {
        let files = &self.group.files;
        let stands_alone = |used: &FoundFile, user: &FoundFile| {
            self.is_for_other_problem(used, user) || self.is_tried_out_by(used, user)
        };
        let is_trial = |program: &Program| {
            let mut used = program.members[1..].iter();
            used.any(|used| self.is_tried_out_by(&files[used.index], program.entry_file(files)))
        };
        let mut candidates: Vec<_> =
            group_into_programs(files, |file| self.role_of(file), stands_alone)
                .into_iter()
                .filter(|program| !is_trial(program))
                .map(|program| self.candidate(program))
                .collect();
        // The likeliest go first, so that the others can see whether their problem is covered.
        candidates.sort_by_key(|candidate| candidate.kind);
        let solution_counts = count_solutions_by_folder(&candidates);
        for candidate in &candidates {
            self.select(candidate, &solution_counts, discovery);
        }
    }

    /// Whether `file` is a source for a problem that calls its functions, and so needs no `main`.
    fn needs_no_main(&self, file: &FoundFile) -> bool {
        file.is_runnable()
            && self
                .problem_of(file)
                .is_ok_and(|problem| (self.takes_functions)(problem.id, file.name()))
    }

    fn problem_id_of(&self, file: &FoundFile) -> Option<&'a str> {
        self.problem_of(file).ok().map(|problem| problem.id)
    }

    /// Whether `used` holds the functions for another problem than that of its `user`.
    fn is_for_other_problem(&self, used: &FoundFile, user: &FoundFile) -> bool {
        self.problem_id_of(used) != self.problem_id_of(user) && self.needs_no_main(used)
    }

    /// Whether the script `user` only tries out the functions in `used`, as `try_it.py` does for
    /// `solution.py`. This is never true in a compiled language, where the files stay one program
    /// and the problem's driver replaces its `main`.
    fn is_tried_out_by(&self, used: &FoundFile, user: &FoundFile) -> bool {
        let is_named_as_solution = |file: &FoundFile| {
            file.stem().eq_ignore_ascii_case("solution")
                || self
                    .names
                    .match_name(file.stem(), &self.group.author.name)
                    .has_ids()
        };
        used.syntax().is_some_and(Syntax::is_script)
            && used.found_as != FoundAs::Sibling
            && !is_auxiliary(used)
            && is_named_as_solution(used)
            && !is_named_as_solution(user)
            && self.problem_id_of(used) == self.problem_id_of(user)
            && self.needs_no_main(used)
    }

    fn candidate(&self, program: Program) -> Candidate<'a> {
        let entry_file = program.entry_file(&self.group.files);
        let is_executable = entry_file.kind == FileKind::Executable;
        let kind = if entry_file.found_as == FoundAs::Argument {
            CandidateKind::Solution
        } else if is_auxiliary(entry_file) {
            if !is_executable && self.is_named_like_solution(entry_file) {
                CandidateKind::Misplaced
            } else {
                CandidateKind::Auxiliary
            }
        } else if is_executable {
            CandidateKind::Executable
        } else if program.has_main || self.needs_no_main(entry_file) {
            CandidateKind::Solution
        } else {
            CandidateKind::WithoutMain
        };
        Candidate {
            program,
            entry_file,
            kind,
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
            Err(cause) => return self.skip_without_problem(candidate, &cause, discovery),
        };
        let is_executable = entry_file.kind == FileKind::Executable;
        let is_found_executable = is_executable && entry_file.found_as != FoundAs::Argument;
        let may_be_stale = is_found_executable && self.may_have_unnamed_source(entry_file);
        // Unlike a compiled program, a script is not built from a source. It may only start one.
        let is_script = candidate.kind == CandidateKind::Executable && entry_file.is_script();
        let is_solution_script = is_script
            && (self.is_named_like_solution(entry_file) || self.is_named_after_author(entry_file));
        let key = AuthorAndProblem {
            author: author.name.clone(),
            problem: problem.id,
        };
        let handed_in = self.handed_in.entry(key).or_default();
        match candidate.decide(&problem, handed_in, may_be_stale) {
            Decision::Ignore if is_solution_script => {
                self.selection.executables.add_doubtful(&entry_file.path);
            }
            Decision::Ignore => {}
            Decision::Skip(reason) => discovery.skip_work_of(author, &entry_file.path, reason),
            Decision::Grade => {
                handed_in.has_source |= !is_executable;
                handed_in.has_executable |= is_executable;
                let files = &self.group.files;
                let path = self.report_path(candidate, &problem, solution_counts);
                let is_own_attempt = is_solution_script
                    || (is_script
                        && self.group.upload.is_some()
                        && !is_named_like_helper_script(entry_file));
                if is_found_executable && !is_own_attempt {
                    self.selection.executables.add_fallback(path);
                }
                if let Some(named_id) = problem.overruled_id {
                    self.selection.overruled_names.add(path, named_id);
                }
                discovery.submissions.push(Submission {
                    author_assumed: false,
                    source: candidate.program.to_source(files, path),
                    author,
                    upload: self.group.upload.clone(),
                    late: self.group.late,
                    problem: problem.id.to_owned(),
                    handed_in: latest_timestamps(&candidate.program, files),
                });
            }
        }
    }

    fn skip_without_problem(
        &mut self,
        candidate: &Candidate<'a>,
        cause: &NoProblem,
        discovery: &mut Discovery,
    ) {
        // Beside real work, a build product or a test is not worth reporting.
        if candidate.kind >= CandidateKind::Misplaced && !self.handed_in.is_empty() {
            return;
        }
        let file = candidate.entry_file;
        if matches!(cause, NoProblem::Unnamed) {
            let author = self.author_of(file);
            self.selection.unnamed_programs.add(file, author);
            if candidate.kind == CandidateKind::Solution {
                self.unnamed_sources.push(file);
            }
        }
        discovery.skip_work_of(self.author_of(file), &file.path, cause.reason());
    }

    /// Whether `executable` may be an old build or copy of a source that names no problem. A
    /// compiled program may come from any source. A script is doubted only if the source has a
    /// generic name, such as `main.py`.
    fn may_have_unnamed_source(&self, executable: &FoundFile) -> bool {
        let mut sources = self.unnamed_sources.iter();
        sources.len() > 0
            && (!executable.is_script() || sources.any(|source| words::is_generic(source.stem())))
    }

    /// Returns what reports call the submission. A program of several files is named after its
    /// folder, if no other solution is in that folder. Any other program is named after its entry
    /// file.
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

impl Candidate<'_> {
    /// `handed_in` is what was already selected for the same author and `problem`.
    fn decide(&self, problem: &FileProblem, handed_in: &HandedIn, may_be_stale: bool) -> Decision {
        if handed_in.has_source {
            let last_component = self.entry_file.components.len() - 1;
            let is_named_after_problem = problem.naming_component == Some(last_component);
            return match self.kind {
                CandidateKind::Solution => Decision::Grade,
                CandidateKind::WithoutMain if is_named_after_problem => Decision::Grade,
                CandidateKind::WithoutMain => {
                    Decision::Skip("has no main function, and no program beside it uses it")
                }
                _ => Decision::Ignore,
            };
        }
        let is_auxiliary_source =
            self.kind == CandidateKind::Auxiliary && self.entry_file.kind != FileKind::Executable;
        if may_be_stale {
            Decision::Skip("is an executable, and may be older than a source that was skipped")
        } else if is_auxiliary_source && handed_in.has_executable {
            Decision::Skip("looks like a test or a build file, so an executable is graded instead")
        } else {
            Decision::Grade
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
