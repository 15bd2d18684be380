//! Starts a program from the launcher: everything between `vfork` and `exec`.
//!
//! The child borrows the launcher's memory, so all is prepared beforehand and the child makes
//! only system calls.

use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::{io, ptr};

use rustix::process::{Pid, WaitOptions, waitpid};

use super::filter::{Key, OwnSignals};
use super::wire::{LaunchError, Request};

const STACK_BYTES: usize = 64 << 10;
const EXEC: &str = "execve";

pub struct Spawner {
    key: Key,
    own_signals: Option<OwnSignals>,
    /// `u128` gives the alignment that a stack needs.
    stack: Vec<u128>,
}

struct Plan<'a> {
    request: &'a Request,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    stdio: [BorrowedFd<'a>; 3],
    ruleset: Option<BorrowedFd<'a>>,
    own_signals: Option<&'a mut OwnSignals>,
    key: Key,
    launcher: u32,
    failed: Option<Step>,
}

/// A step that failed, and its `errno`.
type Step = (&'static str, c_int);

impl Spawner {
    pub fn new(key: Key, own_signals: Option<OwnSignals>) -> Self {
        let stack = vec![0; STACK_BYTES / size_of::<u128>()];
        Self {
            key,
            own_signals,
            stack,
        }
    }

    /// The program leads a new process group. `stdio` must not hold descriptors 0 to 2.
    pub fn spawn(
        &mut self,
        request: &Request,
        stdio: [BorrowedFd; 3],
        ruleset: Option<BorrowedFd>,
    ) -> Result<Pid, LaunchError> {
        let mut plan = Plan {
            request,
            argv: pointers([&request.program].into_iter().chain(&request.args)),
            envp: pointers(request.env.iter()),
            stdio,
            ruleset,
            own_signals: self.own_signals.as_mut(),
            key: self.key,
            launcher: std::process::id(),
            failed: None,
        };
        // SAFETY: CLONE_VFORK suspends this thread, the launcher's only one, until the child has
        // called exec or ended, so `plan` and the stack stay valid and unshared. The launcher has
        // no signal handlers that could run in the child. The flags ask for no thread id or TLS,
        // so the last three arguments are not used as addresses; the key is given twice because
        // x86-64 and aarch64 pass those two in opposite orders.
        let answer = unsafe {
            libc::clone(
                child,
                self.stack.as_mut_ptr_range().end.cast(),
                libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD,
                (&raw mut plan).cast(),
                0_usize,
                self.key.0,
                self.key.0,
            )
        };
        let Some(pid) = Pid::from_raw(answer.max(0)) else {
            return Err(failure(("clone", errno())));
        };
        match plan.failed {
            None => Ok(pid),
            Some(step) => {
                let _ = waitpid(Some(pid), WaitOptions::empty());
                Err(failure(step))
            }
        }
    }
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    let starts = strings.map(|string| string.as_ptr());
    starts.chain([ptr::null()]).collect()
}

fn failure((name, errno): Step) -> LaunchError {
    if name == EXEC {
        return LaunchError::Exec { errno };
    }
    let error = io::Error::from_raw_os_error(errno);
    LaunchError::Host(format!("cannot start a program: {name}: {error}"))
}

extern "C" fn child(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passed a pointer to its `Plan`, and is suspended.
    let plan = unsafe { &mut *plan.cast::<Plan>() };
    plan.failed = enter(plan).err();
    127
}

/// Returns only on failure.
fn enter(plan: &mut Plan) -> Result<(), Step> {
    let bounds = &plan.request.bounds;
    // One byte more than allowed, so that passing a bound can be told from reaching it.
    let file_size = bounds.output.max(bounds.files) + 1;
    // Only a backstop, for a program whose launcher and grader were both killed.
    let cpu_seconds = bounds.cpu.as_secs() * 2 + 5;
    let key = plan.key.0;
    let none = 0_usize;

    // SAFETY: these are plain system calls. Each pointer is to a local, or to a NUL-terminated
    // string or null-terminated array that `plan` keeps alive. The child has its own descriptor
    // table, working folder and limits, so the launcher's are untouched.
    unsafe {
        let group = libc::syscall(libc::SYS_setpgid, none, none, none, none, none, key);
        check("setpgid", group)?;
        let (option, signal) = (libc::PR_SET_PDEATHSIG, c_long::from(libc::SIGKILL));
        let bound = libc::syscall(libc::SYS_prctl, option, signal, none, none, none, key);
        check("prctl", bound)?;
        if libc::getppid().cast_unsigned() != plan.launcher {
            return Err(("getppid", libc::ESRCH));
        }

        for (target, fd) in (0..).zip(plan.stdio) {
            check("dup2", libc::dup2(fd.as_raw_fd(), target))?;
        }
        check("chdir", libc::chdir(plan.request.folder.as_ptr()))?;
        for (resource, value, name) in [
            (libc::RLIMIT_FSIZE, file_size, "raising `ulimit -f`"),
            (libc::RLIMIT_CPU, cpu_seconds, "raising `ulimit -t`"),
        ] {
            let limit = libc::rlimit {
                rlim_cur: value,
                rlim_max: value,
            };
            check(name, libc::setrlimit(resource, &limit))?;
        }
        let unblocked: libc::sigset_t = std::mem::zeroed();
        let masked = libc::sigprocmask(libc::SIG_SETMASK, &unblocked, ptr::null_mut());
        check("sigprocmask", masked)?;

        if let Some(ruleset) = plan.ruleset {
            let fd = ruleset.as_raw_fd();
            let entered = libc::syscall(libc::SYS_landlock_restrict_self, fd, none);
            check("landlock_restrict_self", entered)?;
        }
        if let Some(own_signals) = &mut plan.own_signals {
            let filter = own_signals.for_process(libc::getpid().cast_unsigned());
            let (mode, filter) = (libc::SECCOMP_SET_MODE_FILTER, &raw const filter);
            let installed = libc::syscall(libc::SYS_seccomp, mode, none, filter, none, none, key);
            check("seccomp", installed)?;
        }

        let program = plan.request.program.as_ptr();
        let argv = plan.argv.as_ptr();
        check(EXEC, libc::execve(program, argv, plan.envp.as_ptr()))
    }
}

fn check(name: &'static str, answer: impl Into<c_long>) -> Result<(), Step> {
    if answer.into() < 0 {
        return Err((name, errno()));
    }
    Ok(())
}

fn errno() -> c_int {
    io::Error::last_os_error().raw_os_error().unwrap_or(0)
}
