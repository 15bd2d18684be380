//! Each language, confined, on sources as people really write them.

use crate::support::*;

const JAVA_SUM: &str = "java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(in.nextInt() + in.nextInt());";

fn java(head: &str, body: &str) -> String {
    format!("{head} {{ public static void main(String[] args) throws Exception {{\n{body} }}\n@ }}")
}

#[test]
fn java_runs_whatever_it_is_called_or_saved_as() {
    needs!("javac", "java");
    let workspace = Workspace::new();
    let source = |head: &str| java(head, JAVA_SUM).replace('@', "");
    workspace.submit(
        "packaged",
        "java",
        source("package boj.gold; public class Other"),
    );
    workspace.submit(
        "hangul",
        "JAVA",
        source("\u{feff}package 백준;\r\npublic class 톱니바퀴"),
    );
    let decoys =
        "// public class A {\n/* public class B */ class C { String s = \"public class D {\"; }";
    workspace.submit("decoys", "java", source(&format!("{decoys} class Real")));
    workspace.submit(
        "cp949",
        "java",
        [
            b"// \xc5\xe9\xb4\xcf\r\n",
            source("public class Main").as_bytes(),
        ]
        .concat(),
    );
    workspace.submit(
        "typo",
        "java",
        source("public class Main").replace("nextInt", "nextInteger"),
    );

    let graded = finish(workspace.command("grade --json -").env("LC_ALL", "C"));
    for author in ["packaged", "hangul", "decoys", "cp949"] {
        graded.gave(author, "AC", "");
    }
    graded
        .gave("typo", "CE", "does not compile")
        .said("sum.java:3: error");
}

#[test]
fn java_failures_are_named() {
    needs!("javac", "java");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 128\ntime_limit = 5");
    let with = |body: &str, members: &str| java("public class Main", body).replace('@', members);
    let hoard = "java.util.List<int[]> all = new java.util.ArrayList<>(); for (;;) all.add(new int[1 << 16]);";
    let depth = "static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }";
    let garbage = "int[][] kept = new int[200][]; for (int i = 0; i < 6000; i++) kept[i % 200] = new int[1 << 16];";
    let table = [
        ("heap", with(hoard, ""), "MLE", ""),
        (
            "thread",
            with(&format!("new Thread(() -> {{ {hoard} }}).start();"), ""),
            "MLE",
            "",
        ),
        (
            "garbage",
            with(&format!("{garbage} {JAVA_SUM}"), ""),
            "AC",
            "",
        ),
        (
            "deep",
            with(&format!("f(1000000); {JAVA_SUM}"), depth),
            "AC",
            "",
        ),
        (
            "index",
            with("int n = args[3].length();", ""),
            "RE",
            "(IndexOutOfBoundsException) at line 2",
        ),
        ("no-main", "class Main {}".into(), "RE", "no main method"),
    ];
    workspace.submit("endless", "java", with("f(-1);", depth));
    let endless = expect_verdicts(&workspace, "java", &table).by("endless");
    // The JVM may or may not run out of memory as it unwinds.
    assert!(
        endless["reason"]
            .as_str()
            .unwrap()
            .starts_with("stack overflow"),
        "{endless}"
    );
}

const NODE_SUM: &str =
    "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' ').map(Number);
    console.log(a + b);";

#[test]
fn node_reads_its_input_in_any_usual_way() {
    needs!("node");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 128");
    workspace.submit(
        "module",
        "mjs",
        NODE_SUM.replace("require('fs')", "(await import('fs'))"),
    );
    let lines = "require('readline').createInterface({ input: process.stdin })
        .on('line', it => console.log(eval(it.replace(' ', '+'))));";
    let depth = "const f = n => n == 0 ? 0 : f(n - 1) + 1;";
    let table = [
        ("device", NODE_SUM.to_owned(), "AC", ""),
        ("lines", lines.into(), "AC", ""),
        ("deep", format!("{depth} f(300000); {NODE_SUM}"), "AC", ""),
        ("endless", format!("{depth} f(-1);"), "RE", "stack overflow"),
        ("typo", "console.log(1 +".into(), "CE", "does not compile"),
        (
            "module-typo",
            "import fs from 'fs';\n1 +* 2".into(),
            "CE",
            "",
        ),
        ("null", "\nnull.x".into(), "RE", "TypeError at line 2"),
        (
            "heap",
            "const all = []; for (;;) all.push(Array(1e5).fill(1));".into(),
            "MLE",
            "",
        ),
        (
            "local",
            NODE_SUM.replace("/dev/stdin", "./input.txt"),
            "RE",
            "line 1 opens a local input file",
        ),
    ];
    expect_verdicts(&workspace, "js", &table).gave("module", "AC", "");
}

const PYTHON_SUM: &str = "print(sum(map(int, open(0).read().split())))";

