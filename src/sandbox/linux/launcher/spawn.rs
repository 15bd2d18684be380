//! Starts a program from the launcher: everything between `vfork` and `exec`.
//!
//! Until `exec`, the child shares the launcher's memory. So everything is prepared beforehand, and
//! the child only makes system calls: it must not allocate, lock or panic.

use std::ffi::{CString, c_char, c_int, c_long, c_void};
use std::os::fd::{AsRawFd, BorrowedFd};
use std::{io, iter, ptr};

use rustix::process::{Pid, WaitOptions, waitpid};

use super::own_proc_files;
use super::seccomp::{LauncherKey, SignalFilter};
use crate::sandbox::launcher::process_setup::program_limits;
use crate::sandbox::launcher::protocol::{LaunchError, Request};

const CHILD_STACK_BYTES: usize = 64 << 10;
/// Fills the system call arguments that are not used, such as those before the launcher's key.
const UNUSED: usize = 0;

/// Starts programs, one at a time.
pub struct Spawner {
    key: LauncherKey,
    signal_filter: Option<SignalFilter>,
    /// The stack that the child runs on until `exec`. `u128` gives the alignment of a stack.
    child_stack: Vec<u128>,
}

/// What a child enters before `exec`, on top of what it inherits from the launcher.
#[derive(Clone, Copy)]
pub enum Confinement<'a> {
    Inherited,
    /// The domain of this ruleset.
    Landlock(BorrowedFd<'a>),
    /// The launcher's effective user id, permanently, with these groups.
    User {
        id: u32,
        groups: &'a [u32],
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Program,
    ForkServer,
}

/// Everything that the child needs, in the memory that it shares with the launcher.
struct ChildContext<'a> {
    role: Role,
    request: &'a Request,
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    stdio: [BorrowedFd<'a>; 3],
    confinement: Confinement<'a>,
    signal_filter: Option<&'a mut SignalFilter>,
    key: LauncherKey,
    launcher_pid: u32,
    /// The child sets this before it exits, if it could not execute the program.
    failure: Option<SpawnFailure>,
}

/// The system call that failed. This holds no heap data, so that the child can create it.
#[derive(Clone, Copy)]
enum SpawnFailure {
    /// A call before `execve`. `step` names it in the message for the user.
    Setup {
        step: &'static str,
        errno: c_int,
    },
    Exec {
        errno: c_int,
    },
}

impl From<SpawnFailure> for LaunchError {
    fn from(failure: SpawnFailure) -> Self {
        match failure {
            SpawnFailure::Setup { step, errno } => {
                let error = io::Error::from_raw_os_error(errno);
                Self::Host(format!("cannot start a program: {step}: {error}"))
            }
            SpawnFailure::Exec { errno } => Self::Exec { errno },
        }
    }
}

impl Spawner {
    pub fn new(key: LauncherKey, signal_filter: Option<SignalFilter>) -> Self {
        Self {
            key,
            signal_filter,
            child_stack: vec![0; CHILD_STACK_BYTES / size_of::<u128>()],
        }
    }

    /// Starts the program as the leader of a new process group.
    ///
    /// `stdio` becomes its descriptors 0 to 2, and must not itself contain any of those three.
    pub fn spawn(
        &mut self,
        request: &Request,
        stdio: [BorrowedFd; 3],
        confinement: Confinement,
    ) -> Result<Pid, LaunchError> {
        self.start(request, stdio, confinement, Role::Program)
    }

    /// Like [`Self::spawn`], but the process gets neither the request's limits nor a signal filter,
    /// because its children could not replace those with their own.
    pub fn spawn_server(
        &mut self,
        request: &Request,
        stdio: [BorrowedFd; 3],
        ruleset: BorrowedFd,
    ) -> Result<Pid, LaunchError> {
        self.start(
            request,
            stdio,
            Confinement::Landlock(ruleset),
            Role::ForkServer,
        )
    }

    pub fn signal_filter(&mut self) -> Option<&mut SignalFilter> {
        self.signal_filter.as_mut()
    }

    fn start(
        &mut self,
        request: &Request,
        stdio: [BorrowedFd; 3],
        confinement: Confinement,
        role: Role,
    ) -> Result<Pid, LaunchError> {
        let mut context = ChildContext {
            role,
            request,
            argv: null_terminated(iter::once(&request.program).chain(&request.args)),
            envp: null_terminated(request.env.iter()),
            stdio,
            confinement,
            signal_filter: self.signal_filter.as_mut(),
            key: self.key,
            launcher_pid: std::process::id(),
            failure: None,
        };
        // SAFETY: CLONE_VFORK suspends this thread, the launcher's only one, until the child has
        // called exec or ended, so `context` and the stack stay valid and unshared. The launcher
        // has no signal handlers that could run in the child. The flags ask for no thread id or
        // TLS, so the last three arguments are not used as addresses. The key is given twice,
        // because x86-64 and aarch64 pass the last two arguments in opposite orders.
        let result = unsafe {
            libc::clone(
                child_main,
                self.child_stack.as_mut_ptr_range().end.cast(),
                libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD,
                (&raw mut context).cast(),
                UNUSED,
                self.key.secret,
                self.key.secret,
            )
        };
        let Some(pid) = Pid::from_raw(result.max(0)) else {
            return Err(setup_failure("clone").into());
        };
        if let Some(failure) = context.failure {
            let _ = waitpid(Some(pid), WaitOptions::empty());
            return Err(failure.into());
        }
        Ok(pid)
    }
}

/// The array of pointers that `execve` takes for its arguments or environment.
fn null_terminated<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    let pointers = strings.map(|string| string.as_ptr());
    pointers.chain([ptr::null()]).collect()
}

