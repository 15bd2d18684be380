//! Divides the files under one path among their authors.

use std::collections::BTreeMap;

use super::item::{Discovery, Item, Kind, Mention, folder_name};
use super::naming::Names;
use super::pattern::Pattern;
use super::{imports, platform, words};
use crate::model::Author;

/// The folders in which BaekjoonHub keeps each site's solutions.
pub const HUB_SITES: [&str; 4] = ["백준", "프로그래머스", "SWEA", "goormlevel"];
/// It can also sort by language first, in folders such as `C++17` and `Python3`.
const HUB_LANGUAGES: [&str; 10] = [
    "c",
    "c++",
    "python",
    "pypy",
    "java",
    "javascript",
    "nodejs",
    "rust",
    "kotlin",
    "go",
];
const PROJECT_FOLDERS: [&str; 3] = ["src", "include", "lib"];

/// Files that may form programs together. No program reaches from one desk to another.
#[derive(Default)]
pub struct AuthorFiles {
    pub author: Author,
    pub late: bool,
    /// Their `parts` start below whatever named the author.
    pub items: Vec<Item>,
    pub origin: Origin,
    /// Whether it is a folder that was taken to be a person's, among others.
    pub is_one_of_many: bool,
    pub context: Context,
}

#[derive(Default, Clone, Copy, PartialEq)]
pub enum Origin {
    /// A folder of the author's own.
    #[default]
    Own,
    /// A folder for one problem, where a file such as `mina.py` is named after its author.
    Shared,
    /// What a student uploaded to a platform, or a pattern picked out.
    Gathered,
}

/// What the folders above a desk say of the problem.
#[derive(Default, Clone)]
pub enum Context {
    #[default]
    Nothing,
    /// It holds where a file's own path names no problem.
    Likely(String),
    /// A problem's folder: a file that names another problem is in doubt.
    Folder(String),
    /// It holds whatever a file is called. It is a name, and need not be a known one.
    Given(String),
}

pub struct Divider<'a> {
    pub names: &'a Names,
    pub desks: Vec<AuthorFiles>,
}

