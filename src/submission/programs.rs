//! Groups one author's files into programs, by following what each file imports or uses.
//!
//! So a folder of alternatives gives several programs, and a stray file breaks none of them.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use bstr::ByteSlice;

use super::item::{Item, Kind, Mention};
use crate::files::content;
use crate::language::syntax::{Outline, Syntax};
use crate::language::{CARGO_MANIFEST, EXECUTABLE, MAX_FILES};
use crate::model::{MIB, Source, SourceFile};

/// Of a longer file only the start is looked at.
const OUTLINED_BYTES: u64 = MIB;

pub struct Program {
    /// Each is an index, and whether the compiler is given its name. The program starts in the first.
    pub files: Vec<(usize, bool)>,
    /// Without one it is likely a leftover, or else will not build.
    pub has_main: bool,
}

impl Program {
    /// How many folders all of its files share.
    pub fn base(&self, items: &[Item]) -> usize {
        let start = items[self.files[0].0].folder();
        let shared = |folder: &[String]| {
            folder
                .iter()
                .zip(start)
                .take_while(|(left, right)| left == right)
                .count()
        };
        self.files
            .iter()
            .map(|it| shared(items[it.0].folder()))
            .min()
            .unwrap_or(0)
    }

    pub fn source(&self, items: &[Item], path: &Path) -> Source {
        let base = self.base(items);
        let file = |&(index, compiled): &(usize, bool)| {
            let item = &items[index];
            let (path, name) = (item.path.clone(), item.parts[base..].join("/"));
            Some(SourceFile {
                path,
                name,
                content: item.content.clone()?,
                compiled,
            })
        };
        let mut languages = self.files.iter().filter_map(|it| match &items[it.0].kind {
            Kind::Source { language, .. } => Some(&**language),
            _ => None,
        });
        // A C++ compiler takes C too.
        let language = languages
            .clone()
            .find(|it| *it == "cpp")
            .or(languages.next());
        Source {
            path: path.to_owned(),
            language: language.unwrap_or(EXECUTABLE).to_owned(),
            standard: None,
            files: self.files.iter().filter_map(file).collect(),
        }
    }
}

/// What a file's name and place say of it.
#[derive(Clone, Copy)]
pub struct Standing {
    /// It is named as a program is: after a problem, or as `main`.
    pub is_headline: bool,
    /// It may be another person's solution, and its neighbours too.
    pub among_strangers: bool,
}

pub fn group(items: &[Item], standing: impl Fn(&Item) -> Standing) -> Vec<Program> {
    let is_start =
        |index: &usize| items[*index].is_runnable() && items[*index].mention != Mention::Beside;
    let starts = (0..items.len()).filter(is_start);
    let web = Web::new(items, standing);
    let programs: Vec<_> = starts.map(|start| web.program(start)).collect();

    let members: HashMap<usize, HashSet<usize>> = (programs.iter())
        .map(|it| (it.files[0].0, it.files.iter().map(|file| file.0).collect()))
        .collect();
    let mut used = HashSet::new();
    for program in &programs {
        let start = program.files[0].0;
        for &(file, _) in &program.files[1..] {
            // Of two that use each other, the first stays a program.
            let is_mutual =
                file < start && members.get(&file).is_some_and(|it| it.contains(&start));
            let is_helper = match web.has_main(file) {
                true => program.has_main && !is_mutual && !web.standings[file].is_headline,
                false => program.has_main || !is_mutual,
            };
            used.extend(is_helper.then_some(file));
        }
    }
    (programs
        .into_iter()
        .filter(|it| !used.contains(&it.files[0].0)))
    .collect()
}

/// The files, and who offers what.
struct Web<'a> {
    items: &'a [Item],
    standings: Vec<Standing>,
    /// None for a file that has no other of its syntax to be tied to.
    outlines: Vec<Option<Outline>>,
    by_path: HashMap<String, usize>,
    by_name: HashMap<(Syntax, String), Vec<usize>>,
    /// For each C header, the files without `main` that include it, and so may implement it.
    implementers: HashMap<usize, Vec<usize>>,
}

