//! Hands jobs to launchers, starting and replacing them as needed.

use std::ffi::{CString, OsStr};
use std::io;
use std::net::Shutdown;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, Weak};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tempfile::TempDir;

use super::host;
use super::link::LauncherHandle;
use super::memfile::{Input, Output};
use super::wire::{LaunchError, Request, Setup};
use crate::model::Protection;
use crate::sandbox::job::{Children, Job, Measurement, Run, RunError};
use crate::sandbox::{access, scratch};

const ATTEMPTS: u32 = 4;

pub struct Sandbox {
    landlock: Option<u32>,
    private: Vec<PathBuf>,
    system: Vec<CString>,
    idle: Mutex<Vec<LauncherHandle>>,
    sockets: Mutex<Vec<Weak<UnixStream>>>,
    cancelled: AtomicBool,
    /// Shared by ordinary runs, and held alone by one that must have the machine to itself.
    turn: RwLock<()>,
    /// Last, so that it is removed after the launchers have ended.
    work: TempDir,
}

impl Sandbox {
    /// `private` paths stay unreadable even where they lie inside the system or a toolchain.
    pub fn new(confined: bool, private: &[PathBuf]) -> Result<Self> {
        let unfit = |cause: &dyn std::fmt::Display| {
            anyhow!(
                "cannot confine programs: {cause}. For code that you trust, --no-sandbox runs it \
                 under limits alone"
            )
        };
        host::settle_grader()?;
        let landlock =
            (confined.then(host::landlock_version).transpose()).map_err(|cause| unfit(&cause))?;
        let work = host::work_folder()?;
        let mut private: Vec<_> = private.iter().flat_map(|it| it.canonicalize()).collect();
        private.push(work.path().to_owned());
        let sandbox = Self {
            landlock,
            system: c_strings(&access::without(access::system(), &private))?,
            private,
            idle: Mutex::default(),
            sockets: Mutex::default(),
            cancelled: AtomicBool::new(false),
            turn: RwLock::default(),
            work,
        };
        // An unfit host gets one message now, not one for every submission.
        match sandbox.take_link(Children::Refused) {
            Ok(link) => locked(&sandbox.idle).push(link),
            Err(cause) if confined => return Err(unfit(&cause)),
            Err(cause) => return Err(anyhow!("cannot start a launcher: {cause}")),
        }
        Ok(sandbox)
    }

    pub fn protection(&self) -> Protection {
        Protection {
            confined: self.landlock.is_some(),
            landlock: self.landlock,
            seccomp: self.landlock.is_some(),
        }
    }

    /// A new folder that lasts as long as the sandbox, and that no program sees unless it is told.
    pub fn new_folder(&self) -> io::Result<PathBuf> {
        Ok(TempDir::with_prefix_in("work-", self.work.path())?.keep())
    }

    /// `paths` less what is private, for [`Job::readable`].
    pub fn public_part(&self, paths: Vec<PathBuf>) -> Vec<PathBuf> {
        access::without(paths, &self.private)
    }

    /// If `alone`, it waits until nothing else runs, and nothing else starts meanwhile.
    pub fn run(&self, job: &Job, input: &Input, alone: bool) -> Result<Run, RunError> {
        self.in_turn(alone, || {
            let (link, stdout) = (self.take_link(job.children)?, Output::new()?);
            let result = self.run_on(&link, job, [input.rewound()?, stdout.fd()])?;
            self.put_back(
                link,
                job.folder.is_none() && result.as_ref().is_ok_and(|it| it.left_nothing),
            );
            Ok(result.map(|measured| Run { measured, stdout }))
        })
    }

