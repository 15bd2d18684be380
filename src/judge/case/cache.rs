//! Case results as the cache keeps them: a log for each program and problem, a record for each case.

use std::fs::Metadata;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::data::{CaseFiles, Data};
use crate::cache::{Cache, Key, Log};
use crate::files::text;
use crate::model::{Case, CaseReport, Verdict, Visibility};

/// A file up to this size is read once for all submissions.
const MAX_HELD_BYTES: u64 = 2 << 10;

/// A case, with its content digested when that is first needed.
pub struct PreparedCase<'a> {
    pub case: &'a Case,
    pub files: CaseFiles,
    digest: OnceLock<Option<Digest>>,
}

struct Digest {
    key: Key,
    /// Of the input and the answer.
    seen: [Seen; 2],
}

/// What ties a file, as it is judged, to its digest.
enum Seen {
    Held(Vec<u8>),
    Stamped(Stamp),
}

/// Any write changes a file's `ctime`, and no user can set it back.
type Stamp = (u64, u64, i64, i64);

fn stamp(file: &Metadata) -> Stamp {
    (file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

impl<'a> PreparedCase<'a> {
    pub fn new(case: &'a Case, files: CaseFiles) -> Self {
        let digest = OnceLock::new();
        Self {
            case,
            files,
            digest,
        }
    }

    /// The input and the answer.
    pub fn data(&self) -> [Data<'_>; 2] {
        let mut data = [&self.files.input, &self.files.answer].map(|it| Data::at(it));
        let seen = self
            .digest
            .get()
            .into_iter()
            .flatten()
            .flat_map(|it| &it.seen);
        for (data, seen) in data.iter_mut().zip(seen) {
            if let Seen::Held(bytes) = seen {
                data.held = Some(bytes);
            }
        }
        data
    }

    /// None if a file cannot be read, which running the case will then tell.
    fn digest(&self) -> Option<&Digest> {
        let read = |path| {
            let (file, metadata) = text::open_with_metadata(path).ok()?;
            if metadata.len() > MAX_HELD_BYTES {
                return Some((Key::of_stream(file).ok()?, Seen::Stamped(stamp(&metadata))));
            }
            let mut bytes = vec![0; metadata.len() as usize];
            file.read_exact_at(&mut bytes, 0).ok()?;
            Some((Key::of(&bytes), Seen::Held(bytes)))
        };
        let digest = || {
            let (input, answer) = (read(&self.files.input)?, read(&self.files.answer)?);
            let rules = format!("{:?}", self.case.rules);
            let (key, seen) = (Key::of(&(input.0, answer.0, rules)), [input.1, answer.1]);
            Some(Digest { key, seen })
        };
        self.digest.get_or_init(digest).as_ref()
    }

    fn is_still(&self, digest: &Digest) -> bool {
        self.data()
            .iter()
            .zip(&digest.seen)
            .all(|(data, seen)| match seen {
                Seen::Held(_) => true,
                Seen::Stamped(then) => data.path.metadata().is_ok_and(|now| stamp(&now) == *then),
            })
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    /// A failure is explained in other words where its data may be shown.
    shown: bool,
    report: CaseReport,
}

pub struct Results<'a> {
    log: Option<Log<'a, Record>>,
    visibility: Visibility,
}

impl<'a> Results<'a> {
    /// `key` stands for the program, and for all about the problem that its cases share.
    pub fn open(cache: &'a Cache, key: Key, cases: usize, visibility: Visibility) -> Self {
        let log = cache.log(key, cases);
        Self { log, visibility }
    }

    pub fn find(&self, prepared: &PreparedCase) -> Option<CaseReport> {
        let log = self.log.as_ref().filter(|log| !log.is_empty())?;
        let Case { name, hidden, .. } = prepared.case;
        let shown = self.visibility.shows(prepared.case);
        let fits = |it: &&Record| it.shown == shown || it.report.verdict == Verdict::Accepted;
        Some(CaseReport {
            name: name.clone(),
            hidden: *hidden,
            cached: true,
            ..log.find(prepared.digest()?.key).find(fits)?.report.clone()
        })
    }

    /// `run` says whether its result would be the same another time.
    pub fn keeping(
        &self,
        prepared: &PreparedCase,
        run: impl FnOnce() -> Option<(CaseReport, bool)>,
    ) -> Option<CaseReport> {
        let before = self
            .log
            .as_ref()
            .and_then(|log| Some((log, prepared.digest()?)));
        let (report, cacheable) = run()?;
        let shown = self.visibility.shows(prepared.case);
        let record = Record { shown, report };
        // A file that was edited meanwhile may not have been judged as it was digested.
        if let Some((log, digest)) = before
            && cacheable
            && prepared.is_still(digest)
        {
            log.add(digest.key, &record);
        }
        Some(record.report)
    }
}
