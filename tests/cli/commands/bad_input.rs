//! Mistakes in the grader's input. Each message must give the place, the cause and a remedy.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::*;

/// A workspace in which `mina` solves `sum`, which the test will break, and `other` solves a second
/// problem, which must still be graded.
fn two_problems() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("problems/fine/sample/1.in", "1 1")
        .write("problems/fine/sample/1.out", "2");
    workspace.write("submissions/other/fine", SUM_SCRIPT);
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace
}

/// Asserts that `mina` gets a judge error with `reason`, and that `other` is unaffected.
#[track_caller]
fn assert_judge_error(workspace: &Workspace, reason: &str) {
    let graded = workspace.grade("--exit-zero");
    graded
        .assert_verdict("mina", "JE", reason)
        .assert_verdict("other", "AC", "")
        .assert_exit(2);
}

#[test]
fn errors_in_problem_toml_give_the_line_and_a_remedy() {
    needs!();
    let workspace = two_problems();
    for (text, message) in [
        (
            "\ntime_limt = 1",
            "problem.toml:2: unknown key `time_limt`; did you mean `time_limit`?",
        ),
        ("memory = 1", "did you mean `memory_limit`?"),
        ("zzz = 1", "use one of title, aliases"),
        (
            "compare = 'token'",
            "problem.toml:1: unknown value `token`; did you mean `tokens`?",
        ),
        ("title = 'a'\ntitle = 'b'", "problem.toml:2: duplicate key"),
        ("title = \"open", "problem.toml:1: "),
        (
            "time_limit = '2s'",
            "problem.toml:1: expected seconds from 0.001 to 600",
        ),
        ("time_limit = 2000", "expected seconds"),
        ("time_limit = -1", "expected seconds"),
        ("time_limit = nan", "expected seconds"),
        ("memory_limit = 0", "expected MiB"),
        ("output_limit = 1e300", "expected MiB"),
        (
            "compare = 'exact'\nfloat_tolerance = 0.1",
            "problem.toml:2: `float_tolerance` cannot be used",
        ),
        (
            "[generate]\n'../../x' = '1'",
            "problem.toml:2: this cannot be the name of a case",
        ),
        ("[generate]\nx.in = '1'", "without .in"),
        ("[generate]\ntime_limit = 1", "move it above [generate]"),
        ("[generate]\nx = '1'", "there is no generator"),
    ] {
        workspace.configure(text);
        assert_judge_error(&workspace, message);
    }
    workspace.write("problems/sum/problem.toml", b"\ntitle = '\xb0\xa1'");
    assert_judge_error(&workspace, "problem.toml:2: this line is not UTF-8");
}

#[test]
fn errors_in_expected_toml_and_grader_toml_give_the_line() {
    needs!();
    let workspace = two_problems();
    for (text, message) in [
        (
            "\n'mina/sum' = 'TL'",
            "expected.toml:2: unknown verdict `TL`; did you mean `TLE`?",
        ),
        ("'mina/sum' = []", "expected.toml:1: write an entry as"),
        ("[mina]\nsum = 'WA'", "expected.toml:1: write an entry as"),
        ("mina/sum = 'WA'", "expected.toml:1: "),
    ] {
        workspace.write("submissions/expected.toml", text);
        workspace
            .grade("")
            .assert_exit(2)
            .assert_printed(message)
            .assert_verdict("mina", "AC", "");
    }
    for (text, message) in [
        (
            "[language.c]",
            "grader.toml:1: unknown key `language`; did you mean `languages`?",
        ),
        (
            "[languages.pyton]\ntime_factor = 2",
            "did you mean `python`?",
        ),
        (
            "[languages.zzz]\ntime_factor = 2",
            "needs a `run` command; unknown language `zzz`; use one of c,",
        ),
        (
            "[languages.c]\nbuild = 'cc {src}'",
            "grader.toml:2: unknown placeholder `src`",
        ),
        (
            "[languages.c]\ntime_factor = -1",
            "grader.toml:2: expected a factor",
        ),
    ] {
        workspace.write("grader.toml", text);
        workspace
            .run("grade")
            .assert_exit(2)
            .assert_printed(message);
    }
}

