//! Cases of `cases.toml`: arguments, files, standard error, exit codes, weights and descriptions.

use crate::support::*;

/// Copies the files that are named to standard output and to `out.txt`. It exits with 1 at the
/// first one that is missing.
const CAT: &str = r#"
#include <stdio.h>
int main(int count, char **names) {
    FILE *copy = fopen("out.txt", "w");
    for (int index = 1; index < count; index++) {
        FILE *file = fopen(names[index], "r");
        if (!file) { fprintf(stderr, "cannot open %s\n", names[index]); return 1; }
        for (int byte; (byte = fgetc(file)) != EOF;) { putchar(byte); fputc(byte, copy); }
    }
    return 0;
}"#;

const MISSING_FILE: &str = r#"
[[case]]
name = "missing-file"
description = "reports a file that is not there"
args = ["alpha.in", "nope.txt"]
files = ["data/alpha.in"]
stdout = "first letter\n"
stderr = "cannot open nope.txt\n"
exit = 1
creates = { "out.txt" = "want/copy.out" }
"#;

/// A workspace whose problem has only the cases of `folder/cases.toml`.
fn with_cases(folder: &str, table: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems/sum");
    workspace.write(format!("problems/sum/{folder}/cases.toml"), table);
    workspace.write(
        format!("problems/sum/{folder}/data/alpha.in"),
        "first letter\n",
    );
    workspace.write(
        format!("problems/sum/{folder}/want/copy.out"),
        "first letter\n",
    );
    workspace
}

fn cat_with(old: &str, new: &str) -> String {
    assert!(CAT.contains(old));
    CAT.replace(old, new)
}

#[test]
fn each_thing_that_a_case_checks_can_fail() {
    needs!("gcc");
    let workspace = with_cases("sample", MISSING_FILE);
    let leaves = |code: &str| {
        let source = cat_with(
            "fopen(\"out.txt\", \"w\");",
            &format!("fopen(\"real.txt\", \"w\"); {code}"),
        );
        format!("#include <sys/stat.h>\n#include <unistd.h>\n{source}")
    };
    let graded = assert_verdicts(
        &workspace,
        "c",
        &[
            ("right", CAT.into(), "AC", ""),
            (
                "exit",
                cat_with("return 1", "return 0"),
                "WA",
                "expected exit code 1, got 0",
            ),
            (
                "signal",
                cat_with("return 1", "*(volatile int *)0 = 1"),
                "RE",
                "SIGSEGV",
            ),
            (
                "stdout",
                cat_with("putchar(byte);", ""),
                "WA",
                "printed nothing",
            ),
            (
                "stderr",
                cat_with("cannot open", "no"),
                "WA",
                "in standard error: expected cannot, got no",
            ),
            (
                "empty",
                cat_with("fputc(byte, copy);", ""),
                "WA",
                "out.txt is empty",
            ),
            (
                "content",
                cat_with("fputc(byte, copy)", "fputc(byte == 'f' ? 'F' : byte, copy)"),
                "WA",
                "in out.txt: expected first, got First",
            ),
            ("missing", leaves(""), "WA", "out.txt was not written"),
            (
                "folder",
                leaves("mkdir(\"out.txt\", 0700);"),
                "WA",
                "out.txt is not a regular file",
            ),
        ],
    );
    graded
        .assert_printed("WA on sample/missing-file (reports a file that is not there)")
        .assert_printed("arguments\n  │ alpha.in nope.txt")
        .assert_printed("file alpha.in\n  │ first letter")
        .assert_printed("out.txt: - expected + output")
        .assert_not_printed("opens an output file");
    assert_eq!(graded.json()["warnings"], serde_json::json!([]));
    assert_eq!(graded.json()["problems"][0]["cases"], 1);
}

/// Confinement may refuse to make these, so the programs run without it.
#[test]
fn a_link_a_pipe_or_a_huge_file_is_never_read() {
    needs!("gcc");
    let workspace = with_cases(
        "sample",
        "[[case]]\nname = \"a\"\ncreates = { \"sub/out.txt\" = \"want/copy.out\" }",
    );
    workspace.configure("output_limit = 1");
    workspace.remove("problems/sum/sample/data");
    let want = workspace.path("problems/sum/sample/want");
    let want = want.display();
    for (author, code) in [
        (
            "link",
            format!("symlink(\"{want}/copy.out\", \"sub/out.txt\")"),
        ),
        (
            "folder-link",
            format!("rmdir(\"sub\") || symlink(\"{want}\", \"sub\")"),
        ),
        ("pipe", "mkfifo(\"sub/out.txt\", 0600)".into()),
        (
            "huge",
            "ftruncate(creat(\"sub/out.txt\", 0600), 2 << 20)".into(),
        ),
    ] {
        let headers = "#include <fcntl.h>\n#include <sys/stat.h>\n#include <unistd.h>";
        workspace.submit(
            author,
            "c",
            format!("{headers}\nint main(void) {{ return {code}; }}"),
        );
    }
    let graded = workspace.grade("--no-sandbox");
    for author in ["link", "folder-link", "pipe"] {
        graded.assert_verdict(author, "WA", "is not a regular file");
    }
    assert_ne!(graded.submission_by("huge")["verdict"], "AC");
}

