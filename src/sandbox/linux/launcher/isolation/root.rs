//! The root folder that a launcher and its programs see inside their mount namespace.
//!
//! It is an empty file system in memory. Each path that a program may use is mounted in it, at the
//! same place as on the host. The folders that lead there have mode 0100, so a program can neither
//! list them nor write to them. The system's paths are mounted once, and a request's own stay until a
//! request needs others.

use std::collections::HashSet;
use std::ffi::{CStr, CString, OsStr, c_long, c_ulong};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use bstr::ByteSlice;
use libc::{MS_BIND, MS_NODEV, MS_NOEXEC, MS_NOSUID, MS_RDONLY, MS_REC, MS_REMOUNT, MS_SLAVE};
use rustix::fs::{Mode, OFlags, StatVfsMountFlags, open, statvfs};
use rustix::thread::CapabilitySet;

use crate::sandbox::launcher::protocol::{Request, Setup, as_path, c_string};
use crate::sandbox::linux::launcher::seccomp::LauncherKey;

/// What the launcher needs to mount, to write to the root, and to see all of its programs in `/proc`.
/// Having more than its programs also keeps them out of the launcher's own files there.
pub const CAPABILITIES: CapabilitySet = CapabilitySet::SYS_ADMIN
    .union(CapabilitySet::DAC_OVERRIDE)
    .union(CapabilitySet::SYS_PTRACE);

/// Paths that Landlock needs no rule for, or gives one itself. `/etc/alternatives` holds only links.
const EXTRA_PATHS: [&str; 2] = ["/dev/null", "/etc/alternatives"];
/// The kernel follows no more links than this in one path.
const MAX_LINKS: usize = 40;

pub struct Root {
    key: LauncherKey,
    /// The host's root folder. The descriptor is closed on `exec`.
    host: OwnedFd,
    work_folder: PathBuf,
    system_paths: Vec<PathBuf>,
    /// The mounts of the last request, in the order that they were made.
    mounts: Vec<Mount>,
    /// The folders whose links have been copied.
    folders_with_links: HashSet<PathBuf>,
    /// The paths whose links, in every component, have been copied.
    followed_paths: HashSet<PathBuf>,
}

#[derive(PartialEq)]
struct Mount {
    path: PathBuf,
    /// A folder that was removed and made again must be mounted again.
    inode: u64,
    is_writable: bool,
}