#[test]
fn python_runs_as_it_is_usually_written() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 64");
    workspace.submit(
        "cp949",
        "py",
        [b"# \xc5\xe9\xb4\xcf\r\n", PYTHON_SUM.as_bytes()].concat(),
    );
    workspace.submit(
        "declared",
        "py",
        [
            b"# coding: cp949\nassert '\xc5\xe9' == '\\ud1b1'\n",
            PYTHON_SUM.as_bytes(),
        ]
        .concat(),
    );
    let threaded = format!(
        "import sys, threading\nsys.setrecursionlimit(10**6)\nthreading.stack_size(1 << 29)
def f(n): return n and f(n - 1) + 1\ndef main(): f(100000); {PYTHON_SUM}\nthreading.Thread(target=main).start()"
    );
    let table = [
        ("open", PYTHON_SUM.to_owned(), "AC", ""),
        ("thread", threaded.clone(), "AC", ""),
        (
            "lost-thread",
            threaded.replace("f(100000)", "1 // 0"),
            "RE",
            "division by zero",
        ),
        (
            "endless",
            "import sys\nsys.setrecursionlimit(10**9)\ndef f(): f()\nf()".into(),
            "MLE",
            "stack overflow",
        ),
    ];
    expect_verdicts(&workspace, "py", &table)
        .gave("cp949", "AC", "")
        .gave("declared", "AC", "");
}

#[test]
fn cpp_of_an_older_or_newer_standard_builds() {
    needs!("g++");
    let old = c(&format!("bool seen = false; seen++; {ANSWER}"));
    let new = c_with(
        "consteval int zero() { return 0; }",
        &format!("a += zero(); {ANSWER}"),
    );
    let table = [
        ("old", old.clone(), "AC", ""),
        ("new", new, "AC", ""),
        (
            "windows",
            "#include <Windows.h>\nint main() {}".into(),
            "CE",
            "windows.h exists only on Windows",
        ),
    ];
    let workspace = Workspace::new();
    expect_verdicts(&workspace, "cpp", &table);
    workspace.write("grader.toml", "[languages.cpp]\nstandards = 'gnu++17'");
    workspace.grade("submissions/old").gave("old", "CE", "");
}

#[test]
fn familiar_mistakes_are_named_even_on_a_hidden_case() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.remove("problems/sum/sample");
    let local = |guard: &str, sum: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int a = 0, b = 0;\n#if{guard}
            freopen(\"input.txt\", \"r\", stdin);\n#endif\nscanf(\"%d %d\", &a, &b); printf(\"%d\", {sum}); }}"
        )
    };
    let table = [
        (
            "debug",
            c(&format!(r#"printf("a=%d\n", a); {ANSWER}"#)),
            "WA",
            "remove the debug output",
        ),
        (
            "prompt",
            c(&format!(r#"printf("Enter n:"); {ANSWER}"#)),
            "WA",
            "it prints a prompt",
        ),
        (
            "local",
            local(" 1", "a + b"),
            "WA",
            "line 4 opens a local input file",
        ),
        (
            "guarded",
            local("ndef ONLINE_JUDGE", "a - b"),
            "WA",
            "wrong answer",
        ),
        (
            "to-file",
            c(&format!(r#"freopen("output.txt", "w", stdout); {ANSWER}"#)),
            "WA",
            "opens an output file",
        ),
        (
            "pause",
            c(&format!(r#"{ANSWER} system("pause");"#)),
            "AC",
            "",
        ),
        (
            "paused",
            c(&format!(r#"{ANSWER} return system("PAUSE") != 0;"#)),
            "RE",
            "only Windows has",
        ),
    ];
    let graded = expect_verdicts(&workspace, "c", &table);
    assert_eq!(
        graded.never_said("70001").by("guarded")["reason"],
        "wrong answer"
    );
}

/// These toolchains are large, so CI leaves them out: `cargo test -- --ignored`.
#[test]
#[ignore = "needs pypy3, go and kotlinc"]
fn pypy_go_and_kotlin_work() {
    needs!("pypy3", "go", "kotlinc");
    let workspace = Workspace::new();
    workspace.submit("pypy", "pypy", format!("import __pypy__\n{PYTHON_SUM}"));
    let go = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }\n";
    workspace.write("submissions/go/sum/main.go", go);
    workspace.write(
        "submissions/go/sum/add.go",
        "package main\nfunc add(a, b int) int { return a + b }",
    );
    workspace.submit(
        "go-crash",
        "go",
        format!("{go}func add(a, b int) int {{ return a / (b - b) }}"),
    );
    let kotlin = "package boj\nfun main() { val (a, b) = readLine()!!.split(' ').map { it.toInt() }\nprintln(add(a, b)) }\n";
    workspace.write("submissions/kotlin/sum/Sum.kt", kotlin);
    workspace.write(
        "submissions/kotlin/sum/Add.kt",
        "package boj\nfun add(a: Int, b: Int) = a + b",
    );
    workspace.submit(
        "kotlin-crash",
        "kt",
        format!("{kotlin}fun add(a: Int, b: Int) = a / (b - b)"),
    );

    let graded = workspace.grade("");
    for language in ["pypy", "go", "kotlin"] {
        assert_eq!(
            graded.gave(language, "AC", "").by(language)["language"],
            language
        );
    }
    graded.gave("go-crash", "RE", "division by zero at line 4");
    graded.gave("kotlin-crash", "RE", "(ArithmeticException) at line 4");
}
