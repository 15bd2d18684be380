//! [`LinuxBackend`]: the interface through which the sandbox runs programs on Linux.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use super::memfile::{Input, Output};
use super::pool::LauncherPool;
use super::protocol::{self, Streams};
use super::{dialogue, host, landlock, system_paths, terminal};
use crate::model::{Protection, TerminalText};
use crate::sandbox::dialogue::{Dialogue, Exchange};
use crate::sandbox::job::{ChildProcesses, Job, Run, RunAttempt};
use crate::sandbox::private_paths;

/// The first step of starting a [`LinuxBackend`]. It must come before the work folder is created,
/// because it corrects the grader's umask.
pub struct PreparedHost {
    /// The Landlock version to use, or `None` to run programs unconfined.
    landlock_version: Option<u32>,
}

impl PreparedHost {
    /// Prepares the grader's process and, if programs must be `confined`, checks for Landlock.
    pub fn new(confined: bool) -> Result<Self> {
        host::reset_inherited_settings()?;
        let landlock_version = if confined {
            Some(landlock::version().map_err(cannot_confine)?)
        } else {
            None
        };
        Ok(Self { landlock_version })
    }
}

/// Runs jobs in launcher processes.
pub struct LinuxBackend {
    /// The Landlock version in use, or `None` if programs run unconfined.
    landlock_version: Option<u32>,
    pool: LauncherPool,
}

impl LinuxBackend {
    /// Starts the back end. Its scratch folders go in `work_folder`, and the `private` paths are
    /// removed from the system paths that programs may read.
    pub fn start(host: PreparedHost, work_folder: &Path, private: &[PathBuf]) -> Result<Self> {
        let PreparedHost { landlock_version } = host;
        let readable = private_paths::exclude(system_paths::readable_by_all(), private);
        let readable = protocol::c_strings(&readable)?;
        let pool = LauncherPool::new(landlock_version, readable, work_folder);

        // Starting a launcher now gives an unsuitable host one error, not one for each submission.
        match pool.acquire(ChildProcesses::Refused) {
            Ok(launcher) => pool.release_clean(launcher),
            Err(cause) if landlock_version.is_some() => return Err(cannot_confine(cause)),
            Err(cause) => return Err(anyhow!("cannot start a launcher: {cause}")),
        }
        Ok(Self {
            landlock_version,
            pool,
        })
    }

    /// Makes one attempt to run `job`. After an I/O error, another attempt may succeed.
    pub(in crate::sandbox) fn run(&self, job: &Job, input: &Input) -> io::Result<RunAttempt> {
        let launcher = self.pool.acquire(job.children)?;
        job.files.provide(&launcher.scratch_folder)?;
        let stdout = Output::new()?;
        let streams = Streams {
            stdin: input.rewound_fd()?,
            stdout: stdout.fd(),
        };
        match self.pool.run(&launcher, job, streams)? {
            RunAttempt::Finished(measured) => {
                let collected = job
                    .files
                    .collect(&launcher.scratch_folder, job.bounds.output)?;
                let used_scratch_folder = job.folder.is_none();
                if used_scratch_folder && measured.left_folder_empty {
                    self.pool.release_clean(launcher);
                } else {
                    self.pool.release(launcher);
                }
                Ok(RunAttempt::Finished(Run {
                    measured,
                    stdout,
                    collected,
                }))
            }
            RunAttempt::Failed(error) => {
                self.pool.release(launcher);
                Ok(RunAttempt::Failed(error))
            }
        }
    }

    /// Makes one attempt to run `dialogue`. After an I/O error, another attempt may succeed.
    pub fn converse(&self, dialogue: &Dialogue) -> io::Result<Exchange> {
        dialogue::run(&self.pool, dialogue)
    }

    /// Makes one attempt to repeat a run in a terminal.
    pub fn replay(
        &self,
        job: &Job,
        input: &str,
        output: &[u8],
    ) -> io::Result<Option<Vec<TerminalText>>> {
        terminal::replay(&self.pool, job, input, output)
    }

    /// Kills every running program, and refuses to start any more.
    pub fn cancel(&self) {
        self.pool.shut_down();
    }

    /// The confinement that programs run under.
    pub fn protection(&self) -> Protection {
        let confined = self.landlock_version.is_some();
        Protection {
            confined,
            landlock: self.landlock_version,
            seccomp: confined,
        }
    }
}

fn cannot_confine(cause: impl Display) -> anyhow::Error {
    anyhow!(
        "cannot confine programs: {cause}. For code that you trust, --no-sandbox runs it \
         under limits alone"
    )
}
