//! The three ways in which a launcher hides files from its programs.

mod namespaces;
mod root;
mod ruleset;
mod user;

use anyhow::{Context, Result};
use rustix::process::{Pid, getpid};
use rustix::thread::CapabilitySet;

use self::root::Root;
use self::ruleset::Rulesets;
use self::user::User;
use super::process_setup;
use super::seccomp::LauncherKey;
use super::spawn::Confinement;
use crate::sandbox::launcher::protocol::{Isolation, Request, Setup};

pub enum FileAccess {
    Landlock(Rulesets),
    Namespaces { root: Root, outer_pid: Pid },
    UserId(User),
    Unconfined,
}

impl FileAccess {
    /// Configures this process for the isolation that `setup` asks for, and drops the capabilities
    /// that are not needed for it. For namespaces, this returns in a new process.
    pub fn set_up(setup: &Setup, key: LauncherKey) -> Result<Self> {
        let (access, kept) = match setup.isolation {
            Isolation::Landlock { version } => {
                process_setup::configure(true)?;
                // Under sudo, the toolchain may be in another user's private home folder. Landlock
                // still decides what can be read, and this capability allows no writing.
                let kept = CapabilitySet::DAC_READ_SEARCH;
                (Self::Landlock(Rulesets::new(version)), kept)
            }
            Isolation::Namespaces => {
                let outer_pid = namespaces::enter().context("namespaces are not allowed here")?;
                process_setup::configure(true)?;
                let root = Root::enter(setup, key).context("namespaces do not work here")?;
                (Self::Namespaces { root, outer_pid }, root::CAPABILITIES)
            }
            Isolation::UserId { id } => {
                process_setup::configure(true)?;
                let user = User::assume(id).context("cannot change to another user id")?;
                (Self::UserId(user), user::CAPABILITIES)
            }
            Isolation::Unconfined | Isolation::Portable => {
                process_setup::configure(false)?;
                return Ok(Self::Unconfined);
            }
        };
        process_setup::keep_only_capabilities(kept).context("cannot drop capabilities")?;
        Ok(access)
    }

    /// The launcher's process id as the grader sees it.
    pub fn outer_pid(&self) -> Pid {
        match self {
            Self::Namespaces { outer_pid, .. } => *outer_pid,
            _ => getpid(),
        }
    }

    /// Gets ready for `request`, and returns what its process must still enter before `exec`.
    pub fn prepare(&mut self, request: &Request, setup: &Setup) -> Result<Confinement<'_>> {
        Ok(match self {
            Self::Landlock(rulesets) => Confinement::Landlock(
                rulesets
                    .for_request(request, setup)
                    .context("cannot make a Landlock ruleset")?,
            ),
            Self::Namespaces { root, .. } => {
                root.show(request)?;
                Confinement::Inherited
            }
            Self::UserId(user) => user.join_groups(request, setup)?,
            Self::Unconfined => Confinement::Inherited,
        })
    }

    /// Removes what the last program left outside its working folder.
    pub fn clean_up(&self) {
        if let Self::UserId(user) = self {
            user.remove_stray_files();
        }
    }
}
