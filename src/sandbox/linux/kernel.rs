//! Which of the means of confinement this kernel gives.

use std::thread;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::host;
use super::ruleset::SCOPED_VERSION;

/// Each error is a cause.
pub struct Kernel {
    pub release: String,
    pub landlock: Result<u32, String>,
    pub seccomp: Result<(), String>,
}

impl Kernel {
    pub fn examine() -> Self {
        Self {
            release: rustix::system::uname().release().to_string_lossy().into(),
            landlock: host::landlock_version().map_err(|cause| cause.to_string()),
            seccomp: takes_a_filter().map_err(|cause| format!("seccomp is not available: {cause}")),
        }
    }

    pub fn can_confine(&self) -> bool {
        self.landlock.is_ok() && self.seccomp.is_ok()
    }

    /// Otherwise a second seccomp filter keeps a program's signals to itself.
    pub fn landlock_scopes_signals(&self) -> bool {
        self.landlock.as_ref().is_ok_and(|it| *it >= SCOPED_VERSION)
    }
}

/// A filter binds only the thread that installs it, so one is started for the purpose.
fn takes_a_filter() -> anyhow::Result<()> {
    let (otherwise, on_a_match) = (SeccompAction::Allow, SeccompAction::Errno(1));
    let architecture = std::env::consts::ARCH.try_into()?;
    let allows_all: BpfProgram =
        SeccompFilter::new([].into(), otherwise, on_a_match, architecture)?.try_into()?;
    let trial = thread::Builder::new().spawn(move || seccompiler::apply_filter(&allows_all))?;
    match trial.join() {
        Ok(applied) => Ok(applied?),
        Err(_) => anyhow::bail!("the thread that tried it died"),
    }
}
