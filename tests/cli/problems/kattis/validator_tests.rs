//! The tests that a package has for its own validators.

use super::{CURRENT_FORMAT, package};
use crate::support::*;

/// A package whose validators pass all their tests.
fn tested_package() -> Workspace {
    let workspace = package(CURRENT_FORMAT);
    workspace.write_problem_files(&[
        ("submissions/accepted/right", SUM_SCRIPT),
        (
            "input_validators/small",
            "#!/bin/sh\nread a b; [ $a -le ${1:-9} ] && exit 42; exit 43",
        ),
        ("input_validators/any", "#!/bin/sh\nexit 42"),
        ("data/invalid_input/large.in", "10 0\n"),
        (
            "data/invalid_input/strict/test_group.yaml",
            "input_validator_args: [3]",
        ),
        ("data/invalid_input/strict/four.in", "4 0\n"),
        ("data/sample/1.out", " 1\n"),
    ]);
    for (name, output) in [
        ("invalid_output/off", "4\n"),
        ("valid_output/spaced", " 3\n"),
    ] {
        workspace.write(format!("problems/sum/data/{name}.in"), "3 0\n");
        workspace.write(format!("problems/sum/data/{name}.ans"), "3\n");
        workspace.write(format!("problems/sum/data/{name}.out"), output);
    }
    workspace
}

#[test]
fn verify_runs_the_tests_of_the_validators() {
    needs!();
    let custom = "#!/bin/sh\nread want < $2; read got; [ \"$got\" = $want ] && exit 42; exit 43";
    let table = [
        (
            "invalid_input/large.in",
            "9 0\n",
            "large.in is an invalid input, but no validator rejects it",
        ),
        (
            "invalid_output/off.out",
            "3\n",
            "off.out is an invalid output, but",
        ),
        (
            "invalid_output/off.in",
            "30 0\n",
            "off.in is rejected by small",
        ),
        (
            "valid_output/spaced.out",
            "5\n",
            "spaced.out is a valid output, but",
        ),
        ("valid_output/alone.in", "", "alone.ans is missing"),
        ("sample/1.out", "5\n", "1.out is a valid output, but"),
    ];
    for validator in [None, Some(custom)] {
        let with_validator = || {
            let workspace = tested_package();
            if let Some(validator) = validator {
                workspace.write_problem_files(&[("output_validator/check", validator)]);
            }
            workspace
        };
        with_validator().run("verify").assert_exit(0);
        for (file, content, fault) in table {
            let workspace = with_validator();
            workspace.write(format!("problems/sum/data/{file}"), content);
            workspace.run("verify").assert_exit(1).assert_printed(fault);
        }
    }
}

#[test]
fn no_submission_is_run_on_the_tests_and_a_broken_one_does_not_stop_grading() {
    needs!();
    let workspace = tested_package();
    workspace.write_problem_files(&[("data/invalid_input/large.yaml", "a: [")]);
    workspace.submit("mina", "", failing_on("3|4|10"));
    workspace.grade("").assert_exit(0);
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("large.yaml");
}

#[test]
fn a_test_that_needs_a_validator_which_cannot_be_run_is_a_note() {
    needs!();
    let workspace = tested_package();
    workspace.write_problem_files(&[
        ("input_validators/grammar.viva", ""),
        ("data/invalid_input/spaces.in", "1  0\n"),
    ]);
    workspace.run("verify").assert_exit(0).assert_printed(
        "1 of the invalid inputs could not be tested: the validators that were run accept them",
    );
}

#[test]
fn only_a_hidden_answer_may_be_a_hint_for_the_validator() {
    needs!();
    let validator =
        "#!/bin/sh\nread want b < $1; read got; [ \"$got\" = $want ] && exit 42; exit 43";
    let strict = format!("{CURRENT_FORMAT}ans_is_output: true");
    for (manifest, folder, case, exit_code) in [
        (CURRENT_FORMAT, "output_validator", "secret/2", 0),
        (CURRENT_FORMAT, "output_validator", "sample/1", 1),
        (&strict, "output_validator", "secret/2", 1),
        ("validation: custom", "output_validators", "secret/2", 1),
    ] {
        let workspace = package(manifest);
        workspace.write_problem_files(&[
            (&format!("{folder}/check"), validator),
            (&format!("data/{case}.ans"), "a hint\n"),
        ]);
        let verified = workspace.run("verify");
        verified
            .assert_exit(exit_code)
            .assert_printed(&format!("{case}.ans"));
    }
}

#[test]
fn an_input_spec_counts_as_a_validator_of_invalid_inputs() {
    needs!();
    let workspace = package(CURRENT_FORMAT);
    workspace.write_problem_files(&[
        ("input.spec", "A: 1..9, B: 0..9\n"),
        ("data/invalid_input/large.in", "10 0\n"),
    ]);
    workspace.run("verify").assert_exit(0);
    workspace.write_problem_files(&[("data/invalid_input/large.in", "9 0\n")]);
    workspace.run("verify").assert_exit(1);
}
