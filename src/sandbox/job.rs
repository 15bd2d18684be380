//! What the sandbox is asked to run, and the facts that it reports.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::linux::memfile::Output;

#[derive(Debug, Clone)]
pub struct Job {
    /// An absolute path.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// The whole environment, but for `HOME` and `TMPDIR`, which name the working folder.
    pub env: Vec<(OsString, OsString)>,
    /// What may be read and executed, beside the system's programs and libraries.
    pub readable: Vec<PathBuf>,
    /// The working folder, and the only one that may be written. `None` is an empty scratch folder.
    pub folder: Option<PathBuf>,
    pub children: Children,
    pub bounds: Bounds,
}

/// Whether a program may start processes. Threads are always allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Children {
    Refused,
    /// They count toward the bounds, and end with the program.
    Supervised,
}

/// Where a program is stopped. Sizes are in bytes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent waiting for a free core does not count.
    pub wall: Duration,
    pub memory: u64,
    pub output: u64,
    pub files: u64,
    /// Threads and processes at one time.
    pub tasks: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    Cpu,
    Wall,
    Memory,
    Output,
    Files,
    Tasks,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl Default for Exit {
    fn default() -> Self {
        Self::Code(0)
    }
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Measurement {
    pub exit: Exit,
    /// The bound that the program was seen to pass. It may have ended before it could be stopped.
    pub exceeded: Option<Bound>,
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` spent waiting for a core. Measured only once `wall` passes its bound,
    /// and only where the kernel keeps the figure.
    pub starved: Option<Duration>,
    /// Peak resident size.
    pub memory: u64,
    /// How much of that was stack, if it was stopped for its memory.
    pub stack: u64,
    /// Whether it is known to have left its working folder empty.
    pub left_nothing: bool,
    /// The first and the last few KiB of standard error. They overlap when it is short.
    pub stderr_start: Vec<u8>,
    pub stderr_end: Vec<u8>,
}

impl Measurement {
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.exceeded.is_none()
    }
}

pub struct Run {
    pub measured: Measurement,
    pub stdout: Output,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error("interrupted")]
    Cancelled,
    /// The kernel refused the file itself, or the interpreter that it names.
    #[error("the program cannot be started: {0}")]
    NotExecutable(io::Error),
    #[error("{0}")]
    Host(String),
}