impl Divider<'_> {
    /// `owner` is the author of the files that lie directly in the folder.
    pub fn divide(&mut self, items: Vec<Item>, owner: &str, context: &Context, is_top: bool) {
        let items = self.take_uploads(items, context);
        let is_named = items.iter().any(|it| it.mention == Mention::ByName);
        let (mut direct, folders) = by_first_folder(items);
        let is_cargo = direct.iter().any(|it| it.kind == Kind::CargoManifest);
        let is_project = direct
            .iter()
            .any(|it| it.is_runnable() && it.stem().trim_matches('_').eq_ignore_ascii_case("main"));

        for (folder, items) in folders {
            let name = folder_name(&folder);
            let reading = self.names.read(name, "");
            if let Some(depth) = download_depth(&items) {
                let context = self.context_of(name, context);
                self.divide(below(items, depth), name, &context, false);
            } else if is_cargo || self.is_owners_folder(name, &items, is_project) {
                direct.extend(items);
            } else if let Some(id) = reading
                .whole()
                .filter(|id| is_top && self.is_for(id, &items))
            {
                let context = match context {
                    Context::Given(_) => context.clone(),
                    _ => Context::Folder(id.into()),
                };
                self.divide(below(items, 1), owner, &context, false);
            } else {
                // As in `12100-mina`. A short number in a person's name means nothing.
                let context = match (context, reading.only()) {
                    (Context::Nothing, Some(id)) if id.len() > 2 => Context::Likely(id.into()),
                    _ => context.clone(),
                };
                self.add(name, below(items, 1), Origin::Own, context)
                    .is_one_of_many = true;
            }
        }
        let origin = match context {
            Context::Nothing => Origin::Own,
            _ if is_named || is_cargo => Origin::Own,
            _ => Origin::Shared,
        };
        self.add(owner, direct, origin, context.clone());
    }

    pub fn divide_by(
        &mut self,
        pattern: &Pattern,
        items: Vec<Item>,
        context: &Context,
        found: &mut Discovery,
    ) {
        let mut desks = BTreeMap::<_, AuthorFiles>::new();
        for mut item in items {
            let Some(matched) = pattern.apply(&item.parts) else {
                if item.is_runnable() && item.mention != Mention::Beside {
                    found.skip(&item.path, "does not match --pattern");
                }
                continue;
            };
            let key = (matched.author.clone(), matched.problem.clone());
            item.parts.splice(
                ..pattern.depth,
                [matched.rest].into_iter().filter(|it| !it.is_empty()),
            );
            let desk = desks.entry(key).or_insert_with(|| AuthorFiles {
                author: matched.author,
                origin: Origin::Gathered,
                context: match (context, matched.problem) {
                    (Context::Given(_), _) | (_, None) => context.clone(),
                    (_, Some(name)) => Context::Given(name),
                },
                ..AuthorFiles::default()
            });
            if item.parts.is_empty() {
                item.parts.push("main".into());
            }
            desk.items.push(item);
        }
        self.desks.extend(desks.into_values());
    }

    /// The context inside a folder of that name.
    pub fn context_of(&self, name: &str, outer: &Context) -> Context {
        match (outer, self.names.read(name, "").whole()) {
            (Context::Given(_), _) | (_, None) => outer.clone(),
            (_, Some(id)) => Context::Likely(id.into()),
        }
    }

    /// Whether all of a zip lies in one folder that is the class and no author. People mostly zip
    /// a folder, and not its contents.
    pub fn is_wrapped(&self, items: &[Item], zip_name: &str, has_problem: bool) -> bool {
        let [(folder, first)] = entries(items, 0)[..] else {
            return false;
        };
        let is_problem = |name: &str| !self.names.read(folder_name(name), "").ids.is_empty();
        let person = |item: &'_ Item| {
            let at = if item.parts.len() > 2 && is_problem(&item.parts[1]) {
                2
            } else {
                1
            };
            let is_file = at + 1 == item.parts.len();
            let name = if is_file {
                item.stem()
            } else {
                item.parts.get(at)?
            };
            let is_plain = !is_problem(name) && !is_project_part(name) && !words::is_generic(name);
            (is_plain && (!is_file || has_problem || at == 2)).then(|| name.to_owned())
        };
        let mut people = items.iter().filter(|it| has_main(it)).filter_map(person);
        let is_named_so = folder == zip_name || folder.eq_ignore_ascii_case("submissions");
        first.parts.len() > 1
            && (is_named_so || people.next().is_some_and(|one| people.any(|it| it != one)))
    }

    /// Makes desks of what a platform named, and returns the rest.
    fn take_uploads(&mut self, items: Vec<Item>, context: &Context) -> Vec<Item> {
        let is_problem = |name: &str| self.names.read(name, "").is_whole;
        let uploads = platform::uploads(&entries(&items, 0), 1, is_problem);
        let (mut desks, mut rest) = (BTreeMap::<_, AuthorFiles>::new(), Vec::new());
        for mut item in items {
            let Some(upload) = uploads.get(&item.parts[0]) else {
                rest.push(item);
                continue;
            };
            if !upload.file.is_empty() {
                item.parts[0].clone_from(&upload.file);
            } else if item.parts.len() > 1 {
                item.parts.remove(0);
            } else {
                // The platform's own note, which shows that something was handed in.
                item.parts[0] = "notes.txt".into();
            }
            item.saved.insert(0, upload.serial);
            let desk = desks
                .entry((&upload.author, upload.attempt))
                .or_insert_with(|| AuthorFiles {
                    author: upload.author.clone(),
                    origin: Origin::Gathered,
                    context: self.context_of(&upload.assignment, context),
                    ..AuthorFiles::default()
                });
            desk.late |= upload.late;
            if matches!(item.kind, Kind::Other) && item.name() == crate::language::CARGO_MANIFEST {
                item.kind = Kind::CargoManifest;
            }
            desk.items.push(item);
        }
        self.desks.extend(desks.into_values());
        rest
    }

    /// Whether a folder is part of one person's project or repository, and so names no author.
    fn is_owners_folder(&self, name: &str, items: &[Item], is_project: bool) -> bool {
        let language: String = name
            .to_lowercase()
            .chars()
            .filter(|it| it.is_alphabetic() || *it == '+')
            .collect();
        let is_hub = HUB_SITES.contains(&name)
            || HUB_LANGUAGES.contains(&&*language)
                && items.iter().all(|it| HUB_SITES.contains(&&*it.parts[1]));
        is_hub || PROJECT_FOLDERS.contains(&name) || is_project && !items.iter().any(has_main)
    }

    /// Whether a folder that is named like a problem is that problem's, and not that of a student
    /// who goes by a number.
    fn is_for(&self, id: &str, items: &[Item]) -> bool {
        let runnable = items.iter().filter(|it| it.is_runnable());
        let named: Vec<_> = runnable
            .map(|it| self.names.read(it.stem(), "").whole())
            .collect();
        let others = named.iter().flatten().filter(|other| **other != id).count();
        others * 2 < named.len().max(1) && (id.len() > 2 || named.contains(&None))
    }

    fn add(
        &mut self,
        author: &str,
        items: Vec<Item>,
        origin: Origin,
        context: Context,
    ) -> &mut AuthorFiles {
        let at = self.desks.len();
        self.desks.push(AuthorFiles {
            author: Author {
                name: author.into(),
                id: None,
            },
            items,
            origin,
            context,
            ..AuthorFiles::default()
        });
        &mut self.desks[at]
    }
}

fn has_main(item: &Item) -> bool {
    item.is_runnable() && imports::outline(item).is_none_or(|it| it.has_main)
}

pub fn is_project_part(name: &str) -> bool {
    PROJECT_FOLDERS.contains(&name) || HUB_SITES.contains(&name)
}

/// How many folders deep a platform's download starts, if these files are one.
fn download_depth(items: &[Item]) -> Option<usize> {
    for depth in 1.. {
        let entries = entries(items, depth);
        if platform::uploads(&entries, 2, |_| false).len() * 2 > entries.len() {
            return Some(depth);
        }
        if entries.len() != 1 || items.iter().any(|it| it.parts.len() <= depth + 1) {
            break;
        }
    }
    None
}

/// The names at one depth, each with a file that has it.
fn entries(items: &[Item], depth: usize) -> Vec<(&str, &Item)> {
    let named = items
        .iter()
        .filter_map(|item| Some((&**item.parts.get(depth)?, item)));
    named.collect::<BTreeMap<_, _>>().into_iter().collect()
}

fn by_first_folder(items: Vec<Item>) -> (Vec<Item>, BTreeMap<String, Vec<Item>>) {
    let (mut direct, mut folders) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for item in items {
        match item.parts.len() {
            1 => direct.push(item),
            _ => folders.entry(item.parts[0].clone()).or_default().push(item),
        }
    }
    (direct, folders)
}

pub fn below(mut items: Vec<Item>, depth: usize) -> Vec<Item> {
    items
        .iter_mut()
        .for_each(|item| drop(item.parts.drain(..depth)));
    items
}
