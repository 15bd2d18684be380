//! A right program is accepted however it is written, and a wrong one is told what is wrong.

use crate::support::*;

fn write_submissions(workspace: &Workspace, files: &[(&str, &str)]) {
    for (name, content) in files {
        workspace.write(format!("submissions/{name}"), content);
    }
}

/// A short C program for `sum`, in which `main` starts on the line after `head`.
fn short_c(head: &str, signature: &str, body: &str) -> String {
    format!(
        "{head}\n{signature} {{ int a, b; if (scanf(\"%d %d\", &a, &b) != 2) exit(7); {body} }}\n"
    )
}

const C_HEADERS: &str = "#include <stdio.h>\n#include <stdlib.h>";
const JAVA_PLUS: &str = "class Plus { static int of(int a, int b) { return a + b; }
    public static void main(String[] args) { System.out.println(\"Adder\"); } }";
const JAVA_ADDER: &str = "class Adder { public static void main(String[] args) {
    java.util.Scanner in = new java.util.Scanner(System.in);
    System.out.println(Plus.of(in.nextInt(), in.nextInt())); } }";

#[test]
fn the_java_class_that_no_other_uses_is_started_even_under_strict_flags() {
    needs!("javac", "java");
    let workspace = Workspace::new();
    let build = "javac -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -Xlint:all -Werror -d {program} {source}";
    workspace.write(
        "grader.toml",
        format!("[languages.java]\nbuild = '{build}'"),
    );
    let raw_type = JAVA_PLUS.replace("return", "java.util.List all; return");
    write_submissions(
        &workspace,
        &[
            ("one/sum.java", &format!("{JAVA_PLUS}\n{JAVA_ADDER}")),
            ("two/sum/Plus.java", JAVA_PLUS),
            ("two/sum/Adder.java", JAVA_ADDER),
            ("warned/sum.java", &raw_type),
        ],
    );
    let graded = workspace.grade("");
    graded
        .assert_verdict("one", "AC", "")
        .assert_verdict("two", "AC", "")
        .assert_verdict("warned", "CE", "");
    assert_eq!(graded.submissions().len(), 3);
}

