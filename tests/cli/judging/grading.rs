//! What `grade` takes, and the verdicts, JSON and exit codes that it gives.

use std::fs;

use serde_json::{Value, json};

use crate::support::*;

fn case_names(submission: &Value) -> Vec<&str> {
    let cases = submission["cases"].as_array().unwrap();
    cases
        .iter()
        .map(|case| case["name"].as_str().unwrap())
        .collect()
}

#[test]
fn rust_is_built_and_run() {
    needs!("rustc");
    let source = "fn main() { let line = std::io::read_to_string(std::io::stdin()).unwrap();
        println!(\"{}\", line.split_whitespace().flat_map(str::parse::<i32>).sum::<i32>()); }";
    let table = [
        ("right", source.to_owned(), "AC", ""),
        (
            "typo",
            source.replace("sum", "summ"),
            "CE",
            "does not compile",
        ),
    ];
    expect_verdicts(&Workspace::new(), "rs", &table).said("--> sum.rs:2");
}

#[test]
fn c_cpp_and_python_are_known_by_any_usual_extension() {
    needs!("gcc", "g++", "python3");
    let workspace = Workspace::new();
    let cpp =
        "#include <iostream>\nint main() { int a, b; std::cin >> a >> b; std::cout << a + b; }";
    workspace.submit("c", "C", c(ANSWER));
    workspace.submit("cpp", "CC", cpp);
    workspace.submit(
        "python",
        "py",
        "print(sum(map(int, open('/dev/stdin').read().split())))",
    );
    workspace.submit("typo", "py", "print(1 +");
    let graded = workspace.grade("");
    for language in ["c", "cpp", "python"] {
        assert_eq!(
            graded.gave(language, "AC", "").by(language)["language"],
            language
        );
    }
    graded.gave("typo", "CE", "").said("SyntaxError");
}

#[test]
fn executables_run_even_without_their_mode_bit() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write("adder.c", c(ANSWER));
    finish(
        workspace
            .command_for("gcc")
            .args(["adder.c", "-o", "adder"]),
    )
    .exited(0);
    workspace.submit("binary", "", fs::read(workspace.path("adder")).unwrap());
    workspace.submit("script", "", SCRIPT);
    workspace.submit("lost", "", "#!/no/such/interpreter\n");
    let graded = workspace.grade("");
    graded.gave("binary", "AC", "").gave("script", "AC", "");
    graded.gave("lost", "RE", "cannot be started").exited(1);
}

#[test]
fn the_json_report_has_the_documented_fields() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina", "", "#!/bin/sh\necho 3\n");
    workspace
        .write("submissions/mina/notes.py", "")
        .write("submissions/mina/README.md", "")
        .write("problems/sum/statement.md", "Add.")
        .configure("title = 'Sum'\naliases = ['Add']");
    workspace.run("grade --json report.json").exited(1);
    let mut report: Value = serde_json::from_str(&workspace.read("report.json")).unwrap();
    let case = &report["submissions"][0]["cases"][0];
    for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
        assert!(case[figure].as_f64().unwrap() > 0.0, "{case}");
    }
    without_measurements(&mut report);
    assert!(report["protection"]["landlock"].take().as_u64().unwrap() >= 1);
    let wanted = json!({
        "schema": 1, "revealed": false,
        "problems": [{
            "id": "sum", "title": "Sum", "statements": [{ "language": "", "markdown": "Add." }],
            "memory_limit_kib": 512 << 10, "max_score": 100.0, "lower_is_better": false, "cases": 2,
        }],
        "submissions": [{
            "path": "submissions/mina/sum", "author": "mina", "problem": "sum",
            "language": "executable", "verdict": "WA", "expected": ["AC"],
            "reason": "wrong answer", "score": 0.0, "max_score": 100.0,
            "case": "hidden/01", "late": false, "counted": true,
            "memory_limit_kib": 512 << 10, "sources": [],
            "cases": [
                { "name": "sample/01", "verdict": "AC", "cached": false, "hidden": false },
                { "name": "hidden/01", "verdict": "WA", "cached": false, "hidden": true,
                  "reason": "wrong answer" },
            ],
        }],
        "skipped": [{ "path": "submissions/mina/notes.py", "reason": "names no known problem",
                      "author": "mina" }],
        "warnings": [], "errors": [], "unfinished": 0,
        "protection": { "confined": true, "landlock": null, "seccomp": true },
    });
    assert_eq!(report, wanted);
}

