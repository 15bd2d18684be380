//! Logs: cache entries that grow by small records, such as one program's results on one problem.
//!
//! Writing a file for each record would cost as much as running a tiny case. So a record is one
//! line, `CHECKSUM ["KEY",VALUE]`, added by a single appending write. Because each line has its own
//! checksum, several graders can share a log, and damage loses only the lines that it touches.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Write};
use std::sync::OnceLock;

use bstr::ByteSlice;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::store::{Cache, Entry, Store};

/// A log starts again from empty when it reaches this size, plus [`LIMIT_BYTES_PER_RECORD`] for
/// each record that it is expected to hold.
const BASE_LIMIT_BYTES: u64 = 4 << 20;
const LIMIT_BYTES_PER_RECORD: u64 = 4 << 10;

/// An open log whose records hold values of type `T`.
pub struct Log<'a, T> {
    /// The values that the file held when it was opened, oldest first, by hexadecimal key.
    loaded: HashMap<String, Vec<T>>,
    store: &'a Store,
    entry: Entry,
    /// Opened when the first record is added.
    writer: OnceLock<io::Result<File>>,
}

impl Cache {
    /// Opens the log for `key` and loads its records. Returns `None` if the cache is off.
    pub fn open_log<T: DeserializeOwned>(
        &self,
        key: Key,
        expected_records: usize,
    ) -> Option<Log<'_, T>> {
        let store = self.store.as_ref()?;
        let entry = store.entry(key);
        let size_limit = BASE_LIMIT_BYTES + LIMIT_BYTES_PER_RECORD * expected_records as u64;

        let mut text = Vec::new();
        if let Ok(file) = entry.open()
            && let Ok(size) = file.take(size_limit).read_to_end(&mut text)
            && size as u64 == size_limit
        {
            entry.discard();
        }

        let mut loaded: HashMap<String, Vec<T>> = HashMap::new();
        for line in text.lines() {
            if let Some((record_key, value)) = parse_record(line, entry.salt) {
                loaded.entry(record_key).or_default().push(value);
            }
        }
        Some(Log {
            loaded,
            store,
            entry,
            writer: OnceLock::new(),
        })
    }
}

impl<T: Serialize> Log<'_, T> {
    /// The values that were recorded under `key` when the log was opened, newest first.
    pub fn find(&self, key: Key) -> impl Iterator<Item = &T> {
        let values = self.loaded.get(&key.to_string());
        values.into_iter().flatten().rev()
    }

    /// Whether the log had no records when it was opened.
    pub fn is_empty(&self) -> bool {
        self.loaded.is_empty()
    }

    /// Appends a record to the file. [`Log::find`] sees it only once the log is opened again.
    pub fn add(&self, key: Key, value: &T) {
        self.store.record_write(self.append(key, value));
    }

    /// Returns the number of bytes written.
    fn append(&self, key: Key, value: &T) -> io::Result<u64> {
        let path = &self.entry.path;
        let open = || File::options().append(true).create(true).open(path);
        let opened = self.writer.get_or_init(open);
        let mut file = opened.as_ref().map_err(io::Error::kind)?;

        let json = serde_json::to_string(&(key.to_string(), value))?;
        // The line break comes first, so that a record never continues one that was cut short.
        let line = format!("\n{} {json}", checksum(json.as_bytes(), self.entry.salt));
        file.write_all(line.as_bytes())?;
        Ok(line.len() as u64)
    }
}

/// The key and value on one line of a log, or `None` if the line is damaged.
fn parse_record<T: DeserializeOwned>(line: &[u8], salt: Key) -> Option<(String, T)> {
    let (stored_checksum, json) = line.split_once_str(" ")?;
    if stored_checksum != checksum(json, salt).as_bytes() {
        return None;
    }
    serde_json::from_slice(json).ok()
}

fn checksum(json: &[u8], salt: Key) -> String {
    format!("{:016x}", Key::of(&(salt, json)).first_64_bits())
}