#[test]
fn words_in_comments_and_strings_decide_nothing() {
    needs!("node", "python3", "gcc");
    let workspace = Workspace::new();
    let node_sum =
        "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ');\nconsole.log(+a + +b);";
    let decoys = "/*\nimport fs from 'fs';\n*/\nconst tick = /`/, text = `${`\nexport default 1`}\nimport x`;";
    let module = node_sum.replace("require('fs')", "fs");
    let c_sum = short_c(C_HEADERS, "int main(void)", r#"printf("%d", add(a, b));"#);
    write_submissions(
        &workspace,
        &[
            ("script/sum.js", &format!("{decoys}\n{node_sum}")),
            (
                "module/sum.js",
                &format!("/* c */ import*as fs from 'fs';\n{module} +* 2"),
            ),
            (
                "docstring/sum/start.py",
                "import calc\nprint(calc.add(input()))",
            ),
            (
                "docstring/sum/calc.py",
                "'''\nprint(add('1 2'))\n'''\nHELP = 'input (two numbers)'\ndef add(text): return sum(map(int, text.split()))",
            ),
            (
                "disabled/sum/game.c",
                &format!("int add(int, int);\n{c_sum}"),
            ),
            (
                "disabled/sum/add.c",
                "int add(int a, int b) { return a + b; }\n#if 0\nint main(void) {}\n#endif",
            ),
            ("prose/sum.py", "print('see input.txt')"),
        ],
    );
    workspace.submit(
        "coding",
        "py",
        b"# coding test\ns = '\xc5\xe9'\nprint(sum(map(int, input().split())))",
    );
    let graded = workspace.grade("");
    for author in ["script", "docstring", "disabled", "coding"] {
        graded.assert_verdict(author, "AC", "");
    }
    graded
        .assert_verdict("module", "CE", "")
        .assert_not_printed("local input file");
    assert_eq!(graded.submissions().len(), 6);
}

#[test]
fn includes_work_as_on_windows() {
    needs!("gcc");
    let workspace = Workspace::new();
    let including = |lines: &str| {
        let head = format!("{lines}\n#include <STDIO.H>\n#include <sys\\types.h>\n{C_HEADERS}");
        short_c(&head, "int main(void)", r#"printf("%d", plus(a, b));"#)
    };
    let plus = "#pragma once\nstatic int plus(int a, int b) { return a + b; }";
    write_submissions(
        &workspace,
        &[
            ("simple/sum.c", &including(r#"#include "inc\plus.h""#)),
            ("simple/inc/plus.h", plus),
            (
                "tree/sum/src/main.c",
                &including("#include \"..\\\\INC\\\\all.h\"\r\n#include \"..\\inc\\new\\plus.h\""),
            ),
            ("tree/sum/inc/All.h", r#"#include "New\PLUS.H""#),
            ("tree/sum/inc/new/Plus.h", plus),
            ("tree/sum/src/old/plus.h", "#error the wrong header"),
            ("missing/sum.c", &including("\n#include \"inc\\Gone.h\"")),
            ("typo/sum.c", &including(r#"#include "inc\plus.h""#)),
            ("typo/inc/plus.h", &plus.replace("+ b", "+ c")),
        ],
    );
    workspace
        .grade("")
        .assert_verdict("simple", "AC", "")
        .assert_verdict("tree", "AC", "")
        .assert_printed("sum.c:2:10: fatal error: inc\\Gone.h")
        .assert_printed("#include \"inc\\Gone.h\"")
        .assert_printed("inc/plus.h:2:");
}

#[test]
fn a_capital_c_is_cpp_unless_the_source_is_c() {
    needs!("gcc", "g++");
    let workspace = Workspace::new();
    let program =
        |head: &str, body: &str| short_c(head, "int main()", &format!("{body} {PRINT_SUM}"));
    let table = [
        ("unix", "sum.C", program(C_HEADERS, "bool unused;"), "cpp"),
        ("dos", "sum/MAIN.C", program(C_HEADERS, "int this;"), "c"),
        (
            "malloc",
            "sum.C",
            program(C_HEADERS, "int *p = malloc(4);"),
            "c",
        ),
        (
            "loud",
            "SUM.C",
            program("#include <cstdio>\n#include <cstdlib>", ""),
            "cpp",
        ),
    ];
    for (author, name, source, _) in &table {
        workspace.write(format!("submissions/{author}/{name}"), source);
    }
    let graded = workspace.grade("");
    for (author, .., language) in table {
        graded.assert_verdict(author, "AC", "");
        assert_eq!(graded.submission_by(author)["language"], language);
    }
}

#[test]
fn the_latest_standards_are_tried_and_never_give_the_message() {
    needs!("gcc", "g++");
    let workspace = Workspace::new();
    let program =
        |head: &str, body: &str| short_c(&format!("{head}\n{C_HEADERS}"), "int main()", body);
    let underlying =
        format!("enum class E {{ zero }}; a += std::to_underlying(E::zero); {PRINT_SUM}");
    workspace.submit("cpp23", "cpp", program("#include <utility>", &underlying));
    workspace.submit("c23", "c", program("", &format!("a += 0'0; {PRINT_SUM}")));
    workspace
        .grade("")
        .assert_verdict("cpp23", "AC", "")
        .assert_verdict("c23", "AC", "");

    workspace.write("grader.toml", "[languages.c]\nstandards = 'gnu17 gnu5x'");
    workspace
        .grade("submissions/c23")
        .assert_verdict("c23", "CE", "")
        .assert_not_printed("gnu5x");
}

#[test]
fn a_warning_under_strict_flags_is_the_students_but_a_bad_flag_is_not() {
    needs!("gcc", "g++");
    let workspace = Workspace::new();
    let strict = "-Wall -Wextra -Werror -pedantic {source} -o {program}";
    let config = format!(
        "[languages.c]\nbuild = 'gcc -std=c89 {strict}'
        [languages.cpp]\nbuild = 'g++ -std=c++98 {strict}'"
    );
    workspace.write("grader.toml", &config);
    let unused = "int main(void) { int unused; return 0; }\n";
    workspace.submit("c", "c", unused);
    workspace.submit("cpp", "cpp", unused);
    let graded = workspace.grade("");
    for author in ["c", "cpp"] {
        graded.assert_verdict(author, "CE", "does not compile");
    }
    workspace.write("grader.toml", config.replace("-Wextra", "-Wmisspelt"));
    workspace
        .grade("submissions/c")
        .assert_verdict("c", "JE", "-Wmisspelt");
}

#[test]
fn a_denied_rust_warning_is_the_students() {
    needs!("gcc", "rustc");
    let workspace = Workspace::new();
    let build = "rustc -D warnings -D missing_docs {source} -o {program}";
    workspace.write(
        "grader.toml",
        format!("[languages.rust]\nbuild = '{build}'"),
    );
    workspace.submit("rust", "rs", "//! Sum.\nfn main() { let unused = 0; }");
    workspace
        .grade("")
        .assert_verdict("rust", "CE", "does not compile");
}

#[test]
fn an_undefined_exit_code_is_explained() {
    needs!("gcc");
    let workspace = Workspace::new();
    // On every common processor, the exit code is then what the last call returned.
    let void_main = |body: &str| short_c(C_HEADERS, "void main()", body);
    let advice = "`main` at line 3 is `void`: use `int main` and return 0";
    let table = [
        ("right", void_main(PRINT_SUM), "RE", advice),
        (
            "wrong",
            void_main(r#"printf("%d\n", a - b);"#),
            "RE",
            "return 0; the output is wrong too",
        ),
        ("exits", void_main("exit(7);"), "RE", "exit code 7"),
        ("crashes", void_main("abort();"), "RE", ""),
        (
            "falls",
            short_c(C_HEADERS, "int main()", PRINT_SUM),
            "AC",
            "",
        ),
    ];
    let graded = assert_verdicts(&workspace, "c", &table);
    for (author, unwanted) in [("right", "wrong"), ("exits", "main"), ("crashes", "main")] {
        let submission = graded.submission_by(author);
        assert!(
            !submission["reason"].as_str().unwrap().contains(unwanted),
            "{submission}"
        );
    }
    workspace.write("grader.toml", "[languages.c]\nstandards = 'c89'");
    workspace.grade("submissions/falls").assert_verdict(
        "falls",
        "RE",
        "does not end in a `return`",
    );
}
