//! Starts Python programs by forking a warm interpreter, which saves most of a small case's time.
//!
//! ```text
//! launcher ── socket ── server (server.py) ── fork ── program
//! ```
//!
//! The server is under the launcher's seccomp filter, so it can fork only while the launcher lets
//! that one call through. It is in a Landlock domain that covers the whole work folder, and each child
//! enters its request's own domain inside that one before it runs any of the program's code.
//!
//! Numbers on the socket have 8 bytes. The server sends a 0 once it is ready. Then, for each run:
//!
//! 1. The launcher sends one byte. The server forks, and answers with the child's id.
//! 2. The launcher sends the request, with standard input, output and error and the Landlock ruleset.
//!    The child reads it, confines itself, answers with three zeros and closes its end of the socket.
//! 3. When the child has ended, the server sends its wait status, its CPU time in microseconds and its
//!    peak memory in KiB.

mod child;

mod channel;

use std::cell::Cell;
use std::ffi::CString;
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};

use std::os::unix::net::UnixStream;

use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use self::channel::Channel;
pub use self::child::{ForkedChild, PRELOADED_BYTES};
use super::broker::Listener;
use super::own_proc_files;
use super::seccomp::SignalFilter;
use super::spawn::Spawner;
use crate::sandbox::job::{Bounds, WarmStart};
use crate::sandbox::launcher::protocol::{Isolation, Request, Setup, as_path};
use crate::sandbox::linux::{FORK_SERVER_NAME, landlock};

const SCRIPT: &str = include_str!("server.py");
/// These variables name a run's own folder, and each child sets them for itself.
const FOLDER_VARIABLES: [&str; 2] = ["HOME=", "TMPDIR="];
/// The server's own home, which must hold no file that Python would read at its start.
const NO_HOME: &str = "/nonexistent";

/// Keeps the server that the last Python request used. If that server failed, this remembers its
/// kind, so that it is not started again.
#[derive(Default)]
pub struct ForkServers {
    last: Option<(ServerKind, Option<ForkServer>)>,
}

impl ForkServers {
    /// The server for `request`, which is started if need be. Returns `None` if the request must be
    /// started in the ordinary way.
    pub fn for_request(
        &mut self,
        request: &Request,
        setup: &Setup,
        spawner: &mut Spawner,
        listener: &Listener,
    ) -> Option<&ForkServer> {
        let Isolation::Landlock { version } = setup.isolation else {
            return None;
        };
        let kind = ServerKind::for_request(request, setup)?;
        self.last.take_if(|(current, _)| *current != kind);
        let (_, server) = self.last.get_or_insert_with(|| {
            let server = ForkServer::start(&kind, setup, version, spawner, listener);
            (kind, server.ok())
        });
        server.take_if(|server| server.has_failed.get());
        server.as_ref()
    }
}

/// What a server is started with. Requests with equal values share a server.
#[derive(PartialEq)]
struct ServerKind {
    program: CString,
    env: Vec<CString>,
    /// The readable paths outside the work folder.
    readable: Vec<CString>,
    precompiled: String,
}

impl ServerKind {
    /// Returns `None` if the request must be started in the ordinary way.
    fn for_request(request: &Request, setup: &Setup) -> Option<Self> {
        let warm_start = request.warm_start.as_ref()?;
        let is_in_work_folder =
            |path: &CString| as_path(path).starts_with(as_path(&setup.work_folder));
        if !is_in_work_folder(&request.folder)
            || own_proc_files::wanted_by(request).next().is_some()
        {
            return None;
        }
        let without_folder = |variable: &CString| {
            let mut names = FOLDER_VARIABLES.iter();
            match names.find(|name| variable.as_bytes().starts_with(name.as_bytes())) {
                Some(name) => CString::new(format!("{name}{NO_HOME}")).unwrap_or_default(),
                None => variable.clone(),
            }
        };
        Some(Self {
            program: request.program.clone(),
            env: request.env.iter().map(without_folder).collect(),
            readable: request
                .readable
                .iter()
                .filter(|path| !is_in_work_folder(path))
                .cloned()
                .collect(),
            precompiled: warm_start.precompiled.clone(),
        })
    }
}

/// A running server. Dropping it ends the server, and with it any child.
pub struct ForkServer {
    pid: Pid,
    socket: UnixStream,
    /// Whether each child installs a [`SignalFilter`].
    filters_signals: bool,
    has_failed: Cell<bool>,
}

