//! Caches the results of test cases. There is one log for each program and problem, with a record
//! for each case, found by a digest of the case's files and rules.

use serde::{Deserialize, Serialize};

use super::prepared::PreparedCase;
use super::result::CaseResult;
use crate::cache::{Cache, Key, Log};
use crate::model::{CaseReport, Verdict, Visibility};

#[derive(Serialize, Deserialize)]
struct Record {
    /// Whether the case's data could be shown. The report of a failure depends on that.
    shown: bool,
    report: CaseReport,
    /// The report's `output_digest`, which is left out when the report is serialized.
    #[serde(skip_serializing_if = "Option::is_none")]
    output_digest: Option<String>,
}

/// The cached results of one program on one problem.
pub struct ResultCache<'a> {
    /// The log is `None` if the cache is off.
    log: Option<Log<'a, Record>>,
    visibility: Visibility,
}

impl<'a> ResultCache<'a> {
    /// `key` is a digest of the program, and of the settings that all of the problem's cases share.
    pub fn open(cache: &'a Cache, key: Key, case_count: usize, visibility: Visibility) -> Self {
        Self {
            log: cache.open_log(key, case_count),
            visibility,
        }
    }

    /// The result that an earlier run stored for this case.
    pub fn find(&self, prepared: &PreparedCase) -> Option<CaseReport> {
        let log = self.log.as_ref().filter(|log| !log.is_empty())?;
        let shown = self.visibility.shows(prepared.case);
        let record = log
            .find(prepared.key()?)
            .find(|record| record.shown == shown || record.report.verdict == Verdict::Accepted)?;
        Some(CaseReport {
            name: prepared.case.name.clone(),
            hidden: prepared.case.hidden,
            description: prepared.case.description.clone(),
            cached: true,
            output_digest: record.output_digest.clone(),
            ..record.report.clone()
        })
    }

    /// Calls `run`, and stores its result if that is cacheable. Returns `None` if `run` does.
    pub fn run_and_store(
        &self,
        prepared: &PreparedCase,
        run: impl FnOnce() -> Option<CaseResult>,
    ) -> Option<CaseReport> {
        // The files are digested before the run, so that an edit during the run is noticed.
        let key = self.log.as_ref().and_then(|_| prepared.key());
        let result = run()?;
        let record = Record {
            shown: self.visibility.shows(prepared.case),
            output_digest: result.report.output_digest.clone(),
            report: result.report,
        };
        if let (Some(log), Some(key)) = (&self.log, key)
            && result.cacheable
            && prepared.is_unchanged()
        {
            log.add(key, &record);
        }
        Some(record.report)
    }
}
