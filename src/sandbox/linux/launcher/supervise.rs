//! Watches one running program, kills it if it exceeds a bound, and measures it.

use std::io;
use std::mem::MaybeUninit;
use std::os::fd::BorrowedFd;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, read, retry_on_intr};
use rustix::process::{self, Pid};

use super::broker::Broker;
use super::fork_server::{ForkedChild, PRELOADED_BYTES};
use super::reap::{self, Reaper};
use crate::sandbox::job::{Bound, Exit, Measurement};
use crate::sandbox::linux::procfs;
use crate::sandbox::linux::protocol::Request;
use crate::sandbox::scratch;
use crate::sandbox::work_folder::work_folder_error_message;

/// The time between samples of a program's usage. Most test cases end before the first sample.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// Files are checked less often than memory: they cost more to measure, and grow more slowly.
const SAMPLES_PER_FILE_CHECK: u32 = 4;
/// A run is abandoned if it is still waiting for a core after this many times its wall-clock bound.
const MAX_WALL_FACTOR: u32 = 50;
/// A program's memory counts as still growing if it reached a new peak within this much CPU time.
const MEMORY_GROWTH_WINDOW: Duration = Duration::from_millis(100);
/// How much is kept of the start of standard error, and again of its end.
const STDERR_KEPT_BYTES: usize = 8 << 10;

/// A program that has just been started, and the descriptors needed to watch it.
pub struct Supervisor<'a> {
    pub pid: Pid,
    /// The same process, if it is a fork server's child and not the launcher's.
    pub forked: Option<ForkedChild<'a>>,
    pub started: Instant,
    pub request: &'a Request,
    /// Whether the program can have child processes, which must be measured and killed too.
    pub may_fork: bool,
    pub stdout: BorrowedFd<'a>,
    /// The reading end of the program's standard error.
    pub stderr: BorrowedFd<'a>,
    /// Becomes readable when a child of the launcher ends.
    pub child_events: BorrowedFd<'a>,
    /// Becomes readable when the grader has died or wants the program stopped.
    pub grader_socket: BorrowedFd<'a>,
    pub broker: Option<Broker<'a>>,
}

/// What one sample needs to know about the earlier ones.
#[derive(Default)]
struct SampleHistory {
    count: u32,
    /// The CPU time at which memory last reached a new peak.
    cpu_at_memory_peak: Duration,
}

