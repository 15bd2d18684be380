//! Entries that are written once and read whole, such as a build: the bytes, then their checksum.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Take, Write};

use super::key::Key;
use super::store::{Cache, Store};
use super::upkeep::PARTIAL;

const CHECKSUM_BYTES: u64 = 32;

impl Cache {
    /// Whether [`Cache::load`] is likely to find it.
    pub fn has(&self, key: Key) -> bool {
        (self.0.as_ref()).is_some_and(|store| store.locate(key).0.exists())
    }

    pub fn load(&self, key: Key) -> Option<Take<File>> {
        let (path, seal) = self.0.as_ref()?.locate(key);
        let sound = verified(Store::open_entry(&path).ok()?, seal)
            .ok()
            .flatten();
        if sound.is_none() {
            let _ = fs::remove_file(path);
        }
        sound
    }

    pub fn store(&self, key: Key, write: impl FnOnce(&mut File) -> io::Result<()>) {
        let Some(store) = &self.0 else { return };
        let (path, seal) = store.locate(key);
        // Not synced: after a power cut, the checksum tells.
        let written = tempfile::NamedTempFile::with_prefix_in(PARTIAL, &store.folder).and_then(
            |mut partial| {
                let file = partial.as_file_mut();
                write(file)?;
                file.rewind()?;
                let checksum = checksum(&*file, seal)?;
                file.write_all(&checksum.0)?;
                let size = file.stream_position()?;
                partial.persist(path)?;
                Ok(size)
            },
        );
        store.note(written);
    }
}

fn verified(mut file: File, seal: Key) -> io::Result<Option<Take<File>>> {
    let size = file.metadata()?.len().saturating_sub(CHECKSUM_BYTES);
    let actual = checksum((&file).take(size), seal)?;
    let mut stated = [0; CHECKSUM_BYTES as usize];
    file.read_exact(&mut stated)?;
    file.rewind()?;
    Ok((actual.0 == stated).then(|| file.take(size)))
}

fn checksum(bytes: impl Read, seal: Key) -> io::Result<Key> {
    Ok(Key::of(&(seal, Key::of_stream(bytes)?)))
}
