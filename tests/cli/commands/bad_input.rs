//! Mistakes in what the grader is given: each gets its place, its cause and a remedy.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::*;

/// Beside `sum` stands a sound problem, which must still be graded.
fn class() -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("problems/fine/sample/1.in", "1 1")
        .write("problems/fine/sample/1.out", "2");
    workspace.write("submissions/other/fine", SCRIPT);
    workspace.submit("mina", "", SCRIPT);
    workspace
}

#[track_caller]
fn is_judge_error(workspace: &Workspace, reason: &str) {
    let graded = workspace.grade("--exit-zero");
    graded
        .gave("mina", "JE", reason)
        .gave("other", "AC", "")
        .exited(2);
}

#[test]
fn mistakes_in_problem_toml_are_located() {
    needs!();
    let workspace = class();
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
            "problem.toml:2: a tolerance cannot go",
        ),
        (
            "[generate]\n'../../x' = '1'",
            "problem.toml:2: a case is named like",
        ),
        ("[generate]\nx.in = '1'", "without .in"),
        ("[generate]\ntime_limit = 1", "move it above [generate]"),
        ("[generate]\nx = '1'", "there is no generator"),
    ] {
        workspace.configure(text);
        is_judge_error(&workspace, message);
    }
    workspace.write("problems/sum/problem.toml", b"\ntitle = '\xb0\xa1'");
    is_judge_error(&workspace, "problem.toml:2: this line is not UTF-8");
}

#[test]
fn mistakes_in_the_other_toml_files_are_located() {
    needs!();
    let workspace = class();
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
            .exited(2)
            .said(message)
            .gave("mina", "AC", "");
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
        workspace.run("grade").exited(2).said(message);
    }
}

#[test]
fn a_broken_problem_is_never_the_authors_fault() {
    needs!("gcc");
    let workspace = class();
    workspace.remove("problems/sum/hidden/01.out");
    is_judge_error(&workspace, "hidden/01.in has no answer; add");
    workspace.write("problems/sum/reference.c", "int main() { secret_method }");
    is_judge_error(&workspace, "reference.c: does not compile (reference.c:1:");
    workspace.write("problems/sum/reference.c", c("abort();"));
    is_judge_error(&workspace, "reference.c fails on sample/01: aborted");
    workspace.write("problems/sum/reference.py", "");
    is_judge_error(&workspace, "are both the reference");
    workspace.remove("problems/sum");
    workspace.configure("");
    is_judge_error(&workspace, "has no cases");
    workspace.write("problems/sum/sample/1.in.txt", "");
    is_judge_error(&workspace, "remove .txt from its name");
}

#[test]
fn a_reference_that_contradicts_a_sample_is_not_relied_on() {
    needs!();
    let workspace = class();
    workspace.remove("problems/sum/hidden/01.out");
    workspace.write("problems/sum/reference", SCRIPT.replace('+', "*"));
    is_judge_error(
        &workspace,
        "the reference contradicts problems/sum/sample/01.out:1",
    );
}

#[test]
fn files_that_were_meant_to_count_are_not_passed_over() {
    needs!();
    let workspace = class();
    for name in ["Hidden/1.in", "secret/1.in", "hidden/input1.txt"] {
        workspace.write(format!("problems/sum/{name}"), "");
        workspace
            .run("grade")
            .exited(0)
            .said(&format!("{name} is not judged"));
    }
    workspace.write("problems/sum/problem.toml.txt", "");
    is_judge_error(&workspace, "rename it to problem.toml");
    workspace.configure("");
    workspace.write("problems/sum/checker.cs", "");
    is_judge_error(&workspace, "checker.cs cannot be run");
}

#[test]
fn a_recipe_that_builds_nothing_is_not_the_authors_fault() {
    needs!("gcc");
    let workspace = class();
    workspace.remove("submissions/mina");
    workspace.submit("mina", "c", c(ANSWER));
    workspace.write("grader.toml", "[languages.c]\nbuild = 'gcc {source}'");
    is_judge_error(&workspace, "does not write the {program}");
    workspace.remove("grader.toml");
    workspace.grade("--time-factor 0.01").gave("mina", "AC", "");
}

#[test]
fn an_output_without_an_input_is_pointed_out() {
    needs!();
    let workspace = class();
    workspace.remove("problems/sum/hidden/01.in");
    workspace
        .run("grade")
        .exited(0)
        .said("hidden/01.out has no input");
}

