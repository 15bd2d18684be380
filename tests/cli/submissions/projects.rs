//! Submissions of several files.

use crate::support::*;

/// A workspace with each `(name, content)` written under `submissions/`.
fn with_submissions(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (name, content) in files {
        workspace.write(format!("submissions/{name}"), content);
    }
    workspace
}

/// The path of each graded submission, relative to `submissions/`.
fn submission_paths(graded: &Finished) -> Vec<String> {
    let path = |submission: &serde_json::Value| {
        submission["path"]
            .as_str()
            .unwrap()
            .replace("submissions/", "")
    };
    graded.submissions().iter().map(path).collect()
}

#[test]
fn c_sources_are_linked_together_unless_each_has_a_main() {
    needs!("gcc", "g++");
    let calls_add = |declaration| c_program_with(declaration, r#"printf("%d", add(a, b));"#);
    let by_header = calls_add("#include \"add.h\"");
    let by_prototype = calls_add("int add(int, int);");
    let header = "int add(int, int);";
    let add = "int add(int a, int b) { return a + b; }";
    let implementation = format!("#include \"add.h\"\n{add}");
    let workspace = with_submissions(&[
        ("alternatives/sum/add.c", &implementation),
        ("alternatives/sum/add.h", header),
        ("alternatives/sum/fast.c", &by_header),
        ("alternatives/sum/slow.c", &c_program(PRINT_SUM)),
        ("flat/sum.c", &by_prototype),
        ("flat/-o $(x).C", add),
        ("included/sum/main.c", &calls_add("#include \"add.c\"")),
        ("included/sum/add.c", add),
        ("tree/sum/include/add.h", header),
        ("tree/sum/src/add.cc", &implementation),
        ("tree/sum/src/game.cpp", &by_header),
        (
            "tree/sum/build/CMakeFiles/CMakeCXXCompilerId.cpp",
            "int main() {}",
        ),
        ("tree/sum/run.sh", "#!/bin/sh\nmake"),
    ]);
    workspace.write("submissions/expected.toml", "'tree/sum' = ['AC', 'WA']");
    let graded = workspace.grade("");
    let wanted = [
        "alternatives/sum/fast.c",
        "alternatives/sum/slow.c",
        "flat/sum.c",
        "included/sum",
        "tree/sum",
    ];
    assert_eq!(submission_paths(graded.assert_exit(0)), wanted);
    assert_eq!(
        graded
            .assert_verdict("tree", "AC", "")
            .submission_by("tree")["expected"][1],
        "WA"
    );

    let alone = workspace.grade("submissions/alternatives/sum/fast.c");
    assert_eq!(alone.assert_exit(0).submissions().len(), 1);
    workspace.write("submissions/flat/sum/old.c", "// int main() {}");
    workspace
        .grade("")
        .assert_exit(1)
        .assert_printed("old.c: has no main")
        .assert_verdict("flat", "AC", "");
}

#[test]
fn java_classes_are_found_across_packages() {
    needs!("javac", "java");
    let main = |head: &str| {
        format!(
            "{head} public class Game {{ public static void main(String[] args) {{
                java.util.Scanner in = new java.util.Scanner(System.in);
                System.out.println(Adder.add(in.nextInt(), in.nextInt())); }} }}"
        )
    };
    let adder = "public class Adder { public static int add(int a, int b) { return a + b; } @ }";
    let workspace = with_submissions(&[
        ("beside/sum/Main.java", &main("")),
        (
            "beside/sum/Adder.java",
            &adder.replace('@', "public static void main(String[] test) {}"),
        ),
        (
            "packages/sum/src/app/Game.java",
            &main("package app; import math.*;"),
        ),
        (
            "packages/sum/src/math/Adder.java",
            &format!("package math; {}", adder.replace('@', "")),
        ),
        ("packages/sum/src/module-info.java", "module app {}"),
    ]);
    assert_eq!(
        submission_paths(workspace.grade("").assert_exit(0)),
        ["beside/sum", "packages/sum"]
    );
}

#[test]
fn imported_python_and_node_modules_are_included() {
    needs!("python3", "node");
    let add = "def add(a, b):\n    return a + b";
    let workspace = with_submissions(&[
        ("broken/sum/main.py", "import calc\nprint(calc.add(1))"),
        ("broken/sum/calc.py", "def add(a):\n    return a // 0"),
        (
            "node/sum/index.js",
            "console.log(require('./lib/read')().reduce((a, b) => +a + +b))",
        ),
        (
            "node/sum/lib/read.js",
            "module.exports = () => String(require('fs').readFileSync(0)).split(' ')",
        ),
        ("node/sum/node_modules/x/index.js", "console.log(0)"),
        ("python/sum/start.py", "from game import run\nrun()"),
        (
            "python/sum/game.py",
            "from tools.calc import add\ndef run(): print(add(*map(int, input().split())))",
        ),
        ("python/sum/tools/__init__.py", ""),
        ("python/sum/tools/calc.py", add),
        ("typo/sum/main.js", "console.log(require('./other'))"),
        ("typo/sum/other.js", "1 +* 2"),
    ]);
    let graded = workspace.grade("");
    assert_eq!(
        submission_paths(&graded),
        ["broken/sum", "node/sum", "python/sum", "typo/sum"]
    );
    graded
        .assert_verdict("node", "AC", "")
        .assert_verdict("python", "AC", "")
        .assert_verdict("typo", "CE", "");
    graded
        .assert_verdict("broken", "RE", "at line 2 of calc.py")
        .assert_not_printed("skipped ");
}

