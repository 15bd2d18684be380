//! Lists the files under a folder, passing over litter and looking into zips.

use std::collections::HashSet;
use std::fs::{self, Metadata};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::archive::Unpacker;
use super::item::{
    Discovery, Item, Kind, MAX_DEPTH, Mention, TELLING_BYTES, is_executable, is_tools_folder, part,
};
use crate::files::{content, is_junk_file};
use crate::language::Languages;
use crate::model::Content;

pub struct Lister<'a> {
    pub languages: &'a Languages,
    /// Not entered when it lies inside a folder that is searched.
    pub problems_folder: Option<PathBuf>,
    pub unpacker: Unpacker<'a>,
}

impl Lister<'_> {
    /// Links are listed and never followed, so no loop can form.
    pub fn folder(&mut self, root: &Path, found: &mut Discovery) -> Vec<Item> {
        let is_wanted = |entry: &DirEntry| {
            let path = entry.path();
            let is_foreign = || {
                is_tools_folder(&part(entry.file_name()), |inside| {
                    path.join(inside).exists()
                }) || path.canonicalize().ok() == self.problems_folder
            };
            !(is_junk_file(entry.file_name()) || entry.file_type().is_dir() && is_foreign())
        };
        let walk = WalkDir::new(root).min_depth(1).max_depth(MAX_DEPTH);
        let entries: Vec<_> =
            (walk.sort_by_file_name().into_iter().filter_entry(is_wanted)).collect();
        let mut items = Vec::new();
        for entry in entries {
            let described = entry.map(|entry| (entry.path().symlink_metadata(), entry));
            match described {
                Ok((Err(error), entry)) => found.cannot_read(entry.path(), &error),
                Ok((Ok(file), entry)) if file.is_dir() && entry.depth() == MAX_DEPTH => {
                    found.skip(
                        entry.path(),
                        format!("lies {MAX_DEPTH} folders deep, the limit"),
                    );
                }
                Ok((Ok(file), _)) if file.is_dir() => {}
                Ok((Ok(file), entry)) => {
                    let item = self.item(entry.path(), entry.depth(), &file, Mention::InFolder);
                    match item.kind {
                        Kind::Zip if file.is_file() => {
                            items.extend(self.unpacker.found(&item, found))
                        }
                        _ => items.push(item),
                    }
                }
                Err(error) => {
                    let cause = (error.io_error()).map_or(error.to_string(), ToString::to_string);
                    found.cannot_read(error.path().unwrap_or(root), &cause);
                }
            }
        }
        items
    }

    /// `files`, which lie in `folder`, with the sources beside them that they might use.
    pub fn files(&self, folder: &Path, files: &[&Path], found: &mut Discovery) -> Vec<Item> {
        let mut items = Vec::new();
        for path in files {
            match path.symlink_metadata() {
                Ok(file) => items.push(self.item(path, 1, &file, Mention::ByName)),
                Err(error) => found.cannot_read(path, &error),
            }
        }
        let named: HashSet<_> = files.iter().map(|it| it.file_name()).collect();
        let syntaxes: HashSet<_> = items.iter().filter_map(Item::syntax).collect();
        if syntaxes.is_empty() {
            return items;
        }
        for entry in fs::read_dir(folder.join("."))
            .into_iter()
            .flatten()
            .flatten()
        {
            let name = entry.file_name();
            let is_code = matches!(
                Kind::by_name(&part(&name), self.languages),
                Kind::Source { .. } | Kind::Header
            );
            if is_code
                && !named.contains(&Some(&*name))
                && !is_junk_file(&name)
                && let Some(file) = entry.metadata().ok().filter(Metadata::is_file)
            {
                let item = self.item(&folder.join(name), 1, &file, Mention::Beside);
                if item.syntax().is_some_and(|it| syntaxes.contains(&it)) {
                    items.push(item);
                }
            }
        }
        items
    }

    pub fn item(&self, path: &Path, depth: usize, file: &Metadata, mention: Mention) -> Item {
        let mut parts: Vec<_> = path.iter().rev().take(depth).map(part).collect();
        parts.reverse();
        let content = Content::File(path.to_owned());
        let runs =
            || content::read(&content, TELLING_BYTES).is_ok_and(|start| is_executable(&start));
        let kind = match Kind::by_name(parts.last().map_or("", |it| it), self.languages) {
            Kind::Other if runs() => Kind::Executable,
            kind => kind,
        };
        Item {
            path: path.to_owned(),
            parts,
            kind,
            content: Some(content),
            saved: vec![file.mtime()],
            is_link: file.is_symlink(),
            mention,
        }
    }
}
