//! Turns Ctrl-C into a cancellation of the current sandbox.
//!
//! The first signal cancels the work, so that the command can still report what it has. A second
//! signal, or one that comes while there is no sandbox, ends the process at once.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::{process, thread};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::status::CommandStatus;
use crate::sandbox::Sandbox;

/// The sandbox that a signal cancels. It is `None` until the listener starts, and that one listener
/// then serves every sandbox in turn.
static CURRENT_SANDBOX: Mutex<Option<Weak<Sandbox>>> = Mutex::new(None);
static CAUGHT: OnceLock<u8> = OnceLock::new();

/// Starts a sandbox that signals will cancel. A signal that comes during `start` waits for it to
/// finish, so that no work folder is left behind.
pub fn cancellable(start: impl FnOnce() -> Result<Sandbox>) -> Result<Arc<Sandbox>> {
    let mut slot = current_sandbox();
    if slot.is_none() {
        listen().context("cannot catch signals")?;
    }
    let current = slot.insert(Weak::new());
    let sandbox = Arc::new(start()?);
    *current = Arc::downgrade(&sandbox);
    Ok(sandbox)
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
        for signal in signals.forever() {
            match current_sandbox().as_ref().and_then(Weak::upgrade) {
                Some(sandbox) if CAUGHT.set(signal as u8).is_ok() => sandbox.cancel(),
                _ => process::exit(128 + signal),
            }
        }
    })?;
    Ok(())
}
