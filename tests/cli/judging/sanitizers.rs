//! What the sanitizers find in C and C++, under `--explain` and under `sanitize = true`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::support::*;

/// A C or C++ program with `definitions` on line 4, which reads `a` and `b` and then runs `body`, on
/// line 6.
fn program(definitions: &str, body: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n{definitions}\n\
         int main(void) {{ int a, b; if (scanf(\"%d %d\", &a, &b) != 2) return 99;\n{body}\nreturn 0; }}\n"
    )
}

/// Passes the sample, and indexes an array by a number of the hidden case.
fn index_from_hidden_input() -> String {
    program(
        "int sums[9];",
        r#"sums[b] = a < 9 ? a + b : 0; printf("%d\n", sums[b]);"#,
    )
}

/// Prints the right answer, after a write past the end of an array that does no visible harm.
fn harmless_overrun() -> String {
    let body = format!("volatile char *p = malloc(a); p[a] = 0; {PRINT_SUM}");
    program("", &body)
}

fn last_case(finished: &Finished, author: &str) -> Value {
    let submission = finished.submission_by(author);
    let cases = submission["cases"].as_array().unwrap();
    cases.last().unwrap().clone()
}

/// Has C built by a script that runs `prelude` and then gcc.
fn wrap_compiler(workspace: &Workspace, prelude: &str) {
    workspace.write(
        "tools/cc",
        format!("#!/bin/sh\n{prelude}\nexec gcc \"$@\"\n"),
    );
    let path = workspace.path("tools/cc");
    fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
    let build = format!("{} -O2 {{source}} -o {{program}}", path.display());
    workspace.write("grader.toml", format!("[languages.c]\nbuild = '{build}'"));
}

/// Grades each `(definitions, body, cause, line)` with `--explain`, and asserts its finding.
fn assert_findings(extension: &str, table: &[(&str, &str, &str, u64)]) {
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 64");
    for (index, (definitions, body, ..)) in table.iter().enumerate() {
        workspace.submit(&format!("s{index}"), extension, program(definitions, body));
    }
    let graded = workspace.grade("--explain");
    for (index, (_, body, cause, line)) in table.iter().enumerate() {
        let finding = &last_case(&graded, &format!("s{index}"))["sanitizer"];
        assert_eq!(finding["cause"], *cause, "{body}\n{}", graded.stderr);
        assert_eq!(finding["location"], json!({ "line": line }), "{body}");
    }
}

#[test]
fn the_usual_mistakes_in_c_get_a_cause_and_a_line() {
    needs!("gcc", "addr2line");
    #[rustfmt::skip]
    assert_findings("c", &[
        ("void set(int *p, int i) { p[i] = 1; }", "int v[2] = {0}; set(v, b); return v[0];",
            "wrote past the end of an array", 4),
        ("", "int *p = calloc(2, 4); return p[-a];", "read before the start of an array", 6),
        ("char name[2];", "strcpy(name, a ? \"ann\" : \"\");", "wrote past the end of an array", 6),
        ("int grid[2][2];", "return grid[0][b];", "used an index past the end of an array", 6),
        ("", "int *p = calloc(1, 4); free(p);\nreturn *p;", "used memory after it was freed", 7),
        ("int *p;", "*p = a;", "wrote through a null pointer", 6),
        ("", "printf(\"%d\", 2147483647 + a);", "signed overflow", 6),
        ("", "return b / (a - 1);", "division by zero", 6),
        ("", "sscanf(\"1\", \"%d\", a);", "used an invalid pointer or index", 6),
        ("int f(int n) { return n ? f(n / 2 + 1) % 7 : 0; }", "return f(a);",
            "stack overflow from endless or very deep recursion", 4),
    ]);
}

#[test]
fn the_usual_mistakes_in_cpp_get_a_cause_and_a_line() {
    needs!("g++", "addr2line");
    #[rustfmt::skip]
    assert_findings("cpp", &[
        ("#include <vector>", "std::vector<int> v(b); return v[b];",
            "used an index outside a vector or another container", 6),
        ("#include <vector>", "std::vector<int> v(b); return v.at(b);",
            "uncaught std::out_of_range", 6),
        ("int f(int n) { if (n < 0) return 1; }", "return f(a);",
            "a function ended without returning a value", 4),
    ]);
}

#[test]
fn a_finding_changes_no_verdict_and_shows_no_hidden_value() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("hidden", "c", index_from_hidden_input());
    workspace.submit("right", "c", harmless_overrun());
    workspace.submit("plain", "c", program("", "puts(\"0\");"));
    let cache = "--cache-dir cache";
    let unexplained = workspace.grade(cache);
    unexplained.assert_not_printed("sanitizer");

    let words = "used an index past the end of an array";
    let revealed = workspace.grade(&format!(
        "{cache} --explain --reveal --gradescope shown.json submissions/hidden"
    ));
    revealed.assert_printed("  │ index 80002 out of bounds for type 'int [9]'\n");
    let explained = workspace.grade(&format!("{cache} --explain --feedback pages --junit j.xml"));
    explained
        .assert_printed(&format!("  sanitizer: {words} at line 6\n"))
        .assert_not_printed("80002");
    for file in ["shown.json", "pages/hidden.html", "j.xml"] {
        let text = workspace.read(file);
        assert!(text.contains(words) && !text.contains("80002"), "{file}");
    }
    for author in ["hidden", "right", "plain"] {
        let [before, after] = [&unexplained, &explained].map(|run| run.submission_by(author));
        assert_eq!(before["verdict"], after["verdict"]);
        assert_eq!(before["reason"], after["reason"]);
    }
    explained.assert_verdict("right", "AC", "");
    assert_eq!(last_case(&explained, "plain")["sanitizer"], Value::Null);
}

#[test]
fn findings_and_warnings_are_cached() {
    needs!("gcc");
    let workspace = Workspace::new();
    // Unconfined, the compiler and the program can each note that they ran.
    let log = workspace.path("log");
    wrap_compiler(
        &workspace,
        &format!("case $1 in -O2) echo build >> {};; esac", log.display()),
    );
    let note = format!(
        r#"FILE *f = fopen("{}", "a"); fputs("run\n", f); fclose(f);"#,
        log.display()
    );
    workspace.submit(
        "ann",
        "c",
        program("", &format!("{note} if (a = 0) return 1; return b / a;")),
    );
    let arguments = "--explain --no-sandbox --jobs 1 --cache-dir cache";
    let first = workspace.grade(arguments);
    assert_eq!(workspace.read("log").matches("run").count(), 2);

    workspace.remove("log");
    let second = workspace.grade(arguments);
    assert!(!log.exists());
    for run in [first, second] {
        run.assert_printed("sanitizer: division by zero at line 6")
            .assert_printed("[-Wparentheses]");
    }
}

#[test]
fn a_line_is_the_authors_own_and_names_its_file() {
    needs!("gcc", "addr2line");
    let workspace = Workspace::new();
    let driver = program(
        "int add(int *, int);",
        "int v[2] = {a, b}, unset; return add(v, 2) + unset;",
    );
    workspace.write_problem_files(&[("include/c/driver.c", &driver)]);
    workspace.submit("one", "c", "int add(int *v, int n) {\nreturn v[n]; }\n");
    workspace.write(
        "submissions/two/sum/last.h",
        "\n\nstatic int last(int *v, int n) { return v[n]; }\n",
    );
    workspace.write(
        "submissions/two/sum/add.c",
        "#include \"last.h\"\nint add(int *v, int n) { return last(v, n); }\n",
    );
    workspace
        .grade("--explain")
        .assert_printed("sanitizer: read past the end of an array at line 2\n")
        .assert_printed("sanitizer: read past the end of an array at line 3 of last.h\n")
        .assert_not_printed("uninitialized");
}

#[test]
fn sanitize_makes_a_finding_re() {
    needs!("gcc", "addr2line");
    let workspace = Workspace::new();
    workspace.submit("overrun", "c", harmless_overrun());
    workspace.submit("index", "c", index_from_hidden_input());
    workspace.submit("broken", "c", "int main(void) { return x; }");
    workspace.submit("script", "", SUM_SCRIPT);
    let before = workspace.grade("--cache-dir cache --shard 1/1");
    before.assert_verdict("overrun", "AC", "");

    workspace.configure("sanitize = true");
    let graded = workspace.grade("--cache-dir cache --shard 1/1");
    graded
        .assert_verdict(
            "overrun",
            "RE",
            "right answer, but wrote past the end of an array at line 6",
        )
        .assert_verdict(
            "index",
            "RE",
            "used an index past the end of an array at line 6",
        )
        .assert_verdict("broken", "CE", "does not compile")
        .assert_verdict(
            "script",
            "CE",
            "needs a source to build with the sanitizers",
        )
        .assert_not_printed("80002");
    assert_eq!(
        last_case(&graded, "overrun")["detail"]["input"]["text"],
        "1 2\n"
    );
    assert_ne!(
        before.json()["shard"]["problems"],
        graded.json()["shard"]["problems"]
    );

    workspace.write_problem_files(&[("reference.c", &harmless_overrun())]);
    workspace
        .run("verify")
        .assert_exit(1)
        .assert_printed("wrote past the end of an array");
}

#[test]
fn sanitize_keeps_the_limits_and_passes_right_programs() {
    needs!("gcc", "g++");
    let workspace = Workspace::new();
    workspace.configure("sanitize = true\nmemory_limit = 32\nflags = { c = '-std=c99 -Wall -Wextra -pedantic -Werror -static' }");
    let right = |definitions, body| program(definitions, &format!("{body} {PRINT_SUM}"));
    let table = [
        (
            "leak",
            "c",
            right("void *volatile kept;", "kept = malloc(9); kept = 0;"),
            "AC",
        ),
        // The sanitizers hold back freed memory, and so need more than the limit.
        (
            "churn",
            "c",
            right(
                "char *volatile p;",
                "for (int i = 0; i < 60; i++) { p = malloc(1 << 20); memset(p, 1, 1 << 20); free(p); }",
            ),
            "AC",
        ),
        (
            "greedy",
            "c",
            right(
                "char *volatile p;",
                "p = malloc(48 << 20); memset(p, 1, 48 << 20);",
            ),
            "MLE",
        ),
        (
            "words",
            "c",
            right(
                "",
                r#"fputs("a.c:1:1: runtime error: division by zero\n", stderr);"#,
            ),
            "AC",
        ),
        // After a throw, the sanitizers must forget the arrays of the frames that it left.
        (
            "throws",
            "cpp",
            right(
                "void f(int n) { char s[9]; sprintf(s, \"%d\", n); if (!n) throw 1; f(n - 1); } int g(int n) { char s[999]; memset(s, n, 999); return s[n]; }",
                "try { f(9); } catch (int) {} a *= g(1);",
            ),
            "AC",
        ),
    ];
    for (author, extension, source, _) in &table {
        workspace.submit(author, extension, source);
    }
    let graded = workspace.grade("");
    for (author, _, _, verdict) in table {
        graded.assert_verdict(author, verdict, "");
    }
}

#[test]
fn a_right_answer_that_cannot_be_checked_is_je() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("sanitize = true\nmemory_limit = 16");
    // The ordinary build turns this recursion into a loop.
    let count = "long count(long n, long total) { return n ? count(n - 1, total + 1) : total; }";
    let body = format!("b += count(50000000, 0) - 50000000; {PRINT_SUM}");
    workspace.submit("deep", "c", program(count, &body));
    workspace
        .grade("")
        .assert_verdict("deep", "JE", "so it cannot be checked");

    // An answer that a checker gives nothing for needs no check.
    workspace.configure("sanitize = true\nmemory_limit = 16\nchecker = 'cms'");
    workspace.write_problem_files(&[(
        "checker.c",
        "int puts(const char *); int main(void) { puts(\"0\"); }",
    )]);
    workspace.grade("").assert_verdict("deep", "WA", "");
}

#[test]
fn sanitize_covers_a_dialogue() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.configure("sanitize = true\ninteractor = 'kattis'");
    let interactor = r#"#include <stdio.h>
        int main(void) { int sum; puts("1 2"); fflush(stdout); return scanf("%d", &sum) == 1 && sum == 3 ? 42 : 43; }"#;
    workspace.write_problem_files(&[("interactor.c", interactor)]);
    workspace.submit("overrun", "c", harmless_overrun());
    workspace.submit("right", "c", program("", PRINT_SUM));
    workspace
        .grade("")
        .assert_verdict("overrun", "RE", "wrote past the end of an array")
        .assert_verdict("right", "AC", "");
}

