//! The commands that set things up: `init`, `new`, `doctor` and `man`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use crate::support::*;

fn empty_folder() -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems");
    workspace
}

fn run_in(workspace: &Workspace, folder: &str, arguments: &str) -> Finished {
    run_command(
        workspace
            .command(arguments)
            .current_dir(workspace.path(folder)),
    )
}

/// The relative path and content of each file in `problems/` and `submissions/` under `root`.
fn bundled_files(root: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    for folder in ["problems", "submissions"] {
        for entry in walkdir::WalkDir::new(root.join(folder)).sort_by_file_name() {
            let path = entry.unwrap().into_path();
            if path.is_file() {
                let relative = path.strip_prefix(root).unwrap().to_owned();
                files.push((relative, fs::read(path).unwrap()));
            }
        }
    }
    files
}

#[test]
fn init_writes_the_bundled_files_byte_for_byte() {
    needs!("rustc", "gcc", "python3");
    let workspace = empty_folder();
    workspace
        .run("init a/course")
        .assert_exit(0)
        .assert_printed("cd a/course");
    let repository = Path::new(env!("CARGO_MANIFEST_DIR"));
    let course = workspace.path("a/course");
    assert!(bundled_files(&course) == bundled_files(repository));
    assert!(
        workspace
            .read("a/course/.github/workflows/grade.yml")
            .contains("regen --check")
    );
}

#[test]
fn init_leaves_existing_files_and_folders_alone() {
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
        .assert_exit(0)
        .assert_printed("kept   problems/12100")
        .assert_printed("wrote  problems/14891");
    assert_eq!(workspace.read("submissions/mina/12100.rs"), "hers");
    for absent in [
        "problems/12100/reference.rs",
        "submissions/jonas",
        "elsewhere",
    ] {
        assert!(!workspace.path(absent).exists(), "{absent}");
    }
    workspace.write("problems/14891/problem.toml", "# edited");
    workspace
        .run("init .")
        .assert_exit(0)
        .assert_not_printed("wrote");
    assert_eq!(workspace.read("problems/14891/problem.toml"), "# edited");

    workspace
        .write("file", "")
        .run("init file")
        .assert_exit(2)
        .assert_printed("a file is in the way");
}

#[test]
fn a_new_problem_verifies_and_can_be_stressed_from_a_subfolder() {
    needs!("gcc");
    let workspace = empty_folder();
    workspace
        .run("grade")
        .assert_exit(2)
        .assert_printed("grader init");
    workspace
        .run("new 덧셈")
        .assert_exit(0)
        .assert_printed("problems/덧셈");
    run_in(&workspace, "problems/덧셈/sample", "new second").assert_exit(0);
    assert!(workspace.path("problems/second/input.spec").is_file());
    workspace
        .run("verify")
        .assert_exit(0)
        .assert_not_printed("warning")
        .assert_printed("note: there are no hidden cases")
        .assert_not_printed("is still as");
    workspace.run("regen --check").assert_exit(0);
    run_in(&workspace, "problems/second", "grade reference.c")
        .assert_exit(0)
        .assert_printed("second");

    let overflows = workspace
        .read("problems/second/reference.c")
        .replace("long long sum", "int sum");
    workspace.write(
        "submissions/mina/second.c",
        overflows.replace("%lld\\n", "%d\\n"),
    );
    run_in(&workspace, "submissions/mina", "grade").assert_exit(0);
    run_in(&workspace, "submissions/mina", "stress second.c")
        .assert_exit(1)
        .assert_printed("WA");
}

