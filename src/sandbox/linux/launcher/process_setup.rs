//! Configures the launcher's own process, once. Its programs inherit most of these settings.

use std::os::fd::{FromRawFd, OwnedFd};
use std::{fs, io, ptr};

use anyhow::{Context, Result};
use rustix::fs::Mode;
use rustix::process::{self, Resource, Rlimit};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use crate::sandbox::linux::host;

/// The limit on open files. It also bounds the memory that a program can hold in pipes and sockets.
const MAX_OPEN_FILES: u64 = 128;
const MAX_STACK_BYTES: u64 = 8 << 30;
/// The stack limit is rounded down to a multiple of this size.
const STACK_ALIGNMENT: u64 = 64 << 10;
/// A core limit of exactly 1 also stops dumps that are piped to a crash reporter. A limit of 0
/// does not.
const NO_CORE_DUMPS: u64 = 1;

/// Closes every descriptor but the standard three. Whatever the grader's own parent left open
/// would otherwise reach the programs. This must be the first thing that a launcher does.
pub fn close_inherited_files() -> io::Result<()> {
    let entries = fs::read_dir("/proc/self/fd")?.flatten();
    let open_fds: Vec<i32> = entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect();
    for fd in open_fds.into_iter().filter(|&fd| fd > libc::STDERR_FILENO) {
        // SAFETY: nothing in this process owns a descriptor yet. The descriptor of the directory
        // listing is already closed, so that one call fails harmlessly.
        unsafe { libc::close(fd) };
    }
    Ok(())
}

/// Sets the process's name, session, umask and resource limits.
pub fn configure() -> Result<()> {
    thread::set_name(c"grader-launcher")?;
    // A new session is out of reach of the terminal's signals. It also identifies every process
    // that descends from this launcher.
    process::setsid()?;
    // The orphans of a program become the launcher's children, so that it can kill and reap them.
    process::set_child_subreaper(Some(process::getpid()))?;
    process::umask(Mode::RWXG | Mode::RWXO);
    set_limits().context("cannot set resource limits")?;
    // If memory runs out, the kernel should kill a program before the user's own processes. Not
    // every host allows this setting.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    Ok(())
}

fn set_limits() -> io::Result<()> {
    // Memory is bounded by resident size, not by these limits. With a large stack, endless
    // recursion is caught while the program is alive, and can be reported as such. With no cap on
    // address space, runtimes that reserve a lot of it can start.
    for resource in host::MEMORY_RESOURCES {
        host::raise_to_hard_limit(resource)?;
    }
    enlarge_thread_stacks()?;
    cap_limit(Resource::Core, NO_CORE_DUMPS)?;
    cap_limit(Resource::Nofile, MAX_OPEN_FILES)
}

/// Sets a large but finite stack limit.
///
/// glibc reserves the stack limit for each thread's stack, but only 2 MiB if the stack is
/// unlimited. Large reservations are free unless the host counts them, by strict overcommit or by
/// a hard memory limit. On such a host the stack limit is left as it is.
fn enlarge_thread_stacks() -> io::Result<()> {
    let overcommit_mode = fs::read("/proc/sys/vm/overcommit_memory").unwrap_or_default();
    let is_overcommit_strict = overcommit_mode.starts_with(b"2");
    let has_hard_limit = host::MEMORY_RESOURCES
        .iter()
        .any(|&resource| process::getrlimit(resource).maximum.is_some());
    if is_overcommit_strict || has_hard_limit {
        return Ok(());
    }
    let stack_bytes = (host::host_memory() / 4 * 3).min(MAX_STACK_BYTES);
    let limit = Rlimit {
        current: Some(stack_bytes - stack_bytes % STACK_ALIGNMENT),
        maximum: None,
    };
    Ok(process::setrlimit(Resource::Stack, limit)?)
}

/// Sets both the soft and the hard limit to `wanted`, or to the hard limit if that is lower.
fn cap_limit(resource: Resource, wanted: u64) -> io::Result<()> {
    let hard_limit = process::getrlimit(resource).maximum.unwrap_or(u64::MAX);
    let value = Some(wanted.min(hard_limit));
    let limit = Rlimit {
        current: value,
        maximum: value,
    };
    Ok(process::setrlimit(resource, limit)?)
}

/// Gives every signal its default action, for programs to inherit, and returns a descriptor that
/// becomes readable when a child ends.
pub fn reset_signals() -> io::Result<OwnedFd> {
    // SAFETY: no handler is installed, and `sigchld` is initialised before it is read. A
    // descriptor that `signalfd` returns is new, so nothing else owns it.
    unsafe {
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut sigchld = std::mem::zeroed();
        libc::sigemptyset(&mut sigchld);
        libc::sigaddset(&mut sigchld, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_SETMASK, &sigchld, ptr::null_mut());
        match libc::signalfd(-1, &sigchld, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            fd => Ok(OwnedFd::from_raw_fd(fd)),
        }
    }
}

/// Drops every capability but one. The seccomp filter sets `no_new_privs`, which keeps `exec` from
/// giving them back to root.
pub fn drop_capabilities() -> io::Result<()> {
    // `DAC_READ_SEARCH` is kept because, under sudo, the toolchain may be in another user's private
    // home folder. Landlock still decides what can be read, and the capability allows no writing.
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_READ_SEARCH;
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable: CapabilitySet::empty(),
    };
    Ok(thread::set_capabilities(None, sets)?)
}