#[test]
fn a_hidden_case_shows_only_its_description() {
    needs!("gcc");
    let workspace = with_cases("hidden", MISSING_FILE);
    workspace.submit("exit", "c", cat_with("return 1", "return 77"));
    workspace.submit("stderr", "c", cat_with("cannot open", "no"));
    workspace.submit(
        "content",
        "c",
        cat_with("fputc(byte, copy)", "fputc('x', copy)"),
    );
    let graded =
        workspace.grade("--html r.html --junit r.xml --gradescope g.json --feedback pages");
    for text in [
        &graded.stdout,
        &graded.stderr,
        &workspace.read("r.html"),
        &workspace.read("r.xml"),
        &workspace.read("g.json"),
    ] {
        assert!(text.contains("reports a file that is not there"));
        for secret in [
            "alpha.in",
            "nope.txt",
            "first letter",
            "got 77",
            "in out.txt",
        ] {
            assert!(!text.contains(secret), "{secret}");
        }
    }
    workspace
        .grade("--reveal")
        .assert_printed("alpha.in nope.txt")
        .assert_printed("got 77");
}

#[test]
fn regen_writes_the_answers_and_files_but_never_the_table() {
    needs!("gcc");
    let table = format!(
        "{MISSING_FILE}\n[[case]]\nname = \"two\"\nargs = \"a 'b c'\"\nfiles = {{ a = \"data/alpha.in\", \"b c\" = \"data/alpha.in\" }}\ncreates = {{ \"out.txt\" = \"want/two.txt\" }}"
    );
    let workspace = with_cases("hidden", &table);
    workspace.write("problems/sum/reference.c", CAT);
    workspace.submit("right", "c", CAT);
    workspace.submit(
        "wrong",
        "c",
        cat_with("index < count", "index < count && index < 2"),
    );
    workspace
        .grade("--all-cases")
        .assert_verdict("right", "AC", "")
        .assert_verdict("wrong", "WA", "");
    workspace.run("regen --check").assert_exit(1);
    workspace
        .run("regen")
        .assert_exit(0)
        .assert_printed("2 files written");
    for name in ["two.out", "want/two.txt"] {
        assert_eq!(
            workspace.read(&format!("problems/sum/hidden/{name}")),
            "first letter\n".repeat(2)
        );
    }
    assert_eq!(workspace.read("problems/sum/hidden/cases.toml"), table);
    workspace.run("verify").assert_exit(0);
    workspace
        .run("stress submissions/wrong/sum.c")
        .assert_exit(2)
        .assert_printed("cannot be searched");

    workspace.write(
        "problems/sum/hidden/cases.toml",
        table.replace("exit = 1", "exit = 2"),
    );
    workspace
        .run("regen")
        .assert_exit(2)
        .assert_printed("wrong exit code");
}

#[test]
fn regen_never_spoils_a_file_that_a_case_needs() {
    needs!("gcc");
    let case = |name: &str, arguments: &str, target: &str| {
        format!(
            "[[case]]\nname = \"{name}\"\nargs = \"{arguments}\"\nfiles = [\"data/alpha.in\"]\ncreates = {{ \"out.txt\" = \"{target}\" }}\n"
        )
    };
    let twice = "alpha.in alpha.in";
    for table in [
        case("a", twice, "data/alpha.in"),
        case("a", "alpha.in", "want/copy.out") + &case("b", twice, "want/copy.out"),
    ] {
        let workspace = with_cases("hidden", &table);
        workspace.write("problems/sum/reference.c", CAT);
        workspace
            .run("regen")
            .assert_exit(2)
            .assert_printed("a path of its own");
        for name in ["data/alpha.in", "want/copy.out"] {
            assert_eq!(
                workspace.read(&format!("problems/sum/hidden/{name}")),
                "first letter\n"
            );
        }
    }
}

#[test]
fn a_prompt_in_an_answer_that_must_end_the_output_is_pointed_out() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("compare = \"ends\"");
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace
        .grade("")
        .assert_not_printed("seems to hold a prompt");
    workspace.write_case("sample/01", "1 2\n", "Numbers: 3\n");
    for command in ["grade", "verify"] {
        workspace
            .run(command)
            .assert_printed("seems to hold a prompt");
    }
}

