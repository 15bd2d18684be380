//! The cache's folder while it is in use: where an entry lies, and when to trim.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

use super::key::Key;
use super::upkeep;
use crate::files::text;

/// The default keeps nothing.
#[derive(Default)]
pub struct Cache(pub(super) Option<Store>);

pub(super) struct Store {
    pub folder: PathBuf,
    size_limit: u64,
    grader: Key,
    written_since_trim: AtomicU64,
    first_fault: OnceLock<io::Error>,
}

impl Cache {
    pub fn open(parent: &Path, size_limit: u64) -> io::Result<Self> {
        let folder = upkeep::entries_folder(parent);
        // It holds hidden cases' data.
        (DirBuilder::new().recursive(true).mode(0o700)).create(&folder)?;
        // Backup tools pass over a folder that has this, and so does the search for submissions.
        let tag = folder.join("CACHEDIR.TAG");
        if !tag.exists() {
            let _ = fs::write(tag, "Signature: 8a477f597d28d172789f06886806bc55\n");
        }
        Ok(Self(Some(Store {
            folder,
            size_limit,
            grader: Key::of_stream(File::open("/proc/self/exe")?)?,
            written_since_trim: AtomicU64::new(0),
            first_fault: OnceLock::new(),
        })))
    }

    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    /// Brings the cache within its size. Returns the first write of this run that failed, if any.
    pub fn close(self) -> Option<io::Error> {
        let store = self.0?;
        if store.written_since_trim.load(Relaxed) > 0 {
            upkeep::trim(&store.folder, store.size_limit);
        }
        store.first_fault.into_inner()
    }
}

impl Store {
    /// The entry's file, and the key of its checksums, which ties them to that file.
    pub fn locate(&self, key: Key) -> (PathBuf, Key) {
        let seal = Key::of(&(self.grader, key));
        (self.folder.join(seal.to_string()), seal)
    }

    /// Marks the entry as used, which keeps it from being trimmed.
    pub fn open_entry(path: &Path) -> io::Result<File> {
        let file = text::open(path)?;
        let _ = file.set_modified(SystemTime::now());
        Ok(file)
    }

    pub fn note(&self, written: io::Result<u64>) {
        match written {
            Err(error) => drop(self.first_fault.set(error)),
            Ok(bytes) => {
                if self.written_since_trim.fetch_add(bytes, Relaxed) + bytes > self.size_limit / 8 {
                    self.written_since_trim.store(0, Relaxed);
                    upkeep::trim(&self.folder, self.size_limit);
                }
            }
        }
    }
}
