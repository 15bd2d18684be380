//! Runs an untrusted program under limits, and reports how it ended and what it used.
//!
//! This module knows nothing of problems or verdicts. All of the crate's `unsafe` code is here.
//!
//! A caller describes a program as a [`Job`] and gives it to the [`Sandbox`]. The `Sandbox` does
//! what is the same on every platform: it retries failed attempts, gives a run the machine to
//! itself on request, remembers cancellation, and owns the work folder. A *back end* starts,
//! confines and measures the program.
//!
//! # Adding a back end
//!
//! The only back end is `linux::LinuxBackend`. Once it has started, `Sandbox` calls just five of
//! its methods: `run`, `converse`, `replay`, `cancel` and `protection`. A second back end belongs in a
//! folder beside `linux/`. Those five methods then become a trait, and [`Sandbox::new`] chooses the
//! implementation, never falling back silently to weaker confinement. A back end for another
//! operating system must also supply the items that are re-exported from `linux` below,
//! and a digest of the running binary for `cache/store.rs`. Every back end describes itself in
//! [`Protection`](crate::model::Protection) for reports, and in [`KernelSupport`] for `doctor`.

mod dialogue;
mod job;
mod job_files;
mod private_paths;
pub mod rerun;
mod runner;
mod scratch;
mod work_folder;

mod linux;

pub use dialogue::{Dialogue, Patience, Stall};
pub use job::{
    Bound, Bounds, ChildProcesses, Exit, Job, Measurement, Refusal, Run, RunError, WarmStart,
};
pub use job_files::{CollectedFile, JobFiles};
pub use linux::{
    Input, KernelSupport, Output, host_fingerprint, host_memory, installation, low_ulimit_warning,
    run_if_launcher,
};
pub use runner::{Sandbox, Scheduling};
pub use work_folder::work_folder_error_message;
