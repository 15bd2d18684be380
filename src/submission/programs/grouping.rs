//! Decides which files start a program, and which are only helpers of other programs.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::FileIndex;
use super::builder::ProgramBuilder;
use super::imports::ImportGraph;
use super::program::Program;
use super::role::{EntryRank, FileRole};
use crate::language::MAX_FILES;
use crate::language::syntax::Syntax;
use crate::submission::listing::{FoundAs, FoundFile};

/// The most helper files that all of one author's programs may have together. Each program may use
/// the same files, so without this limit the work could grow quadratically.
const MAX_HELPER_USES: usize = 200 * MAX_FILES;

/// Groups one author's `files`, which must be sorted by path, into programs. `stands_alone(used,
/// user)` says whether the file `used` stays a program of its own even though the program that
/// starts in `user` imports it.
pub fn group_into_programs(
    files: &[FoundFile],
    role_of: impl Fn(&FoundFile) -> FileRole,
    stands_alone: impl Fn(&FoundFile, &FoundFile) -> bool,
) -> Vec<Program> {
    let graph = ImportGraph::new(files);
    let roles: Vec<_> = files.iter().map(role_of).collect();
    let grouping = Grouping {
        files,
        graph: &graph,
        roles: &roles,
    };

    let mut programs = Vec::new();
    let mut helpers = HashSet::new();
    let mut uses_left = MAX_HELPER_USES;
    for entry in grouping.entry_candidates() {
        if helpers.contains(&entry) {
            continue;
        }
        let builder = ProgramBuilder::new(files, &graph, &roles, entry);
        let has_main = grouping.has_main(entry);
        let program = builder.build(uses_left.min(MAX_FILES), has_main);
        let used_files = &program.members[1..];
        uses_left = uses_left.saturating_sub(used_files.len());
        for used in used_files {
            if grouping.is_only_helper(used.index, &program)
                && !stands_alone(&files[used.index], &files[entry])
            {
                helpers.insert(used.index);
            }
        }
        programs.push(program);
    }
    // A file may have started a program before a later program turned out to use it.
    programs.retain(|program| !helpers.contains(&program.entry_index()));
    let self_tests = grouping.java_self_tests(&programs);
    programs.retain(|program| !self_tests.contains(&program.entry_index()));
    programs
}

/// What is known about each of an author's files.
struct Grouping<'a> {
    files: &'a [FoundFile],
    graph: &'a ImportGraph<'a>,
    roles: &'a [FileRole],
}

impl Grouping<'_> {
    /// Returns the files in which a program could start, the likeliest first.
    fn entry_candidates(&self) -> Vec<FileIndex> {
        let mut candidates = Vec::new();
        for (index, file) in self.files.iter().enumerate() {
            if file.is_runnable() && file.found_as != FoundAs::Sibling {
                candidates.push(index);
            }
        }
        candidates.sort_by_key(|&file| Reverse((self.has_main(file), self.roles[file].rank)));
        candidates
    }

    /// A script needs no `main` function, so its name alone can mark it as having one.
    fn has_main(&self, file: FileIndex) -> bool {
        let is_script = self.files[file].syntax().is_some_and(Syntax::is_script);
        self.graph.has_main(file) || (is_script && self.roles[file].rank == EntryRank::Main)
    }

    /// Returns the Java files whose `main` is probably a self-test. Such a file is used by another
    /// program, whose name ranks at least as high, and does not use that program in turn. A file
    /// that is named `Main`, after a problem or after an author always stays a program.
    fn java_self_tests(&self, programs: &[Program]) -> HashSet<FileIndex> {
        let is_java_main = |program: &&Program| {
            program.has_main && program.entry_file(self.files).syntax() == Some(Syntax::Java)
        };
        let mut uses = HashSet::new();
        for program in programs.iter().filter(is_java_main) {
            let used_files = program.members[1..].iter();
            uses.extend(used_files.map(|used| (program.entry_index(), used.index)));
        }
        let mut self_tests = HashSet::new();
        for &(user, used) in &uses {
            let role = self.roles[used];
            if role.rank < EntryRank::Main
                && !role.is_named_after_author
                && self.roles[user].rank >= role.rank.max(EntryRank::Ordinary)
                && !uses.contains(&(used, user))
            {
                self_tests.insert(used);
            }
        }
        self_tests
    }

    /// Whether being used by `program` stops `file` from being a program of its own.
    fn is_only_helper(&self, file: FileIndex, program: &Program) -> bool {
        let entry_rank = self.roles[program.entry_index()].rank;
        // A test must not absorb the solution that it imports.
        if entry_rank == EntryRank::Auxiliary {
            return false;
        }
        if !self.has_main(file) {
            return true;
        }
        // A file with a `main` stays a program, unless it is used by a program whose name ranks
        // higher, as `main.py` ranks above `utils.py`.
        let role = self.roles[file];
        let is_entry_better_named = entry_rank > role.rank.max(EntryRank::Ordinary);
        program.has_main && is_entry_better_named && !role.is_named_after_author
    }
}
