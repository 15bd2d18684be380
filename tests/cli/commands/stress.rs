//! `grader stress`, `grade --explain` and `grade --stress`, and `input.spec` as a validator.

use crate::support::*;

/// Stresses `body`, and gives the counterexample, which is empty if there is none.
fn stress(workspace: &Workspace, body: &str, flags: &str) -> (Finished, String) {
    workspace
        .write("sum.c", c(body))
        .write("found/counterexample.in", "");
    let finished = workspace.run(&format!("stress sum.c --out found {flags}"));
    (finished, workspace.read("found/counterexample.in"))
}

#[test]
fn a_failure_is_shrunk_and_shown_alike_on_any_number_of_jobs() {
    needs!("gcc");
    let workspace = with_spec();
    let (alone, input) = stress(&workspace, HOLE, "--seed 7 --jobs 1");
    assert_eq!(input, "500 1\n");
    assert_eq!(workspace.read("found/counterexample.out"), "501\n");
    (alone
        .exited(1)
        .said("WA: expected 501, got 500")
        .said("│ 500 1"))
    .said("- expected + output")
    .said("of seed 7");
    assert_eq!(
        alone.stdout,
        stress(&workspace, HOLE, "--seed 7 --jobs 5").0.stdout
    );
    assert_ne!(alone.stdout, stress(&workspace, HOLE, "--seed 8").0.stdout);
}

#[test]
fn a_right_program_is_told_how_many_inputs_it_passed() {
    needs!("gcc");
    let (finished, input) = stress(&with_spec(), ANSWER, "--inputs 300");
    finished.exited(0).said("no counterexample in 300 inputs");
    assert_eq!(input, "");
}

#[test]
fn crashes_and_time_outs_count_and_keep_their_kind() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.configure("time_limit = 0.1");
    let (crashed, input) = stress(&workspace, &format!("if (a >= 1000) abort(); {ANSWER}"), "");
    crashed.exited(1).said("RE: ");
    assert_eq!(input, "1000 0\n");
    let (hung, input) = stress(&workspace, &format!("if (b > 2) burn(5); {ANSWER}"), "");
    hung.exited(1).said("TLE: ");
    assert_eq!(input, "0 3\n");
}

#[test]
fn a_crash_is_not_shrunk_into_a_wrong_answer() {
    needs!("gcc");
    let workspace = with_spec();
    let body = r#"if (a > 100000) abort(); printf("%d\n", a > 20000 ? 0 : a + b);"#;
    let stays_a_crash =
        |seed| stress(&workspace, body, &format!("--seed {seed}")).1 == "100001 0\n";
    assert!((1..=4).any(stays_a_crash));
}

