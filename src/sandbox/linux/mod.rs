//! The Linux back end, which confines programs with Landlock and seccomp.
//!
//! ```text
//! grader ── socket ── launcher ── vfork ── program
//! ```
//!
//! The grader does not start programs itself. It sends each job to a *launcher*, which is this
//! same binary started again as a small, single-threaded, long-lived process. There is one
//! launcher for each running job, and idle launchers are reused. Launchers exist for two reasons:
//!
//! - A launcher installs the seccomp filter on itself once, and its programs inherit the filter at
//!   no cost. Each program then enters a Landlock domain just before `exec`.
//! - The kernel counts a parent's resident size toward its child's peak, so only a small parent
//!   can measure a program's memory.
//!
//! On the grader's side, a job passes through `backend`, `pool` and `handle`. The messages on the
//! socket are in `protocol`, and the code of the launcher process is in `launcher/`.

mod backend;
mod dialogue;
mod handle;
mod host;
mod kernel;
mod landlock;
mod launcher;
mod memfile;
mod pipes;
mod pool;
mod procfs;
mod protocol;
mod system_paths;
mod terminal;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub(super) use backend::{LinuxBackend, PreparedHost};
pub use host::{host_fingerprint, host_memory, low_ulimit_warning};
pub use kernel::KernelSupport;
pub use launcher::run_if_launcher;
pub use memfile::{Input, Output};
pub use system_paths::installation;

/// Locks `mutex`, even if another thread panicked while holding it.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
