//! Multi-pass problems.

use super::{CURRENT_FORMAT, package};
use crate::support::*;

/// In the first pass a program turns a number into a word, and in the second it turns that back. The
/// validator knows the pass from a file that it keeps in the feedback folder.
const VALIDATOR: &str = r#"#!/bin/sh
read got
if [ ! -f "$3output" ]; then
    echo "the first pass is fine" >> "$3judgemessage.txt"
    : > "$3output"
    echo "back $got" > "$3nextpass.in"
    exit 42
fi
read want < "$2"
read step word < "$1"
[ "$step $got" = "back $want" ] && exit 42
echo "that is another number" >> "$3judgemessage.txt"
exit 43"#;

const RIGHT: &str = "#!/bin/sh\nread a b; [ $a = back ] && echo ${b#x} || echo x$a";

fn multi_pass(types: &str, validator: &str) -> Workspace {
    let workspace = package(&format!("{CURRENT_FORMAT}type: {types}"));
    workspace.write_problem_files(&[("output_validator/check", validator)]);
    workspace
}

#[test]
fn a_program_runs_once_for_each_pass_and_keeps_nothing() {
    needs!();
    let workspace = multi_pass("multi-pass", VALIDATOR);
    let script = |body: &str| format!("#!/bin/sh\nread a b; {body}");
    let graded = assert_verdicts(
        &workspace,
        "",
        &[
            ("right", RIGHT.into(), "AC", ""),
            (
                "remembers",
                script(
                    "if [ $a = back ]; then read n < kept; echo $n; else echo $a > kept; echo x; fi",
                ),
                "WA",
                "in pass 2: that is another number",
            ),
            (
                "crashes",
                script("[ $a != back ] && echo x"),
                "RE",
                "in pass 2: ",
            ),
            (
                "hidden",
                script("[ $a = back ] && echo 1 || echo x"),
                "WA",
                "wrong answer",
            ),
        ],
    );
    let detail = &graded.submission_by("remembers")["cases"][0]["detail"];
    assert_eq!(detail["input"]["text"].as_str().unwrap().trim(), "back x");
    assert_eq!(graded.submission_by("hidden")["reason"], "wrong answer");

    workspace.write_problem_files(&[("submissions/accepted/right", RIGHT)]);
    workspace.run("verify").assert_exit(0);
    workspace.run("kit out").assert_printed("several passes");
    let searched = workspace.run("stress submissions/hidden/sum");
    searched.assert_printed("it is a multi-pass problem");
}

#[test]
fn each_pass_has_the_whole_time_limit() {
    needs!("gcc");
    let workspace = multi_pass(
        "multi-pass",
        "#!/bin/sh\nread a b < $1; [ $b = 0 ] && echo 0 1 > $3nextpass.in; exit 42",
    );
    workspace.write_problem_files(&[(".timelimit", "0.3")]);
    workspace.remove("problems/sum/data/secret");
    workspace.submit("mina", "c", c_program("burn(b ? 0.15 : 0.2);"));
    let graded = workspace.grade("");
    let submission = graded
        .assert_verdict("mina", "AC", "")
        .submission_by("mina");
    assert!(submission["cases"][0]["cpu_ms"].as_f64().unwrap() >= 190.0);
}

#[test]
fn an_interactive_problem_may_have_passes_and_files() {
    needs!();
    let interactor = VALIDATOR.replacen("read got", "read a b < $1; echo $a $b; read got", 1);
    let workspace = multi_pass("[interactive, multi-pass]", &interactor);
    workspace.write_problem_files(&[("include/default/prefix.txt", "x\n")]);
    let reads_file = RIGHT.replace("echo x$a", "{ read p < prefix.txt; echo $p$a; }");
    let wrong = RIGHT.replace("${b#x}", "$b");
    assert_verdicts(
        &workspace,
        "",
        &[
            ("right", reads_file.replace("${b#x}", "${b##?}"), "AC", ""),
            ("wrong", wrong, "WA", "in pass 2: that is another number"),
        ],
    );
}

#[test]
fn a_validator_that_breaks_the_rules_of_passes_is_at_fault() {
    needs!();
    for (types, exit_code, reason) in [
        ("multi-pass", 42, "more than 2 passes"),
        (
            "multi-pass",
            43,
            "rejects an output, but also asks for another pass",
        ),
        ("pass-fail", 42, "the problem is not multi-pass"),
    ] {
        let validator = format!("#!/bin/sh\necho 1 2 > $3nextpass.in; exit {exit_code}");
        let workspace = multi_pass(types, &validator);
        workspace.submit("mina", "", SUM_SCRIPT);
        workspace.grade("").assert_verdict("mina", "JE", reason);
    }
}

#[test]
fn the_number_of_passes_is_in_the_cache_key() {
    needs!();
    let workspace = package("");
    let counts_to_three =
        "#!/bin/sh\nread a b < $1; [ $b -lt 2 ] && echo $a $((b + 1)) > $3nextpass.in; exit 42";
    workspace.write_problem_files(&[("output_validators/check", counts_to_three)]);
    workspace.submit("mina", "", SUM_SCRIPT);
    for (passes, verdict) in [(3, "AC"), (2, "JE")] {
        let manifest =
            format!("validation: custom multi-pass\nlimits: {{validation_passes: {passes}}}");
        workspace.write_problem_files(&[("problem.yaml", &manifest)]);
        let graded = workspace.grade("--cache-dir cache");
        graded.assert_verdict("mina", verdict, "");
    }
}

#[test]
fn verify_gives_junk_to_every_pass() {
    needs!();
    let lenient = VALIDATOR.replace("exit 43", "exit 42");
    let verified = multi_pass("multi-pass", &lenient).run("verify");
    verified.assert_exit(1).assert_printed("accepts junk text");
}