#[test]
fn a_changed_file_changes_the_cached_result_and_the_shards_digest() {
    needs!("gcc");
    let workspace = with_cases("hidden", MISSING_FILE);
    workspace.submit("right", "c", CAT);
    workspace
        .run("grade --cache-dir cache --shard 1/2 --json 1.json")
        .assert_exit(0);
    for name in ["data/alpha.in", "want/copy.out"] {
        let path = format!("problems/sum/hidden/{name}");
        workspace.write(&path, "changed\n");
        workspace
            .grade("--cache-dir cache")
            .assert_verdict("right", "WA", "");
        workspace.run("grade --shard 2/2 --json 2.json");
        workspace
            .run("merge 1.json 2.json")
            .assert_exit(2)
            .assert_printed("different versions of the problem");
        workspace.write(&path, "first letter\n");
    }
    assert_eq!(
        workspace.grade("--cache-dir cache").submissions()[0]["cases"][0]["cached"],
        true
    );
}

#[test]
fn table_cases_join_the_files_in_order_and_have_weights() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("scoring = \"cases\"\npoints = 12");
    workspace.write_case("hidden/10", "5 5\n", "10\n");
    let table = "[[case]]\nname = 2\nstdin = \"9 9\"\nstdout = \"18\"\nweight = 3\n[[case]]\nname = \"10\"\nweight = 2";
    workspace.write("problems/sum/hidden/cases.toml", table);
    workspace.submit("ann", "", failing_on("9"));
    let ann = workspace.grade("").submission_by("ann");
    let names: Vec<_> = ann["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["name"])
        .collect();
    assert_eq!(names, ["sample/01", "hidden/01", "hidden/2", "hidden/10"]);
    assert_eq!([&ann["score"], &ann["max_score"]], [6.0, 12.0]);
    workspace.configure("");
    workspace
        .grade("")
        .assert_printed("the `weight` of hidden/2 has no effect");
}

#[test]
fn any_exit_code_may_be_allowed_but_never_a_crash() {
    needs!("python3");
    let workspace = Workspace::new();
    let answers = |ending: &str| format!("print(sum(map(int, input().split())))\n{ending}");
    workspace.configure("exit = \"any\"\npoints = 10");
    let graded = assert_verdicts(
        &workspace,
        "py",
        &[
            ("three", answers("exit(3)"), "AC", ""),
            (
                "mutters",
                answers("import sys; sys.stderr.write('oops '); 1 / 0"),
                "RE",
                "division by zero",
            ),
            ("throws", answers("1 / 0"), "RE", "division by zero"),
        ],
    );
    assert_eq!(graded.submission_by("three")["score"], 10.0);
    workspace.configure("");
    workspace
        .grade("")
        .assert_verdict("three", "RE", "exit code 3");
}

#[test]
fn raw_input_is_fed_without_a_final_newline() {
    needs!();
    let workspace = Workspace::new();
    workspace.remove("problems/sum");
    workspace.write_case("sample/01", "abc", "no newline\r\n");
    workspace.submit(
        "ann",
        "",
        "#!/bin/sh\nread line && echo newline || echo no newline",
    );
    workspace.grade("").assert_verdict("ann", "WA", "");
    workspace.configure("raw_input = true");
    workspace.grade("").assert_verdict("ann", "AC", "");
}

#[test]
fn a_faulty_case_is_a_judge_error_that_names_its_line() {
    needs!();
    for (keys, message) in [
        ("args = [\"x\"]", "cases.toml:2: this case checks nothing"),
        ("exit = \"any\"", "this case checks nothing"),
        (
            "exit = 1\nfiles = [\"nope.txt\"]",
            "nope.txt, which is not a file",
        ),
        (
            "creates = { \"../x\" = \"want/copy.out\" }",
            "is not a file inside the working folder",
        ),
        (
            "creates = { x = \"../../x\" }",
            "is not under this file's folder",
        ),
        (
            "creates = { x = \"want/none\" }",
            "add a reference and run `grader regen`",
        ),
        (
            "creates = { x = \"cases.toml\" }",
            "which is never rewritten",
        ),
        (
            "exit = 1\nfiles = [\"../../../submissions/ann/sum\"]",
            "is outside the problem's folder",
        ),
        ("returns = \"1\"", "need a `call`"),
        (
            "exit = 1\n[[case]]\nname = \"a\"\nexit = 2",
            "cases.toml:5: another case has this name",
        ),
        ("stdot = \"\"", "stdout"),
    ] {
        let workspace = with_cases("hidden", &format!("[[case]]\nname = \"a\"\n{keys}"));
        workspace.remove("problems/sum/hidden/data");
        workspace.submit("ann", "", SUM_SCRIPT);
        workspace.grade("").assert_exit(2).assert_printed(message);
    }

    let workspace = with_cases(
        "hidden",
        "[[case]]\nname = \"a\"\ncall = \"f()\"\nreturns = \"1\"",
    );
    workspace.remove("problems/sum/hidden/data");
    workspace.configure("languages = [\"c\"]");
    workspace.submit("ann", "", SUM_SCRIPT);
    workspace
        .grade("")
        .assert_verdict("ann", "JE", "needs Python or JavaScript");
}