    /// Stops every program. Runs under way and to come end with [`RunError::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::SeqCst);
        for socket in locked(&self.sockets).iter().filter_map(Weak::upgrade) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::SeqCst)
    }

    /// The outer error of `attempt` is one that another may not meet, such as a launcher's death.
    pub(super) fn in_turn<T>(
        &self,
        alone: bool,
        attempt: impl Fn() -> io::Result<Result<T, RunError>>,
    ) -> Result<T, RunError> {
        let _alone = alone.then(|| self.turn.write().unwrap_or_else(PoisonError::into_inner));
        let _shared = (!alone).then(|| self.turn.read().unwrap_or_else(PoisonError::into_inner));
        let mut attempts = 0;
        while !self.is_cancelled() {
            attempts += 1;
            match attempt() {
                // A program that an interrupt stopped has no result.
                _ if self.is_cancelled() => break,
                Ok(outcome) => return outcome,
                Err(error) if attempts == ATTEMPTS => {
                    return Err(RunError::Host(format!("cannot run a program: {error}")));
                }
                Err(_) => sleep(Duration::from_millis(5) * attempts * attempts),
            }
        }
        Err(RunError::Cancelled)
    }

    /// A launcher whose folder cannot be emptied is not used again.
    pub(super) fn put_back(&self, link: LauncherHandle, is_clean: bool) {
        if !link.is_stopped() && (is_clean || scratch::empty(&link.scratch).is_ok()) {
            locked(&self.idle).push(link);
        }
    }

    pub(super) fn run_on(
        &self,
        link: &LauncherHandle,
        job: &Job,
        stdio: [BorrowedFd; 2],
    ) -> io::Result<Result<Measurement, RunError>> {
        // A launcher that was registered too late to be shut down sees the flag here.
        if self.is_cancelled() {
            return Ok(Err(RunError::Cancelled));
        }
        let request = request(job, job.folder.as_ref().unwrap_or(&link.scratch))?;
        let reply = match link.run(&request, stdio) {
            // It was stopped before it could be asked.
            Err(_) if link.is_stopped() => Ok(Measurement::default()),
            other => other?,
        };
        Ok(match reply {
            Ok(measured) => Ok(measured),
            Err(LaunchError::Host(message)) => Err(RunError::Host(message)),
            Err(LaunchError::Exec { errno }) => {
                let error = io::Error::from_raw_os_error(errno);
                // ETXTBSY: a launcher that is starting holds the grader's open files for a moment.
                if matches!(
                    errno,
                    libc::ETXTBSY | libc::EAGAIN | libc::ENOMEM | libc::ENFILE
                ) {
                    return Err(error);
                }
                Err(RunError::NotExecutable(error))
            }
        })
    }

    pub(super) fn take_link(&self, children: Children) -> io::Result<LauncherHandle> {
        let mut idle = locked(&self.idle);
        if let Some(index) = idle.iter().rposition(|link| link.children == children) {
            return Ok(idle.remove(index));
        }
        drop(idle);
        let setup = Setup {
            landlock: self.landlock,
            children,
            system: self.system.clone(),
        };
        let link = LauncherHandle::start(&setup, self.work.path())?;
        let mut sockets = locked(&self.sockets);
        sockets.retain(|socket| socket.strong_count() > 0);
        sockets.push(link.socket());
        Ok(link)
    }
}

fn request(job: &Job, folder: &Path) -> io::Result<Request> {
    let given = job.env.iter().map(|(name, value)| (&**name, &**value));
    let folders = ["HOME", "TMPDIR"].map(|name| (OsStr::new(name), folder.as_os_str()));
    let env: Vec<_> = (given.chain(folders))
        .map(|(name, value)| [name, value].join(OsStr::new("=")))
        .collect();
    Ok(Request {
        program: c_string(&job.program)?,
        args: c_strings(&job.args)?,
        env: c_strings(&env)?,
        readable: c_strings(&job.readable)?,
        folder: c_string(folder)?,
        bounds: job.bounds,
    })
}

fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_bytes())?)
}

fn c_strings(texts: &[impl AsRef<OsStr>]) -> io::Result<Vec<CString>> {
    texts.iter().map(c_string).collect()
}

pub(super) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
