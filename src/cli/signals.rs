//! Turns Ctrl-C into cancelling the sandbox that is at work.
//!
//! The first signal cancels the work. A second, or one that comes while there is none, ends the
//! process at once.

use std::io::{self, IsTerminal};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::{process, thread};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::sandbox::Sandbox;

/// `None` until signals are listened for. One listener serves every sandbox in turn.
static AT_WORK: Mutex<Option<Weak<Sandbox>>> = Mutex::new(None);
static CAUGHT: OnceLock<u8> = OnceLock::new();

/// A signal that comes meanwhile waits for the sandbox, so that no work folder is left behind.
pub fn cancellable(start: impl FnOnce() -> Result<Sandbox>) -> Result<Arc<Sandbox>> {
    let mut at_work = at_work();
    if at_work.is_none() {
        listen().context("cannot catch signals")?;
    }
    let current = at_work.insert(Weak::new());
    let sandbox = Arc::new(start()?);
    *current = Arc::downgrade(&sandbox);
    Ok(sandbox)
}

/// The signal that cancelled the work, if one did.
pub fn caught() -> Option<u8> {
    CAUGHT.get().copied()
}

fn at_work() -> MutexGuard<'static, Option<Weak<Sandbox>>> {
    AT_WORK.lock().unwrap_or_else(PoisonError::into_inner)
}

fn listen() -> io::Result<()> {
    // Under `nohup` no stream is a terminal, and a hang-up must stay ignored.
    let is_on_terminal = io::stdout().is_terminal() || io::stderr().is_terminal();
    let hang_up = is_on_terminal.then_some(SIGHUP);
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(hang_up))?;
    thread::Builder::new().spawn(move || {
        for signal in signals.forever() {
            match at_work().as_ref().and_then(Weak::upgrade) {
                Some(sandbox) if CAUGHT.set(signal as u8).is_ok() => sandbox.cancel(),
                _ => process::exit(128 + signal),
            }
        }
    })?;
    Ok(())
}
