//! `grade --watch`. Signals go only to the grader that the test started.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

/// A running `grade --watch`, which is killed when dropped.
struct Watcher {
    grader: Child,
    /// The lines of both stdout and stderr.
    lines: Receiver<String>,
}

impl Watcher {
    fn start(workspace: &Workspace, arguments: &str) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let mut command = workspace.command(&format!("grade --watch {arguments}"));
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
    fn read_until(&self, end: &str) -> String {
        let mut text = String::new();
        while !text.contains(end) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            text += &line.unwrap_or_else(|_| panic!("no {end:?} after:\n{text}"));
            text.push('\n');
        }
        text
    }

    #[track_caller]
    fn assert_next_round_prints(&self, wanted: &str) {
        let round = self.read_until("Waiting for a save");
        assert!(round.contains(wanted), "wanted {wanted:?} in:\n{round}");
    }

    /// Sends SIGINT and returns the exit code.
    fn interrupt(&mut self) -> Option<i32> {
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

/// Saves a file as editors do, by writing under another name and then renaming.
fn save(workspace: &Workspace, name: &str, text: &str) {
    workspace.write(".saving", text);
    fs::rename(workspace.path(".saving"), workspace.path(name)).unwrap();
}

#[test]
fn saving_the_source_its_header_or_its_problem_grades_again() {
    needs!("gcc");
    let workspace = Workspace::new();
    let source = |extra_term| {
        c_program_with(
            "#include \"op.h\"",
            &format!(r#"printf("%d\n", OP(a, b){extra_term});"#),
        )
    };
    workspace.write("me/op.h", "#define OP(a, b) a - b\n");
    workspace.write("me/sum.c", source(""));
    let mut watcher = Watcher::start(&workspace, "me/sum.c");
    watcher.assert_next_round_prints("got -1");
    save(&workspace, "me/op.h", "#define OP(a, b) a + b\n");
    watcher.assert_next_round_prints("1 AC");
    save(&workspace, "me/sum.c", &source(" + 1"));
    watcher.assert_next_round_prints("got 4");
    save(&workspace, "problems/sum/sample/01.out", "4\n");
    watcher.assert_next_round_prints("WA on hidden/01");

    // A file among the cases counts whatever it is called.
    save(&workspace, "problems/sum/hidden/notes.dat", "");
    watcher.assert_next_round_prints("WA on hidden/01");

    // Watching survives a broken configuration, and a file that is missing for a while.
    save(&workspace, "grader.toml", "[");
    watcher.assert_next_round_prints("error: grader.toml");
    workspace.remove("grader.toml");
    watcher.assert_next_round_prints("1 WA");
    workspace.remove("me/sum.c");
    watcher.assert_next_round_prints("error: cannot read me/sum.c");
    save(&workspace, "me/sum.c", &source(""));
    watcher.assert_next_round_prints("got 3");
    assert_eq!(watcher.interrupt(), Some(130));
}

#[test]
fn writing_reports_starts_no_round_and_an_interrupt_cleans_up() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", c_program(PRINT_SUM));
    workspace.configure("time_limit = 60");
    let reports = "--json submissions/r.json --csv submissions/r.csv --junit submissions/r.out";
    let mut watcher = Watcher::start(&workspace, reports);
    watcher.assert_next_round_prints("1 AC");
    assert!(watcher.lines.recv_timeout(Duration::from_secs(1)).is_err());

    save(
        &workspace,
        "submissions/mina/sum_v2.c",
        &c_program("pause();"),
    );
    assert!(watcher.read_until("Grading 2").contains("sum_v2.c changed"));
    assert_eq!(watcher.interrupt(), Some(130));
    watcher.read_until("left unfinished");
    assert_eq!(fs::read_dir(workspace.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_mistyped_path_is_refused_at_once() {
    Workspace::new()
        .run("grade --watch sun.c")
        .assert_exit(2)
        .assert_printed("sun.c");
}
