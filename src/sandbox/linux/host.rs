//! Reads the host's memory, processor and resource limits, and prepares the grader's own process.

use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader};

use rustix::fs::Mode;
use rustix::process::{Resource, getrlimit, setrlimit, umask};

/// The memory limits that programs inherit from the user's shell. The grader cannot lift their
/// hard limits.
pub const MEMORY_RESOURCES: [Resource; 3] = [Resource::Stack, Resource::As, Resource::Data];
/// The `ulimit` flag for each of [`MEMORY_RESOURCES`].
const ULIMIT_FLAGS: [&str; 3] = ["s", "v", "d"];

/// The host's memory plus swap, in bytes. By default the kernel refuses any single allocation
/// that is larger.
pub fn host_memory() -> u64 {
    let info = rustix::system::sysinfo();
    (info.totalram + info.totalswap) * u64::from(info.mem_unit)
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
                "`ulimit -H{flag}` is below a problem's memory limit, so right programs may crash; grade from a shell without it"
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
    raise_to_hard_limit(Resource::Nofile)
}

pub fn raise_to_hard_limit(resource: Resource) -> io::Result<()> {
    let mut limit = getrlimit(resource);
    limit.current = limit.maximum;
    Ok(setrlimit(resource, limit)?)
}
