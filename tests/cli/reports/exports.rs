//! The gradebook, JUnit and Gradescope, and what all report files have in common.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::support::*;

const FLAGS: [&str; 4] = ["--json", "--csv", "--junit", "--gradescope"];

fn test_case<'a>(xml: &'a Document, name: &str) -> Node<'a, 'a> {
    let found = xml
        .descendants()
        .find(|it| it.attribute("name") == Some(name));
    found.unwrap_or_else(|| panic!("no {name} in {}", xml.input_text()))
}

#[test]
fn the_gradebook_keeps_ids_and_tells_a_fault_from_a_zero() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("scoring = 'cases'");
    workspace.case("hidden/02", "5 5", "10");
    workspace.case("hidden/03", "6 6", "12");
    workspace
        .write("problems/2/1.in", "1 1")
        .write("problems/2/1.out", "2")
        .write("problems/10/problem.toml", "broken");
    for (author, problem, inputs) in [
        ("김하늘_31", "sum", "5"),
        ("김하늘_31", "2", "x"),
        ("Park, Mina_32", "2", "1"),
        ("=SUM(A1)_33", "sum", "x"),
        ("=SUM(A1)_33", "10", "x"),
    ] {
        let path = format!("submissions/{author}_assignsubmission_file/{problem}");
        workspace.write(path, failing_on(inputs));
    }
    let rows = [
        "\u{feff}Author,ID,2,10,sum,Total",
        "'=SUM(A1),33,,JE,100,",
        "\"Park, Mina\",32,0,,,0",
        "김하늘,31,100,,66.67,166.67",
        "",
    ];
    assert_eq!(
        workspace.run("grade --csv -").exited(2).stdout,
        rows.join("\r\n")
    );
}

#[test]
fn a_skipped_file_does_not_pass_for_a_low_total() {
    needs!();
    let workspace = Workspace::new();
    (workspace.write("problems/2/1.in", "1 1")).write("problems/2/1.out", "2");
    for (author, name) in [
        ("all_1", "sum"),
        ("all_1", "2"),
        ("all_1", "extra.py"),
        ("half_2", "sum"),
        ("half_2", "second.py"),
    ] {
        workspace.write(
            format!("submissions/{author}_assignsubmission_file/{name}"),
            SCRIPT,
        );
    }
    workspace.write("submissions/none_3_assignsubmission_file/work.rar", "Rar!");
    let rows = [
        "\u{feff}Author,ID,2,sum,Total,Skipped",
        "all,1,100,100,200,extra.py",
        "half,2,,100,,second.py",
        "none,3,,,,work.rar",
        "",
    ];
    let graded = workspace.run("grade --csv - --feedback pages");
    assert_eq!(graded.exited(1).stdout, rows.join("\r\n"));
    let page = workspace.read("pages/none.html");
    assert!(page.contains("work.rar was not graded: it is an archive, but no zip"));
    assert!(!page.contains("second.py"));
}

#[test]
fn a_report_does_not_take_the_place_of_work() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT);
    workspace
        .write("sum.py", "print(3)")
        .write("class.zip", "PK");
    workspace.run("grade --json r.json").exited(0);
    for (command, file) in [
        ("grade --json", "sum.py"),
        ("grade --csv", "class.zip"),
        ("merge ./r.json --html", "r.json"),
    ] {
        let before = workspace.read(file);
        workspace
            .run(&format!("{command} {file}"))
            .exited(2)
            .said("would write over");
        assert_eq!(workspace.read(file), before);
    }
    workspace.run("merge r.json --json r.json").exited(0);
}