#[test]
fn missing_sanitizers_are_said_once_and_pass_nobody() {
    needs!("gcc");
    let workspace = Workspace::new();
    wrap_compiler(
        &workspace,
        r#"case "$*" in *-fsanitize*) echo "cannot find -lasan" >&2; exit 1;; esac"#,
    );
    workspace.submit("ann", "c", program("", "puts(\"0\");"));
    workspace.submit("bob", "c", program("", "puts(\"1\");"));
    workspace.submit("right", "c", program("", PRINT_SUM));
    let explained = workspace.grade("--explain");
    explained.assert_exit(1).assert_verdict("ann", "WA", "");
    assert_eq!(explained.stderr.matches("cannot find -lasan").count(), 1);

    workspace.configure("sanitize = true");
    let graded = workspace.grade("");
    graded
        .assert_exit(2)
        .assert_verdict("right", "JE", "sanitizers do not work here");
    assert_eq!(graded.stderr.matches("cannot find -lasan").count(), 1);

    // Flags that build a program, and check nothing in it.
    workspace.write(
        "grader.toml",
        "[languages.c]\nsanitize = '-fsanitize=address --param=asan-instrument-writes=0'",
    );
    workspace
        .grade("")
        .assert_verdict("right", "JE", "they miss a buffer overflow");
    workspace.write("grader.toml", "[languages.c]\nsanitize = ''");
    workspace
        .grade("")
        .assert_verdict("right", "JE", "c has no sanitizers");
    workspace.configure("sanitize = true\nlanguages = ['python']");
    workspace
        .grade("")
        .assert_verdict("right", "JE", "only C and C++ have sanitizers");
    workspace.configure("flags = '-g -fsanitize=undefined,address'");
    workspace
        .grade("")
        .assert_verdict("right", "JE", "remove it, and set `sanitize = true`");
}

