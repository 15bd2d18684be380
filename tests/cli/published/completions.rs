//! `grader completions`, and what the Tab key then completes.

use std::env;
use std::fs::File;
use std::os::unix::fs::symlink;

use crate::support::*;

const ODD_ID: &str = "odd $(touch ran) it's * \"so\"!";

/// A workspace with the problems `sum`, `summary` and [`ODD_ID`], and other problems in `old sets`.
fn workspace_with_ids() -> Workspace {
    let workspace = Workspace::new();
    for folder in [
        "problems/summary",
        &format!("problems/{ODD_ID}"),
        "problems/line\nbreak",
        "old sets/gears",
    ] {
        workspace.write(format!("{folder}/sample/01.in"), "");
    }
    workspace.write("submissions/Ann Lee/sum.py", "");
    let course = "roster = 'r.csv'\n[assignments.week-1]\nsubmissions = 'w.zip'\nproblems.sum = 1";
    workspace.write("course.toml", course);
    workspace
}

#[test]
fn tab_in_bash_completes_flags_ids_and_paths_as_text() {
    needs!("bash", "setsid");
    let workspace = workspace_with_ids();
    let odd_id = format!("[regen][{ODD_ID}]");
    let odd_path = format!("[verify][problems/{ODD_ID}/]");
    let typed_and_completed = [
        ("gr\t--wa\t", "[grade][--watch]"),
        ("grade --problem summ\tx", "[grade][--problem][summary][x]"),
        ("stress --problem=summ\t", "[stress][--problem=summary]"),
        ("kit out sum summ\t", "[kit][out][sum][summary]"),
        ("spec s\t", "[spec][su]"),
        ("course \t", "[course][week-1]"),
        ("schema ca\t", "[schema][cases]"),
        ("new summ\t", "[new][summ]"),
        ("regen od\t", &odd_id),
        ("regen odd\\ \\\t", &odd_id),
        ("regen 'odd \t", &odd_id),
        ("regen \"odd \t", &odd_id),
        ("verify prob\tod\t", &odd_path),
        ("grade sub\t\t\t", "[grade][submissions/Ann Lee/sum.py]"),
        (
            "verify --problems old\t \t",
            "[verify][--problems][old sets/][gears]",
        ),
    ];
    let mut keys = String::from("source <(grader completions bash)\n");
    for (typed, _) in typed_and_completed {
        // Ctrl-A and Alt-D replace `grader` with a command that prints the words.
        keys += &format!("grader {typed}\x01\x1bdprintf '[%s]'\x05; echo\n");
    }
    workspace.write("keys", keys);
    symlink(binary(), workspace.path("tmp/grader")).unwrap();
    let path = format!(
        "{}:{}",
        workspace.path("tmp").display(),
        env::var("PATH").unwrap()
    );

    // In a session of its own, the interactive shell cannot take over the terminal of the tests.
    let mut bash = workspace.command_for("setsid");
    bash.args(["--wait", "bash", "--norc", "-i"])
        .envs([
            ("PATH", &*path),
            ("INPUTRC", "/dev/null"),
            ("HISTFILE", ""),
            ("TERM", "dumb"),
        ])
        .stdin(File::open(workspace.path("keys")).unwrap());
    let session = run_command(&mut bash);
    assert_eq!(
        Vec::from_iter(session.stdout.lines()),
        typed_and_completed.map(|(_, completed)| completed),
        "{}",
        session.stderr
    );
    assert!(!workspace.path("ran").exists());
}

#[test]
fn other_shells_are_given_ids_from_any_folder_of_the_workspace() {
    let workspace = workspace_with_ids();
    let complete = |shell: &str, folder: &str, words: &[&str]| {
        let mut command = workspace.command("-- grader");
        command
            .args(words)
            .current_dir(workspace.path(folder))
            .env("GRADER_COMPLETE", shell)
            .env("_CLAP_COMPLETE_INDEX", words.len().to_string());
        let finished = run_command(&mut command);
        assert_eq!((finished.code, &*finished.stderr), (0, ""));
        Vec::from_iter(finished.stdout.lines().map(String::from))
    };
    for shell in ["zsh", "fish", "elvish"] {
        let script = workspace.run(&format!("completions {shell}"));
        script.assert_exit(0).assert_printed("GRADER_COMPLETE");
        let ids = complete(shell, "submissions/Ann Lee", &["regen", ""]);
        assert_eq!(ids, [ODD_ID, "sum", "summary"], "{shell}");
        assert!(complete(shell, "/", &["grade", "--problem", ""]).is_empty());
    }
    assert_eq!(complete("fish", "", &["regen", "odd\\ \\$"]), [ODD_ID]);
    let words = ["regen", "--problems", "'old sets'", ""];
    assert_eq!(complete("zsh", "", &words), ["gears"]);

    // The end of zsh's script calls a function that clap_complete names.
    let script = workspace.run("completions zsh");
    script.assert_printed("function _clap_dynamic_completer_grader()");
    let script = workspace.run("completions powershell");
    script.assert_exit(0).assert_printed("--all-cases");
}
