//! Submissions of several files.

use crate::support::*;

fn hand_in(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    for (name, content) in files {
        workspace.write(format!("submissions/{name}"), content);
    }
    workspace
}

fn paths(graded: &Finished) -> Vec<String> {
    let path = |it: &serde_json::Value| it["path"].as_str().unwrap().replace("submissions/", "");
    graded.submissions().iter().map(path).collect()
}

#[test]
fn c_sources_are_built_with_their_headers_and_alternatives_apart() {
    needs!("gcc", "g++");
    let uses = |declaration| c_with(declaration, r#"printf("%d", add(a, b));"#);
    let (by_header, by_prototype) = (uses("#include \"add.h\""), uses("int add(int, int);"));
    let (header, add) = (
        "int add(int, int);",
        "int add(int a, int b) { return a + b; }",
    );
    let implementation = format!("#include \"add.h\"\n{add}");
    let workspace = hand_in(&[
        ("alternatives/sum/add.c", &implementation),
        ("alternatives/sum/add.h", header),
        ("alternatives/sum/fast.c", &by_header),
        ("alternatives/sum/slow.c", &c(ANSWER)),
        ("flat/sum.c", &by_prototype),
        ("flat/-o $(x).C", add),
        ("included/sum/main.c", &uses("#include \"add.c\"")),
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
    assert_eq!(paths(graded.exited(0)), wanted);
    assert_eq!(
        graded.gave("tree", "AC", "").by("tree")["expected"][1],
        "WA"
    );

    let alone = workspace.grade("submissions/alternatives/sum/fast.c");
    assert_eq!(alone.exited(0).submissions().len(), 1);
    workspace.write("submissions/flat/sum/old.c", "// int main() {}");
    workspace
        .grade("")
        .exited(1)
        .said("old.c: has no main")
        .gave("flat", "AC", "");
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
    let workspace = hand_in(&[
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
        paths(workspace.grade("").exited(0)),
        ["beside/sum", "packages/sum"]
    );
}

#[test]
fn python_and_node_modules_come_along() {
    needs!("python3", "node");
    let add = "def add(a, b):\n    return a + b";
    let workspace = hand_in(&[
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
        paths(&graded),
        ["broken/sum", "node/sum", "python/sum", "typo/sum"]
    );
    graded
        .gave("node", "AC", "")
        .gave("python", "AC", "")
        .gave("typo", "CE", "");
    graded
        .gave("broken", "RE", "at line 2 of calc.py")
        .never_said("skipped ");
}

#[test]
fn untidy_projects_build_as_they_do_for_their_authors() {
    needs!("g++", "python3", "javac");
    let add = "#include \"add.h\"\nnamespace u { int add(int a, int b) { return a + b; } }";
    let java = "public class Main { public static void main(String[] args) {
        java.util.Scanner Q = new java.util.Scanner(System.in);
        System.out.println(util.Add.add(Q.nextInt(), Q.nextInt())); } }";
    let workspace = hand_in(&[
        (
            "cpp/sum/main.cpp",
            &c_with(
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
    assert_eq!(paths(&graded), ["cpp/sum", "java/sum", "python/sum"]);
    graded
        .gave("cpp", "AC", "")
        .gave("java", "AC", "")
        .gave("python", "AC", "");
}

#[test]
fn a_cargo_project_is_built_with_rustc_alone() {
    needs!("rustc");
    let manifest = "[package]\nname = 'my-sum'\nedition = '2024'\n";
    let main = "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
        if let Some((a, b)) = text.trim().split_once(' ') && let Ok(a) = a.parse() {
            println!(\"{}\", my_sum::math::add(a, b.parse().unwrap())); } }";
    let workspace = hand_in(&[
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
    assert_eq!(paths(&graded), ["mina/sum", "wei/sum"]);
    graded
        .gave("mina", "AC", "")
        .gave("wei", "CE", "outside crates such as `proconio`");
    workspace
        .grade("submissions/mina/sum")
        .exited(0)
        .gave("mina", "AC", "");
}

#[test]
fn a_classmates_file_cannot_be_borrowed() {
    needs!("gcc", "python3");
    let workspace = hand_in(&[
        ("sum/mina.py", "print(sum(map(int, input().split())))"),
        ("sum/copier.py", "import mina"),
        ("sum/wei.c", &c(ANSWER)),
        ("sum/no-main.c", "int add(int a, int b) { return a + b; }"),
        (
            "sum/caller.c",
            &c_with("int add(int, int);", r#"printf("%d", add(a, b));"#),
        ),
        ("sum/includer.c", "#include \"wei.c\""),
    ]);
    for arguments in ["", "submissions/sum --problem sum"] {
        let graded = workspace.grade(arguments);
        graded.gave("mina", "AC", "").gave("wei", "AC", "");
        graded.gave("no-main", "CE", "").gave("caller", "CE", "");
        graded
            .gave("copier", "RE", "ModuleNotFoundError")
            .gave("includer", "CE", "");
    }
}

#[test]
fn a_submission_past_a_limit_is_refused_and_the_rest_go_on() {
    needs!("gcc");
    let workspace = hand_in(&[("mina/sum", SCRIPT)]);
    workspace.submit("large", "c", " ".repeat(17 << 20));
    for number in 0..=500 {
        let next = format!("#include \"{}.h\"", number + 1);
        workspace.write(format!("submissions/many/sum/{number}.h"), next);
    }
    workspace.write(
        "submissions/many/sum/main.c",
        "#include \"0.h\"\nint main() {}",
    );
    workspace.submit(&format!("deep{}", "/d".repeat(40)), "", SCRIPT);
    std::os::unix::fs::symlink("..", workspace.path("submissions/many/sum/loop")).unwrap();

    let graded = workspace.grade("");
    graded
        .exited(1)
        .gave("mina", "AC", "")
        .said("lies 32 folders deep, the limit");
    graded
        .gave("large", "CE", "larger than 16 MiB")
        .gave("many", "CE", "more than 500 files");
}
