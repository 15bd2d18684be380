//! Resolves an import, or the use of a name, to one of the same author's files.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::FileIndex;
use crate::language::syntax::{Outline, Syntax};
use crate::language::{CARGO_LIBRARY, CARGO_MANIFEST, MAX_FILES};
use crate::submission::listing::{FileKind, FoundFile};

/// How many candidates on each side of a file are compared to find the one nearest to it.
const NEAREST_SEARCH_RADIUS: usize = MAX_FILES / 10;

/// An index of what one author's files define and import.
pub struct ImportGraph<'a> {
    files: &'a [FoundFile],
    /// One for each file: `None` if it cannot be scanned, or is the only file and so need not be.
    outlines: Vec<Option<Outline>>,
    /// The files that have content, by their components joined with `/`.
    by_path: HashMap<String, FileIndex>,
    /// The same as `by_path`, with the paths in lower case.
    by_lower_case_path: HashMap<String, FileIndex>,
    /// The files that have content, by their name in lower case.
    by_file_name: HashMap<String, Vec<FileIndex>>,
    /// The sources that define each symbol.
    by_symbol: HashMap<Symbol, Vec<FileIndex>>,
    /// For each C header, the sources without `main` that include it, and so may implement it.
    includers: HashMap<FileIndex, Vec<FileIndex>>,
}

/// The name of a class, function or the like, qualified by where it is visible.
#[derive(PartialEq, Eq, Hash)]
struct Symbol {
    syntax: Syntax,
    qualified_name: String,
}

impl Symbol {
    /// The symbol that `name` means in `file`. A name without a package is visible only in its own
    /// folder, except in C and C#, whose compilers see every file.
    fn new(syntax: Syntax, name: &str, file: &FoundFile) -> Self {
        let is_global =
            name.contains('.') || matches!(file.syntax(), Some(Syntax::C | Syntax::CSharp));
        let qualified_name = if is_global {
            name.to_owned()
        } else {
            format!("{}/{name}", file.folder().join("/"))
        };
        Self {
            syntax,
            qualified_name,
        }
    }
}

impl<'a> ImportGraph<'a> {
    /// Scans and indexes `files`, which must be sorted by path.
    pub fn new(files: &'a [FoundFile]) -> Self {
        let outlines = match files {
            [_only_file] => vec![None],
            _ => files.iter().map(FoundFile::read_outline).collect(),
        };
        let mut graph = Self {
            files,
            outlines,
            by_path: HashMap::new(),
            by_lower_case_path: HashMap::new(),
            by_file_name: HashMap::new(),
            by_symbol: HashMap::new(),
            includers: HashMap::new(),
        };
        for (index, file) in files.iter().enumerate() {
            if file.content.is_some() {
                let path = file.components.join("/");
                graph.by_lower_case_path.insert(path.to_lowercase(), index);
                graph.by_path.insert(path, index);
                let name = file.name().to_lowercase();
                graph.by_file_name.entry(name).or_default().push(index);
            }
        }
        // Indexing includes resolves imports, so every path must be known by now.
        for (index, file) in files.iter().enumerate() {
            if file.is_runnable() {
                graph.index_definitions(index);
                graph.index_includes(index);
            }
        }
        graph
    }

    fn index_definitions(&mut self, source: FileIndex) {
        let file = &self.files[source];
        let (Some(outline), Some(syntax)) = (&self.outlines[source], file.syntax()) else {
            return;
        };
        for name in &outline.defines {
            // A file with a `main` is another program. Other files may use only two of its classes:
            // the one that has the `main`, and the one that is named like the file.
            let is_own_class = outline.main_classes.contains(name)
                || (syntax == Syntax::Java && name.rsplit('.').next() == Some(file.stem()));
            if !outline.has_main || is_own_class {
                let symbol = Symbol::new(syntax, name, file);
                self.by_symbol.entry(symbol).or_default().push(source);
            }
        }
    }

    fn index_includes(&mut self, source: FileIndex) {
        if self.files[source].syntax() != Some(Syntax::C) || self.has_main(source) {
            return;
        }
        for file in self.imports(source, source) {
            if self.files[file].kind == FileKind::Header {
                self.includers.entry(file).or_default().push(source);
            }
        }
    }

    pub fn outline(&self, file: FileIndex) -> Option<&Outline> {
        self.outlines[file].as_ref()
    }

    /// A runnable file that has no outline is assumed to have a `main`.
    pub fn has_main(&self, file: FileIndex) -> bool {
        self.files[file].is_runnable() && self.outline(file).is_none_or(|outline| outline.has_main)
    }

