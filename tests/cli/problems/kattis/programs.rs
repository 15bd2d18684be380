//! A package's programs: their scripts, their working folders, and the files that join them.

use super::{CURRENT_FORMAT, package};
use crate::support::*;

const SUM_CHECKER: &str = r#"#include <stdio.h>
int main(int count, char **paths) {
    int want, got;
    return fscanf(fopen(paths[2], "r"), "%d", &want) == 1 && scanf("%d", &got) == 1 && got == want ? 42 : 43;
}"#;

#[test]
fn validators_may_have_build_and_run_scripts() {
    needs!("gcc", "python3");
    let workspace = package(CURRENT_FORMAT);
    let answer = workspace.path("problems/sum/data/secret/2.ans");
    // Each script fails if it can read the problem's folder.
    let confined = format!("cat {} && exit 1", answer.display());
    let build = format!(
        "{confined}\ncc -o check check.c\necho \"{confined}; cat | $PWD/check \\\"\\$@\\\"\" > run\nchmod +x run"
    );
    workspace.write_problem_files(&[
        ("output_validator/check.c", SUM_CHECKER),
        ("output_validator/build", &build),
        (
            "input_validators/small/build",
            "#!/bin/sh\ncp \"$(command -v cat)\" cat",
        ),
        (
            "input_validators/small/run",
            "#!/bin/sh\n./cat | python3 limit.py",
        ),
        (
            "input_validators/small/limit.py",
            "exit(42 if int(input().split()[0]) < 2 else 43)",
        ),
        ("submissions/accepted/right", SUM_SCRIPT),
    ]);
    workspace.submit("wrong", "", failing_on("2"));
    // The second run has a new build folder, whose path `run` must name.
    for author in ["first", "second"] {
        workspace.submit(author, "", format!("{SUM_SCRIPT}# {author}"));
        workspace
            .grade("--cache-dir cache")
            .assert_verdict(author, "AC", "")
            .assert_verdict("wrong", "WA", "");
    }
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("secret/2.in is rejected by small")
        .assert_not_printed("sample/1.in is rejected");

    for (build, reason) in [
        (
            "echo no compiler >&2; exit 1",
            "`build` script fails: no compiler",
        ),
        ("true", "makes no file called `run`"),
    ] {
        workspace.write_problem_files(&[("output_validator/build", build)]);
        let graded = workspace.grade("--cache-dir cache");
        graded.assert_verdict("first", "JE", reason);
    }
}

#[test]
fn a_submission_finds_its_own_the_included_and_the_case_files() {
    needs!("python3");
    let workspace = package(CURRENT_FORMAT);
    let lists_files = "import os
print(*sorted(os.path.join(top, name)[2:] for top, _, names in os.walk('.') for name in names))
print(open('table.bin', 'rb').read().hex())";
    workspace.write(
        "problems/sum/include/default/table.bin",
        b"\xff\xfe\x00\x80",
    );
    workspace.write_problem_files(&[
        ("data/sample/1.ans", "sum.py table.bin fffe0080"),
        ("data/secret/2.files/table.bin", "A"),
        ("data/secret/2.files/more/3.in", ""),
        ("data/secret/2.ans", "more/3.in sum.py table.bin 41"),
    ]);
    workspace.submit("mina", "py", lists_files);
    let grade = || workspace.grade("--cache-dir cache");
    grade().assert_exit(0).assert_not_printed("not judged");

    for (file, content, case) in [
        ("data/secret/2.files/table.bin", "B", "secret/2"),
        ("include/default/table.bin", "C", "sample/1"),
    ] {
        workspace.write_problem_files(&[(file, content)]);
        let submission = grade()
            .assert_verdict("mina", "WA", "")
            .submission_by("mina");
        assert_eq!(submission["case"], case);
    }
}

