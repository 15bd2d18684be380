//! The CSV gradebook, JUnit and Gradescope exports, and what all report files have in common.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use roxmltree::{Document, Node};
use serde_json::{Value, json};

use crate::support::*;

const REPORT_FLAGS: [&str; 4] = ["--json", "--csv", "--junit", "--gradescope"];

/// The JUnit test case or test suite called `name`.
fn element_named<'a>(xml: &'a Document, name: &str) -> Node<'a, 'a> {
    let found = xml
        .descendants()
        .find(|node| node.attribute("name") == Some(name));
    found.unwrap_or_else(|| panic!("no {name} in {}", xml.input_text()))
}

#[test]
fn the_gradebook_keeps_ids_and_distinguishes_a_judge_error_from_a_zero() {
    needs!();
    let workspace = Workspace::new();
    workspace.configure("scoring = 'cases'");
    workspace.write_case("hidden/02", "5 5", "10");
    workspace.write_case("hidden/03", "6 6", "12");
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
        workspace.run("grade --csv -").assert_exit(2).stdout,
        rows.join("\r\n")
    );
}

#[test]
fn a_skipped_file_leaves_an_incomplete_total_blank() {
    needs!();
    let workspace = Workspace::new();
    workspace
        .write("problems/2/1.in", "1 1")
        .write("problems/2/1.out", "2");
    for (author, name) in [
        ("all_1", "sum"),
        ("all_1", "2"),
        ("all_1", "extra.py"),
        ("half_2", "sum"),
        ("half_2", "second.py"),
    ] {
        workspace.write(
            format!("submissions/{author}_assignsubmission_file/{name}"),
            SUM_SCRIPT,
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
    assert_eq!(graded.assert_exit(1).stdout, rows.join("\r\n"));
    let page = workspace.read("pages/none.html");
    assert!(page.contains("work.rar was not graded: it is an archive in a format other than zip"));
    assert!(!page.contains("second.py"));
}

#[test]
fn a_report_never_overwrites_a_source_or_an_input() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    workspace
        .write("sum.py", "print(3)")
        .write("class.zip", "PK");
    workspace.run("grade --json r.json").assert_exit(0);
    for (command, file) in [
        ("grade --json", "sum.py"),
        ("grade --csv", "class.zip"),
        ("merge ./r.json --html", "r.json"),
    ] {
        let before = workspace.read(file);
        workspace
            .run(&format!("{command} {file}"))
            .assert_exit(2)
            .assert_printed("would write over");
        assert_eq!(workspace.read(file), before);
    }
    workspace.run("merge r.json --json r.json").assert_exit(0);
}

#[test]
fn junit_reports_unexpected_verdicts_as_failures() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("right", "", SUM_SCRIPT);
    workspace.submit("wrong", "", failing_on("1"));
    workspace.submit("known", "", failing_on("1"));
    workspace.submit("lucky", "", SUM_SCRIPT);
    workspace
        .write("submissions/expected.toml", "known = 'WA'\nlucky = 'TLE'")
        .write("submissions/right/notes.py", "")
        .write("submissions/right/broken", SUM_SCRIPT)
        .write("problems/broken/problem.toml", "time_limit = -1");
    let graded = workspace.run("grade submissions absent --junit -");
    let xml = Document::parse(&graded.assert_exit(2).stdout).unwrap();
    let counts = |node: Node| {
        ["tests", "failures", "errors"].map(|name| node.attribute(name).unwrap().to_owned())
    };
    assert_eq!(counts(xml.root_element()), ["7", "2", "2"]);
    assert_eq!(counts(element_named(&xml, "sum")), ["4", "2", "0"]);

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
        let test = element_named(&xml, &path);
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
    workspace.submit("copy", "", SUM_SCRIPT);
    workspace.submit("draft", "", failing_on("1"));
    workspace.submit("final", "", SUM_SCRIPT);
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
    workspace.write(
        "source/grader.toml",
        include_str!("../../../recipes/gradescope/grader.toml"),
    );
    let upload = |name: &str, source: &str, wanted: &str| {
        workspace.write(format!("submission/{name}"), source);
        let mut script = workspace.command_for("bash");
        run_command(script.arg("run_autograder")).assert_exit(0);
        let text = workspace.read("results/results.json");
        assert!(text.contains(wanted), "{text}");
        workspace.remove("results/results.json");
        serde_json::from_str::<Value>(&text).unwrap()["score"].clone()
    };
    assert_eq!(upload("homework.c", "", "names no known problem"), 0.0);
    assert_eq!(upload("sum.c", "int main() { oops }", "undeclared"), 0.0);
    assert_eq!(upload("sum.c", &c_program(PRINT_SUM), "passed"), 100.0);
    workspace.write("source/problems/sum/problem.toml", "broken");
    assert_eq!(
        upload("sum.c", &c_program(PRINT_SUM), "no fault of yours"),
        0.0
    );
}

