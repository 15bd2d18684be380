//! A test case that is ready to be run, with a digest of its files and rules.

use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::OnceLock;

use super::data::{CaseData, CasePaths, DataFile};
use crate::cache::Key;
use crate::files::stamp::FileStamp;
use crate::files::text;
use crate::model::{Case, NamedFile};

/// A file up to this size is read once and kept in memory for all submissions.
const MAX_IN_MEMORY_BYTES: u64 = 2 << 10;

/// A test case whose input and answer both exist.
pub struct PreparedCase<'a> {
    pub case: &'a Case,
    pub paths: CasePaths,
    /// Computed when the cache first needs it. It is `None` if a file cannot be read, which running
    /// the case will then report.
    digest: OnceLock<Option<CaseDigest>>,
}

struct CaseDigest {
    key: Key,
    input: Snapshot,
    answer: Snapshot,
    /// The snapshots of [`PreparedCase::other_files`], in that order.
    other_files: Vec<Snapshot>,
}

/// A file as it was when it was digested. A result may be cached only if it came from that content.
enum Snapshot {
    /// The content of a small file. Programs are judged on this copy, so it cannot go out of date.
    Bytes(Vec<u8>),
    /// The stamp of a large file, which shows whether it was changed since.
    Stamp(FileStamp),
}

impl Snapshot {
    /// Reads a file, and returns its digest too.
    fn take(path: &Path) -> Option<(Key, Self)> {
        let (file, metadata) = text::open_with_metadata(path).ok()?;
        if metadata.len() > MAX_IN_MEMORY_BYTES {
            return Self::take_stamp(path);
        }
        let mut bytes = vec![0; metadata.len() as usize];
        file.read_exact_at(&mut bytes, 0).ok()?;
        Some((Key::of(&bytes), Self::Bytes(bytes)))
    }

    /// Like [`Self::take`], for a file that is always read from the disk.
    fn take_stamp(path: &Path) -> Option<(Key, Self)> {
        let (file, metadata) = text::open_with_metadata(path).ok()?;
        Some((
            Key::of_stream(file).ok()?,
            Self::Stamp(FileStamp::of(&metadata)),
        ))
    }

    fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Stamp(_) => None,
        }
    }

    fn is_current(&self, path: &Path) -> bool {
        match self {
            Self::Bytes(_) => true,
            Self::Stamp(stamp) => path
                .metadata()
                .is_ok_and(|now| FileStamp::of(&now) == *stamp),
        }
    }
}

impl<'a> PreparedCase<'a> {
    pub fn new(case: &'a Case, paths: CasePaths) -> Self {
        Self {
            case,
            paths,
            digest: OnceLock::new(),
        }
    }

    pub fn data(&self) -> CaseData<'_> {
        let digest = self.digest.get().and_then(Option::as_ref);
        CaseData {
            input: DataFile {
                path: &self.paths.input,
                bytes: digest.and_then(|digest| digest.input.bytes()),
            },
            answer: DataFile {
                path: &self.paths.answer,
                bytes: digest.and_then(|digest| digest.answer.bytes()),
            },
            expected_files: &self.paths.expected_files,
            source_files: &[],
            earlier_feedback: None,
        }
    }

    /// A digest of the case's files and rules, or `None` if a file cannot be read.
    pub fn key(&self) -> Option<Key> {
        Some(self.digest()?.key)
    }

    /// Whether the case's files still hold what [`Self::key`] digested.
    pub fn is_unchanged(&self) -> bool {
        self.digest()
            .is_some_and(|digest| self.is_unchanged_since(digest))
    }

    /// The files that the program is given, and then those that it must write.
    fn other_files(&self) -> impl Iterator<Item = &NamedFile> {
        self.case
            .provided_files
            .iter()
            .chain(&self.paths.expected_files)
    }

    fn digest(&self) -> Option<&CaseDigest> {
        let compute = || {
            let (input_key, input) = Snapshot::take(&self.paths.input)?;
            let (answer_key, answer) = Snapshot::take(&self.paths.answer)?;
            // The rules hold floats, which have no `Hash`. Their `Debug` text covers every field.
            let rules = format!("{:?}", self.case.rules);
            let mut file_keys = Vec::new();
            let mut other_files = Vec::new();
            for file in self.other_files() {
                let (key, snapshot) = Snapshot::take_stamp(&file.path)?;
                file_keys.push((&file.name, key));
                other_files.push(snapshot);
            }
            let provided_count = self.case.provided_files.len();
            let key = Key::of(&(input_key, answer_key, rules, file_keys, provided_count));
            Some(CaseDigest {
                key,
                input,
                answer,
                other_files,
            })
        };
        self.digest.get_or_init(compute).as_ref()
    }

    fn is_unchanged_since(&self, digest: &CaseDigest) -> bool {
        let mut other_files = digest.other_files.iter().zip(self.other_files());
        digest.input.is_current(&self.paths.input)
            && digest.answer.is_current(&self.paths.answer)
            && other_files.all(|(snapshot, file)| snapshot.is_current(&file.path))
    }
}
