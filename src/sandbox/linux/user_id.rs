//! The grader's side of the `user-id` back end, which hides files by their ordinary permissions.
//!
//! Each folder in the work folder gets a group of its own, and only that group may enter it. A
//! program joins the groups of the folders that its job names. A launcher's user id is the number of
//! its scratch folder's group, so no two running programs share a user.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, Permissions};
use std::ops::Range;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{io, thread};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rustix::fs::{Access, FileType, Mode, access, fchmod, fstat};
use rustix::process::{Gid, Pid, Uid, geteuid};
use rustix::thread::{set_thread_groups, set_thread_res_gid, set_thread_res_uid};
use walkdir::WalkDir;

use crate::files::display_name;
use crate::sandbox::launcher::protocol::{Request, Streams, as_path};
use crate::sandbox::pool::lock;
use crate::sandbox::work_folder::top_folder;

/// Ids that no account has, by systemd's "Users, Groups, UIDs and GIDs on systemd Systems". The first
/// range is unused. The second is for temporary users, and is used in containers with only 65,536 ids.
const ID_RANGES: [Range<u32>; 2] = [0x7000_0000..0x7ffe_0000, 61_184..65_520];

const ROOT: u32 = 0;

pub struct UserIds {
    work_folder: PathBuf,
    range: Range<u32>,
    /// The folder that has each id. The id is free again when its folder is gone.
    folders: Mutex<HashMap<u32, PathBuf>>,
}

impl UserIds {
    /// Fails unless a user id that owns nothing is shut out of every `private` path.
    pub fn new(work_folder: &Path, private: &[PathBuf]) -> Result<Self> {
        ensure!(geteuid().is_root(), "only root can use another user id");
        let range = (ID_RANGES.into_iter().find(is_mapped))
            .context("this container has no unused user ids")?;
        // Programs may pass through the work folder, and not list it.
        fs::set_permissions(work_folder, Permissions::from_mode(0o711))?;
        // The raw system calls change the ids of one thread only.
        let proof = thread::scope(|scope| {
            let prove = || prove_hidden(range.start, work_folder, private);
            io::Result::Ok(thread::Builder::new().spawn_scoped(scope, prove)?.join())
        })?;
        proof.map_err(|_| anyhow!("one of the grader's threads crashed"))??;
        Ok(Self {
            work_folder: work_folder.to_owned(),
            range,
            folders: Mutex::default(),
        })
    }

    /// The group of `folder`, which lies directly in the work folder. The first call assigns it.
    pub fn id_of(&self, folder: &Path) -> io::Result<u32> {
        let mut folders = lock(&self.folders);
        let group = fs::metadata(folder)?.gid();
        if folders.get(&group).is_some_and(|owner| owner == folder) {
            return Ok(group);
        }
        folders.retain(|_, owner| owner.exists());
        // A random start keeps the ids of two graders apart.
        let start = fastrand::u32(self.range.clone());
        let mut ids = (start..self.range.end).chain(self.range.start..start);
        let id = (ids.find(|id| !folders.contains_key(id)))
            .ok_or_else(|| io::Error::other("no user id is free; use fewer --jobs"))?;
        lchown(folder, None, Some(id))?;
        fs::set_permissions(folder, Permissions::from_mode(0o750))?;
        folders.insert(id, folder.to_owned());
        Ok(id)
    }

    /// Lets `user` read the folders of `request` that lie in the work folder, and write to its
    /// working folder.
    pub fn lend_files(&self, user: u32, request: &Request, streams: Streams) -> io::Result<()> {
        let readable = request.readable.iter().map(|path| as_path(path));
        for folder in readable.filter_map(|path| top_folder(&self.work_folder, path)) {
            self.id_of(&folder)?;
            make_contents_readable(&folder)?;
        }
        change_owner(request.folder_path(), user)?;
        // Opening `/dev/stdin` checks the mode of the pipe, which has no other name.
        for stream in [streams.stdin, streams.stdout] {
            if FileType::from_raw_mode(fstat(stream)?.st_mode) == FileType::Fifo {
                // gVisor refuses this. The descriptors themselves work all the same.
                let _ = fchmod(stream, Mode::from_raw_mode(0o666));
            }
        }
        Ok(())
    }

    pub fn take_back_folder(folder: &Path) -> io::Result<()> {
        change_owner(folder, ROOT)
    }
}

