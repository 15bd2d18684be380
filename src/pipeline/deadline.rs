//! `--deadline`: cancels the programs early enough for the reports to be written in time.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use crate::sandbox::Sandbox;

/// The time reserved for writing the reports is `MIN_RESERVE` plus a twentieth of the deadline,
/// because a longer run has larger reports.
const MIN_RESERVE: Duration = Duration::from_secs(1);
const MAX_RESERVE: Duration = Duration::from_secs(30);

/// The time by which a command must have ended.
#[derive(Clone, Copy)]
pub struct Deadline {
    seconds: u32,
    /// When the programs are stopped.
    stop_at: Instant,
}

impl Deadline {
    pub fn from_now(seconds: u32) -> Self {
        let allowed = Duration::from_secs(seconds.into());
        let reserve = (MIN_RESERVE + allowed / 20).min(MAX_RESERVE);
        Self {
            seconds,
            stop_at: Instant::now() + allowed - reserve.min(allowed / 2),
        }
    }

    /// Whether it is too late to run a program.
    pub fn is_reached(self) -> bool {
        Instant::now() >= self.stop_at
    }

    /// Does `work`, and cancels `sandbox` if the time runs out first. Also returns whether it did.
    pub(super) fn enforce<T>(
        self,
        sandbox: &Sandbox,
        work: impl FnOnce() -> T,
    ) -> io::Result<(T, bool)> {
        let (working, work_ended) = mpsc::channel::<()>();
        let cancel_if_late = move || {
            let time_left = self.stop_at.saturating_duration_since(Instant::now());
            let is_late = work_ended.recv_timeout(time_left) == Err(RecvTimeoutError::Timeout);
            // If an interrupt has already cancelled the sandbox, the report blames the interrupt.
            let cancels = is_late && !sandbox.is_cancelled();
            if cancels {
                sandbox.cancel();
            }
            cancels
        };
        thread::scope(|scope| {
            let timer = thread::Builder::new().spawn_scoped(scope, cancel_if_late)?;
            let result = work();
            drop(working);
            Ok((result, timer.join().unwrap_or(false)))
        })
    }

    /// The error of a run that the deadline stopped.
    pub fn error_message(self, is_cache_enabled: bool) -> String {
        let remedy = if is_cache_enabled {
            "grade again to continue, because the finished results are cached"
        } else {
            "give more time, or use the cache so that a second run can continue from this one"
        };
        let seconds = self.seconds;
        format!("the deadline of {seconds} s stopped the grading before its end; {remedy}")
    }
}
