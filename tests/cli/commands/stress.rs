//! `grader stress`, `grade --explain` and `grade --stress`, and `input.spec` as a validator.

use crate::support::*;

struct StressRun {
    finished: Finished,
    /// The counterexample, or an empty string if none was saved.
    input: String,
}

/// Runs `grader stress` on a C program with `body`.
fn stress(workspace: &Workspace, body: &str, flags: &str) -> StressRun {
    workspace
        .write("sum.c", c_program(body))
        .write("found/counterexample.in", "");
    let finished = workspace.run(&format!("stress sum.c --out found {flags}"));
    let input = workspace.read("found/counterexample.in");
    StressRun { finished, input }
}

#[test]
fn a_failure_is_shrunk_the_same_way_on_any_number_of_jobs() {
    needs!("gcc");
    let workspace = with_spec();
    let StressRun { finished, input } = stress(&workspace, UNCAUGHT_BUG, "--seed 7 --jobs 1");
    assert_eq!(input, "500 1\n");
    assert_eq!(workspace.read("found/counterexample.out"), "501\n");
    finished
        .assert_exit(1)
        .assert_printed("WA: expected 501, got 500")
        .assert_printed("│ 500 1")
        .assert_printed("- expected + output")
        .assert_printed("of seed 7");
    assert_eq!(
        finished.stdout,
        stress(&workspace, UNCAUGHT_BUG, "--seed 7 --jobs 5")
            .finished
            .stdout
    );
    assert_ne!(
        finished.stdout,
        stress(&workspace, UNCAUGHT_BUG, "--seed 8").finished.stdout
    );
}

#[test]
fn a_correct_program_reports_how_many_inputs_it_passed() {
    needs!("gcc");
    let StressRun { finished, input } = stress(&with_spec(), PRINT_SUM, "--inputs 300");
    finished
        .assert_exit(0)
        .assert_printed("no counterexample in 300 inputs");
    assert_eq!(input, "");
}

#[test]
fn crashes_and_timeouts_are_shrunk_and_keep_their_verdict() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.configure("time_limit = 0.1");
    let StressRun { finished, input } = stress(
        &workspace,
        &format!("if (a >= 1000) abort(); {PRINT_SUM}"),
        "",
    );
    finished.assert_exit(1).assert_printed("RE: ");
    assert_eq!(input, "1000 0\n");
    let StressRun { finished, input } =
        stress(&workspace, &format!("if (b > 2) burn(5); {PRINT_SUM}"), "");
    finished.assert_exit(1).assert_printed("TLE: ");
    assert_eq!(input, "0 3\n");
}

#[test]
fn a_crash_is_not_shrunk_into_a_wrong_answer() {
    needs!("gcc");
    let workspace = with_spec();
    let body = r#"if (a > 44443) abort(); printf("%d\n", a > 20000 ? 0 : a + b);"#;
    assert_eq!(stress(&workspace, body, "").input, "44444 0\n");
}

