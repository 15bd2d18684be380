//! Turns the programs on one desk into submissions. Whatever else may be someone's work is listed
//! as skipped, and the rest is passed over.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::item::{Discovery, Item, Kind, Mention, folder_name};
use super::naming::Names;
use super::owners::{AuthorFiles, Context, HUB_SITES, Origin};
use super::programs::{self, EntryRank, Program, Standing};
use super::words;
use crate::files::extension;
use crate::model::{Author, Source, Submission};

/// Someone's work, which must not pass unnoticed although it cannot be graded.
const OTHER_WORK: [&str; 16] = [
    "ts", "cs", "rb", "swift", "scala", "hs", "ml", "pas", "php", "lua", "ipynb", "zip", "7z",
    "rar", "tar", "gz",
];
/// What is found beside a solution, and never in place of one.
const COMPANIONS: [&str; 14] = [
    "md", "in", "out", "ans", "o", "toml", "json", "cfg", "xml", "iml", "yml", "yaml", "png", "svg",
];
const COMPANION_NAMES: [&str; 7] = [
    "readme",
    "license",
    "makefile",
    "input",
    "output",
    "notes",
    "requirements",
];
/// Sources that are part of a project's frame.
const FRAME: [&str; 5] = [
    "__init__.py",
    "package-info.java",
    "module-info.java",
    "build.rs",
    "setup.py",
];
/// Mostly these hold what tools made, but a person may keep work in one.
const SIDE_FOLDERS: [&str; 12] = [
    "build", "out", "bin", "obj", "dist", "target", "debug", "release", "test", "tests", "benches",
    "examples",
];

pub fn choose(desk: &AuthorFiles, names: &Names, found: &mut Discovery) {
    let chooser = Chooser { desk, names };
    let before = (found.submissions.len(), found.skipped.len());
    let mut programs = programs::group(&desk.items, |item| chooser.standing(item));
    programs.sort_by_key(|it| chooser.doubt(it));
    let starts: Vec<_> = programs
        .iter()
        .map(|it| &desk.items[it.files[0].0])
        .collect();
    let mut programs_under = HashMap::<&[String], usize>::new();
    for (start, _) in starts
        .iter()
        .zip(&programs)
        .filter(|it| chooser.doubt(it.1) == Doubt::None)
    {
        (0..start.parts.len())
            .for_each(|end| *programs_under.entry(&start.parts[..end]).or_default() += 1);
    }

    // Who has handed in something for which problem, and in which folders.
    let mut covered = HashMap::<(String, &str), HashSet<&[String]>>::new();
    for (program, start) in programs.iter().zip(starts) {
        let (author, doubt) = (chooser.author_of(start), chooser.doubt(program));
        let (problem, named_by) = match chooser.problem_of(start) {
            Ok(named) => named,
            Err(_) if doubt >= Doubt::Compiled && !covered.is_empty() => continue,
            Err(reason) => {
                found.skip_work_of(author, &start.path, reason);
                continue;
            }
        };
        let folders = covered.entry((author.name.clone(), problem)).or_default();
        let is_headline = named_by == Some(start.parts.len() - 1);
        match doubt {
            _ if folders.is_empty() => {}
            Doubt::Compiled if folders.contains(start.folder()) || !is_headline => continue,
            Doubt::Aside => continue,
            Doubt::NoMain if !is_headline => {
                found.skip_work_of(
                    author,
                    &start.path,
                    "has no main, and no program beside it uses it",
                );
                continue;
            }
            _ => {}
        }
        folders.extend((start.kind != Kind::Executable).then_some(start.folder()));
        let is_alone_in = |depth: usize| programs_under.get(&start.parts[..depth]) == Some(&1);
        found.submissions.push(Submission {
            source: chooser.source(program, named_by, is_alone_in),
            author,
            late: desk.late,
            problem: problem.to_owned(),
            handed_in: (program
                .files
                .iter()
                .map(|it| &desk.items[it.0].saved)
                .max()
                .cloned())
            .unwrap_or_default(),
        });
    }

    for item in desk
        .items
        .iter()
        .filter(|it| !it.is_runnable() && it.mention != Mention::Beside)
    {
        // One line is enough for each problem that is left without a program.
        let is_in_place_of_source = |problem| {
            covered
                .insert((chooser.author_of(item).name, problem), HashSet::new())
                .is_none()
        };
        let is_lost = item.mention == Mention::ByName && item.kind != Kind::Header
            || OTHER_WORK.contains(&&*extension(item.name()))
            || chooser.may_be_work(item)
                && chooser
                    .problem_of(item)
                    .map(|it| it.0)
                    .is_ok_and(is_in_place_of_source);
        if is_lost {
            found.skip_work_of(chooser.author_of(item), &item.path, why_unusable(item));
        }
    }
    let left_no_trace = before == (found.submissions.len(), found.skipped.len());
    let is_telling = |it: &&Item| {
        desk.origin == Origin::Gathered || desk.is_one_of_many && chooser.may_be_work(it)
    };
    if let Some(first) = desk.items.iter().find(is_telling).filter(|_| left_no_trace) {
        found.skip_work_of(
            desk.author.clone(),
            &first.path,
            format!("is no program, and {} handed in none", desk.author.name),
        );
    }
}

