//! Runs a program against a problem's interactor. The side that failed first decides the verdict.

mod judging;
mod stall;

use std::io;
use std::time::Duration;

pub use self::stall::RightSolutions;
use super::checker_dir::CheckerDir;
use super::checkers::{Checker, CheckerResult, Checkers};
use super::data::{CaseData, write_work_file};
use super::result::CaseError;
use crate::check::protocol;
use crate::judge::error::Abort;
use crate::language::{Program, RunOptions};
use crate::model::{Case, Verdict};
use crate::sandbox::rerun::needs_rerun;
use crate::sandbox::{Bound, Dialogue, Exit, Measurement, Patience, Scheduling, Stall};

/// An interactor hangs if it sleeps for this long while the program waits, or after it has ended.
const MAX_INTERACTOR_SLEEP: Duration = Duration::from_secs(3);
/// An interactor also hangs if it computes for this long on one message, or for twice the time limit
/// if that is longer.
const MAX_INTERACTOR_CPU_PER_MESSAGE: Duration = Duration::from_secs(5);

/// A program and an interactor, about to talk to each other on one case.
pub struct InteractiveRun<'a> {
    pub checkers: &'a Checkers<'a>,
    pub interactor: &'a Checker<'a>,
    pub program: &'a Program,
    pub options: &'a RunOptions,
    pub case: &'a Case,
    pub data: CaseData<'a>,
}

/// How an interactive run ended.
pub struct Interaction {
    /// The measurement of the program, and not of the interactor.
    pub measured: Measurement,
    /// The interactor's result. It is `None` if the program's own failure decides the verdict.
    pub interactor_result: Option<CheckerResult>,
    /// Whether a busy machine may have caused the failure.
    pub needs_rerun: bool,
    /// Whether the program was stopped because it and the interactor waited for each other.
    pub is_deadlocked: bool,
    /// Whether the interactor wrote something once the deadlock had been ended. That may be what
    /// the program waited for, held in a buffer.
    pub may_lack_flush: bool,
    /// The folder that holds what a testlib interactor wrote for the checker.
    pub dir: CheckerDir,
    /// Whether the program ran out of wall-clock time, and the interactor computed for over a quarter
    /// of it. A rerun then adds the interactor's time limit to the program's wall-clock bound.
    interactor_was_slow: bool,
    transcript: Vec<u8>,
}

impl Interaction {
    /// Whether the program failed by waiting, and not by computing for more than `time_limit`.
    pub fn has_stalled(&self, time_limit: Duration) -> bool {
        self.interactor_result.is_none()
            && self.measured.exceeded == Some(Bound::Wall)
            && self.measured.cpu <= time_limit
    }
}

/// Why the two programs are being run.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Judge,
    /// To repeat a failure that load may have caused, with nothing else running.
    RerunAlone {
        interactor_was_slow: bool,
    },
    RecordTranscript,
}

