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
        .assert_verdict("ben", "CE", "accepts only Python or JavaScript");
    workspace.write(
        "problems/sum/sample/cases.toml",
        CASES.replace("[9, 7]", "nine"),
    );
    workspace.grade("").assert_printed("cases.toml:5");
}

fn with_call(call: &str, ending: &str) -> Workspace {
    with_cases(
        "sample",
        &format!("[[case]]\nname = 'a'\ncall = '{call}'\n{ending}\n"),
    )
}

#[test]
fn a_built_in_does_not_stand_in_for_a_python_function() {
    needs!("python3");
    for (data, ending) in [
        ("[3, 1, 2]", "returns = '3'"),
        ("[]", "raises = 'ValueError'"),
    ] {
        let workspace = with_call("max(DATA.copy())", ending);
        let setup = format!("DATA = {data}\n");
        workspace.write("problems/sum/include/python/setup.py", &setup);
        let right =
            "def max(items):\n    if not items: raise ValueError\n    return sorted(items)[-1]\n";
        let missing = "`max` is not defined";
        assert_verdicts(
            &workspace,
            "py",
            &[
                ("right", right.into(), "AC", ""),
                ("misnamed", right.replace("max", "maximum"), "RE", missing),
                ("copier", setup, "RE", missing),
                ("values", "max = 3\ncopy = 1\n".into(), "RE", missing),
            ],
        );
    }
}

#[test]
fn a_built_in_does_not_stand_in_for_a_javascript_function() {
    needs!("node");
    let missing = "`parseInt` is not defined";
    assert_verdicts(
        &with_call("parseInt(\"12 foo\")", "returns = '12'"),
        "js",
        &[
            (
                "right",
                "function parseInt() { return 12; }".into(),
                "AC",
                "",
            ),
            ("exported", "exports.parseInt = () => 12;".into(), "AC", ""),
            (
                "wrong",
                "const parseInt = () => 1;".into(),
                "WA",
                "returned 1",
            ),
            ("other", "function foo() {}".into(), "RE", missing),
            ("value", "let parseInt = 12;".into(), "RE", missing),
        ],
    );
}

#[test]
fn a_leftover_variable_does_not_hide_a_built_in() {
    needs!("python3");
    needs!("node");
    let python =
        "list = [1, 2]\ndef ev(n):\n    global count\n    count = n\n    return iter(list)\n";
    assert_verdicts(
        &with_call("list(ev(3)), count", "returns = '[1, 2], 3'"),
        "py",
        &[
            ("leftover", python.into(), "AC", ""),
            ("empty", "list = []".into(), "RE", "`ev` is not defined"),
        ],
    );
    assert_verdicts(
        &with_call("Number(ev(3))", "returns = '7'"),
        "js",
        &[
            (
                "leftover",
                "let Number = '7';\nconst ev = () => Number;".into(),
                "AC",
                "",
            ),
            (
                "empty",
                "let Number = 7;".into(),
                "RE",
                "`ev` is not defined",
            ),
        ],
    );
}

#[test]
fn the_file_that_defines_the_function_is_loaded() {
    needs!("python3");
    needs!("node");
    let workspace = with_call("ev(3)", "returns = '6'");
    let python = "def ev(n): return 2 * n\n";
    let script = "function ev(n) { return 2 * n; }\n";
    let programs = [
        (
            "ada",
            "try.py",
            "import hw\nprint(hw.ev(3))\n",
            "hw.py",
            python,
        ),
        (
            "ben",
            "main.py",
            "import hw\nprint(hw.ev(int(input())))\n",
            "hw.py",
            python,
        ),
        (
            "cy",
            "main.py",
            "import hw\ndef ev(n): return hw.ev(n) + 3\n",
            "hw.py",
            "def ev(n): return n\n",
        ),
        (
            "di",
            "main.js",
            "const hw = require('./hw');\nhw.ev(3);\n",
            "hw.js",
            &format!("{script}module.exports = {{ ev }};\n"),
        ),
        (
            "ed",
            "main.mjs",
            "import * as hw from './hw.mjs';\nhw.ev(3);\n",
            "hw.mjs",
            &format!("export {script}"),
        ),
    ];
    for (author, entry, entry_source, module, module_source) in programs {
        workspace.write(format!("submissions/{author}/{entry}"), entry_source);
        workspace.write(format!("submissions/{author}/{module}"), module_source);
    }
    let graded = workspace.grade("--problem sum");
    for (author, ..) in programs {
        graded.assert_verdict(author, "AC", "");
    }
}

#[test]
fn undefined_matches_none_but_not_null() {
    needs!("node");
    for (answer, verdict) in [("None", "AC"), ("null", "WA")] {
        assert_verdicts(
            &with_call("ev(3)", &format!("returns = '{answer}'")),
            "js",
            &[
                ("nothing", "function ev() {}".into(), verdict, ""),
                ("empty", "const ev = () => null;".into(), "AC", ""),
                ("zero", "const ev = () => 0;".into(), "WA", "returned 0"),
            ],
        );
    }
}
