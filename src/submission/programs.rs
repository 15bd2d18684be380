//! Groups one author's files into programs, by following what each file imports or uses.
//!
//! So a folder of alternatives gives several programs, and a stray file breaks none of them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use super::imports::ImportGraph;
use super::item::{Item, Kind, Mention};
use crate::language::syntax::Syntax;
use crate::language::{EXECUTABLE, MAX_FILES};
use crate::model::{Source, SourceFile};

/// For all of one author's programs together, which may each use the same files.
const MAX_USES: usize = 200 * MAX_FILES;

pub struct Program {
    /// Each is an index, and whether the compiler is given its name. The program starts in the first.
    pub files: Vec<(usize, bool)>,
    /// Headers that are needed under another name too.
    aliases: Vec<(usize, String)>,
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
        let alias = |(index, name): &(usize, String)| {
            Some(SourceFile {
                name: format!("include/{name}"),
                ..file(&(*index, false))?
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
            files: (self
                .files
                .iter()
                .filter_map(file)
                .chain(self.aliases.iter().filter_map(alias)))
            .collect(),
        }
    }
}

/// What a file's name and place say of it.
#[derive(Clone, Copy, Default)]
pub struct Standing {
    pub billing: EntryRank,
    /// It is named after a person, and so may be another's work than its neighbours are.
    pub is_signed: bool,
}

/// How much a file's name marks it as where a program starts.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EntryRank {
    /// A test, or a tool's product.
    Aside,
    #[default]
    Plain,
    /// Such as `solution`.
    Generic,
    /// It is named `main`, or after a problem.
    Headline,
}

pub fn group(items: &[Item], standing: impl Fn(&Item) -> Standing) -> Vec<Program> {
    let grouping = Grouping {
        items,
        ties: ImportGraph::new(items),
        standings: items.iter().map(standing).collect(),
    };
    let billing = |file: usize| grouping.standings[file].billing;
    let is_start =
        |index: &usize| items[*index].is_runnable() && items[*index].mention != Mention::Beside;
    let mut starts: Vec<_> = (0..items.len()).filter(is_start).collect();
    starts.sort_by_key(|&it| Reverse((grouping.has_main(it), billing(it))));

    let (mut programs, mut helpers, mut room) = (Vec::new(), HashSet::new(), MAX_USES);
    for start in starts {
        if helpers.contains(&start) {
            continue;
        }
        let program = grouping.program(start, room.min(MAX_FILES));
        room -= (program.files.len() - 1).min(room);
        // A file with a `main` of its own stays a program, unless one that is better named uses it.
        let yields = |file: usize| {
            program.has_main
                && billing(start) > billing(file).max(EntryRank::Plain)
                && !grouping.standings[file].is_signed
        };
        let used = program.files[1..].iter().map(|it| it.0);
        helpers.extend(used.filter(|&it| {
            billing(start) != EntryRank::Aside && !grouping.has_main(it) || yields(it)
        }));
        programs.push(program);
    }
    programs.retain(|it| !helpers.contains(&it.files[0].0));
    programs
}

struct Grouping<'a> {
    items: &'a [Item],
    ties: ImportGraph<'a>,
    standings: Vec<Standing>,
}

impl Grouping<'_> {
    fn has_main(&self, file: usize) -> bool {
        let is_script = matches!(
            self.items[file].syntax(),
            Some(Syntax::JavaScript | Syntax::Python)
        );
        self.ties.has_main(file) || is_script && self.standings[file].billing == EntryRank::Headline
    }

    /// It stops one file past `most`, which is enough to have it refused.
    fn program(&self, start: usize, most: usize) -> Program {
        let syntax = self.items[start].syntax();
        let mut found = Found {
            files: vec![start],
            seen: HashSet::from([start]),
            ..Found::default()
        };
        let mut next = 0;
        while let Some(&file) = found.files.get(next).filter(|_| found.files.len() <= most) {
            if let Some(syntax) = syntax {
                self.follow(file, syntax, start, &mut found);
            }
            next += 1;
        }
        let is_compiled = |file: usize| match syntax {
            _ if file == start => true,
            Some(Syntax::C) => !found.imported.contains(&file),
            _ => syntax != Some(Syntax::Rust) && self.items[file].is_runnable(),
        };
        Program {
            files: found
                .files
                .iter()
                .take(most + 1)
                .map(|&it| (it, is_compiled(it)))
                .collect(),
            aliases: found.aliases.iter().take(most).cloned().collect(),
            has_main: self.has_main(start),
        }
    }

    fn follow<'a>(&'a self, file: usize, syntax: Syntax, start: usize, found: &mut Found<'a>) {
        let Some(outline) = &self.ties.outlines[file] else {
            return;
        };
        found
            .defined
            .extend(outline.defines.iter().map(String::as_str));
        found
            .functions
            .extend(outline.functions.iter().map(String::as_str));
        for import in self
            .ties
            .imports(file, start)
            .into_iter()
            .filter(|it| self.may_use(start, it.file))
        {
            found.imported.insert(import.file);
            found
                .aliases
                .extend(import.alias.map(|it| (import.file, it.to_owned())));
            found.add(import.file);
        }
        for other in self.ties.implementers(file, start) {
            let functions = || {
                self.ties.outlines[other]
                    .iter()
                    .flat_map(|it| &it.functions)
            };
            // An older copy of a file, or its like for another problem, would clash with it.
            let is_rival = functions()
                .filter(|it| found.functions.contains(it.as_str()))
                .count()
                * 2
                > functions().count();
            // No classmate could have handed in both a source and its header.
            let is_allowed = self.may_use(start, other) || self.ties.is_named_alike(other, file);
            if is_allowed && !is_rival && self.standings[other].billing != EntryRank::Aside {
                found.functions.extend(functions().map(String::as_str));
                found.defined.extend(
                    self.ties.outlines[other]
                        .iter()
                        .flat_map(|it| &it.defines)
                        .map(String::as_str),
                );
                found.add(other);
            }
        }
        let needed: Vec<_> = outline
            .needs
            .iter()
            .filter(|it| !found.defined.contains(it.as_str()))
            .collect();
        let providers = needed
            .into_iter()
            .filter_map(|name| self.ties.provider(syntax, name, [file, start]));
        let project =
            (file == start && syntax == Syntax::Rust).then(|| self.ties.cargo_files(start));
        (providers
            .chain(project.into_iter().flatten())
            .filter(|&it| self.may_use(start, it)))
        .for_each(|it| found.add(it));
    }

    /// Borrowing a classmate's file must not earn its verdict, or make that classmate vanish.
    fn may_use(&self, start: usize, file: usize) -> bool {
        let (user, used) = (&self.items[start], &self.items[file]);
        let is_anothers = self.standings[file].is_signed
            && self.standings[start].is_signed
            && used.kind != Kind::Header
            || used.mention == Mention::ByName && self.ties.has_main(file);
        (used.syntax() == user.syntax() || used.kind == Kind::Other) && !is_anothers
    }
}

#[derive(Default)]
struct Found<'a> {
    files: Vec<usize>,
    seen: HashSet<usize>,
    imported: HashSet<usize>,
    aliases: BTreeSet<(usize, String)>,
    defined: HashSet<&'a str>,
    functions: HashSet<&'a str>,
}

impl Found<'_> {
    fn add(&mut self, file: usize) {
        self.files.extend(self.seen.insert(file).then_some(file));
    }
}
