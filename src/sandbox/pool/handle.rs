//! The grader's handle on one launcher process: starts it, sends it jobs, and cleans up after it.

use std::ffi::c_int;
use std::io;
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, kill_process, waitid};

use super::backend::Backend;
use crate::sandbox::job::{ChildProcesses, Job, Measurement, RunAttempt, RunError};
use crate::sandbox::launcher::protocol::{
    self, Isolation, LAUNCHER_ARGUMENT, LaunchError, Reply, Request, Setup, SetupReply, Streams,
};
use crate::sandbox::launcher::release_pipe;
use crate::sandbox::{host, scratch};

/// Errors from `exec` that another attempt may not meet. `ETXTBSY` is one, because a launcher that
/// is starting holds the grader's open files for a moment.
const TRANSIENT_EXEC_ERRORS: [c_int; 4] = [libc::ETXTBSY, libc::EAGAIN, libc::ENOMEM, libc::ENFILE];

/// The orphans of a dead launcher are killed in at most this many rounds, this far apart.
const MAX_KILL_ROUNDS: u32 = 1000;
const KILL_ROUND_INTERVAL: Duration = Duration::from_millis(2);

/// A running launcher. Dropping the handle ends the launcher and all of its programs.
pub struct LauncherHandle {
    pub backend: Arc<dyn Backend>,
    isolation: Isolation,
    process: Child,
    /// This is `process` itself, unless that has started the real launcher in new namespaces.
    session_leader: Pid,
    socket: Arc<UnixStream>,
    is_stopped: AtomicBool,
    /// Whether this launcher's programs may start child processes.
    pub children: ChildProcesses,
    /// The working folder for jobs that do not name one.
    pub scratch_folder: PathBuf,
}

impl LauncherHandle {
    /// Starts a launcher, and waits until it is ready for jobs.
    pub fn start(
        backend: Arc<dyn Backend>,
        setup: &Setup,
        scratch_folder: PathBuf,
    ) -> io::Result<Self> {
        let (socket, launcher_socket) = UnixStream::pair()?;
        let process = Command::new(host::own_executable()?)
            .arg0("grader")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            // The launcher needs TMPDIR only to name the right folder in its messages.
            .env("TMPDIR", std::env::temp_dir())
            .stdin(OwnedFd::from(launcher_socket))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let mut launcher = Self {
            backend,
            isolation: setup.isolation,
            session_leader: Pid::from_child(&process),
            process,
            socket: Arc::new(socket),
            is_stopped: AtomicBool::new(false),
            children: setup.children,
            scratch_folder,
        };
        protocol::send(&launcher.socket, setup, &[])?;
        let reply = protocol::receive(&launcher.socket).map_err(|error| {
            io::Error::other(format!(
                "the sandbox's launcher process ended as soon as it started: {error}"
            ))
        })?;
        match reply.message {
            SetupReply::Ready { session_leader } => {
                launcher.session_leader =
                    Pid::from_raw(session_leader).ok_or(io::ErrorKind::InvalidData)?;
                Ok(launcher)
            }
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
        self.backend.lend_files(self.isolation, &request, streams)?;
        let reply = self.send_and_wait(&request, streams);
        if let Some(folder) = &job.folder {
            self.backend.take_back_folder(folder)?;
        }
        let reply = match reply {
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
        let programs = self.processes();
        !programs.is_empty() && programs.into_iter().all(|pid| self.backend.is_blocked(pid))
    }

    /// The launcher's program and its descendants.
    pub fn processes(&self) -> Vec<Pid> {
        self.backend.programs_in_session(self.session_leader)
    }

    fn send_and_wait(&self, request: &Request, streams: Streams) -> io::Result<Reply> {
        protocol::send(&self.socket, request, &[streams.stdin, streams.stdout])?;
        if streams.gives_stdout_away {
            release_pipe(streams.stdout);
        }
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
            let orphans = self.backend.running_in_session(launcher);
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
        let _ = scratch::clear(&self.scratch_folder)
            .and_then(|()| std::fs::remove_dir(&self.scratch_folder));
    }
}
