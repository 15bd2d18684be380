//! Unpacks the entries of an archive that programs may need, including those of archives inside it.

use std::fs::File;
use std::io::Read;

use super::Unpacker;
use super::budget::UnpackBudget;
use super::entries::{Entry, list_entries};
use super::error::UnpackError;
use super::reader::{ArchiveReader, EntryType};
use super::spool::copy_to_temporary_file;
use super::tar_reader::TarReader;
use super::zip_reader::ZipReader;
use crate::files::{display_name, extension};
use crate::submission::discovery::Discovery;
use crate::submission::listing::archive_format::ArchiveFormat;
use crate::submission::listing::found_file::{FileKind, FoundFile, MAGIC_BYTES, is_executable};

/// Small text files are unpacked too, because a platform's download or a source may refer to them.
const TEXT_EXTENSIONS: [&str; 4] = ["txt", "json", "def", "md"];
const MAX_TEXT_BYTES: u64 = 64 << 10;

impl Unpacker<'_> {
    /// Returns the files in `archive`, whose bytes are read from `handle`. An entry that is
    /// rejected is returned as unreadable, and the others are still unpacked.
    pub(super) fn unpack_archive(
        &mut self,
        handle: File,
        archive: &FoundFile,
        budget: &mut UnpackBudget,
        discovery: &mut Discovery,
    ) -> Result<Vec<FoundFile>, UnpackError> {
        let mut reader: Box<dyn ArchiveReader> = match archive.kind {
            FileKind::Archive(ArchiveFormat::Zip) => {
                Box::new(ZipReader::new(handle, self.encoding)?)
            }
            FileKind::Archive(ArchiveFormat::Tar) => {
                Box::new(TarReader::new(handle, self.encoding, budget)?)
            }
            _ => return Err(UnpackError::UnsupportedFormat),
        };
        let headers = reader.headers(budget)?;
        let mut entries = list_entries(headers, archive, self.languages, discovery);
        if entries.is_empty() {
            return Err(UnpackError::Rejected("holds no files to grade".into()));
        }
        let costs = entries.iter().map(|entry| entry.cost);
        budget.check_total(costs.fold(0, u64::saturating_add))?;
        if !entries.iter().all(|entry| entry.header.name.is_utf8()) {
            self.warn_of_encoding(archive, discovery);
        }
        // The largest entries go last, so that they are the ones skipped if the budget runs out.
        entries.sort_by_key(|entry| entry.cost);

        let mut files = Vec::new();
        for mut entry in entries {
            let unpacked = if let FileKind::Archive(_) = entry.file.kind {
                self.unpack_inner_archive(&mut *reader, &entry, budget, discovery)
            } else {
                self.unpack_file(&mut *reader, &mut entry, budget)
                    .map(|()| vec![entry.file.clone()])
            };
            match unpacked {
                Ok(unpacked) => files.extend(unpacked),
                Err(error @ UnpackError::WorkFolder(_)) => return Err(error),
                Err(error) => files.push(entry.file.into_unreadable(error.reason())),
            }
        }
        Ok(files)
    }

    /// Gives the entry's file its content, if a program may need it.
    fn unpack_file(
        &mut self,
        reader: &mut dyn ArchiveReader,
        entry: &mut Entry,
        budget: &mut UnpackBudget,
    ) -> Result<(), UnpackError> {
        let header = &entry.header;
        if header.entry_type != EntryType::File || entry.file.is_unreadable() {
            return Ok(());
        }
        if entry.file.kind == FileKind::Other {
            let magic = read_magic(reader, header.index);
            if is_executable(&magic) {
                entry.file.kind = FileKind::Executable;
            } else if magic.is_empty() || !is_small_text(entry) {
                return Ok(());
            }
        }
        budget.spend_bytes(header.size)?;
        entry.file.content = Some(self.spool.append(reader.open(header.index)?, header.size)?);
        Ok(())
    }

    fn unpack_inner_archive(
        &mut self,
        outer: &mut dyn ArchiveReader,
        entry: &Entry,
        budget: &mut UnpackBudget,
        discovery: &mut Discovery,
    ) -> Result<Vec<FoundFile>, UnpackError> {
        if entry.file.kind == FileKind::Archive(ArchiveFormat::Unsupported) {
            return Err(UnpackError::UnsupportedFormat);
        }
        budget.check_inner_archive(entry.header.size)?;
        budget.spend_bytes(entry.cost)?;
        let handle = copy_to_temporary_file(outer.open(entry.header.index)?, entry.header.size)?;
        budget.with_inner_budget(|inner_budget| {
            self.unpack_archive(handle, &entry.file, inner_budget, discovery)
        })
    }

    /// Explains the odd names in `archive`, unless that was done for an earlier one.
    fn warn_of_encoding(&mut self, archive: &FoundFile, discovery: &mut Discovery) {
        if std::mem::replace(&mut self.has_warned_of_encoding, true) {
            return;
        }
        let cause = match self.encoding {
            Some(_) => "are in another encoding than --zip-encoding says",
            None => "are in a legacy encoding, not UTF-8",
        };
        discovery.warnings.push(format!(
            "names in {} {cause}, so they are shown as \\xNN; give the encoding of the computer \
             that made it, as in --zip-encoding cp932 (Japanese), cp949 (Korean), gbk or big5 \
             (Chinese), cp866 (Russian) or cp850 (Western European)",
            display_name(&archive.path)
        ));
    }
}

/// Returns an entry's first [`MAGIC_BYTES`], or as many of them as can be read.
fn read_magic(reader: &mut dyn ArchiveReader, index: usize) -> Vec<u8> {
    let mut magic = Vec::new();
    if let Ok(content) = reader.open(index) {
        let _ = content.take(MAGIC_BYTES).read_to_end(&mut magic);
    }
    magic
}

fn is_small_text(entry: &Entry) -> bool {
    entry.header.size <= MAX_TEXT_BYTES
        && TEXT_EXTENSIONS.contains(&extension(entry.file.name()).as_str())
}