#[test]
fn a_broken_problem_is_a_judge_error() {
    needs!("gcc");
    let workspace = two_problems();
    workspace.remove("problems/sum/hidden/01.out");
    assert_judge_error(&workspace, "hidden/01.in has no answer; add");
    workspace.write("problems/sum/reference.c", "int main() { secret_method }");
    assert_judge_error(&workspace, "reference.c: does not compile (reference.c:1:");
    workspace.write("problems/sum/reference.c", c_program("abort();"));
    assert_judge_error(&workspace, "reference.c fails on sample/01: aborted");
    workspace.write("problems/sum/reference.py", "");
    assert_judge_error(&workspace, "are both the reference");
    workspace.remove("problems/sum");
    workspace.configure("");
    assert_judge_error(&workspace, "has no cases");
    workspace.write("problems/sum/sample/1.in.txt", "");
    assert_judge_error(&workspace, "remove .txt from its name");
}

#[test]
fn a_reference_that_contradicts_a_sample_is_a_judge_error() {
    needs!();
    let workspace = two_problems();
    workspace.remove("problems/sum/hidden/01.out");
    workspace.write("problems/sum/reference", SUM_SCRIPT.replace('+', "*"));
    assert_judge_error(
        &workspace,
        "the reference contradicts problems/sum/sample/01.out:1",
    );
}

#[test]
fn misnamed_problem_files_are_reported() {
    needs!();
    let workspace = two_problems();
    for name in ["Hidden/1.in", "secret/1.in", "hidden/input1.txt"] {
        workspace.write(format!("problems/sum/{name}"), "");
        workspace
            .run("grade")
            .assert_exit(0)
            .assert_printed(&format!("{name} is not judged"));
    }
    workspace.write("problems/sum/problem.toml.txt", "");
    assert_judge_error(&workspace, "rename it to problem.toml");
    workspace.configure("");
    workspace.write("problems/sum/checker.pas", "");
    assert_judge_error(&workspace, "checker.pas cannot be run");
}

#[test]
fn a_recipe_that_builds_no_program_is_a_judge_error() {
    needs!("gcc");
    let workspace = two_problems();
    workspace.remove("submissions/mina");
    workspace.submit("mina", "c", c_program(PRINT_SUM));
    workspace.write("grader.toml", "[languages.c]\nbuild = 'gcc {source}'");
    assert_judge_error(&workspace, "does not write the {program}");
    workspace.remove("grader.toml");
    workspace
        .grade("--time-factor 0.01")
        .assert_verdict("mina", "AC", "");
}

#[test]
fn an_output_without_an_input_is_reported() {
    needs!();
    let workspace = two_problems();
    workspace.remove("problems/sum/hidden/01.in");
    workspace
        .run("grade")
        .assert_exit(0)
        .assert_printed("hidden/01.out has no input");
}

#[test]
fn a_missing_or_broken_compiler_is_a_judge_error() {
    needs!();
    let workspace = two_problems();
    workspace.remove("submissions/mina");
    workspace.submit("mina", "cpp", "int main() {}");
    let grade_with_own_path = || {
        run_command(
            workspace
                .command("grade --json -")
                .env("PATH", workspace.path("bin")),
        )
    };
    let graded = grade_with_own_path();
    graded.assert_verdict("mina", "JE", "`g++` was not found on PATH; install g++");
    graded.assert_verdict("other", "AC", "").assert_exit(2);

    workspace.write(
        "bin/g++",
        "#!/bin/sh\necho cannot execute cc1plus >&2; exit 1",
    );
    fs::set_permissions(workspace.path("bin/g++"), PermissionsExt::from_mode(0o755)).unwrap();
    grade_with_own_path().assert_verdict(
        "mina",
        "JE",
        "even a tiny program does not compile (cannot execute cc1plus)",
    );
}