impl ForkServer {
    fn start(
        kind: &ServerKind,
        setup: &Setup,
        landlock_version: u32,
        spawner: &mut Spawner,
        listener: &Listener,
    ) -> Result<Self> {
        let signal_filter = spawner
            .signal_filter()
            .map(SignalFilter::template)
            .unwrap_or_default();
        let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
        let args = [
            "-B",
            "-c",
            SCRIPT,
            FORK_SERVER_NAME,
            &kind.precompiled,
            &libc::SYS_landlock_restrict_self.to_string(),
            &libc::SYS_seccomp.to_string(),
            &hex(&signal_filter),
            &hex(&SignalFilter::PLACEHOLDER_PID.to_ne_bytes()),
        ];
        let request = Request {
            program: kind.program.clone(),
            args: args
                .into_iter()
                .map(CString::new)
                .collect::<Result<_, _>>()?,
            env: kind.env.clone(),
            readable: Vec::new(),
            folder: c"/".into(),
            bounds: UNUSED_BOUNDS,
            warm_start: None,
        };
        let readable = setup
            .system_paths
            .iter()
            .chain(&kind.readable)
            .chain([&setup.work_folder]);
        let ruleset = landlock::build_ruleset(landlock_version, readable, &setup.work_folder)?;
        let (socket, server_socket) = UnixStream::pair()?;
        // The launcher's own standard output is `/dev/null`.
        let null: OwnedFd = io::stdout().as_fd().try_clone_to_owned()?;
        let stdio = [server_socket.as_fd(), null.as_fd(), null.as_fd()];
        let pid = spawner
            .spawn_server(&request, stdio, ruleset.as_fd())
            .map_err(|error| anyhow!("{error:?}"))?;
        drop(server_socket);

        let server = Self {
            pid,
            socket,
            filters_signals: !signal_filter.is_empty(),
            has_failed: Cell::new(false),
        };
        let [_ready] = Channel::new(&server.socket, listener).receive(None)?;
        Ok(server)
    }

    /// Starts the request's program. Returns `None` if the server does not work here. None of the
    /// program's code has then run.
    pub fn fork<'a>(
        &'a self,
        request: &Request,
        stdio: [BorrowedFd; 3],
        ruleset: BorrowedFd,
        listener: &'a Listener,
    ) -> Option<ForkedChild<'a>> {
        let warm_start = request.warm_start.as_ref()?;
        let child = self.try_fork(request, warm_start, stdio, ruleset, listener);
        if child.is_err() {
            self.has_failed.set(true);
            // The server is reaped when it is dropped, so its id is not reused before.
            let _ = kill_process(self.pid, Signal::KILL);
        }
        child.ok()
    }

    fn try_fork<'a>(
        &'a self,
        request: &Request,
        warm_start: &WarmStart,
        stdio: [BorrowedFd; 3],
        ruleset: BorrowedFd,
        listener: &'a Listener,
    ) -> Result<ForkedChild<'a>> {
        let channel = Channel::new(&self.socket, listener);
        (&self.socket).write_all(b"f")?;
        let [pid] = channel.receive(Some(libc::SYS_clone))?;
        let child = ForkedChild::new(pid, channel, listener.key)?;
        child.set_limits(&request.bounds)?;

        // The first argument is the `-B` that the server was started with.
        let module_names = warm_start.module_names.join("/");
        let words = request
            .args
            .iter()
            .skip(1)
            .map(|argument| argument.as_bytes());
        let body = Vec::from_iter(
            [request.folder.as_bytes(), module_names.as_bytes()]
                .into_iter()
                .chain(words),
        )
        .join(&0);
        channel.send_request(&body, [stdio[0], stdio[1], stdio[2], ruleset])?;
        let answer: [u64; 3] =
            channel.receive(self.filters_signals.then_some(libc::SYS_seccomp))?;
        ensure!(answer == [0; 3], "the child ended before it was ready");
        Ok(child)
    }
}

impl Drop for ForkServer {
    fn drop(&mut self) {
        let _ = kill_process(self.pid, Signal::KILL);
        let _ = waitpid(Some(self.pid), WaitOptions::empty());
    }
}

/// A server has no bounds of its own. Each child gets those of its request.
const UNUSED_BOUNDS: Bounds = Bounds {
    cpu: Duration::ZERO,
    wall: Duration::ZERO,
    memory: 0,
    output: 0,
    files: 0,
    tasks: 0,
};
