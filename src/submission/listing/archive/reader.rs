//! What the unpacker needs from an archive, whatever its format.

use std::ffi::{OsStr, OsString};
use std::io::Read;
use std::os::unix::ffi::OsStrExt;

use super::budget::UnpackBudget;
use super::error::UnpackError;

/// An open archive whose entries can be read in any order.
pub trait ArchiveReader {
    /// Describes every entry but the folders, and counts the entries against `budget`.
    fn headers(&mut self, budget: &mut UnpackBudget) -> Result<Vec<EntryHeader>, UnpackError>;

    /// Returns the content of the entry whose header has this `index`.
    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, UnpackError>;
}

/// What an archive states about one entry.
#[derive(Clone)]
pub struct EntryHeader {
    pub index: usize,
    pub name: EntryName,
    pub entry_type: EntryType,
    pub size: u64,
    /// How many bytes the entry takes in the archive.
    pub stored_size: u64,
    /// A number that is greater for an entry that was modified later.
    pub timestamp: i64,
}

#[derive(Clone, Copy, PartialEq)]
pub enum EntryType {
    File,
    Encrypted,
    Link,
    /// A device, a named pipe or a sparse file.
    Special,
}

/// An entry's path within its archive.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryName {
    /// They are UTF-8, unless the name could not be decoded.
    pub components: Vec<OsString>,
    /// Whether the path is absolute or has a `..`.
    pub leads_out: bool,
}

impl EntryName {
    /// Splits a name in which only `/` separates folders.
    pub fn split(name: &[u8]) -> Self {
        let components: Vec<_> = name
            .split(|byte| *byte == b'/')
            .filter(|component| !matches!(component, [] | [b'.']))
            .map(|component| OsStr::from_bytes(component).to_owned())
            .collect();
        Self {
            leads_out: name.starts_with(b"/") || components.iter().any(|name| name == ".."),
            components,
        }
    }

    pub fn is_utf8(&self) -> bool {
        self.components.iter().all(|name| name.to_str().is_some())
    }
}
