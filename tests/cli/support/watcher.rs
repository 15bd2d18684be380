//! Runs `grade --watch` in the background. Signals go only to the grader that the test started.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::Workspace;

/// A running `grade --watch`, which is killed when dropped.
pub struct Watcher {
    grader: Child,
    /// The lines of both stdout and stderr.
    lines: Receiver<String>,
}

impl Watcher {
    pub fn start(workspace: &Workspace, arguments: &str) -> Self {
        Self::spawn(workspace.command(&format!("grade --watch {arguments}")))
    }

    pub fn spawn(mut command: Command) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        command
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .stdin(Stdio::null());
        let (sender, lines) = channel();
        thread::spawn(move || {
            BufReader::new(reader)
                .lines()
                .map_while(Result::ok)
                .try_for_each(|line| sender.send(line))
        });
        let grader = command.spawn().unwrap();
        Self { grader, lines }
    }

    /// Returns the output up to and including the next line that contains `end`.
    pub fn read_until(&self, end: &str) -> String {
        let mut text = String::new();
        while !text.contains(end) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            text += &line.unwrap_or_else(|_| panic!("no {end:?} after:\n{text}"));
            text.push('\n');
        }
        text
    }

    /// Returns the output up to the end of the next grading.
    pub fn read_round(&self) -> String {
        self.read_until("Waiting for a save")
    }

    pub fn is_silent_for(&self, time: Duration) -> bool {
        self.lines.recv_timeout(time).is_err()
    }

    #[track_caller]
    pub fn assert_next_round_prints(&self, wanted: &str) {
        let round = self.read_round();
        assert!(round.contains(wanted), "wanted {wanted:?} in:\n{round}");
    }

    /// Sends SIGINT and returns the exit code.
    pub fn interrupt(&mut self) -> Option<i32> {
        kill_process(Pid::from_child(&self.grader), Signal::INT).unwrap();
        self.grader.wait().unwrap().code()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.grader.kill();
        let _ = self.grader.wait();
    }
}