#[test]
fn junit_fails_what_is_not_as_expected() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("right", "", SCRIPT);
    workspace.submit("wrong", "", failing_on("1"));
    workspace.submit("known", "", failing_on("1"));
    workspace.submit("lucky", "", SCRIPT);
    workspace
        .write("submissions/expected.toml", "known = 'WA'\nlucky = 'TLE'")
        .write("submissions/right/notes.py", "")
        .write("submissions/right/broken", SCRIPT)
        .write("problems/broken/problem.toml", "time_limit = -1");
    let graded = workspace.run("grade submissions absent --junit -");
    let xml = Document::parse(&graded.exited(2).stdout).unwrap();
    let counts = |node: Node| {
        ["tests", "failures", "errors"].map(|it| node.attribute(it).unwrap().to_owned())
    };
    assert_eq!(counts(xml.root_element()), ["7", "2", "2"]);
    assert_eq!(counts(test_case(&xml, "sum")), ["4", "2", "0"]);

    for (path, tag, message, text) in [
        ("right/sum", "system-out", "", "AC on 2 cases"),
        ("known/sum", "system-out", "", "WA on sample/01"),
        (
            "wrong/sum",
            "failure",
            "WA on sample/01: expected 3",
            "1 + no",
        ),
        ("lucky/sum", "failure", "AC (expected TLE)", "AC on 2 cases"),
        ("right/broken", "error", "problem.toml", "problem.toml"),
        (
            "right/notes.py",
            "skipped",
            "no known problem",
            "no known problem",
        ),
    ] {
        let path = format!("submissions/{path}");
        let test = test_case(&xml, &path);
        assert_eq!(test.attribute("file"), Some(&*path));
        let result = test.first_element_child().unwrap();
        assert_eq!(result.tag_name().name(), tag);
        assert!(
            result.attribute("message").unwrap_or("").contains(message),
            "{result:?}"
        );
        assert!(result.text().unwrap().contains(text), "{:?}", result.text());
    }
}

#[test]
fn gradescope_gives_a_problems_points_once() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("title = '덧셈'");
    workspace.submit("copy", "", SCRIPT);
    workspace.submit("draft", "", failing_on("1"));
    workspace.submit("final", "", SCRIPT);
    let results = workspace.run("grade --gradescope -").json();
    assert_eq!(results["score"], 100.0);
    let output =
        "submissions/copy/sum: AC on 2 cases\nOf 3 programs for this problem, this one counts.\n";
    let test = json!({
        "name": "sum: 덧셈", "score": 100.0, "max_score": 100.0, "status": "passed",
        "visibility": "visible", "output": output,
    });
    assert_eq!(results["tests"], json!([test]));
}

#[test]
fn the_gradescope_recipe_writes_results_whatever_was_uploaded() {
    needs!("gcc", "bash");
    let workspace = Workspace::new();
    for folder in ["source", "results", "submission"] {
        fs::create_dir(workspace.path(folder)).unwrap();
    }
    fs::rename(
        workspace.path("problems"),
        workspace.path("source/problems"),
    )
    .unwrap();
    std::os::unix::fs::symlink(binary(), workspace.path("source/grader")).unwrap();
    workspace.write(
        "run_autograder",
        include_str!("../../../recipes/gradescope/run_autograder"),
    );
    let upload = |name: &str, source: &str, said: &str| {
        workspace.write(format!("submission/{name}"), source);
        let mut script = workspace.command_for("bash");
        finish(script.arg("run_autograder")).exited(0);
        let text = workspace.read("results/results.json");
        assert!(text.contains(said), "{text}");
        workspace.remove("results/results.json");
        serde_json::from_str::<Value>(&text).unwrap()["score"].clone()
    };
    assert_eq!(upload("homework.c", "", "names no known problem"), 0.0);
    assert_eq!(upload("sum.c", "int main() { oops }", "undeclared"), 0.0);
    assert_eq!(upload("sum.c", &c(ANSWER), "passed"), 100.0);
    workspace.write("source/problems/sum/problem.toml", "broken");
    assert_eq!(upload("sum.c", &c(ANSWER), "no fault of yours"), 0.0);
}

#[test]
fn hidden_data_needs_reveal_and_never_reaches_gradescope() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit(
        "mina",
        "",
        "#!/bin/sh\nread a b; echo $a >&2; [ $a = 1 ] && echo 3 || echo $b",
    );
    for (reveal, shown_in) in [("", &[][..]), ("--reveal", &["--json", "--junit"])] {
        for flag in FLAGS {
            let report = workspace.run(&format!("grade {reveal} {flag} -")).stdout;
            // A measurement could hold the same digits.
            let holds = |number| {
                report
                    .split(|it: char| !it.is_ascii_digit() && it != '.')
                    .any(|it| it == number)
            };
            let shown = ["70001", "80002", "150003"].map(holds);
            assert_eq!(shown, [shown_in.contains(&flag); 3], "{report}");
        }
    }
}

