//! Lists a zip's files from its central directory, without decompressing anything.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use zip::ZipArchive;

use super::error::UnpackError;
use crate::files::is_junk_file;
use crate::language::{Languages, MAX_SOURCE_BYTES};
use crate::model::MIB;
use crate::submission::discovery::Discovery;
use crate::submission::listing::{
    FileKind, FoundAs, FoundFile, MAX_DEPTH, is_tool_folder, normalize_name,
};

/// A file in a zip that has not been unpacked yet.
pub struct ZipEntry {
    /// The entry's position in the zip's directory.
    pub index: usize,
    pub file: FoundFile,
    /// The uncompressed size that the directory states.
    pub size: u64,
    /// How many bytes of the budget unpacking it takes. For `FileKind::Other` this is 0, because
    /// most such files are never unpacked.
    pub cost: u64,
}

/// Where an entry lies.
struct EntryPath {
    /// The entry's position in the zip's directory.
    index: usize,
    /// The zip's own path, followed by the entry's name.
    full_path: PathBuf,
    /// The normalised components of the entry's name.
    components: Vec<String>,
}

/// Lists the files in `zip`, which was opened from `archive`, except junk and tools' folders.
/// Entries that are unsafe or too large are recorded as skipped.
pub fn list_entries(
    zip: &ZipArchive<impl Read + Seek>,
    archive: &FoundFile,
    languages: &Languages,
    discovery: &mut Discovery,
) -> Result<Vec<ZipEntry>, UnpackError> {
    let paths = list_safe_paths(zip, archive, discovery)?;
    let all_names: HashSet<_> = paths.iter().map(|path| path.components.join("/")).collect();

    let mut entries = Vec::new();
    for EntryPath {
        index,
        full_path,
        components,
    } in paths
    {
        if is_in_tools_folder(&components, &all_names) {
            continue;
        }
        let header = zip.by_index_data(index)?;
        let kind = FileKind::from_name(&components[components.len() - 1], languages);
        let size = header.size();
        let cost = if kind == FileKind::Other {
            0
        } else if header.is_symlink() {
            discovery.skip(&full_path, "is a link, and links in a zip are not followed");
            continue;
        } else if kind == FileKind::Zip {
            // An inner zip is not kept, so only the bytes that it gains by decompression count.
            size.saturating_sub(header.compressed_size())
        } else if size > MAX_SOURCE_BYTES {
            let reason = format!("is larger than {} MiB, the limit", MAX_SOURCE_BYTES / MIB);
            discovery.skip(&full_path, reason);
            continue;
        } else {
            size
        };
        // Timestamps are only compared, so the MS-DOS date and time need no conversion.
        let modified = header.last_modified().unwrap_or_default();
        let timestamp = i64::from(modified.datepart()) << 16 | i64::from(modified.timepart());
        let file = FoundFile {
            path: full_path,
            components: [&archive.components[..], &components].concat(),
            kind,
            content: None,
            timestamps: [&archive.timestamps[..], &[timestamp]].concat(),
            is_link: false,
            found_as: FoundAs::Descendant,
        };
        entries.push(ZipEntry {
            index,
            file,
            size,
            cost,
        });
    }
    Ok(entries)
}

/// Returns the path of every file that is not junk. A name that leads out of the zip or lies too
/// deep is recorded as skipped.
fn list_safe_paths(
    zip: &ZipArchive<impl Read + Seek>,
    archive: &FoundFile,
    discovery: &mut Discovery,
) -> Result<Vec<EntryPath>, UnpackError> {
    let mut paths = Vec::new();
    for index in 0..zip.len() {
        let header = zip.by_index_data(index)?;
        // The raw bytes are used because macOS writes UTF-8 names without marking them as such.
        let raw_name = header.name_raw();
        let names = split_entry_name(raw_name);
        if header.is_dir() || names.is_empty() {
            continue;
        }
        let mut full_path = archive.path.clone();
        full_path.extend(&names);
        if raw_name.starts_with(b"/") || names.contains(&OsStr::new("..")) {
            discovery.skip(&full_path, "has a name that leads out of its zip");
        } else if archive.components.len() + names.len() > MAX_DEPTH {
            let reason = format!("lies more than {MAX_DEPTH} folders deep, the limit");
            discovery.skip(&full_path, reason);
        } else if !names.iter().any(|name| is_junk_file(name)) {
            paths.push(EntryPath {
                index,
                full_path,
                components: names.into_iter().map(normalize_name).collect(),
            });
        }
    }
    Ok(paths)
}

/// Splits an entry's name into components. Old Windows tools separate them with `\`.
fn split_entry_name(raw_name: &[u8]) -> Vec<&OsStr> {
    raw_name
        .split(|byte| matches!(byte, b'/' | b'\\'))
        .map(OsStr::from_bytes)
        .filter(|name| !name.is_empty() && *name != ".")
        .collect()
}

/// Whether any folder above an entry is a tool's. `all_names` has the name of every file in the
/// zip, and stands in for the file system.
fn is_in_tools_folder(components: &[String], all_names: &HashSet<String>) -> bool {
    (1..components.len()).any(|depth| {
        let exists = |relative: &str| {
            let (folder, name) = match relative.strip_prefix("../") {
                Some(name) => (&components[..depth - 1], name),
                None => (&components[..depth], relative),
            };
            all_names.contains(&[folder, &[name.to_owned()]].concat().join("/"))
        };
        is_tool_folder(&components[depth - 1], exists)
    })
}
