//! `grade --watch`. Signals go only to the grader that the test started.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::*;

struct Watcher {
    grader: Child,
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
            (BufReader::new(reader).lines().map_while(Result::ok))
                .try_for_each(|it| sender.send(it))
        });
        let grader = command.spawn().unwrap();
        Self { grader, lines }
    }

    fn up_to(&self, end: &str) -> String {
        let mut text = String::new();
        while !text.contains(end) {
            let line = self.lines.recv_timeout(Duration::from_secs(120));
            text += &line.unwrap_or_else(|_| panic!("no {end:?} after:\n{text}"));
            text.push('\n');
        }
        text
    }

    #[track_caller]
    fn next_round_says(&self, wanted: &str) {
        let round = self.up_to("Waiting for a save");
        assert!(round.contains(wanted), "wanted {wanted:?} in:\n{round}");
    }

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

/// As editors do: the new text under another name, and then a rename.
fn save(workspace: &Workspace, name: &str, text: &str) {
    workspace.write(".saving", text);
    fs::rename(workspace.path(".saving"), workspace.path(name)).unwrap();
}

#[test]
fn each_save_of_the_file_its_header_or_its_problem_is_graded() {
    needs!("gcc");
    let workspace = Workspace::new();
    let source = |more| {
        c_with(
            "#include \"op.h\"",
            &format!(r#"printf("%d\n", OP(a, b){more});"#),
        )
    };
    workspace.write("me/op.h", "#define OP(a, b) a - b\n");
    workspace.write("me/sum.c", source(""));
    let mut watcher = Watcher::start(&workspace, "me/sum.c");
    watcher.next_round_says("got -1");
    save(&workspace, "me/op.h", "#define OP(a, b) a + b\n");
    watcher.next_round_says("1 AC");
    save(&workspace, "me/sum.c", &source(" + 1"));
    watcher.next_round_says("got 4");
    save(&workspace, "problems/sum/sample/01.out", "4\n");
    watcher.next_round_says("WA on hidden/01");

    // Neither a broken configuration nor a file that is gone for a while ends it.
    save(&workspace, "grader.toml", "[");
    watcher.next_round_says("error: grader.toml");
    workspace.remove("grader.toml");
    watcher.next_round_says("1 WA");
    workspace.remove("me/sum.c");
    watcher.next_round_says("error: cannot read me/sum.c");
    save(&workspace, "me/sum.c", &source(""));
    watcher.next_round_says("got 3");
    assert_eq!(watcher.interrupt(), Some(130));
}

#[test]
fn reports_in_the_watched_folder_start_no_round_and_an_interrupt_tidies_up() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", c(ANSWER));
    workspace.configure("time_limit = 60");
    let reports = "--json submissions/r.json --csv submissions/r.csv --junit submissions/r.out";
    let mut watcher = Watcher::start(&workspace, reports);
    watcher.next_round_says("1 AC");
    assert!(watcher.lines.recv_timeout(Duration::from_secs(1)).is_err());

    save(&workspace, "submissions/mina/sum_v2.c", &c("pause();"));
    assert!(watcher.up_to("Grading 2").contains("sum_v2.c changed"));
    assert_eq!(watcher.interrupt(), Some(130));
    watcher.up_to("left unfinished");
    assert_eq!(fs::read_dir(workspace.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_mistyped_path_is_refused_at_once() {
    Workspace::new()
        .run("grade --watch sun.c")
        .exited(2)
        .said("sun.c");
}