#[test]
fn a_counterexample_is_for_its_author_and_a_hole_for_the_teacher() {
    needs!("gcc");
    let workspace = class_with_a_hole();
    for (author, input, is_hole) in [("short", "│ 32768 0", false), ("lucky", "│ 500 1", true)]
    {
        let flags = format!("submissions/{author} --stress --junit junit.xml --gradescope -");
        let results = workspace.run(&format!("grade {flags}")).stdout;
        assert_eq!(results.contains(input), !is_hole, "{results}");
        assert_eq!(results.contains("counterexample"), !is_hole);
        assert!(!results.contains("hole"));

        let junit = workspace.read("junit.xml");
        assert_eq!(junit.matches(input).count(), 1, "{junit}");
        assert_eq!(junit.contains("have a hole"), is_hole);
        assert_eq!(junit.contains("<failure"), !is_hole);
    }
}

#[test]
fn gradescope_quotes_nothing_of_a_broken_reference() {
    needs!("gcc");
    let workspace = class_with_a_hole();
    workspace.write("problems/sum/reference.c", c("secret_trick;"));
    let graded = workspace.run("grade submissions/short --explain --gradescope -");
    assert!(graded.exited(2).stderr.contains("secret_trick"));
    assert!(graded.stdout.contains("tell your teacher") && !graded.stdout.contains("secret_trick"));
}

#[test]
fn strangers_text_stays_text_in_every_file() {
    needs!();
    let workspace = Workspace::new();
    let text = "<b>]]>&\u{1b}[2J\u{9b}\u{1}\u{ffff}##[error][[ATTACHMENT|x]]";
    let author = format!("{text}\n::error::");
    workspace.submit(
        &author,
        "",
        format!("#!/bin/sh\necho '{text}'; echo '{text}' >&2"),
    );
    for flag in FLAGS {
        let graded = workspace.run(&format!("grade {flag} -"));
        for command in ["\u{1b}", "\u{9b}", "\u{1}", "##[", "\n::"] {
            graded.exited(1).never_said(command);
        }
        match flag {
            "--json" => assert_eq!(graded.submissions()[0]["author"], author),
            "--gradescope" => assert_eq!(graded.json()["output_format"], "text"),
            "--junit" => {
                let xml = Document::parse(&graded.stdout).unwrap();
                let failure = xml.descendants().find(|it| it.has_tag_name("failure"));
                assert!(failure.unwrap().text().unwrap().contains("<b>]]>&␛[2J"));
                assert!(!graded.stdout.contains("[[ATTACHMENT|"));
            }
            _ => assert_eq!(graded.stdout.lines().count(), 2),
        }
    }
}

#[test]
fn sources_are_saved_within_bounds() {
    needs!("gcc");
    let workspace = Workspace::new();
    let source = format!("{}// {}", c(ANSWER), "한".repeat(30_000));
    workspace.submit("mina", "c", &source);
    let saved = workspace.grade("").by("mina")["sources"][0].take();
    let text = saved["text"].as_str().unwrap();
    assert_eq!(
        (&saved["name"], &saved["truncated"]),
        (&json!("sum.c"), &json!(true))
    );
    assert!(source.starts_with(text) && (65_534..=65_536).contains(&text.len()));
}

#[test]
fn a_report_that_cannot_be_written_is_refused_first_or_spoils_no_other() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SCRIPT);
    let refused = |flags: &str, cause: &str| {
        workspace
            .run(&format!("grade {flags}"))
            .exited(2)
            .said(cause)
            .never_said("Grading");
    };
    for (flag, path) in FLAGS
        .into_iter()
        .zip(["new/", "no/folder/r", "problems", &"x".repeat(300)])
    {
        refused(
            &format!("{flag} {path}"),
            &format!("give {flag} another path"),
        );
    }
    refused("--csv /dev/fd/999", "give --csv another path");
    if !rustix::process::geteuid().is_root() {
        let kept = workspace.write("kept.csv", "").path("kept.csv");
        fs::set_permissions(kept, fs::Permissions::from_mode(0o444)).unwrap();
        refused("--csv kept.csv", "Permission denied");
    }
    refused(
        "--json - --junit /dev/stdout",
        "--json and --junit both write",
    );
    refused(
        "--csv out --junit problems/../out",
        "--csv and --junit both write",
    );

    let graded = workspace.run("grade --csv /dev/full --junit junit.xml");
    graded.exited(2).said("No space left");
    assert!(workspace.read("junit.xml").contains("submissions/mina/sum"));
}
