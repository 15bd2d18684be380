//! Limits how much is unpacked, so that a zip bomb cannot exhaust the disk or the memory.

use super::error::UnpackError;
use crate::model::MIB;

/// How many archives deep a file may lie.
const MAX_NESTING: usize = 4;
const MAX_INNER_ARCHIVE_BYTES: u64 = 512 * MIB;

/// Whose work an archive may hold, which decides its limits.
#[derive(Clone, Copy, PartialEq)]
pub enum ArchiveScope {
    /// An archive whose path the user gave may hold the work of a whole class.
    Class,
    /// An archive in a folder or in another archive is taken to be one person's.
    OneAuthor,
}

impl ArchiveScope {
    fn max_entries(self) -> u64 {
        match self {
            Self::Class => 1_000_000,
            Self::OneAuthor => 20_000,
        }
    }

    fn max_bytes(self) -> u64 {
        match self {
            Self::Class => 1024 * MIB,
            Self::OneAuthor => 128 * MIB,
        }
    }

    /// A compressed tar must be decompressed whole, with the files that no program needs.
    fn max_gzip_bytes(self) -> u64 {
        4 * self.max_bytes()
    }
}

/// What may still be unpacked from an archive and from all the archives inside it.
#[derive(Clone, Copy)]
pub struct UnpackBudget {
    scope: ArchiveScope,
    /// 1 for an archive on disk, 2 for an archive inside that one, and so on.
    nesting: usize,
    entries_left: u64,
    bytes_left: u64,
    /// How much compressed tars may still grow by decompression.
    gzip_bytes_left: u64,
}

impl UnpackBudget {
    /// The full budget of an archive on disk.
    pub fn new(scope: ArchiveScope) -> Self {
        Self {
            scope,
            nesting: 1,
            entries_left: scope.max_entries(),
            bytes_left: scope.max_bytes(),
            gzip_bytes_left: scope.max_gzip_bytes(),
        }
    }

    pub fn spend_entries(&mut self, count: u64) -> Result<(), UnpackError> {
        if count > self.entries_left {
            return Err(UnpackError::Rejected(format!(
                "has more than {} entries, which is the limit for it or for the archive that holds it; unpack it yourself",
                self.scope.max_entries()
            )));
        }
        self.entries_left -= count;
        Ok(())
    }

    pub fn spend_bytes(&mut self, bytes: u64) -> Result<(), UnpackError> {
        if bytes > self.bytes_left {
            return Err(self.too_large());
        }
        self.bytes_left -= bytes;
        Ok(())
    }

    pub fn spend_gzip_bytes(&mut self, bytes: u64) -> Result<(), UnpackError> {
        if bytes > self.gzip_bytes_left {
            return Err(UnpackError::Rejected(format!(
                "grows by more than {} MiB when decompressed, which is the limit for it or for the \
                 archive that holds it; unpack it yourself",
                self.scope.max_gzip_bytes() / MIB
            )));
        }
        self.gzip_bytes_left -= bytes;
        Ok(())
    }

    /// Rejects one author's archive as a whole if its `total_bytes` do not fit. A class's archive
    /// always passes, because one author's large files must not keep the other authors from being
    /// graded.
    pub fn check_total(&self, total_bytes: u64) -> Result<(), UnpackError> {
        if self.scope == ArchiveScope::OneAuthor && total_bytes > self.bytes_left {
            return Err(self.too_large());
        }
        Ok(())
    }

    /// Rejects an archive of `size` bytes inside this one if it is nested too deeply or too large.
    pub fn check_inner_archive(&self, size: u64) -> Result<(), UnpackError> {
        if self.nesting == MAX_NESTING {
            return Err(UnpackError::Rejected(format!(
                "lies inside {MAX_NESTING} other archives, which is the limit; unpack it yourself"
            )));
        }
        if size > MAX_INNER_ARCHIVE_BYTES {
            return Err(UnpackError::Rejected(format!(
                "is larger than {} MiB, the limit for an archive inside another; unpack it yourself",
                MAX_INNER_ARCHIVE_BYTES / MIB
            )));
        }
        Ok(())
    }

    /// Calls `unpack` with the budget for an archive inside this one: one author's share, or less
    /// if less is left. What `unpack` spends is taken from this budget too, even if it fails.
    pub fn with_inner_budget<T>(&mut self, unpack: impl FnOnce(&mut Self) -> T) -> T {
        let scope = ArchiveScope::OneAuthor;
        let granted = Self {
            scope,
            nesting: self.nesting + 1,
            entries_left: self.entries_left.min(scope.max_entries()),
            bytes_left: self.bytes_left.min(scope.max_bytes()),
            gzip_bytes_left: self.gzip_bytes_left.min(scope.max_gzip_bytes()),
        };
        let mut remaining = granted;
        let result = unpack(&mut remaining);
        self.entries_left -= granted.entries_left - remaining.entries_left;
        self.bytes_left -= granted.bytes_left - remaining.bytes_left;
        self.gzip_bytes_left -= granted.gzip_bytes_left - remaining.gzip_bytes_left;
        result
    }

    fn too_large(&self) -> UnpackError {
        UnpackError::Rejected(format!(
            "does not fit in the limit of {} MiB of unpacked programs for one archive; unpack the archive yourself",
            self.scope.max_bytes() / MIB
        ))
    }
}
