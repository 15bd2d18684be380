//! Stores unpacked bytes in temporary files that have no name. So no entry's name ever reaches the
//! file system, and nothing is left behind however the run ends.

use std::fs::File;
use std::io::{Read, Seek, Write};
use std::sync::Arc;

use super::error::UnpackError;
use crate::model::Content;

const COPY_BUFFER_BYTES: usize = 64 << 10;

/// One temporary file that holds all unpacked entries end to end.
#[derive(Default)]
pub struct Spool {
    /// Created when the first entry is appended.
    file: Option<Arc<File>>,
}

impl Spool {
    /// Appends an entry of `size` bytes, and returns where it is stored.
    pub fn append(&mut self, entry: impl Read, size: u64) -> Result<Content, UnpackError> {
        let shared = match &self.file {
            Some(shared) => shared,
            None => self.file.insert(Arc::new(temporary_file()?)),
        };
        let mut file: &File = shared;
        let start = file.stream_position().map_err(UnpackError::WorkFolder)?;
        copy_exactly(entry, size, file)?;
        Ok(Content::Unpacked(Arc::clone(shared), start..start + size))
    }
}

/// Copies an entry of `size` bytes to a file of its own, which disappears when it is closed.
pub fn copy_to_temporary_file(entry: impl Read, size: u64) -> Result<File, UnpackError> {
    let file = temporary_file()?;
    copy_exactly(entry, size, &file)?;
    Ok(file)
}

pub fn temporary_file() -> Result<File, UnpackError> {
    tempfile::tempfile().map_err(UnpackError::WorkFolder)
}

/// Copies an entry, and rejects it unless it has the `size` that its archive states.
fn copy_exactly(entry: impl Read, size: u64, destination: &File) -> Result<(), UnpackError> {
    // Allowing one extra byte reveals an entry that is longer than stated.
    let mut entry = entry.take(size + 1);
    copy_chunks(&mut entry, destination, |_| Ok(()))?;
    let only_extra_byte_is_left = entry.limit() == 1;
    if !only_extra_byte_is_left {
        return Err(UnpackError::unreadable(
            "a file in it does not have the size that the archive states",
        ));
    }
    Ok(())
}

/// Copies `source` for as long as `allow` accepts the size of each chunk. Unlike `io::copy`, this
/// separates read errors, which are the archive's fault, from write errors.
pub fn copy_chunks(
    mut source: impl Read,
    mut destination: &File,
    mut allow: impl FnMut(u64) -> Result<(), UnpackError>,
) -> Result<(), UnpackError> {
    let mut buffer = vec![0; COPY_BUFFER_BYTES];
    loop {
        let count = source.read(&mut buffer).map_err(UnpackError::unreadable)?;
        if count == 0 {
            return Ok(());
        }
        allow(count as u64)?;
        destination
            .write_all(&buffer[..count])
            .map_err(UnpackError::WorkFolder)?;
    }
}
