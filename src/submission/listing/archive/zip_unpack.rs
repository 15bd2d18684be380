//! Decompresses the entries of a zip that programs may need, including those of zips inside it.

use std::fs::File;
use std::io::{BufReader, Read, Seek};

use zip::ZipArchive;

use super::Unpacker;
use super::budget::UnpackBudget;
use super::error::UnpackError;
use super::spool::copy_to_temporary_file;
use super::zip_directory::{ZipEntry, list_entries};
use crate::files::extension;
use crate::submission::discovery::Discovery;
use crate::submission::listing::found_file::{FileKind, FoundFile, MAGIC_BYTES, is_executable};

/// Small text files are unpacked too, because a platform's download or a source may refer to them.
const TEXT_EXTENSIONS: [&str; 4] = ["txt", "json", "def", "md"];
const MAX_TEXT_BYTES: u64 = 64 << 10;

impl Unpacker<'_> {
    /// Returns the files in the zip `archive`, whose bytes are read from `handle`. An entry that is
    /// rejected is recorded as skipped, and the others are still unpacked.
    pub(super) fn unpack_zip(
        &mut self,
        handle: File,
        archive: &FoundFile,
        budget: &mut UnpackBudget,
        discovery: &mut Discovery,
    ) -> Result<Vec<FoundFile>, UnpackError> {
        let mut zip = ZipArchive::new(BufReader::new(handle))?;
        budget.spend_entries(zip.len() as u64)?;
        let skipped_before = discovery.skipped.len();
        let mut entries = list_entries(&zip, archive, self.languages, discovery)?;
        if entries.is_empty() && discovery.skipped.len() == skipped_before {
            return Err(UnpackError::Rejected("holds no files but litter".into()));
        }
        let costs = entries.iter().map(|entry| entry.cost);
        budget.check_total(costs.fold(0, u64::saturating_add))?;
        // The largest entries go last, so that they are the ones skipped if the budget runs out.
        entries.sort_by_key(|entry| entry.cost);

        let mut files = Vec::new();
        for entry in entries {
            let path = entry.file.path.clone();
            match self.unpack_entry(&mut zip, entry, budget, discovery) {
                Ok(unpacked) => files.extend(unpacked),
                Err(UnpackError::Rejected(reason)) => discovery.skip(&path, reason),
                Err(error @ UnpackError::WorkFolder(_)) => return Err(error),
            }
        }
        Ok(files)
    }

    /// Returns the entry as one file or, if it is a zip, the files in it. A file that no program
    /// needs is returned without its content.
    fn unpack_entry(
        &mut self,
        zip: &mut ZipArchive<impl Read + Seek>,
        mut entry: ZipEntry,
        budget: &mut UnpackBudget,
        discovery: &mut Discovery,
    ) -> Result<Vec<FoundFile>, UnpackError> {
        if entry.file.kind == FileKind::Zip {
            return self.unpack_inner_zip(zip, &entry, budget, discovery);
        }
        if entry.file.kind == FileKind::Other {
            let magic = read_magic(zip, entry.index);
            if is_executable(&magic) {
                entry.file.kind = FileKind::Executable;
            } else if magic.is_empty() || !is_small_text(&entry) {
                return Ok(vec![entry.file]);
            }
            entry.cost = entry.size;
        }
        budget.spend_bytes(entry.cost)?;
        let content = self.spool.append(zip.by_index(entry.index)?, entry.size)?;
        entry.file.content = Some(content);
        Ok(vec![entry.file])
    }

    fn unpack_inner_zip(
        &mut self,
        outer_zip: &mut ZipArchive<impl Read + Seek>,
        entry: &ZipEntry,
        budget: &mut UnpackBudget,
        discovery: &mut Discovery,
    ) -> Result<Vec<FoundFile>, UnpackError> {
        budget.check_inner_archive(entry.size)?;
        budget.spend_bytes(entry.cost)?;
        let handle = copy_to_temporary_file(outer_zip.by_index(entry.index)?, entry.size)?;
        budget.with_inner_budget(|inner_budget| {
            self.unpack_zip(handle, &entry.file, inner_budget, discovery)
        })
    }
}

/// Returns an entry's first [`MAGIC_BYTES`], or as many of them as can be read.
fn read_magic(zip: &mut ZipArchive<impl Read + Seek>, index: usize) -> Vec<u8> {
    let mut magic = Vec::new();
    if let Ok(reader) = zip.by_index(index) {
        let _ = reader.take(MAGIC_BYTES).read_to_end(&mut magic);
    }
    magic
}

fn is_small_text(entry: &ZipEntry) -> bool {
    entry.size <= MAX_TEXT_BYTES && TEXT_EXTENSIONS.contains(&extension(entry.file.name()).as_str())
}
