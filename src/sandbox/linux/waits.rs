//! Finds out from `/proc` what the threads of one side of a dialogue are waiting for.
//!
//! Whatever cannot be read or is not known here counts as being busy, so a doubt never ends a run.

use std::fs;

use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use bstr::ByteSlice;
use rustix::process::Pid;

use crate::files::readable_entries;
use crate::sandbox::pool::{IdleSide, IdleThread, PipeIds, Wait};

/// How the names of the JVM's own threads start. They wake on timers, and run none of the program.
/// The kernel keeps 15 bytes of a name.
const JVM_HOUSEKEEPING: [&str; 10] = [
    "VM Thread",
    "VM Periodic Tas",
    "Monitor Deflati",
    "C1 CompilerThre",
    "C2 CompilerThre",
    "Sweeper thread",
    "Common-Cleaner",
    "Service Thread",
    "G1 Service",
    "G1 Refine#",
];

/// Whether a parent may read `/proc/PID/syscall`. gVisor has no such file, and Yama can forbid it.
pub fn is_possible() -> bool {
    static IS_POSSIBLE: LazyLock<bool> = LazyLock::new(|| {
        let scope = fs::read("/proc/sys/kernel/yama/ptrace_scope").unwrap_or_default();
        Path::new("/proc/self/syscall").exists() && !matches!(scope.first(), Some(b'2' | b'3'))
    });
    *IS_POSSIBLE
}

/// Returns `None` if one of `processes` is busy, or if none of them has the side's pipes, as
/// before the program has started.
pub fn observe_side(processes: &[Pid], pipes: PipeIds, is_input_empty: bool) -> Option<IdleSide> {
    let mut threads = Vec::new();
    let mut has_input = false;
    let mut has_output = false;
    for pid in processes {
        let process_folder = PathBuf::from(format!("/proc/{}", pid.as_raw_pid()));
        let folders: Vec<_> = readable_entries(process_folder.join("task")).collect();
        // Reading the first call rules out most busy processes, so the descriptors are read after it.
        let mut process = None;
        for folder in folders {
            if has_ended(&folder) {
                continue;
            }
            let call = SystemCall::read(&folder)?;
            let process = process.get_or_insert_with(|| {
                Process::read(&process_folder, &folder, pipes, is_input_empty)
            });
            has_input |= process.has_input;
            has_output |= process.has_output;
            threads.push(read_thread(folder, &call, process)?);
        }
    }
    (has_input || has_output).then_some(IdleSide {
        threads,
        has_output,
    })
}

fn read_thread(folder: PathBuf, call: &SystemCall, process: &Process) -> Option<IdleThread> {
    let status = fs::read(folder.join("status")).ok()?;
    if !field(&status, "State:")?.starts_with('S') {
        return None;
    }
    let count = |name| field(&status, name)?.parse::<u64>().ok();
    let switches = count("voluntary_ctxt_switches:")? + count("nonvoluntary_ctxt_switches:")?;
    let caught_signals = u64::from_str_radix(field(&status, "SigCgt:")?, 16).ok()?;
    let name = field(&status, "Name:").unwrap_or_default();

    let mut wait = call.wait(&folder, process)?;
    if call.number == libc::SYS_futex
        && JVM_HOUSEKEEPING.iter().any(|start| name.starts_with(start))
    {
        wait.has_timer = false;
    }
    // `/proc` does not show whether an alarm is set, so any handler for one counts.
    wait.has_timer |= process.has_timer || caught_signals & (1 << (libc::SIGALRM - 1)) != 0;
    Some(IdleThread {
        folder,
        switches,
        wait,
    })
}

/// What all the threads of a process share.
struct Process {
    pipes: PipeIds,
    has_input: bool,
    has_output: bool,
    is_input_empty: bool,
    /// Whether it has a timer of `timerfd_create` or `timer_create`.
    has_timer: bool,
}

