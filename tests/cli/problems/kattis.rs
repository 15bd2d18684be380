//! ICPC and Kattis packages.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::*;

const CURRENT: &str = "problem_format_version: 2025-09\n";

/// `sum` as a package, with the cases `sample/1` and `secret/2`.
fn package(manifest: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems/sum");
    put(
        &workspace,
        &[("problem.yaml", manifest), (".timelimit", "1\n")],
    );
    add_cases(&workspace, &[("sample/1", 1), ("secret/2", 2)]);
    workspace
}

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
fn the_default_validator_is_followed_to_the_letter() {
    needs!();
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
        put(
            &workspace,
            &[
                ("data/sample/1.ans", "Yes 100\n"),
                ("data/secret/2.ans", "Yes 100\n"),
            ],
        );
        for (author, output, _) in outputs {
            workspace.submit(author, "", format!("#!/bin/sh\nprintf '{output}'"));
        }
        let graded = workspace.grade("");
        for (author, _, verdicts) in outputs {
            graded.gave(author, verdicts.split(' ').nth(index).unwrap(), "");
        }
    }
}

#[test]
fn validators_get_the_arguments_of_their_group_or_case() {
    needs!();
    let validator = "#!/bin/sh\nread want < $2; read got; shift 3; [ \"$got\" = \"$want $*\" ] && exit 42; exit 43";
    let legacy = package("validation: custom\nvalidator_flags: all");
    put(
        &legacy,
        &[
            ("output_validators/v/check", validator),
            ("data/secret/testdata.yaml", "output_validator_flags: more"),
        ],
    );
    legacy.submit(
        "mina",
        "",
        "#!/bin/sh\nread a b; [ $a = 1 ] && echo 1 all || echo 2 all more",
    );
    legacy.grade("").exited(0);

    let current = package(CURRENT);
    put(
        &current,
        &[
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
            ("input_validators/grammar.ctd", "INT(0, 9) EOF"),
        ],
    );
    current.submit("mina", "", "#!/bin/sh\nread a b; echo $a $*");
    current.grade("").exited(0);
    current
        .run("verify")
        .exited(1)
        .said("secret/2.in is rejected by strict.sh")
        .said("grammar.ctd was not run");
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
    for ending in ["in", "ans"] {
        symlink(
            format!("../a/1.{ending}"),
            workspace.path(format!("problems/sum/data/secret/b/0.{ending}")),
        )
        .unwrap();
    }
    put(
        &workspace,
        &[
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
            ("submissions/accepted/right", SCRIPT),
            ("submissions/partially_accepted/half", &failing_on("20")),
            ("submissions/wrong_answer/none", &failing_on("10")),
        ],
    );
    let table = [
        ("sample", "1", "AC", 100.0),
        ("half", "20", "AC", 40.0),
        ("none", "10", "WA", 0.0),
    ];
    table
        .iter()
        .for_each(|it| workspace.submit(it.0, "", failing_on(it.1)));
    let graded = workspace.grade("");
    for (author, _, verdict, score) in table {
        let it = graded.gave(author, verdict, "").by(author);
        assert_eq!(
            (&it["score"], &it["max_score"]),
            (&json!(score), &json!(100.0))
        );
    }
    assert_eq!(graded.by("sample")["cases"][3]["name"], "secret/b/10");
    workspace.run("verify").exited(0).never_said("same input");
    put(
        &workspace,
        &[("submissions/partially_accepted/half", SCRIPT)],
    );
    workspace
        .run("verify")
        .exited(1)
        .said("expected less than the full score");
}

#[test]
fn current_groups_score_and_solutions_are_held_to_submissions_yaml() {
    needs!();
    let workspace = package(&format!("{CURRENT}type: [scoring]"));
    workspace.remove("problems/sum/data/secret");
    add_cases(
        &workspace,
        &[
            ("secret/a/1", 10),
            ("secret/b/1", 20),
            ("secret/b/deep/2", 21),
        ],
    );
    let claims = "'*/{half,other}':\n  score: [60, 70]\n  secret/a: {permitted: [AC], score: 30}\n  secret/*/deep: {required: [WA]}";
    put(
        &workspace,
        &[
            ("data/secret/a/test_group.yaml", "max_score: 30"),
            (
                "data/secret/b/test_group.yaml",
                "max_score: 70\nscore_aggregation: sum\nrequire_pass: secret/a",
            ),
            ("submissions/submissions.yaml", claims),
            ("submissions/accepted/right", SCRIPT),
            ("submissions/rejected/half", &failing_on("21")),
            (
                "submissions/odd/crash",
                "#!/bin/sh\n# @EXPECTED_RESULTS@: TIMELIMIT, RUN-ERROR\nexit 1",
            ),
        ],
    );
    workspace.submit("blocked", "", failing_on("10"));
    assert_eq!(
        workspace.grade("").gave("blocked", "WA", "").by("blocked")["score"],
        0.0
    );
    workspace
        .run("verify")
        .exited(0)
        .said(" 65 ")
        .never_said("not run");
    put(
        &workspace,
        &[("submissions/rejected/half", &failing_on("20"))],
    );
    workspace
        .run("verify")
        .exited(1)
        .said("rejected/half gets WA on secret/b/1");
    put(
        &workspace,
        &[("data/secret/a/test_group.yaml", "max_score: 150")],
    );
    workspace
        .run("verify")
        .exited(2)
        .said("above its maximum of 100");
}