#[test]
fn the_commented_examples_in_the_template_are_valid() {
    needs!("gcc");
    let workspace = empty_folder();
    workspace.run("new add").assert_exit(0);
    let uncommented: String = workspace
        .read("problems/add/problem.toml")
        .lines()
        .map(|line| match line.strip_prefix("# ") {
            Some(rest) if rest.contains(" = ") || rest.starts_with('[') => format!("{rest}\n"),
            _ => format!("{line}\n"),
        })
        .collect();
    workspace.write("problems/add/problem.toml", uncommented);
    workspace.write("problems/add/generator", "#!/bin/sh\necho 1; echo $2\n");
    workspace.run("regen").assert_exit(0);
    assert_eq!(workspace.read("problems/add/hidden/large.out"), "100\n");

    let spec = workspace.read("problems/add/input.spec");
    let example_lines = Vec::from_iter(spec.lines().flat_map(|line| line.strip_prefix("#   ")));
    workspace.write("problems/shown/input.spec", example_lines.join("\n"));
    workspace.write("problems/shown/sample/1.in", "2 1\n.\n#\npop 0.5\n");
    workspace.write("problems/shown/sample/1.out", "");
    workspace
        .run("verify shown")
        .assert_exit(0)
        .assert_printed("1 validator");
}

#[test]
fn new_refuses_a_taken_or_invalid_id() {
    let workspace = Workspace::new();
    for id in ["sum", "SUM"] {
        workspace
            .run(&format!("new {id}"))
            .assert_exit(2)
            .assert_printed("problems/sum already exists");
    }
    for id in [
        "", "..", "../out", "a/b", "a/", "/abs", ".hidden", "a.zip", " a", "a\nb", "__",
    ] {
        run_command(workspace.command("new").arg(id))
            .assert_exit(2)
            .assert_printed("cannot be a problem's id");
    }
    assert_eq!(fs::read_dir(workspace.path("problems")).unwrap().count(), 1);
    assert_eq!(workspace.read("problems/sum/sample/01.in"), "1 2\n");
}

/// TOML for `grader.toml` that turns off every built-in language except C.
fn only_c() -> String {
    let others = [
        "cpp",
        "csharp",
        "go",
        "java",
        "javascript",
        "kotlin",
        "pypy",
        "python",
        "ruby",
        "rust",
    ];
    others
        .map(|language| format!("[languages.{language}]\nextensions = []\n"))
        .concat()
}

/// Asserts that the row for `name` in `doctor`'s output has `state` and contains `note`.
#[track_caller]
fn assert_doctor_row(checked: &Finished, name: &str, state: &str, note: &str) {
    let row = checked
        .stdout
        .lines()
        .find_map(|line| line.strip_prefix(&format!("  {name} ")));
    let is_as_wanted =
        row.is_some_and(|row| row.trim_start().starts_with(state) && row.contains(note));
    assert!(
        is_as_wanted,
        "wanted {name} {state} {note:?} in:\n{}",
        checked.stdout
    );
}

#[test]
fn doctor_tries_each_language_including_rust() {
    needs!("rustc", "gcc", "g++", "python3", "javac", "node");
    let checked = empty_folder().run("doctor");
    checked
        .assert_exit(0)
        .assert_printed("Ready to grade c, cpp, ");
    for name in [
        "Landlock",
        "c",
        "cpp",
        "java",
        "javascript",
        "python",
        "rust",
    ] {
        assert_doctor_row(&checked, name, "works", "");
    }
}

#[test]
fn doctor_distinguishes_missing_languages_from_broken_ones() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("tools/bin/mute", "#!/bin/sh\n");
    fs::set_permissions(
        workspace.path("tools/bin/mute"),
        PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let custom_languages = r#"
        [languages]
        absent = { extensions = "a", run = "no-such-tool", install = "install it" }
        mute = { extensions = "b", run = "tools/bin/mute", probe = "echo ok" }
        crashes = { extensions = "d", run = "sh {folder}/{source}", probe = "echo why >&2; exit 3" }
        unbuilt = { extensions = "e", build = "false", run = "sh", probe = "echo ok" }
        unproven = { extensions = "f", run = "sh" }
    "#;
    workspace.write("grader.toml", custom_languages.to_owned() + &only_c());
    let checked = workspace.run("doctor");
    checked.assert_exit(0).assert_printed("Ready to grade c.");
    assert_doctor_row(
        &checked,
        "absent",
        "missing",
        "not found on PATH; install it",
    );
    assert_doctor_row(&checked, "mute", "broken", "should print `ok`");
    assert_doctor_row(&checked, "crashes", "broken", "(why)");
    assert_doctor_row(&checked, "unbuilt", "broken", "does not compile");
    assert_doctor_row(&checked, "unproven", "not tried", "`probe`");
    assert_eq!(fs::read_dir(workspace.path("tmp")).unwrap().count(), 0);
}