    /// Returns the files that `importer` imports, in a program that starts in `entry`.
    pub fn imports(&self, importer: FileIndex, entry: FileIndex) -> Vec<FileIndex> {
        let Some(outline) = self.outline(importer) else {
            return Vec::new();
        };
        let search_path = self.search_path(importer, entry);
        let resolve = |path: &str| {
            search_path
                .iter()
                .find_map(|folder| self.file_at(folder, path))
        };

        let resolve_ignoring_case = |path: &str| {
            search_path.iter().find_map(|folder| {
                let path = join(folder, path)?.to_lowercase();
                self.by_lower_case_path.get(&path).copied()
            })
        };

        let mut imports: Vec<_> = outline
            .imports
            .iter()
            .filter_map(|path| resolve(path))
            .collect();
        for path in &outline.local_imports {
            if resolve(path).is_none() {
                let file = resolve_ignoring_case(path);
                imports.extend(file.or_else(|| self.import_by_file_name(path, importer)));
            }
        }
        imports
    }

    /// Returns the folders in which the language looks for what `importer` imports, in order.
    fn search_path(&self, importer: FileIndex, entry: FileIndex) -> Vec<Vec<String>> {
        let file = &self.files[importer];
        let subfolder = |folder: &[String], name: &str| [folder, &[name.to_owned()]].concat();
        let mut folders = vec![file.folder().to_vec()];
        match file.syntax() {
            Some(Syntax::Python) => folders.push(self.files[entry].folder().to_vec()),
            Some(Syntax::Rust) => folders.push(subfolder(file.folder(), file.stem())),
            Some(Syntax::C) => {
                folders.extend(ancestors(file.folder()).map(|folder| subfolder(folder, "include")));
            }
            _ => {}
        }
        folders
    }

    /// Resolves an import that is not on the search path to the nearest file of that name. The
    /// author's project settings may have found it for them.
    fn import_by_file_name(&self, path: &str, importer: FileIndex) -> Option<FileIndex> {
        let name = path.rsplit('/').next()?.to_lowercase();
        self.nearest(self.by_file_name.get(&name)?, importer)
    }

    /// Returns the source nearest to `user` that defines `name`. The name is looked up as `user`
    /// sees it, and failing that as the program's `entry` file does.
    pub fn find_definition(
        &self,
        syntax: Syntax,
        name: &str,
        user: FileIndex,
        entry: FileIndex,
    ) -> Option<FileIndex> {
        let definers_seen_from = |file: FileIndex| {
            self.by_symbol
                .get(&Symbol::new(syntax, name, &self.files[file]))
        };
        let definers = definers_seen_from(user).or_else(|| definers_seen_from(entry))?;
        self.nearest(definers, user)
    }

    /// Returns the sources that may implement `header`, the likeliest first: one with the header's
    /// own stem, then the nearest to the `entry` file, then the newest.
    pub fn implementations(&self, header: FileIndex, entry: FileIndex) -> Vec<FileIndex> {
        let Some(includers) = self.includers.get(&header) else {
            return Vec::new();
        };
        let mut sources: Vec<_> = includers.iter().copied().take(MAX_FILES).collect();
        sources.sort_by_key(|&source| {
            let file = &self.files[source];
            Reverse((
                self.have_same_stem(source, header),
                file.common_depth(&self.files[entry]),
                &file.timestamps,
            ))
        });
        sources
    }

    pub fn have_same_stem(&self, left: FileIndex, right: FileIndex) -> bool {
        let left_stem = self.files[left].stem();
        left_stem.eq_ignore_ascii_case(self.files[right].stem())
    }

    /// Returns the manifest and the library of the Cargo project that holds `file`, if any.
    pub fn cargo_files(&self, file: FileIndex) -> Vec<FileIndex> {
        for folder in ancestors(self.files[file].folder()) {
            if let Some(manifest) = self.file_at(folder, CARGO_MANIFEST) {
                let mut cargo_files = vec![manifest];
                cargo_files.extend(self.file_at(folder, CARGO_LIBRARY));
                return cargo_files;
            }
        }
        Vec::new()
    }

    /// Returns the candidate that shares the most folders with `user`. Files are sorted by path, so
    /// that candidate is among those just before and after `user`.
    fn nearest(&self, candidates: &[FileIndex], user: FileIndex) -> Option<FileIndex> {
        let position = candidates.partition_point(|&candidate| candidate < user);
        candidates[position.saturating_sub(NEAREST_SEARCH_RADIUS)..]
            .iter()
            .copied()
            .take(2 * NEAREST_SEARCH_RADIUS)
            .max_by_key(|&candidate| self.files[candidate].common_depth(&self.files[user]))
    }

    /// Returns the file at a relative `path` from `folder`.
    fn file_at(&self, folder: &[String], path: &str) -> Option<FileIndex> {
        self.by_path.get(&join(folder, path)?).copied()
    }
}

/// Returns where a relative `path` leads from `folder`. An absolute path, or one that leaves the
/// author's files, leads nowhere.
fn join(folder: &[String], path: &str) -> Option<String> {
    let mut components: Vec<_> = folder.iter().map(String::as_str).collect();
    for component in path.split('/') {
        match component {
            "" => return None,
            "." => {}
            ".." => {
                components.pop()?;
            }
            name => components.push(name),
        }
    }
    Some(components.join("/"))
}

/// Returns `folder` itself, and then each folder above it.
fn ancestors(folder: &[String]) -> impl Iterator<Item = &[String]> {
    (0..=folder.len()).rev().map(|end| &folder[..end])
}