#[test]
fn a_missing_or_broken_compiler_is_a_judge_error() {
    needs!();
    let workspace = class();
    workspace.remove("submissions/mina");
    workspace.submit("mina", "cpp", "int main() {}");
    let with_own_path = || {
        finish(
            workspace
                .command("grade --json -")
                .env("PATH", workspace.path("bin")),
        )
    };
    let graded = with_own_path();
    graded.gave("mina", "JE", "`g++` was not found on PATH; install g++");
    graded.gave("other", "AC", "").exited(2);

    workspace.write(
        "bin/g++",
        "#!/bin/sh\necho cannot execute cc1plus >&2; exit 1",
    );
    fs::set_permissions(workspace.path("bin/g++"), PermissionsExt::from_mode(0o755)).unwrap();
    with_own_path().gave(
        "mina",
        "JE",
        "even a tiny program does not build (cannot execute cc1plus)",
    );
}

#[test]
fn having_nothing_to_grade_is_an_error() {
    needs!();
    let workspace = Workspace::new();
    workspace
        .run("grade")
        .exited(2)
        .said("cannot read submissions");
    workspace.write("submissions/mina/README.md", "");
    workspace
        .run("grade --exit-zero")
        .exited(2)
        .said("nothing to grade in submissions");
    workspace.submit("mina", "", SCRIPT);
    workspace
        .grade("typo submissions")
        .exited(2)
        .said("cannot read typo")
        .gave("mina", "AC", "");
    workspace
        .run("grade --problem sun")
        .exited(2)
        .said("did you mean `sum`?");
    workspace
        .run("grade --problems nowhere")
        .exited(2)
        .said("cannot read the problems in nowhere");
    workspace.run("grade --jobs 0").exited(2);
    workspace.run("grade --time-factor nan").exited(2);
}

#[test]
fn a_problem_is_found_as_people_name_it_or_the_slip_is_told() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("title = 'Adding (Easy)'");
    workspace
        .write("mine", SCRIPT)
        .write("problems/14891/1.in", "");
    for flags in [
        "--problem adding-easy",
        "--problem SUM",
        "--problem sum --problems .",
    ] {
        workspace.run(&format!("grade mine {flags}")).exited(0);
    }
    for (flags, remedy) in [
        ("--problem adding", "did you mean `sum`, Adding (Easy)?"),
        ("--problem 14981", "did you mean `14891`?"),
        ("--problem 14500", "use one of 14891, sum"),
        ("sum", "write --problem sum"),
        ("--problems sum", "not --problem ID"),
        ("--csv absent/grades.csv", "make its folder"),
    ] {
        workspace
            .run(&format!("grade mine {flags}"))
            .exited(2)
            .said(remedy);
    }
}

#[test]
fn a_report_path_that_cannot_be_written_is_refused_first() {
    needs!();
    let workspace = class();
    for path in ["no/folder/r.json", "problems"] {
        let finished = workspace.run(&format!("grade --json {path}"));
        finished
            .exited(2)
            .said("cannot write the report")
            .never_said("Grading");
    }
    workspace
        .run("grade --json /dev/full")
        .exited(2)
        .said("No space left");
}

#[test]
fn odd_files_are_named_and_nothing_hangs() {
    use std::os::unix::ffi::OsStrExt;
    needs!("mkfifo");
    let workspace = class();
    finish(
        workspace
            .command_for("mkfifo")
            .arg("submissions/mina/sum.c"),
    )
    .exited(0);
    symlink("loop", workspace.path("submissions/mina/loop")).unwrap();
    workspace.write("submissions/windows/sum.exe", "MZ");
    workspace.write(
        std::ffi::OsStr::from_bytes(b"submissions/-\xff $(x)/sum"),
        SCRIPT,
    );
    let graded = workspace.grade("");
    graded.exited(1).gave(r"-\xFF $(x)", "AC", "");
    assert_eq!(graded.json()["skipped"].as_array().unwrap().len(), 3);

    finish(
        workspace
            .command_for("mkfifo")
            .arg("problems/sum/problem.toml"),
    )
    .exited(0);
    is_judge_error(&workspace, "not a regular file");
}

#[test]
fn an_unusable_temporary_folder_is_named() {
    needs!();
    let workspace = class();
    let missing = workspace.path("missing");
    finish(workspace.command("grade").env("TMPDIR", missing))
        .exited(2)
        .said("set TMPDIR");
}
