//! Turns Ctrl-C, SIGTERM and a hang-up into a cancellation of the work.
//!
//! The first signal cancels the current sandbox and any later one, so that the command can still
//! report what it has. A repeated signal changes nothing, because `timeout` signals both the process
//! and its group, and a scheduler may signal a job several times. Only a deliberate second Ctrl-C
//! ends the process at once.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};
use std::{process, thread};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::status::CommandStatus;
use crate::sandbox::Sandbox;

/// A SIGINT that comes this soon after the first signal is taken for a copy of it.
const REPEAT_WINDOW: Duration = Duration::from_secs(1);

/// The sandbox that a signal cancels. It is `None` until the listener starts, and that one listener
/// then cancels whichever sandbox is current.
static CURRENT_SANDBOX: Mutex<Option<Weak<Sandbox>>> = Mutex::new(None);
static CAUGHT: OnceLock<u8> = OnceLock::new();

/// Starts a sandbox that signals will cancel. A signal that comes during `start` waits for it to
/// finish, so that no work folder is left behind.
///
/// From the first call on, a signal no longer ends the process. A command must check [`status`]
/// whenever it waits, and when it ends.
pub fn cancellable(start: impl FnOnce() -> Result<Sandbox>) -> Result<Arc<Sandbox>> {
    let mut slot = current_sandbox();
    if slot.is_none() {
        listen().context("cannot catch signals")?;
    }
    let current = slot.insert(Weak::new());
    let sandbox = Arc::new(start()?);
    *current = Arc::downgrade(&sandbox);
    if was_caught() {
        sandbox.cancel();
    }
    Ok(sandbox)
}

pub fn was_caught() -> bool {
    CAUGHT.get().is_some()
}

/// `Interrupted` if a signal has cancelled the work, and otherwise `AsExpected`.
pub fn status() -> CommandStatus {
    match CAUGHT.get() {
        Some(&signal) => CommandStatus::Interrupted { signal },
        None => CommandStatus::AsExpected,
    }
}

fn current_sandbox() -> MutexGuard<'static, Option<Weak<Sandbox>>> {
    CURRENT_SANDBOX
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
}

fn listen() -> io::Result<()> {
    // Under `nohup` no stream is a terminal, and a hang-up must stay ignored.
    let is_on_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
    let hang_up = is_on_terminal.then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    thread::Builder::new().spawn(move || {
        let mut cancelled_at: Option<Instant> = None;
        for signal in signals.forever() {
            match cancelled_at {
                None => {
                    cancel(signal as u8);
                    cancelled_at = Some(Instant::now());
                }
                Some(time) if signal == SIGINT && time.elapsed() > REPEAT_WINDOW => {
                    process::exit(128 + signal)
                }
                Some(_) => {}
            }
        }
    })?;
    Ok(())
}

fn cancel(signal: u8) {
    CAUGHT.get_or_init(|| signal);
    if let Some(sandbox) = current_sandbox().as_ref().and_then(Weak::upgrade) {
        sandbox.cancel();
    }
}
