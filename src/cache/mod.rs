//! Keeps work from one run for the next, by the content that it was made from.
//!
//! Nothing here fails: an entry that cannot be read whole and right is a miss, and one that cannot
//! be written is left out. Every name and checksum also depends on the grader's own binary, so no
//! version reads what another wrote, and a change to the judging rules needs no number bumped.

mod blob;
mod key;
mod log;
mod upkeep;

use std::fs::{self, DirBuilder, File};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::SystemTime;

pub use key::Key;
pub use log::Log;
pub use upkeep::{Usage, clear, usage};

/// A folder of its own, so that clearing never touches what else is in `--cache-dir`.
pub fn entries_folder(parent: &Path) -> PathBuf {
    parent.join("grader-entries")
}

/// The default keeps nothing.
#[derive(Default)]
pub struct Cache(Option<Store>);

struct Store {
    folder: PathBuf,
    size_limit: u64,
    grader: Key,
    written_since_trim: AtomicU64,
    first_fault: OnceLock<io::Error>,
}

impl Cache {
    pub fn open(parent: &Path, size_limit: u64) -> io::Result<Self> {
        let folder = entries_folder(parent);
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
    fn locate(&self, key: Key) -> (PathBuf, Key) {
        let seal = Key::of(&(self.grader, key));
        (self.folder.join(seal.to_string()), seal)
    }

    /// Marks the entry as used, which keeps it from being trimmed.
    fn open_entry(path: &Path) -> io::Result<File> {
        let file = crate::files::text::open(path)?;
        let _ = file.set_modified(SystemTime::now());
        Ok(file)
    }

    fn note(&self, written: io::Result<u64>) {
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
