//! Case results as the cache keeps them: a log for each program and problem, a record for each case.

use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::data::CaseFiles;
use crate::cache::{Cache, Key, Log};
use crate::files::text;
use crate::language::Draft;
use crate::model::{Case, CaseReport, Problem, Verdict};

/// A case, with its content digested when that is first needed.
pub struct Prepared<'a> {
    pub case: &'a Case,
    pub files: CaseFiles,
    digest: OnceLock<Option<(Key, [Stamp; 2])>>,
}

/// Any write changes a file's `ctime`, and no user can set it back.
type Stamp = (u64, u64, i64, i64);

fn stamp(file: &Metadata) -> Stamp {
    (file.ino(), file.len(), file.ctime(), file.ctime_nsec())
}

impl<'a> Prepared<'a> {
    pub fn new(case: &'a Case, files: CaseFiles) -> Self {
        let digest = OnceLock::new();
        Self {
            case,
            files,
            digest,
        }
    }

    /// None if a file cannot be read, which running the case will then tell.
    fn digest(&self) -> Option<(Key, [Stamp; 2])> {
        let read = |path| {
            let (file, metadata) = text::open_with_metadata(path).ok()?;
            Some((Key::of_stream(file).ok()?, stamp(&metadata)))
        };
        *self.digest.get_or_init(|| {
            let (input, answer) = (read(&self.files.input)?, read(&self.files.answer)?);
            Some((Key::of(&(input.0, answer.0)), [input.1, answer.1]))
        })
    }

    fn is_still(&self, stamps: [Stamp; 2]) -> bool {
        let now = [&self.files.input, &self.files.answer].map(|it| it.metadata().ok());
        now.map(|file| file.as_ref().map(stamp)) == stamps.map(Some)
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
    reveal: bool,
}

impl<'a> Results<'a> {
    pub fn open(cache: &'a Cache, draft: &Draft, problem: &Problem, reveal: bool) -> Self {
        let rules = (problem.limits, format!("{:?}", problem.comparison));
        // With the problem's name, no two parts of one run share a log, and so what is `cached`
        // does not depend on their order.
        let key = Key::of(&(draft.run_key, problem.folder.file_name(), rules));
        let log = cache.log(key, problem.cases.len());
        Self { log, reveal }
    }

    pub fn find(&self, prepared: &Prepared) -> Option<CaseReport> {
        let log = self.log.as_ref().filter(|log| !log.is_empty())?;
        let Case { name, hidden, .. } = prepared.case;
        let shown = self.reveal || !hidden;
        let fits = |it: &&Record| it.shown == shown || it.report.verdict == Verdict::Accepted;
        Some(CaseReport {
            name: name.clone(),
            hidden: *hidden,
            cached: true,
            ..log.find(prepared.digest()?.0).find(fits)?.report.clone()
        })
    }

    /// `run` says whether its result would be the same another time.
    pub fn keeping(
        &self,
        prepared: &Prepared,
        run: impl FnOnce() -> Option<(CaseReport, bool)>,
    ) -> Option<CaseReport> {
        let before = self
            .log
            .as_ref()
            .and_then(|log| Some((log, prepared.digest()?)));
        let (report, is_settled) = run()?;
        let shown = self.reveal || !prepared.case.hidden;
        let record = Record { shown, report };
        // A file that was edited meanwhile may not have been judged as it was digested.
        if let Some((log, (key, stamps))) = before
            && is_settled
            && prepared.is_still(stamps)
        {
            log.add(key, &record);
        }
        Some(record.report)
    }
}
