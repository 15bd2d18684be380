//! Runs a program on a pseudo-terminal, and types each line of input when the program waits for it.
//!
//! The order of output and input is observed, and never inferred from the text. A terminal is needed
//! because C holds back its prompts until it exits, unless both of its streams are terminals.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::thread::{self, sleep};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{Mode, OFlags, open};
use rustix::pty::{OpenptFlags, grantpt, openpt, ptsname, unlockpt};
use rustix::termios::{LocalModes, OptionalActions, OutputModes, tcgetattr, tcsetattr};

use super::LauncherPool;
use super::handle::LauncherHandle;
use super::pipes::spawn_thread;
use crate::model::TerminalText;
use crate::sandbox::job::{Job, RunAttempt};
use crate::sandbox::launcher::protocol::Streams;

/// The program counts as waiting for input once this many checks in a row have found it blocked.
const BLOCKED_CHECKS_NEEDED: u32 = 3;
const CHECK_INTERVAL: Duration = Duration::from_millis(2);
/// Ctrl-D, which ends the input at the start of a line.
const END_OF_INPUT: u8 = 4;

/// What a program's standard input is. Its standard output is always the terminal.
#[derive(Clone, Copy)]
enum InputKind {
    Terminal,
    /// Python's `input` writes its prompt to standard error if both streams are terminals.
    Pipe,
}

/// Runs `job`, and returns what was printed and typed, in order. Returns `None` unless the program
/// prints exactly `output`. `input` must be a few short lines without control characters.
pub fn replay(
    pool: &LauncherPool,
    job: &Job,
    input: &str,
    output: &[u8],
) -> io::Result<Option<Vec<TerminalText>>> {
    for input_kind in [InputKind::Terminal, InputKind::Pipe] {
        if let Some(screen) = run(pool, job, input_kind, input, output)? {
            return Ok(Some(screen));
        }
    }
    Ok(None)
}

fn run(
    pool: &LauncherPool,
    job: &Job,
    input_kind: InputKind,
    input: &str,
    output: &[u8],
) -> io::Result<Option<Vec<TerminalText>>> {
    // POSIX cannot mark the master to be closed on `exec`, but a launcher closes what it inherits.
    let master = File::from(openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?);
    grantpt(&master)?;
    unlockpt(&master)?;
    let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
    let terminal = open(ptsname(&master, Vec::new())?, flags, Mode::empty())?;
    // Without the echo and the change of LF to CRLF, the master reads exactly what was printed.
    let mut modes = tcgetattr(&terminal)?;
    modes.local_modes.remove(LocalModes::ECHO);
    modes.output_modes.remove(OutputModes::OPOST);
    tcsetattr(&terminal, OptionalActions::Now, &modes)?;
    let (stdin, keyboard) = match input_kind {
        InputKind::Terminal => (terminal.try_clone()?, master.try_clone()?),
        InputKind::Pipe => {
            let (reader, writer) = io::pipe()?;
            (reader.into(), OwnedFd::from(writer).into())
        }
    };

    let launcher = pool.acquire(job.children)?;
    job.files.provide(&launcher.scratch_folder)?;
    let mut typist = Typist {
        launcher: &launcher,
        master,
        stdin: &stdin,
        keyboard: Some(keyboard),
        input_kind,
        screen: Vec::new(),
    };
    let streams = Streams {
        stdin: stdin.as_fd(),
        stdout: terminal.as_fd(),
        gives_stdout_away: false,
    };
    let is_faithful = thread::scope(|scope| {
        let program = spawn_thread(scope, || pool.run(&launcher, job, streams))?;
        let is_faithful = typist.follow(input, output, || program.is_finished());
        if !program.is_finished() {
            launcher.stop();
        }
        let is_within_bounds = matches!(
            program.join(),
            Ok(Ok(RunAttempt::Finished(measured))) if measured.exceeded.is_none()
        );
        io::Result::Ok(is_faithful? && is_within_bounds)
    })?;
    let screen = typist.screen;
    pool.release(launcher);
    Ok(is_faithful.then_some(screen))
}

/// Stands in for the person at the terminal.
struct Typist<'a> {
    launcher: &'a LauncherHandle,
    master: File,
    /// The program's end of its input.
    stdin: &'a OwnedFd,
    /// The grader's end of the input. A pipe is closed after the last line.
    keyboard: Option<File>,
    input_kind: InputKind,
    screen: Vec<TerminalText>,
}

impl Typist<'_> {
    /// Types and records until the program ends. Returns `false` as soon as this run differs from
    /// the run that printed `output`, or a line was typed too early.
    fn follow(
        &mut self,
        input: &str,
        output: &[u8],
        has_ended: impl Fn() -> bool,
    ) -> io::Result<bool> {
        let mut lines = input.split_inclusive('\n');
        let mut printed = Vec::new();
        let mut recorded_length = 0;
        let mut blocked_checks = 0;
        let mut has_typed_all = false;
        loop {
            // The state is read first, so that all that was printed before it is read below.
            let has_ended = has_ended();
            let is_blocked =
                !has_ended && !is_readable(self.stdin)? && self.launcher.is_program_blocked();
            if is_readable(&self.master)? {
                let mut buffer = [0; 4096];
                let count = self.master.read(&mut buffer)?;
                printed.extend(&buffer[..count]);
                // A program that prints before it reads the last line was not waiting for that line.
                let was_typed_early = !has_typed_all && is_readable(self.stdin)?;
                if was_typed_early || !output.starts_with(&printed) {
                    return Ok(false);
                }
                blocked_checks = 0;
                continue;
            }
            if has_ended {
                self.record(&printed[recorded_length..], false);
                return Ok(printed == output);
            }
            blocked_checks = if is_blocked { blocked_checks + 1 } else { 0 };
            if blocked_checks == BLOCKED_CHECKS_NEEDED {
                blocked_checks = 0;
                self.record(&printed[recorded_length..], false);
                recorded_length = printed.len();
                let line = lines.next();
                has_typed_all = line.is_none();
                self.type_line(line)?;
            }
            sleep(CHECK_INTERVAL);
        }
    }

    /// Types a line, or ends the input if there is none.
    fn type_line(&mut self, line: Option<&str>) -> io::Result<()> {
        let Some(keyboard) = &mut self.keyboard else {
            return Ok(());
        };
        match (line, self.input_kind) {
            (Some(line), _) => {
                keyboard.write_all(line.as_bytes())?;
                self.record(line.as_bytes(), true);
            }
            (None, InputKind::Terminal) => keyboard.write_all(&[END_OF_INPUT])?,
            (None, InputKind::Pipe) => self.keyboard = None,
        }
        Ok(())
    }

    fn record(&mut self, text: &[u8], typed: bool) {
        if !text.is_empty() {
            let text = String::from_utf8_lossy(text).into();
            self.screen.push(TerminalText { text, typed });
        }
    }
}

/// Whether data waits to be read. Unlike `FIONREAD`, `poll` also sees what the kernel has not yet
/// passed from one end of a terminal to the other.
fn is_readable(file: &impl AsFd) -> io::Result<bool> {
    let mut polled = [PollFd::new(file, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut polled, Some(&Timespec::default())))?;
    Ok(polled[0].revents().contains(PollFlags::IN))
}
