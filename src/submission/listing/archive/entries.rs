//! Decides from their headers alone which entries of an archive are listed, and which are skipped.

use std::collections::HashSet;

use super::reader::{EntryHeader, EntryType};
use crate::language::{Languages, MAX_SOURCE_BYTES};
use crate::model::MIB;
use crate::submission::discovery::Discovery;
use crate::submission::listing::found_file::{
    FileKind, FoundAs, FoundFile, is_junk_name, normalize_name,
};
use crate::submission::listing::{MAX_DEPTH, is_tool_folder};

/// A file in an archive that has not been unpacked yet.
pub struct Entry {
    pub header: EntryHeader,
    pub file: FoundFile,
    /// How many bytes of the budget unpacking it takes. For `FileKind::Other` this is 0, because
    /// most such files are never unpacked.
    pub cost: u64,
}

/// Lists the files of `archive`, except junk and tools' folders. An entry that is unsafe or too
/// large is listed as [`FileKind::Unreadable`].
pub fn list_entries(
    mut headers: Vec<EntryHeader>,
    archive: &FoundFile,
    languages: &Languages,
    discovery: &mut Discovery,
) -> Vec<Entry> {
    headers.retain(|header| {
        let name = &header.name;
        let is_junk = !name.leads_out && name.components.iter().any(|name| is_junk_name(name));
        !name.components.is_empty() && !is_junk
    });
    let all_names: HashSet<_> = headers
        .iter()
        .map(|header| normalized_components(header).join("/"))
        .collect();

    let mut entries = Vec::new();
    for header in headers {
        let mut components = normalized_components(&header);
        let mut file = describe(&header, &components, archive, languages);
        if header.name.leads_out {
            let reason = "has a name that leads out of its archive";
            // In a class's archive, such a name does not show whose the file is.
            if archive.components.is_empty() {
                discovery.skip(&file.path, reason);
                continue;
            }
            file.components = archive.components.clone();
            file.components.extend(components.pop());
            file = file.into_unreadable(reason);
        } else if file.components.len() > MAX_DEPTH {
            file.components.truncate(MAX_DEPTH);
            file.kind = FileKind::Unreadable {
                reason: format!(
                    "is more than {MAX_DEPTH} folders deep, which is the limit; move it to a higher folder"
                ),
            };
        } else if is_in_tools_folder(&components, &all_names) {
            continue;
        } else if let Some(reason) = refusal(&header, &file.kind) {
            file = file.into_unreadable(reason);
        }
        let cost = match file.kind {
            FileKind::Other | FileKind::Unreadable { .. } => 0,
            // An inner archive is not kept, so only the bytes that it gains by decompression count.
            FileKind::Archive(_) => header.size.saturating_sub(header.stored_size),
            _ => header.size,
        };
        entries.push(Entry { header, file, cost });
    }
    entries
}

fn normalized_components(header: &EntryHeader) -> Vec<String> {
    header.name.components.iter().map(normalize_name).collect()
}

fn describe(
    header: &EntryHeader,
    components: &[String],
    archive: &FoundFile,
    languages: &Languages,
) -> FoundFile {
    let mut path = archive.path.clone();
    path.extend(&header.name.components);
    FoundFile {
        path,
        components: [&archive.components[..], components].concat(),
        kind: FileKind::from_name(&components[components.len() - 1], languages),
        content: None,
        timestamps: [&archive.timestamps[..], &[header.timestamp]].concat(),
        is_link: false,
        found_as: FoundAs::Descendant,
    }
}

/// Returns why an entry that may be work cannot be unpacked.
fn refusal(header: &EntryHeader, kind: &FileKind) -> Option<String> {
    match header.entry_type {
        EntryType::Encrypted => {
            Some("is protected by a password; ask for an archive without one".into())
        }
        _ if *kind == FileKind::Other => None,
        EntryType::Link => Some("is a link, and links in an archive are not followed".into()),
        EntryType::Special => Some("is not a regular file".into()),
        EntryType::File if matches!(kind, FileKind::Archive(_)) => None,
        EntryType::File => (header.size > MAX_SOURCE_BYTES).then(|| {
            format!(
                "is larger than {} MiB, the limit for a file in an archive",
                MAX_SOURCE_BYTES / MIB
            )
        }),
    }
}

/// Whether any folder above an entry is a tool's. `all_names` has the name of every file in the
/// archive, and is used in place of the file system.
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