/// Calls `read` while this thread opens files as the user of the process `pid`. Root may read that
/// process's private files in `/proc` only with `CAP_SYS_PTRACE`, which Docker does not give it.
pub fn as_owner_of<T>(pid: Pid, read: impl FnOnce() -> T) -> T {
    let Ok(owner) = fs::metadata(format!("/proc/{}", pid.as_raw_pid())) else {
        return read();
    };
    // SAFETY: these calls take no pointers, and change the ids of this thread alone.
    let swap_ids = |(user, group): (u32, u32)| unsafe {
        (
            libc::setfsuid(user).cast_unsigned(),
            libc::setfsgid(group).cast_unsigned(),
        )
    };
    let own_ids = swap_ids((owner.uid(), owner.gid()));
    let result = read();
    swap_ids(own_ids);
    result
}

/// Whether the ids of `range` exist, as users and as groups. See user_namespaces(7).
fn is_mapped(range: &Range<u32>) -> bool {
    let covers_range = |line: &str| {
        let numbers = Vec::from_iter(line.split_whitespace().flat_map(str::parse::<u64>));
        matches!(numbers[..], [first, _, count]
            if first <= range.start.into() && u64::from(range.end) <= first + count)
    };
    ["uid_map", "gid_map"].iter().all(|name| {
        // A kernel without user namespaces has no such file, and has every id.
        fs::read_to_string(format!("/proc/self/{name}"))
            .map_or(true, |map| map.lines().any(covers_range))
    })
}

/// Gives the calling thread the user `id` for good, and checks what it can reach.
fn prove_hidden(id: u32, work_folder: &Path, private: &[PathBuf]) -> Result<()> {
    let private = private.iter().filter(|&path| path != work_folder);
    // A repository holds a copy of whatever was committed in it.
    let folders: BTreeSet<_> = private.clone().flat_map(|path| path.ancestors()).collect();
    let repositories = folders.iter().map(|folder| folder.join(".git"));
    let private = private
        .cloned()
        .chain(repositories.filter(|path| path.is_dir()));
    let private = Vec::from_iter(private.map(|path| (path.is_dir(), path)));
    let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
    set_thread_groups(&[])
        .and_then(|()| set_thread_res_gid(group, group, group))
        .and_then(|()| set_thread_res_uid(user, user, user))
        .context("cannot change to another user id")?;

    let can = |path: &Path, wanted| access(path, wanted).is_ok();
    let mut exposed: Vec<&PathBuf> = Vec::new();
    for &(is_folder, ref path) in &private {
        // The files of a folder that cannot be listed can still be opened by their names.
        if can(path, Access::READ_OK) || (is_folder && can(path, Access::EXEC_OK)) {
            exposed.push(path);
        }
    }
    exposed.sort();
    exposed.dedup_by(|inner, outer| inner.starts_with(outer));
    if !exposed.is_empty() {
        let quoted = |path: &&PathBuf| {
            let name = display_name(path);
            shlex::try_quote(&name).map_or_else(|_| name.clone(), Into::into)
        };
        let names = Vec::from_iter(exposed.iter().map(quoted)).join(" ");
        bail!(
            "another user id could confine the programs, but every user may read the problems or the \
             submissions (fix that with `chmod o-rwx {names}`)"
        );
    }
    ensure!(
        can(work_folder, Access::EXEC_OK),
        "another user id could confine the programs, but cannot reach {} (set TMPDIR to a folder that \
         every user may enter)",
        std::env::temp_dir().display()
    );
    Ok(())
}

/// Lets whoever may enter `folder` read all that is in it.
fn make_contents_readable(folder: &Path) -> io::Result<()> {
    // A file may go away meanwhile, because other runs use the folder too.
    for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        let Some(metadata) = entry.metadata().ok().filter(|file| !file.is_symlink()) else {
            continue;
        };
        let is_executable = metadata.is_dir() || metadata.mode() & 0o100 != 0;
        let wanted = metadata.mode() | if is_executable { 0o055 } else { 0o044 };
        if wanted != metadata.mode() {
            match fs::set_permissions(entry.path(), Permissions::from_mode(wanted)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }
    Ok(())
}

fn change_owner(folder: &Path, user: u32) -> io::Result<()> {
    for entry in WalkDir::new(folder).into_iter().flatten() {
        lchown(entry.path(), Some(user), None)?;
    }
    Ok(())
}
