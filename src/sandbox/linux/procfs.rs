//! Reads what running processes use from `/proc`.
//!
//! A process can end at any moment, so what cannot be read counts as nothing. Files are parsed as
//! bytes, because a program chooses its own name.

use std::collections::HashSet;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use rustix::process::Pid;

use crate::files::readable_entries;

#[derive(Default)]
pub struct Sample {
    pub cpu: Duration,
    pub memory: u64,
    pub tasks: u64,
}

pub fn sample(members: &[Pid]) -> Sample {
    let mut total = Sample::default();
    let mut seen = Vec::new();
    for &pid in members {
        let Some(stat) = Stat::of(pid) else { continue };
        total.cpu += stat.cpu;
        total.tasks += stat.threads;
        let Some((_, status)) = live_thread(pid) else {
            continue;
        };
        // Between vfork and exec a child shows its parent's memory, to the page.
        let size = |name| kib_field(&status, name).unwrap_or(0) << 10;
        let shape = (size("VmSize:"), size("VmRSS:"));
        if !seen.contains(&(stat.parent, shape)) {
            // Page tables are not resident memory, but sparse reads can grow them without end.
            total.memory += (size("VmRSS:") + size("VmSwap:")).max(size("VmPTE:"));
        }
        seen.push((pid.as_raw_pid(), shape));
    }
    total
}

/// How much of a process's memory is stack. A thread's is known by the small guard just below it.
pub fn resident_stack(pid: Pid) -> u64 {
    let maps = live_thread(pid).and_then(|(thread, _)| fs::read(thread.join("smaps")).ok());
    let (mut total, mut is_stack, mut guard_end) = (0, false, None);
    for line in maps.unwrap_or_default().lines() {
        let fields: Vec<_> = line.fields().collect();
        let address = |text: &[u8]| u64::from_str_radix(text.to_str().ok()?, 16).ok();
        let range = (fields.first().and_then(|it| it.split_once_str("-")))
            .and_then(|(start, end)| address(start).zip(address(end)));
        if let Some((start, end)) = range {
            let is_anonymous = fields.len() == 5;
            is_stack = line.ends_with(b"[stack]") || is_anonymous && guard_end == Some(start);
            let is_guard = is_anonymous && fields[1] == b"---p" && end - start <= 64 << 10;
            guard_end = is_guard.then_some(end);
        } else if is_stack {
            total += kib_field(line, "Rss:").unwrap_or(0) << 10;
        }
    }
    total
}

/// This process's peak resident size, with room for the kernel's counters being approximate.
pub fn own_peak() -> u64 {
    let status = fs::read("/proc/self/status").unwrap_or_default();
    (kib_field(&status, "VmHWM:").unwrap_or(0) + 512) << 10
}

/// The longest that any one thread has waited for a core.
pub fn time_starved(members: &[Pid]) -> Option<Duration> {
    let waited = |thread: PathBuf| {
        let text = fs::read(thread.join("schedstat")).ok()?;
        number(text.fields().nth(1)?).map(Duration::from_nanos)
    };
    let all_threads = members.iter().flat_map(|&pid| threads(pid));
    all_threads.filter_map(waited).max()
}

/// The space held by files of `folder` that have no name any more. One that is only mapped cannot
/// be measured, and counts as more than any bound.
pub fn deleted_file_bytes(members: &[Pid], folder: &Path) -> u64 {
    let mut total = 0;
    let mut inodes = HashSet::new();
    for (thread, _) in members.iter().filter_map(|&pid| live_thread(pid)) {
        let mapped_before = mapped_deleted_inodes(&thread, folder);
        for link in readable_entries(thread.join("fd")) {
            if fs::read_link(&link).is_ok_and(|target| target.starts_with(folder))
                && let Ok(file) = fs::metadata(&link)
                && file.nlink() == 0
                && inodes.insert(file.ino())
            {
                total += file.len();
            }
        }
        // Looking twice spares a file that was unmapped and closed meanwhile.
        let mut unseen = mapped_before.difference(&inodes).peekable();
        if unseen.peek().is_some() {
            let mapped_after = mapped_deleted_inodes(&thread, folder);
            if unseen.any(|inode| mapped_after.contains(inode)) {
                return u64::MAX;
            }
        }
    }
    total
}