impl Root {
    /// Builds the root with the system's paths, and makes it the launcher's own.
    pub fn enter(setup: &Setup, key: LauncherKey) -> Result<Self> {
        // Every launcher uses this same folder, each in its own namespace.
        let work_folder = as_path(&setup.work_folder);
        let place = work_folder.join("root");
        fs::create_dir_all(&place)?;
        mount_with_options(c"none", Path::new("/"), MS_REC | MS_SLAVE, c"")?;
        mount_with_options(c"tmpfs", &place, MS_NOSUID | MS_NODEV, c"mode=0100")?;

        // With `hidepid`, a program sees only its own processes. Linux 5.8 added the value 4, which
        // unlike 2 makes no exception for the group 0.
        let proc = place.join("proc");
        fs::create_dir(&proc)?;
        let flags = MS_RDONLY | MS_NOSUID | MS_NODEV | MS_NOEXEC;
        mount_with_options(c"proc", &proc, flags, c"hidepid=4")
            .or_else(|_| mount_with_options(c"proc", &proc, flags, c"hidepid=2"))?;

        let host = open("/", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        std::os::unix::fs::chroot(&place).context("chroot")?;
        env::set_current_dir("/")?;
        let mut root = Self {
            key,
            host,
            work_folder: work_folder.to_owned(),
            system_paths: vec!["/proc".into()],
            mounts: Vec::new(),
            folders_with_links: HashSet::new(),
            followed_paths: HashSet::new(),
        };
        let system_paths = setup.system_paths.iter().map(|path| as_path(path));
        for path in system_paths.chain(EXTRA_PATHS.map(Path::new)) {
            if !root.is_system_path(path) && root.on_host(path).exists() {
                root.mount(path, false)?;
                root.system_paths.push(path.to_owned());
            }
        }
        root.copy_links_in(Path::new("/"));
        Ok(root)
    }

    /// Shows the paths of `request`, and no longer those of any other.
    pub fn show(&mut self, request: &Request) -> Result<()> {
        let wanted = self.mounts_for(request)?;
        let pairs = self.mounts.iter().zip(&wanted);
        // A folder inside another mount loses its own mount if the grader removes it.
        let is_nested =
            |mount: &Mount| mount.is_writable && mount.path.parent() != Some(&self.work_folder);
        let kept = pairs
            .take_while(|&(old, new)| old == new && !is_nested(new))
            .count();
        while let Some(last) = self.mounts[kept..].last() {
            self.unmount(&last.path)?;
            self.mounts.pop();
        }
        for mount in wanted.into_iter().skip(kept) {
            self.mount(&mount.path, mount.is_writable)?;
            self.mounts.push(mount);
        }

        let variables = request.env.iter().map(|variable| variable.as_bytes());
        let search_paths = variables.filter_map(|variable| variable.strip_prefix(b"PATH="));
        let tool_folders = search_paths.flat_map(|list| env::split_paths(OsStr::from_bytes(list)));
        for path in tool_folders.chain([as_path(&request.program).to_owned()]) {
            if !path.starts_with(&self.work_folder) && self.followed_paths.insert(path.clone()) {
                self.copy_links_to(&path);
            }
        }
        Ok(())
    }

    fn mounts_for(&self, request: &Request) -> Result<Vec<Mount>> {
        let folder = request.folder_path();
        let readable = request.readable.iter().map(|path| as_path(path));
        let mut mounts: Vec<Mount> = Vec::new();
        for path in readable.filter(|&path| path != folder) {
            let is_covered = mounts.iter().any(|mount| path.starts_with(&mount.path));
            if !is_covered && !self.is_system_path(path) {
                mounts.push(self.describe(path, false)?);
            }
        }
        mounts.push(self.describe(folder, true)?);
        Ok(mounts)
    }

    fn describe(&self, path: &Path, is_writable: bool) -> Result<Mount> {
        let metadata = fs::metadata(self.on_host(path))
            .with_context(|| format!("cannot open {} without root's rights, which programs in namespaces lack; install the toolchain for all users, or grade as the user who owns it", path.display()))?;
        Ok(Mount {
            path: path.to_owned(),
            inode: metadata.ino(),
            is_writable,
        })
    }

    fn is_system_path(&self, path: &Path) -> bool {
        (self.system_paths.iter()).any(|system_path| path.starts_with(system_path))
    }

    /// The name by which the launcher reaches the host's `path`, which must be canonical.
    fn on_host(&self, path: &Path) -> PathBuf {
        let mut name = PathBuf::from(format!("/proc/self/fd/{}", self.host.as_raw_fd()));
        name.as_mut_os_string().push(path);
        name
    }

    fn mount(&mut self, path: &Path, is_writable: bool) -> Result<()> {
        // A read-only mount does not stop writing to a device, and a writable `/dev/zero` can be
        // mapped as shared memory. `/dev/full` reads as zeros too, and cannot be mapped.
        let is_zero_device = path == Path::new("/dev/zero");
        let source = self.on_host(if is_zero_device {
            Path::new("/dev/full")
        } else {
            path
        });
        let mounted = (self.make_mount_point(path, source.is_dir()))
            .and_then(|()| self.bind(&source, path, MS_REC))
            .and_then(|()| {
                if is_writable {
                    Ok(())
                } else {
                    self.make_read_only(path)
                }
            });
        mounted.with_context(|| format!("cannot mount {}", path.display()))?;
        if let Some(parent) = path
            .parent()
            .filter(|_| !path.starts_with(&self.work_folder))
        {
            self.copy_links_in(parent);
        }
        Ok(())
    }

    fn unmount(&self, path: &Path) -> Result<()> {
        let name = c_string(path)?;
        let args = [address(&name), libc::MNT_DETACH as usize, 0, 0];
        // SAFETY: the only pointer is to a local string.
        let unmounted = unsafe { self.key.call(libc::SYS_umount2, args) };
        unless_no_mount(unmounted.map(drop))
            .with_context(|| format!("cannot unmount {}", path.display()))?;
        // This removes only an empty mount point. One inside another mount is read-only.
        let _ = fs::remove_dir(path);
        Ok(())
    }

    fn make_mount_point(&self, path: &Path, is_folder: bool) -> io::Result<()> {
        if path.exists() {
            return Ok(());
        }
        if let Some(parent) = path.parent() {
            self.make_mount_point(parent, true)?;
        }
        if !is_folder {
            open(path, OFlags::CREATE | OFlags::CLOEXEC, Mode::empty())?;
            return Ok(());
        }
        let name = c_string(path)?;
        let args = [libc::AT_FDCWD as usize, address(&name), 0o100, 0];
        // SAFETY: the only pointer is to a local string.
        unsafe { self.key.call(libc::SYS_mkdirat, args) }.map(drop)
    }

    fn bind(&self, source: &Path, target: &Path, flags: c_ulong) -> io::Result<()> {
        let (source, target) = (c_string(source)?, c_string(target)?);
        let args = [
            address(&source),
            address(&target),
            0,
            (MS_BIND | flags) as usize,
        ];
        // SAFETY: the pointers are to local strings. A bind mount reads no type and no options.
        unsafe { self.key.call(libc::SYS_mount, args) }.map(drop)
    }

    /// Makes the mount at `path` read-only, and every mount below it.
    fn make_read_only(&self, path: &Path) -> io::Result<()> {
        self.remount_read_only(path)?;
        if path.starts_with(&self.work_folder) {
            return Ok(());
        }
        for inner in mount_points()? {
            if inner != path && inner.starts_with(path) {
                // Another mount may cover this one.
                unless_no_mount(self.remount_read_only(&inner))?;
            }
        }
        Ok(())
    }

    fn remount_read_only(&self, path: &Path) -> io::Result<()> {
        // The kernel refuses a remount that would clear one of the host's restrictions.
        let current = statvfs(path)?.f_flag;
        let keep = |restriction, flag| {
            if current.contains(restriction) {
                flag
            } else {
                0
            }
        };
        let kept =
            keep(StatVfsMountFlags::NODEV, MS_NODEV) | keep(StatVfsMountFlags::NOEXEC, MS_NOEXEC);
        self.bind(path, path, MS_REMOUNT | MS_RDONLY | MS_NOSUID | kept)
    }

    /// Copies the links that stand beside a mounted path, such as `/bin` or a prefix's `lib64`. A link
    /// gives no access: it leads nowhere unless its target is mounted.
    fn copy_links_in(&mut self, folder: &Path) {
        if !self.folders_with_links.insert(folder.to_owned()) {
            return;
        }
        let entries = fs::read_dir(self.on_host(folder))
            .into_iter()
            .flatten()
            .flatten();
        for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink())) {
            self.copy_link(&folder.join(entry.file_name()));
        }
    }

    /// Copies every link on the way to `path`.
    fn copy_links_to(&self, path: &Path) {
        let mut resolved = PathBuf::from("/");
        let mut rest = path.to_owned();
        let mut link_count = 0;
        while link_count <= MAX_LINKS {
            let mut components = rest.components();
            let Some(component) = components.next() else {
                return;
            };
            let mut after = components.as_path().to_owned();
            if component == Component::ParentDir {
                resolved.pop();
            } else {
                resolved.push(component);
                if let Some(target) = self.copy_link(&resolved) {
                    resolved.pop();
                    after = target.join(after);
                    link_count += 1;
                }
            }
            rest = after;
        }
    }

    /// If the host has a link at `path`, makes the same one here, and returns its target.
    fn copy_link(&self, path: &Path) -> Option<PathBuf> {
        let target = fs::read_link(self.on_host(path)).ok()?;
        self.make_mount_point(path.parent()?, true).ok()?;
        let (name, content) = (c_string(path).ok()?, c_string(&target).ok()?);
        let args = [
            address(&content),
            libc::AT_FDCWD as usize,
            address(&name),
            0,
        ];
        // The call fails if the link is there already, as it is inside a mounted folder.
        // SAFETY: the pointers are to local strings.
        let _: io::Result<c_long> = unsafe { self.key.call(libc::SYS_symlinkat, args) };
        Some(target)
    }
}

