//! Looks into zips. What is of use in them is copied end to end into one file without a name, so
//! no entry's name ever reaches the file system, and nothing is left behind however the run ends.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipError;

use super::item::{
    Discovery, Item, Kind, MAX_DEPTH, Mention, TELLING_BYTES, is_executable, is_tools_folder, part,
};
use crate::files::{extension, is_junk_file, text};
use crate::language::{Languages, MAX_SOURCE_BYTES};
use crate::model::{Content, MIB};

const MAX_NESTING: usize = 4;
const MAX_INNER_ZIP_BYTES: u64 = 512 * MIB;
/// Small files that a platform's download or a source may refer to.
const NOTES: [&str; 4] = ["txt", "json", "def", "md"];
const MAX_NOTE_BYTES: u64 = 64 << 10;

/// What may still be taken from a zip, and from all those inside it.
#[derive(Clone, Copy)]
struct UnpackBudget {
    entries: u64,
    bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// A zip that is given as a path may.
    Class,
    OneAuthor,
}

impl Holds {
    fn limit(self) -> UnpackBudget {
        match self {
            Self::Class => UnpackBudget {
                entries: 1_000_000,
                bytes: 1024 * MIB,
            },
            Self::OneAuthor => UnpackBudget {
                entries: 20_000,
                bytes: 128 * MIB,
            },
        }
    }
}

enum Trouble {
    /// The fault of whoever made the zip. The text follows its name.
    Refused(String),
    WorkFolder(io::Error),
}

impl From<ZipError> for Trouble {
    fn from(error: ZipError) -> Self {
        Self::Refused(format!(
            "cannot be unpacked ({error}); ask for a plain zip, or unpack it yourself"
        ))
    }
}

pub struct Unpacker<'a> {
    languages: &'a Languages,
    spool: Option<Arc<File>>,
}

struct ZipEntry {
    index: usize,
    item: Item,
    size: u64,
    /// What unpacking it takes from the room.
    cost: u64,
}

impl<'a> Unpacker<'a> {
    pub fn new(languages: &'a Languages) -> Self {
        let spool = None;
        Self { languages, spool }
    }

    /// A zip that the user named. If it cannot be read, the job is not done.
    pub fn given(&mut self, zip: &Item, found: &mut Discovery) -> Vec<Item> {
        self.open(zip, Holds::Class, found)
            .unwrap_or_else(|reason| {
                found
                    .errors
                    .push(format!("{} {reason}", zip.path.display()));
                Vec::new()
            })
    }

    /// A zip that was found in a folder.
    pub fn found(&mut self, zip: &Item, found: &mut Discovery) -> Vec<Item> {
        self.open(zip, Holds::OneAuthor, found)
            .unwrap_or_else(|reason| {
                found.skip(&zip.path, reason);
                Vec::new()
            })
    }

    fn open(
        &mut self,
        zip: &Item,
        holds: Holds,
        found: &mut Discovery,
    ) -> Result<Vec<Item>, String> {
        let mut room = holds.limit();
        let file = text::open(&zip.path).map_err(|error| found.cannot_read(&zip.path, &error));
        match file.map(|file| self.unpack(file, zip, 1, holds, &mut room, found)) {
            Ok(Ok(items)) => return Ok(items),
            Ok(Err(Trouble::Refused(reason))) => return Err(reason),
            Ok(Err(Trouble::WorkFolder(error))) => {
                let fault = crate::sandbox::work_folder_fault(&error);
                found
                    .errors
                    .push(format!("{}: {fault}", zip.path.display()));
            }
            Err(()) => {}
        }
        Ok(Vec::new())
    }

