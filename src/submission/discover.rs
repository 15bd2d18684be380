//! Takes the paths that the user gave through every step, to one ordered list of submissions.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::archive::Unpacker;
use super::choose::choose;
use super::expected::identity;
use super::item::{Discovery, Item, Kind, Mention, folder_name, part};
use super::listing::Lister;
use super::naming::Names;
use super::owners::{self, AuthorFiles, Context, Divider, Origin};
use super::pattern::Pattern;
use super::platform;
use crate::files::natural_order;
use crate::language::Languages;
use crate::model::Content;

pub struct Search<'a> {
    pub languages: &'a Languages,
    pub names: &'a Names,
    /// The problem that every submission is for, whatever its name.
    pub problem: Option<&'a str>,
    pub pattern: Option<&'a Pattern>,
    pub problems_folder: &'a Path,
}

impl Search<'_> {
    pub fn run(&self, paths: &[PathBuf]) -> Discovery {
        let mut found = Discovery::default();
        let mut lister = Lister {
            languages: self.languages,
            problems_folder: self.problems_folder.canonicalize().ok(),
            unpacker: Unpacker::new(self.languages),
        };
        let mut divider = Divider {
            names: self.names,
            desks: Vec::new(),
        };
        let mut lone_files = BTreeMap::<&Path, Vec<&Path>>::new();
        for path in paths {
            match path.metadata() {
                Err(error) => found.cannot_read(path, &error),
                Ok(file) if file.is_dir() => {
                    let items = lister.folder(path, &mut found);
                    self.divide(path, false, items, &mut divider, &mut found);
                }
                Ok(file) if Kind::by_name(&part(path), self.languages) == Kind::Zip => {
                    let zip = lister.item(path, 0, &file, Mention::ByName);
                    let items = lister.unpacker.given(&zip, &mut found);
                    self.divide(path, true, items, &mut divider, &mut found);
                }
                Ok(_) => lone_files
                    .entry(path.parent().unwrap_or(path))
                    .or_default()
                    .push(path),
            }
        }
        for (folder, files) in lone_files {
            let items = lister.files(folder, &files, &mut found);
            self.divide(folder, false, items, &mut divider, &mut found);
        }

        for mut desk in divider.desks {
            drop_unsafe_files(&mut desk, lister.problems_folder.as_deref(), &mut found);
            desk.items
                .sort_by(|left, right| natural_order(&left.path, &right.path));
            choose(&desk, self.names, &mut found);
        }
        in_order_and_once(&mut found);
        found
    }

    fn divide(
        &self,
        root: &Path,
        is_zip: bool,
        mut items: Vec<Item>,
        divider: &mut Divider,
        found: &mut Discovery,
    ) {
        let real = root
            .join(if is_zip { "" } else { "." })
            .components()
            .collect::<PathBuf>();
        let real = if is_zip || real.file_name().is_some() {
            identity(&real)
        } else {
            real.canonicalize().unwrap_or(real)
        };
        // From the path itself upward.
        let mut names: Vec<_> = real.iter().rev().take(3).map(part).collect();
        let own_name = names.first().cloned().unwrap_or_default();
        let is_lone = items.iter().any(|it| it.mention == Mention::ByName);
        if is_zip
            && self.pattern.is_none()
            && divider.is_wrapped(&items, folder_name(&own_name), self.problem.is_some())
        {
            names.insert(0, items[0].parts[0].clone());
            items = owners::below(items, 1);
        } else if let Some(first) = items.first().filter(|_| self.pattern.is_none())
            && (owners::is_project_part(&own_name) && !is_lone
                || !platform::uploads(&[(&own_name, first)], 1, |_| false).is_empty())
        {
            // It is read as a part of the folder above: a project's, or a download that a shell's
            // `*` took apart.
            items
                .iter_mut()
                .for_each(|item| item.parts.insert(0, own_name.clone()));
            names.remove(0);
        }

        let mut names = names.iter().map(|it| folder_name(it));
        let nearest = names
            .clone()
            .find(|it| !owners::is_project_part(it))
            .unwrap_or_default();
        let given = self
            .problem
            .map_or(Context::Nothing, |id| Context::Given(id.into()));
        let context = divider.context_of(nearest, &given);
        // `mina/12100` is hers, but a lone file's author is its folder, whatever that is called.
        let owner = names
            .find(|it| is_lone || !self.names.read(it, "").is_whole)
            .unwrap_or_default();
        match self.pattern {
            Some(pattern) => divider.divide_by(pattern, items, &context, found),
            None => divider.divide(items, owner, &context, true),
        }
    }
}

/// A link must stay in its author's own folder, and a named pipe would never end.
fn drop_unsafe_files(desk: &mut AuthorFiles, problems: Option<&Path>, found: &mut Discovery) {
    let has_home = desk.origin == Origin::Own;
    desk.items.retain(|item| {
        let Some(Content::File(path)) = &item.content else {
            return true;
        };
        let stays_home = || {
            let home = item
                .ancestor(item.parts.len())
                .join(".")
                .canonicalize()
                .ok()?;
            let target = path.canonicalize().ok()?;
            let is_secret =
                problems.is_some_and(|it| target.starts_with(it) && !home.starts_with(it));
            Some(has_home && target.starts_with(home) && !is_secret)
        };
        if item.is_link && stays_home() != Some(true) {
            found.skip_work_of(
                desk.author.clone(),
                path,
                "is a link that leads out of its author's folder, or nowhere",
            );
            return false;
        }
        let is_plain = path.is_file();
        if !is_plain && !path.is_dir() && (item.is_runnable() || item.mention == Mention::ByName) {
            found.skip(path, "is not a regular file");
        }
        // What a link to a zip leads to is listed under its own name.
        is_plain && item.kind != Kind::Zip
    });
}

/// Paths may overlap, and a file is graded once.
fn in_order_and_once(found: &mut Discovery) {
    let mut seen = HashSet::new();
    found
        .submissions
        .retain(|it| seen.insert(identity(&it.source.files[0].path)));
    found
        .submissions
        .sort_by(|left, right| natural_order(&left.source.path, &right.source.path));
    found
        .skipped
        .retain(|it| seen.insert(identity(it.path.as_ref())));
    found
        .skipped
        .sort_by(|left, right| natural_order(&left.path, &right.path));
}