fn mount_with_options(kind: &CStr, target: &Path, flags: c_ulong, options: &CStr) -> Result<()> {
    let name = c_string(target)?;
    let (kind_name, options) = (kind.as_ptr(), options.as_ptr().cast());
    // SAFETY: every pointer is to a string that outlives the call.
    if unsafe { libc::mount(kind_name, name.as_ptr(), kind_name, flags, options) } < 0 {
        let step = format!("mounting {}", kind.to_string_lossy());
        return Err(io::Error::last_os_error()).context(step);
    }
    Ok(())
}

/// The fifth field of each line of `mountinfo`, which lists the mounts inside the reader's root.
fn mount_points() -> io::Result<Vec<PathBuf>> {
    let unescape = |field: &[u8]| {
        let escapes = [
            ("\\040", " "),
            ("\\011", "\t"),
            ("\\012", "\n"),
            ("\\134", "\\"),
        ];
        let replace = |text: Vec<u8>, (escape, plain)| text.replace(escape, plain);
        PathBuf::from(OsStr::from_bytes(
            &escapes.into_iter().fold(field.to_vec(), replace),
        ))
    };
    let table = fs::read("/proc/self/mountinfo")?;
    let fields = table.lines().filter_map(|line| line.split_str(" ").nth(4));
    Ok(fields.map(unescape).collect())
}

/// Ignores the errors that say that a path leads to no mount, which no program can then reach.
fn unless_no_mount(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINVAL)) => Ok(()),
        result => result,
    }
}

fn address(text: &CString) -> usize {
    text.as_ptr().expose_provenance()
}
