//! Unpacks the files that programs need from archives.
//!
//! This file is the entry point. `zip_directory` and `zip_unpack` read the zip format, `budget`
//! enforces the limits, and `spool` stores the unpacked bytes.

mod budget;
mod error;
mod spool;
mod zip_directory;
mod zip_unpack;

pub use budget::ArchiveScope;

use budget::UnpackBudget;
use error::UnpackError;
use spool::Spool;

use super::found_file::FoundFile;
use crate::files::text;
use crate::language::Languages;
use crate::sandbox::work_folder_error_message;
use crate::submission::discovery::Discovery;

/// Unpacks all the archives of one search into one [`Spool`].
pub struct Unpacker<'a> {
    languages: &'a Languages,
    spool: Spool,
}

impl<'a> Unpacker<'a> {
    pub fn new(languages: &'a Languages) -> Self {
        Self {
            languages,
            spool: Spool::default(),
        }
    }

    /// Returns the files in an archive on disk, and in the archives inside it. Whatever cannot be
    /// unpacked is recorded in `discovery`.
    pub fn unpack(
        &mut self,
        archive: &FoundFile,
        scope: ArchiveScope,
        discovery: &mut Discovery,
    ) -> Vec<FoundFile> {
        let path = &archive.path;
        let handle = match text::open(path) {
            Ok(handle) => handle,
            Err(error) => {
                discovery.add_read_error(path, &error);
                return Vec::new();
            }
        };
        let mut budget = UnpackBudget::new(scope);
        match self.unpack_zip(handle, archive, &mut budget, discovery) {
            Ok(files) => return files,
            // The user asked for this very archive, so without it the job is not done.
            Err(UnpackError::Rejected(reason)) if scope == ArchiveScope::Class => {
                discovery
                    .errors
                    .push(format!("{} {reason}", path.display()));
            }
            Err(UnpackError::Rejected(reason)) => discovery.skip(path, reason),
            Err(UnpackError::WorkFolder(error)) => {
                let fault = work_folder_error_message(&error);
                discovery
                    .errors
                    .push(format!("{}: {fault}", path.display()));
            }
        }
        Vec::new()
    }
}