    fn unpack(
        &mut self,
        file: File,
        zip: &Item,
        nesting: usize,
        holds: Holds,
        room: &mut UnpackBudget,
        found: &mut Discovery,
    ) -> Result<Vec<Item>, Trouble> {
        let limit = holds.limit();
        let mut archive = ZipArchive::new(BufReader::new(file))?;
        let too_many = || {
            Trouble::Refused(format!(
                "has more than {} entries, the limit for it or the zip that holds it",
                limit.entries
            ))
        };
        room.entries = (room.entries.checked_sub(archive.len() as u64)).ok_or_else(too_many)?;
        let skipped_before = found.skipped.len();
        let mut entries = self.entries(&archive, zip, found)?;
        if entries.is_empty() && found.skipped.len() == skipped_before {
            return Err(Trouble::Refused("holds no files but litter".into()));
        }
        let total = entries
            .iter()
            .fold(0, |sum, it| it.cost.saturating_add(sum));
        // One author's large files must not cost the others their place, so in a class they go last.
        if holds == Holds::OneAuthor && total > room.bytes {
            return Err(too_large(limit));
        }
        entries.sort_by_key(|entry| entry.cost);

        let mut items = Vec::new();
        for entry in entries {
            let path = entry.item.path.clone();
            match self.take(&mut archive, entry, nesting, limit, room, found) {
                Ok(taken) => items.extend(taken),
                Err(Trouble::Refused(reason)) => found.skip(&path, reason),
                Err(other) => return Err(other),
            }
        }
        Ok(items)
    }

    /// The files that are not litter, as far as the zip's directory tells of them.
    fn entries(
        &self,
        archive: &ZipArchive<impl Read + Seek>,
        zip: &Item,
        found: &mut Discovery,
    ) -> Result<Vec<ZipEntry>, Trouble> {
        let mut listed = Vec::new();
        for index in 0..archive.len() {
            let entry = archive.by_index_data(index)?;
            // The bytes as they are: macOS writes UTF-8 without saying so, and old Windows `\`.
            let raw = entry.name_raw();
            let names = raw.split(|byte| b"/\\".contains(byte));
            let names: Vec<_> = (names.map(OsStr::from_bytes))
                .filter(|it| !it.is_empty() && *it != ".")
                .collect();
            let path = names
                .iter()
                .fold(zip.path.clone(), |path, name| path.join(name));
            if entry.is_dir() || names.is_empty() {
                continue;
            } else if raw.starts_with(b"/") || names.contains(&OsStr::new("..")) {
                found.skip(&path, "has a name that leads out of its zip");
            } else if zip.parts.len() + names.len() > MAX_DEPTH {
                found.skip(
                    &path,
                    format!("lies more than {MAX_DEPTH} folders deep, the limit"),
                );
            } else if !names.iter().any(|name| is_junk_file(name)) {
                listed.push((index, path, names.into_iter().map(part).collect::<Vec<_>>()));
            }
        }
        let all: HashSet<_> = listed.iter().map(|(.., parts)| parts.join("/")).collect();
        let is_in_tools_folder = |parts: &[String]| {
            (1..parts.len()).any(|end| {
                is_tools_folder(&parts[end - 1], |name| {
                    let (end, name) = name
                        .strip_prefix("../")
                        .map_or((end, name), |it| (end - 1, it));
                    all.contains(&[&parts[..end], &[name.to_owned()]].concat().join("/"))
                })
            })
        };

        let mut entries = Vec::new();
        for (index, path, parts) in listed.into_iter().filter(|it| !is_in_tools_folder(&it.2)) {
            let entry = archive.by_index_data(index)?;
            let kind = Kind::by_name(&parts[parts.len() - 1], self.languages);
            let (size, time) = (entry.size(), entry.last_modified().unwrap_or_default());
            let cost = match kind {
                Kind::Other => 0,
                _ if entry.is_symlink() => {
                    found.skip(&path, "is a link, and links in a zip are not followed");
                    continue;
                }
                // It is not kept, so only its growth counts.
                Kind::Zip => size.saturating_sub(entry.compressed_size()),
                _ if size > MAX_SOURCE_BYTES => {
                    found.skip(
                        &path,
                        format!("is larger than {} MiB, the limit", MAX_SOURCE_BYTES / MIB),
                    );
                    continue;
                }
                _ => size,
            };
            let time = i64::from(time.datepart()) << 16 | i64::from(time.timepart());
            let item = Item {
                path,
                parts: [&zip.parts[..], &parts].concat(),
                kind,
                content: None,
                saved: [&zip.saved[..], &[time]].concat(),
                is_link: false,
                mention: Mention::InFolder,
            };
            entries.push(ZipEntry {
                index,
                item,
                size,
                cost,
            });
        }
        Ok(entries)
    }

