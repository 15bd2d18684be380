//! Reads the host's memory, processor and resource limits, and prepares the grader's own process.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;

use rustix::fs::Mode;
use rustix::process::{Resource, getrlimit, setrlimit, umask};
use sysinfo::System;

/// The memory limits that programs inherit from the user's shell. The grader cannot lift their
/// hard limits.
pub const MEMORY_RESOURCES: [Resource; 3] = [Resource::Stack, Resource::As, Resource::Data];
/// The `ulimit` flag for each of [`MEMORY_RESOURCES`].
const ULIMIT_FLAGS: [&str; 3] = ["s", "v", "d"];

const MACOS_OPEN_MAX: u64 = 10_240;

/// The host's memory plus swap, in bytes. By default the kernel refuses any single allocation
/// that is larger.
pub fn host_memory() -> u64 {
    let mut system = System::new();
    system.refresh_memory();
    system.total_memory() + system.total_swap()
}

/// The operating system and its kernel's version, such as `Linux 6.1.0`.
pub fn system_name() -> String {
    let names = rustix::system::uname();
    let (system, release) = (names.sysname(), names.release());
    format!("{} {}", system.to_string_lossy(), release.to_string_lossy())
}

/// The running binary. On Linux, this path names it even if its file has been replaced since.
pub fn own_executable() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        return Ok("/proc/self/exe".into());
    }
    std::env::current_exe()
}

/// The properties of the host that belong in a cache key. A result from a machine that differs in
/// any of them may not hold on this one.
pub fn host_fingerprint() -> impl Hash {
    let hard_limits = MEMORY_RESOURCES.map(|resource| getrlimit(resource).maximum);
    let memory_gib = host_memory() >> 30;
    (processor_model(), hard_limits, memory_gib)
}

/// The line of `/proc/cpuinfo` that identifies the first processor, on x86 or ARM.
fn processor_model() -> Option<String> {
    let cpuinfo = BufReader::new(File::open("/proc/cpuinfo").ok()?);
    let mut first_lines = cpuinfo.lines().take(20).map_while(Result::ok);
    first_lines.find(|line| line.starts_with("model name") || line.starts_with("CPU part"))
}

/// A warning for the user, if one of their shell's hard limits is below `memory_limit` bytes.
pub fn low_ulimit_warning(memory_limit: u64) -> Option<String> {
    for (resource, flag) in MEMORY_RESOURCES.into_iter().zip(ULIMIT_FLAGS) {
        if let Some(hard_limit) = getrlimit(resource).maximum
            && hard_limit < memory_limit
        {
            return Some(format!(
                "`ulimit -H{flag}` is below a problem's memory limit, so correct programs may crash; grade from a shell without that limit"
            ));
        }
    }
    None
}

/// Undoes settings that the grader may have inherited from its parent, and that would break it.
pub fn reset_inherited_settings() -> io::Result<()> {
    // SAFETY: both dispositions are constants, so no handler is installed.
    unsafe {
        // Children cannot be waited for while SIGCHLD is ignored.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        // With SIGXFSZ ignored, a write past `ulimit -f` fails instead of killing the grader.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    // The umask must not mask the owner's bits, or the grader could not use its own folders.
    let inherited_mask = umask(Mode::empty());
    umask(inherited_mask - Mode::RWXU);
    // macOS refuses a limit on open files that is above OPEN_MAX, even if the hard limit is.
    raise_to_hard_limit(Resource::Nofile).or_else(|_| {
        let mut limit = getrlimit(Resource::Nofile);
        limit.current = Some(MACOS_OPEN_MAX);
        Ok(setrlimit(Resource::Nofile, limit)?)
    })
}

pub fn raise_to_hard_limit(resource: Resource) -> io::Result<()> {
    let mut limit = getrlimit(resource);
    limit.current = limit.maximum;
    Ok(setrlimit(resource, limit)?)
}
