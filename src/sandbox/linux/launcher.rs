//! The launcher process: sets itself up once, then runs one request after another.

use std::ffi::CString;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs, io, ptr};

use anyhow::{Context, Result, anyhow};
use rustix::fs::{Mode, OFlags, fcntl_setfl};
use rustix::process::{self, Resource, Rlimit};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use super::filter;
use super::filter::{Key, OwnSignals};
use super::spawn::Spawner;
use super::supervise::Watch;
use super::wire;
use super::wire::{LAUNCHER_ARGUMENT, Reply, Request, Setup};
use super::{host, ruleset};
use crate::sandbox::job::Children;

/// Also bounds the memory that a program can park in pipes and sockets.
const OPEN_FILES: u64 = 128;
const MAX_STACK: u64 = 8 << 30;

/// If this process was started as a launcher, serves until the grader hangs up.
pub fn serve_if_asked() -> Option<ExitCode> {
    (env::args_os().nth(1)? == LAUNCHER_ARGUMENT).then(|| match serve() {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    })
}

fn serve() -> io::Result<()> {
    close_inherited_files()?;
    let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (setup, _) = wire::receive(&socket)?;
    let launcher = Launcher::new(setup).map_err(|error| format!("{error:#}"));
    wire::send(&socket, &launcher.as_ref().map(drop), &[])?;
    let mut launcher = launcher.map_err(io::Error::other)?;
    while let Ok((request, fds)) = wire::receive(&socket) {
        wire::send(&socket, &launcher.run(&request, &fds, &socket), &[])?;
    }
    Ok(())
}

struct Launcher {
    setup: Setup,
    spawner: Spawner,
    child_events: OwnedFd,
    /// The last ruleset with its paths: cases of one program usually follow one another.
    ruleset: Option<(Vec<CString>, CString, OwnedFd)>,
}

impl Launcher {
    fn new(setup: Setup) -> Result<Self> {
        thread::set_name(c"grader-launcher")?;
        // Out of reach of the terminal's signals. The session also marks all that starts here.
        process::setsid()?;
        process::set_child_subreaper(Some(process::getpid()))?;
        process::umask(Mode::RWXG | Mode::RWXO);
        set_limits().context("cannot set resource limits")?;
        // If memory runs out, a program should go before the user's own work. Not every host
        // lets this be set.
        let _ = fs::write("/proc/self/oom_score_adj", "1000");
        let child_events = take_signals()?;

        let key = Key::random()?;
        let mut own_signals = None;
        if let Some(version) = setup.landlock {
            drop_capabilities().context("cannot drop capabilities")?;
            seccompiler::apply_filter(&filter::inherited(key, setup.children)?)
                .map_err(|error| anyhow!("seccomp is not available: {error}"))?;
            if version < ruleset::SCOPED_VERSION {
                own_signals = Some(OwnSignals::new()?);
            }
        }
        Ok(Self {
            setup,
            spawner: Spawner::new(key, own_signals),
            child_events,
            ruleset: None,
        })
    }

    fn run(&mut self, request: &Request, fds: &[OwnedFd], grader: &UnixStream) -> Reply {
        let [stdin, stdout] = fds else {
            return Err(anyhow!("a launcher is out of file descriptors").into());
        };
        self.prepare_ruleset(request).context("Landlock")?;
        let ruleset = self.ruleset.as_ref().map(|(.., fd)| fd.as_fd());
        let (stderr, stderr_writer) = io::pipe().context("cannot make a pipe")?;
        // A program can reopen the pipe and take the data that the launcher was woken for.
        fcntl_setfl(&stderr, OFlags::NONBLOCK).context("cannot set up a pipe")?;

        let started = Instant::now();
        let stdio = [stdin.as_fd(), stdout.as_fd(), stderr_writer.as_fd()];
        let pid = self.spawner.spawn(request, stdio, ruleset)?;
        let watch = Watch {
            pid,
            started,
            request,
            may_fork: self.setup.landlock.is_none() || self.setup.children == Children::Supervised,
            stdout: stdout.as_fd(),
            stderr: stderr.as_fd(),
            child_events: self.child_events.as_fd(),
            grader: grader.as_fd(),
        };
        // `stderr_writer` stays open meanwhile, so the pipe never reports a hang-up.
        Ok(watch.until_the_end()?)
    }

    fn prepare_ruleset(&mut self, request: &Request) -> Result<()> {
        let Some(version) = self.setup.landlock else {
            return Ok(());
        };
        let Request {
            readable, folder, ..
        } = request;
        if !matches!(&self.ruleset, Some(last) if (&last.0, &last.1) == (readable, folder)) {
            let fd = ruleset::build(version, self.setup.system.iter().chain(readable), folder)?;
            self.ruleset = Some((readable.clone(), folder.clone(), fd));
        }
        Ok(())
    }
}

/// Whatever the grader's own parent left open would otherwise reach the programs.
fn close_inherited_files() -> io::Result<()> {
    let names = fs::read_dir("/proc/self/fd")?.flatten();
    let open: Vec<i32> = names
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for fd in open.into_iter().filter(|&fd| fd > 2) {
        // SAFETY: nothing in this process owns a descriptor yet. The listing's own is closed
        // already, which makes that one call fail harmlessly.
        unsafe { libc::close(fd) };
    }
    Ok(())
}

fn set_limits() -> io::Result<()> {
    // Memory is bounded by resident size. With room for the stack, endless recursion is caught
    // alive and can be named; with no cap on address space, runtimes that reserve much can start.
    for resource in host::MEMORY_RESOURCES {
        host::raise_to_hard_limit(resource)?;
    }
    // glibc reserves this much for each thread's stack, but only 2 MiB if there is no limit at
    // all. That is free, unless reservations are counted.
    let is_strict = fs::read("/proc/sys/vm/overcommit_memory").is_ok_and(|it| it.starts_with(b"2"));
    let is_capped = host::MEMORY_RESOURCES
        .iter()
        .any(|&it| process::getrlimit(it).maximum.is_some());
    if !is_strict && !is_capped {
        let limit = Rlimit {
            current: Some((host::host_memory() / 4 * 3).min(MAX_STACK) & !0xffff),
            maximum: None,
        };
        process::setrlimit(Resource::Stack, limit)?;
    }
    // A core limit of exactly 1 stops dumps that are piped to a crash reporter too; 0 does not.
    for (resource, wanted) in [(Resource::Core, 1), (Resource::Nofile, OPEN_FILES)] {
        let hard = process::getrlimit(resource).maximum;
        let value = Some(hard.map_or(wanted, |hard| hard.min(wanted)));
        let limit = Rlimit {
            current: value,
            maximum: value,
        };
        process::setrlimit(resource, limit)?;
    }
    Ok(())
}

/// Gives every signal its default action, for programs to inherit, and returns a descriptor that
/// becomes readable when a child ends.
fn take_signals() -> io::Result<OwnedFd> {
    // SAFETY: no handler is installed, and `children` is initialised before it is read. A
    // descriptor that `signalfd` returns is new, so nothing else owns it.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut children = std::mem::zeroed();
        libc::sigemptyset(&mut children);
        libc::sigaddset(&mut children, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, &children, ptr::null_mut());
        match libc::signalfd(-1, &children, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}

/// `no_new_privs`, which comes with the filter, keeps `exec` from giving them back to root.
fn drop_capabilities() -> io::Result<()> {
    // Under sudo the toolchain may lie in another user's private home. Landlock still decides
    // what is read, and this capability gives no right to write.
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(thread::set_capabilities(None, sets)?)
}
