//! ICPC and Kattis packages.

mod passes;
mod programs;
mod settings;
mod validator_tests;

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::*;

/// The line of `problem.yaml` that selects the current format instead of the legacy one.
const CURRENT_FORMAT: &str = "problem_format_version: 2025-09\n";

/// A workspace in which `sum` is a Kattis package with the cases `sample/1` and `secret/2`.
fn package(manifest: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems/sum");
    workspace.write_problem_files(&[("problem.yaml", manifest), (".timelimit", "1\n")]);
    add_cases(&workspace, &[("sample/1", 1), ("secret/2", 2)]);
    workspace
}

/// For each `(name, number)`, adds a case that asks for `number + 0`.
fn add_cases(workspace: &Workspace, cases: &[(&str, u32)]) {
    for (name, number) in cases {
        workspace.write(
            format!("problems/sum/data/{name}.in"),
            format!("{number} 0\n"),
        );
        workspace.write(
            format!("problems/sum/data/{name}.ans"),
            format!("{number}\n"),
        );
    }
}

#[test]
fn the_default_output_validator_follows_the_specification() {
    needs!();
    // Each row has one verdict for each entry of `flags`.
    let outputs = [
        ("same", r"Yes 100\n", "AC AC AC AC AC"),
        ("case", r"yES 100\n", "AC WA AC AC AC"),
        ("spaces", r"Yes\n 100", "AC AC WA AC AC"),
        ("trailing", r"Yes 100\n\n", "AC AC WA AC AC"),
        ("form", r"Yes 1e2\n", "WA WA WA AC AC"),
        ("near", r"Yes 100.5\n", "WA WA WA WA AC"),
        ("nan", r"Yes nan\n", "WA WA WA WA WA"),
        ("more", r"Yes 100 0\n", "WA WA WA WA WA"),
    ];
    let flags = [
        "",
        "case_sensitive",
        "space_change_sensitive",
        "float_absolute_tolerance 0.01",
        "float_relative_tolerance 1e-2",
    ];
    for (index, flags) in flags.into_iter().enumerate() {
        let workspace = package(&format!("validator_flags: {flags}"));
        workspace.write_problem_files(&[
            ("data/sample/1.ans", "Yes 100\n"),
            ("data/secret/2.ans", "Yes 100\n"),
        ]);
        for (author, output, _) in outputs {
            workspace.submit(author, "", format!("#!/bin/sh\nprintf '{output}'"));
        }
        let graded = workspace.grade("");
        for (author, _, verdicts) in outputs {
            graded.assert_verdict(author, verdicts.split(' ').nth(index).unwrap(), "");
        }
    }
}

#[test]
fn validators_get_the_arguments_of_their_group_or_case() {
    needs!();
    let validator = "#!/bin/sh\nread want < $2; read got; shift 3; [ \"$got\" = \"$want $*\" ] && exit 42; exit 43";
    let legacy = package("validation: custom\nvalidator_flags: all");
    legacy.write_problem_files(&[
        ("output_validators/v/check", validator),
        ("data/secret/testdata.yaml", "output_validator_flags: more"),
    ]);
    legacy.submit(
        "mina",
        "",
        "#!/bin/sh\nread a b; [ $a = 1 ] && echo 1 all || echo 2 all more",
    );
    legacy.grade("").assert_exit(0);

    let current = package(CURRENT_FORMAT);
    current.write_problem_files(&[
        ("output_validator/check", validator),
        (
            "data/sample/test_group.yaml",
            "args: [x, 5]\noutput_validator_args: [x, 5]",
        ),
        (
            "data/secret/2.yaml",
            "args: [z]\noutput_validator_args: [z]\ninput_validator_args: {strict: [no-two]}",
        ),
        (
            "input_validators/strict.sh",
            "#!/bin/sh\n[ \"$1\" = no-two ] || exit 42",
        ),
        ("input_validators/grammar.viva", "<a b>;"),
    ]);
    current.submit("mina", "", "#!/bin/sh\nread a b; echo $a $*");
    current.grade("").assert_exit(0);
    current
        .run("verify")
        .assert_exit(1)
        .assert_printed("secret/2.in is rejected by strict.sh")
        .assert_printed("grammar.viva was not run: VIVA is not supported");
}