#[test]
fn backups_and_tests_in_a_project_do_not_break_its_build() {
    needs!("g++", "python3", "javac");
    let add = "#include \"add.h\"\nnamespace u { int add(int a, int b) { return a + b; } }";
    let java = "public class Main { public static void main(String[] args) {
        java.util.Scanner Q = new java.util.Scanner(System.in);
        System.out.println(util.Add.add(Q.nextInt(), Q.nextInt())); } }";
    let workspace = with_submissions(&[
        (
            "cpp/sum/main.cpp",
            &c_program_with(
                "#include \"add.h\"\n#include \"zero.def\"",
                r#"printf("%d", u::add(a, b) + zero);"#,
            ),
        ),
        ("cpp/sum/zero.def", "int zero = 0;"),
        ("cpp/sum/inc/Add.h", "namespace u { int add(int, int); }"),
        ("cpp/sum/add.cpp", add),
        ("cpp/sum/backup/add.cpp", add),
        (
            "cpp/sum/tests/check_add.cpp",
            "#include \"add.h\"\n#include <framework>",
        ),
        ("java/sum/Main.java", java),
        (
            "java/sum/util/Add.java",
            "package util; public class Add { public static int add(int a, int b) { return a + b; } }",
        ),
        ("java/other/Q.java", "class Q {"),
        (
            "python/sum/game.py",
            "from tools import (\n  calc,\n)\nif __name__ == '__main__': print(calc.add(input()))",
        ),
        (
            "python/sum/tools/calc.py",
            "def add(text): return sum(map(int, text.split()))",
        ),
        ("python/sum/test_game.py", "import game\nprint('ok')"),
    ]);
    let graded = workspace.grade("");
    assert_eq!(
        submission_paths(&graded),
        ["cpp/sum", "java/sum", "python/sum"]
    );
    graded
        .assert_verdict("cpp", "AC", "")
        .assert_verdict("java", "AC", "")
        .assert_verdict("python", "AC", "");
}

#[test]
fn a_cargo_project_is_built_with_rustc_alone() {
    needs!("rustc");
    let manifest = "[package]\nname = 'my-sum'\nedition = '2024'\n";
    let main = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        if let Some((a, b)) = text.trim().split_once(' ') && let Ok(a) = a.parse() {
            println!(\"{}\", my_sum::math::add(a, b.parse().unwrap())); } }";
    let workspace = with_submissions(&[
        ("mina/sum/Cargo.toml", manifest),
        ("mina/sum/build.rs", "fn main() { panic!() }"),
        ("mina/sum/src/main.rs", main),
        ("mina/sum/src/lib.rs", "pub mod math;"),
        (
            "mina/sum/src/math/mod.rs",
            "pub fn add(a: i32, b: i32) -> i32 { a + b }",
        ),
        ("mina/sum/target/debug/sum", "#!/bin/sh\necho stale"),
        (
            "wei/sum/Cargo.toml",
            &format!("{manifest}[dependencies]\nproconio = '0.5'"),
        ),
        ("wei/sum/src/main.rs", "use proconio::input; fn main() {}"),
    ]);
    let graded = workspace.grade("");
    assert_eq!(submission_paths(&graded), ["mina/sum", "wei/sum"]);
    graded.assert_verdict("mina", "AC", "").assert_verdict(
        "wei",
        "CE",
        "outside crates such as `proconio`",
    );
    workspace
        .grade("submissions/mina/sum")
        .assert_exit(0)
        .assert_verdict("mina", "AC", "");
}

#[test]
fn a_classmates_file_cannot_be_imported_or_linked() {
    needs!("gcc", "python3");
    let workspace = with_submissions(&[
        ("sum/mina.py", "print(sum(map(int, input().split())))"),
        ("sum/copier.py", "import mina"),
        ("sum/wei.c", &c_program(PRINT_SUM)),
        ("sum/no-main.c", "int add(int a, int b) { return a + b; }"),
        (
            "sum/caller.c",
            &c_program_with("int add(int, int);", r#"printf("%d", add(a, b));"#),
        ),
        ("sum/includer.c", "#include \"wei.c\""),
    ]);
    for arguments in ["", "submissions/sum --problem sum"] {
        let graded = workspace.grade(arguments);
        graded
            .assert_verdict("mina", "AC", "")
            .assert_verdict("wei", "AC", "");
        graded
            .assert_verdict("no-main", "CE", "")
            .assert_verdict("caller", "CE", "");
        graded
            .assert_verdict("copier", "RE", "ModuleNotFoundError")
            .assert_verdict("includer", "CE", "");
    }
}

#[test]
fn an_oversized_submission_is_refused_and_the_rest_are_graded() {
    needs!("gcc");
    let workspace = with_submissions(&[("mina/sum", SUM_SCRIPT)]);
    workspace.submit("large", "c", " ".repeat(17 << 20));
    for number in 0..=500 {
        let next = format!("#include \"{}.h\"", number + 1);
        workspace.write(format!("submissions/many/sum/{number}.h"), next);
    }
    workspace.write(
        "submissions/many/sum/main.c",
        "#include \"0.h\"\nint main() {}",
    );
    workspace.submit(&format!("deep{}", "/d".repeat(40)), "", SUM_SCRIPT);
    std::os::unix::fs::symlink("..", workspace.path("submissions/many/sum/loop")).unwrap();

    let graded = workspace.grade("");
    graded
        .assert_exit(1)
        .assert_verdict("mina", "AC", "")
        .assert_printed("is 32 folders deep, which is the limit");
    graded
        .assert_verdict("large", "CE", "larger than the limit of 16 MiB")
        .assert_verdict("many", "CE", "more than the limit of 500 files");
}
