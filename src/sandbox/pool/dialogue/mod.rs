//! Runs a [`Dialogue`] on two launchers, whose programs are connected by pipes.
//!
//! The grader keeps both ends of both pipes open. That way it decides when each side sees the end
//! of its input, and neither side is killed by SIGPIPE. Whatever is sent to a side that has ended
//! is read and discarded. A third thread stops a side if the dialogue stalls, and passes on the end
//! of the input when a side has closed its output.

mod idle;
mod stall;

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread::{self, sleep};
use std::time::Duration;

pub use self::idle::{IdleSide, IdleThread, PipeIds, Wait};
use self::stall::{ProgramEnd, Side, StallWatch};
use super::LauncherPool;
use super::handle::LauncherHandle;
use super::lock;
use super::pipes::{self, Pipe, Speaker, spawn_thread};
use crate::sandbox::dialogue::{Dialogue, Exchange, Stall};
use crate::sandbox::job::{Bound, Measurement, RunAttempt};
use crate::sandbox::launcher::protocol::Streams;

/// The partner counts as waiting for input once this many checks in a row have found it blocked.
const BLOCKED_CHECKS_NEEDED: u32 = 3;
const CHECK_INTERVAL: Duration = Duration::from_millis(5);

/// Runs both sides of `dialogue` until both have ended.
pub fn run(pool: &LauncherPool, dialogue: &Dialogue) -> io::Result<Exchange> {
    let conversation = Conversation {
        pool,
        dialogue,
        program_launcher: pool.acquire(dialogue.program.children)?,
        partner_launcher: pool.acquire(dialogue.partner.children)?,
        program_end: OnceLock::new(),
        partner_ended: AtomicBool::new(false),
        stall: Mutex::default(),
    };
    let program_folder = &conversation.program_launcher.scratch_folder;
    dialogue.program.files.provide(program_folder)?;
    let transcript = Mutex::default();
    let recording = dialogue.record_transcript.then_some(&transcript);
    let mut exchange = thread::scope(|scope| {
        let to_program = Pipe::open(scope, Speaker::Partner, recording)?;
        let to_partner = Pipe::open(scope, Speaker::Program, recording)?;
        conversation.run_both(to_program, to_partner)
    })?;
    // The transcript is complete only now that the scope has joined the recording threads.
    exchange.transcript = lock(&transcript).to_bytes();
    pool.release(conversation.program_launcher);
    pool.release(conversation.partner_launcher);
    Ok(exchange)
}

/// The state that the program's thread and the partner's thread share.
struct Conversation<'a> {
    pool: &'a LauncherPool,
    dialogue: &'a Dialogue<'a>,
    program_launcher: LauncherHandle,
    partner_launcher: LauncherHandle,
    program_end: OnceLock<ProgramEnd>,
    partner_ended: AtomicBool,
    stall: Mutex<Option<Stall>>,
}

