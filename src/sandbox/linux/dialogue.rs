//! Runs a program and its partner, each reading what the other writes.
//!
//! Which of two processes ends first is a matter of chance, so that is not what is reported. When
//! the program fails, its partner is not told until it has dealt with all that was sent and waits
//! for more. A partner that ends before then has ended of its own accord, however slow it was.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{Scope, sleep};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};

use super::link::LauncherHandle;
use super::pool::{Sandbox, locked};
use crate::sandbox::job::{Job, Measurement, RunError};

/// A partner is waiting once it has been found so this many times in a row, this far apart.
const LOOKS: (u32, Duration) = (3, Duration::from_millis(5));
const TRANSCRIPT_BYTES: usize = 16 << 10;

pub struct Dialogue<'a> {
    pub program: &'a Job,
    pub partner: &'a Job,
    /// Whether the program's run is a failure.
    pub has_failed: &'a (dyn Fn(&Measurement) -> bool + Sync),
    /// Whether, once the partner has ended like this, the program need not run on.
    pub is_final: &'a (dyn Fn(&Measurement) -> bool + Sync),
    /// Recording passes every message through the grader, which is slower.
    pub is_recorded: bool,
}

pub struct Exchange {
    pub program: Result<Measurement, RunError>,
    pub partner: Result<Measurement, RunError>,
    /// Whether the partner was still waiting for more when the program had failed.
    pub program_failed_first: bool,
    /// The end of what was said: `> ` starts a line of the program's, and `< ` one of the partner's.
    pub transcript: Vec<u8>,
}

impl Sandbox {
    pub fn converse(&self, dialogue: &Dialogue, alone: bool) -> Result<Exchange, RunError> {
        self.in_turn(alone, || {
            let (program, partner) = (
                self.take_link(dialogue.program.children)?,
                self.take_link(dialogue.partner.children)?,
            );
            let transcript = Mutex::default();
            let log = dialogue.is_recorded.then_some(&transcript);
            let mut exchange = std::thread::scope(|scope| {
                let channels = (channel(scope, log, b'<')?, channel(scope, log, b'>')?);
                self.talk(dialogue, [&program, &partner], channels)
            })?;
            exchange.transcript = locked(&transcript).text.iter().copied().collect();
            self.put_back(program, false);
            self.put_back(partner, false);
            Ok(Ok(exchange))
        })
    }

    /// The grader keeps every end of both pipes, so no side sees its input end before it should,
    /// and none is killed by SIGPIPE. What is sent to one that has ended is read and thrown away.
    fn talk(
        &self,
        dialogue: &Dialogue,
        [program, partner]: [&LauncherHandle; 2],
        ((program_in, partner_out), (partner_in, program_out)): (Channel, Channel),
    ) -> io::Result<Exchange> {
        let [program_ended, partner_ended] = [(); 2].map(|()| AtomicBool::new(false));
        std::thread::scope(|scope| {
            let partners_side = spawn(scope, || {
                let result = self.run_on(
                    partner,
                    dialogue.partner,
                    [partner_in.as_fd(), partner_out.as_fd()],
                );
                partner_ended.store(true, SeqCst);
                let goes_on = matches!(&result, Ok(Ok(measured)) if !(dialogue.is_final)(measured));
                if !goes_on && !program_ended.load(SeqCst) {
                    program.stop();
                }
                drop(partner_out);
                copy(&partner_in, |_| Ok(()));
                result
            })?;
            let result = self.run_on(
                program,
                dialogue.program,
                [program_in.as_fd(), program_out.as_fd()],
            );
            program_ended.store(true, SeqCst);
            let drain = spawn(scope, || copy(&program_in, |_| Ok(())));

            let mut program_failed_first =
                !matches!(&result, Ok(Ok(measured)) if !(dialogue.has_failed)(measured));
            let mut times_waiting = 0;
            while program_failed_first && times_waiting < LOOKS.0 {
                let is_waiting =
                    rustix::io::ioctl_fionread(&partner_in) == Ok(0) && partner.is_asleep();
                times_waiting = if is_waiting { times_waiting + 1 } else { 0 };
                sleep(LOOKS.1);
                program_failed_first = !partner_ended.load(SeqCst);
            }
            drop(program_out);
            drain?;
            Ok(Exchange {
                partner: (partners_side.join())
                    .map_err(|_| io::Error::other("a thread was lost"))??,
                program: result?,
                program_failed_first,
                transcript: Vec::new(),
            })
        })
    }
}

type Channel = (PipeReader, PipeWriter);

fn channel<'a>(
    scope: &'a Scope<'a, '_>,
    log: Option<&'a Mutex<Transcript>>,
    mark: u8,
) -> io::Result<Channel> {
    let (reader, writer) = io::pipe()?;
    let Some(log) = log else {
        return Ok((reader, writer));
    };
    let (far_reader, mut relay) = io::pipe()?;
    spawn(scope, move || {
        copy(&reader, |bytes| {
            locked(log).add(mark, bytes);
            relay.write_all(bytes)
        });
    })?;
    Ok((far_reader, writer))
}

fn spawn<'a, T: Send + 'a>(
    scope: &'a Scope<'a, '_>,
    work: impl FnOnce() -> T + Send + 'a,
) -> io::Result<std::thread::ScopedJoinHandle<'a, T>> {
    std::thread::Builder::new().spawn_scoped(scope, work)
}

/// Until the pipe ends. A program that shared it may have made it non-blocking.
fn copy(mut pipe: &PipeReader, mut to: impl FnMut(&[u8]) -> io::Result<()>) {
    let mut buffer = [0; 16 << 10];
    loop {
        let _ = poll(&mut [PollFd::new(pipe, PollFlags::IN)], None);
        match pipe.read(&mut buffer) {
            Ok(count @ 1..) if to(&buffer[..count]).is_ok() => {}
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) => {}
            _ => return,
        }
    }
}

#[derive(Default)]
struct Transcript {
    text: VecDeque<u8>,
    /// Whose line is not yet ended.
    speaker: Option<u8>,
}

impl Transcript {
    fn add(&mut self, mark: u8, bytes: &[u8]) {
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(mark) {
                self.text
                    .extend(self.speaker.map(|_| b'\n').into_iter().chain([mark, b' ']));
            }
            self.text.extend(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(mark);
        }
        self.text
            .drain(..self.text.len().saturating_sub(TRANSCRIPT_BYTES));
    }
}