/// The child's entry point. It returns, with the child's exit code, only if something failed.
extern "C" fn child_main(context: *mut c_void) -> c_int {
    // SAFETY: `start` passed a pointer to its `ChildContext`, and is suspended.
    let context = unsafe { &mut *context.cast::<ChildContext>() };
    context.failure = context.set_up_and_exec().err();
    127
}

/// These methods run in the child. It has its own descriptor table, working folder, limits and
/// signal mask, so they do not affect the launcher's.
impl ChildContext<'_> {
    fn set_up_and_exec(&mut self) -> Result<(), SpawnFailure> {
        self.start_process_group()?;
        // A change of user clears the signal that the next step asks for.
        self.change_user()?;
        self.die_with_launcher()?;
        self.set_stdio_and_folder()?;
        unblock_signals()?;
        self.enter_landlock_domain()?;
        if self.role == Role::Program {
            self.set_limits()?;
            self.install_signal_filter()?;
        }
        Err(self.exec())
    }

    fn start_process_group(&self) -> Result<(), SpawnFailure> {
        let this_process = 0_usize;
        // SAFETY: `setpgid` takes no pointers.
        let result = unsafe {
            libc::syscall(
                libc::SYS_setpgid,
                this_process,
                this_process,
                UNUSED,
                UNUSED,
                UNUSED,
                self.key.secret,
            )
        };
        check("setpgid", result)
    }

    fn change_user(&self) -> Result<(), SpawnFailure> {
        let Confinement::User { id, groups } = self.confinement else {
            return Ok(());
        };
        let list = [
            groups.len(),
            groups.as_ptr().expose_provenance(),
            UNUSED,
            UNUSED,
        ];
        // SAFETY: the only pointer is to `groups`, which has the length that is passed with it.
        unsafe { self.key.call(libc::SYS_setgroups, list) }
            .map_err(|_| setup_failure("setgroups"))?;
        let id = id as usize;
        // SAFETY: `setresuid` takes no pointers.
        unsafe { self.key.call(libc::SYS_setresuid, [id, id, id, UNUSED]) }
            .map_err(|_| setup_failure("setresuid"))?;
        Ok(())
    }

    /// Asks the kernel to kill this process when the launcher dies.
    fn die_with_launcher(&self) -> Result<(), SpawnFailure> {
        let signal = c_long::from(libc::SIGKILL);
        // SAFETY: this `prctl` option takes no pointers.
        let result = unsafe {
            libc::syscall(
                libc::SYS_prctl,
                libc::PR_SET_PDEATHSIG,
                signal,
                UNUSED,
                UNUSED,
                UNUSED,
                self.key.secret,
            )
        };
        check("prctl", result)?;
        // No signal will come if the launcher died before that call.
        if std::os::unix::process::parent_id() != self.launcher_pid {
            return Err(SpawnFailure::Setup {
                step: "getppid",
                errno: libc::ESRCH,
            });
        }
        Ok(())
    }

    fn set_stdio_and_folder(&self) -> Result<(), SpawnFailure> {
        for (target, fd) in (0..).zip(self.stdio) {
            // SAFETY: `dup2` takes no pointers, and changes only the child's descriptor table.
            check("dup2", unsafe { libc::dup2(fd.as_raw_fd(), target) })?;
        }
        let folder = self.request.folder.as_ptr();
        // SAFETY: `folder` is a NUL-terminated string that the request keeps alive.
        check("chdir", unsafe { libc::chdir(folder) })
    }

    fn set_limits(&self) -> Result<(), SpawnFailure> {
        for (resource, value, step) in program_limits(&self.request.bounds) {
            let limit = libc::rlimit {
                rlim_cur: value,
                rlim_max: value,
            };
            // SAFETY: the only pointer is to a local.
            check(step, unsafe { libc::setrlimit(resource as _, &limit) })?;
        }
        Ok(())
    }

    fn enter_landlock_domain(&self) -> Result<(), SpawnFailure> {
        let Confinement::Landlock(ruleset) = self.confinement else {
            return Ok(());
        };
        own_proc_files::allow(self.request, ruleset).map_err(|error| SpawnFailure::Setup {
            step: "allowing its files in /proc",
            errno: error.raw_os_error().unwrap_or(0),
        })?;
        let fd = ruleset.as_raw_fd();
        // SAFETY: `landlock_restrict_self` takes no pointers.
        let result = unsafe { libc::syscall(libc::SYS_landlock_restrict_self, fd, UNUSED) };
        check("landlock_restrict_self", result)
    }

    fn install_signal_filter(&mut self) -> Result<(), SpawnFailure> {
        let Some(signal_filter) = &mut self.signal_filter else {
            return Ok(());
        };
        let filter = signal_filter.for_process(std::process::id());
        // SAFETY: `filter` is a local, and points to instructions that the `Spawner` keeps alive.
        let result = unsafe {
            libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                UNUSED,
                &raw const filter,
                UNUSED,
                UNUSED,
                self.key.secret,
            )
        };
        check("seccomp", result)
    }

    /// Executes the program. Returns only if that fails.
    fn exec(&self) -> SpawnFailure {
        let program = self.request.program.as_ptr();
        // SAFETY: `program` is a NUL-terminated string, and `argv` and `envp` are null-terminated
        // arrays of such strings. The context and its request keep them all alive.
        unsafe { libc::execve(program, self.argv.as_ptr(), self.envp.as_ptr()) };
        SpawnFailure::Exec { errno: errno() }
    }
}

/// Clears the signal mask, because the program would inherit the launcher's blocked SIGCHLD.
fn unblock_signals() -> Result<(), SpawnFailure> {
    // SAFETY: a `sigset_t` of zeros is the empty set, and the only pointer is to that local.
    let result = unsafe {
        let empty_set: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &empty_set, ptr::null_mut())
    };
    check("sigprocmask", result)
}

/// Turns the negative `result` of a system call into a failure of `step`.
fn check(step: &'static str, result: impl Into<c_long>) -> Result<(), SpawnFailure> {
    if result.into() < 0 {
        return Err(setup_failure(step));
    }
    Ok(())
}

/// The failure of the system call that was just made.
fn setup_failure(step: &'static str) -> SpawnFailure {
    SpawnFailure::Setup {
        step,
        errno: errno(),
    }
}

fn errno() -> c_int {
    io::Error::last_os_error().raw_os_error().unwrap_or(0)
}
