//! Entries that grow by small records, such as one program's results on one problem.
//!
//! A file for each record would cost as much as running a tiny case. So a record is a line, added
//! by one appending write, with a checksum of its own: graders can share a log, and damage costs
//! only the lines that it touches.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::OnceLock;

use bstr::ByteSlice;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::key::Key;
use super::store::{Cache, Store};

/// A log is begun afresh past this, and this much for each record that is expected.
const SLACK_BYTES: u64 = 4 << 20;
const RECORD_BYTES: u64 = 4 << 10;

pub struct Log<'a, T> {
    earlier: HashMap<String, Vec<T>>,
    store: &'a Store,
    path: PathBuf,
    seal: Key,
    file: OnceLock<io::Result<File>>,
}

impl Cache {
    /// None if the cache is off.
    pub fn log<T: DeserializeOwned>(
        &self,
        key: Key,
        expected_records: usize,
    ) -> Option<Log<'_, T>> {
        let store = self.0.as_ref()?;
        let (path, seal) = store.locate(key);
        let most = SLACK_BYTES + RECORD_BYTES * expected_records as u64;
        let mut text = Vec::new();
        let read = Store::open_entry(&path).and_then(|it| it.take(most).read_to_end(&mut text));
        if read.is_ok_and(|size| size as u64 == most) {
            let _ = fs::remove_file(&path);
        }
        let mut earlier = HashMap::<_, Vec<T>>::new();
        for (name, value) in text.lines().filter_map(|line| record(line, seal)) {
            earlier.entry(name).or_default().push(value);
        }
        let file = OnceLock::new();
        Some(Log {
            earlier,
            store,
            path,
            seal,
            file,
        })
    }
}

impl<T: Serialize> Log<'_, T> {
    /// What was there under `key` when the log was opened, newest first.
    pub fn find(&self, key: Key) -> impl Iterator<Item = &T> {
        let found = self.earlier.get(&key.to_string());
        found.into_iter().flatten().rev()
    }

    pub fn is_empty(&self) -> bool {
        self.earlier.is_empty()
    }

    pub fn add(&self, key: Key, value: &T) {
        self.store.note(self.append(key, value));
    }

    fn append(&self, key: Key, value: &T) -> io::Result<u64> {
        let open = || File::options().append(true).create(true).open(&self.path);
        let mut file = (self.file.get_or_init(open).as_ref()).map_err(io::Error::kind)?;
        let body = serde_json::to_string(&(key.to_string(), value))?;
        // The line break leads, so that a record never joins the stump of one that was cut off.
        let line = format!("\n{} {body}", checksum(body.as_bytes(), self.seal));
        file.write_all(line.as_bytes())?;
        Ok(line.len() as u64)
    }
}

fn record<T: DeserializeOwned>(line: &[u8], seal: Key) -> Option<(String, T)> {
    let (stated, body) = line.split_once_str(" ")?;
    let is_sound = stated == checksum(body, seal).as_bytes();
    is_sound.then(|| serde_json::from_slice(body).ok())?
}

fn checksum(body: &[u8], seal: Key) -> String {
    format!("{:016x}", Key::of(&(seal, body)).short())
}
