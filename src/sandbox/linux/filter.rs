//! The seccomp filters: the system calls that a confined program may make.
//!
//! All that is not listed fails with `ENOSYS`, on which libraries fall back to older calls.
//!
//! The launcher lives under the filter that its programs inherit, yet must start processes. So
//! the few calls that only it may make are allowed when an argument that the kernel ignores holds
//! its [`Key`], a random number that `exec` leaves no trace of.

use std::collections::BTreeMap;

use anyhow::Result;
use libc::*;
use seccompiler::SeccompCmpArgLen::{Dword, Qword};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use crate::sandbox::job::Children;

#[derive(Clone, Copy)]
pub struct Key(pub u64);

impl Key {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }
}

/// Calls that touch only the caller, or that Landlock checks.
#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Descriptors
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_close, SYS_dup, SYS_dup3, SYS_pipe2,
    SYS_sendfile, SYS_copy_file_range, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_fadvise64,
    SYS_flock, SYS_recvmsg, SYS_recvfrom, SYS_sendto, SYS_shutdown, SYS_getsockname, SYS_getsockopt,
    // Paths
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat2,
    SYS_linkat, SYS_execve, SYS_execveat,
    // Memory
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Threads and waiting
    SYS_futex, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_sched_yield, SYS_exit,
    SYS_exit_group, SYS_wait4, SYS_waitid, SYS_ppoll, SYS_pselect6, SYS_epoll_create1,
    SYS_epoll_ctl, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_eventfd2, SYS_restart_syscall,
    // Signals. Landlock or `OwnSignals` limits where they go.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_kill, SYS_tkill, SYS_tgkill,
    // Time
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_times, SYS_getrusage, SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime,
    SYS_timer_gettime, SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create,
    SYS_timerfd_settime, SYS_timerfd_gettime,
    // Questions
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid,
    SYS_getgid, SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_uname,
    SYS_sysinfo, SYS_getrandom, SYS_getcpu, SYS_getpriority, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_max,
    SYS_sched_get_priority_min,
    // These can only take rights away.
    SYS_landlock_create_ruleset, SYS_landlock_add_rule, SYS_landlock_restrict_self,
];

/// The same calls in forms that only this architecture has.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const HARMLESS_HERE: &[c_long] = &[
    SYS_arch_prctl, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_creat,
    SYS_unlink, SYS_rmdir, SYS_rename, SYS_renameat, SYS_link, SYS_dup2, SYS_pipe, SYS_poll,
    SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_signalfd, SYS_pause, SYS_alarm,
    SYS_time, SYS_getpgrp, SYS_getrlimit,
];

/// `renameat` and `getrlimit`, which the libc crate does not name on this architecture.
#[cfg(target_arch = "aarch64")]
const HARMLESS_HERE: &[c_long] = &[38, 163];

const NEW_NAMESPACES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET;

/// The filter that a launcher installs on itself.
pub fn inherited(key: Key, children: Children) -> Result<BpfProgram> {
    let mut rules = Rules::default();
    for &call in HARMLESS.iter().chain(HARMLESS_HERE) {
        rules.always(call);
    }
    allow_file_calls(&mut rules)?;
    allow_process_calls(&mut rules, children)?;

    // Shared anonymous pages can leave the resident size and still hold their data.
    rules.when(SYS_mmap, &[Test::Clear(3, MAP_SHARED)])?;
    rules.when(SYS_mmap, &[Test::Clear(3, MAP_ANONYMOUS)])?;
    // Datagram pairs could send to a named socket; these kinds reach only each other.
    for kind in [SOCK_STREAM, SOCK_SEQPACKET] {
        let tests = [Test::Is(0, AF_UNIX), Test::Masked(1, 0xf, kind)];
        rules.when(SYS_socketpair, &tests)?;
    }

    rules.when(SYS_clone, &[Test::Holds(3, key.0)])?;
    for call in [SYS_setpgid, SYS_prctl, SYS_seccomp] {
        rules.when(call, &[Test::Holds(5, key.0)])?;
    }
    rules.compile(SeccompAction::Allow, errno(ENOSYS))
}

fn allow_file_calls(rules: &mut Rules) -> Result<()> {
    let opens = [
        (SYS_openat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, 1),
    ];
    let mkdirs = [
        (SYS_mkdirat, 2),
        #[cfg(target_arch = "x86_64")]
        (SYS_mkdir, 1),
    ];
    // Before its third version, Landlock checks a truncating open only if it is for writing.
    for (call, flags) in opens {
        rules.when(call, &[Test::Clear(flags, O_TRUNC)])?;
        rules.when(call, &[Test::Masked(flags, O_ACCMODE, O_WRONLY)])?;
        rules.when(call, &[Test::Masked(flags, O_ACCMODE, O_RDWR)])?;
    }
    // A folder that its owner cannot enter could not be measured or emptied.
    for (call, mode) in mkdirs {
        rules.when(call, &[Test::Masked(mode, 0o700, 0o700)])?;
    }
    rules.when(SYS_umask, &[Test::Clear(0, 0o700)])?;

    // Threads must share one table of open files, which is where deleted ones are measured.
    rules.when(
        SYS_close_range,
        &[Test::Clear(2, CLOSE_RANGE_UNSHARE as c_int)],
    )?;
    // Not leases, signal owners or pipe sizes.
    for command in [
        F_DUPFD,
        F_DUPFD_CLOEXEC,
        F_GETFD,
        F_SETFD,
        F_GETFL,
        F_SETFL,
        F_GETLK,
        F_SETLK,
        F_SETLKW,
    ] {
        rules.when(SYS_fcntl, &[Test::Is(1, command)])?;
    }
    for request in [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX] {
        rules.when(SYS_ioctl, &[Test::Is(1, request as c_int)])?;
    }
    Ok(())
}