#[test]
fn a_checker_judges_what_a_validator_lets_through() {
    needs!("gcc");
    let workspace = with_spec();
    // Any output that is at least the sum is right, and b is never above a.
    let checker = r#"#include <stdio.h>
        int main(int n, char **files) { int right, given;
        fscanf(fopen(files[2], "r"), "%d", &right); fscanf(fopen(files[3], "r"), "%d", &given);
        fputs("too small", stderr); return puts(given >= right ? "1" : "0") < 0; }"#;
    workspace.configure("checker = \"cms\"");
    (workspace.write("problems/sum/checker.c", checker))
        .write("problems/sum/validator.c", c("return b > a;"));
    stress(&workspace, r#"printf("%d\n", a + a);"#, "--inputs 200")
        .0
        .exited(0);
    let (finished, input) = stress(&workspace, r#"printf("%d\n", a + 3);"#, "");
    finished.exited(1).said("too small");
    assert_eq!(input, "4 4\n");
}

#[test]
fn bundled_interactive_problem_is_stressed_in_a_dialogue() {
    needs!("gcc");
    let guess = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/guess");
    let workspace = Workspace::new();
    let mut command = workspace.command("stress --out found --problems");
    command.args([
        guess,
        &format!("{guess}/solutions/wrong_answer/one_by_one.c"),
    ]);
    finish(&mut command)
        .exited(1)
        .said("7 guesses did not find it")
        .said("higher");
    assert_eq!(workspace.read("found/counterexample.in"), "8\n");
}

#[test]
fn without_a_spec_a_generator_serves_and_a_validator_allows_shrinking() {
    needs!("gcc");
    let workspace = with_reference();
    (stress(&workspace, HOLE, "").0.exited(2))
        .said("describe its input in problems/sum/input.spec");

    workspace.write(
        "problems/sum/generator",
        "#!/bin/sh\necho $(($1 % 9000 + 1000)) 33\n",
    );
    let (finished, input) = stress(&workspace, HOLE, "");
    finished.exited(1).said("was not shrunk");
    assert!(input.ends_with(" 33\n"), "{input}");

    workspace.write("problems/sum/validator.c", c("return b < 2;"));
    assert_eq!(stress(&workspace, HOLE, "").1, "500 2\n");
}

#[test]
fn a_testcase_ac_folder_is_stressed_by_its_generators() {
    needs!();
    let workspace = Workspace::new();
    for (name, content) in [
        ("metadata.yaml", "title: A+B"),
        ("correct_1.sh", SCRIPT),
        ("generator_1.sh", "#!/bin/sh\necho $(($1 % 50 + 100)) 1"),
        ("testcase_sample_1.txt", "1 2"),
    ] {
        workspace.write(format!("boj/1000/{name}"), content);
    }
    workspace.write("1000", SCRIPT.replace("a + b", "a == 137 ? 0 : a + b"));
    workspace
        .run("stress 1000 --problems boj")
        .exited(1)
        .said("│ 137 1");
    workspace
        .run("stress 1000 --problems boj --save")
        .exited(2)
        .said("use --out");
}

#[test]
fn a_generator_that_ignores_its_seed_gives_no_hidden_case_away() {
    needs!("gcc");
    let workspace = with_reference();
    workspace.write("problems/sum/generator", "#!/bin/sh\necho 70001 80002\n");
    let (finished, _) = stress(
        &workspace,
        r#"printf("%d\n", (short) (a + b));"#,
        "--inputs 20",
    );
    finished
        .exited(1)
        .said("only on hidden cases")
        .never_said("70001");
}

#[test]
fn a_counterexample_is_no_hidden_case_unless_revealed() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.case("hidden/02", "500  1", "501\n");
    workspace.case("hidden/03", "0 0\n", "0\n");
    let (finished, input) = stress(&workspace, HOLE, "");
    finished.exited(1);
    assert!(["500 2\n", "501 1\n"].contains(&&*input), "{input}");
    assert_eq!(stress(&workspace, HOLE, "--reveal").1, "500 1\n");

    let only_zeros = format!("if (!a && !b) return 1; {ANSWER}");
    let (finished, input) = stress(&workspace, &only_zeros, "--inputs 100");
    finished.exited(1).said("--reveal shows one");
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
        .0
        .said(&format!("│ 9 0{}\n", " 7".repeat(80)));
}

#[test]
fn a_checker_that_rejects_the_reference_blames_no_submission() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.configure("checker = \"cms\"");
    let rejects_zero = "#!/bin/sh\nread given < $3; echo $((given != 0))\n";
    workspace.write("problems/sum/checker", rejects_zero);
    let (finished, input) = stress(&workspace, ANSWER, "");
    finished.exited(2).said("reference.c").said("It is: 0 0");
    assert_eq!(input, "");
}

#[test]
fn a_fault_in_one_search_does_not_end_the_others() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.write(
        "problems/sum/reference.c",
        c(&format!("if (a == 1000000) abort(); {ANSWER}")),
    );
    workspace.submit("a", "c", c(ANSWER));
    workspace.submit("b", "c", c(&format!("if (!a) abort(); {ANSWER}")));
    let graded = workspace.grade("--stress");
    graded
        .exited(2)
        .said("counterexamples to submissions/a/sum.c stopped");
    assert_eq!(graded.by("b")["counterexample"]["input"]["text"], "0 0\n");
}

