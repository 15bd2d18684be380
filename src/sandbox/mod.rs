//! A command and bounds in, measurements out. Knows no problem or verdict, and owns all `unsafe`.
//!
//! ```text
//! grader ── socket ── launcher ── vfork ── program
//! ```
//!
//! A launcher is this same binary started again: small, single-threaded and long-lived, one for
//! each job at work. It installs the seccomp filter on itself once, so that programs inherit it at
//! no cost, and each program enters a Landlock domain just before `exec`. Being small matters too:
//! the kernel counts the parent's resident size into a child's peak.

mod access;
mod job;
mod linux;
pub mod rerun;
mod scratch;

pub use access::installation;
pub use job::{Bound, Bounds, Children, Exit, Job, Measurement, Run, RunError};
pub use linux::dialogue::Dialogue;
pub use linux::host::{host_memory, host_traits, host_warning, work_folder_fault};
pub use linux::kernel::Kernel;
pub use linux::launcher::serve_if_asked;
pub use linux::memfile::{Input, Output};
pub use linux::pool::Sandbox;
