//! Interrupts, killed processes, a full disk. Signals go only to processes that the test started.

use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::support::*;

/// Takes the name `sleeper`, so that the test can tell when it has started.
fn sleeper(before: &str, seconds: u32) -> String {
    let body = format!("{before} prctl(PR_SET_NAME, \"sleeper\"); sleep({seconds}); {ANSWER}");
    c_with("#include <sys/prctl.h>", &body)
}

fn start(workspace: &Workspace, arguments: &str) -> Child {
    workspace.configure("time_limit = 60");
    let mut command = workspace.command(arguments);
    command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The name and parent of a process that is still running.
fn status(pid: i32) -> Option<(String, i32)> {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
    let parent = rest.split(' ').nth(1)?.parse().ok()?;
    (!rest.starts_with('Z')).then(|| (name.to_owned(), parent))
}

fn eventually<T>(what: &str, look: impl Fn() -> Option<T>) -> T {
    let tries = (0..3000).inspect(|_| sleep(Duration::from_millis(10)));
    tries
        .filter_map(|_| look())
        .next()
        .unwrap_or_else(|| panic!("never saw {what}"))
}

/// The sleeper among the grader's descendants, and its parent.
fn sleeper_of(grader: &Child) -> (i32, i32) {
    let descends = |pid| {
        let mut line = std::iter::successors(Some(pid), |&pid| Some(status(pid)?.1));
        line.any(|ancestor| ancestor == grader.id().cast_signed())
    };
    eventually("the sleeper start", || {
        let entries = fs::read_dir("/proc").unwrap().flatten();
        let mut pids = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        pids.find_map(|pid| {
            let (name, parent) = status(pid)?;
            (name == "sleeper" && descends(pid)).then_some((pid, parent))
        })
    })
}

fn send(pid: i32, signal: Signal) {
    kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
}

fn ends(pid: i32) {
    eventually("the process end", || status(pid).is_none().then_some(()));
}

#[test]
fn an_interrupt_reports_what_was_finished_and_leaves_nothing() {
    needs!("gcc");
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let workspace = Workspace::new();
        workspace.submit("1-done", "", SCRIPT);
        workspace.submit("2-asleep", "c", sleeper("", 100));
        workspace.submit("3-waiting", "", format!("{SCRIPT}# later"));
        let grader = start(&workspace, "grade --jobs 1 --json -");
        let (program, launcher) = sleeper_of(&grader);
        send(grader.id().cast_signed(), signal);
        let finished = Finished::from(grader.wait_with_output().unwrap());
        finished
            .exited(code)
            .gave("1-done", "AC", "")
            .said("2 left unfinished");
        assert_eq!((status(program), status(launcher)), (None, None));
        assert_eq!(workspace.path("tmp").read_dir().unwrap().count(), 0);
    }
}

/// Slurm signals every process of a job, and a program may get its signal first.
#[test]
fn a_program_that_a_scheduler_stops_gets_no_verdict() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", sleeper("", 100));
    let grader = start(&workspace, "grade --jobs 1 --json -");
    let (program, _) = sleeper_of(&grader);
    send(program, Signal::TERM);
    ends(program);
    sleeper_of(&grader);
    send(grader.id().cast_signed(), Signal::TERM);
    let finished = Finished::from(grader.wait_with_output().unwrap());
    finished.exited(143).said("1 left unfinished");
}

#[test]
fn killing_the_grader_ends_its_programs_and_keeps_old_files() {
    needs!("gcc");
    for arguments in ["grade --json report.json", "grade --no-sandbox", "regen"] {
        let workspace = Workspace::new();
        workspace.submit("mina", "c", sleeper("", 100));
        workspace.write(
            "problems/sum/reference.c",
            sleeper("if (a == 1) return !puts(\"3\");", 100),
        );
        workspace
            .write("report.json", "old")
            .write("problems/sum/hidden/01.out", "old");
        let mut grader = start(&workspace, arguments);
        let (program, launcher) = sleeper_of(&grader);
        grader.kill().unwrap();
        grader.wait().unwrap();
        ends(program);
        ends(launcher);
        assert_eq!(workspace.read("report.json"), "old");
        assert_eq!(workspace.read("problems/sum/hidden/01.out"), "old");
    }
}