impl<'a> Web<'a> {
    fn new(items: &'a [Item], standing: impl Fn(&Item) -> Standing) -> Self {
        let mut counts = HashMap::<_, usize>::new();
        items
            .iter()
            .for_each(|item| *counts.entry(item.syntax()).or_default() += 1);
        let outline = |item: &Item| {
            let syntax = item.syntax().filter(|_| counts[&item.syntax()] > 1)?;
            // One that cannot be read is told of when it is built.
            let text = content::read_text(item.content.as_ref()?, OUTLINED_BYTES).ok()?;
            Some(Outline::of(&text.to_str_lossy(), syntax))
        };
        let mut web = Self {
            items,
            standings: items.iter().map(standing).collect(),
            outlines: items.iter().map(outline).collect(),
            by_path: (items
                .iter()
                .enumerate()
                .map(|(index, it)| (it.parts.join("/"), index)))
            .collect(),
            by_name: HashMap::new(),
            implementers: HashMap::new(),
        };
        for (index, item) in items.iter().enumerate().filter(|it| it.1.is_runnable()) {
            let (Some(outline), Some(syntax)) = (&web.outlines[index], item.syntax()) else {
                continue;
            };
            // Another program lends only the class that it is named after.
            let is_offered = |name: &&String| {
                !outline.has_main
                    || syntax == Syntax::Java && name.rsplit('.').next() == Some(item.stem())
            };
            for name in outline.defines.iter().filter(is_offered) {
                web.by_name
                    .entry((syntax, scoped(name, item)))
                    .or_default()
                    .push(index);
            }
            if syntax == Syntax::C && !outline.has_main {
                for header in web
                    .imported(index, index)
                    .filter(|&it| items[it].kind == Kind::Header)
                    .collect::<Vec<_>>()
                {
                    web.implementers.entry(header).or_default().push(index);
                }
            }
        }
        web
    }

    fn has_main(&self, file: usize) -> bool {
        self.items[file].is_runnable() && self.outlines[file].as_ref().is_none_or(|it| it.has_main)
    }

    fn program(&self, start: usize) -> Program {
        let syntax = self.items[start].syntax();
        let mut files = vec![(start, true)];
        let (mut seen, mut defined) = (HashSet::from([start]), BTreeSet::new());
        let mut included = HashSet::new();
        let mut next = 0;
        while next < files.len() && files.len() <= MAX_FILES {
            let file = files[next].0;
            next += 1;
            let (Some(outline), Some(syntax)) = (&self.outlines[file], syntax) else {
                continue;
            };
            defined.extend(&outline.defines);
            let imported: Vec<_> = self.imported(file, start).collect();
            included.extend(imported.iter().copied());
            let named = (outline.needs.iter().filter(|name| !defined.contains(name)))
                .filter_map(|name| self.provider(syntax, name, [file, start]));
            let implementers = self.implementers.get(&file).into_iter().flatten().copied();
            let project =
                (file == start && syntax == Syntax::Rust).then(|| self.cargo_files(start));
            let wanted = imported
                .into_iter()
                .chain(named)
                .chain(implementers)
                .chain(project.into_iter().flatten());
            files.extend(
                (wanted.filter(|&it| self.may_use(start, it) && seen.insert(it)))
                    .map(|it| (it, true)),
            );
        }
        for (file, is_compiled) in &mut files[1..] {
            *is_compiled = match syntax {
                Some(Syntax::C) => !included.contains(file),
                other => other != Some(Syntax::Rust),
            };
        }
        let is_script = matches!(syntax, Some(Syntax::JavaScript | Syntax::Python));
        let has_main = self.has_main(start) || is_script && self.standings[start].is_headline;
        Program { files, has_main }
    }

    /// Importing a classmate's solution must not earn its verdict.
    fn may_use(&self, start: usize, file: usize) -> bool {
        let is_anothers = self.has_main(file)
            && self.standings[file].among_strangers
            && self.standings[start].among_strangers;
        self.items[file].syntax() == self.items[start].syntax() && !is_anothers
    }

    fn imported(&self, file: usize, start: usize) -> impl Iterator<Item = usize> {
        let item = &self.items[file];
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
        let imports = self.outlines[file].iter().flat_map(|it| &it.imports);
        imports.filter_map(move |path| bases.iter().find_map(|base| self.at(base, path)))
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

    /// Of several that define a name, the one nearest to the file that needs it.
    fn provider(&self, syntax: Syntax, name: &str, users: [usize; 2]) -> Option<usize> {
        let known = |user: usize| self.by_name.get(&(syntax, scoped(name, &self.items[user])));
        let shared_parts = |file: &usize| {
            let pairs = self.items[*file]
                .parts
                .iter()
                .zip(&self.items[users[0]].parts);
            pairs.take_while(|(left, right)| left == right).count()
        };
        users
            .into_iter()
            .find_map(known)?
            .iter()
            .copied()
            .max_by_key(shared_parts)
    }

    fn cargo_files(&self, start: usize) -> Vec<usize> {
        let mut folders = ancestors(self.items[start].folder());
        let project = folders.find(|folder| self.at(folder, CARGO_MANIFEST).is_some());
        let files =
            project.map(|folder| [CARGO_MANIFEST, "src/lib.rs"].map(|it| self.at(folder, it)));
        files.into_iter().flatten().flatten().collect()
    }
}

/// A name without a package is seen only in its own folder.
fn scoped(name: &str, item: &Item) -> String {
    match name.contains('.') {
        true => name.to_owned(),
        false => format!("{}/{name}", item.folder().join("/")),
    }
}

/// From the folder itself up to the top.
fn ancestors(folder: &[String]) -> impl Iterator<Item = &[String]> {
    (0..=folder.len()).rev().map(|end| &folder[..end])
}
