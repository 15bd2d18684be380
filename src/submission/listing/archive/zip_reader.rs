//! Reads the zip format.

use std::fs::File;
use std::io::{BufReader, Read};

use zip::{System, ZipArchive};

use super::budget::UnpackBudget;
use super::error::UnpackError;
use super::reader::{ArchiveReader, EntryHeader, EntryName, EntryType};
use super::zip_names::{NameDecoder, RawName};
use crate::submission::listing::ZipEncoding;

/// The bit of an entry's flags that marks its name as UTF-8. The `zip` crate also sets it when it
/// has taken the name from a Unicode path field.
const UTF8_FLAG: u16 = 1 << 11;

pub struct ZipReader {
    zip: ZipArchive<BufReader<File>>,
    encoding: Option<ZipEncoding>,
}

impl ZipReader {
    pub fn new(handle: File, encoding: Option<ZipEncoding>) -> Result<Self, UnpackError> {
        let zip = ZipArchive::new(BufReader::new(handle))?;
        Ok(Self { zip, encoding })
    }

    fn raw_name(&self, index: usize) -> Result<RawName, UnpackError> {
        let entry = self.zip.by_index_data(index)?;
        Ok(RawName {
            bytes: entry.name_raw().to_vec(),
            is_marked_utf8: entry.flags().as_u16() & UTF8_FLAG != 0,
            is_from_windows: matches!(
                entry.system(),
                System::Dos | System::WindowsNTFS | System::VFAT
            ),
        })
    }
}

impl ArchiveReader for ZipReader {
    fn headers(&mut self, budget: &mut UnpackBudget) -> Result<Vec<EntryHeader>, UnpackError> {
        budget.spend_entries(self.zip.len() as u64)?;
        let raw_names = (0..self.zip.len())
            .map(|index| self.raw_name(index))
            .collect::<Result<Vec<_>, _>>()?;
        let decoder = NameDecoder::new(&raw_names, self.encoding);

        let mut headers = Vec::new();
        for (index, raw_name) in raw_names.iter().enumerate() {
            let entry = self.zip.by_index_data(index)?;
            let name = decoder.decode(raw_name);
            if name.ends_with(b"/") || (entry.is_dir() && entry.size() == 0) {
                continue;
            }
            let entry_type = if entry.is_symlink() {
                EntryType::Link
            } else if entry.encrypted() {
                EntryType::Encrypted
            } else {
                EntryType::File
            };
            // Timestamps are only compared, so the MS-DOS date and time need no conversion.
            let modified = entry.last_modified().unwrap_or_default();
            headers.push(EntryHeader {
                index,
                name: EntryName::split(&name),
                entry_type,
                size: entry.size(),
                stored_size: entry.compressed_size(),
                timestamp: i64::from(modified.datepart()) << 16 | i64::from(modified.timepart()),
            });
        }
        Ok(headers)
    }

    fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>, UnpackError> {
        Ok(Box::new(self.zip.by_index(index)?))
    }
}
