//! What the grader needs of the host before it runs anything.

use std::fs::{File, Permissions};
use std::hash::Hash;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::{env, io, ptr};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustix::fs::{Mode, StatVfsMountFlags, statvfs};
use rustix::process::{Resource, getrlimit, setrlimit, umask};
use tempfile::TempDir;

/// Caps the Landlock version, to try the paths that older kernels take. 0 means none.
const CAP_VARIABLE: &str = "GRADER_LANDLOCK_ABI";

const LANDLOCK_CREATE_RULESET_VERSION: u32 = 1;

pub fn landlock_version() -> Result<u32> {
    // SAFETY: with this flag the kernel takes a null pointer and a zero size, and reads no memory.
    let answer = unsafe {
        libc::syscall(
            libc::SYS_landlock_create_ruleset,
            ptr::null::<u8>(),
            0_usize,
            LANDLOCK_CREATE_RULESET_VERSION,
        )
    };
    let Ok(version) = u32::try_from(answer) else {
        let error = io::Error::last_os_error();
        match error.raw_os_error() {
            Some(libc::EOPNOTSUPP) => {
                bail!("Landlock is turned off in this kernel (add it to the `lsm=` boot option)")
            }
            Some(libc::ENOSYS) => bail!("this kernel has no Landlock (Linux 5.13 and later do)"),
            _ => bail!("Landlock is blocked here: {error}"),
        }
    };
    let Some(cap) = env::var_os(CAP_VARIABLE) else {
        return Ok(version);
    };
    let cap: u32 = (cap.to_string_lossy().parse())
        .with_context(|| format!("{CAP_VARIABLE} is not a number"))?;
    ensure!(cap > 0, "Landlock is turned off by {CAP_VARIABLE}=0");
    Ok(version.min(cap))
}

/// A private folder for everything that one command builds, removed when it is dropped.
pub fn work_folder() -> Result<TempDir> {
    let parent = env::temp_dir();
    let folder = (parent.canonicalize())
        .and_then(|parent| {
            tempfile::Builder::new()
                .prefix("grader-")
                .permissions(Permissions::from_mode(0o700))
                .tempdir_in(parent)
        })
        .map_err(|error| anyhow!(work_folder_fault(&error)))?;
    let flags = statvfs(folder.path())?.f_flag;
    ensure!(
        !flags.contains(StatVfsMountFlags::NOEXEC),
        "{} is mounted noexec, so programs built there cannot run; set TMPDIR to another folder",
        parent.display()
    );
    Ok(folder)
}

/// The message for a failed write to the work folder.
pub fn work_folder_fault(error: &io::Error) -> String {
    format!(
        "cannot write to the work folder in {}: {error}; make room, or set TMPDIR to another folder",
        env::temp_dir().display()
    )
}

/// Memory and swap, in bytes. By default the kernel refuses any one request for more.
pub fn host_memory() -> u64 {
    let host = rustix::system::sysinfo();
    (host.totalram + host.totalswap) * u64::from(host.mem_unit)
}

/// A result from a machine that differs in these may not hold on this one.
pub fn host_traits() -> impl Hash {
    let cpuinfo = File::open("/proc/cpuinfo").map(|it| BufReader::new(it).lines().take(20));
    let is_model = |line: &String| line.starts_with("model name") || line.starts_with("CPU part");
    let processor = cpuinfo
        .ok()
        .and_then(|lines| lines.map_while(Result::ok).find(is_model));
    let limits = MEMORY_RESOURCES.map(|it| getrlimit(it).maximum);
    (processor, limits, host_memory() >> 30)
}

/// The limits of the user's own that programs inherit, and that the grader cannot lift.
pub const MEMORY_RESOURCES: [Resource; 3] = [Resource::Stack, Resource::As, Resource::Data];

pub fn host_warning(memory_limit: u64) -> Option<String> {
    let is_low = |it: &(Resource, _)| getrlimit(it.0).maximum.is_some_and(|it| it < memory_limit);
    let (_, flag) = MEMORY_RESOURCES
        .into_iter()
        .zip(["s", "v", "d"])
        .find(is_low)?;
    Some(format!(
        "`ulimit -H{flag}` is below a problem's memory limit, so right programs may crash; grade from a shell without it"
    ))
}

/// Undoes settings that a parent process can leave behind, and that would get in the way.
pub fn settle_grader() -> io::Result<()> {
    // SAFETY: both dispositions are constants, so no handler is installed.
    unsafe {
        // While it is ignored, children cannot be waited for.
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        // Under `ulimit -f`, a write then fails with an error and does not kill the grader.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
    // The owner must be able to use the folders that it makes.
    let mask = umask(Mode::empty());
    umask(mask - Mode::RWXU);
    raise_to_hard_limit(Resource::Nofile)
}

pub fn raise_to_hard_limit(resource: Resource) -> io::Result<()> {
    let mut limit = getrlimit(resource);
    limit.current = limit.maximum;
    Ok(setrlimit(resource, limit)?)
}
