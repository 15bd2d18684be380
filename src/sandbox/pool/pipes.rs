//! The pipes between the two sides of a dialogue, and the transcript of what passes through them.

use std::collections::VecDeque;

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};

use std::sync::Mutex;
use std::thread::{self, Scope, ScopedJoinHandle};

use rustix::event::{PollFd, PollFlags, poll};

use super::lock;

/// A transcript keeps only this many bytes, from its end.
const MAX_TRANSCRIPT_BYTES: usize = 16 << 10;

/// One direction of a dialogue.
pub struct Pipe {
    pub reader: PipeReader,
    pub writer: PipeWriter,
}

impl Pipe {
    /// Opens a pipe for `speaker` to write to. With a `transcript`, this is really two pipes, and
    /// a thread in `scope` records the data as it copies from one to the other.
    pub fn open<'scope>(
        scope: &'scope Scope<'scope, '_>,
        speaker: Speaker,
        transcript: Option<&'scope Mutex<Transcript>>,
    ) -> io::Result<Self> {
        let Some(transcript) = transcript else {
            let (reader, writer) = io::pipe()?;
            return Ok(Self { reader, writer });
        };
        let (relay_reader, writer) = io::pipe()?;
        let (reader, mut relay_writer) = io::pipe()?;
        spawn_thread(scope, move || {
            for_each_chunk(&relay_reader, |chunk| {
                lock(transcript).record(speaker, chunk);
                relay_writer.write_all(chunk)
            });
        })?;
        Ok(Self { reader, writer })
    }
}

/// Like [`Scope::spawn`], but returns an error instead of panicking if no thread can be started.
pub fn spawn_thread<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    thread::Builder::new().spawn_scoped(scope, work)
}

/// Reads and discards data until every writer has closed the pipe. Returns whether there was any.
pub fn drain(pipe: &PipeReader) -> bool {
    let mut had_data = false;
    for_each_chunk(pipe, |_| {
        had_data = true;
        Ok(())
    });
    had_data
}

/// Passes what it reads to `consume`, until the pipe ends or either of them fails.
fn for_each_chunk(mut pipe: &PipeReader, mut consume: impl FnMut(&[u8]) -> io::Result<()>) {
    let mut buffer = [0; 16 << 10];
    loop {
        // `read` alone may not wait, because a program that shared the pipe can have made it
        // non-blocking.
        let _ = poll(&mut [PollFd::new(pipe, PollFlags::IN)], None);
        let count = match pipe.read(&mut buffer) {
            Ok(count) => count,
            Err(error) => match error.kind() {
                ErrorKind::WouldBlock | ErrorKind::Interrupted => continue,
                _ => return,
            },
        };
        if count == 0 || consume(&buffer[..count]).is_err() {
            return;
        }
    }
}

/// One side of a dialogue.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Program,
    Partner,
}

impl Speaker {
    fn line_prefix(self) -> &'static [u8] {
        match self {
            Self::Program => b"> ",
            Self::Partner => b"< ",
        }
    }
}

/// The most recent part of a dialogue, with each line marked by its speaker.
#[derive(Default)]
pub struct Transcript {
    text: VecDeque<u8>,
    /// The speaker of the last line, if that line has no line break yet.
    unfinished_line: Option<Speaker>,
}

impl Transcript {
    pub fn to_bytes(&self) -> Vec<u8> {
        self.text.iter().copied().collect()
    }

    fn record(&mut self, speaker: Speaker, chunk: &[u8]) {
        for line in chunk.split_inclusive(|&byte| byte == b'\n') {
            if self.unfinished_line != Some(speaker) {
                // An unfinished line of the other speaker's is ended first.
                if self.unfinished_line.is_some() {
                    self.text.push_back(b'\n');
                }
                self.text.extend(speaker.line_prefix());
            }
            self.text.extend(line);
            self.unfinished_line = (!line.ends_with(b"\n")).then_some(speaker);
        }
        let excess = self.text.len().saturating_sub(MAX_TRANSCRIPT_BYTES);
        self.text.drain(..excess);
    }
}