fn allow_process_calls(rules: &mut Rules, children: Children) -> Result<()> {
    let required = match children {
        Children::Refused => CLONE_THREAD | CLONE_FILES,
        Children::Supervised => 0,
    };
    let flags = Test::Masked(0, NEW_NAMESPACES | required, required);
    rules.when(SYS_clone, &[flags])?;
    if children == Children::Supervised {
        #[cfg(target_arch = "x86_64")]
        for call in [SYS_fork, SYS_vfork] {
            rules.always(call);
        }
        // Linkers reserve their output with it. Other modes can pass the file size limit.
        rules.when(SYS_fallocate, &[Test::Is(1, 0)])?;
    }

    // Its own limits only, and never the one that keeps a crash reporter from starting.
    let own = Test::Is(0, 0);
    rules.when(SYS_prlimit64, &[own, Test::Holds(2, 0)])?;
    rules.when(SYS_prlimit64, &[own, Test::IsNot(1, RLIMIT_CORE as c_int)])?;
    for option in [PR_SET_NAME, PR_GET_NAME] {
        rules.when(SYS_prctl, &[Test::Is(0, option)])?;
    }
    Ok(())
}

/// For Landlock versions that do not scope signals: a second filter, installed for each run, by
/// which a program can signal only itself.
pub struct OwnSignals {
    program: BpfProgram,
    slots: Vec<usize>,
}

impl OwnSignals {
    /// Above any real process id, and no constant of the filter.
    const PLACEHOLDER: c_int = 0x5eed_1d00;

    pub fn new() -> Result<Self> {
        let mut rules = Rules::default();
        for call in [SYS_kill, SYS_tkill, SYS_tgkill] {
            rules.when(call, &[Test::IsNot(0, Self::PLACEHOLDER)])?;
        }
        let program = rules.compile(errno(EPERM), SeccompAction::Allow)?;
        let slots = (0..program.len())
            .filter(|&index| program[index].k == Self::PLACEHOLDER.cast_unsigned())
            .collect();
        Ok(Self { program, slots })
    }

    /// Allocates nothing, so it can be called between `vfork` and `exec`.
    pub fn for_process(&mut self, pid: u32) -> sock_fprog {
        for &slot in &self.slots {
            self.program[slot].k = pid;
        }
        sock_fprog {
            len: self.program.len() as u16,
            filter: self.program.as_mut_ptr().cast(),
        }
    }
}

fn errno(code: c_int) -> SeccompAction {
    SeccompAction::Errno(code.cast_unsigned())
}

/// A test of the argument with the given index. All but `Holds` see the low 32 bits, as the
/// kernel does for an `int`.
#[derive(Clone, Copy)]
enum Test {
    Is(u8, c_int),
    IsNot(u8, c_int),
    Clear(u8, c_int),
    Masked(u8, c_int, c_int),
    Holds(u8, u64),
}

impl Test {
    fn condition(self) -> Result<SeccompCondition> {
        let wide = |value: c_int| u64::from(value.cast_unsigned());
        let (index, size, operator, value) = match self {
            Self::Is(index, value) => (index, Dword, Eq, wide(value)),
            Self::IsNot(index, value) => (index, Dword, Ne, wide(value)),
            Self::Clear(index, mask) => (index, Dword, MaskedEq(wide(mask)), 0),
            Self::Masked(index, mask, value) => (index, Dword, MaskedEq(wide(mask)), wide(value)),
            Self::Holds(index, value) => (index, Qword, Eq, value),
        };
        Ok(SeccompCondition::new(index, size, operator, value)?)
    }
}

#[derive(Default)]
struct Rules(BTreeMap<c_long, Vec<SeccompRule>>);

impl Rules {
    fn always(&mut self, call: c_long) {
        self.0.insert(call, Vec::new());
    }

    /// Adds one way to match: all of `tests` at once.
    fn when(&mut self, call: c_long, tests: &[Test]) -> Result<()> {
        let conditions = tests.iter().map(|test| test.condition());
        let rule = SeccompRule::new(conditions.collect::<Result<_>>()?)?;
        self.0.entry(call).or_default().push(rule);
        Ok(())
    }

    fn compile(self, matched: SeccompAction, otherwise: SeccompAction) -> Result<BpfProgram> {
        let architecture = std::env::consts::ARCH.try_into()?;
        Ok(SeccompFilter::new(self.0, otherwise, matched, architecture)?.try_into()?)
    }
}