#[test]
fn a_killed_launcher_is_replaced_and_its_program_ended() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    // `exec` from a second thread sheds the signal that a parent's death would bring.
    let source = r#"#include <pthread.h>
        #include <stdio.h>
        #include <sys/prctl.h>
        #include <unistd.h>
        void *again(void *path) { execl(path, path, "again", NULL); return 0; }
        int main(int count, char **words) {
            pthread_t thread;
            if (count == 1) { pthread_create(&thread, 0, again, words[0]); pthread_join(thread, 0); }
            prctl(PR_SET_NAME, "sleeper");
            int launcher = getppid();
            sleep(3);
            if (getppid() != launcher) sleep(100);
            puts("3");
        }"#;
    workspace.submit("mina", "c", source);
    let grader = start(&workspace, "grade --json -");
    let (program, launcher) = sleeper_of(&grader);
    send(launcher, Signal::KILL);
    Finished::from(grader.wait_with_output().unwrap())
        .exited(0)
        .gave("mina", "AC", "");
    assert_eq!(status(program), None);
}

#[test]
fn an_unconfined_child_does_not_outlive_its_case() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    let body = format!(
        r#"int child = fork(); if (!child) {{ setsid(); sleep(100); return 0; }}
        usleep(100000); fprintf(fopen({:?}, "w"), "%d", child); {ANSWER}"#,
        workspace.path("child")
    );
    workspace.submit("mina", "c", c(&body));
    workspace.grade("--no-sandbox").exited(0);
    assert_eq!(status(workspace.read("child").parse().unwrap()), None);
}

#[test]
fn an_unreadable_file_is_a_judge_error() {
    needs!("setpriv");
    for file in [
        "problems/sum/hidden/01.in",
        "problems/sum/hidden/01.out",
        "submissions/mina/sum.py",
    ] {
        let workspace = Workspace::new();
        workspace.submit("mina", if file.ends_with("py") { "py" } else { "" }, SCRIPT);
        fs::set_permissions(workspace.path(file), PermissionsExt::from_mode(0o000)).unwrap();
        let mut command = workspace.command_for("setpriv");
        if geteuid().is_root() {
            command.arg("--bounding-set=-dac_override,-dac_read_search");
        }
        let graded = finish(command.arg(binary()).args(["grade", "--json", "-"]));
        graded
            .gave(
                "mina",
                "JE",
                &format!("cannot read {file}: Permission denied"),
            )
            .exited(2);
    }
}

#[test]
fn a_full_disk_is_a_judge_error() {
    needs!("gcc", "unshare");
    let workspace = Workspace::new();
    // The small disk exists only in a mount namespace of the test's own.
    let on_small_disk = |options: &str, then: &str| {
        let script = format!("mount -t tmpfs -o {options} none tmp && {then}");
        finish(
            workspace
                .command_for("unshare")
                .args(["-rm", "sh", "-c", &script])
                .arg(binary()),
        )
    };
    if !available(
        "user namespaces",
        on_small_disk("size=1m", "true").code == 0,
    ) {
        return;
    }
    let grade = "\"$0\" grade --json -";
    workspace.submit(
        "build",
        "c",
        c_with(
            "char big[4 << 20] = {1};",
            &format!("a += big[b]; {ANSWER}"),
        ),
    );
    let fill = r#"static char block[4 << 20]; FILE *file = fopen("notes", "w");
        if (fwrite(block, sizeof block, 1, file) != 1) return 1;"#;
    workspace.submit("run", "c", c(&format!("{fill} {ANSWER}")));
    let graded = on_small_disk("size=2m", &format!("{grade} --jobs 1"));
    graded
        .gave("build", "JE", "make room")
        .gave("run", "JE", "make room")
        .exited(2);
    on_small_disk("noexec", grade).exited(2).said("noexec");
    workspace.grade("").exited(0);
}

#[test]
fn two_graders_may_run_at_once() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("mina", "c", sleeper("", 1));
    thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| _ = workspace.run("grade --json report.json").exited(0));
        }
    });
    let report: serde_json::Value = serde_json::from_str(&workspace.read("report.json")).unwrap();
    assert_eq!(report["submissions"][0]["verdict"], "AC");
}