#[test]
fn the_checker_judges_only_inputs_that_the_validator_accepts() {
    needs!("gcc");
    let workspace = with_spec();
    // The checker accepts any output that is at least the sum. The validator requires b <= a.
    let checker = r#"#include <stdio.h>
        int main(int n, char **files) { int right, given;
        fscanf(fopen(files[2], "r"), "%d", &right); fscanf(fopen(files[3], "r"), "%d", &given);
        fputs("too small", stderr); return puts(given >= right ? "1" : "0") < 0; }"#;
    workspace.configure("checker = \"cms\"");
    workspace
        .write("problems/sum/checker.c", checker)
        .write("problems/sum/validator.c", c_program("return b > a;"));
    stress(&workspace, r#"printf("%d\n", a + a);"#, "--inputs 200")
        .finished
        .assert_exit(0);
    let StressRun { finished, input } = stress(&workspace, r#"printf("%d\n", a + 3);"#, "");
    finished.assert_exit(1).assert_printed("too small");
    assert_eq!(input, "4 4\n");
}

#[test]
fn the_bundled_interactive_problem_can_be_stressed() {
    needs!("gcc");
    let guess = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/guess");
    let workspace = Workspace::new();
    let mut command = workspace.command("stress --out found --problems");
    command.args([
        guess,
        &format!("{guess}/solutions/wrong_answer/one_by_one.c"),
    ]);
    run_command(&mut command)
        .assert_exit(1)
        .assert_printed("7 guesses did not find it")
        .assert_printed("higher");
    assert_eq!(workspace.read("found/counterexample.in"), "8\n");
}

#[test]
fn without_a_spec_a_generator_gives_inputs_and_a_validator_allows_shrinking() {
    needs!("gcc");
    let workspace = with_reference();
    workspace.write(
        "problems/sum/generator",
        "#!/bin/sh\necho $(($1 % 9000 + 1000)) 33\n",
    );
    let StressRun { finished, input } = stress(&workspace, UNCAUGHT_BUG, "");
    finished.assert_exit(1).assert_printed("was not shrunk");
    assert!(input.ends_with(" 33\n"), "{input}");

    workspace.write("problems/sum/validator.c", c_program("return b < 2;"));
    assert_eq!(stress(&workspace, UNCAUGHT_BUG, "").input, "500 2\n");
}

#[test]
fn a_testcase_ac_folder_is_stressed_by_its_generators() {
    needs!();
    let workspace = Workspace::new();
    for (name, content) in [
        ("metadata.yaml", "title: A+B"),
        ("correct_1.sh", SUM_SCRIPT),
        ("generator_1.sh", "#!/bin/sh\necho $(($1 % 50 + 100)) 1"),
        ("testcase_sample_1.txt", "1 2"),
    ] {
        workspace.write(format!("boj/1000/{name}"), content);
    }
    workspace.write("1000", SUM_SCRIPT.replace("a + b", "a == 137 ? 0 : a + b"));
    workspace
        .run("stress 1000 --problems boj")
        .assert_exit(1)
        .assert_printed("│ 137 1");
    workspace
        .run("stress 1000 --problems boj --save")
        .assert_exit(2)
        .assert_printed("use --out");
}

#[test]
fn a_generator_that_ignores_its_seed_does_not_leak_a_hidden_case() {
    needs!("gcc");
    let workspace = with_reference();
    workspace.write("problems/sum/generator", "#!/bin/sh\necho 70001 80002\n");
    let StressRun { finished, .. } = stress(
        &workspace,
        r#"printf("%d\n", (short) (a + b));"#,
        "--inputs 20",
    );
    finished
        .assert_exit(1)
        .assert_printed("only on hidden cases")
        .assert_not_printed("70001");
}

#[test]
fn a_counterexample_equals_a_hidden_case_only_under_reveal() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.write_case("hidden/02", "500  1", "501\n");
    workspace.write_case("hidden/03", "0 0\n", "0\n");
    let StressRun { finished, input } = stress(&workspace, UNCAUGHT_BUG, "");
    finished.assert_exit(1);
    assert!(["500 2\n", "501 1\n"].contains(&&*input), "{input}");
    assert_eq!(
        stress(&workspace, UNCAUGHT_BUG, "--reveal").input,
        "500  1\n"
    );

    let only_zeros = format!("if (!a && !b) return 1; {PRINT_SUM}");
    let StressRun { finished, input } = stress(&workspace, &only_zeros, "--inputs 100");
    finished.assert_exit(1).assert_printed("--reveal shows one");
    assert_eq!(input, "");
    let graded = workspace.grade("sum.c --explain --reveal --inputs 100");
    assert!(graded.submissions()[0]["counterexample"].is_null());
}

#[test]
fn a_long_line_of_a_small_counterexample_is_shown_whole() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.write(
        "problems/sum/input.spec",
        "a: 0..9, b: 0..9, c[a / 9 * 80]: 7..7\n",
    );
    stress(&workspace, r#"printf("%d\n", a % 9 + b);"#, "")
        .finished
        .assert_printed(&format!("│ 9 0{}\n", " 7".repeat(80)));
}

#[test]
fn a_checker_that_rejects_the_reference_blames_no_submission() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.configure("checker = \"cms\"");
    let rejects_zero = "#!/bin/sh\nread given < $3; echo $((given != 0))\n";
    workspace.write("problems/sum/checker", rejects_zero);
    let StressRun { finished, input } = stress(&workspace, PRINT_SUM, "");
    finished
        .assert_exit(2)
        .assert_printed("reference.c")
        .assert_printed("The input is: 0 0");
    assert_eq!(input, "");
}

#[test]
fn an_error_in_one_search_does_not_end_the_others() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.write(
        "problems/sum/reference.c",
        c_program(&format!("if (a == 1000000) abort(); {PRINT_SUM}")),
    );
    workspace.submit("a", "c", c_program(PRINT_SUM));
    workspace.submit(
        "b",
        "c",
        c_program(&format!("if (!a) abort(); {PRINT_SUM}")),
    );
    let graded = workspace.grade("--stress");
    graded
        .assert_exit(2)
        .assert_printed("counterexamples to submissions/a/sum.c stopped");
    assert_eq!(
        graded.submission_by("b")["counterexample"]["input"]["text"],
        "0 0\n"
    );
}

