//! Finds out which confinement features the running kernel has, for `grader doctor`.

use std::thread;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use super::landlock::{self, SCOPED_VERSION};

/// The running kernel's support for confinement.
pub struct KernelSupport {
    /// The kernel's version, as `uname -r` prints it.
    pub release: String,
    /// The Landlock version, or the reason why Landlock is not available.
    pub landlock: Result<u32, String>,
    /// `Ok` if a seccomp filter can be installed, or the reason why it cannot.
    pub seccomp: Result<(), String>,
}

impl KernelSupport {
    pub fn detect() -> Self {
        Self {
            release: rustix::system::uname().release().to_string_lossy().into(),
            landlock: landlock::version().map_err(|cause| cause.to_string()),
            seccomp: try_seccomp().map_err(|cause| format!("seccomp is not available: {cause}")),
        }
    }

    pub fn can_confine(&self) -> bool {
        self.landlock.is_ok() && self.seccomp.is_ok()
    }

    /// Whether Landlock stops a program from signalling other processes. If it does not, a second
    /// seccomp filter does that job.
    pub fn landlock_scopes_signals(&self) -> bool {
        self.landlock
            .as_ref()
            .is_ok_and(|&version| version >= SCOPED_VERSION)
    }
}

/// Installs a filter that allows everything. A filter applies only to the thread that installs it,
/// so this uses a temporary thread.
fn try_seccomp() -> anyhow::Result<()> {
    let on_match = SeccompAction::Errno(1);
    let otherwise = SeccompAction::Allow;
    let architecture = std::env::consts::ARCH.try_into()?;
    let allows_all: BpfProgram =
        SeccompFilter::new([].into(), otherwise, on_match, architecture)?.try_into()?;
    let installer = thread::Builder::new().spawn(move || seccompiler::apply_filter(&allows_all))?;
    match installer.join() {
        Ok(applied) => Ok(applied?),
        Err(_) => anyhow::bail!("the thread that tried it died"),
    }
}