impl InteractiveRun<'_> {
    /// Runs the two programs. If load may explain a failure, they run again and that run counts.
    pub fn run(&self) -> Result<Interaction, CaseError> {
        let first = self.run_once(Purpose::Judge)?;
        if !first.needs_rerun {
            return Ok(first);
        }
        self.run_once(Purpose::RerunAlone {
            interactor_was_slow: first.interactor_was_slow,
        })
    }

    /// Runs the two programs only to record what they say. The transcript is empty if the program
    /// could not be started.
    pub fn record_transcript(&self) -> Result<Vec<u8>, Abort> {
        match self.run_once(Purpose::RecordTranscript) {
            Ok(interaction) => Ok(interaction.transcript),
            Err(CaseError::Run(_)) => Ok(Vec::new()),
            Err(CaseError::Abort(abort)) => Err(abort),
        }
    }

    fn run_once(&self, purpose: Purpose) -> Result<Interaction, CaseError> {
        let Self {
            checkers,
            interactor,
            case,
            ..
        } = *self;
        let dir = CheckerDir::new(checkers.judge, case, self.data)?;
        write_work_file(io::empty(), &dir.output())?;
        let interactor_options = checkers.run_options(interactor, case, &dir)?;

        // Each side also spends wall-clock time waiting for the other.
        let mut program_job = self.program.job(self.options);
        let mut interactor_job = interactor.program.built()?.job(&interactor_options);
        program_job.bounds.wall *= 2;
        if let Purpose::RerunAlone {
            interactor_was_slow: true,
        } = purpose
        {
            program_job.bounds.wall += interactor_job.bounds.cpu;
        }
        interactor_job.bounds.wall += program_job.bounds.wall;

        let dialogue = Dialogue {
            program: &program_job,
            partner: &interactor_job,
            program_has_failed: &|program_run| self.has_failed(program_run),
            partner_decides_outcome: &|interactor_run| self.gives_no_credit(interactor_run),
            record_transcript: purpose == Purpose::RecordTranscript,
            patience: self.patience(),
        };
        let scheduling = match purpose {
            Purpose::RerunAlone { .. } => Scheduling::Exclusive,
            Purpose::Judge | Purpose::RecordTranscript => Scheduling::Shared,
        };
        let sandbox_fault = |error| interactor.program.sandbox_fault(&case.name, error);
        let exchange = checkers
            .judge
            .sandbox
            .converse(&dialogue, scheduling)
            .map_err(sandbox_fault)?;
        let interactor_run = exchange.partner.map_err(sandbox_fault)?;
        let program_run = self
            .program
            .strip_build_folder_from_stderr(exchange.program?);
        let mut result =
            interactor.interpret(case, &interactor_options, &dir, &interactor_run, b"")?;
        if let Some(cause) = exchange.stall.and_then(|stall| self.hang_cause(stall)) {
            result.fault = interactor.program.fault(&case.name, &cause).to_string();
        }

        let time_limit = self.options.limits.time;
        let hit_wall_limit = program_run.exceeded == Some(Bound::Wall);
        let interactor_decides = if exchange.program_failed_first {
            // The program is not to blame for waiting on an interactor that exceeded its own limits.
            hit_wall_limit && interactor_run.exceeded.is_some()
        } else if program_run.cpu > time_limit + interactor_run.cpu {
            // The program cannot have used all that time while the interactor handled its last
            // message, so it was already over its limit. Only a broken interactor outranks that.
            result.verdict == Verdict::JudgeError
        } else {
            self.gives_no_credit(&interactor_run) || !self.has_failed(&program_run)
        };
        // Load cannot cause a stall.
        let is_deadlocked = exchange.stall == Some(Stall::Deadlock);
        let needs_rerun = if is_deadlocked {
            false
        } else if interactor_decides {
            result.verdict == Verdict::JudgeError
                && exchange.stall.is_none()
                && needs_rerun(&interactor_run, interactor_options.limits)
        } else {
            let interactor_time = interactor_run.cpu + interactor_run.core_wait.unwrap_or_default();
            // An interactor that wanted a core for over 2% of the time may have held the program up.
            // Below that, both sides were only waiting for each other, and would be again.
            let interactor_was_busy = interactor_time > program_run.wall / 50;
            needs_rerun(&program_run, self.options.limits) || hit_wall_limit && interactor_was_busy
        };
        Ok(Interaction {
            needs_rerun,
            is_deadlocked,
            may_lack_flush: is_deadlocked && exchange.partner_wrote_late,
            interactor_was_slow: hit_wall_limit && interactor_run.cpu > program_run.wall / 4,
            interactor_result: interactor_decides.then_some(result),
            measured: program_run,
            transcript: exchange.transcript,
            dir,
        })
    }

    fn patience(&self) -> Patience {
        Patience {
            asleep: MAX_INTERACTOR_SLEEP,
            computing: MAX_INTERACTOR_CPU_PER_MESSAGE.max(2 * self.options.limits.time),
        }
    }

    /// What the interactor did wrong, if it is the cause of `stall`.
    fn hang_cause(&self, stall: Stall) -> Option<String> {
        let Patience { asleep, computing } = self.patience();
        match stall {
            Stall::Deadlock => None,
            Stall::PartnerAsleep => Some(format!(
                "it hangs: it slept or was blocked for {} s, without waiting for the submission",
                asleep.as_secs()
            )),
            Stall::PartnerComputing => Some(format!(
                "it hangs: it computed for {} s while the submission waited for it",
                computing.as_secs()
            )),
        }
    }

    fn has_failed(&self, program_run: &Measurement) -> bool {
        !program_run.succeeded() || program_run.cpu > self.options.limits.time
    }

    /// Whether the interactor ended in a way that leaves the program no chance of any credit.
    fn gives_no_credit(&self, interactor_run: &Measurement) -> bool {
        match interactor_run.exit {
            Exit::Code(code) => !protocol::may_give_credit(self.interactor.protocol, code),
            Exit::Signal(_) => true,
        }
    }
}
