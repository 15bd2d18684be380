//! The pool of launchers: starts them on demand, reuses idle ones, and shuts them all down.

use std::ffi::CString;
use std::io;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, Weak};

use super::handle::LauncherHandle;
use super::lock;
use super::protocol::{Setup, Streams, c_string};
use crate::sandbox::job::{ChildProcesses, Job, Measurement, RunAttempt, RunError};
use crate::sandbox::scratch;

/// Lends out launchers, one for each running job. A launcher that is dropped instead of being
/// released exits, and a new one is started when it is needed.
pub struct LauncherPool {
    landlock_version: Option<u32>,
    system_paths: Vec<CString>,
    work_folder: PathBuf,
    idle: Mutex<Vec<LauncherHandle>>,
    /// The socket of every launcher, idle or lent out, for [`LauncherPool::shut_down`].
    sockets: Mutex<Vec<Weak<UnixStream>>>,
    is_shut_down: AtomicBool,
}

impl LauncherPool {
    /// An empty pool. The first two arguments go into each launcher's [`Setup`].
    pub fn new(
        landlock_version: Option<u32>,
        system_paths: Vec<CString>,
        work_folder: &Path,
    ) -> Self {
        Self {
            landlock_version,
            system_paths,
            work_folder: work_folder.to_owned(),
            idle: Mutex::default(),
            sockets: Mutex::default(),
            is_shut_down: AtomicBool::new(false),
        }
    }

    /// Takes an idle launcher whose seccomp filter was built for `children`, or starts one.
    pub fn acquire(&self, children: ChildProcesses) -> io::Result<LauncherHandle> {
        match self.take_idle(children) {
            Some(launcher) => Ok(launcher),
            None => self.start_launcher(children),
        }
    }

    /// Runs `job` on a launcher that was acquired from this pool.
    pub fn run(
        &self,
        launcher: &LauncherHandle,
        job: &Job,
        streams: Streams,
    ) -> io::Result<RunAttempt<Measurement>> {
        // This check catches a launcher that was registered too late for `shut_down` to reach it.
        if self.is_shut_down.load(Ordering::SeqCst) {
            return Ok(RunAttempt::Failed(RunError::Cancelled));
        }
        launcher.run(job, streams)
    }

    /// Empties the launcher's scratch folder and returns the launcher to the pool. A launcher that
    /// was stopped, or whose folder cannot be emptied, is discarded.
    pub fn release(&self, launcher: LauncherHandle) {
        if !launcher.is_stopped() && scratch::clear(&launcher.scratch_folder).is_ok() {
            lock(&self.idle).push(launcher);
        }
    }

    /// A faster [`LauncherPool::release`], for when the scratch folder is known to be empty.
    pub fn release_clean(&self, launcher: LauncherHandle) {
        if !launcher.is_stopped() {
            lock(&self.idle).push(launcher);
        }
    }

    /// Makes every launcher kill its program and exit. No job runs afterwards.
    pub fn shut_down(&self) {
        self.is_shut_down.store(true, Ordering::SeqCst);
        for socket in lock(&self.sockets).iter().filter_map(Weak::upgrade) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    /// Takes the most recently used launcher that fits.
    fn take_idle(&self, children: ChildProcesses) -> Option<LauncherHandle> {
        let mut idle = lock(&self.idle);
        let index = idle
            .iter()
            .rposition(|launcher| launcher.children == children)?;
        Some(idle.remove(index))
    }

    fn start_launcher(&self, children: ChildProcesses) -> io::Result<LauncherHandle> {
        let setup = Setup {
            landlock_version: self.landlock_version,
            children,
            system_paths: self.system_paths.clone(),
            work_folder: c_string(&self.work_folder)?,
        };
        let launcher = LauncherHandle::start(&setup, &self.work_folder)?;
        let mut sockets = lock(&self.sockets);
        sockets.retain(|socket| socket.strong_count() > 0);
        sockets.push(launcher.socket());
        Ok(launcher)
    }
}