fn why_unusable(item: &Item) -> &'static str {
    match &*extension(item.name()) {
        "7z" | "rar" | "tar" | "gz" => "is an archive, but no zip; unpack it",
        "txt" if item.stem().contains('.') => {
            "is in no known language; if it is a source, take .txt off its name"
        }
        _ => "is in no known language, and is no Linux executable",
    }
}

/// Why a program may not be meant for grading. A doubtful one counts only for want of a better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Doubt {
    None,
    NoMain,
    /// It may be what the source beside it was once compiled to, or a script that builds it.
    Compiled,
    /// It lies among build products or tests.
    Aside,
}

struct Chooser<'a> {
    desk: &'a AuthorFiles,
    names: &'a Names,
}

impl<'a> Chooser<'a> {
    fn standing(&self, item: &Item) -> Standing {
        let names_problem = || {
            !self
                .names
                .read(item.stem(), &self.desk.author.name)
                .ids
                .is_empty()
        };
        let billing = match item.stem().trim_matches('_') {
            _ if !item.is_runnable() => EntryRank::Plain,
            _ if self.is_aside(item) => EntryRank::Aside,
            stem if stem.eq_ignore_ascii_case("main") || stem == "index" || names_problem() => {
                EntryRank::Headline
            }
            stem if words::is_generic(stem) => EntryRank::Generic,
            _ => EntryRank::Plain,
        };
        Standing {
            billing,
            is_signed: self.is_named_after_author(item),
        }
    }

    fn is_aside(&self, item: &Item) -> bool {
        let (folders, words) = (item.folder(), words::split(item.stem()));
        let is_side = |(at, name): (usize, &String)| {
            SIDE_FOLDERS.contains(&&*name.to_lowercase())
                && !(name == "bin" && folders[..at].ends_with(&["src".into()]))
        };
        let is_test = words.len() > 1
            && [words.first(), words.last()]
                .into_iter()
                .flatten()
                .any(|it| it.text == "test");
        item.mention != Mention::ByName
            && (is_test || FRAME.contains(&item.name()) || folders.iter().enumerate().any(is_side))
    }

    fn is_named_after_author(&self, item: &Item) -> bool {
        self.desk.origin == Origin::Shared
            && item.parts.len() == 1
            && !words::is_generic(item.stem())
            && !self.names.read(item.stem(), "").is_whole
            && item.name() != "a.out"
    }

    fn author_of(&self, item: &Item) -> Author {
        match self.is_named_after_author(item) {
            true => Author {
                name: item.stem().into(),
                id: None,
            },
            false => self.desk.author.clone(),
        }
    }