#[test]
fn legacy_groups_give_the_verdict_and_the_score() {
    needs!();
    let workspace = package("type: scoring");
    workspace.remove("problems/sum/data/secret");
    add_cases(
        &workspace,
        &[("secret/a/1", 10), ("secret/b/9", 20), ("secret/b/10", 21)],
    );
    for extension in ["in", "ans"] {
        symlink(
            format!("../a/1.{extension}"),
            workspace.path(format!("problems/sum/data/secret/b/0.{extension}")),
        )
        .unwrap();
    }
    workspace.write_problem_files(&[
        (
            "data/testdata.yaml",
            "on_reject: continue\ngrader_flags: ignore_sample",
        ),
        (
            "data/secret/testdata.yaml",
            "grader_flags: first_error accept_if_any_accepted",
        ),
        (
            "data/secret/a/testdata.yaml",
            "on_reject: break\naccept_score: 40\ngrader_flags: min",
        ),
        (
            "data/secret/b/testdata.yaml",
            "on_reject: break\naccept_score: 60\ngrader_flags: min",
        ),
        ("submissions/accepted/right", SUM_SCRIPT),
        ("submissions/partially_accepted/half", &failing_on("20")),
        ("submissions/wrong_answer/none", &failing_on("10")),
    ]);
    let table = [
        ("sample", "1", "AC", 100.0),
        ("half", "20", "AC", 40.0),
        ("none", "10", "WA", 0.0),
    ];
    for (author, failing_input, ..) in table {
        workspace.submit(author, "", failing_on(failing_input));
    }
    let graded = workspace.grade("");
    for (author, _, verdict, score) in table {
        let submission = graded
            .assert_verdict(author, verdict, "")
            .submission_by(author);
        assert_eq!(
            (&submission["score"], &submission["max_score"]),
            (&json!(score), &json!(100.0))
        );
    }
    assert_eq!(
        graded.submission_by("sample")["cases"][3]["name"],
        "secret/b/10"
    );
    workspace
        .run("verify")
        .assert_exit(0)
        .assert_not_printed("same input");
    workspace.write_problem_files(&[("submissions/partially_accepted/half", SUM_SCRIPT)]);
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("expected less than the full score");
}

#[test]
fn current_groups_are_scored_and_solutions_must_match_submissions_yaml() {
    needs!();
    let workspace = package(&format!("{CURRENT_FORMAT}type: [scoring]"));
    workspace.remove("problems/sum/data/secret");
    add_cases(
        &workspace,
        &[
            ("secret/a/1", 10),
            ("secret/b/1", 20),
            ("secret/b/deep/2", 21),
        ],
    );
    let expectations = "'*/{half,other}':\n  score: [60, 70]\n  secret/a: {permitted: [AC], score: 30}\n  secret/*/deep: {required: [WA]}";
    workspace.write_problem_files(&[
        ("data/secret/a/test_group.yaml", "max_score: 30"),
        (
            "data/secret/b/test_group.yaml",
            "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a",
        ),
        ("submissions/submissions.yaml", expectations),
        ("submissions/accepted/right", SUM_SCRIPT),
        ("submissions/rejected/half", &failing_on("21")),
        (
            "submissions/odd/crash",
            "#!/bin/sh\n# @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR\nexit 1",
        ),
    ]);
    workspace.submit("blocked", "", failing_on("10"));
    assert_eq!(
        workspace
            .grade("")
            .assert_verdict("blocked", "WA", "")
            .submission_by("blocked")["score"],
        0.0
    );
    workspace
        .run("verify")
        .assert_exit(0)
        .assert_printed(" 65 ")
        .assert_not_printed("not run");
    workspace.write_problem_files(&[("submissions/rejected/half", &failing_on("20"))]);
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("rejected/half gets WA on secret/b/1");
    workspace.write_problem_files(&[("data/secret/a/test_group.yaml", "max_score: 150")]);
    workspace
        .run("verify")
        .assert_exit(2)
        .assert_printed("above its maximum of 100");
}

