//! Chooses the back end: the strongest that works on this machine.

use std::env;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};

use super::job::ChildProcesses;
use super::launcher::protocol::{Isolation, LAUNCHER_ARGUMENT, Setup};
use super::launcher::{self, Launcher};
#[cfg(target_os = "linux")]
use super::linux;
use super::pool::{Backend, LauncherPool};
use super::portable::{PortableBackend, PortableLauncher};
use super::{host, work_folder};
use crate::model::{BackendKind, Protection};

/// The environment variable that names the only back end to try.
const CHOICE_VARIABLE: &str = "GRADER_BACKEND";

/// Both lists have the strongest back end first.
const CONFINING: [BackendKind; 3] = [
    BackendKind::Landlock,
    BackendKind::Namespaces,
    BackendKind::UserId,
];
const UNCONFINING: [BackendKind; 2] = [BackendKind::Unconfined, BackendKind::Portable];

/// Starts the strongest back end that works. One that does not confine is used only if `confined`
/// is false. Programs must not read the `private` paths, which are canonical.
pub fn start(confined: bool, work_folder: &Path, private: &[PathBuf]) -> Result<LauncherPool> {
    let mut causes = Vec::new();
    for kind in candidates(confined)? {
        match start_one(kind, work_folder, private) {
            Ok(pool) => return Ok(pool),
            Err(cause) => causes.push(format!("{cause:#}")),
        }
    }
    causes.dedup();
    let causes = causes.join("; ");
    if !confined {
        bail!("cannot start a launcher: {causes}");
    }
    bail!(
        "cannot confine programs: {causes}. For code that you trust, --no-sandbox runs it under \
         limits alone"
    )
}

/// Whether one back end works here.
pub struct BackendTrial {
    pub kind: BackendKind,
    /// The error is the cause, as a message for the user.
    pub result: Result<Protection, String>,
}

/// Tries each back end that confines, strongest first.
pub fn try_backends(private: &[PathBuf]) -> Result<Vec<BackendTrial>> {
    host::reset_inherited_settings()?;
    let work_folder = work_folder::create()?;
    let mut private: Vec<_> = private.iter().flat_map(std::fs::canonicalize).collect();
    private.push(work_folder.path().to_owned());
    let trial = |kind| BackendTrial {
        kind,
        result: start_one(kind, work_folder.path(), &private)
            .map(|pool| pool.protection())
            .map_err(|cause| format!("{cause:#}")),
    };
    Ok(candidates(true)?.into_iter().map(trial).collect())
}

fn candidates(confined: bool) -> Result<Vec<BackendKind>> {
    // A mistyped cap must not pass for a kernel without Landlock.
    #[cfg(target_os = "linux")]
    linux::landlock_cap()?;
    let allowed: &[_] = if confined { &CONFINING } else { &UNCONFINING };
    let Some(name) = env::var_os(CHOICE_VARIABLE).filter(|name| !name.is_empty()) else {
        return Ok(allowed.to_vec());
    };
    let all = [&CONFINING[..], &UNCONFINING].concat();
    let named = all.iter().copied().find(|kind| name == kind.name());
    let chosen = named.with_context(|| {
        let names = Vec::from_iter(all.iter().map(|kind| kind.name()));
        format!("{CHOICE_VARIABLE} must be one of {}", names.join(", "))
    })?;
    if allowed.contains(&chosen) {
        return Ok(vec![chosen]);
    }
    ensure!(
        !confined,
        "{CHOICE_VARIABLE}={} confines nothing; unset it, or add --no-sandbox",
        chosen.name()
    );
    Ok(allowed.to_vec())
}

fn start_one(kind: BackendKind, work_folder: &Path, private: &[PathBuf]) -> Result<LauncherPool> {
    let backend: Box<dyn Backend> = match kind {
        BackendKind::Portable => Box::new(PortableBackend),
        #[cfg(target_os = "linux")]
        _ => Box::new(linux::LinuxBackend::new(kind, work_folder, private)?),
        #[cfg(not(target_os = "linux"))]
        _ => bail!("this back end needs Linux"),
    };
    let pool = LauncherPool::new(backend, work_folder, private)?;
    // Starting a launcher now gives an unsuitable host one error, not one for each submission.
    pool.release_clean(pool.acquire(ChildProcesses::Refused)?);
    Ok(pool)
}

/// If this process was started as a launcher, serves requests until the grader closes the socket,
/// and returns the exit code. Otherwise returns `None` at once.
pub fn run_if_launcher() -> Option<ExitCode> {
    if env::args_os().nth(1)? != LAUNCHER_ARGUMENT {
        return None;
    }
    match launcher::serve(set_up_launcher) {
        Ok(()) => Some(ExitCode::SUCCESS),
        Err(_) => Some(ExitCode::FAILURE),
    }
}

fn set_up_launcher(setup: Setup) -> Result<Box<dyn Launcher>> {
    match setup.isolation {
        Isolation::Portable => Ok(Box::new(PortableLauncher::new()?)),
        #[cfg(target_os = "linux")]
        _ => Ok(Box::new(linux::LinuxLauncher::new(setup)?)),
        #[cfg(not(target_os = "linux"))]
        _ => bail!("this back end needs Linux"),
    }
}
