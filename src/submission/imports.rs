//! How one author's files are tied together: which file an import or a name leads to.

use std::cmp::Reverse;
use std::collections::HashMap;

use bstr::ByteSlice;

use super::item::{Item, Kind};
use crate::files::content;
use crate::language::syntax::{Outline, Syntax};
use crate::language::{CARGO_LIBRARY, CARGO_MANIFEST, MAX_FILES};
use crate::model::MIB;

/// Of a longer file only the start is looked at.
const OUTLINED_BYTES: u64 = MIB;

pub struct ImportGraph<'a> {
    items: &'a [Item],
    /// None for a file that is all alone.
    pub outlines: Vec<Option<Outline>>,
    by_path: HashMap<String, usize>,
    /// In lower case.
    by_file_name: HashMap<String, Vec<usize>>,
    by_definition: HashMap<(Syntax, String), Vec<usize>>,
    /// For each C header, the files without `main` that include it, and so may implement it.
    includers: HashMap<usize, Vec<usize>>,
}

pub struct Import<'a> {
    pub file: usize,
    /// What a header was asked for as, if the compiler would not find it where it lies.
    pub alias: Option<&'a str>,
}

/// One that cannot be read is told of when it is built.
pub fn outline(item: &Item) -> Option<Outline> {
    let (syntax, content) = (item.syntax()?, item.content.as_ref()?);
    let text = content::read_text(content, OUTLINED_BYTES).ok()?;
    Some(Outline::of(&text.to_str_lossy(), syntax))
}

impl<'a> ImportGraph<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        let mut ties = Self {
            items,
            outlines: items
                .iter()
                .map(|it| (items.len() > 1).then(|| outline(it))?)
                .collect(),
            by_path: HashMap::new(),
            by_file_name: HashMap::new(),
            by_definition: HashMap::new(),
            includers: HashMap::new(),
        };
        for (index, item) in items.iter().enumerate().filter(|it| it.1.content.is_some()) {
            ties.by_path.insert(item.parts.join("/"), index);
            ties.by_file_name
                .entry(item.name().to_lowercase())
                .or_default()
                .push(index);
        }
        for (index, item) in items.iter().enumerate().filter(|it| it.1.is_runnable()) {
            let (Some(outline), Some(syntax)) = (&ties.outlines[index], item.syntax()) else {
                continue;
            };
            // Another program lends only the class that it is named after.
            let is_own_class =
                |name: &str| syntax == Syntax::Java && name.rsplit('.').next() == Some(item.stem());
            for name in outline
                .defines
                .iter()
                .filter(|it| !outline.has_main || is_own_class(it))
            {
                ties.by_definition
                    .entry((syntax, scoped(name, item)))
                    .or_default()
                    .push(index);
            }
            if syntax == Syntax::C && !outline.has_main {
                let imported = ties.imports(index, index).into_iter().map(|it| it.file);
                for header in imported
                    .filter(|&it| items[it].kind == Kind::Header)
                    .collect::<Vec<_>>()
                {
                    ties.includers.entry(header).or_default().push(index);
                }
            }
        }
        ties
    }

    pub fn has_main(&self, file: usize) -> bool {
        self.items[file].is_runnable() && self.outlines[file].as_ref().is_none_or(|it| it.has_main)
    }

    /// What `file` imports, in a program that starts in `start`.
    pub fn imports(&self, file: usize, start: usize) -> Vec<Import<'_>> {
        let (item, Some(outline)) = (&self.items[file], &self.outlines[file]) else {
            return Vec::new();
        };
        let within = |folder: &[String], name: &str| [folder, &[name.to_owned()]].concat();
        let mut bases = vec![item.folder().to_vec()];
        match item.syntax() {
            Some(Syntax::Python) => bases.push(self.items[start].folder().to_vec()),
            Some(Syntax::Rust) => bases.push(within(item.folder(), item.stem())),
            Some(Syntax::C) => {
                bases.extend(ancestors(item.folder()).map(|it| within(it, "include")))
            }
            _ => {}
        }
        let exactly = |path: &str| bases.iter().find_map(|base| self.at(base, path));
        let exact = outline.imports.iter().filter_map(|it| exactly(it));
        // Its author's project settings, or a file system that ignores case, may have found it.
        let lost = outline
            .own_imports
            .iter()
            .filter(|it| exactly(it).is_none());
        let by_name = lost.filter_map(|path| {
            let name = path.rsplit('/').next()?.to_lowercase();
            let alias =
                (item.syntax() == Some(Syntax::C) && !path.contains("..")).then_some(&**path);
            Some(Import {
                file: self.nearest(self.by_file_name.get(&name)?, file)?,
                alias,
            })
        });
        exact
            .map(|file| Import { file, alias: None })
            .chain(by_name)
            .collect()
    }

    pub fn provider(&self, syntax: Syntax, name: &str, users: [usize; 2]) -> Option<usize> {
        let known = |user: usize| {
            self.by_definition
                .get(&(syntax, scoped(name, &self.items[user])))
        };
        self.nearest(users.into_iter().find_map(known)?, users[0])
    }

    /// The likeliest first: one of the header's own name, the nearest, the newest.
    pub fn implementers(&self, header: usize, start: usize) -> Vec<usize> {
        let mut files: Vec<_> = self
            .includers
            .get(&header)
            .into_iter()
            .flatten()
            .copied()
            .take(MAX_FILES)
            .collect();
        files.sort_by_key(|&it| {
            Reverse((
                self.is_named_alike(it, header),
                self.nearness(it, start),
                &self.items[it].saved,
            ))
        });
        files
    }

    pub fn is_named_alike(&self, left: usize, right: usize) -> bool {
        self.items[left]
            .stem()
            .eq_ignore_ascii_case(self.items[right].stem())
    }

    pub fn cargo_files(&self, start: usize) -> Vec<usize> {
        let mut folders = ancestors(self.items[start].folder());
        let project = folders.find(|folder| self.at(folder, CARGO_MANIFEST).is_some());
        let files =
            project.map(|folder| [CARGO_MANIFEST, CARGO_LIBRARY].map(|it| self.at(folder, it)));
        files.into_iter().flatten().flatten().collect()
    }

    fn nearest(&self, files: &[usize], user: usize) -> Option<usize> {
        let near = files
            .partition_point(|&it| it < user)
            .saturating_sub(MAX_FILES / 10);
        // Files are in the order of their paths, so the nearest is among those around the user.
        files[near..]
            .iter()
            .copied()
            .take(MAX_FILES / 5)
            .max_by_key(|&it| self.nearness(it, user))
    }

    fn nearness(&self, left: usize, right: usize) -> usize {
        let pairs = self.items[left]
            .folder()
            .iter()
            .zip(self.items[right].folder());
        pairs.take_while(|(left, right)| left == right).count()
    }

    fn at(&self, folder: &[String], path: &str) -> Option<usize> {
        let mut parts: Vec<_> = folder.iter().map(String::as_str).collect();
        for part in path.split('/') {
            match part {
                "" => return None,
                "." => {}
                ".." => drop(parts.pop()?),
                name => parts.push(name),
            }
        }
        self.by_path.get(&parts.join("/")).copied()
    }
}

/// A name without a package is seen only in its own folder, except by C's linker.
fn scoped(name: &str, item: &Item) -> String {
    match name.contains('.') || item.syntax() == Some(Syntax::C) {
        true => name.to_owned(),
        false => format!("{}/{name}", item.folder().join("/")),
    }
}

/// From the folder itself up to the top.
fn ancestors(folder: &[String]) -> impl Iterator<Item = &[String]> {
    (0..=folder.len()).rev().map(|end| &folder[..end])
}
