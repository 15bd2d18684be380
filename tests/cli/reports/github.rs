//! Annotations and the step summary under GitHub Actions.

use serde_json::json;

use crate::support::*;

const SUMMARY: &str = "summary.md";

/// Runs the grader in `folder` as a step of a GitHub Actions workflow would.
fn run_in_workflow(workspace: &Workspace, folder: &str, arguments: &str) -> Finished {
    run_command(
        workspace
            .command(arguments)
            .current_dir(workspace.path(folder))
            .env("GITHUB_ACTIONS", "true")
            .env("GITHUB_WORKSPACE", workspace.path(""))
            .env("GITHUB_STEP_SUMMARY", workspace.path(SUMMARY)),
    )
}

/// The lines of output that the Actions runner would treat as workflow commands.
fn workflow_commands(finished: &Finished) -> Vec<&str> {
    let lines = [&finished.stdout, &finished.stderr].map(|stream| stream.split(['\r', '\n']));
    let is_command = |line: &&str| line.trim_start().starts_with("::") || line.contains("##[");
    lines.into_iter().flatten().filter(is_command).collect()
}

#[test]
fn an_unexpected_verdict_is_annotated_on_its_file() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("right", "", SUM_SCRIPT);
    workspace.submit("known", "", failing_on("1"));
    workspace.submit("a,b: 5%", "", failing_on("70001"));
    workspace
        .write("submissions/expected.toml", "known = 'WA'")
        .write(SUMMARY, "Earlier text");
    assert_eq!(workflow_commands(&workspace.run("grade")), [""; 0]);

    let graded = run_in_workflow(&workspace, "problems/sum", "grade --json -");
    let wanted = "::error file=submissions/a%2Cb%3A 5%25/sum,title=WA on hidden/01%3A wrong answer\
                  ::../../submissions/a,b: 5%25/sum: WA on hidden/01: wrong answer";
    assert_eq!(workflow_commands(graded.assert_exit(1)), [wanted]);
    assert_eq!(graded.submissions().len(), 3);
    let summary = workspace.read(SUMMARY);
    assert!(
        summary.starts_with("Earlier text\n\n<h3>3 submissions"),
        "{summary}"
    );
    assert!(summary.contains("<tr><td><code>right</code></td><td>AC</td><td>100</td></tr>"));
    assert!(!summary.contains("70001") && !summary.contains("150003"));
}

#[test]
fn a_submission_cannot_inject_workflow_commands_or_markdown() {
    needs!();
    let workspace = Workspace::new();
    let text = "::add-mask::x\r::warning::y ##[error]z %0A\n\n<img src=x> [a](b) `c` | **d**";
    workspace.submit(
        text,
        "",
        format!("#!/bin/sh\necho '{text}'; echo '{text}' >&2"),
    );
    let graded = run_in_workflow(&workspace, "", "grade");
    let [annotation] = workflow_commands(&graded)[..] else {
        panic!("{graded:#?}")
    };
    assert!(
        annotation.starts_with("::error file=")
            && annotation.contains("%250A")
            && !annotation.contains("##[")
    );

    let summary = workspace.read(SUMMARY);
    assert!(summary.contains("&#60;img src=x&#62;"), "{summary}");
    // An empty line would end the HTML block.
    for markup in ["<img", "[a]", "`", "|", "**", "\n\n"] {
        assert!(!summary.trim().contains(markup), "{markup} in {summary}");
    }
}

#[test]
fn a_large_class_stays_within_githubs_limits() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", failing_on("1"));
    workspace.run("grade --json saved.json");
    workspace.edit_json("saved.json", |report| {
        let copy = |index| {
            let mut copy = report["submissions"][0].clone();
            copy["author"] = json!(format!("{index}{}", "<".repeat(200)));
            copy["cases"][0]["reason"] = json!("한".repeat(5000));
            copy
        };
        report["submissions"] = (0..60).map(copy).collect();
    });
    workspace.write(SUMMARY, "x".repeat(950_000));
    let merged = run_in_workflow(&workspace, "", "merge saved.json");
    let annotations = workflow_commands(&merged);
    assert_eq!(annotations.len(), 10);
    assert!(annotations[9].contains("And 51 more"));
    assert!(annotations[0].chars().count() < 4300);
    let summary = workspace.read(SUMMARY);
    assert!(
        (1_020_000..=1 << 20).contains(&summary.len()),
        "{}",
        summary.len()
    );
    assert!(summary.contains("more rows") && summary.contains("more findings"));
}

#[test]
fn a_saved_shard_is_annotated_only_when_merged() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("wrong", "", failing_on("1"));
    let graded = run_in_workflow(&workspace, "", "grade --shard 1/1 --json 1.json");
    assert!(workflow_commands(&graded).is_empty() && !workspace.path(SUMMARY).exists());
    assert_eq!(
        workflow_commands(&run_in_workflow(&workspace, "", "merge 1.json")).len(),
        1
    );

    let unsaved = run_in_workflow(&workspace, "", "grade --shard 1/1");
    assert_eq!(
        workflow_commands(unsaved.assert_printed("save it with --json")).len(),
        1
    );
}

#[test]
fn a_counterexample_is_an_error_or_for_an_accepted_submission_a_warning() {
    needs!("gcc");
    let workspace = class_with_uncaught_bug();
    workspace.submit("known", "c", workspace.read("submissions/short/sum.c"));
    workspace.write("submissions/expected.toml", "known = 'WA'");
    let graded = run_in_workflow(&workspace, "", "grade --stress --inputs 300");
    let [error, warning] = workflow_commands(&graded)[..] else {
        panic!("{graded:#?}")
    };
    assert!(error.starts_with("::error file=submissions/short/") && error.contains("│ 32768 0"));
    assert!(warning.starts_with("::warning file=submissions/lucky/sum.c,title=A hole"));
    let summary = workspace.read(SUMMARY);
    assert_eq!(
        ["│ 32768 0", "│ 500 1"].map(|input| summary.matches(input).count()),
        [2, 1]
    );
}

#[test]
fn regen_verify_and_merge_annotate_their_errors() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference.c", c_program(PRINT_SUM));
    assert!(workflow_commands(&run_in_workflow(&workspace, "", "regen --check")).is_empty());
    workspace.write("problems/sum/hidden/01.out", "0");
    for (arguments, title, text) in [
        ("regen --check", "sum is out of date", "hidden/01.out"),
        ("verify", "sum does not verify", "hidden/01"),
        ("merge absent.json", "The grader stopped", "absent.json"),
    ] {
        let finished = run_in_workflow(&workspace, "", arguments);
        let [annotation] = workflow_commands(&finished)[..] else {
            panic!("{finished:#?}")
        };
        assert!(
            annotation.starts_with(&format!("::error title={title}::"))
                && annotation.contains(text),
            "{annotation}"
        );
        assert!(workspace.read(SUMMARY).contains(title));
    }
}
