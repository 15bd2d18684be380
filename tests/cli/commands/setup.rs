//! `init`, `new`, `doctor`, and what is made from the definition of the command line.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::support::*;

fn empty_folder() -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems");
    workspace
}

fn run_in(workspace: &Workspace, folder: &str, arguments: &str) -> Finished {
    finish(
        workspace
            .command(arguments)
            .current_dir(workspace.path(folder)),
    )
}

#[test]
fn init_writes_the_bundled_files_byte_for_byte() {
    let workspace = empty_folder();
    workspace.run("init a/course").exited(0).said("cd a/course");
    let (repository, course) = (
        Path::new(env!("CARGO_MANIFEST_DIR")),
        workspace.path("a/course"),
    );
    let files = |root: &Path| -> Vec<_> {
        let folders = ["problems", "submissions"].map(|it| root.join(it));
        (folders.iter())
            .flat_map(|it| walkdir::WalkDir::new(it).sort_by_file_name())
            .map(|it| it.unwrap().into_path())
            .filter(|it| it.is_file())
            .map(|it| {
                (
                    it.strip_prefix(root).unwrap().to_owned(),
                    fs::read(it).unwrap(),
                )
            })
            .collect()
    };
    assert!(files(&course) == files(repository));
    assert!(
        workspace
            .read("a/course/.github/workflows/grade.yml")
            .contains("regen --check")
    );
}

#[test]
fn init_changes_nothing_that_is_there_and_mixes_nothing_into_it() {
    let workspace = empty_folder();
    workspace.write("problems/12100/reference.py", "mine");
    workspace.write("submissions/mina/12100.rs", "hers");
    fs::create_dir_all(workspace.path(".github/workflows")).unwrap();
    symlink(
        "../../elsewhere",
        workspace.path(".github/workflows/grade.yml"),
    )
    .unwrap();
    let first = workspace.run("init");
    first
        .exited(0)
        .said("kept   problems/12100")
        .said("wrote  problems/14891");
    assert_eq!(workspace.read("submissions/mina/12100.rs"), "hers");
    for absent in [
        "problems/12100/reference.rs",
        "submissions/jonas",
        "elsewhere",
    ] {
        assert!(!workspace.path(absent).exists(), "{absent}");
    }
    workspace.write("problems/14891/problem.toml", "# edited");
    workspace.run("init .").exited(0).never_said("wrote");
    assert_eq!(workspace.read("problems/14891/problem.toml"), "# edited");

    workspace
        .write("file", "")
        .run("init file")
        .exited(2)
        .said("a file is in the way");
}

#[test]
fn a_new_problem_verifies_and_can_be_stressed_from_a_subfolder() {
    needs!("gcc");
    let workspace = empty_folder();
    workspace.run("grade").exited(2).said("grader init");
    workspace.run("new 덧셈").exited(0).said("problems/덧셈");
    run_in(&workspace, "problems/덧셈/sample", "new second").exited(0);
    assert!(workspace.path("problems/second/input.spec").is_file());
    workspace
        .run("verify")
        .exited(0)
        .never_said("warning")
        .said("note: there are no hidden cases")
        .never_said("is still as");
    workspace.run("regen --check").exited(0);
    run_in(&workspace, "problems/second", "grade reference.c")
        .exited(0)
        .said("second");

    let overflows = workspace
        .read("problems/second/reference.c")
        .replace("long long sum", "int sum");
    workspace.write(
        "submissions/mina/second.c",
        overflows.replace("%lld\\n", "%d\\n"),
    );
    run_in(&workspace, "submissions/mina", "grade").exited(0);
    run_in(&workspace, "submissions/mina", "stress second.c")
        .exited(1)
        .said("WA");
}

#[test]
fn what_the_template_has_in_comments_is_valid() {
    needs!("gcc");
    let workspace = empty_folder();
    workspace.run("new add").exited(0);
    let uncommented: String = (workspace.read("problems/add/problem.toml").lines())
        .map(|line| match line.strip_prefix("# ") {
            Some(rest) if rest.contains(" = ") || rest.starts_with('[') => format!("{rest}\n"),
            _ => format!("{line}\n"),
        })
        .collect();
    workspace.write("problems/add/problem.toml", uncommented);
    workspace.write("problems/add/generator", "#!/bin/sh\necho 1; echo $2\n");
    workspace.run("regen").exited(0);
    assert_eq!(workspace.read("problems/add/hidden/large.out"), "100\n");

    let spec = workspace.read("problems/add/input.spec");
    let shown = Vec::from_iter(spec.lines().flat_map(|it| it.strip_prefix("#   ")));
    workspace.write("problems/shown/input.spec", shown.join("\n"));
    workspace.write("problems/shown/sample/1.in", "2 1\n.\n#\npop 0.5\n");
    workspace.write("problems/shown/sample/1.out", "");
    workspace.run("verify shown").exited(0).said("1 validator");
}