#[test]
fn the_time_limit_is_stated_or_inferred_and_has_no_allowance() {
    needs!("gcc");
    let workspace = package("limits: {time_multiplier: 10}");
    workspace.write_problem_files(&[(
        "submissions/accepted/slow.c",
        &c_program(&format!("burn(0.12); {PRINT_SUM}")),
    )]);
    workspace.run("verify").assert_printed("time limit 1 s\n");
    workspace.write_problem_files(&[("domjudge-problem.ini", "name=Sum\r\ntimelimit='2.5'\r\n")]);
    workspace.run("verify").assert_printed("time limit 2.5 s\n");
    for name in [".timelimit", "domjudge-problem.ini"] {
        workspace.remove(&format!("problems/sum/{name}"));
    }
    workspace
        .run("verify")
        .assert_exit(0)
        .assert_printed("time limit 2 s, inferred");

    workspace.write_problem_files(&[(
        "problem.yaml",
        &format!("{CURRENT_FORMAT}limits: {{time_resolution: 0.4}}"),
    )]);
    workspace.write("grader.toml", "[languages.c]\ntime_extra = 5");
    workspace.submit("mina", "c", c_program("for (;;);"));
    workspace
        .grade("")
        .assert_verdict("mina", "TLE", "more than 0.4 s");
    workspace.remove("problems/sum/submissions");
    workspace
        .grade("")
        .assert_verdict("mina", "JE", "states no time limit");
}

#[test]
fn the_finest_time_resolution_still_gives_a_limit() {
    needs!();
    let limits = "limits: {time_resolution: 1e-320, time_multipliers: {ac_to_time_limit: 1000}}";
    let workspace = package(&format!("{CURRENT_FORMAT}{limits}"));
    workspace.remove("problems/sum/.timelimit");
    workspace.write_problem_files(&[("submissions/accepted/sum", SUM_SCRIPT)]);
    workspace
        .run("verify")
        .assert_exit(0)
        .assert_printed("s, inferred");
}

#[test]
fn included_files_are_added_and_may_define_main() {
    needs!("gcc", "python3");
    let workspace = package("limits: {code: 1}");
    workspace.write_problem_files(&[
        (
            "include/c/driver.c",
            &c_program_with(
                &format!("#include \"add.h\"\n//{}", "-".repeat(2000)),
                r#"printf("%d", add(a, b));"#,
            ),
        ),
        ("include/c/add.h", "int add(int, int);"),
        (
            "include/python3/helper.py",
            "def read(): return map(int, input().split())",
        ),
    ]);
    workspace.submit(
        "c",
        "c",
        "#include \"add.h\"\nint add(int a, int b) { return a + b; }",
    );
    workspace.submit("python", "py", "import helper\nprint(sum(helper.read()))");
    workspace.submit("long", "py", "#".repeat(2000));
    workspace
        .grade("")
        .assert_verdict("c", "AC", "")
        .assert_verdict("python", "AC", "")
        .assert_verdict("long", "CE", "larger than this problem's limit of 1 KiB");
}

#[test]
fn unsupported_features_are_refused_by_name() {
    needs!();
    for (file, content, reason) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: submit-answer",
            "`submit-answer` is not supported",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2099-01",
            "format version `2099-01`",
        ),
        (
            "problem.yaml",
            "constants: {n: {tex: 5}}",
            "`n` must be a number, a string, or a map",
        ),
        (
            "problem.yaml",
            "languages: [c++]",
            "but `c++` is not a known code",
        ),
        (
            "problem.yaml",
            "validator_flags: ignore_order",
            "no flag `ignore_order`",
        ),
        (
            "problem.yaml",
            "validation: custom",
            "needs an output validator",
        ),
        (
            "problem.yaml",
            "limits: {memory: lots}",
            "`memory` must be a number",
        ),
        ("problem.yaml", "name: a\n  b: [", "problem.yaml: "),
        (
            "domjudge-problem.ini",
            "special_compare=float",
            "`special_compare` is not supported",
        ),
        (
            "data/testdata.yaml",
            "grading: custom",
            "a custom grader is not supported",
        ),
        ("data/secret/2.files", "", "2.files is not a folder"),
    ] {
        let workspace = package("");
        workspace.write_problem_files(&[(file, content)]);
        workspace.submit("mina", "", SUM_SCRIPT);
        workspace
            .grade("")
            .assert_exit(2)
            .assert_verdict("mina", "JE", reason);
    }
}

#[test]
fn no_time_limit_is_inferred_from_a_too_slow_solutions_samples() {
    needs!();
    let workspace = package(CURRENT_FORMAT);
    workspace.remove("problems/sum/.timelimit");
    let rule = "time_limit_exceeded/slow: {sample: {permitted: [AC]}}";
    workspace.write_problem_files(&[
        ("submissions/time_limit_exceeded/slow", SUM_SCRIPT),
        ("submissions/submissions.yaml", rule),
    ]);
    workspace.submit("mina", "", SUM_SCRIPT);
    let graded = workspace.grade("");
    graded.assert_verdict("mina", "JE", "no accepted solution");
}
