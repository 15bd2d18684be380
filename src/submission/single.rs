//! Reads one program that is known to be one, such as a problem's checker or a known solution.

use std::path::Path;

use super::archive::Unpacker;
use super::item::{Discovery, Item, Kind, Mention};
use super::listing::Lister;
use super::programs::{self, EntryRank, Standing};
use super::words;
use crate::files::natural_order;
use crate::language::Languages;
use crate::model::Source;

/// The program that is the file or folder `path`, starting in the file or class `entry` if that
/// is given. The error completes a sentence about the path.
pub fn program_at(
    path: &Path,
    entry: Option<&str>,
    languages: &Languages,
) -> Result<Source, String> {
    let lister = &mut Lister {
        languages,
        problems_folder: None,
        unpacker: Unpacker::new(languages),
    };
    let mut found = Discovery::default();
    let mut items = match path.parent().filter(|_| !path.is_dir()) {
        Some(folder) => lister.files(folder, &[path], &mut found),
        None => lister.folder(path, &mut found),
    };
    if let Some(error) = found.errors.pop() {
        return Err(error);
    }
    // Beside a lone file lie other programs, so only headers are its to use.
    items.retain(|it| it.mention != Mention::Beside || it.kind == Kind::Header);
    items.sort_by(|left, right| natural_order(&left.path, &right.path));

    let is_entry = |item: &Item| match entry {
        Some(entry) => item.name() == entry || entry.rsplit('.').next() == Some(item.stem()),
        None => words::is_generic(item.stem()),
    };
    let standing = |item: &Item| Standing {
        billing: if is_entry(item) {
            EntryRank::Headline
        } else {
            EntryRank::Plain
        },
        is_signed: false,
    };
    let rank = |it: &programs::Program| {
        let start = &items[it.files[0].0];
        (
            start.kind == Kind::Executable,
            !it.has_main,
            !is_entry(start),
        )
    };
    let best = programs::group(&items, standing)
        .into_iter()
        .min_by_key(rank);
    Ok(best.ok_or("is in no known language")?.source(&items, path))
}