#[test]
fn doctor_fails_without_a_back_end_or_without_any_language() {
    needs!("gcc", "Landlock");
    let workspace = Workspace::new();
    workspace.write("grader.toml", only_c());
    let doctor_with_env = |name, value| run_command(workspace.command("doctor").env(name, value));
    let old_kernel = doctor_with_env("GRADER_LANDLOCK_ABI", "1");
    assert_doctor_row(
        old_kernel.assert_exit(0),
        "Landlock",
        "works",
        "version 1, with seccomp",
    );

    old_kernel.assert_printed("uses the landlock back end");

    let mut only_landlock = workspace.command("doctor");
    only_landlock.env("GRADER_BACKEND", "landlock");
    let unconfined = run_command(only_landlock.env("GRADER_LANDLOCK_ABI", "0"));
    unconfined.assert_exit(2).assert_printed("--no-sandbox");
    assert_doctor_row(&unconfined, "Landlock", "missing", "turned off");

    assert_doctor_row(&unconfined, "c", "works", "gcc");

    doctor_with_env("PATH", "/nowhere")
        .assert_exit(2)
        .assert_printed("apt install gcc")
        .assert_printed("no language works");
}

#[test]
fn man_pages_list_the_commands_and_flags() {
    let workspace = empty_folder();
    workspace
        .run("man")
        .assert_exit(0)
        .assert_printed(".TH grader 1")
        .assert_printed(r"grader\-doctor(1)");
    workspace
        .run("man grad")
        .assert_exit(2)
        .assert_printed("did you mean `grade`?");
    workspace.run("man --out man/man1").assert_exit(0);
    let page = workspace.read("man/man1/grader-grade.1");
    assert!(page.contains(r"\-\-all\-cases"));
    let title = format!(
        ".TH grader-grade 1 \"\" \"grader {}\"",
        env!("CARGO_PKG_VERSION")
    );
    assert!(page.contains(&title), "{page}");
    assert!(page.contains(".SH EXAMPLES\n.nf\n# Grade") && !page.contains("EXTRA"));
    assert!(page.contains("\ngrader grade download.zip"));
    assert_eq!(workspace.run("man grade").stdout, page);
}

#[test]
fn a_new_problem_of_each_kind_verifies_at_once() {
    needs!("gcc", "python3");
    let workspace = Workspace::new();
    for kind in ["prompts", "function", "tool"] {
        workspace
            .run(&format!("new {kind} --kind {kind}"))
            .assert_exit(0);
        workspace
            .run(&format!("verify {kind}"))
            .assert_exit(0)
            .assert_not_printed("note:");
    }
    workspace.write(
        "submissions/ann/prompts.py",
        "print('The area is', int(input('Width: ')) * int(input('Height: ')))",
    );
    workspace.write(
        "submissions/bob/function.py",
        "def mean(numbers):\n    return sum(numbers) / len(numbers)",
    );
    workspace.write(
        "submissions/cy/tool.py",
        "import sys\nprint(len(open(sys.argv[1]).readlines()))",
    );
    let csv = workspace.run("grade --csv -").stdout;
    assert!(
        csv.ends_with("ann,,,10,,10\r\nbob,,6.67,,,6.67\r\ncy,,,,5,5\r\n"),
        "{csv}"
    );
}