#[test]
fn useful_warnings_are_shown_only_beside_a_failure() {
    needs!("gcc");
    let workspace = Workspace::new();
    let sloppy = "int unused; char s[9]; sscanf(\"x\", \"%s\", &s); if (a && b || a < 0u) a += 0;\nif (a < 0);";
    workspace.submit("right", "c", program("", &format!("{sloppy} {PRINT_SUM}")));
    let no_return = "int f(int n) { if (n) return n; }";
    workspace.submit(
        "wrong",
        "c",
        program(no_return, &format!("{sloppy}\nprintf(\"%d\", 9.0);")),
    );
    workspace.submit("broken", "c", program(no_return, &format!("{sloppy} x")));
    let graded = workspace.grade("");
    let warnings = graded.submission_by("wrong")["compiler_warnings"].clone();
    let places: Vec<_> = (warnings.as_array().unwrap().iter())
        .map(|warning| json!([warning["location"]["line"], warning["flag"]]))
        .collect();
    assert_eq!(
        json!(places),
        json!([[4, "-Wreturn-type"], [7, "-Wempty-body"], [8, "-Wformat"]])
    );
    graded.assert_printed(
        "  compiler warnings\n  │ line 4: control reaches end of non-void function",
    );
    assert_eq!(
        graded.submission_by("right")["compiler_warnings"],
        Value::Null
    );
    // The message of a CE is that of the recipe's own command.
    let message = graded.submission_by("broken")["compiler_message"].to_string();
    assert!(
        message.contains("undeclared") && !message.contains("warning"),
        "{message}"
    );
}

#[test]
fn asking_for_warnings_never_decides_whether_a_source_builds() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit("ann", "c", program("", &format!("int unused; {PRINT_SUM}")));
    for prelude in [
        r#"set -- "$@" -Werror"#,
        r#"case "$*" in *-Wall*) exit 1;; esac"#,
    ] {
        wrap_compiler(&workspace, prelude);
        workspace.grade("").assert_verdict("ann", "AC", "");
    }
}
