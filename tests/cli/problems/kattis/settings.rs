//! The settings of a package: constants, languages, arguments, names and `submissions.yaml`.

use super::{CURRENT_FORMAT, add_cases, package};
use crate::support::*;

#[test]
fn constants_are_filled_in_everywhere_but_in_data_and_students_work() {
    needs!();
    let manifest =
        |n: &str| format!("{CURRENT_FORMAT}constants: {{n: {n}, ok: {{value: 42, word: yes}}}}");
    let workspace = package(&manifest("010"));
    let prints =
        |word: &str| format!("#!/bin/sh\nread line; read n < n.txt; echo $line $1 $n '{word}'");
    let validator =
        "#!/bin/sh\nread got; [ \"$got\" = '{{'n'}} 010 010 {{ok.word}}' ] && exit {{ok}}; exit 43";
    workspace.remove("problems/sum/data/sample");
    workspace.write_problem_files(&[
        ("data/secret/2.in", "{{n}}\n"),
        ("data/secret/2.ans", "{{n}} 010 010 yes\n"),
        ("data/secret/test_group.yaml", "args: [{{n}}]"),
        ("include/default/n.txt", "{{n}}\n"),
        ("input_validators/any", "#!/bin/sh\nexit {{ok.value}}"),
        ("output_validator/check", validator),
        ("submissions/accepted/right", &prints("{{ok.word}}")),
        ("statement/problem.en.md", "At most {{n}} cats."),
    ]);
    workspace.run("verify").assert_exit(0);
    workspace.submit("plain", "", prints("yes"));
    workspace.submit("curious", "", prints("{{ok.word}}"));
    workspace
        .grade("--cache-dir cache --html report.html")
        .assert_verdict("plain", "AC", "")
        .assert_verdict("curious", "WA", "");
    assert!(workspace.read("report.html").contains("At most 010 cats."));
    workspace.write_problem_files(&[("problem.yaml", &manifest("11"))]);
    let graded = workspace.grade("--cache-dir cache");
    graded.assert_verdict("plain", "WA", "");
}

#[test]
fn only_the_listed_languages_are_accepted() {
    needs!("python3");
    let workspace = package(&format!("{CURRENT_FORMAT}languages: [python3, snobol]"));
    workspace.submit("listed", "py", "print(input()[0])");
    workspace.submit("other", "c", c_program(PRINT_SUM));
    workspace
        .grade("")
        .assert_verdict("listed", "AC", "")
        .assert_verdict("other", "CE", "written in c, and this problem accepts only");
}

#[test]
fn arguments_keep_their_text() {
    needs!();
    let workspace = package(CURRENT_FORMAT);
    workspace.remove("problems/sum/data/sample");
    workspace.write_problem_files(&[
        ("data/secret/2.yaml", "args: [010, 1.50, y]"),
        ("data/secret/2.ans", "010 1.50 y"),
    ]);
    workspace.submit("mina", "", "#!/bin/sh\necho $*");
    workspace.grade("").assert_exit(0);
}

#[test]
fn names_that_the_format_ignores_are_left_out_with_a_warning() {
    needs!("python3");
    let workspace = package(CURRENT_FORMAT);
    add_cases(&workspace, &[("secret/old copy/3", 3)]);
    workspace.write_problem_files(&[
        ("data/secret/.4.in", ""),
        ("data/secret/.gitignore", ""),
        ("submissions/accepted/-draft", "#!/bin/sh\nexit 1"),
        ("submissions/accepted/two/a (1).py", "exit(1)"),
        ("submissions/accepted/two/b.py", "print(input()[0])"),
    ]);
    workspace.submit("mina", "", failing_on("3"));
    workspace
        .grade("")
        .assert_verdict("mina", "AC", "")
        .assert_printed(
            "is read without data/secret/.4.in, data/secret/old copy, submissions/accepted/-draft",
        )
        .assert_not_printed(".gitignore")
        .assert_not_printed("is not judged");
    workspace.run("verify").assert_exit(0);
}

#[test]
fn a_rule_for_some_cases_bounds_the_time_limit() {
    needs!("gcc");
    let limits = "limits: {time_resolution: 0.25, time_multipliers: {ac_to_time_limit: 2}}";
    let workspace = package(&format!("{CURRENT_FORMAT}{limits}"));
    workspace.remove("problems/sum/.timelimit");
    let slow = c_program(&format!("while (a == 2); burn(0.15); {PRINT_SUM}"));
    workspace.write_problem_files(&[
        ("submissions/accepted/fast", SUM_SCRIPT),
        ("submissions/time_limit_exceeded/slow.c", &slow),
    ]);
    workspace.submit("mina", "", SUM_SCRIPT);
    for (rule, milliseconds) in [
        ("{'sample/{ 1, 42 }': {permitted: [AC]}}", 500.0),
        ("{sample: {use_for_time_limit: lower}}", 500.0),
        (
            "{sample: {permitted: [AC], use_for_time_limit: false}}",
            250.0,
        ),
        ("{sample: {permitted: [AC, TLE]}}", 250.0),
    ] {
        let rules = format!("time_limit_exceeded/slow.c: {rule}");
        workspace.write_problem_files(&[("submissions/submissions.yaml", &rules)]);
        let graded = workspace.grade("--cache-dir cache");
        graded.assert_exit(0).assert_not_printed("may have changed");
        assert_eq!(
            graded.submission_by("mina")["time_limit_ms"],
            milliseconds,
            "{rule}"
        );
    }
}

#[test]
fn shards_of_packages_that_differ_are_not_merged() {
    needs!();
    let manifest = |more: &str| format!("{CURRENT_FORMAT}type: multi-pass\n{more}");
    for (file, content, merges) in [
        ("README.md", "", true),
        ("problem.yaml", &manifest("constants: {ok: 43}"), false),
        (
            "problem.yaml",
            &manifest("constants: {ok: 42}\nlanguages: c"),
            false,
        ),
        (
            "problem.yaml",
            &manifest("constants: {ok: 42}\nlimits: {validation_passes: 3}"),
            false,
        ),
        ("data/secret/2.files/table.txt", "", false),
        ("include/default/table.txt", "", false),
        ("output_validator/table.txt", "", false),
    ] {
        let workspace = package(&manifest("constants: {ok: 42}"));
        workspace.write_problem_files(&[("output_validator/check", "#!/bin/sh\nexit {{ok}}")]);
        workspace.submit("mina", "", SUM_SCRIPT);
        workspace.run("grade --shard 1/2 --json 1.json");
        workspace.write_problem_files(&[(file, content)]);
        workspace.run("grade --shard 2/2 --json 2.json");
        let merged = workspace.run("merge 1.json 2.json");
        assert_eq!(merged.code != 2, merges, "{file} {content}: {merged:?}");
    }
}
