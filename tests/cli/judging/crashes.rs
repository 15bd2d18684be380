//! The reasons that a learner is given for a crash.

use crate::support::*;

#[test]
fn signals_and_exit_codes_are_explained() {
    needs!("gcc");
    let mut table = vec![
        (
            "null",
            c_program("*(volatile int *)0 = a;"),
            "RE",
            "segmentation fault",
        ),
        ("exit", c_program("return 3;"), "RE", "exit code 3"),
        (
            "right",
            c_program(&format!("{PRINT_SUM} return 1;")),
            "RE",
            "right answer, but exit code 1",
        ),
        (
            "assert",
            "#include <assert.h>\nint main() {\nassert(0); }".into(),
            "RE",
            "assertion failed at line 3",
        ),
        ("suicide", c_program("raise(SIGKILL);"), "RE", "SIGKILL"),
        ("silent", c_program(""), "WA", "printed nothing"),
        (
            "last-words",
            c_program(r#"fputs("so far so good\n", stderr); abort();"#),
            "RE",
            "aborted",
        ),
    ];
    // On other processors, integer division by zero gives a result instead of a signal.
    if cfg!(target_arch = "x86_64") {
        table.push((
            "divide",
            c_program(r#"printf("%d", b / (a - 1));"#),
            "RE",
            "division by zero",
        ));
    }
    assert_verdicts(&Workspace::new(), "c", &table).assert_printed("│ so far so good");
}

#[test]
fn cpp_exceptions_are_named() {
    needs!("g++");
    let program_with = |body| format!("#include <vector>\nint main() {{ {body} }}");
    let table = [
        (
            "at",
            program_with("return std::vector<int>().at(1);"),
            "RE",
            "uncaught std::out_of_range",
        ),
        (
            "vast",
            program_with("std::vector<char> v(1L << 60); asm(\"\" :: \"r\"(v.data()));"),
            "MLE",
            "ran out of memory",
        ),
    ];
    assert_verdicts(&Workspace::new(), "cpp", &table);
}

#[test]
fn python_exceptions_are_named_with_their_line() {
    needs!("python3");
    let table = [
        (
            "divide",
            "def f():\n  return 1 // 0\nf()".to_owned(),
            "RE",
            "division by zero (ZeroDivisionError) at line 2",
        ),
        (
            "recurse",
            "def f(): f()\nf()".into(),
            "RE",
            "stack overflow",
        ),
        (
            "eof",
            "input()\ninput()".into(),
            "RE",
            "past the end of the input (EOFError) at line 2",
        ),
        (
            "spawn",
            "import subprocess\nsubprocess.run('true')".into(),
            "RE",
            "another process",
        ),
    ];
    assert_verdicts(&Workspace::new(), "py", &table);
}

#[test]
fn rust_panics_are_named_with_their_line() {
    needs!("rustc");
    let workspace = Workspace::new();
    workspace.configure("memory_limit = 64");
    let program_with = |body| {
        format!(
            "use std::hint::black_box; fn dive(n: u64) -> u64 {{ black_box(dive(black_box(n))) + 1 }}
            fn main() {{ {body} }}"
        )
    };
    let table = [
        (
            "divide",
            program_with("black_box(1 / black_box(0));"),
            "RE",
            "division by zero at line 2",
        ),
        ("recurse", program_with("dive(0);"), "MLE", "stack overflow"),
        (
            "thread",
            program_with("std::thread::spawn(|| dive(0)).join().unwrap();"),
            "MLE",
            "stack overflow",
        ),
    ];
    assert_verdicts(&workspace, "rs", &table).assert_printed("thread 'main' panicked at sum.rs:2");
}

#[test]
fn a_hidden_input_does_not_leak_through_the_reason() {
    needs!("python3");
    let workspace = Workspace::new();
    workspace.remove("problems/sum/sample");
    let forged = r#"import sys; sys.exit(f'\nKeyError File "sum.py", line {input()}')"#;
    let table = [
        (
            "message",
            "raise ValueError(input())".to_owned(),
            "RE",
            "ValueError at line 1",
        ),
        (
            "type",
            "raise type('E' + input(), (Exception,), {})".into(),
            "RE",
            "uncaught exception",
        ),
        ("line", forged.into(), "RE", "KeyError"),
    ];
    assert_verdicts(&workspace, "py", &table).assert_not_printed("70001");
}
