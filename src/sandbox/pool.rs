//! Hands jobs to launchers, starting and replacing them as needed.

use std::ffi::{CString, OsStr};
use std::io;
use std::net::Shutdown;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError, RwLock, Weak};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Result, anyhow};
use tempfile::TempDir;

use super::job::{Children, Job, Run, RunError};
use super::link::Link;
use super::memfile::{Input, Output};
use super::wire::{Failure, Request, Setup};
use super::{access, host, scratch};
use crate::model::Protection;

const ATTEMPTS: u32 = 4;

pub struct Sandbox {
    landlock: Option<u32>,
    private: Vec<PathBuf>,
    system: Vec<CString>,
    idle: Mutex<Vec<Link>>,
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

    pub fn run(&self, job: &Job, input: &Input) -> Result<Run, RunError> {
        let _shared = self.turn.read().unwrap_or_else(PoisonError::into_inner);
        self.run_now(job, input)
    }

    /// Waits until nothing else runs, and starts nothing else meanwhile.
    pub fn run_alone(&self, job: &Job, input: &Input) -> Result<Run, RunError> {
        let _alone = self.turn.write().unwrap_or_else(PoisonError::into_inner);
        self.run_now(job, input)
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

    fn run_now(&self, job: &Job, input: &Input) -> Result<Run, RunError> {
        let mut attempts = 0;
        while !self.is_cancelled() {
            attempts += 1;
            match self.attempt(job, input) {
                Ok(outcome) => return outcome,
                Err(error) if attempts == ATTEMPTS => {
                    return Err(RunError::Host(format!("cannot run a program: {error}")));
                }
                Err(_) => sleep(Duration::from_millis(5) * attempts * attempts),
            }
        }
        Err(RunError::Cancelled)
    }

    /// The outer error is one that another attempt may not meet, such as a launcher's death.
    fn attempt(&self, job: &Job, input: &Input) -> io::Result<Result<Run, RunError>> {
        let link = self.take_link(job.children)?;
        // A launcher that was registered too late to be shut down sees the flag here.
        if self.is_cancelled() {
            return Ok(Err(RunError::Cancelled));
        }
        let stdout = Output::new()?;
        let request = request(job, job.folder.as_ref().unwrap_or(&link.scratch))?;
        let reply = link.run(&request, [input.rewound()?, stdout.fd()])?;
        // A launcher whose folder cannot be emptied is not used again.
        let is_clean = job.folder.is_none() && reply.as_ref().is_ok_and(|it| it.left_nothing);
        if is_clean || scratch::empty(&link.scratch).is_ok() {
            locked(&self.idle).push(link);
        }
        Ok(match reply {
            Ok(measured) => Ok(Run { measured, stdout }),
            Err(Failure::Host(message)) => Err(RunError::Host(message)),
            Err(Failure::Exec { errno }) => {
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

    fn take_link(&self, children: Children) -> io::Result<Link> {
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
        let link = Link::start(&setup, self.work.path())?;
        locked(&self.sockets).push(link.socket());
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

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
