//! Blobs: cache entries that are written once and read whole, such as a build.
//!
//! A blob's file holds its content, followed by a checksum.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, Take, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::NamedTempFile;

use super::folder::PARTIAL_PREFIX;
use super::key::{KEY_BYTES, Key};
use super::store::{Cache, Entry};

impl Cache {
    /// Whether [`Cache::load_blob`] is likely to find the blob. The checksum is not verified.
    pub fn has_blob(&self, key: Key) -> bool {
        let Some(store) = &self.store else {
            return false;
        };
        store.entry(key).path.exists()
    }

    /// A reader of the blob's content, or `None` on a miss. A corrupt blob is deleted.
    pub fn load_blob(&self, key: Key) -> Option<Take<File>> {
        let entry = self.store.as_ref()?.entry(key);
        let file = entry.open().ok()?;
        let content = verify(file, entry.salt);
        if content.is_err() {
            entry.discard();
        }
        content.ok()
    }

    /// Saves what `write_content` writes as the blob for `key`.
    pub fn store_blob(&self, key: Key, write_content: impl FnOnce(&mut File) -> io::Result<()>) {
        let Some(store) = &self.store else { return };
        let written = write_blob(&store.folder, &store.entry(key), write_content);
        store.record_write(written);
    }

    /// The value that [`Cache::store_json`] saved for `key`, or `None` on a miss.
    pub fn load_json<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        serde_json::from_reader(BufReader::new(self.load_blob(key)?)).ok()
    }

    /// Saves `value` as the blob for `key`.
    pub fn store_json(&self, key: Key, value: &impl Serialize) {
        self.store_blob(key, |file| file.write_all(&serde_json::to_vec(value)?));
    }
}

/// Writes to a temporary file in `folder`, then renames it into place. Returns the file's size.
///
/// The file is not synced, because the checksum detects one that a power cut has damaged.
fn write_blob(
    folder: &Path,
    entry: &Entry,
    write_content: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<u64> {
    let mut partial = NamedTempFile::with_prefix_in(PARTIAL_PREFIX, folder)?;
    let file = partial.as_file_mut();
    write_content(file)?;
    file.rewind()?;
    let checksum = checksum(&*file, entry.salt)?;
    file.write_all(checksum.as_bytes())?;
    let size = file.stream_position()?;
    partial.persist(&entry.path)?;
    Ok(size)
}

/// Returns a reader of the content alone, or an error if the checksum does not match.
fn verify(mut file: File, salt: Key) -> io::Result<Take<File>> {
    let content_size = file.metadata()?.len().saturating_sub(KEY_BYTES as u64);
    let computed = checksum((&file).take(content_size), salt)?;
    let mut stored = [0; KEY_BYTES];
    file.read_exact(&mut stored)?;
    if *computed.as_bytes() != stored {
        return Err(io::ErrorKind::InvalidData.into());
    }
    file.rewind()?;
    Ok(file.take(content_size))
}

fn checksum(content: impl Read, salt: Key) -> io::Result<Key> {
    Ok(Key::of(&(salt, Key::of_stream(content)?)))
}