#[test]
fn each_comparison_forgives_what_it_says() {
    needs!();
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    workspace.case("sample/01", "", "1 2.0\n3\n");
    let outputs = [
        ("same", r"1 2.0\n3\n", ["AC", "AC", "AC", "AC"]),
        ("windows", r"1 2.0 \r\n3\r\n\r\n", ["AC", "AC", "WA", "AC"]),
        ("unended", r"1 2.0\n3", ["AC", "AC", "WA", "AC"]),
        ("one-line", r"1 2.0 3\n", ["PE", "AC", "WA", "PE"]),
        ("near", r"1 2.001\n3\n", ["WA", "WA", "WA", "AC"]),
        ("short", r"1 2.0\n", ["WA", "WA", "WA", "WA"]),
    ];
    for (author, output, _) in outputs {
        workspace.submit(author, "", format!("#!/bin/sh\nprintf '{output}'\n"));
    }
    let rules = [
        "",
        "compare = 'tokens'",
        "compare = 'exact'",
        "float_tolerance = 1e-2",
    ];
    for (index, rule) in rules.into_iter().enumerate() {
        workspace.configure(rule);
        let graded = workspace.grade("");
        for (author, _, verdicts) in outputs {
            graded.gave(author, verdicts[index], "");
        }
    }
}

#[test]
fn the_first_failing_case_decides_whatever_the_jobs() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.remove("problems/sum/hidden");
    for number in 1..=12 {
        workspace.case(
            &format!("hidden/{number}"),
            format!("{number} 0"),
            number.to_string(),
        );
    }
    // The failure that comes first in order comes last in time.
    let body = format!("if (a == 9) {{ usleep(200000); a++; }} if (a > 9 + 1) abort(); {ANSWER}");
    workspace.submit("late", "c", c(&body));
    workspace.submit("right", "", SCRIPT);

    for (flags, last) in [("", "hidden/9"), ("--all-cases", "hidden/12")] {
        let [alone, together] = [1, 8].map(|jobs| {
            let graded = workspace.grade(&format!("--jobs {jobs} {flags}"));
            let late = graded.gave("late", "WA", "").by("late");
            assert_eq!(
                case_names(&late)[..3],
                ["sample/01", "hidden/1", "hidden/2"]
            );
            assert_eq!(case_names(&late).last(), Some(&last));
            let mut report = graded.json();
            without_measurements(&mut report);
            report
        });
        assert_eq!(alone, together);
    }
}

