//! Watches a dialogue for a [`Stall`].
//!
//! A busy machine cannot cause one. A thread that waits for a core counts as busy, and computing is
//! measured in CPU time.

use std::io::{PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::sync::Weak;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use super::idle::{IdleSide, IdleThread, PipeIds};
use crate::sandbox::dialogue::{Dialogue, Stall};
use crate::sandbox::launcher::release_pipe;
use crate::sandbox::pool::handle::LauncherHandle;

/// Most dialogues end before the first check.
const CHECK_INTERVAL: Duration = Duration::from_millis(50);
/// A deadlock must be seen at this many checks in a row. The launcher, which is not watched, then
/// has had time to read whatever is waiting on standard error.
const DEADLOCK_CHECKS: u32 = 2;
/// More checks are needed while a transcript is recorded, because the grader may hold a message.
const RECORDED_DEADLOCK_CHECKS: u32 = 8;

/// One side of the dialogue.
pub struct Side<'a> {
    pub launcher: &'a LauncherHandle,
    pub stdin: &'a PipeReader,
    /// The grader's copy of the side's output.
    pub stdout: Weak<PipeWriter>,
    pub pipes: PipeIds,
}

impl Side<'_> {
    fn if_idle(&self) -> Option<IdleSide> {
        let is_input_empty = rustix::io::ioctl_fionread(self.stdin) == Ok(0);
        self.launcher
            .backend
            .observe_side(&self.launcher.processes(), self.pipes, is_input_empty)
    }

    /// If the side has closed its output, lets the other side see the end of its input. A second
    /// look shows that the side did not move its descriptors while they were read.
    fn pass_on_closed_output(&self, observed: Option<&IdleSide>) {
        if observed.is_some_and(|side| !side.has_output)
            && self.if_idle().as_ref() == observed
            && let Some(stdout) = self.stdout.upgrade()
        {
            release_pipe(stdout.as_fd());
        }
    }

    fn cpu(&self) -> Duration {
        self.launcher.backend.cpu_time(&self.launcher.processes())
    }
}

/// How the program ended.
#[derive(Clone, Copy)]
pub enum ProgramEnd {
    /// It passed its wall-clock bound, perhaps while it waited for the partner.
    OutOfWallTime,
    Other,
}

pub struct StallWatch<'a> {
    pub dialogue: &'a Dialogue<'a>,
    pub program: Side<'a>,
    pub partner: Side<'a>,
}

/// A stretch of time in which the program has heard nothing from the partner.
struct Silence {
    /// The program's thread that has waited all that time, or `None` if the program has ended.
    waiter: Option<IdleThread>,
    partner_cpu_at_start: Duration,
    partner_asleep: Duration,
}

impl StallWatch<'_> {
    /// Calls `on_stall` for each stall, until `partner_running` is disconnected.
    pub fn run(
        &self,
        partner_running: &Receiver<()>,
        program_end: impl Fn() -> Option<ProgramEnd>,
        on_stall: impl Fn(Stall),
    ) {
        let checks_needed = match self.dialogue.record_transcript {
            true => RECORDED_DEADLOCK_CHECKS,
            false => DEADLOCK_CHECKS,
        };
        let mut deadlocked_checks = 0;
        let mut silence = None::<Silence>;
        while partner_running.recv_timeout(CHECK_INTERVAL) == Err(RecvTimeoutError::Timeout) {
            let end = program_end();
            let program = end.is_none().then(|| self.program.if_idle()).flatten();
            let waiter = program.as_ref().and_then(IdleSide::waiting_thread);
            if end.is_none() && waiter.is_none() {
                (deadlocked_checks, silence) = (0, None);
                continue;
            }
            let partner = self.partner.if_idle();
            self.partner.pass_on_closed_output(partner.as_ref());
            self.program.pass_on_closed_output(program.as_ref());

            if self.is_deadlock(program.as_ref(), partner.as_ref()) {
                deadlocked_checks += 1;
                if deadlocked_checks == checks_needed {
                    on_stall(Stall::Deadlock);
                }
            } else {
                deadlocked_checks = 0;
            }

            // A wait that the program's wall-clock bound has cut short still counts.
            let was_cut_short = matches!(end, Some(ProgramEnd::OutOfWallTime));
            silence.take_if(|silence| !was_cut_short && silence.waiter.as_ref() != waiter);
            let silence = silence.get_or_insert_with(|| Silence {
                waiter: waiter.cloned(),
                partner_cpu_at_start: self.partner.cpu(),
                partner_asleep: Duration::ZERO,
            });
            if let Some(stall) = self.partner_hang(silence, partner.as_ref()) {
                return on_stall(stall);
            }
        }
    }

    /// The threads are not all read at one moment. But if none has run by the time of a second
    /// look, then all were asleep at once, and none is left to wake another.
    fn is_deadlock(&self, program: Option<&IdleSide>, partner: Option<&IdleSide>) -> bool {
        program.is_some_and(IdleSide::depends_on_other_side)
            && partner.is_some_and(IdleSide::depends_on_other_side)
            && self.program.if_idle().as_ref() == program
            && self.partner.if_idle().as_ref() == partner
    }

    /// Adds one check to `silence`, and says whether the partner has now been silent for too long.
    fn partner_hang(&self, silence: &mut Silence, partner: Option<&IdleSide>) -> Option<Stall> {
        let patience = self.dialogue.patience;
        match partner.map(IdleSide::waiting_thread) {
            Some(Some(_)) => None,
            Some(None) => {
                silence.partner_asleep += CHECK_INTERVAL;
                (silence.partner_asleep >= patience.asleep).then_some(Stall::PartnerAsleep)
            }
            // After the program has ended, the partner may use all of its own time to judge it.
            None if silence.waiter.is_none() => None,
            None => {
                let cpu = self.partner.cpu();
                let computed = cpu.saturating_sub(silence.partner_cpu_at_start);
                (computed >= patience.computing).then_some(Stall::PartnerComputing)
            }
        }
    }
}
