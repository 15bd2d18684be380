//! Reads the tar format, with or without gzip.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use bstr::ByteSlice;
use flate2::read::MultiGzDecoder;

use super::budget::UnpackBudget;
use super::error::UnpackError;
use super::reader::{ArchiveReader, EntryHeader, EntryName, EntryType};
use super::spool::{copy_chunks, temporary_file};
use crate::model::MIB;
use crate::submission::listing::ZipEncoding;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// The most that one entry's headers may take, with its long name and extended attributes.
const MAX_HEADER_BYTES: u64 = 4 * MIB;
/// No file system gives a longer path.
const MAX_NAME_BYTES: usize = 4096;

pub struct TarReader {
    /// The tar itself, decompressed.
    tar: File,
    /// Where each entry's content lies in `tar`, by its index.
    contents: Vec<Range<u64>>,
    encoding: Option<ZipEncoding>,
}

impl TarReader {
    /// The first bytes decide whether the tar is compressed, because people often misname it.
    pub fn new(
        mut handle: File,
        encoding: Option<ZipEncoding>,
        budget: &mut UnpackBudget,
    ) -> Result<Self, UnpackError> {
        let mut magic = [0; 2];
        handle.read_exact_at(&mut magic, 0).map_err(damaged)?;
        handle.rewind().map_err(damaged)?;
        let tar = if magic == GZIP_MAGIC {
            decompress(handle, budget)?
        } else {
            handle
        };
        Ok(Self {
            tar,
            contents: Vec::new(),
            encoding,
        })
    }

    /// A tar does not state its encoding. Only Windows writes names that are not UTF-8.
    fn decode(&self, name: &[u8]) -> EntryName {
        if !name.is_utf8()
            && let Some(text) = self.encoding.and_then(|encoding| encoding.decode(name))
        {
            return EntryName::split(text.as_bytes());
        }
        EntryName::split(name)
    }
}

impl ArchiveReader for TarReader {
    fn headers(&mut self, budget: &mut UnpackBudget) -> Result<Vec<EntryHeader>, UnpackError> {
        let bytes_left = Cell::new(MAX_HEADER_BYTES);
        let mut archive = tar::Archive::new(HeaderSource {
            tar: &self.tar,
            bytes_left: &bytes_left,
        });
        // A later entry replaces an earlier one of the same name, as after `tar --update`.
        let mut by_name = BTreeMap::<EntryName, EntryHeader>::new();
        for entry in archive.entries_with_seek().map_err(damaged)? {
            bytes_left.set(MAX_HEADER_BYTES);
            let entry = entry.map_err(damaged)?;
            budget.spend_entries(1)?;
            let raw_name = entry.path_bytes();
            if raw_name.len() > MAX_NAME_BYTES {
                return Err(damaged(io::ErrorKind::InvalidFilename.into()));
            }
            let entry_type = match entry.header().entry_type() {
                _ if raw_name.ends_with(b"/") => continue,
                tar::EntryType::Directory | tar::EntryType::XGlobalHeader => continue,
                tar::EntryType::Regular | tar::EntryType::Continuous => EntryType::File,
                tar::EntryType::Link | tar::EntryType::Symlink => EntryType::Link,
                _ => EntryType::Special,
            };
            let name = self.decode(&raw_name);
            // A file that was packed twice is stored as a hard link to its first copy.
            if entry.header().entry_type().is_hard_link()
                && let Some(target) = entry.link_name_bytes()
                && let Some(mut copy) = by_name.get(&self.decode(&target)).cloned()
            {
                copy.name = name.clone();
                by_name.insert(name, copy);
                continue;
            }
            let modified = entry.header().mtime().unwrap_or_default();
            let header = EntryHeader {
                index: self.contents.len(),
                name: name.clone(),
                entry_type,
                size: entry.size(),
                stored_size: entry.size(),
                timestamp: modified.try_into().unwrap_or_default(),
            };
            let start = entry.raw_file_position();
            self.contents.push(start..start.saturating_add(header.size));
            by_name.insert(name, header);
        }
        Ok(by_name.into_values().collect())
    }

    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, UnpackError> {
        let Range { start, end } = self.contents[index];
        self.tar.seek(SeekFrom::Start(start)).map_err(damaged)?;
        Ok(Box::new((&self.tar).take(end - start)))
    }
}

/// Decompresses a whole tar to a temporary file, which also verifies its checksum.
fn decompress(compressed: File, budget: &mut UnpackBudget) -> Result<File, UnpackError> {
    // Only what the tar gains counts, so a video in it costs little.
    let mut free_bytes = compressed.metadata().map_err(damaged)?.len();
    let mut tar = temporary_file()?;
    copy_chunks(MultiGzDecoder::new(compressed), &tar, |count| {
        let gained = count.saturating_sub(free_bytes);
        free_bytes = free_bytes.saturating_sub(count);
        budget.spend_gzip_bytes(gained)
    })?;
    tar.rewind().map_err(UnpackError::WorkFolder)?;
    Ok(tar)
}

/// The `tar` crate's errors quote the damaged bytes, so they are left out.
fn damaged(_cause: io::Error) -> UnpackError {
    UnpackError::unreadable("it is cut short, damaged or not a tar file")
}

/// What the `tar` crate reads headers from. By itself, that crate would read a name of any length
/// into memory, and would take a tar that was cut short for a complete one.
struct HeaderSource<'a> {
    tar: &'a File,
    bytes_left: &'a Cell<u64>,
}

impl Read for HeaderSource<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.tar.take(self.bytes_left.get()).read(buffer)?;
        // A complete tar ends with a block of zeros, after which nothing is read.
        if count == 0 && !buffer.is_empty() {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.bytes_left.set(self.bytes_left.get() - count as u64);
        Ok(count)
    }
}

impl Seek for HeaderSource<'_> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.tar.seek(position)
    }
}
