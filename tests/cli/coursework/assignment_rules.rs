//! `languages`, `flags`, `forbid` and `include/`.

use crate::support::*;

const SUM_C: &str = "#include <stdio.h>
int main(void) { int a, b; if (scanf(\"%d %d\", &a, &b) < 2) return 1; printf(\"%d\\n\", a + b); return 0; }\n";
const SUM_PYTHON: &str = "print(sum(map(int, input().split())))\n";

const DRIVER_C: &str = "#include <stdio.h>
int add(int, int); /* SECRET */
int main(void) {
    int a, b;
    if (scanf(\"%d %d\", &a, &b) < 2) return 1;
    printf(\"%d\\n\", add(a, b)); /* SECRET */
}\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";

/// Grades each `[author, source, verdict, reason]`, and asserts that no driver is quoted.
#[track_caller]
fn assert_graded(workspace: &Workspace, extension: &str, rows: &[[&str; 4]]) -> Finished {
    let rows = rows.iter();
    let table: Vec<_> = rows
        .map(|&[author, source, verdict, reason]| (author, source.to_owned(), verdict, reason))
        .collect();
    let graded = assert_verdicts(workspace, extension, &table);
    graded.assert_not_printed("SECRET");
    graded
}

fn with_files(files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write_problem_files(files);
    workspace
}

#[test]
fn restrictions_bind_submissions_and_known_solutions_but_not_the_reference() {
    needs!("gcc", "python3");
    let with_goto = SUM_C.replace("return 0;", "goto end; end: return 0;");
    let workspace = with_files(&[
        (
            "problem.toml",
            "languages = ['C', 'c++']\nforbid = ['goto', 'sum']",
        ),
        ("reference.py", SUM_PYTHON),
        ("solutions/compile_error/goto.c", &with_goto),
        ("solutions/compile_error/other.py", SUM_PYTHON),
    ]);
    workspace.submit("python", "py", SUM_PYTHON);
    workspace.submit("script", "", SUM_SCRIPT);
    assert_graded(
        &workspace,
        "c",
        &[
            ["right", &format!("/* goto */{SUM_C}"), "AC", ""],
            ["jumps", &with_goto, "CE", "uses `goto` at line 2"],
        ],
    )
    .assert_verdict(
        "python",
        "CE",
        "written in python, and this problem accepts only c or cpp",
    )
    .assert_verdict("script", "CE", "it is an executable");
    workspace.run("verify").assert_exit(0);
}

#[test]
fn a_mistaken_key_is_the_problems_fault() {
    needs!();
    for (setting, reason) in [
        (
            "languages = ['pyhton']",
            "problem.toml:1: unknown language `pyhton`; did you mean `python`?",
        ),
        ("flags = '-Wall -c'", "with `-c` no program is built"),
        ("languages = []", "no language would be accepted"),
        ("flags = { python = '-O' }", "python is not compiled"),
        (
            "[flags]\nklingon = '-O'",
            "problem.toml:1: unknown language `klingon`",
        ),
        ("forbid = ['sorted(']", "`sorted(` is not a name"),
    ] {
        let workspace = with_files(&[("problem.toml", setting)]);
        assert_graded(&workspace, "c", &[["mina", SUM_C, "JE", reason]]);
    }
}

#[test]
fn flags_win_over_the_recipe_and_are_in_the_caches_key() {
    needs!("gcc");
    let workspace = Workspace::new();
    workspace.submit(
        "warned",
        "c",
        SUM_C.replace("int a, b;", "int a, b, unused;"),
    );
    let checks = "#if __STDC_VERSION__ != 199901 || defined __OPTIMIZE__\n#error\n#endif\n";
    workspace.submit("c99", "c", format!("{checks}{SUM_C}"));
    let grade = |flags: &str| {
        workspace.configure(&format!("flags = {flags}"));
        workspace.grade("--cache-dir cache")
    };
    grade("''")
        .assert_verdict("warned", "AC", "")
        .assert_verdict("c99", "CE", "");
    grade("{ c = ['-std=c99', '-O0', '-Wall', '-Werror'] }")
        .assert_verdict("warned", "CE", "does not compile")
        .assert_verdict("c99", "AC", "");
    for misspelt in ["'-Wal'", "'-lnowhere'", "'-fsyntax-only'"] {
        grade(misspelt).assert_verdict("warned", "JE", "fix `flags` in problem.toml");
    }
}

#[test]
fn a_provided_library_serves_submissions_and_the_reference() {
    needs!("gcc", "python3");
    let user = "#include <cs50.h>\n#include <stdio.h>\nint main(void) { printf(\"%d\\n\", get_int() + get_int()); }\n";
    let workspace = with_files(&[
        ("problem.toml", "forbid = ['scanf']"),
        ("include/c/cs50.h", "int get_int(void);\n"),
        (
            "include/c/cs50.c",
            "#include <stdio.h>\n#include \"cs50.h\"\nint get_int(void) { int n = 0; scanf(\"%d\", &n); return n; }\n",
        ),
        (
            "include/default/main_utils.py",
            "def read(): return map(int, input().split())\n",
        ),
        ("reference.c", user),
    ]);
    workspace.remove("problems/sum/hidden/01.out");
    workspace.submit(
        "python",
        "py",
        "import main_utils\nprint(sum(main_utils.read()))",
    );
    assert_graded(&workspace, "c", &[["mina", user, "AC", ""]])
        .assert_verdict("python", "AC", "")
        .assert_not_printed("is not judged");
}

#[test]
fn a_driver_calls_c_functions() {
    needs!("gcc");
    let workspace = with_files(&[
        ("problem.toml", "flags = '-Wall -Wextra -Werror'"),
        ("include/c/main.c", DRIVER_C),
    ]);
    let with_main = format!(
        "{ADD_C}static int two(void) {{ return 2; }}\nint main(void) {{ if (two()) add(1, 2); }}\n"
    );
    workspace.write("submissions/namesake/sum/main.c", &with_main);
    assert_graded(
        &workspace,
        "c",
        &[
            ["plain", ADD_C, "AC", ""],
            ["left_main", &with_main, "AC", ""],
            [
                "missing",
                &ADD_C.replace("add", "plus"),
                "CE",
                "does not define `add`",
            ],
            [
                "mistyped",
                &ADD_C.replace("int", "double"),
                "CE",
                "names and types",
            ],
        ],
    )
    .assert_verdict("namesake", "AC", "");
    workspace.write("problems/sum/include/c/main.c", DRIVER_C.replace("b;", "b"));
    assert_graded(
        &workspace,
        "c",
        &[["plain", ADD_C, "JE", "include/ do not compile"]],
    );
}

#[test]
fn a_driver_calls_cpp_functions() {
    needs!("g++");
    let workspace = with_files(&[("include/c++/driver.cpp", DRIVER_C)]);
    assert_graded(
        &workspace,
        "cpp",
        &[
            ["left_main", &format!("{ADD_C}int main() {{}}"), "AC", ""],
            [
                "parameter",
                &ADD_C.replace("int a,", "long a,"),
                "CE",
                "define `add(int, int)`",
            ],
            [
                "result",
                &ADD_C.replace("int add", "double add"),
                "CE",
                "names and types",
            ],
        ],
    );
}

#[test]
fn functions_that_another_problems_program_uses_are_still_a_submission() {
    needs!("gcc");
    let workspace = with_files(&[("include/c/driver.c", DRIVER_C)]);
    workspace.write("problems/total/sample/1.in", "1 2\n");
    workspace.write("problems/total/sample/1.out", "3\n");
    workspace.submit("mina", "c", ADD_C);
    workspace.write("submissions/mina/total.c", DRIVER_C);
    let submissions = workspace.grade("").submissions();
    assert_eq!(submissions.len(), 2);
    assert!(
        submissions
            .iter()
            .all(|submission| submission["verdict"] == "AC")
    );
}

#[test]
fn a_driver_calls_java_methods() {
    needs!("javac");
    let driver = "public class Driver { public static void main(String[] words) {
        var in = new java.util.Scanner(System.in);
        System.out.println(Solution.add(in.nextInt(), in.nextInt())); // SECRET
    } }";
    let right = "public class Solution { static int add(int a, int b) { return a + b; }
        public static void main(String[] words) {} }";
    let workspace = with_files(&[("include/java/Driver.java", driver)]);
    assert_graded(
        &workspace,
        "java",
        &[
            ["right", right, "AC", ""],
            [
                "missing",
                &right.replace("add", "plus"),
                "CE",
                "names and types",
            ],
        ],
    );
    workspace.write_problem_files(&[
        (
            "include/java/Driver.java",
            &driver.replace("Scanner", "Scaner"),
        ),
        ("reference.java", right),
    ]);
    workspace
        .grade("")
        .assert_verdict("right", "JE", "does not compile with the problem's driver");
}

#[test]
fn a_driver_calls_rust_functions() {
    needs!("rustc");
    let driver = "mod solution;\nfn main() {
        let line = std::io::stdin().lines().next().unwrap().unwrap();
        let (a, b) = line.split_once(' ').unwrap();
        println!(\"{}\", solution::add(a.parse().unwrap(), b.parse().unwrap())); // SECRET
    }";
    let right = "pub fn add(a: i32, b: i32) -> i32 { a + b }\nfn main() {}";
    let workspace = with_files(&[
        (
            "problem.toml",
            "flags = { rust = '--edition 2018 -C opt-level=0' }",
        ),
        ("include/rust/main.rs", driver),
    ]);
    assert_graded(
        &workspace,
        "rs",
        &[
            ["right", right, "AC", ""],
            ["missing", &right.replace("add", "plus"), "CE", "driver"],
        ],
    );
}

#[test]
#[ignore = "needs Go"]
fn a_driver_calls_go_functions() {
    needs!("go");
    let driver = "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(add(a, b)) }";
    let right = "package main\nimport \"fmt\"\nfunc add(a, b int) int { return a + b }\nfunc main() { fmt.Println(1) }";
    let workspace = with_files(&[
        ("problem.toml", "flags = { go = '-trimpath' }"),
        ("include/go/driver.go", driver),
    ]);
    assert_graded(
        &workspace,
        "go",
        &[
            ["right", right, "AC", ""],
            [
                "missing",
                &right.replace("add", "plus"),
                "CE",
                "names and types",
            ],
        ],
    );
}