    fn take(
        &mut self,
        archive: &mut ZipArchive<impl Read + Seek>,
        ZipEntry {
            index,
            mut item,
            size,
            mut cost,
        }: ZipEntry,
        nesting: usize,
        limit: UnpackBudget,
        room: &mut UnpackBudget,
        found: &mut Discovery,
    ) -> Result<Vec<Item>, Trouble> {
        if item.kind == Kind::Other {
            let mut start = Vec::new();
            let _ = (archive.by_index(index))
                .map(|entry| entry.take(TELLING_BYTES).read_to_end(&mut start));
            let is_note = size <= MAX_NOTE_BYTES && NOTES.contains(&&*extension(item.name()));
            match is_executable(&start) {
                true => item.kind = Kind::Executable,
                false if is_note && !start.is_empty() => {}
                false => return Ok(vec![item]),
            }
            cost = size;
        }
        if item.kind == Kind::Zip && nesting == MAX_NESTING {
            return Err(Trouble::Refused(format!(
                "lies inside {MAX_NESTING} other zips, the limit"
            )));
        }
        if item.kind == Kind::Zip && size > MAX_INNER_ZIP_BYTES {
            let most = MAX_INNER_ZIP_BYTES / MIB;
            return Err(Trouble::Refused(format!(
                "is larger than {most} MiB, the limit for a zip in a zip"
            )));
        }
        room.bytes = room
            .bytes
            .checked_sub(cost)
            .ok_or_else(|| too_large(limit))?;
        let entry = archive.by_index(index)?;

        if item.kind == Kind::Zip {
            let inner = tempfile::tempfile().map_err(Trouble::WorkFolder)?;
            copy(entry, size, &inner)?;
            let most = Holds::OneAuthor.limit();
            let share = UnpackBudget {
                entries: room.entries.min(most.entries),
                bytes: room.bytes.min(most.bytes),
            };
            let mut left = share;
            let items = self.unpack(
                inner,
                &item,
                nesting + 1,
                Holds::OneAuthor,
                &mut left,
                found,
            );
            room.entries -= share.entries - left.entries;
            room.bytes -= share.bytes - left.bytes;
            return items;
        }
        let spool = match &self.spool {
            Some(spool) => spool,
            None => {
                (self.spool).insert(Arc::new(tempfile::tempfile().map_err(Trouble::WorkFolder)?))
            }
        };
        let start = (&**spool).stream_position().map_err(Trouble::WorkFolder)?;
        copy(entry, size, spool)?;
        item.content = Some(Content::Unpacked(Arc::clone(spool), start..start + size));
        Ok(vec![item])
    }
}

fn too_large(limit: UnpackBudget) -> Trouble {
    Trouble::Refused(format!(
        "takes a zip past {} MiB of unpacked programs, the limit",
        limit.bytes / MIB
    ))
}

/// Holds an entry to the `size` that the directory states, and tells its faults from the disk's.
fn copy(entry: impl Read, size: u64, mut to: &File) -> Result<(), Trouble> {
    let (mut entry, mut buffer) = (entry.take(size + 1), vec![0; 64 << 10]);
    loop {
        match entry.read(&mut buffer).map_err(ZipError::from)? {
            0 if entry.limit() == 1 => return Ok(()),
            0 => {
                return Err(
                    ZipError::InvalidArchive("an entry is not of its stated size".into()).into(),
                );
            }
            count => to
                .write_all(&buffer[..count])
                .map_err(Trouble::WorkFolder)?,
        }
    }
}