#[test]
fn having_nothing_to_grade_is_an_error() {
    needs!();
    let workspace = Workspace::new();
    workspace
        .run("grade")
        .assert_exit(2)
        .assert_printed("cannot read submissions");
    workspace.write("submissions/mina/README.md", "");
    workspace
        .run("grade --exit-zero")
        .assert_exit(2)
        .assert_printed("nothing to grade in submissions");
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace
        .grade("typo submissions")
        .assert_exit(2)
        .assert_printed("cannot read typo")
        .assert_verdict("mina", "AC", "");
    workspace
        .run("grade --problem sun")
        .assert_exit(2)
        .assert_printed("did you mean `sum`?");
    workspace
        .run("grade --problems nowhere")
        .assert_exit(2)
        .assert_printed("cannot read the problems in nowhere");
    workspace.run("grade --jobs 0").assert_exit(2);
    workspace.run("grade --time-factor nan").assert_exit(2);
}

#[test]
fn a_problem_is_found_by_id_or_title_and_typos_get_a_suggestion() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("title = 'Adding (Easy)'");
    workspace
        .write("mine", SUM_SCRIPT)
        .write("problems/14891/1.in", "");
    for flags in [
        "--problem adding-easy",
        "--problem SUM",
        "--problem sum --problems .",
    ] {
        workspace.run(&format!("grade mine {flags}")).assert_exit(0);
    }
    for (flags, remedy) in [
        ("--problem adding", "did you mean `sum`, Adding (Easy)?"),
        ("--problem 14981", "did you mean `14891`?"),
        ("--problem 14500", "use one of 14891, sum"),
        ("sum", "write --problem sum"),
        ("--problems sum", "or a problem's id with --problem ID"),
        ("--csv absent/grades.csv", "make its folder"),
    ] {
        workspace
            .run(&format!("grade mine {flags}"))
            .assert_exit(2)
            .assert_printed(remedy);
    }
}

#[test]
fn an_unwritable_report_path_is_refused_before_grading() {
    needs!();
    let workspace = two_problems();
    for path in ["no/folder/r.json", "problems"] {
        let finished = workspace.run(&format!("grade --json {path}"));
        finished
            .assert_exit(2)
            .assert_printed("cannot write the report")
            .assert_not_printed("Grading");
    }
    workspace
        .run("grade --json /dev/full")
        .assert_exit(2)
        .assert_printed("No space left");
}

#[test]
fn fifos_link_loops_and_non_utf8_names_do_not_hang_the_grader() {
    use std::os::unix::ffi::OsStrExt;
    needs!("mkfifo");
    let workspace = two_problems();
    run_command(
        workspace
            .command_for("mkfifo")
            .arg("submissions/mina/sum.c"),
    )
    .assert_exit(0);
    symlink("loop", workspace.path("submissions/mina/loop")).unwrap();
    workspace.write("submissions/windows/sum.exe", "MZ");
    workspace.write(
        std::ffi::OsStr::from_bytes(b"submissions/-\xff $(x)/sum"),
        SUM_SCRIPT,
    );
    let graded = workspace.grade("");
    graded
        .assert_exit(1)
        .assert_verdict(r"-\xFF $(x)", "AC", "");
    assert_eq!(graded.json()["skipped"].as_array().unwrap().len(), 3);

    run_command(
        workspace
            .command_for("mkfifo")
            .arg("problems/sum/problem.toml"),
    )
    .assert_exit(0);
    assert_judge_error(&workspace, "not a regular file");
}

#[test]
fn an_unusable_temporary_folder_is_reported() {
    needs!();
    let workspace = two_problems();
    let missing = workspace.path("missing");
    run_command(workspace.command("grade").env("TMPDIR", missing))
        .assert_exit(2)
        .assert_printed("set TMPDIR");
}
