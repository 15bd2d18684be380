//! Runs a case again on the sanitized build of a C or C++ program.
//!
//! The ordinary run has already decided time, memory and output. So this run is only searched for a
//! fault, and gets limits that leave room for the cost of the sanitizers.

use std::time::Duration;

use super::data::CaseData;
use super::options::{self, named_streams};
use super::result::{CaseError, CaseResult};
use super::runner::CaseRunner;
use super::verdict::STACK_OVERFLOW;
use crate::language::RunOptions;
use crate::language::crash::CrashCause;
use crate::language::sanitizer::{self, SanitizedEnd, Stop};
use crate::model::{Case, CaseReport, Finding, Limits, MIB, Verdict};
use crate::sandbox::Measurement;
use crate::sandbox::rerun::needs_rerun;

/// The run may take this many times the CPU time of the ordinary one, beyond twice the time limit.
const SLOWDOWN: f64 = 30.0;
/// The time for starting the sanitizers and for writing their report.
const EXTRA_TIME: Duration = Duration::from_secs(1);
/// The sanitizers' own memory. Most of it keeps freed blocks from being reused.
const EXTRA_MEMORY: u64 = 256 * MIB;
/// Endless recursion fills a stack of this size in a moment.
const SMALL_STACK: u64 = 64 * MIB;
/// The sanitizers make a function's frame up to about this many times as large.
const FRAME_GROWTH: u64 = 16;

/// What came of one sanitized run.
pub struct SanitizedRun {
    pub end: SanitizedEnd,
    /// Whether another run would end in the same way.
    pub cacheable: bool,
}

impl CaseRunner<'_> {
    /// Runs the program, which must be a sanitized build, on `case`. `ordinary` is the result of the
    /// ordinary build on that case.
    pub fn run_sanitized(
        &self,
        case: &Case,
        data: CaseData,
        ordinary: &CaseReport,
    ) -> Result<SanitizedRun, CaseError> {
        let options = self.sanitized_options(case, ordinary);
        let measured = self.measure(case, data, &options)?;
        let sandbox = self.checkers.judge.sandbox;
        let mut end = sanitizer::read_end(sandbox, self.program, self.source_info, &measured)?;
        if let SanitizedEnd::Stopped(stop) = &mut end {
            stop.message
                .take_if(|_| !self.settings.visibility.shows(case));
        }
        Ok(SanitizedRun {
            end,
            cacheable: !needs_rerun(&measured, options.limits),
        })
    }

    /// If the problem has `sanitize = true`, runs the case again with the sanitizers and updates
    /// `result`. Undefined behaviour gives RE. A run that would earn credit, and that the sanitizers
    /// could not check, gives JE.
    pub(super) fn enforce_sanitizers(
        &self,
        case: &Case,
        data: CaseData,
        result: &mut CaseResult,
    ) -> Result<(), CaseError> {
        let Some(program) = self.program.sanitized_twin() else {
            return Ok(());
        };
        let report = &mut result.report;
        if report.verdict == Verdict::JudgeError {
            return Ok(());
        }
        let run = CaseRunner { program, ..*self }.run_sanitized(case, data, report)?;
        result.cacheable &= run.cacheable;
        let earns_credit = report.earns_credit();
        match run.end {
            SanitizedEnd::Clean => {}
            SanitizedEnd::Stopped(stop) if stop.is_undefined_behaviour => {
                result.crash = Some(CrashCause::Reported {
                    meaning: stop.cause,
                    location: stop.location.clone(),
                });
                let finding = finding(stop);
                report.reason = match report.verdict {
                    Verdict::Accepted => format!("right answer, but {finding}"),
                    _ => finding.to_string(),
                };
                report.verdict = Verdict::RuntimeError;
                report.credit = None;
                report.cause = Some(finding.cause.clone());
                report.sanitizer = Some(Box::new(finding));
            }
            end if earns_credit => {
                let ending = match end {
                    SanitizedEnd::Stopped(stop) => finding(stop).to_string(),
                    _ => "it was killed".into(),
                };
                let reason = format!(
                    "the program does not run to its end under the sanitizers ({ending}), so it cannot be checked; raise the problem's limits, or remove `sanitize` from problem.toml"
                );
                return Err(anyhow::Error::msg(reason).into());
            }
            SanitizedEnd::Stopped(stop) => report.sanitizer = Some(Box::new(finding(stop))),
            SanitizedEnd::Unfinished => {}
        }
        Ok(())
    }

    fn sanitized_options(&self, case: &Case, ordinary: &CaseReport) -> RunOptions {
        let Limits { time, memory, .. } = self.limits;
        let (time, stack, memory) = match ordinary.verdict {
            _ if ordinary.cause.as_deref() == Some(STACK_OVERFLOW) => (time, SMALL_STACK, memory),
            // The program would exceed higher limits too. The stack is kept small because the optimiser
            // can turn endless recursion into an endless loop.
            Verdict::TimeLimitExceeded | Verdict::MemoryLimitExceeded => {
                let stack = SMALL_STACK + FRAME_GROWTH * (ordinary.memory_kib << 10);
                (time, stack.min(memory.max(SMALL_STACK)), memory)
            }
            _ => {
                let slowed = Duration::from_secs_f64(SLOWDOWN * ordinary.cpu_ms / 1000.0);
                (2 * time + slowed, SMALL_STACK + 3 * memory, 4 * memory)
            }
        };
        let limits = Limits {
            time: time + EXTRA_TIME,
            memory: memory + EXTRA_MEMORY,
            ..self.limits
        };
        RunOptions {
            kill_factor: 1.0,
            stack_bytes: Some(stack),
            ..options::for_case(case, self.source_info, limits)
        }
    }

    fn measure(
        &self,
        case: &Case,
        data: CaseData,
        options: &RunOptions,
    ) -> Result<Measurement, CaseError> {
        if let Some(interactor) = self.checkers.kind.interactor() {
            let interactive_run = self.interactive_run(case, data, options, interactor);
            return Ok(interactive_run.run()?.measured);
        }
        let stdin = data.input.to_stdin(&case.rules)?;
        let sandbox = self.checkers.judge.sandbox;
        Ok(named_streams::run(sandbox, self.program, case, options, &stdin)?.measured)
    }
}

/// What a report records when the sanitizers have stopped a program.
pub fn finding(stop: Stop) -> Finding {
    Finding {
        cause: stop.cause.into(),
        location: stop.location,
        message: stop.message,
    }
}
