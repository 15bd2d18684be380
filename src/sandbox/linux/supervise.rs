//! Watches one running program, stops it at its bounds, and measures it.

use std::ffi::OsStr;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, read, retry_on_intr};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};

use super::wire::Request;
use super::{host, procfs};
use crate::sandbox::job::{Bound, Exit, Measurement};
use crate::sandbox::scratch;

/// Time between looks at a program. Most cases end before the first.
const TICK: Duration = Duration::from_millis(10);
/// Files cost more to measure, and grow more slowly than memory.
const TICKS_PER_FILE_CHECK: u32 = 4;
/// A program that is still waiting for a core after this many wall-clock bounds is given up.
const KILL_FACTOR: u32 = 50;
/// A program whose memory grew within this much CPU time is still growing.
const STILL_GROWING: Duration = Duration::from_millis(100);
const STDERR_KEPT: usize = 8 << 10;

pub struct Watch<'a> {
    pub pid: Pid,
    pub started: Instant,
    pub request: &'a Request,
    pub may_fork: bool,
    pub stdout: BorrowedFd<'a>,
    pub stderr: BorrowedFd<'a>,
    pub child_events: BorrowedFd<'a>,
    pub grader: BorrowedFd<'a>,
}

#[derive(Default)]
struct History {
    looks: u32,
    /// The CPU time at which memory last reached a new peak.
    last_growth: Duration,
}