impl Supervisor<'_> {
    /// Supervises the program until it ends or must be killed. No process is left running, even if
    /// this fails.
    pub fn run_to_end(&self) -> Result<Measurement> {
        let mut measured = Measurement::default();
        let watched = self.watch(&mut measured);
        measured.wall = self.started.elapsed();
        self.end_all_processes(&mut measured)?;
        watched?;

        while rustix::io::ioctl_fionread(self.stderr)? > 0 {
            self.read_stderr(&mut measured)?;
        }
        measured.left_folder_empty = scratch::is_empty(self.folder());
        if let Some(bound) = self.size_bound_exceeded_at_exit(&measured)? {
            measured.exceeded = Some(bound);
        }

        let crashed = measured.exceeded.is_none() && !measured.succeeded();
        let allowed_bytes = self.request.bounds.files;
        if crashed && scratch::ran_out_of_disk(self.folder(), allowed_bytes, &measured.stderr_start)
        {
            bail!(work_folder_error_message(
                &io::ErrorKind::StorageFull.into()
            ));
        }
        Ok(measured)
    }

    /// Returns when the program has exited or exceeded a bound, or the grader wants it stopped.
    fn watch(&self, measured: &mut Measurement) -> Result<()> {
        let mut next_sample = self.started + SAMPLE_INTERVAL;
        let mut history = SampleHistory::default();
        // Without a broker, another descriptor is polled twice in its place.
        let calls = self
            .broker
            .as_ref()
            .map_or(self.stderr, Broker::waiting_calls);
        let child_events = self
            .forked
            .as_ref()
            .map_or(self.child_events, ForkedChild::end_event);
        while measured.exceeded.is_none() {
            let mut fds = [self.grader_socket, self.stderr, child_events, calls]
                .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            let timeout =
                Timespec::try_from(next_sample.saturating_duration_since(Instant::now()))?;
            retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
            let [grader_hung_up, has_stderr, has_child_event, has_call] =
                fds.map(|fd| !fd.revents().is_empty());

            if grader_hung_up {
                break;
            }
            if has_stderr {
                self.read_stderr(measured)?;
            }
            if has_call && let Some(broker) = &self.broker {
                measured.refusal = broker.answer_next()?.or(measured.refusal);
            }
            if has_child_event && (self.forked.is_some() || self.has_own_child_exited()?) {
                break;
            }
            if Instant::now() >= next_sample {
                measured.exceeded = self.sample(measured, &mut history)?;
                next_sample = Instant::now() + SAMPLE_INTERVAL;
            }
        }
        Ok(())
    }

    /// Consumes the event, which may also be about another child of the launcher.
    fn has_own_child_exited(&self) -> io::Result<bool> {
        let mut event = [0; size_of::<libc::signalfd_siginfo>()];
        read(self.child_events, &mut event)?;
        reap::has_exited(self.pid)
    }

    /// Updates `measured` with the program's current usage, and returns the bound that it exceeds.
    fn sample(
        &self,
        measured: &mut Measurement,
        history: &mut SampleHistory,
    ) -> Result<Option<Bound>> {
        let processes = if self.may_fork {
            procfs::session_members(process::getpid())
        } else {
            vec![self.pid]
        };
        let mut usage = procfs::total_usage(&processes);
        if self.forked.is_some() {
            usage.memory = usage.memory.saturating_sub(PRELOADED_BYTES);
        }
        history.count += 1;
        if usage.memory > measured.memory {
            measured.memory = usage.memory;
            history.cpu_at_memory_peak = usage.cpu;
        }
        measured.cpu = measured.cpu.max(usage.cpu);

        let bounds = &self.request.bounds;
        let is_file_check_due = history.count.is_multiple_of(SAMPLES_PER_FILE_CHECK);
        // Touching new pages is slow on some virtual machines. So a program that is well on its way
        // to the memory bound may overrun its CPU bound, and fails for the same reason everywhere.
        let is_filling_memory = measured.memory > bounds.memory / 8
            && measured.cpu < history.cpu_at_memory_peak + MEMORY_GROWTH_WINDOW;

        let exceeded = if measured.memory > bounds.memory {
            measured.stack = procfs::resident_stack(self.pid);
            Some(Bound::Memory)
        } else if self.exceeds_output_bound()? {
            Some(Bound::Output)
        } else if usage.tasks > bounds.tasks {
            Some(Bound::Tasks)
        } else if is_file_check_due && self.exceeds_file_bound(&processes) {
            Some(Bound::Files)
        } else if measured.cpu > bounds.cpu && !is_filling_memory {
            Some(Bound::Cpu)
        } else if self.exceeds_wall_bound(&processes, measured)? {
            Some(Bound::Wall)
        } else {
            None
        };
        Ok(exceeded)
    }

    /// Checks the size bounds once more after the program has ended. This makes them exact,
    /// whenever the last sample was taken.
    fn size_bound_exceeded_at_exit(&self, measured: &Measurement) -> io::Result<Option<Bound>> {
        let hit_file_size_limit = measured.exit == Exit::Signal(libc::SIGXFSZ);
        let exceeded = if measured.memory > self.request.bounds.memory {
            Some(Bound::Memory)
        } else if self.exceeds_output_bound()? {
            Some(Bound::Output)
        } else if hit_file_size_limit
            || (!measured.left_folder_empty && self.exceeds_file_bound(&[]))
        {
            Some(Bound::Files)
        } else {
            None
        };
        Ok(exceeded)
    }

    /// Time spent waiting for a free core does not count. It is recorded in `measured`.
    fn exceeds_wall_bound(&self, processes: &[Pid], measured: &mut Measurement) -> Result<bool> {
        let elapsed = self.started.elapsed();
        let bound = self.request.bounds.wall;
        if elapsed <= bound {
            return Ok(false);
        }
        if elapsed > bound * MAX_WALL_FACTOR {
            bail!("the machine is too busy to time programs; use fewer --jobs, or try later");
        }
        let core_wait = procfs::longest_wait_for_core(processes);
        measured.core_wait = measured.core_wait.max(core_wait);
        Ok(elapsed > bound + measured.core_wait.unwrap_or_default())
    }

    fn exceeds_output_bound(&self) -> io::Result<bool> {
        let output_bytes = rustix::fs::fstat(self.stdout)?.st_size.cast_unsigned();
        Ok(output_bytes > self.request.bounds.output)
    }

    /// Counts the files in the working folder, and the deleted ones that `processes` still hold.
    fn exceeds_file_bound(&self, processes: &[Pid]) -> bool {
        let folder = self.folder();
        let deleted_bytes = procfs::deleted_file_bytes(processes, folder);
        match self.request.bounds.files.checked_sub(deleted_bytes) {
            Some(remaining_bytes) => scratch::exceeds_size(folder, remaining_bytes),
            None => true,
        }
    }

    /// Reads once from standard error, and keeps the start and the end of all that has been read.
    fn read_stderr(&self, measured: &mut Measurement) -> io::Result<()> {
        let mut buffer = [MaybeUninit::uninit(); 64 << 10];
        let chunk = match read(self.stderr, &mut buffer) {
            Ok((filled, _unfilled)) => filled,
            Err(Errno::AGAIN) => return Ok(()),
            Err(error) => return Err(error.into()),
        };
        let start = &mut measured.stderr_start;
        let free_bytes = STDERR_KEPT_BYTES - start.len();
        start.extend(&chunk[..chunk.len().min(free_bytes)]);

        let end = &mut measured.stderr_end;
        end.extend(&chunk[chunk.len().saturating_sub(STDERR_KEPT_BYTES)..]);
        end.drain(..end.len().saturating_sub(STDERR_KEPT_BYTES));
        Ok(())
    }

    /// Kills whatever is still running, and records the program's exit and final usage.
    fn end_all_processes(&self, measured: &mut Measurement) -> io::Result<()> {
        let mut reaper = Reaper::new(self.request.bounds.memory);
        measured.exit = match &self.forked {
            Some(child) => reaper.record(child.end()?),
            None => reaper.end_program(self.pid)?,
        };
        if self.may_fork {
            reaper.end_orphans()?;
        }
        measured.memory = measured.memory.max(reaper.peak_memory);
        measured.inherited_memory =
            (reaper.inherited_memory).filter(|&inherited| inherited >= measured.memory);
        // The sampled time can be larger, because it includes children that nobody waited for.
        measured.cpu = measured.cpu.max(reaper.cpu);
        Ok(())
    }

    fn folder(&self) -> &Path {
        self.request.folder_path()
    }
}
