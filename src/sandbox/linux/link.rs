//! The grader's end of one launcher.

use std::io;
use std::net::Shutdown;
use std::os::fd::{BorrowedFd, OwnedFd};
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
use super::wire;
use super::wire::{LAUNCHER_ARGUMENT, Reply, Request, Setup};
use crate::sandbox::job::Children;
use crate::sandbox::scratch;

pub struct LauncherHandle {
    process: Child,
    socket: Arc<UnixStream>,
    is_stopped: AtomicBool,
    pub children: Children,
    pub scratch: PathBuf,
}

impl LauncherHandle {
    pub fn start(setup: &Setup, work: &Path) -> io::Result<Self> {
        let scratch = tempfile::TempDir::with_prefix_in("scratch-", work)?.keep();
        let (socket, far_end) = UnixStream::pair()?;
        // Still this very binary, even if it is replaced on disk meanwhile.
        let process = Command::new("/proc/self/exe")
            .arg0("grader")
            .arg(LAUNCHER_ARGUMENT)
            .env_clear()
            // Only so that its messages name the right folder.
            .env("TMPDIR", std::env::temp_dir())
            .stdin(OwnedFd::from(far_end))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let link = Self {
            process,
            socket: Arc::new(socket),
            is_stopped: AtomicBool::new(false),
            children: setup.children,
            scratch,
        };
        wire::send(&link.socket, setup, &[])?;
        let (ready, _): (Result<(), String>, _) = wire::receive(&link.socket)?;
        ready.map_err(io::Error::other)?;
        Ok(link)
    }

    /// Shutting this down makes the launcher kill its program and leave.
    pub fn socket(&self) -> Weak<UnixStream> {
        Arc::downgrade(&self.socket)
    }

    /// An error means that the launcher has gone.
    pub fn run(&self, request: &Request, stdio: [BorrowedFd; 2]) -> io::Result<Reply> {
        wire::send(&self.socket, request, &stdio)?;
        Ok(wire::receive(&self.socket)?.0)
    }

    /// Makes the launcher kill its program, reply as usual, and leave.
    pub fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        let _ = self.socket.shutdown(Shutdown::Write);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::SeqCst)
    }

    /// Whether its program has started, and all of its threads are waiting for something.
    pub fn is_asleep(&self) -> bool {
        let programs = procfs::children_of(Pid::from_child(&self.process));
        !programs.is_empty() && programs.into_iter().all(procfs::is_asleep)
    }

    /// A launcher that was killed could not end its programs. Until it is reaped, its id still
    /// names their session and no other.
    fn end_strays(&self) {
        let launcher = Pid::from_child(&self.process);
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOWAIT;
        let ended = rustix::io::retry_on_intr(|| waitid(WaitId::Pid(launcher), options));
        if matches!(ended, Ok(Some(status)) if status.exit_status() == Some(0)) {
            return;
        }
        for _ in 0..1000 {
            let mut strays = procfs::session_members(launcher);
            strays.retain(|&pid| procfs::is_running(pid));
            if strays.is_empty() {
                break;
            }
            for pid in strays {
                let _ = kill_process(pid, Signal::KILL);
            }
            sleep(Duration::from_millis(2));
        }
    }
}

impl Drop for LauncherHandle {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        self.end_strays();
        let _ = self.process.wait();
        let _ = scratch::empty(&self.scratch);
    }
}