#[test]
fn validators_find_the_files_that_the_format_gives_them() {
    needs!("python3");
    let workspace = package(CURRENT_FORMAT);
    let reads_source = "import glob, sys
is_right = sys.stdin.read().split() == open(sys.argv[2]).read().split()
exit(42 if is_right and all('eval' not in open(name).read() for name in glob.glob('*.py')) else 43) # eval";
    workspace.write_problem_files(&[
        ("output_validator/check.py", reads_source),
        (
            "input_validators/v/__main__.py",
            "import os\nexit(43 if os.path.exists('extra.txt') else int(open('code.txt').read()))",
        ),
        ("input_validators/v/main.py", "exit(1)"),
        ("input_validators/v/code.txt", "42"),
        ("data/secret/2.files/extra.txt", ""),
        (
            "submissions/accepted/table/src/solve.py",
            "print(open('zero.txt').read() + input()[0])",
        ),
        ("submissions/accepted/table/zero.txt", " "),
    ]);
    workspace.submit("plain", "py", "print(input()[0])");
    workspace.submit("evaluates", "py", "print(eval(input()[0]))");
    workspace
        .grade("")
        .assert_verdict("plain", "AC", "")
        .assert_verdict("evaluates", "WA", "");
    workspace
        .run("verify")
        .assert_printed("secret/2.in is rejected by v")
        .assert_not_printed("sample/1.in is rejected");
    workspace.remove("problems/sum/data/secret/2.files");
    workspace.run("verify").assert_exit(0);
    workspace.write_problem_files(&[("data/secret/2.files/code.txt", "")]);
    let verified = workspace.run("verify");
    verified
        .assert_exit(2)
        .assert_printed("would have the same name");
}

#[test]
fn only_the_exact_name_makes_an_included_file_a_driver() {
    needs!("python3");
    for (name, verdict) in [
        ("main.py", "AC"),
        ("_main_.py", "AC"),
        ("__main__.py", "WA"),
    ] {
        let workspace = package(CURRENT_FORMAT);
        workspace.write(
            format!("problems/sum/include/python3/{name}"),
            "print('driver')",
        );
        workspace.submit("mina", "py", "print(input()[0])");
        workspace.grade("").assert_verdict("mina", verdict, "");
    }
}

#[test]
fn a_stray_file_beside_a_validator_is_a_warning_but_an_unknown_language_is_not() {
    needs!();
    let workspace = package("validation: custom");
    workspace.write_problem_files(&[
        ("output_validators/check", "#!/bin/sh\nexit 42"),
        ("output_validators/Makefile", "all:"),
        ("output_validators/notes/plan.pdf", ""),
        ("output_validators/a.out", "\x7fELF"),
    ]);
    workspace.submit("mina", "", SUM_SCRIPT);
    let graded = workspace.grade("");
    for name in ["Makefile", "notes", "a.out"] {
        graded.assert_printed(&format!("{name} is not a validator program"));
    }
    graded.assert_verdict("mina", "AC", "");
    workspace.write_problem_files(&[("output_validators/second.a68", "")]);
    let graded = workspace.grade("");
    graded.assert_verdict("mina", "JE", "second.a68 cannot be run");
}

#[test]
fn checktestdata_is_run_as_a_program_or_as_a_python_package() {
    needs!("python3");
    let workspace = package(CURRENT_FORMAT);
    workspace.write_problem_files(&[
        ("input_validators/one.ctd", "1 0\n"),
        (
            "data/sample/test_group.yaml",
            "input_validator_args: [unwanted]",
        ),
        ("submissions/accepted/right", SUM_SCRIPT),
    ]);
    // This stand-in has the real one's command line and exit codes, and accepts one fixed text.
    let stand_in =
        "import sys\n_, grammar = sys.argv\nsys.exit(open(grammar).read() != sys.stdin.read())";
    workspace.write("library/checktestdata/__init__.py", "");
    workspace.write("library/checktestdata/__main__.py", stand_in);
    let mut command = workspace.command("verify");
    run_command(command.env("PYTHONPATH", workspace.path("library")))
        .assert_exit(1)
        .assert_printed("secret/2.in is rejected by one.ctd")
        .assert_not_printed("sample/1.in is rejected");

    workspace.write(
        "grader.toml",
        "[languages.checktestdata]\nrun = \"cmp {folder}/{source}\"",
    );
    workspace
        .run("verify")
        .assert_printed("secret/2.in is rejected by one.ctd")
        .assert_not_printed("sample/1.in is rejected");

    let absent =
        "[languages.checktestdata]\nrun = \"absent\"\n[languages.python]\nbuild = \"absent\"";
    workspace.write("grader.toml", absent);
    workspace
        .run("verify")
        .assert_exit(0)
        .assert_printed("one.ctd was not run: checktestdata is not installed");
}
