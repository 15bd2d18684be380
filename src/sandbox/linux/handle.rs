//! The grader's handle on one launcher process: starts it, sends it jobs, and cleans up after it.

use std::ffi::c_int;
use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use super::procfs;
use super::protocol::{
    self, FORK_SERVER_NAME, LAUNCHER_ARGUMENT, LaunchError, Reply, Request, Setup, SetupReply,
    Streams,
};
use crate::sandbox::job::{ChildProcesses, Job, Measurement, RunAttempt, RunError};
use crate::sandbox::scratch;

/// Errors from `exec` that another attempt may not meet. `ETXTBSY` is one, because a launcher that
/// is starting holds the grader's open files for a moment.
const TRANSIENT_EXEC_ERRORS: [c_int; 4] = [libc::ETXTBSY, libc::EAGAIN, libc::ENOMEM, libc::ENFILE];

/// The orphans of a dead launcher are killed in at most this many rounds, this far apart.
const MAX_KILL_ROUNDS: u32 = 1000;
const KILL_ROUND_INTERVAL: Duration = Duration::from_millis(2);

/// A running launcher. Dropping the handle ends the launcher and all of its programs.
pub struct LauncherHandle {
    process: Child,
    socket: Arc<UnixStream>,
    is_stopped: AtomicBool,
    /// Whether this launcher's programs may start child processes.
    pub children: ChildProcesses,
    /// The working folder for jobs that do not name one.
    pub scratch_folder: PathBuf,
}

impl LauncherHandle {
    /// Starts a launcher, and waits until it is ready for jobs.
    pub fn start(setup: &Setup, work_folder: &Path) -> io::Result<Self> {
        let scratch_folder = tempfile::TempDir::with_prefix_in("scratch-", work_folder)?.keep();
        let (socket, launcher_socket) = UnixStream::pair()?;
        // This path names the running binary, even if its file has been replaced since.
        let process = Command::new("/proc/self/exe")
            .arg0("grader")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            // The launcher needs TMPDIR only to name the right folder in its messages.
            .env("TMPDIR", std::env::temp_dir())
            .stdin(OwnedFd::from(launcher_socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let launcher = Self {
            process,
            socket: Arc::new(socket),
            is_stopped: AtomicBool::new(false),
            children: setup.children,
            scratch_folder,
        };
        protocol::send(&launcher.socket, setup, &[])?;
        match protocol::receive(&launcher.socket)?.message {
            SetupReply::Ready => Ok(launcher),
            SetupReply::Failed(message) => Err(io::Error::other(message)),
        }
    }

    /// The socket to the launcher. Shutting it down makes the launcher kill its program and exit.
    pub fn socket(&self) -> Weak<UnixStream> {
        Arc::downgrade(&self.socket)
    }

    /// Runs `job` and waits for it to end. An I/O error means that the launcher has died or that
    /// `exec` failed for a temporary reason.
    pub fn run(&self, job: &Job, streams: Streams) -> io::Result<RunAttempt<Measurement>> {
        let folder = job.folder.as_ref().unwrap_or(&self.scratch_folder);
        let request = Request::new(job, folder)?;
        let reply = match self.send_and_wait(&request, streams) {
            Ok(reply) => reply,
            // The launcher was stopped before the request reached it, so the program never ran.
            Err(_) if self.is_stopped() => Reply::Finished(Measurement::default()),
            Err(error) => return Err(error),
        };
        match reply {
            Reply::Finished(measured) => Ok(RunAttempt::Finished(measured)),
            Reply::Failed(LaunchError::Host(message)) => {
                Ok(RunAttempt::Failed(RunError::Host(message)))
            }
            Reply::Failed(LaunchError::Exec { errno }) => {
                let error = io::Error::from_raw_os_error(errno);
                if TRANSIENT_EXEC_ERRORS.contains(&errno) {
                    return Err(error);
                }
                Ok(RunAttempt::Failed(RunError::NotExecutable(error)))
            }
        }
    }

    /// Makes the launcher kill its program, reply as usual, and exit.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::SeqCst)
    }

    /// Whether the launcher's program has started, and all of its threads are blocked.
    pub fn is_program_blocked(&self) -> bool {
        let mut programs = self.processes();
        programs.retain(|&pid| procfs::is_running(pid));
        !programs.is_empty() && programs.into_iter().all(procfs::is_blocked)
    }

    /// The launcher's program and its descendants. A fork server is not among them.
    pub fn processes(&self) -> Vec<Pid> {
        let mut processes = procfs::session_members(Pid::from_child(&self.process));
        processes.retain(|&pid| !procfs::has_name(pid, FORK_SERVER_NAME));
        processes
    }

    fn send_and_wait(&self, request: &Request, streams: Streams) -> io::Result<Reply> {
        protocol::send(&self.socket, request, &[streams.stdin, streams.stdout])?;
        Ok(protocol::receive(&self.socket)?.message)
    }

    /// Waits for the launcher to exit. If it was killed, it could not end its own programs, so
    /// this kills them.
    ///
    /// The launcher is not reaped here. Until it is, its process id cannot be reused, and so names
    /// its programs' session and no other.
    fn kill_orphans(&self) {
        let launcher = Pid::from_child(&self.process);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let waited = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(launcher), options));
        if matches!(waited, Ok(Some(status)) if status.exit_status() == Some(0)) {
            return;
        }
        for _ in 0..MAX_KILL_ROUNDS {
            let mut orphans = procfs::session_members(launcher);
            orphans.retain(|&pid| procfs::is_running(pid));
            if orphans.is_empty() {
                break;
            }
            for pid in orphans {
                let _ = kill_process(pid, Signal::KILL);
            }
            sleep(KILL_ROUND_INTERVAL);
        }
    }
}

impl Drop for LauncherHandle {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        self.kill_orphans();
        let _ = self.process.wait();
        let _ = scratch::clear(&self.scratch_folder);
    }
}