impl Conversation<'_> {
    /// Runs the program on this thread and the partner on another. Leaves the transcript empty.
    fn run_both(&self, to_program: Pipe, to_partner: Pipe) -> io::Result<Exchange> {
        let Pipe {
            reader: program_stdin,
            writer: partner_stdout,
        } = to_program;
        let Pipe {
            reader: partner_stdin,
            writer: program_stdout,
        } = to_partner;
        let program_stdout = Arc::new(program_stdout);
        let partner_stdout = Arc::new(partner_stdout);

        let watch = StallWatch {
            dialogue: self.dialogue,
            program: Side {
                launcher: &self.program_launcher,
                stdin: &program_stdin,
                stdout: Arc::downgrade(&program_stdout),
                pipes: PipeIds::of(&program_stdin, &program_stdout)?,
            },
            partner: Side {
                launcher: &self.partner_launcher,
                stdin: &partner_stdin,
                stdout: Arc::downgrade(&partner_stdout),
                pipes: PipeIds::of(&partner_stdin, &partner_stdout)?,
            },
        };

        thread::scope(|scope| {
            let (running, partner_running) = mpsc::channel();
            spawn_thread(scope, move || {
                let program_end = || self.program_end.get().copied();
                watch.run(&partner_running, program_end, |stall| self.stop_for(stall));
            })?;
            let partner_thread = spawn_thread(scope, || {
                self.run_partner(&partner_stdin, partner_stdout, running)
            })?;
            let program_attempt = self.run_program(&program_stdin, &program_stdout);
            let had_read_all = rustix::io::ioctl_fionread(&program_stdin) == Ok(0);
            let drain_thread = spawn_thread(scope, || pipes::drain(&program_stdin));

            let program_failed = match &program_attempt {
                Ok(RunAttempt::Finished(measured)) => (self.dialogue.program_has_failed)(measured),
                Ok(RunAttempt::Failed(_)) | Err(_) => true,
            };
            let program_failed_first = program_failed && self.partner_awaits_more(&partner_stdin);

            // The partner now sees the end of its input.
            drop(program_stdout);
            let had_more_input = drain_thread?.join().unwrap_or_default();
            let Ok(partner_attempt) = partner_thread.join() else {
                return Err(io::Error::other("one of the grader's threads crashed"));
            };
            Ok(Exchange {
                partner: partner_attempt?.into_result(),
                program: program_attempt?.into_result(),
                program_failed_first,
                partner_wrote_late: had_read_all && had_more_input,
                stall: *lock(&self.stall),
                transcript: Vec::new(),
            })
        })
    }

    fn stop_for(&self, stall: Stall) {
        *lock(&self.stall) = Some(stall);
        match stall {
            Stall::Deadlock => self.program_launcher.stop(),
            Stall::PartnerAsleep | Stall::PartnerComputing => self.partner_launcher.stop(),
        }
    }

    fn run_program(
        &self,
        stdin: &PipeReader,
        stdout: &PipeWriter,
    ) -> io::Result<RunAttempt<Measurement>> {
        let streams = Streams {
            stdin: stdin.as_fd(),
            stdout: stdout.as_fd(),
            gives_stdout_away: false,
        };
        let job = self.dialogue.program;
        let mut attempt = self.pool.run(&self.program_launcher, job, streams);
        let mut end = ProgramEnd::Other;
        if let Ok(RunAttempt::Finished(measured)) = &mut attempt {
            if *lock(&self.stall) == Some(Stall::Deadlock) {
                measured.exceeded.get_or_insert(Bound::Wall);
            } else if measured.exceeded == Some(Bound::Wall) {
                end = ProgramEnd::OutOfWallTime;
            }
        }
        self.program_end.get_or_init(|| end);
        attempt
    }

    /// Runs the partner, then stops the program if the outcome is already decided. Returns once
    /// the program's output has been closed. `running` is dropped as soon as the partner has ended.
    fn run_partner(
        &self,
        stdin: &PipeReader,
        stdout: Arc<PipeWriter>,
        running: Sender<()>,
    ) -> io::Result<RunAttempt<Measurement>> {
        let streams = Streams {
            stdin: stdin.as_fd(),
            stdout: stdout.as_fd(),
            // If nobody can see the partner close its output, the pipe itself must tell the program.
            gives_stdout_away: !self.partner_launcher.backend.can_observe(),
        };
        let job = self.dialogue.partner;
        let mut attempt = self.pool.run(&self.partner_launcher, job, streams);
        self.partner_ended.store(true, SeqCst);
        drop(running);
        if let Ok(RunAttempt::Finished(measured)) = &mut attempt
            && self.partner_launcher.is_stopped()
        {
            measured.exceeded.get_or_insert(Bound::Wall);
        }

        let is_decided = match &attempt {
            Ok(RunAttempt::Finished(measured)) => (self.dialogue.partner_decides_outcome)(measured),
            Ok(RunAttempt::Failed(_)) | Err(_) => true,
        };
        if is_decided && self.program_end.get().is_none() {
            self.program_launcher.stop();
        }
        // The program now sees the end of its input.
        drop(stdout);
        pipes::drain(stdin);
        attempt
    }

    /// Watches the partner after the program has failed. Returns `true` once the partner has read
    /// all of its input and is waiting for more, or `false` if it ends first.
    fn partner_awaits_more(&self, partner_stdin: &PipeReader) -> bool {
        let mut blocked_checks = 0;
        while blocked_checks < BLOCKED_CHECKS_NEEDED {
            let has_read_all = rustix::io::ioctl_fionread(partner_stdin) == Ok(0);
            if has_read_all && self.partner_launcher.is_program_blocked() {
                blocked_checks += 1;
            } else {
                blocked_checks = 0;
            }
            sleep(CHECK_INTERVAL);
            if self.partner_ended.load(SeqCst) {
                return false;
            }
        }
        true
    }
}