    fn doubt(&self, program: &Program) -> Doubt {
        let start = &self.desk.items[program.files[0].0];
        match start.kind {
            _ if start.mention == Mention::ByName => Doubt::None,
            _ if self.is_aside(start) => Doubt::Aside,
            Kind::Executable => Doubt::Compiled,
            _ if program.has_main => Doubt::None,
            _ => Doubt::NoMain,
        }
    }

    /// With the index of the part of its path that named it, if one did.
    fn problem_of(&self, item: &Item) -> Result<(&'a str, Option<usize>), String> {
        const UNKNOWN: &str = "names no known problem";
        let (names, author) = (self.names, &self.desk.author.name);
        let known = |name: &str| Ok::<_, String>(names.resolve(&[name], "")?.ok_or(UNKNOWN)?.0);
        let mut path: Vec<_> = item.folder().iter().map(|it| folder_name(it)).collect();
        // A student's name or number is not read, unless it is all of another problem's.
        let is_silent =
            self.is_named_after_author(item) && matches!(self.desk.context, Context::Folder(_));
        path.push(if is_silent { "" } else { item.stem() });
        let own = names.resolve(&path, author);
        let is_given = matches!(self.desk.context, Context::Given(_));
        if let Some(other) = names
            .read(item.stem(), author)
            .stated_id
            .filter(|_| !is_given)
        {
            return Err(format!("is for {other}, which is no known problem"));
        }

        match (&self.desk.context, own) {
            (Context::Given(name), own) => Ok((known(name)?, own.ok().flatten().map(|it| it.1))),
            (Context::Folder(id), Ok(Some((other, _)))) if other != id => Ok((
                names
                    .resolve(&[&[&**id], &path[..]].concat(), author)?
                    .ok_or(UNKNOWN)?
                    .0,
                None,
            )),
            (_, Ok(Some((id, at)))) => {
                // Their numbers overlap with Baekjoon's.
                let is_other_site = path.iter().any(|it| HUB_SITES[1..].contains(it));
                match is_other_site && !path.iter().any(|it| names.has_title(it, id)) {
                    true => Err(format!(
                        "has the number of {id}, but is for another site's problem"
                    )),
                    false => Ok((id, Some(at))),
                }
            }
            (Context::Folder(id) | Context::Likely(id), Ok(None)) => Ok((known(id)?, None)),
            (Context::Nothing, Ok(None)) => Err(UNKNOWN.into()),
            (_, Err(reason)) => Err(reason),
        }
    }

    fn source(
        &self,
        program: &Program,
        named_by: Option<usize>,
        is_alone_in: impl Fn(usize) -> bool,
    ) -> Source {
        let (start, base) = (
            &self.desk.items[program.files[0].0],
            program.base(&self.desk.items),
        );
        // Several files go by their folder, if they have it to themselves.
        let depth = named_by.map_or(base, |at| at + 1);
        let has_folder = program.files.len() > 1
            && depth <= base
            && is_alone_in(depth)
            && start.mention == Mention::InFolder
            && (depth > 0
                || self.desk.origin != Origin::Gathered && !self.is_named_after_author(start));
        let path: &Path = if has_folder {
            start.ancestor(start.parts.len() - depth)
        } else {
            &start.path
        };

        program.source(&self.desk.items, path)
    }

    /// For a file that cannot be run.
    fn may_be_work(&self, item: &Item) -> bool {
        let ending = extension(item.name());
        let is_companion = COMPANIONS.contains(&&*ending)
            || words::split(item.stem())
                .first()
                .is_some_and(|it| COMPANION_NAMES.contains(&&*it.text));
        // A problem's folder may hold its statement too.
        let may_be_source = self.desk.origin != Origin::Shared || ["", "txt"].contains(&&*ending);
        item.kind == Kind::Other && !is_companion && may_be_source
    }
}
