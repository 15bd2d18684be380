//! The result of running one test case, and the errors that can prevent one.

use std::time::Duration;

use super::checker_dir::CheckerDir;
use super::verdict::Judgement;
use crate::judge::error::Abort;
use crate::language::crash::CrashCause;
use crate::model::{Case, CaseReport, MIB, Verdict};
use crate::sandbox::{Measurement, RunError};

/// The result of one program on one test case.
pub struct CaseResult {
    pub report: CaseReport,
    /// Whether another run would give the same result. It might not if the host failed or was busy.
    pub cacheable: bool,
    /// Why the program crashed, if it did.
    pub crash: Option<CrashCause>,
    /// The checker's folder, if this is the result of one pass and another must follow.
    pub(super) next_pass: Option<CheckerDir>,
}

impl CaseResult {
    pub(super) fn new(case: &Case, measured: &Measurement, judgement: Judgement) -> Self {
        let milliseconds = |time: Duration| time.as_micros() as f64 / 1000.0;
        Self {
            cacheable: judgement.verdict != Verdict::JudgeError,
            crash: judgement.crash,
            next_pass: judgement.next_pass,
            report: CaseReport {
                name: case.name.clone(),
                verdict: judgement.verdict,
                cpu_ms: milliseconds(measured.cpu),
                wall_ms: milliseconds(measured.wall),
                memory_kib: measured.memory >> 10,
                // The next whole MiB, since the launcher's size differs a little from run to run.
                memory_below_kib: (measured.inherited_memory).map(|bytes| (bytes / MIB + 1) << 10),
                cached: false,
                hidden: case.hidden,
                description: case.description.clone(),
                reason: judgement.reason,
                credit: judgement.credit,
                accepted_with: None,
                cause: judgement.cause,
                output_digest: None,
                output_id: None,
                sanitizer: None,
                detail: None,
            },
        }
    }
}

/// Why a test case could not be run to its end.
pub enum CaseError {
    /// The sandbox could not run the program under test.
    Run(RunError),
    /// The problem's own files or programs failed, or the user interrupted.
    Abort(Abort),
}

impl From<RunError> for CaseError {
    fn from(error: RunError) -> Self {
        Self::Run(error)
    }
}

impl From<Abort> for CaseError {
    fn from(abort: Abort) -> Self {
        Self::Abort(abort)
    }
}

impl From<anyhow::Error> for CaseError {
    fn from(error: anyhow::Error) -> Self {
        Self::Abort(error.into())
    }
}
