//! Collects the files of one program by a breadth-first search from its entry file.

use std::collections::HashSet;

use super::FileIndex;
use super::imports::ImportGraph;
use super::program::{Program, ProgramFile};
use super::role::{EntryRank, FileRole};
use crate::language::syntax::{Outline, Syntax};
use crate::submission::listing::{FileKind, FoundAs, FoundFile};

/// The state of the search for one program's files.
pub struct ProgramBuilder<'a> {
    files: &'a [FoundFile],
    graph: &'a ImportGraph<'a>,
    roles: &'a [FileRole],
    /// The file in which the program starts.
    entry: FileIndex,
    /// The program's files, in the order in which they were found. This is also the search's queue.
    members: Vec<FileIndex>,
    /// The same files as `members`, for quick look-up.
    member_set: HashSet<FileIndex>,
    /// The members that another member imports.
    imported: HashSet<FileIndex>,
    /// The names that the members define, for which no other file is needed.
    defined_names: HashSet<&'a str>,
    /// The C functions that the members define.
    defined_functions: HashSet<&'a str>,
}

impl<'a> ProgramBuilder<'a> {
    pub fn new(
        files: &'a [FoundFile],
        graph: &'a ImportGraph<'a>,
        roles: &'a [FileRole],
        entry: FileIndex,
    ) -> Self {
        Self {
            files,
            graph,
            roles,
            entry,
            members: vec![entry],
            member_set: HashSet::from([entry]),
            imported: HashSet::new(),
            defined_names: HashSet::new(),
            defined_functions: HashSet::new(),
        }
    }

    /// Runs the search. It stops one file past `max_files`, which is enough for the build to reject
    /// the program.
    pub fn build(mut self, max_files: usize, has_main: bool) -> Program {
        if let Some(syntax) = self.files[self.entry].syntax() {
            let mut next = 0;
            while next < self.members.len() && self.members.len() <= max_files {
                self.add_dependencies(self.members[next], syntax);
                next += 1;
            }
        }
        self.members.truncate(max_files + 1);
        let members = self.members.iter().map(|&index| ProgramFile {
            index,
            compiled: self.is_compiled(index),
        });
        Program {
            members: members.collect(),
            has_main,
        }
    }

    /// Whether the compiler must be given the file's name, rather than finding the file itself.
    fn is_compiled(&self, file: FileIndex) -> bool {
        if file == self.entry {
            return true;
        }
        match self.files[self.entry].syntax() {
            Some(Syntax::C) => !self.imported.contains(&file),
            Some(Syntax::Rust) => false,
            _ => self.files[file].is_runnable(),
        }
    }

    /// Adds every file that `file` needs directly.
    fn add_dependencies(&mut self, file: FileIndex, syntax: Syntax) {
        let Some(outline) = self.graph.outline(file) else {
            return;
        };
        self.record_definitions(outline);
        self.add_imports(file);
        self.add_implementations(file);
        for name in &outline.needs {
            if !self.defined_names.contains(name.as_str())
                && let Some(definer) = self.graph.find_definition(syntax, name, file, self.entry)
            {
                self.add_if_allowed(definer);
            }
        }
        if file == self.entry && syntax == Syntax::Rust {
            for cargo_file in self.graph.cargo_files(file) {
                self.add_if_allowed(cargo_file);
            }
        }
    }

    fn add_imports(&mut self, file: FileIndex) {
        for import in self.graph.imports(file, self.entry) {
            if self.may_use(import) {
                self.imported.insert(import);
                self.add(import);
            }
        }
    }

    /// If `header` is a C header, adds the sources that implement it.
    fn add_implementations(&mut self, header: FileIndex) {
        for source in self.graph.implementations(header, self.entry) {
            // In a shared folder, `stack.c` could be a classmate's file. Beside `stack.h` it is
            // taken to be this program's implementation of that header.
            let is_allowed = self.may_use(source) || self.graph.have_same_stem(source, header);
            if is_allowed
                && self.roles[source].rank != EntryRank::Auxiliary
                && let Some(outline) = self.graph.outline(source)
                && !self.redefines_most_functions(outline)
            {
                self.record_definitions(outline);
                self.add(source);
            }
        }
    }

    /// Detects an older copy of a member, or its counterpart for another problem. Linking such a
    /// source would define functions twice.
    fn redefines_most_functions(&self, outline: &Outline) -> bool {
        let redefined = outline
            .functions
            .iter()
            .filter(|function| self.defined_functions.contains(function.as_str()));
        redefined.count() * 2 > outline.functions.len()
    }

    fn record_definitions(&mut self, outline: &'a Outline) {
        self.defined_names
            .extend(outline.defines.iter().map(String::as_str));
        self.defined_functions
            .extend(outline.functions.iter().map(String::as_str));
    }

    /// Whether the program may use `file`. Importing a classmate's file must neither earn that
    /// file's verdict nor make the classmate's submission disappear.
    fn may_use(&self, file: FileIndex) -> bool {
        let used = &self.files[file];
        let is_compatible =
            used.syntax() == self.files[self.entry].syntax() || used.kind == FileKind::Other;
        let is_classmates = self.roles[file].is_named_after_author
            && self.roles[self.entry].is_named_after_author
            && used.kind != FileKind::Header;
        let is_separate_submission =
            used.found_as == FoundAs::Argument && self.graph.has_main(file);
        is_compatible && !is_classmates && !is_separate_submission
    }

    fn add_if_allowed(&mut self, file: FileIndex) {
        if self.may_use(file) {
            self.add(file);
        }
    }

    fn add(&mut self, file: FileIndex) {
        if self.member_set.insert(file) {
            self.members.push(file);
        }
    }
}
