//! Unpacks the files that programs need from archives.
//!
//! This file is the entry point. `zip_reader` and `tar_reader` read the formats, `entries` and
//! `unpack` treat both alike, `budget` enforces the limits, and `spool` stores the unpacked bytes.

mod budget;
mod entries;
mod error;
mod reader;
mod spool;
mod tar_reader;
mod unpack;
mod zip_names;
mod zip_reader;

pub use budget::ArchiveScope;

use budget::UnpackBudget;
use error::UnpackError;
use spool::Spool;

use super::found_file::FoundFile;
use super::zip_encoding::ZipEncoding;
use crate::files::text;
use crate::language::Languages;
use crate::submission::discovery::Discovery;

/// Unpacks all the archives of one search into one [`Spool`].
pub struct Unpacker<'a> {
    languages: &'a Languages,
    encoding: Option<ZipEncoding>,
    has_warned_of_encoding: bool,
    spool: Spool,
}

impl<'a> Unpacker<'a> {
    pub fn new(languages: &'a Languages, encoding: Option<ZipEncoding>) -> Self {
        Self {
            languages,
            encoding,
            has_warned_of_encoding: false,
            spool: Spool::default(),
        }
    }

    /// Returns the files in an archive on disk, and in the archives inside it. Whatever cannot be
    /// unpacked is returned as unreadable.
    pub fn unpack(
        &mut self,
        archive: FoundFile,
        scope: ArchiveScope,
        discovery: &mut Discovery,
    ) -> Vec<FoundFile> {
        let path = &archive.path;
        let handle = match text::open(path) {
            Ok(handle) => handle,
            Err(error) => {
                discovery.add_read_error(path, &error);
                return vec![archive.into_unreadable("cannot be read")];
            }
        };
        let mut budget = UnpackBudget::new(scope);
        let error = match self.unpack_archive(handle, &archive, &mut budget, discovery) {
            Ok(files) => return files,
            Err(error) => error,
        };
        let leaves_job_undone = match error {
            // The user asked for this very archive.
            UnpackError::Rejected(_) => scope == ArchiveScope::Class,
            UnpackError::UnsupportedFormat => false,
            UnpackError::WorkFolder(_) => true,
        };
        let reason = error.reason();
        if leaves_job_undone {
            discovery
                .errors
                .push(format!("{} {reason}", path.display()));
        }
        vec![archive.into_unreadable(reason)]
    }
}