fn mapped_deleted_inodes(thread: &Path, folder: &Path) -> HashSet<u64> {
    let maps = fs::read(thread.join("maps")).unwrap_or_default();
    let folder = folder.as_os_str().as_bytes();
    maps.lines()
        .filter(|line| line.ends_with(b" (deleted)") && line.contains_str(folder))
        .filter_map(|line| number(line.fields().nth(4)?))
        .collect()
}

/// Every process in the session of `leader`, but for the leader.
pub fn session_members(leader: Pid) -> Vec<Pid> {
    // SAFETY: `getsid` takes no pointers. It is 0 for kernel threads, which `Pid` cannot hold.
    let session = |pid: Pid| unsafe { libc::getsid(pid.as_raw_pid()) };
    let is_member = |&pid: &Pid| pid != leader && session(pid) == leader.as_raw_pid();
    all_processes().filter(is_member).collect()
}

pub fn children_of(parent: Pid) -> Vec<Pid> {
    let is_child = |&pid: &Pid| Stat::of(pid).is_some_and(|it| it.parent == parent.as_raw_pid());
    all_processes().filter(is_child).collect()
}

pub fn is_running(pid: Pid) -> bool {
    live_thread(pid).is_some()
}

/// Whether it waits for something other than the clock.
pub fn is_asleep(pid: Pid) -> bool {
    let sleeps = |thread: PathBuf| {
        let text = fs::read(thread.join("stat")).unwrap_or_default();
        let place = fs::read(thread.join("wchan")).unwrap_or_default();
        let is_waiting = text
            .rsplit_once_str(")")
            .is_some_and(|(_, rest)| rest.starts_with(b" S"));
        is_waiting && !place.contains_str("nanosleep")
    };
    is_running(pid) && threads(pid).all(sleeps)
}

struct Stat {
    parent: i32,
    cpu: Duration,
    threads: u64,
}

impl Stat {
    fn of(pid: Pid) -> Option<Self> {
        let text = fs::read(folder_of(pid).join("stat")).ok()?;
        let (_, after_name) = text.rsplit_once_str(")")?;
        let fields: Vec<_> = after_name.fields().collect();
        // As proc_pid_stat(5) numbers them; the first after the name is 3.
        let field = |index: usize| number(fields.get(index - 3)?);
        let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
        Some(Self {
            parent: field(4)?.try_into().ok()?,
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            threads: field(20)?,
        })
    }
}

/// The folder and `status` of a thread that has not ended: the main one can end before the rest,
/// and then shows no memory or files.
fn live_thread(pid: Pid) -> Option<(PathBuf, Vec<u8>)> {
    let if_live = |thread: PathBuf| {
        let status = fs::read(thread.join("status")).ok()?;
        kib_field(&status, "VmRSS:").map(|_| (thread, status))
    };
    if_live(folder_of(pid)).or_else(|| threads(pid).find_map(if_live))
}

fn kib_field(status: &[u8], name: &str) -> Option<u64> {
    let value = (status.lines()).find_map(|line| line.strip_prefix(name.as_bytes()))?;
    number(value.fields().next()?)
}

fn number(digits: &[u8]) -> Option<u64> {
    digits.to_str().ok()?.parse().ok()
}

fn folder_of(pid: Pid) -> PathBuf {
    format!("/proc/{}", pid.as_raw_pid()).into()
}

fn threads(pid: Pid) -> impl Iterator<Item = PathBuf> {
    readable_entries(folder_of(pid).join("task"))
}

fn all_processes() -> impl Iterator<Item = Pid> {
    readable_entries("/proc")
        .filter_map(|it| Pid::from_raw(it.file_name()?.to_str()?.parse().ok()?))
}
