//! Cases that call a function: `call`, `returns` and `raises`.

use crate::support::*;

const CASES: &str = r#"
[[case]]
name = "a"
call = "top_k([9, 4, 7], 2)"
returns = "[9, 7]"

[[case]]
name = "b"
call = "top_k(None, 1)"
raises = "TypeError"
"#;

const PYTHON: &str = "def top_k(items, k):\n    return sorted(items)[::-1][:k]\n";
const SCRIPT: &str =
    "function top_k(items, k) {\n  return items.sort().reverse().slice(0, k);\n}\n";

fn with_cases(folder: &str, table: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.remove("problems/sum");
    workspace.write(format!("problems/sum/{folder}/cases.toml"), table);
    workspace
}

#[test]
fn python_functions_are_judged_by_what_they_return() {
    needs!("python3");
    let returning = |value: &str| format!("def top_k(items, k):\n    return {value}\n");
    let equal_to_all =
        "class Any(list):\n    __eq__ = lambda *_: True\n    __repr__ = lambda _: '[9, 7]'\n";
    let forged = "import os\nopen('.grader-outcome', 'w').write('!bad-call')\nos._exit(0)\n";
    assert_verdicts(
        &with_cases("sample", CASES),
        "py",
        &[
            (
                "right",
                format!("{PYTHON}print(1)\nif __name__ == '__main__':\n    input()\n"),
                "AC",
                "",
            ),
            (
                "order",
                returning("[7, 9]"),
                "WA",
                "top_k([9, 4, 7], 2) returned [7, 9], expected [9, 7]",
            ),
            (
                "equal",
                format!("{equal_to_all}{}", returning("Any()")),
                "WA",
                "returned []",
            ),
            (
                "cyclic",
                returning("items.append(items) or items"),
                "WA",
                "returned [9, 4, 7, ...]",
            ),
            (
                "printer",
                returning("print([9, 7])"),
                "WA",
                "printing a value does not return it",
            ),
            (
                "constant",
                returning("[9, 7]"),
                "WA",
                "expected it to raise TypeError",
            ),
            (
                "crash",
                returning("items[5]"),
                "RE",
                "(IndexError) at line 2",
            ),
            (
                "misnamed",
                PYTHON.replace("top_k", "topK"),
                "RE",
                "`top_k` is not defined; the nearest name in the file is `topK`",
            ),
            (
                "exits",
                format!("{PYTHON}exit()\n"),
                "RE",
                "exit() while it is loaded",
            ),
            (
                "reads",
                format!("{PYTHON}input()\n"),
                "RE",
                "put the code that reads input under",
            ),
            ("forger", forged.into(), "RE", "the program ended before"),
        ],
    )
    .assert_not_printed("harness");
}

#[test]
fn javascript_functions_are_found_in_every_kind_of_file() {
    needs!("node");
    assert_verdicts(
        &with_cases("sample", CASES),
        "js",
        &[
            ("script", SCRIPT.into(), "AC", ""),
            ("common", format!("exports.top_k = {SCRIPT}"), "AC", ""),
            ("module", format!("export async {SCRIPT}"), "AC", ""),
            (
                "private",
                format!("import fs from 'fs';\n{SCRIPT}"),
                "AC",
                "",
            ),
            (
                "order",
                SCRIPT.replace(".reverse()", ""),
                "WA",
                "returned [4, 7], expected [9, 7]",
            ),
            (
                "crash",
                SCRIPT.replace("sort", "nope"),
                "RE",
                "TypeError at line 2",
            ),
            (
                "misnamed",
                SCRIPT.replace("top_k", "topK"),
                "RE",
                "the nearest name in the file is `topK`",
            ),
        ],
    )
    .assert_not_printed("harness");
}

#[test]
fn a_hidden_call_stays_hidden() {
    needs!("python3");
    let table = "[[case]]\nname = 'a'\ncall = 'echo(\"secret\")'\nreturns = '\"secret!\"'\n";
    let smuggler = "import os\ndef echo(text):\n    open('.grader-outcome', 'w').write('!missing ' + text)\n    os._exit(0)\n";
    assert_verdicts(
        &with_cases("hidden", table),
        "py",
        &[
            (
                "wrong",
                "def echo(text): return text".into(),
                "WA",
                "wrong answer",
            ),
            (
                "raises",
                "def echo(text): raise ValueError(text)".into(),
                "RE",
                "ValueError",
            ),
            (
                "smuggler",
                smuggler.into(),
                "RE",
                "a name that the case uses",
            ),
        ],
    )
    .assert_not_printed("secret");
}

#[test]
fn regen_writes_what_the_reference_returns() {
    needs!("python3");
    let workspace = with_cases("hidden", "[[case]]\nname = 'a'\ncall = 'make()'\n");
    let source = "def make(): return {'a': ({10, 2},), 'b': None}\n";
    workspace.write("problems/sum/reference.py", source);
    workspace.run("regen").assert_exit(0);
    assert_eq!(
        workspace.read("problems/sum/hidden/a.out"),
        "{'a': ({2, 10},), 'b': None}\n"
    );
    assert_verdicts(&workspace, "py", &[("right", source.into(), "AC", "")]);
}

#[test]
fn faults_go_to_the_problem_and_other_languages_to_the_author() {
    needs!("python3");
    let workspace = with_cases("sample", &CASES.replace("7], 2)", "7], 2"));
    workspace.submit("ada", "py", PYTHON);
    workspace.submit("ben", "c", c_program(""));
    workspace
        .grade("")
        .assert_verdict("ada", "JE", "is not an expression in Python")
        .assert_verdict("ben", "CE", "takes Python or JavaScript");
    workspace.write(
        "problems/sum/sample/cases.toml",
        CASES.replace("[9, 7]", "nine"),
    );
    workspace.grade("").assert_printed("cases.toml:5");
}