#[test]
fn a_broken_reference_or_spec_gives_an_error_and_no_counterexample() {
    needs!("gcc");
    let workspace = with_spec();
    for (file, content, cause) in [
        (
            "reference.c",
            c_program(&format!("if (!a) abort(); {PRINT_SUM}")),
            "rule it out in input.spec",
        ),
        ("reference.c", c_program("puts(\"4\");"), "sample/01"),
        (
            "input.spec",
            "a: 0..9".into(),
            "rejects problems/sum/sample/01.in: line 1, column 3",
        ),
        (
            "input.spec",
            "a: 0..9, b: 0..c".into(),
            "input.spec:1:16: unknown name `c`",
        ),
    ] {
        workspace.write(format!("problems/sum/{file}"), content);
        let StressRun { finished, input } = stress(&workspace, PRINT_SUM, "");
        finished.assert_exit(2).assert_printed(cause);
        assert_eq!(input, "");
    }
}

#[test]
fn a_reference_that_does_not_compile_is_reported_even_without_samples() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.remove("problems/sum/sample");
    workspace.write("problems/sum/reference.c", "not C");
    let StressRun { finished, .. } = stress(&workspace, PRINT_SUM, "");
    finished
        .assert_exit(2)
        .assert_printed("reference.c")
        .assert_not_printed("If that input is invalid");
}

#[test]
fn invalid_stress_requests_are_refused_with_the_cause() {
    needs!("gcc");
    let workspace = with_spec();
    stress(&workspace, "not C", "")
        .finished
        .assert_exit(2)
        .assert_printed("CE: ");
    workspace
        .run("stress sum.c --out sum.c/in")
        .assert_exit(2)
        .assert_printed("cannot write sum.c/in");
    workspace
        .run("stress absent.c")
        .assert_exit(2)
        .assert_printed("absent.c");
    workspace
        .run("grade sum.c --seed 3")
        .assert_exit(2)
        .assert_printed("add --explain or --stress");
    for author in ["mina", "jonas"] {
        workspace.submit(author, "c", c_program(PRINT_SUM));
    }
    workspace
        .run("stress submissions")
        .assert_exit(2)
        .assert_printed("holds several submissions");
}

#[test]
fn grade_finds_counterexamples_and_save_adds_one_as_a_case() {
    needs!("gcc");
    let workspace = class_with_uncaught_bug();
    let explained = workspace.grade("--explain");
    explained
        .assert_exit(1)
        .assert_verdict("short", "WA", "")
        .assert_printed("│ 32768 0")
        .assert_not_printed("70001");
    assert_eq!(
        explained.submission_by("short")["counterexample"]["input"]["text"],
        "32768 0\n"
    );
    assert!(explained.submission_by("lucky")["counterexample"].is_null());

    let stressed = workspace.grade("submissions/lucky submissions/right --stress --inputs 300");
    stressed
        .assert_exit(0)
        .assert_verdict("lucky", "AC", "")
        .assert_printed("have a hole")
        .assert_printed("1 accepted but wrong");
    assert_eq!(stressed.submission_by("right")["inputs_tried"], 300);
    assert!(stressed.submission_by("right")["counterexample"].is_null());

    let save = || workspace.run("stress submissions/lucky/sum.c --save");
    save()
        .assert_exit(1)
        .assert_printed("Added problems/sum/hidden/stress-01.in");
    save().assert_printed("hidden/stress-01 has this input already");
    workspace
        .grade("")
        .assert_verdict("lucky", "WA", "")
        .assert_verdict("right", "AC", "");
    workspace.run("regen --check").assert_exit(0);
}

#[test]
fn explaining_without_a_source_of_inputs_is_only_a_warning() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT.replace('+', "-"));
    workspace
        .grade("--explain")
        .assert_exit(1)
        .assert_verdict("mina", "WA", "")
        .assert_printed("no counterexamples for sum");
}

#[test]
fn a_spec_validates_the_cases() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.run("verify").assert_exit(0);
    workspace.write_case("hidden/02", "5 -77\n", "stale\n");
    for command in ["verify", "regen"] {
        let refused = workspace.run(command);
        assert_ne!(
            refused
                .assert_printed("hidden/02")
                .assert_not_printed("-77")
                .code,
            0
        );
        let revealed = workspace.run(&format!("{command} --reveal"));
        revealed.assert_printed(
            "line 1, column 3: b is `-77`, which breaks `b: 0..10^6` (input.spec:1)",
        );
    }
    assert_eq!(workspace.read("problems/sum/hidden/02.out"), "stale\n");
}
