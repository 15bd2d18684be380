//! What the sandbox is asked to run, and the facts that it reports.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use serde::{Deserialize, Serialize};

use super::{CollectedFile, JobFiles, Output, work_folder_error_message};

/// A command, with what it may access and how much it may use.
#[derive(Debug, Clone)]
pub struct Job {
    /// The absolute path of the executable.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// The whole environment, except `USER`, and `HOME` and `TMPDIR`, which name the working folder.
    pub env: Vec<(OsString, OsString)>,
    /// The paths that may be read and executed, besides the system's programs and libraries.
    /// A file in `/proc/self` stands for the program's own, and makes each start a little slower.
    pub readable: Vec<PathBuf>,
    /// The working folder, which is the only place where the program may write. With `None`, the
    /// program gets an empty scratch folder.
    pub folder: Option<PathBuf>,
    /// The files to put in the scratch folder, and to collect from it.
    pub files: JobFiles,
    pub children: ChildProcesses,
    pub bounds: Bounds,
    /// Set if the job is CPython with the arguments `-B SCRIPT …`, and may start warm.
    pub warm_start: Option<WarmStart>,
}

/// Lets a back end fork a Python program from an interpreter that is running already. The program
/// behaves the same if the back end cannot, and only starts more slowly.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct WarmStart {
    /// The text of a script that many jobs run, which is then compiled only once.
    pub precompiled: String,
    /// The names by which the program's own files and folders could be imported.
    pub module_names: Vec<String>,
}

/// Whether a program may start child processes. Threads are always allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ChildProcesses {
    Refused,
    /// Child processes count toward the program's bounds, and are killed when it ends.
    Supervised,
}

/// The resource usage at which a program is killed. Sizes are in bytes.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Wall-clock time, not counting time spent waiting for a free core.
    pub wall: Duration,
    /// Resident memory.
    pub memory: u64,
    /// The size of standard output.
    pub output: u64,
    /// The total size of the files in the working folder.
    pub files: u64,
    /// The number of threads and processes at one time.
    pub tasks: u64,
}

/// Names one field of [`Bounds`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    Cpu,
    Wall,
    Memory,
    Output,
    Files,
    Tasks,
}

/// Something that a program tried, and that the sandbox does not allow.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Refusal {
    Process,
    Network,
    SharedMemory,
    /// Making a symbolic link, a named pipe or a device.
    SpecialFile,
    /// Opening a file outside the working folder for writing.
    WriteOutside,
    /// Changing the mode or times of anything that is not inside the working folder.
    ChangeOutside,
    /// Taking away the owner's access to a folder.
    LockFolder,
}

/// How a process ended.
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

/// How a program ended and what it used. Sizes are in bytes.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Measurement {
    pub exit: Exit,
    /// The bound that the program exceeded. The program may have exited before it could be killed.
    pub exceeded: Option<Bound>,
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` spent waiting for a free core. This is measured only after `wall` exceeds
    /// its bound, and only if the kernel records it.
    pub core_wait: Option<Duration>,
    /// The peak resident size.
    pub memory: u64,
    /// Set if the peak that the kernel gave is that of the process which started the program. The
    /// program's own peak is then unknown, and at most this.
    pub inherited_memory: Option<u64>,
    /// How much of `memory` was stack. This is measured only if the program was killed for
    /// exceeding its memory bound.
    pub stack: u64,
    /// Whether the program is known to have left its working folder empty.
    pub left_folder_empty: bool,
    /// The last refusal that the sandbox noticed. The program may have gone on without harm.
    pub refusal: Option<Refusal>,
    /// The first few KiB of standard error.
    pub stderr_start: Vec<u8>,
    /// The last few KiB of standard error. This overlaps `stderr_start` if the text is short.
    pub stderr_end: Vec<u8>,
}

impl Measurement {
    /// Whether standard error was longer than `stderr_start`, as far as can be told.
    pub fn is_stderr_truncated(&self) -> bool {
        self.stderr_start != self.stderr_end
    }

    /// Whether the program exited with code 0, within all of its bounds.
    pub fn succeeded(&self) -> bool {
        self.exit == Exit::Code(0) && self.exceeded.is_none()
    }
}

/// The result of a [`Job`].
pub struct Run {
    pub measured: Measurement,
    pub stdout: Output,
    /// What was found for each of the job's collected files, in their order.
    pub collected: Vec<CollectedFile>,
}

/// The final outcome of a back end's attempt to run something.
///
/// A back end returns `io::Result<RunAttempt>`. The sandbox retries after an `io::Error`, and
/// never after a `RunAttempt`.
pub enum RunAttempt<T = Run> {
    /// The program ran, whether or not it succeeded.
    Finished(T),
    /// The program could not be run, and another attempt would not help.
    Failed(RunError),
}

impl<T> RunAttempt<T> {
    pub fn into_result(self) -> Result<T, RunError> {
        match self {
            Self::Finished(value) => Ok(value),
            Self::Failed(error) => Err(error),
        }
    }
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

impl RunError {
    /// A failure to read or write in the grader's own work folder.
    pub fn work_folder(error: io::Error) -> Self {
        Self::Host(work_folder_error_message(&error))
    }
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
