//! The names of a problem's files and folders: clear ones are read, and the rest are reported.

use crate::support::*;

/// A workspace whose submission by `mina` is wrong only on the input `7 7`.
fn with_wrong_program() -> Workspace {
    let workspace = Workspace::new();
    workspace.submit("mina", "", failing_on("7"));
    workspace
}

#[test]
fn clear_pairs_are_cases_in_sample_in_hidden_and_in_a_plain_folder() {
    needs!();
    let pairs = [
        ("test1.txt", "test1_expected.txt", "test1"),
        ("2.input", "2.output", "2"),
        ("Input3.TXT", "Output3.TXT", "3"),
        ("in.big.txt", "out.big.txt", "big"),
        ("input/4.txt", "output/4.txt", "4"),
        ("inputs/5.in", "expected_output/5.out", "5"),
        ("6.in", "6.expected", "6"),
        ("7.in.txt", "7.out.txt", "7"),
        ("08", "08.a", "08"),
        ("nine/input.txt", "nine/expected_output.txt", "nine/case"),
        ("t_input_10.txt", "t_output_10.txt", "t_10"),
        ("in_order.input", "in_order.output", "in_order"),
    ];
    for folder in ["sample/", "hidden/", ""] {
        let workspace = Workspace::new();
        workspace.remove("problems/sum");
        workspace.submit("mina", "", SUM_SCRIPT);
        for (number, (input, answer, _)) in pairs.iter().enumerate() {
            workspace.write(
                format!("problems/sum/{folder}{input}"),
                format!("{number} 1\n"),
            );
            workspace.write(
                format!("problems/sum/{folder}{answer}"),
                format!("{}\n", number + 1),
            );
        }
        let graded = workspace.grade("");
        graded
            .assert_verdict("mina", "AC", "")
            .assert_not_printed("not judged");
        let submission = graded.submission_by("mina");
        let cases = submission["cases"].as_array().unwrap();
        assert_eq!(cases.len(), pairs.len());
        for (.., name) in pairs {
            let has_name =
                |case: &serde_json::Value| case["name"].as_str().unwrap().ends_with(name);
            assert!(cases.iter().any(has_name), "{name} in {cases:?}");
        }
    }
}

#[test]
fn a_checker_in_an_unknown_language_is_not_ignored_because_its_binary_is_beside_it() {
    needs!();
    let workspace = with_wrong_program();
    workspace.write_problem_files(&[("checker.pas", "begin end."), ("checker", "a binary")]);
    workspace
        .grade("")
        .assert_verdict("mina", "JE", "")
        .assert_printed("checker.pas are both the checker");
}

#[test]
fn a_pair_that_shares_its_name_with_a_standard_case_is_judged_too() {
    needs!();
    let workspace = with_wrong_program();
    workspace.write_problem_files(&[("hidden/01.input", "7 7"), ("hidden/01.output", "14")]);
    let graded = workspace.grade("");
    graded.assert_verdict("mina", "WA", "");
    assert_eq!(graded.submission_by("mina")["case"], "hidden/01.input");
}

#[test]
fn files_that_belong_to_no_case_are_named() {
    needs!();
    for (file, message) in [
        ("hidden/question1.txt", "hidden/question1.txt is not judged"),
        ("hidden/more.zip", "hidden/more.zip is not judged"),
        ("Hidden/a.txt", "move the cases of Hidden/ to hidden/"),
        ("samples/a.txt", "move the cases of samples/ to sample/"),
        ("tests/a.txt", "move the cases of tests/ to hidden/"),
        ("extra/deep/1.input", "1.input is not judged"),
        ("test1.txt", "sum/test1.txt is not judged"),
        ("Problem.toml", "rename it to problem.toml"),
        ("problems.toml", "rename it to problem.toml"),
        ("problem.yml", "rename it to problem.yaml"),
        ("inputs.spec", "rename it to input.spec"),
        ("cheker.cpp", "if it is the checker"),
    ] {
        let workspace = with_wrong_program();
        workspace.write_problem_files(&[(file, "7 7")]);
        workspace.run("grade").assert_printed(message);
    }
}

#[test]
fn notes_pictures_and_backups_cause_no_warning() {
    needs!();
    let workspace = with_wrong_program();
    for folder in ["", "hidden/", "tests/"] {
        for name in [
            "README",
            "readme.txt",
            "1.png",
            "01.in~",
            "01.in.bak",
            "input.md",
        ] {
            workspace.write(format!("problems/sum/{folder}{name}"), "");
        }
    }
    workspace.write_problem_files(&[("a.out", ""), ("problem.html", ""), ("hw1.txt", "")]);
    let graded = workspace.grade("");
    graded.assert_exit(0).assert_not_printed("warning:");
}

#[test]
fn other_formats_name_their_stray_cases_and_take_no_note_for_one() {
    needs!();
    let kattis = [
        ("problem.yaml", "limits: {time_limit: 2}"),
        ("data/secret/1.in", "1 2"),
        ("data/secret/1.ans", "3"),
        ("data/invalid_input/quiet.in", ""),
        ("data/Sample/stray.in", ""),
    ];
    let testcase_ac = [
        ("metadata.yaml", ""),
        ("sample_1.in", "1 2"),
        ("sample_1.out", "3"),
        ("quiet.info", ""),
        ("quiet.in.bak", ""),
        ("input_stray.txt", ""),
    ];
    for files in [&kattis[..], &testcase_ac] {
        let workspace = with_wrong_program();
        workspace.remove("problems/sum");
        workspace.write_problem_files(files);
        let (stray, _) = files.last().unwrap();
        workspace
            .run("grade")
            .assert_exit(0)
            .assert_printed(&format!("{stray} is not judged;"))
            .assert_not_printed("quiet");
    }
}

#[test]
fn verify_takes_a_workspace_and_never_merges_problems() {
    needs!();
    let workspace = Workspace::new();
    for folder in [
        "problems/add",
        "term/course/problems/a",
        "term/course/problems/b",
    ] {
        workspace.write(format!("{folder}/sample/1.in"), "1 2");
        workspace.write(format!("{folder}/sample/1.out"), "3");
    }
    let assert_verifies = |arguments, first, second| {
        let verified = workspace.run(arguments);
        verified
            .assert_exit(0)
            .assert_printed(first)
            .assert_printed(second);
    };
    assert_verifies("verify .", "add: 1 case", "sum: 2 cases");
    assert_verifies("verify term/course/ sum", "b: 1 case", "sum: 2 cases");
    assert_verifies("verify term/course/problems/b", "b: 1 case", "verified");
    workspace
        .run("verify term")
        .assert_exit(2)
        .assert_printed("term/course is not one problem");
    workspace.write("term/course/grader.toml", "zzz = 1");
    workspace
        .run("verify term/course")
        .assert_printed("course/grader.toml:1");
}