impl Watch<'_> {
    /// Leaves no process behind, even when it fails.
    pub fn until_the_end(&self) -> Result<Measurement> {
        let mut measured = Measurement::default();
        let watched = self.watch(&mut measured);
        measured.wall = self.started.elapsed();
        self.end_all(&mut measured)?;
        watched?;

        while rustix::io::ioctl_fionread(self.stderr)? > 0 {
            self.read_stderr(&mut measured)?;
        }
        measured.left_nothing = scratch::is_empty(self.folder());
        // These bounds are exact, whenever the last look was.
        let bounds = &self.request.bounds;
        if measured.memory > bounds.memory {
            measured.exceeded = Some(Bound::Memory);
        } else if self.output_size()? > bounds.output {
            measured.exceeded = Some(Bound::Output);
        } else if measured.exit == Exit::Signal(libc::SIGXFSZ)
            || !measured.left_nothing && self.too_many_files(&[])
        {
            measured.exceeded = Some(Bound::Files);
        }
        let crashed = measured.exceeded.is_none() && !measured.succeeded();
        if crashed && scratch::ran_out_of_disk(self.folder(), bounds.files, &measured.stderr_start)
        {
            bail!(host::work_folder_fault(&io::ErrorKind::StorageFull.into()));
        }
        Ok(measured)
    }

    fn folder(&self) -> &Path {
        Path::new(OsStr::from_bytes(self.request.folder.as_bytes()))
    }

    /// Returns when the program has ended or has passed a bound.
    fn watch(&self, measured: &mut Measurement) -> Result<()> {
        let mut next_look = self.started + TICK;
        let mut history = History::default();
        while measured.exceeded.is_none() {
            let mut fds = [self.grader, self.stderr, self.child_events]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            let wait = Timespec::try_from(next_look.saturating_duration_since(Instant::now()))?;
            retry_on_intr(|| poll(&mut fds, Some(&wait)))?;
            let [hung_up, wrote, child_changed] = fds.map(|fd| !fd.revents().is_empty());

            // The grader has gone, or wants the program stopped.
            if hung_up {
                break;
            }
            if wrote {
                self.read_stderr(measured)?;
            }
            if child_changed && self.has_ended()? {
                break;
            }
            if Instant::now() >= next_look {
                measured.exceeded = self.look(measured, &mut history)?;
                next_look = Instant::now() + TICK;
            }
        }
        Ok(())
    }

    /// Does not reap, so that the program's id cannot be reused before its group is killed.
    fn has_ended(&self) -> io::Result<bool> {
        read(
            self.child_events,
            &mut [0; size_of::<libc::signalfd_siginfo>()],
        )?;
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(process::waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    fn look(&self, measured: &mut Measurement, history: &mut History) -> Result<Option<Bound>> {
        let members = if self.may_fork {
            procfs::session_members(process::getpid())
        } else {
            vec![self.pid]
        };
        let sample = procfs::sample(&members);
        history.looks += 1;
        if sample.memory > measured.memory {
            measured.memory = sample.memory;
            history.last_growth = sample.cpu;
        }
        measured.cpu = measured.cpu.max(sample.cpu);

        let bounds = &self.request.bounds;
        let check_files = history.looks.is_multiple_of(TICKS_PER_FILE_CHECK);
        // New pages are slow on some virtual machines. A program well on its way to the memory
        // bound is let get there, so that it is stopped for the same reason everywhere.
        let filling_memory = measured.memory > bounds.memory / 8
            && measured.cpu < history.last_growth + STILL_GROWING;
        Ok(if measured.memory > bounds.memory {
            measured.stack = procfs::resident_stack(self.pid);
            Some(Bound::Memory)
        } else if self.output_size()? > bounds.output {
            Some(Bound::Output)
        } else if sample.tasks > bounds.tasks {
            Some(Bound::Tasks)
        } else if check_files && self.too_many_files(&members) {
            Some(Bound::Files)
        } else if measured.cpu > bounds.cpu && !filling_memory {
            Some(Bound::Cpu)
        } else if self.out_of_wall_time(&members, measured)? {
            Some(Bound::Wall)
        } else {
            None
        })
    }

    fn out_of_wall_time(&self, members: &[Pid], measured: &mut Measurement) -> Result<bool> {
        let (elapsed, bound) = (self.started.elapsed(), self.request.bounds.wall);
        if elapsed <= bound {
            return Ok(false);
        }
        if elapsed > bound * KILL_FACTOR {
            bail!("the machine is too busy to time programs; use fewer --jobs, or try later");
        }
        measured.starved = measured.starved.max(procfs::time_starved(members));
        Ok(elapsed > bound + measured.starved.unwrap_or_default())
    }

    fn output_size(&self) -> io::Result<u64> {
        Ok(rustix::fs::fstat(self.stdout)?.st_size.cast_unsigned())
    }

    fn too_many_files(&self, members: &[Pid]) -> bool {
        let folder = self.folder();
        let deleted = procfs::deleted_file_bytes(members, folder);
        let room = self.request.bounds.files.checked_sub(deleted);
        room.is_none_or(|room| scratch::holds_more_than(folder, room))
    }

    fn read_stderr(&self, measured: &mut Measurement) -> io::Result<()> {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 64 << 10];
        let text = match read(self.stderr, &mut buffer) {
            Err(Errno::AGAIN) => return Ok(()),
            other => other?.0,
        };
        let room = STDERR_KEPT - measured.stderr_start.len();
        measured.stderr_start.extend(&text[..text.len().min(room)]);
        let end = &mut measured.stderr_end;
        end.extend(&text[text.len().saturating_sub(STDERR_KEPT)..]);
        end.drain(..end.len().saturating_sub(STDERR_KEPT));
        Ok(())
    }

    /// Kills what is left, and adds up what the kernel charged to it all.
    fn end_all(&self, measured: &mut Measurement) -> io::Result<()> {
        // Either fails only if nothing of it is left. Unconfined, a program can leave its group.
        let _ = process::kill_process_group(self.pid, Signal::KILL);
        let _ = process::kill_process(self.pid, Signal::KILL);

        let limit = self.request.bounds.memory;
        let mut charged = Duration::ZERO;
        let mut reap_one = |pid: Pid| -> io::Result<Exit> {
            let (exit, cpu, memory) = reap(pid)?;
            charged += cpu;
            // The kernel's figure is never below the launcher's own peak, which is not charged.
            let is_launchers = memory > limit && memory <= procfs::own_peak();
            measured.memory = measured
                .memory
                .max(if is_launchers { limit } else { memory });
            Ok(exit)
        };
        let exit = reap_one(self.pid)?;
        // The launcher is a subreaper: each round of deaths hands it the next generation.
        while self.may_fork && has_children() {
            let orphans = procfs::children_of(process::getpid());
            for &orphan in &orphans {
                process::kill_process(orphan, Signal::KILL)?;
            }
            for orphan in orphans {
                reap_one(orphan)?;
            }
        }
        measured.exit = exit;
        // Samples also saw children that no one waited for.
        measured.cpu = measured.cpu.max(charged);
        Ok(())
    }
}

fn has_children() -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    !matches!(process::waitid(WaitId::All, options), Err(Errno::CHILD))
}

/// How a process ended, with its CPU time and peak resident size.
fn reap(pid: Pid) -> io::Result<(Exit, Duration, u64)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, so zero is valid, and both pointers are to locals.
    let (answer, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        let answer = libc::wait4(pid.as_raw_pid(), &mut status, libc::__WALL, &mut usage);
        (answer, usage)
    };
    if answer < 0 {
        return Err(io::Error::last_os_error());
    }
    let exit = if libc::WIFSIGNALED(status) {
        Exit::Signal(libc::WTERMSIG(status))
    } else {
        Exit::Code(libc::WEXITSTATUS(status))
    };
    let duration = |time: libc::timeval| {
        Duration::from_micros((time.tv_sec * 1_000_000 + time.tv_usec).cast_unsigned())
    };
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    Ok((exit, cpu, usage.ru_maxrss.cast_unsigned() << 10))
}