#[test]
fn the_time_limit_is_stated_or_inferred_and_has_no_allowance() {
    needs!("gcc");
    let workspace = package("limits: {time_multiplier: 10}");
    put(
        &workspace,
        &[(
            "submissions/accepted/slow.c",
            &c(&format!("burn(0.12); {ANSWER}")),
        )],
    );
    workspace.run("verify").said("time limit 1 s\n");
    put(
        &workspace,
        &[("domjudge-problem.ini", "name=Sum\r\ntimelimit='2.5'\r\n")],
    );
    workspace.run("verify").said("time limit 2.5 s\n");
    for name in [".timelimit", "domjudge-problem.ini"] {
        workspace.remove(&format!("problems/sum/{name}"));
    }
    workspace
        .run("verify")
        .exited(0)
        .said("time limit 2 s, inferred");

    put(
        &workspace,
        &[(
            "problem.yaml",
            &format!("{CURRENT}limits: {{time_resolution: 0.4}}"),
        )],
    );
    workspace.write("grader.toml", "[languages.c]\ntime_extra = 5");
    workspace.submit("mina", "c", c("for (;;);"));
    workspace.grade("").gave("mina", "TLE", "more than 0.4 s");
    workspace.remove("problems/sum/submissions");
    workspace
        .grade("")
        .gave("mina", "JE", "states no time limit");
}

#[test]
fn the_finest_time_resolution_still_gives_a_limit() {
    needs!();
    let limits = "limits: {time_resolution: 1e-320, time_multipliers: {ac_to_time_limit: 1000}}";
    let workspace = package(&format!("{CURRENT}{limits}"));
    workspace.remove("problems/sum/.timelimit");
    put(&workspace, &[("submissions/accepted/sum", SCRIPT)]);
    workspace.run("verify").exited(0).said("s, inferred");
}

#[test]
fn included_files_are_added_and_may_hold_the_main() {
    needs!("gcc", "python3");
    let workspace = package("limits: {code: 1}");
    put(
        &workspace,
        &[
            (
                "include/c/driver.c",
                &c_with(
                    &format!("#include \"add.h\"\n//{}", "-".repeat(2000)),
                    r#"printf("%d", add(a, b));"#,
                ),
            ),
            ("include/c/add.h", "int add(int, int);"),
            (
                "include/python3/helper.py",
                "def read(): return map(int, input().split())",
            ),
        ],
    );
    workspace.submit(
        "c",
        "c",
        "#include \"add.h\"\nint add(int a, int b) { return a + b; }",
    );
    workspace.submit("python", "py", "import helper\nprint(sum(helper.read()))");
    workspace.submit("long", "py", "#".repeat(2000));
    workspace
        .grade("")
        .gave("c", "AC", "")
        .gave("python", "AC", "")
        .gave("long", "CE", "larger than 1 KiB");
}

#[test]
fn what_is_not_supported_is_refused_by_name() {
    needs!();
    for (file, content, named) in [
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: multi-pass",
            "`multi-pass` is not supported",
        ),
        (
            "problem.yaml",
            "problem_format_version: 2099-01",
            "format version `2099-01`",
        ),
        (
            "problem.yaml",
            "constants: {n: 5}",
            "`constants` is not supported",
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
        ("include/default/table.txt", "", "included files of data"),
        (
            "data/testdata.yaml",
            "grading: custom",
            "a custom grader is not supported",
        ),
        (
            "data/secret/2.files/x",
            "",
            "working folder are not supported",
        ),
    ] {
        let workspace = package("");
        put(&workspace, &[(file, content)]);
        workspace.submit("mina", "", SCRIPT);
        workspace.grade("").exited(2).gave("mina", "JE", named);
    }
}