/// Each run leaves a mark and waits for four, which only four runs at once can get past.
#[test]
fn both_cases_and_submissions_run_side_by_side() {
    for (cases, authors) in [(4, 1), (1, 4)] {
        let workspace = Workspace::new();
        workspace.remove("problems/sum");
        workspace.write("marks/.keep", "");
        let marks = workspace.path("marks").display().to_string();
        let script = format!(
            "#!/bin/sh\n: > '{marks}'/$$
            until set -- '{marks}'/*; [ $# -ge 4 ]; do sleep 0.05; done; echo met"
        );
        (0..cases).for_each(|case| workspace.case(&format!("sample/{case}"), "", "met"));
        (0..authors).for_each(|author| {
            workspace.submit(&author.to_string(), "", format!("{script} # {author}"))
        });
        workspace.grade("--no-sandbox --jobs 4").exited(0);
    }
}

#[test]
fn the_reference_stands_in_for_missing_or_doubted_answers() {
    needs!();
    let workspace = Workspace::new();
    workspace.write("problems/sum/reference", SCRIPT);
    workspace.write("problems/sum/hidden/02.in", "5 6\n");
    workspace.submit("mina", "", SCRIPT);
    assert_eq!(
        case_names(&workspace.grade("").exited(0).by("mina")).len(),
        3
    );
    assert!(!workspace.path("problems/sum/hidden/02.out").exists());

    workspace.write("problems/sum/hidden/01.out", "0\n");
    workspace.grade("").gave("mina", "WA", "");
    let graded = workspace.grade("--against-reference");
    graded
        .gave("mina", "AC", "")
        .said("hidden/01.out differs from the reference");
    graded.never_said("sample/01.out").exited(0);
}

#[test]
fn expected_verdicts_decide_the_exit_code() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("wrong", "", "#!/bin/sh\necho 0\n");
    workspace.run("grade").exited(1);
    workspace.run("grade --exit-zero").exited(0);
    workspace.write(
        "submissions/expected.toml",
        "'wrong/sum' = ['re', 'WA']\n'gone/sum' = 'CE'",
    );
    workspace
        .run("grade")
        .exited(0)
        .said("expected.toml:2: there is no submissions/gone/sum");
    workspace
        .run("grade ./submissions/wrong/../wrong/sum")
        .exited(0);
    workspace.submit("wrong", "", SCRIPT);
    workspace.run("grade").exited(1).said("expected RE or WA");
}

#[test]
fn paths_authors_and_the_workspace_follow_what_was_given() {
    needs!();
    let workspace = Workspace::new();
    workspace.submit("mina/week 1", "", SCRIPT);
    workspace.write("desk/try", SCRIPT);
    workspace.write("submissions/mina/grader.toml", "not read from here");

    let graded = workspace.grade("./submissions submissions");
    assert_eq!(graded.exited(0).submissions().len(), 1);
    assert_eq!(graded.by("mina")["path"], "./submissions/mina/week 1/sum");
    workspace
        .grade("desk/try --problem sum")
        .gave("desk", "AC", "");
    let from_desk = |arguments| {
        finish(
            workspace
                .command(arguments)
                .current_dir(workspace.path("desk")),
        )
    };
    from_desk("grade --json -").gave("mina", "AC", "");
    from_desk("grade try --problem sum --json -").gave("desk", "AC", "");

    fs::rename(workspace.path("problems"), workspace.path("tasks")).unwrap();
    workspace.grade("--problems tasks").gave("mina", "AC", "");
}

#[test]
fn grader_toml_changes_a_language_or_adds_one() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.write(
        "grader.toml",
        "[languages.c]\nbuild = 'gcc -DPLUS=+ {source} -o {program}'
        [languages.shell]\nextensions = ['.ksh']\nrun = ['sh', '{folder}/{source}']",
    );
    workspace.submit("flag", "c", c(r#"printf("%d", a PLUS b);"#));
    workspace.submit("shell", "ksh", "read a b; echo $((a + b))");
    assert_eq!(
        workspace.grade("").exited(0).by("shell")["language"],
        "shell"
    );
}

#[test]
fn files_saved_on_windows_give_the_same_result() {
    needs!();
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let workspace = Workspace::new();
    workspace.write("problems/sum/problem.toml", utf16("title = '합'\r\n"));
    workspace.case("hidden/crlf", "1 2\r\n", "3\r\n");
    workspace.case("hidden/bom", "\u{feff}1 2", "\u{feff}3");
    workspace.case("hidden/utf16", utf16("1 2\r\n"), utf16("3\r\n"));
    workspace
        .write("problems/sum/hidden/caps.IN", "1 2")
        .write("problems/sum/hidden/caps.ANS", "3");
    workspace.submit("mina", "", SCRIPT);
    assert_eq!(
        case_names(&workspace.grade("").exited(0).by("mina")).len(),
        6
    );
}
