//! The Linux back end: Landlock, seccomp and launcher processes.

pub mod dialogue;
pub mod filter;
pub mod host;
pub mod kernel;
pub mod launcher;
pub mod link;
pub mod memfile;
pub mod pool;
pub mod procfs;
pub mod ruleset;
pub mod spawn;
pub mod supervise;
pub mod wire;