#[test]
fn a_fault_of_the_problem_is_never_a_counterexample() {
    needs!("gcc");
    let workspace = with_spec();
    for (file, content, cause) in [
        (
            "reference.c",
            c(&format!("if (!a) abort(); {ANSWER}")),
            "rule it out in input.spec",
        ),
        ("reference.c", c("puts(\"4\");"), "sample/01"),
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
        let (finished, input) = stress(&workspace, ANSWER, "");
        finished.exited(2).said(cause);
        assert_eq!(input, "");
    }
}

#[test]
fn a_reference_that_does_not_compile_blames_no_input_where_there_are_no_samples() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.remove("problems/sum/sample");
    workspace.write("problems/sum/reference.c", "not C");
    let (finished, _) = stress(&workspace, ANSWER, "");
    finished
        .exited(2)
        .said("reference.c")
        .never_said("not legal");
}

#[test]
fn what_cannot_be_stressed_is_refused_with_the_cause() {
    needs!("gcc");
    let workspace = with_spec();
    stress(&workspace, "not C", "").0.exited(2).said("CE: ");
    workspace
        .run("stress sum.c --out sum.c/in")
        .exited(2)
        .said("cannot write sum.c/in");
    workspace.run("stress absent.c").exited(2).said("absent.c");
    workspace
        .run("grade sum.c --seed 3")
        .exited(2)
        .said("add --explain or --stress");
    ["mina", "jonas"]
        .iter()
        .for_each(|it| workspace.submit(it, "c", c(ANSWER)));
    workspace
        .run("stress submissions")
        .exited(2)
        .said("holds several submissions");
}

#[test]
fn grading_explains_failures_and_finds_a_hole_which_saving_closes() {
    needs!("gcc");
    let workspace = class_with_a_hole();
    let explained = workspace.grade("--explain");
    explained
        .exited(1)
        .gave("short", "WA", "")
        .said("│ 32768 0")
        .never_said("70001");
    assert_eq!(
        explained.by("short")["counterexample"]["input"]["text"],
        "32768 0\n"
    );
    assert!(explained.by("lucky")["counterexample"].is_null());

    let stressed = workspace.grade("submissions/lucky submissions/right --stress --inputs 300");
    stressed
        .exited(0)
        .gave("lucky", "AC", "")
        .said("have a hole")
        .said("1 accepted but wrong");
    assert_eq!(stressed.by("right")["inputs_tried"], 300);
    assert!(stressed.by("right")["counterexample"].is_null());

    let save = || workspace.run("stress submissions/lucky/sum.c --save");
    save()
        .exited(1)
        .said("Added problems/sum/hidden/stress-01.in");
    save().said("hidden/stress-01 has this input already");
    workspace
        .grade("")
        .gave("lucky", "WA", "")
        .gave("right", "AC", "");
    workspace.run("regen --check").exited(0);
}

#[test]
fn explaining_without_a_source_of_inputs_is_only_a_warning() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT.replace('+', "-"));
    workspace
        .grade("--explain")
        .exited(1)
        .gave("mina", "WA", "")
        .said("no counterexamples for sum");
}

#[test]
fn a_spec_validates_the_cases() {
    needs!("gcc");
    let workspace = with_spec();
    workspace.run("verify").exited(0);
    workspace.case("hidden/02", "5 -77\n", "stale\n");
    for command in ["verify", "regen"] {
        let refused = workspace.run(command);
        assert_ne!(refused.said("hidden/02").never_said("-77").code, 0);
        let revealed = workspace.run(&format!("{command} --reveal"));
        revealed.said("line 1, column 3: b is `-77`, against `b: 0..10^6` (input.spec:1)");
    }
    assert_eq!(workspace.read("problems/sum/hidden/02.out"), "stale\n");
}
