//! What the sandbox is asked to run, and the facts that it reports.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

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

/// Why a job has no measurement. A program that crashes or exceeds a bound is not an error.
#[derive(Debug)]
pub enum RunError {
    /// The sandbox was cancelled before the program finished.
    Cancelled,
    /// The kernel refused to execute the file itself, or the interpreter that the file names.
    NotExecutable(io::Error),
    /// The machine is at fault, not the program. Holds the message for the user.
    Host(String),
}

impl fmt::Display for RunError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Cancelled => formatter.write_str("interrupted"),
            Self::NotExecutable(error) => {
                write!(formatter, "the program cannot be started: {error}")
            }
            Self::Host(message) => formatter.write_str(message),
        }
    }
}

impl std::error::Error for RunError {}