#[test]
fn new_refuses_an_id_that_is_taken_or_is_no_plain_name() {
    let workspace = Workspace::new();
    for id in ["sum", "SUM"] {
        workspace
            .run(&format!("new {id}"))
            .exited(2)
            .said("problems/sum is there already");
    }
    for id in [
        "", "..", "../out", "a/b", "a/", "/abs", ".hidden", "a.zip", " a", "a\nb", "__",
    ] {
        finish(workspace.command("new").arg(id))
            .exited(2)
            .said("cannot be a problem's id");
    }
    assert_eq!(fs::read_dir(workspace.path("problems")).unwrap().count(), 1);
    assert_eq!(workspace.read("problems/sum/sample/01.in"), "1 2\n");
}

/// Turns the built-in languages off, but for C.
fn only_c() -> String {
    let others = [
        "cpp",
        "go",
        "java",
        "javascript",
        "kotlin",
        "pypy",
        "python",
        "rust",
    ];
    others
        .map(|it| format!("[languages.{it}]\nextensions = []\n"))
        .concat()
}

#[track_caller]
fn assert_line(checked: &Finished, name: &str, state: &str, note: &str) {
    let line = checked
        .stdout
        .lines()
        .find_map(|it| it.strip_prefix(&format!("  {name} ")));
    let holds = line.is_some_and(|it| it.trim_start().starts_with(state) && it.contains(note));
    assert!(
        holds,
        "wanted {name} {state} {note:?} in:\n{}",
        checked.stdout
    );
}

#[test]
fn doctor_runs_a_program_in_each_language_and_in_rust() {
    needs!("rustc", "gcc", "g++", "python3", "javac", "node");
    let checked = empty_folder().run("doctor");
    checked.exited(0).said("Ready to grade c, cpp, ");
    for name in [
        "Landlock",
        "seccomp",
        "c",
        "cpp",
        "java",
        "javascript",
        "python",
        "rust",
    ] {
        assert_line(&checked, name, "works", "");
    }
}

#[test]
fn doctor_tells_a_missing_language_from_one_that_is_there_and_fails() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("tools/bin/mute", "#!/bin/sh\n");
    fs::set_permissions(
        workspace.path("tools/bin/mute"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let own = r#"
        [languages]
        absent = { extensions = "a", run = "no-such-tool", install = "install it" }
        mute = { extensions = "b", run = "tools/bin/mute", probe = "echo ok" }
        crashes = { extensions = "d", run = "sh {folder}/{source}", probe = "echo why >&2; exit 3" }
        unbuilt = { extensions = "e", build = "false", run = "sh", probe = "echo ok" }
        unproven = { extensions = "f", run = "sh" }
    "#;
    workspace.write("grader.toml", own.to_owned() + &only_c());
    let checked = workspace.run("doctor");
    checked.exited(0).said("Ready to grade c.");
    assert_line(
        &checked,
        "absent",
        "missing",
        "not found on PATH; install it",
    );
    assert_line(&checked, "mute", "broken", "should print `ok`");
    assert_line(&checked, "crashes", "broken", "(why)");
    assert_line(&checked, "unbuilt", "broken", "does not build");
    assert_line(&checked, "unproven", "not tried", "`probe`");
    assert_eq!(fs::read_dir(workspace.path("tmp")).unwrap().count(), 0);
}

#[test]
fn doctor_finds_a_host_unfit_without_landlock_or_without_a_language() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("grader.toml", only_c());
    let with = |name, value| finish(workspace.command("doctor").env(name, value));
    let old = with("GRADER_LANDLOCK_ABI", "1");
    assert_line(
        old.exited(0),
        "Landlock",
        "works",
        "version 1: guards files; seccomp",
    );

    let unconfined = with("GRADER_LANDLOCK_ABI", "0");
    unconfined.exited(2).said("--no-sandbox");
    assert_line(&unconfined, "Landlock", "missing", "turned off");
    assert_line(&unconfined, "seccomp", "works", "");
    assert_line(&unconfined, "c", "works", "gcc");

    with("PATH", "/nowhere")
        .exited(2)
        .said("apt install gcc")
        .said("no language works");
}

#[test]
fn completions_and_man_pages_know_the_commands_and_flags() {
    needs!("bash");
    let workspace = empty_folder();
    workspace.write(
        "completions",
        &workspace.run("completions bash").exited(0).stdout,
    );
    let script = r#". ./completions; COMP_WORDS=(grader grade --wa); COMP_CWORD=2
        _grader grader --wa grade; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        finish(workspace.command_for("bash").args(["-c", script])).stdout,
        "--watch\n"
    );
    for shell in ["zsh", "fish"] {
        workspace
            .run(&format!("completions {shell}"))
            .exited(0)
            .said("all-cases");
    }

    workspace
        .run("man")
        .exited(0)
        .said(".TH grader 1")
        .said(r"grader\-doctor(1)");
    workspace
        .run("man grad")
        .exited(2)
        .said("did you mean `grade`?");
    workspace.run("man --out man/man1").exited(0);
    let page = workspace.read("man/man1/grader-grade.1");
    assert!(page.contains(r"\-\-all\-cases"));
    let title = format!(
        ".TH grader-grade 1 \"\" \"grader {}\"",
        env!("CARGO_PKG_VERSION")
    );
    assert!(page.contains(&title), "{page}");
    assert!(page.contains(".SH EXAMPLES\n.nf\ngrader grade") && !page.contains("EXTRA"));
    assert_eq!(workspace.run("man grade").stdout, page);
}
