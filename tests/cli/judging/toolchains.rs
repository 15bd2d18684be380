//! Toolchains work as people have them: in environments, behind shims, and in newer versions.

use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::{env, fs};

use crate::support::*;

/// `PATH`, with a folder of the workspace before all others.
fn path_starting_with(workspace: &Workspace, folder: &str) -> OsString {
    env::join_paths([workspace.path(folder)].into_iter().chain(tool_folders())).unwrap()
}

fn grade_with_first_on_path(workspace: &Workspace, folder: &str) -> Finished {
    let mut command = workspace.command("grade --json - --cache-dir .cache");
    run_command(command.env("PATH", path_starting_with(workspace, folder)))
}

fn write_script(workspace: &Workspace, name: &str, body: &str) {
    workspace.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(workspace.path(name), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Makes the virtual environment `.venv`, and returns its folder for packages.
fn make_environment(workspace: &Workspace, option: &str) -> String {
    let script = "import glob, sys, venv; venv.main(sys.argv[1:]); print(*glob.glob('.venv/lib/*/site-packages'))";
    let mut python = workspace.command_for("python3");
    let made = run_command(python.args(["-c", script, "--without-pip", option, ".venv"]));
    made.assert_exit(0).stdout.trim().to_owned()
}

#[test]
fn a_virtual_environment_gives_its_packages_and_nothing_else() {
    needs!("python3");
    for (option, is_warm) in [
        ("--symlinks", true),
        ("--copies", true),
        ("--copies", false),
        ("--system-site-packages", false),
    ] {
        let workspace = Workspace::new();
        let packages = make_environment(&workspace, option);
        let install = |operator: &str| {
            let _ = fs::remove_dir_all(workspace.path(format!("{packages}/course")));
            let module = format!("def add(a, b): return a {operator} b");
            workspace.write(format!("{packages}/course/__init__.py"), module);
        };
        // An editable install puts the workspace itself on `sys.path`.
        let root = workspace.path("").display().to_string();
        workspace.write(format!("{packages}/editable.pth"), &root);
        workspace.write("marks.csv", "");
        workspace.write(
            "grader.toml",
            format!("languages.python.warm_start = {is_warm}"),
        );
        let program = format!(
            "import course, sys\nassert (sys._getframe().f_back is not None) == {}
print(course.add(*map(int, input().split())))",
            u8::from(is_warm)
        );
        workspace.submit("mina", "py", program);
        let hidden = [
            ("problem", "problems/sum/hidden/01.out"),
            ("classmate", "submissions/mina/sum.py"),
            ("marks", "marks.csv"),
        ];
        for (author, path) in hidden {
            workspace.submit(author, "py", format!("open('{root}/{path}')"));
        }

        let grade = || grade_with_first_on_path(&workspace, ".venv/bin");
        grade().assert_verdict("mina", "RE", "ModuleNotFoundError");
        install("+");
        let graded = grade();
        graded.assert_verdict("mina", "AC", "");
        for (author, _) in hidden {
            graded.assert_verdict(author, "RE", "the sandbox refused");
        }
        install("-");
        grade().assert_verdict("mina", "WA", "");
    }
}

/// Puts shims for `tools` in `manager/shims`. Like a real shim, each needs a file that is hidden from
/// confined programs.
fn add_shims(workspace: &Workspace, tools: &[&str]) {
    for tool in tools {
        let choice = format!("manager/{tool}-version");
        workspace.write(&choice, which::which(tool).unwrap().to_str().unwrap());
        let body = format!(
            "exec \"$(cat '{}')\" \"$@\"",
            workspace.path(choice).display()
        );
        write_script(workspace, &format!("manager/shims/{tool}"), &body);
    }
}

#[test]
fn a_jdk_behind_a_shim_or_a_link_is_found() {
    needs!("javac", "java");
    let workspace = Workspace::new();
    let source = "class Sum { public static void main(String[] args) {
        java.util.Scanner in = new java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }";
    workspace.submit("mina", "java", source);
    add_shims(&workspace, &["javac", "java"]);
    grade_with_first_on_path(&workspace, "manager/shims").assert_verdict("mina", "AC", "");

    let javac = which::which("javac").unwrap().canonicalize().unwrap();
    symlink(
        javac.ancestors().nth(2).unwrap(),
        workspace.path("manager/current"),
    )
    .unwrap();
    grade_with_first_on_path(&workspace, "manager/current/bin").assert_verdict("mina", "AC", "");

    write_script(
        &workspace,
        "manager/shims/javac",
        "echo No version is set >&2; exit 126",
    );
    grade_with_first_on_path(&workspace, "manager/shims").assert_verdict(
        "mina",
        "JE",
        "does not work: No version is set",
    );
}

#[test]
#[ignore = "needs kotlinc"]
fn kotlin_behind_a_shim_is_found() {
    needs!("kotlinc", "java");
    let workspace = Workspace::new();
    workspace.submit(
        "mina",
        "kt",
        "fun main() = println(readLine()!!.split(' ').map { it.toInt() }.sum())",
    );
    add_shims(&workspace, &["kotlinc", "java"]);
    grade_with_first_on_path(&workspace, "manager/shims").assert_verdict("mina", "AC", "");
}

/// This holds on whichever `gcc` is first on `PATH`.
#[test]
fn old_style_c_and_c23_booleans_are_accepted() {
    needs!("gcc");
    let with = |definitions: &str| c_program_with(definitions, PRINT_SUM);
    let implicit = r#"a; main(b) { scanf("%d %d", &a, &b); printf("%d", add(a, b)); } add(x, y) { return x + y; }"#;
    let table = [
        ("implicit", implicit.to_owned(), "AC", ""),
        (
            "pointers",
            with("int n; char *p = 1; long *q = &n; int f(untyped);"),
            "AC",
            "",
        ),
        (
            "returns",
            with("int f(void) { return; } void g(void) { return 1; }"),
            "AC",
            "",
        ),
        (
            "own-bool",
            with("typedef enum { false, true } bool; int f(); int f(int x) { return x; }"),
            "AC",
            "",
        ),
        ("c23-bool", with("bool seen = true;"), "AC", ""),
        ("undefined", "main() { missing(); }".into(), "CE", ""),
    ];
    let workspace = Workspace::new();
    assert_verdicts(&workspace, "c", &table).assert_printed("undefined reference");
    for flag in ["-Werror", "-pedantic-errors", "-Werror=implicit-int"] {
        workspace.configure(&format!("flags = '{flag}'"));
        workspace
            .grade("submissions/implicit")
            .assert_verdict("implicit", "CE", "");
    }
}

/// The machine's GCC may be an old one, so a script stands in for a compiler that needs the flags.
#[test]
fn lenient_flags_are_given_only_to_a_compiler_that_takes_them() {
    needs!();
    let workspace = Workspace::new();
    let compiler = r#"case "$*" in *--unknown*) echo no such option; exit 1;; *--lenient*) ;; *) ! grep -q old main.x || { echo error: old; exit 1; };; esac"#;
    write_script(&workspace, "bin/cc", compiler);
    workspace.submit("old", "x", format!("{SUM_SCRIPT}# old"));
    workspace.submit("new", "x", SUM_SCRIPT);
    for (flag, verdict) in [("--lenient", "AC"), ("--unknown", "CE"), ("", "CE")] {
        let recipe = "extensions = 'x'\nbuild = 'bin/cc {source}'\nrun = 'sh {folder}/{source}'\nprobe = 'echo ok'";
        workspace.write(
            "grader.toml",
            format!("[languages.x]\n{recipe}\nlenient = '{flag}'"),
        );
        (workspace.grade("--cache-dir .cache"))
            .assert_verdict("old", verdict, "")
            .assert_verdict("new", "AC", "");
    }
}

#[test]
fn a_fallback_is_used_only_where_the_first_toolchain_is_missing() {
    needs!();
    let workspace = Workspace::new();
    let recipe = "[languages.x]\nextensions = 'x'\nrun = 'preferred-tool'\nfallback.run = 'sh {folder}/{source}'";
    workspace
        .write("grader.toml", recipe)
        .submit("mina", "x", SUM_SCRIPT);
    grade_with_first_on_path(&workspace, "bin").assert_verdict("mina", "AC", "");
    write_script(&workspace, "bin/preferred-tool", "echo 0");
    grade_with_first_on_path(&workspace, "bin").assert_verdict("mina", "WA", "got 0");
}

#[test]
fn editing_a_file_deep_in_a_readable_folder_outdates_the_cache() {
    needs!();
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    workspace.write("grader.toml", "[languages.executable]\nreads = ['library']");
    let value = workspace.path("library/package/value");
    workspace.submit(
        "mina",
        "",
        format!("#!/bin/sh\nread value < {value:?}; echo $value"),
    );
    for (content, verdict) in [("44\n", "WA"), ("3\n", "AC")] {
        workspace.write("library/package/value", content);
        workspace
            .grade("--cache-dir cache")
            .assert_verdict("mina", verdict, "");
    }
}

#[test]
fn dotnet_is_asked_for_its_sdk_only_when_csharp_is_graded() {
    needs!("python3", "mcs", "mono");
    let workspace = Workspace::new();
    // This `dotnet` lists no SDK, as when only the runtime is installed.
    let asked = workspace.path("asked");
    write_script(
        &workspace,
        "tools/dotnet",
        &format!("touch '{}'", asked.display()),
    );
    workspace.submit("mina", "py", "print(sum(map(int, input().split())))");
    grade_with_first_on_path(&workspace, "tools").assert_verdict("mina", "AC", "");
    assert!(!asked.exists());

    let program = r#"class Sum { static void Main() {
        var words = System.Console.ReadLine().Split();
        System.Console.WriteLine(long.Parse(words[0]) + long.Parse(words[1]));
    } }"#;
    workspace.submit("theo", "cs", program);
    grade_with_first_on_path(&workspace, "tools").assert_verdict("theo", "AC", "");
    assert!(asked.exists());
}