#[test]
fn the_gradescope_recipe_keeps_every_language_within_the_container() {
    let languages = |text: &str| text.parse::<toml::Table>().unwrap()["languages"].clone();
    let built_in = languages(include_str!("../../../src/language/languages.toml"));
    let recipe = languages(include_str!("../../../recipes/gradescope/grader.toml"));
    for (name, defaults) in built_in.as_table().unwrap() {
        let setting = |key: &str| {
            let changed = recipe.get(name).and_then(|table| table.get(key));
            let value = changed.or(defaults.get(key))?;
            Some(value.clone().try_into::<f64>().unwrap())
        };
        let factor = setting("memory_factor").unwrap_or(1.0);
        let limit = 512.0 * factor + setting("memory_extra").unwrap_or(0.0);
        assert!(
            limit <= 576.0,
            "{name} may use {limit} MiB; cut its allowance in recipes/gradescope/grader.toml"
        );
    }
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
        for flag in REPORT_FLAGS {
            let report = workspace.run(&format!("grade {reveal} {flag} -")).stdout;
            // Only whole numbers are compared, because a measurement could contain the same digits.
            let contains_number = |number| {
                report
                    .split(|character: char| !character.is_ascii_digit() && character != '.')
                    .any(|word| word == number)
            };
            let shown = ["70001", "80002", "150003"].map(contains_number);
            assert_eq!(shown, [shown_in.contains(&flag); 3], "{report}");
        }
    }
}

#[test]
fn counterexamples_to_accepted_submissions_reach_junit_but_not_gradescope() {
    needs!("gcc");
    let workspace = class_with_uncaught_bug();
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
    let workspace = class_with_uncaught_bug();
    workspace.write("problems/sum/reference.c", c_program("secret_trick;"));
    let graded = workspace.run("grade submissions/short --explain --gradescope -");
    assert!(graded.assert_exit(2).stderr.contains("secret_trick"));
    assert!(graded.stdout.contains("tell your teacher") && !graded.stdout.contains("secret_trick"));
}

#[test]
fn names_and_output_are_escaped_in_every_format() {
    needs!();
    let workspace = Workspace::new();
    let text = "<b>]]>&\u{1b}[2J\u{9b}\u{1}\u{ffff}##[error][[ATTACHMENT|x]]";
    let author = format!("{text}\n::error::");
    workspace.submit(
        &author,
        "",
        format!("#!/bin/sh\necho '{text}'; echo '{text}' >&2"),
    );
    for flag in REPORT_FLAGS {
        let graded = workspace.run(&format!("grade {flag} -"));
        for command in ["\u{1b}", "\u{9b}", "\u{1}", "##[", "\n::"] {
            graded.assert_exit(1).assert_not_printed(command);
        }
        match flag {
            "--json" => assert_eq!(graded.submissions()[0]["author"], author),
            "--gradescope" => assert_eq!(graded.json()["output_format"], "text"),
            "--junit" => {
                let xml = Document::parse(&graded.stdout).unwrap();
                let failure = xml.descendants().find(|node| node.has_tag_name("failure"));
                assert!(failure.unwrap().text().unwrap().contains("<b>]]>&␛[2J"));
                assert!(!graded.stdout.contains("[[ATTACHMENT|"));
            }
            _ => assert_eq!(graded.stdout.lines().count(), 2),
        }
    }
}

#[test]
fn a_long_source_is_truncated_in_the_report() {
    needs!("gcc");
    let workspace = Workspace::new();
    let source = format!("{}// {}", c_program(PRINT_SUM), "한".repeat(30_000));
    workspace.submit("mina", "c", &source);
    let saved = workspace.grade("").submission_by("mina")["sources"][0].take();
    let text = saved["text"].as_str().unwrap();
    assert_eq!(
        (&saved["name"], &saved["truncated"]),
        (&json!("sum.c"), &json!(true))
    );
    assert!(source.starts_with(text) && (65_534..=65_536).contains(&text.len()));
}

#[test]
fn an_unwritable_report_is_refused_early_or_leaves_the_others_intact() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", SUM_SCRIPT);
    let assert_refused = |flags: &str, cause: &str| {
        workspace
            .run(&format!("grade {flags}"))
            .assert_exit(2)
            .assert_printed(cause)
            .assert_not_printed("Grading");
    };
    for (flag, path) in
        REPORT_FLAGS
            .into_iter()
            .zip(["new/", "no/folder/r", "problems", &"x".repeat(300)])
    {
        assert_refused(
            &format!("{flag} {path}"),
            &format!("give {flag} another path"),
        );
    }
    assert_refused("--csv /dev/fd/999", "give --csv another path");
    if !rustix::process::geteuid().is_root() {
        let kept = workspace.write("kept.csv", "").path("kept.csv");
        fs::set_permissions(kept, fs::Permissions::from_mode(0o444)).unwrap();
        assert_refused("--csv kept.csv", "Permission denied");
    }
    assert_refused(
        "--json - --junit /dev/stdout",
        "--junit and --json both write",
    );
    assert_refused(
        "--csv out --junit problems/../out",
        "--csv and --junit both write",
    );

    let graded = workspace.run("grade --csv /dev/full --junit junit.xml");
    graded.assert_exit(2).assert_printed("No space left");
    assert!(workspace.read("junit.xml").contains("submissions/mina/sum"));
}