impl Process {
    fn read(folder: &Path, live_thread: &Path, pipes: PipeIds, is_input_empty: bool) -> Self {
        let links = readable_entries(live_thread.join("fd"));
        let files: Vec<_> = links.flat_map(fs::read_link).collect();
        let has_file = |name: &str| files.iter().any(|file| file.as_os_str() == name);
        let has_posix_timer = fs::read(folder.join("timers")).is_ok_and(|list| !list.is_empty());
        Self {
            pipes,
            has_input: has_file(&format!("pipe:[{}]", pipes.input)),
            has_output: has_file(&format!("pipe:[{}]", pipes.output)),
            is_input_empty,
            has_timer: has_posix_timer || has_file("anon_inode:[timerfd]"),
        }
    }
}

/// The system call in which a thread is blocked. See proc_pid_syscall(5).
struct SystemCall {
    number: libc::c_long,
    arguments: [u64; 6],
}

impl SystemCall {
    /// Returns `None` if the thread is running, or if the host does not let a parent see this.
    fn read(thread: &Path) -> Option<Self> {
        let line = fs::read_to_string(thread.join("syscall")).ok()?;
        let mut words = line.split_whitespace();
        let number = words.next()?.parse().ok()?;
        let mut arguments = [0; 6];
        for argument in &mut arguments {
            *argument = u64::from_str_radix(words.next()?.strip_prefix("0x")?, 16).ok()?;
        }
        Some(Self { number, arguments })
    }

    /// Returns `None` for a call that waits for the kernel or the launcher, or that is not known.
    fn wait(&self, thread: &Path, process: &Process) -> Option<Wait> {
        let [first, second, third, fourth, fifth, _] = self.arguments;
        let fd = first as i32;
        let is_pipe = |id| {
            fs::metadata(thread.join(format!("fd/{fd}")))
                .is_ok_and(|file| file.file_type().is_fifo() && file.ino() == id)
        };
        // A thread that is asleep in `poll` while there is input does not wait for that input.
        let may_poll_input = |count: u64| count != 0 && process.has_input && process.is_input_empty;
        let epolls_input = || {
            let targets = fs::read(thread.join(format!("fdinfo/{fd}"))).unwrap_or_default();
            targets.contains_str(format!(" ino:{:x} ", process.pipes.input))
        };
        // A timeout is a pointer, which is null for none, or milliseconds, which are then negative.
        let is_timed_in_ms = |timeout: u64| timeout as i32 >= 0;

        let (is_for_other_side, has_timer) = match self.number {
            libc::SYS_read | libc::SYS_readv => (is_pipe(process.pipes.input), false),
            libc::SYS_write | libc::SYS_writev if is_pipe(process.pipes.output) => (true, false),
            libc::SYS_ppoll => (may_poll_input(second), third != 0),
            libc::SYS_pselect6 => (may_poll_input(first), fifth != 0),
            libc::SYS_epoll_pwait => (epolls_input(), is_timed_in_ms(fourth)),
            libc::SYS_futex => (false, fourth != 0),
            libc::SYS_nanosleep | libc::SYS_clock_nanosleep => (false, true),
            libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => (false, false),
            libc::SYS_recvmsg | libc::SYS_recvfrom => (false, false),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (may_poll_input(second), is_timed_in_ms(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (may_poll_input(first), fifth != 0),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (epolls_input(), is_timed_in_ms(fourth)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_pause => (false, false),
            _ => return None,
        };
        Some(Wait {
            is_for_other_side,
            has_timer,
        })
    }
}

/// Whether the thread is a zombie, as a main thread is that has ended before the others.
fn has_ended(thread: &Path) -> bool {
    let status = fs::read(thread.join("status")).unwrap_or_default();
    field(&status, "State:").is_some_and(|state| state.starts_with('Z'))
}

/// The value of a line of a `status` file.
fn field<'a>(status: &'a [u8], name: &str) -> Option<&'a str> {
    let mut lines = status.lines();
    let value = lines.find_map(|line| line.strip_prefix(name.as_bytes()))?;
    value.trim().to_str().ok()
}
